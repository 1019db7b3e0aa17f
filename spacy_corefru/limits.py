"""The size beyond which a text is refused."""

MOST_CHARACTERS = 20_000_000


def too_long() -> str:
    return f"the text is over the limit of {MOST_CHARACTERS:,} characters; split it"
