"""The extension attributes. They are getters over what `annotations` stores."""

from spacy.tokens import Doc, Span, Token

from ..names.record import PersonName
from .annotations import read
from .person import Person, span_at


def _persons(doc: Doc) -> list[Person]:
    stored = read(doc)
    return [stored.person(doc, i) for i in range(len(stored.persons))]


def _person_name(span: Span) -> PersonName | None:
    name = read(span.doc).names.get((span.start_char, span.end_char))
    return PersonName(**name[0]) if name else None


def _person_between(doc: Doc, start: int, end: int, one_token: bool) -> Person | None:
    stored = read(doc)
    owner = stored.owner_between(start, end, one_token)
    return None if owner is None else stored.person(doc, owner)


def _span_person(span: Span) -> Person | None:
    return _person_between(span.doc, span.start_char, span.end_char, len(span) == 1) if len(span) else None


def _token_person(token: Token) -> Person | None:
    return _person_between(token.doc, token.idx, token.idx + len(token), True)


def _antecedents(token: Token) -> list[Token]:
    link = read(token.doc).links.get(token.idx)
    return [span_at(token.doc, head)[0] for head in link.heads] if link else []


def _antecedent_score(token: Token) -> float | None:
    link = read(token.doc).links.get(token.idx)
    return link.score if link else None


def _resolved_edits(doc: Doc) -> list:
    from ..output.resolved import resolve

    return resolve(doc).edits


def _resolved_text(doc: Doc) -> str:
    from ..output.resolved import resolve

    return resolve(doc).text


def register_extensions() -> None:
    """Adding a component does this. Call it to read stored Docs in a program that builds no pipeline."""
    Doc.set_extension("persons", getter=_persons, force=True)
    Doc.set_extension("resolved_text", getter=_resolved_text, force=True)
    Doc.set_extension("resolved_edits", getter=_resolved_edits, force=True)
    Span.set_extension("person_name", getter=_person_name, force=True)
    Span.set_extension("person", getter=_span_person, force=True)
    Token.set_extension("person", getter=_token_person, force=True)
    Token.set_extension("antecedents", getter=_antecedents, force=True)
    Token.set_extension("antecedent_score", getter=_antecedent_score, force=True)
