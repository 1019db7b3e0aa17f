"""What the first three components stored in a Doc, by words, for the components that build on it."""

from spacy.tokens import Doc

from ..anaphora.decoding import Link
from ..anaphora.sources import find_sources
from ..quotes.mentions import Reading
from ..text.text import Text
from .index import read_annotations
from .links import has_links, read_links
from .persons import has_persons, read_named


def require_links(doc: Doc, factory: str) -> None:
    """Raise a `ValueError` that names what to add, unless the Doc has its persons and pronoun links."""
    read_annotations(doc)  # It raises if they are lost or out of date.
    if not has_persons(doc) or not has_links(doc):
        missing = "pronoun_anaphora" if has_persons(doc) else "name_coref"
        raise ValueError(f"{factory} builds on {missing}. Add that to the pipeline before it.")


def read_reading(doc: Doc, text: Text) -> Reading:
    """The names, the links as the pronoun ranker made them, and the source of each speech."""
    names, word_at = read_named(doc, text), text.word_at
    links = [
        Link(
            word_at(link.pronoun[0]),
            tuple(word_at(start) for start, _ in link.heads),
            link.score,
            tuple((word_at(start), chance) for start, chance in link.rivals),
        )
        for link in read_links(doc)
    ]
    return Reading(text, names, links, find_sources(text, names))
