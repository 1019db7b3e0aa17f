"""The sizes beyond which an input is refused."""

MOST_CHARACTERS = 20_000_000
"""In one text."""
MOST_BYTES = 200_000_000
"""In a file that is read whole, once it is unpacked."""


def too_long() -> str:
    """What is said of a text over the limit."""
    return f"the text is over the limit of {MOST_CHARACTERS:,} characters; split it"


def too_large() -> str:
    """What is said of a file over the limit."""
    return f"the file, unpacked, is over the limit of {MOST_BYTES // 10**6} MB; split it"
