"""A self-contained page to read: the text with its persons marked, beside a cast list."""

import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path

from spacy.tokens import Doc

from ..components import annotations
from ..components.annotations import Stored
from ..components.person import Extent
from .notebook import colour

PARAGRAPHS_PER_SECTION = 25
"""The browser lays out only the sections in view, which is what lets a novel open at once."""
MOST_DESCRIPTORS = 4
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


def to_article(doc: Doc, document: object) -> str:
    stored = annotations.read(doc)
    paragraphs = [f"<p>{paragraph}</p>" for paragraph in _paragraphs(doc.text, stored) if paragraph.strip()]
    sections = (paragraphs[i : i + PARAGRAPHS_PER_SECTION] for i in range(0, len(paragraphs), PARAGRAPHS_PER_SECTION))
    text = "".join(f"<section>{''.join(section)}</section>\n" for section in sections)
    return f'<article><h1>{escape(str(document))}</h1><div class="text" lang="ru">{text}</div><aside>{_cast(stored)}</aside></article>\n'


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _cast(stored: Stored) -> str:
    buttons = []
    for i in sorted(range(len(stored.persons)), key=lambda i: -len(stored.mentions[i]) - len(stored.pronouns[i])):
        person = stored.persons[i]
        titles = escape(", ".join([*person["addresses"], *person["descriptors"]][:MOST_DESCRIPTORS]))
        counts = f"{_count(len(stored.mentions[i]), 'name')}, {_count(len(stored.pronouns[i]), 'pronoun')}"
        buttons.append(
            f'<button data-p="{i + 1}" style="--c:{colour(i)}" aria-pressed="false">{i + 1}. '
            f'<b lang="ru">{escape(person["name"])}</b><small lang="ru">{titles}</small><small>{counts}</small></button>'
        )
    return "".join(buttons) or "No persons."


def _paragraphs(text: str, stored: Stored) -> list[str]:
    """The marked-up lines. A line break inside a mention does not end one."""
    heads = {stored.name_at(head[0]) or head for link in stored.links.values() for head in link.heads}
    paragraphs: list[list[str]] = [[]]
    done = 0
    for extent in [*sorted({*stored.owners, *heads, *(link.pronoun for link in stored.links.values())}), None]:
        if extent and extent[0] < done:
            continue
        first, *others = re.split(r"\r\n?|\n", escape(text[done : extent[0] if extent else None]))
        paragraphs[-1].append(first)
        paragraphs += [[line] for line in others]
        if extent:
            paragraphs[-1].append(_mark(text, stored, extent))
            done = extent[1]
    return ["".join(pieces) for pieces in paragraphs]


def _mark(text: str, stored: Stored, extent: Extent) -> str:
    attributes = {"class": "m name" if extent in stored.names else "m", "data-s": str(extent[0])}
    if (owner := stored.owners.get(extent)) is not None:
        attributes |= {"data-p": str(owner + 1), "style": f"--c:{colour(owner)}"}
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
