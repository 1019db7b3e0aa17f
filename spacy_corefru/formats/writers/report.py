"""A self-contained page to read. The articles stream out with their marks, and the cast follows them as data."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from jinja2 import Template
from spacy.tokens import Doc

from ...limits import batches
from ...persons.collection import CollectedPerson
from ...persons.known import KnownPeople
from ..readers import STANDARD_INPUT
from .cast import Cast
from .marks import Run, mark_text
from .network import NEAR_WORDS, Presence, Tie, find_network, read_presence

STYLES = ("colours.css", "text.css", "panel.css", "print.css")
SCRIPTS = (
    "elements.js",
    "model.js",
    "articles.js",
    "scrolling.js",
    "trail.js",
    "cast.js",
    "card.js",
    "picture.js",
    "main.js",
)
"""They are joined in this order into one script, so they share their top-level names."""
SECTION_PARAGRAPHS = 25
SECTION_CHARACTERS = 5000
"""The browser lays out only the sections in view, which is what lets a novel open at once."""


class Article(NamedTuple):
    """One document of the page."""

    html: str
    presence: Presence


def to_article(doc: Doc, id: object, id_is_place: bool = False) -> Article:
    """The document under its id. An id that is a place in the user's files is shown without its folders."""
    marked = mark_text(doc)
    sections = [
        (sum(map(_length, paragraphs)), paragraphs)
        for paragraphs in batches(marked.paragraphs, _length, SECTION_PARAGRAPHS, SECTION_CHARACTERS)
    ]
    heading = _without_folders(str(id)) if id_is_place else str(id)
    html = _macros().article(heading, len(doc.text), sections, _to_json(marked.chains))
    return Article(str(html), read_presence(doc))


def to_page(articles: Iterable[Article], known: KnownPeople, only_listed: bool) -> Iterator[str]:
    """The text of the file, in parts. No article's text is kept once it is given."""
    style, script = ("\n".join(map(_asset, names)) for names in (STYLES, SCRIPTS))
    yield str(_macros().start(style, b64encode(sha256(script.encode()).digest()).decode(), NEAR_WORDS))
    presences = []
    for article in articles:
        presences.append(article.presence)
        yield article.html
    yield str(_macros().end(_to_json(_page_data(*find_network(presences, known, only_listed))), script))


def _length(paragraph: list[Run]) -> int:
    return sum(len(run.text) for run in paragraph)


def _without_folders(place: str) -> str:
    return "Standard input" if place == STANDARD_INPUT else PurePath(place).name


def _page_data(cast: Cast, ties: list[Tie]) -> dict[str, Any]:
    """What `model.js` reads."""
    return {
        "people": list(map(_person_data, cast.people, cast.spellings)),
        "ranks": cast.ranks,
        "ties": [(tie.one, tie.other, tie.together, tie.speaking) for tie in ties],
    }


def _person_data(person: CollectedPerson, spellings: Counter[str]) -> dict[str, Any]:
    return {
        "name": person.name,
        "spellings": spellings.most_common(),
        "titles": person.titles,
        "cells": [] if person.listed is None else [("id", str(person.id)), *person.listed.items()],
    }


def _to_json(data: object) -> str:
    """JSON that cannot end the element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return (Path(__file__).parent / "page" / name).read_text("utf-8")


@cache
def _macros() -> Any:
    return Template(_asset("report.html"), autoescape=True, trim_blocks=True).module
