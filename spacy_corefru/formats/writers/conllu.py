"""CoNLL-U with CorefUD's `Entity` attribute.

There is no parse. The tree says only what the chains do: a word of a mention hangs on that mention's head.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ...document.clusters import find_entities
from ...document.index import read_annotations
from ...document.texts import text_of
from ...text.text import Text


class _Mention(NamedTuple):
    """Positions are word indexes."""

    start: int
    end: int
    head: int
    entity: str
    kind: str
    members: list[str]
    """The entities that a plural is made of, at its first mention."""


def to_conllu(doc: Doc, document: object, number: int) -> str:
    """The sentences of one document. `number` makes the entity and sentence ids unique within a file."""
    words, source = text_of(doc), doc.text
    if not len(words):
        return ""
    mentions = list(_mentions(doc, words, f"d{number}.e"))
    marks, parents = _entity_marks(mentions), _parents(mentions)
    sentence_start = words.sentence_start.copy()
    for mention in mentions:
        sentence_start[mention.start + 1 : mention.end] = False
    lines = [
        f"# newdoc id = {' '.join(_normal(str(document)).split())}",
        "# global.Entity = eid-etype-head-other",
    ]
    bounds = [0, *(np.flatnonzero(sentence_start[1:]) + 1).tolist(), len(words)]
    for count, (start, end) in enumerate(pairwise(bounds), 1):
        lines += ["# newpar"] * bool(words.new_line[start]) + [f"# sent_id = d{number}.s{count}"]
        lines += [*_sentence(source, words, range(start, end), parents, marks), ""]
    return "\n".join(lines) + "\n"


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))


def _sentence(source: str, words: Text, rows: range, parents: dict[int, int], marks: dict[int, list[str]]) -> list[str]:
    forms = ["".join(_normal(html.unescape(source[slice(*words.of_word(i))])).split()) or "_" for i in rows]
    glued = [i + 1 < len(words) and bool(words.glued[i + 1]) for i in rows]
    text = "".join(form + " " * (not tight) for form, tight in zip(forms, glued, strict=True))
    lines = [f"# text = {text.strip()}"]
    free = [i for i in rows if i not in parents]
    root = next((i for i in free if not words.words[i].may_be("mark")), free[0])
    for i, form, tight in zip(rows, forms, glued, strict=True):
        tag = "PUNCT" if words.words[i].may_be("mark") else "X"
        parent, relation = (0, "root") if i == root else (parents.get(i, root) - rows.start + 1, "dep")
        misc = [*marks.get(i, ()), *["SpaceAfter=No"] * tight, "TokenRange={}:{}".format(*words.of_word(i))]
        lines.append(f"{i - rows.start + 1}\t{form}\t_\t{tag}\t_\t_\t{parent}\t{relation}\t_\t{'|'.join(misc)}")
    return lines


def _mentions(doc: Doc, words: Text, prefix: str) -> Iterator[_Mention]:
    found = read_annotations(doc)
    heads = {phrase.extent: min(phrase.heads) for chain in found.chains for phrase in chain}
    for number, (extents, includes) in enumerate(zip(*find_entities(found), strict=True), 1):
        kind = "other" if found.owner_of_entity(extents) is None else "person"
        # CorefUD has no split antecedent of one member.
        members = [f"{prefix}{member + 1}" for member in includes if len(includes) > 1]
        for extent in extents:
            start, end = words.between(*extent)
            if start < end:
                # As in Universal Dependencies, a name is headed by its first word.
                head = max(words.word_at(heads.get(extent, extent[0])), start)
                yield _Mention(start, end, head, f"{prefix}{number}", kind, members)
                members = []


def _parents(mentions: list[_Mention]) -> dict[int, int]:
    """For each word in a mention, the head of the smallest one that it does not head itself."""
    parents: dict[int, int] = {}

    def top(word: int) -> int:
        while word in parents:
            word = parents[word]
        return word

    for mention in sorted(mentions, key=lambda mention: mention.end - mention.start):
        # Where a mention cuts across another, its head may already hang on a word of it.
        spared = top(mention.head)
        parents |= {i: mention.head for i in range(mention.start, mention.end) if i not in parents and i != spared}
    return parents


def _entity_marks(mentions: list[_Mention]) -> dict[int, list[str]]:
    """The MISC attributes of each word that opens or closes a mention."""
    brackets: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
    splits: dict[int, list[str]] = defaultdict(list)
    for start, end, head, entity, kind, members in mentions:
        opening = f"({entity}-{kind}-{head - start + 1}"
        if end - start == 1:
            brackets[start].append((1, 0, f"{opening})"))
        else:
            # Outer mentions open first and close last.
            brackets[start].append((0, -end, opening))
            brackets[end - 1].append((2, -start, f"{entity})"))
        splits[start] += [f"{member}<{entity}" for member in members]
    marks = {}
    for word, own in brackets.items():
        marks[word] = ["Entity=" + "".join(mark for *_, mark in sorted(own))]
        if splits[word]:
            marks[word].append("SplitAnte=" + ",".join(splits[word]))
    return marks
