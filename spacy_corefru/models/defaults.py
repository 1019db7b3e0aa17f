"""The encoders of the bundled networks. Every spaCy pipeline imports this, so it imports nothing."""

ENCODERS: dict[str, dict] = {
    "person_mentions": {"width": 128, "dilations": [1, 2, 4, 0, 1], "context": 6},
    "pronoun_anaphora": {"width": 128, "dilations": [1, 2, 4, 1, 0, 8, 1], "context": 12},
    "noun_coref": {"width": 128, "dilations": [1, 2, 4, 1, 0, 8, 1], "context": 64},
    "quote_speakers": {"width": 16, "dilations": [1], "context": 1},
    "pronoun_roles": {"width": 128, "dilations": [1, 2, 4, 1, 0, 8, 1], "context": 16},
}
"""The arguments of `build_convolution_encoder`, by the name of the weight file."""


_ACCURATE_HEADS: dict[str, dict] = {
    "person_mentions": {"@architectures": "spacy_corefru.NameTagger.v2", "parts": True},
    "pronoun_anaphora": {"@architectures": "spacy_corefru.PronounRanker.v2", "hidden": 192, "wide": True},
    "noun_coref": {"@architectures": "spacy_corefru.NounRanker.v2", "hidden": 256, "wide": True, "members": True},
    "quote_speakers": {"@architectures": "spacy_corefru.SpeakerRanker.v1", "hidden": 64, "encoder_weight": 0.3},
}


def accurate_model(factory: str) -> dict:
    """The `model` setting that gives a component the transformer."""
    if factory not in _ACCURATE_HEADS:
        raise ValueError(f"{factory!r} has no accurate model. Those that do are {', '.join(_ACCURATE_HEADS)}.")
    return _ACCURATE_HEADS[factory] | {"encoder": {"@architectures": "spacy_corefru.TransformerEncoder.v1"}}
