"""factRuEval-2016: layered annotation of tokens, spans, mentions and entities."""

from pathlib import Path

from ...evaluation.factrueval import Book, BookEntity, BookMention, BookToken
from .document import Document, GoldName, NamePart

NAME_TAGS = {"name": "first", "surname": "last", "patronymic": "patronymic", "nickname": "nickname"}


def read_book(root: Path, name: str) -> Book:
    """One document with all its layers, for the official metric."""

    def content(suffix: str) -> str:
        return (root / f"{name}.{suffix}").read_text("utf-8")

    def rows(suffix: str) -> list[list[str]]:
        return [line.split() for line in content(suffix).split("\n") if line.strip()]

    tokens = {row[0]: BookToken(int(row[1]), int(row[1]) + int(row[2]), row[3]) for row in rows("tokens")}
    spans = {row[0]: (row[1], [tokens[key] for key in row[7 : 7 + int(row[5])]]) for row in rows("spans")}
    mentions = {}
    for row in rows("objects"):
        parts = [spans[key] for key in row[2 : row.index("#")]]
        mentions[row[0]] = BookMention(
            "Org" if row[1] == "Organization" else row[1],
            frozenset(token for _, part in parts for token in part),
            frozenset(token for tag, part in parts if tag in NAME_TAGS for token in part),
        )
    entities = []
    for block in filter(str.strip, content("coref").split("\n\n")):
        header, *lines = block.strip().split("\n")
        attributes = tuple((key, value) for key, _, value in (line.partition(" ") for line in lines))
        members = tuple(mentions[key] for key in header.split()[1:] if key in mentions)
        entities.append(BookEntity(members, attributes))
    return Book(Path(name).name, content("txt"), list(tokens.values()), list(mentions.values()), entities)


def read_factrueval(root: Path, name: str) -> Document:
    """One document, with its names and their persons."""
    book = read_book(root, name)
    owner = {mention: str(i) for i, entity in enumerate(book.entities) for mention in entity.mentions}
    document = Document(book.name, book.text)
    for row in map(str.split, (root / f"{name}.spans").read_text("utf-8").split("\n")):
        if row and row[1] in NAME_TAGS:
            document.parts.append(NamePart(int(row[2]), int(row[2]) + int(row[3]), NAME_TAGS[row[1]]))
    for mention in book.mentions:
        if mention.type != "Person":
            continue
        inside = {token for token in book.tokens if mention.start <= token.start < mention.end}
        if any(token.text.isalpha() for token in inside - mention.tokens):
            # «Олег и Марина Лосевы» has a mention with a gap: keep its first word only.
            first = min(mention.tokens, key=lambda token: token.start)
            document.names.append(GoldName(first.start, first.end, owner.get(mention, "")))
        else:
            document.names.append(GoldName(mention.start, mention.end, owner.get(mention, "")))
    return document
