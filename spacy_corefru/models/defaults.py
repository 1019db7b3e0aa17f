"""The bundled sets of weights and their networks. Every spaCy pipeline imports this, so it imports nothing."""

DEFAULT, OPEN = WEIGHT_SETS = ("default", "open")
"""OPEN is made only from sources whose stated licence allows commercial use."""

_LIGHT = {"light": True, "heads": 2}
_STUDENT = {"width": 96, "dilations": [1, 2, 0, 1, 4, 1, 0, 2, 1], "context": None, **_LIGHT}
ENCODERS: dict[str, dict] = {
    "person_mentions": {"width": 96, "dilations": [1, 2, 0, 1, 4, 1], "context": 6, **_LIGHT},
    "pronoun_anaphora": _STUDENT,
    "noun_coref": _STUDENT,
    "quote_speakers": {"width": 16, "dilations": [1], "context": 1},
    "pronoun_roles": _STUDENT | {"context": 16},
}
"""The arguments of `build_convolution_encoder`, by the name of the weight file."""
SHARED_ENCODER, SHARING = "shared_encoder", ("pronoun_anaphora", "noun_coref")
"""The name of a weight file, and the networks that have their encoder in it."""


_ACCURATE_HEADS: dict[str, dict] = {
    "person_mentions": {"@architectures": "spacy_corefru.NameTagger.v2", "parts": True},
    "pronoun_anaphora": {"@architectures": "spacy_corefru.PronounRanker.v2", "hidden": 192, "wide": True},
    "noun_coref": {"@architectures": "spacy_corefru.NounRanker.v2", "hidden": 256, "wide": True, "members": True},
    "quote_speakers": {"@architectures": "spacy_corefru.SpeakerRanker.v1", "hidden": 64, "encoder_weight": 0.3},
}


def require_weight_set(weight_set: str) -> None:
    """Raise a `ValueError` unless it is one of WEIGHT_SETS."""
    if weight_set not in WEIGHT_SETS:
        raise ValueError(f"There are no weights {weight_set!r}. Choose one of: {', '.join(WEIGHT_SETS)}.")


def in_set(weight_set: str, name: str) -> str:
    """The name of a weight file of a set, from the folder of all the weights."""
    require_weight_set(weight_set)
    return name if weight_set == DEFAULT else f"{weight_set}/{name}"


def accurate_model(factory: str) -> dict:
    """The `model` setting that gives a component the transformer."""
    if factory not in _ACCURATE_HEADS:
        raise ValueError(f"{factory!r} has no accurate model. Those that do are {', '.join(_ACCURATE_HEADS)}.")
    return _ACCURATE_HEADS[factory] | {"encoder": {"@architectures": "spacy_corefru.TransformerEncoder.v1"}}
