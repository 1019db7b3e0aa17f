"""What a collection keeps of an annotated Doc."""

from collections import Counter

from spacy.tokens import Doc

from ..persons.appearance import Appearance, appearances_in
from .index import read_annotations
from .texts import text_of


def read_appearances(doc: Doc) -> list[Appearance]:
    """One for each of the Doc's persons, in their order."""
    text, found = text_of(doc), read_annotations(doc)
    first_words = [text.word_at(person.mentions[0][0]) for person in found.persons]
    normals = [[found.names[extent].normal for extent in person.mentions] for person in found.persons]
    appearances = appearances_in(text, [person.identity for person in found.persons], first_words, normals)
    quotes = Counter(quote.speaker for quote in found.quotes)
    return [own._replace(quotes=quotes[i]) for i, own in enumerate(appearances)]
