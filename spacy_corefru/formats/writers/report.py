"""A self-contained page to read: the text with its persons marked, beside a cast list."""

import re
from base64 import b64encode
from collections import Counter
from hashlib import sha256
from html import escape
from pathlib import Path

from spacy.tokens import Doc

from ...document.index import Annotations, read_annotations
from ...text.text import Extent
from .notebook import colour

PARAGRAPHS_PER_SECTION = 25
"""The browser lays out only the sections in view, which is what lets a novel open at once."""
MOST_DESCRIPTORS = 4
THING_COLOUR = "#ececec"
_WORD = re.compile(r"[\w\u0301\u00ad]+")
_HELP = "Click a person, a name or a pronoun. The arrow keys step through mentions; Esc clears."


def _asset(name: str) -> str:
    return (Path(__file__).parent / "page" / name).read_text("utf-8")


def page_start() -> str:
    script = b64encode(sha256(_asset("report.js").encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script}'"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Who is in the text</title><style>{_asset('report.css')}</style></head><body>\n"
    )


def page_end() -> str:
    return (
        '<footer><button data-step="-1">← Previous</button><button data-step="1">Next →</button>'
        f'<span id="status" role="status">{_HELP}</span></footer>'
        f"<script>{_asset('report.js')}</script></body></html>\n"
    )


class _Figures:
    """The numbered entries of the cast list: the persons, then the other things that `noun_coref` follows."""

    def __init__(self, text: str, stored: Annotations) -> None:
        self.stored = stored
        self.things = [i for i, chain in enumerate(stored.chains) if i not in stored.chain_owners and len(chain) > 1]
        self._numbers = {chain: len(stored.persons) + i for i, chain in enumerate(self.things)}
        self.marks: dict[Extent, int | None] = {}
        """What is marked in the text, with its figure. Phrases nest, so each is marked at its head."""
        for chain, mentions in enumerate(stored.chains):
            for head in (min(heads) for _, heads in mentions if not any(map(stored.name_at, heads))):
                word = _WORD.match(text, head)
                if word and (chain in self._numbers or chain in stored.chain_owners):
                    self.marks[word.span()] = self.of_head(head)
        marked = {start for start, _ in self.marks}
        for link in stored.links.values():
            figures = {self.of_head(start) for start, _ in link.heads}
            self.marks[link.pronoun] = figures.pop() if len(figures) == 1 else None
            for noun in (noun for noun in link.heads if noun[0] not in marked):
                self.marks[stored.name_at(noun[0]) or noun] = self.of_head(noun[0])
        self.marks |= {extent: stored.owners[extent] for extent in stored.names if extent in stored.owners}

    def of_head(self, character: int) -> int | None:
        owner = self.stored.owner_of_head(character)
        return self._numbers.get(self.stored.chain_of_head.get(character, -1)) if owner is None else owner


def to_article(doc: Doc, document: object) -> str:
    source = doc.text
    figures = _Figures(source, read_annotations(doc))
    paragraphs = [f"<p>{paragraph}</p>" for paragraph in _paragraphs(source, figures) if paragraph.strip()]
    sections = (paragraphs[i : i + PARAGRAPHS_PER_SECTION] for i in range(0, len(paragraphs), PARAGRAPHS_PER_SECTION))
    text = "".join(f"<section>{''.join(section)}</section>\n" for section in sections)
    cast = _cast(figures.stored) + _things(source, figures)
    title = escape(str(document))
    return f'<article><h1>{title}</h1><div class="text" lang="ru">{text}</div><aside>{cast}</aside></article>\n'


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _cast(stored: Annotations) -> str:
    buttons = []
    for i in sorted(
        range(len(stored.persons)), key=lambda i: -len(stored.persons[i].mentions) - len(stored.pronouns[i])
    ):
        person = stored.persons[i].identity
        titles = escape(", ".join([*person.addresses, *person.descriptors][:MOST_DESCRIPTORS]))
        lists = {
            "name": stored.persons[i].mentions,
            "pronoun": stored.pronouns[i],
            "description": stored.descriptions[i],
        }
        counts = ", ".join(_count(len(own), noun) for noun, own in lists.items() if own)
        buttons.append(_button(i, colour(i), person.name, f'<small lang="ru">{titles}</small><small>{counts}</small>'))
    return "".join(buttons) or "No persons."


def _things(text: str, figures: _Figures) -> str:
    counts, buttons = Counter(figures.marks.values()), []
    for number, chain in enumerate(figures.things, len(figures.stored.persons)):
        name = text[slice(*figures.stored.chains[chain][0].extent)]
        buttons.append(
            (
                -counts[number],
                number,
                _button(number, THING_COLOUR, name, f"<small>{_count(counts[number], 'mention')}</small>"),
            )
        )
    listed = "".join(button for *_, button in sorted(buttons))
    return f"<details><summary>Other chains ({len(buttons)})</summary>{listed}</details>" if buttons else ""


def _button(number: int, background: str, name: str, details: str) -> str:
    attributes = f'data-p="{number + 1}" style="--c:{background}" aria-pressed="false"'
    return f'<button {attributes}>{number + 1}. <b lang="ru">{escape(name)}</b>{details}</button>'


def _paragraphs(text: str, figures: _Figures) -> list[str]:
    """The marked-up lines. A line break inside a mention does not end one."""
    paragraphs: list[list[str]] = [[]]
    done = 0
    for extent in [*sorted(figures.marks), None]:
        if extent and extent[0] < done:
            continue
        first, *others = re.split(r"\r\n?|\n", escape(text[done : extent[0] if extent else None]))
        paragraphs[-1].append(first)
        paragraphs += [[line] for line in others]
        if extent:
            paragraphs[-1].append(_mark(text, figures.stored, extent, figures.marks[extent]))
            done = extent[1]
    return ["".join(pieces) for pieces in paragraphs]


def _mark(text: str, stored: Annotations, extent: Extent, figure: int | None) -> str:
    attributes = {"class": "m name" if extent in stored.names else "m", "data-s": str(extent[0])}
    if figure is not None:
        background = colour(figure) if figure < len(stored.persons) else THING_COLOUR
        attributes |= {"data-p": str(figure + 1), "style": f"--c:{background}"}
    if link := stored.links.get(extent[0]):
        heads = [stored.name_at(head[0]) or head for head in link.heads]
        meaning = " + ".join(" ".join(text[start:end].split()) for start, end in heads)
        attributes |= {
            "class": "m pronoun",
            "data-a": " ".join(str(start) for start, _ in heads),
            "title": f"{text[slice(*extent)]} → {meaning}, score {link.score:.2f}",
        }
    written = " ".join(f'{name}="{escape(value)}"' for name, value in attributes.items())
    return f"<span {written}>{escape(text[slice(*extent)])}</span>"
