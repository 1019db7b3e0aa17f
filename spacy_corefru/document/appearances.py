"""What a collection keeps of an annotated Doc."""

from collections import Counter

from spacy.tokens import Doc

from ..names.record import Mention
from ..persons.appearance import Appearance, appearances_in, text_digest
from .index import read_annotations
from .texts import text_of


def read_appearances(doc: Doc) -> list[Appearance]:
    """One for each of the Doc's persons, in their order."""
    found = read_annotations(doc)
    if not found.persons:
        return []
    text, quotes = text_of(doc), Counter(quote.speaker for quote in found.quotes)
    names = [[Mention(*text.between(*own), found.names[own]) for own in person.mentions] for person in found.persons]
    return [
        own._replace(quotes=quotes[i], listed=person.id if person.is_declared else None)
        for i, (own, person) in enumerate(zip(appearances_in(text_digest(text), names), found.persons, strict=True))
    ]
