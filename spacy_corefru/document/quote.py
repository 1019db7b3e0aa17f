"""A quotation of one Doc."""

from dataclasses import dataclass

from spacy.tokens import Span

from .person import Person


@dataclass(frozen=True)
class Quote:
    """Someone's words, with who says them."""

    spans: tuple[Span, ...]
    """The spoken words: several spans where the author's words interrupt them."""
    kind: str
    """`"direct"` or `"reported"`."""
    speaker: Person | None
    """`None` if the speaker is unnamed, or not known surely enough."""
    source: Span | None
    """The words that say who speaks: «он», «министр», «в пресс-службе», a label."""
    addressees: tuple[Person, ...]
    score: float | None
    """The probability that the speaker is right; `None` with no speaker."""
