"""The extension attributes. They are getters over what a Doc stores.

A token may be wider than the word in it («Рогов</a», «РФ.Он»), so it answers for what starts inside it.
"""

from functools import cache, partial

from spacy.tokens import Doc, Span, Token

from ..document.groups import is_bare, span_at
from ..document.index import Annotations, read_annotations
from ..document.links import StoredLink
from ..document.names import MENTIONS
from ..document.person import Person
from ..document.quote import Quote
from ..names.record import PersonName
from ..rewrite.resolved import resolve
from ..text.text import Extent


def _persons(doc: Doc) -> list[Person]:
    found = read_annotations(doc)
    return [found.person(doc, i) for i in range(len(found.persons))]


def _quotes(doc: Doc) -> list[Quote]:
    found = read_annotations(doc)
    person = cache(partial(found.person, doc))
    return [
        Quote(
            tuple(span_at(doc, extent) for extent in quote.extents),
            quote.kind,
            None if quote.speaker is None else person(quote.speaker),
            None if quote.source is None else span_at(doc, quote.source),
            tuple(map(person, quote.addressees)),
            quote.score,
        )
        for quote in found.quotes
    ]


def _marks_in(found: Annotations, token: Token) -> list[Extent]:
    return list(found.marks_from(token.idx, token.idx + len(token)))


def _marks_of(found: Annotations, span: Span) -> list[Extent]:
    """Those that have just these tokens."""
    marks = [mark for mark in _marks_in(found, span[0]) if span[-1].idx < mark[1] <= span.end_char] if len(span) else []
    return [mark for mark in marks if str(mark[0]) == span.id_] or marks


def _person_name(span: Span) -> PersonName | None:
    found = read_annotations(span.doc)
    if is_bare(span.doc, MENTIONS) and len(span.doc.spans[MENTIONS]):
        raise ValueError("The names of this Doc are bare spans, as after Doc.from_docs. Annotate it: doc = nlp(doc).")
    return next((found.names[mark] for mark in _marks_of(found, span) if mark in found.names), None)


def _first_person(doc: Doc, found: Annotations, owners: list[int | None]) -> Person | None:
    return next((found.person(doc, owner) for owner in owners if owner is not None), None)


def _span_person(span: Span) -> Person | None:
    found = read_annotations(span.doc)
    extents = [*_marks_of(found, span), (span.start_char, span.end_char)]
    person = _first_person(span.doc, found, list(map(found.owner_of_mention, extents))) if len(span) else None
    return person or (_token_person(span[0]) if len(span) == 1 else None)


def _token_person(token: Token) -> Person | None:
    found = read_annotations(token.doc)
    starts = [token.idx, *(start for start, _ in _marks_in(found, token))]
    return _first_person(token.doc, found, list(map(found.owner_of_word, starts)))


def _link(token: Token) -> StoredLink | None:
    found = read_annotations(token.doc)
    return next((found.links[start] for start, _ in _marks_in(found, token) if start in found.links), None)


def _antecedents(token: Token) -> list[Token]:
    link = _link(token)
    return [span_at(token.doc, head)[0] for head in link.heads] if link else []


def _antecedent_score(token: Token) -> float | None:
    link = _link(token)
    return link.score if link else None


def register_extensions() -> None:
    """Adding a component does this. Call it to read stored Docs in a program that builds no pipeline."""
    Doc.set_extension("persons", getter=_persons, force=True)
    Doc.set_extension("quotes", getter=_quotes, force=True)
    Doc.set_extension("resolved_text", getter=lambda doc: resolve(doc).text, force=True)
    Doc.set_extension("resolved_edits", getter=lambda doc: resolve(doc).edits, force=True)
    Span.set_extension("person_name", getter=_person_name, force=True)
    Span.set_extension("person", getter=_span_person, force=True)
    Token.set_extension("person", getter=_token_person, force=True)
    Token.set_extension("antecedents", getter=_antecedents, force=True)
    Token.set_extension("antecedent_score", getter=_antecedent_score, force=True)
