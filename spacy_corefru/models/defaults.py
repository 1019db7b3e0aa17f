"""The encoders of the bundled networks. Every spaCy pipeline imports this, so it imports nothing."""

ENCODERS: dict[str, dict] = {
    "person_mentions": {"width": 128, "dilations": [1, 2, 4, 0, 1], "context": 6},
    "pronoun_anaphora": {"width": 128, "dilations": [1, 2, 4, 1, 0, 8, 1], "context": 12},
    "noun_coref": {"width": 128, "dilations": [1, 2, 4, 1, 0, 8, 1], "context": 64},
    "quote_speakers": {"width": 16, "dilations": [1], "context": 1},
    "pronoun_roles": {"width": 128, "dilations": [1, 2, 4, 1, 0, 8, 1], "context": 16},
}
"""The arguments of `build_convolution_encoder`, by the name of the weight file."""
