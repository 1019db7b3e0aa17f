"""A self-contained page to read: the text with its persons marked, beside a cast list."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Template
from spacy.tokens import Doc

from ...document.index import Annotations, read_annotations
from ...document.texts import text_of
from ...text.text import Extent, Text
from .notebook import colour

THING_COLOUR = "#ececec"
_ORDERING = ("name", "pronoun", "mention")
"""The counts by which the cast is listed."""
Piece = tuple[str, dict[str, Any]]
"""A stretch of a paragraph, with the attributes of its mark if it has one."""


class _Figure(NamedTuple):
    """An entry of the cast list: a person, or another thing that `noun_coref` follows."""

    number: int
    colour: str
    name: str
    titles: Sequence[str]
    counts: dict[str, int]


def _asset(name: str) -> str:
    return (Path(__file__).parent / "page" / name).read_text("utf-8")


@cache
def _macros() -> Any:
    return Template(_asset("report.html"), autoescape=True, trim_blocks=True).module


def page_start() -> str:
    """What stands before the articles."""
    return str(_macros().start(_asset("report.css"), b64encode(sha256(_asset("report.js").encode()).digest()).decode()))


def page_end() -> str:
    """What stands after them."""
    return str(_macros().end(_asset("report.js")))


def to_article(doc: Doc, document: object) -> str:
    """One document, under its id."""
    source, found = doc.text, read_annotations(doc)
    persons, things = _persons(found), _things(source, found)
    marks = _marks(text_of(doc), found, persons, things)
    by_mentions = (
        sorted(figures, key=lambda figure: -sum(figure.counts.get(kind, 0) for kind in _ORDERING))
        for figures in (persons, things.values())
    )
    return str(_macros().article(str(document), _paragraphs(source, found, marks, _tags(found, persons)), *by_mentions))


def _persons(found: Annotations) -> list[_Figure]:
    figures, quotes = [], Counter(quote.speaker for quote in found.quotes)
    for i, (_, identity, names) in enumerate(found.persons):
        counts = {"name": len(names), "pronoun": len(found.pronouns[i]), "description": len(found.descriptions[i])}
        counts["quotation"] = quotes[i]
        figures.append(_Figure(i + 1, colour(i), identity.name, identity.addresses + identity.descriptors, counts))
    return figures


def _things(source: str, found: Annotations) -> dict[int, _Figure]:
    """By the index of the chain."""
    chains = {i: chain for i, chain in enumerate(found.chains) if i not in found.chain_owners and len(chain) > 1}
    pronouns = Counter(
        found.chain_of_head.get(link.heads[0][0]) for link in found.links.values() if len(link.heads) == 1
    )
    return {
        i: _Figure(number, THING_COLOUR, source[slice(*chain[0].extent)], (), {"mention": len(chain) + pronouns[i]})
        for number, (i, chain) in enumerate(chains.items(), len(found.persons) + 1)
    }


def _marks(
    text: Text, found: Annotations, persons: list[_Figure], things: dict[int, _Figure]
) -> dict[Extent, _Figure | None]:
    """What is marked in the text, with its figure. Phrases nest, so each is marked at its head."""

    def figure_at(character: int) -> _Figure | None:
        owner = found.owner_of_head(character)
        return things.get(found.chain_of_head.get(character, -1)) if owner is None else persons[owner]

    phrases = (phrase for chain in found.chains for phrase in chain if not any(map(found.name_at, phrase.heads)))
    heads = [*(min(phrase.heads) for phrase in phrases), *found.titles]
    marks: dict[Extent, _Figure | None] = {
        text.of_word(text.word_at(head)): figure for head in heads if (figure := figure_at(head))
    }
    for link in found.links.values():
        first, *others = (figure_at(start) for start, _ in link.heads)
        marks[link.pronoun] = first if all(other is first for other in others) else None
        marks |= {found.name_at(head[0]) or head: figure_at(head[0]) for head in link.heads}
    return marks | {extent: persons[found.owners[extent]] for extent in found.names if extent in found.owners}


def _tags(found: Annotations, persons: list[_Figure]) -> dict[int, dict[str, Any]]:
    """By its first character, the attributes of the tag that names each quotation's speaker."""
    usual = [Counter(found.names[name].normal for name in own.mentions).most_common(1)[0][0] for own in found.persons]
    tags = {}
    for quote in found.quotes:
        if quote.speaker is not None:
            speaker, addressees = persons[quote.speaker], (persons[i].name for i in quote.addressees)
            tags[quote.extents[0][0]] = {
                "class": f"speaker {quote.kind}",
                "data-p": speaker.number,
                "data-name": usual[quote.speaker],
                "style": f"--c:{speaker.colour}",
                "title": f"{' to '.join([speaker.name, *addressees])}, {quote.kind} speech, score {quote.score:.2f}",
            }
    return tags


def _paragraphs(
    source: str, found: Annotations, marks: dict[Extent, _Figure | None], tags: dict[int, dict[str, Any]]
) -> list[list[Piece]]:
    """The lines that are not blank. A line break inside a mention does not end one."""
    paragraphs: list[list[Piece]] = [[]]
    done = 0
    for start, end in [*sorted([*marks, *((at, at) for at in tags)]), (len(source), len(source))]:
        if start >= done:
            first, *others = re.split(r"\r\n?|\n", source[done:start])
            paragraphs[-1].append((first, {}))
            paragraphs += [[(line, {})] for line in others]
            if start < end:
                paragraphs[-1].append((source[start:end], _attributes(source, found, (start, end), marks[start, end])))
            elif start in tags:
                paragraphs[-1].append(("", tags[start]))
            done = end
    return [pieces for pieces in paragraphs if any(text.strip() for text, _ in pieces)]


def _attributes(source: str, found: Annotations, extent: Extent, figure: _Figure | None) -> dict[str, Any]:
    attributes = {"class": "m name" if extent in found.names else "m", "data-s": extent[0]}
    if figure:
        attributes |= {"data-p": figure.number, "style": f"--c:{figure.colour}"}
    if link := found.links.get(extent[0]):
        heads = [found.name_at(head[0]) or head for head in link.heads]
        meaning = " + ".join(" ".join(source[start:end].split()) for start, end in heads)
        attributes |= {
            "class": "m pronoun",
            "data-a": " ".join(str(start) for start, _ in heads),
            "title": f"{source[slice(*extent)]} → {meaning}, score {link.score:.2f}",
        }
    return attributes
