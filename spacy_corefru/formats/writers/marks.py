"""A document's text as paragraphs, with what the report marks in it.

The page's script reads these attributes of a mark:

- `data-s`: its first character.
- `data-p`: the index of its person in the document, or `data-c`: that of its chain in `MarkedText.chains`.
- `data-a`: of a pronoun, the first characters of its antecedents.
- `data-name` and `data-words`: of a speaker's tag, what it shows and how the quotation starts.
"""

import re
from collections import Counter
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ...document.index import Annotations, read_annotations
from ...document.quotes import StoredQuote
from ...document.texts import text_of
from ...text.text import Extent, Text

EXCERPT_CHARACTERS = 400
"""How much of a quotation a person's card shows."""
CHAIN_NAME_CHARACTERS = 80

Attributes = dict[str, Any]


class Run(NamedTuple):
    """A stretch of a paragraph, which is a mark if it has attributes. A speaker's tag has no text."""

    text: str
    attributes: Attributes


class MarkedText(NamedTuple):
    """What an article of the page is made from."""

    paragraphs: list[list[Run]]
    chains: list[str]
    """The first phrase of each thing that `noun_coref` follows and that is no named person."""


def mark_text(doc: Doc) -> MarkedText:
    """The lines that are not blank are the paragraphs. A line break inside a mention does not end one."""
    source, found = doc.text, read_annotations(doc)
    chains = [i for i, chain in enumerate(found.chains) if i not in found.chain_owners and len(chain) > 1]
    mentions = [
        (extent, _attributes(source, found, extent) | referent)
        for extent, referent in _referents(text_of(doc), found, chains).items()
    ]
    marks = sorted([*_tags(source, found), *mentions], key=lambda mark: mark[0])
    names = [_excerpt(source, [found.chains[i][0].extent], CHAIN_NAME_CHARACTERS) for i in chains]
    return MarkedText(_paragraphs(source, marks), names)


def _referents(text: Text, found: Annotations, chains: list[int]) -> dict[Extent, Attributes]:
    """What is marked, with the attribute that gives its person or chain. Phrases nest, so each has its head marked."""
    chain_numbers = {chain: number for number, chain in enumerate(chains)}

    def referent_at(character: int) -> Attributes:
        if (person := found.owner_of_head(character)) is not None:
            return {"data-p": person}
        chain = found.chain_of_head.get(character)
        return {"data-c": chain_numbers[chain]} if chain in chain_numbers else {}

    phrases = (phrase for chain in found.chains for phrase in chain if not any(map(found.name_at, phrase.heads)))
    heads = [*(min(phrase.heads) for phrase in phrases), *found.titles]
    referents = {text.of_word(text.word_at(head)): referent for head in heads if (referent := referent_at(head))}
    for link in found.links.values():
        first, *others = (referent_at(start) for start, _ in link.heads)
        referents[link.pronoun] = first if all(other == first for other in others) else {}
        for head in link.heads:
            referents.setdefault(found.name_at(head[0]) or head, referent_at(head[0]))
    outside_names = {extent: own for extent, own in referents.items() if found.name_at(extent[0]) in (None, extent)}
    return outside_names | {name: {"data-p": found.owners[name]} for name in found.names if name in found.owners}


def _attributes(source: str, found: Annotations, extent: Extent) -> Attributes:
    start, end = extent
    link = found.links.get(start)
    if extent in found.names:
        return {"class": "m name", "data-s": start}
    if link is None:
        return {"class": "m", "data-s": start}
    heads = [found.name_at(head[0]) or head for head in link.heads]
    meaning = " + ".join(" ".join(source[slice(*head)].split()) for head in heads)
    return {
        "class": "m pronoun",
        "data-s": start,
        "data-a": " ".join(str(head[0]) for head in heads),
        "title": f"{source[start:end]} → {meaning}, score {link.score:.2f}",
    }


def _tags(source: str, found: Annotations) -> list[tuple[Extent, Attributes]]:
    """For each quotation that has a speaker, an empty mark where it starts."""
    usual = [Counter(found.names[name].normal for name in own.mentions).most_common(1)[0][0] for own in found.persons]

    def tag(quote: StoredQuote, speaker: int) -> tuple[Extent, Attributes]:
        start = quote.extents[0][0]
        parties = " to ".join(found.persons[i].identity.name for i in (speaker, *quote.addressees))
        return (start, start), {
            "class": f"speaker {quote.kind}",
            "data-s": start,
            "data-p": speaker,
            "data-name": usual[speaker],
            "data-words": _excerpt(source, quote.extents, EXCERPT_CHARACTERS),
            "title": f"{parties}, {quote.kind} speech, score {quote.score:.2f}",
        }

    return [tag(quote, quote.speaker) for quote in found.quotes if quote.speaker is not None]


def _excerpt(source: str, extents: list[Extent], most_characters: int) -> str:
    """The stretches on one line, cut short at a word and ended with an ellipsis if they are too long."""
    joined = " ".join(source[start : min(end, start + most_characters + 1)] for start, end in extents)
    if len(joined) > most_characters:
        joined = joined[:most_characters].rsplit(" ", 1)[0] + "…"
    return " ".join(joined.split())


def _paragraphs(source: str, marks: list[tuple[Extent, Attributes]]) -> list[list[Run]]:
    """Of two mentions that overlap the first is kept, and a tag inside a mention goes after it."""
    paragraphs: list[list[Run]] = [[]]

    def add_plain(text: str) -> None:
        first, *others = re.split(r"\r\n?|\n", text)
        paragraphs[-1].append(Run(first, {}))
        paragraphs.extend([Run(line, {})] for line in others)

    done = 0
    for (start, end), attributes in marks:
        if start >= done:
            add_plain(source[done:start])
            paragraphs[-1].append(Run(source[start:end], attributes))
            done = end
        elif start == end:
            paragraphs[-1].append(Run("", attributes))
    add_plain(source[done:])
    return [runs for runs in paragraphs if any(run.text.strip() for run in runs)]
