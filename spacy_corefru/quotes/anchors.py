"""The places where a text gives a person a title: «князь Мышкин», «Анна, его сестра», «Рогов стал министром»."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..anaphora.candidates import Named
from ..russian.morphology import CASE_NAMES, CASES
from ..text.text import Text

_COPULAS = ("быть", "стать", "работать", "служить", "являться", "назначить", "избрать")
_LONGEST_GAP = 4


class Anchor(NamedTuple):
    word: int
    person: int
    is_attached: bool
    """Whether it stands right before the name, and so is one mention with it."""


def person_nouns(text: Text, names: Sequence[Named]) -> np.ndarray:
    """Whether each word can be a common noun for one person."""
    nouns = text.has("NOUN", 0.2) & text.has("anim", 0.2) & text.has("sing", 0.15) & text.has("known")
    nouns &= ~(text.has("title") & (text.has("Name", 0.3) | text.has("Surn", 0.3)))
    for name in names:
        nouns[name.start : name.end] = False
    return nouns


def find_anchors(text: Text, names: Sequence[Named], nouns: np.ndarray) -> list[Anchor]:
    """In text order. `nouns` is the result of `person_nouns`."""
    anchors: dict[int, Anchor] = {}
    for name in names:
        if name.person is not None:
            anchors |= {i: Anchor(i, name.person, False) for i in _apart(text, name, nouns) if i not in anchors}
            anchors |= {i: Anchor(i, name.person, True) for i in _attached(text, name, nouns)}
    return sorted(anchors.values())


def owner_of(text: Text, title: int, names: Mapping[int, Named]) -> int | None:
    """The person whose genitive follows a title, and who is therefore not its bearer: «адвокат Рогова».

    `names` are by their heads.
    """
    name = next((names[i] for i in range(title + 1, title + _LONGEST_GAP + 1) if i in names), None)
    if name is None or name.case != "gen" or not text.words[title].may_be("nomn"):
        return None
    between = text.words[title + 1 : name.start]
    return name.person if all(word.may_be("gent") or word.key == "-" for word in between) else None


def _agrees(text: Text, i: int, name: Named) -> bool:
    """«Отец Базарова» is not Базаров."""
    return name.case is None or text.words[i].may_be(CASES[CASE_NAMES.index(name.case)])


def _attached(text: Text, name: Named, nouns: np.ndarray) -> Iterator[int]:
    heads = [] if name.descriptor is None else [name.descriptor]
    i = name.start - 1
    while i >= max(name.start - _LONGEST_GAP, 0) and nouns[i] and not text.sentence_start[i + 1]:
        is_owner = name.descriptor is not None and i > name.descriptor and not text.words[i].may_be("nomn")
        if is_owner or not _agrees(text, i, name):
            break
        heads.append(i)
        i -= 1
    for head in heads:
        yield head
        if text.key(head - 1) == "-" and text.glued[head] and nouns[head - 2]:
            yield head - 2  # A «премьер-министр» is also called «премьер».


def _apart(text: Text, name: Named, nouns: np.ndarray) -> Iterator[int]:
    """A noun that a comma, a dash or a copula parts from the name."""
    if name.end >= len(text) or text.speech.vocative[name.head]:
        return
    is_copula = text.words[name.end].lemma in _COPULAS
    if is_copula or text.key(name.end) in (",", "-"):
        noun = _past_adjectives(text, name.end + 1, 1)
        if noun < len(text) and nouns[noun] and text.sentence[noun] == text.sentence[name.head]:
            is_same_level = text.speech.direct[noun] == text.speech.direct[name.head]
            if is_same_level and (is_copula or _agrees(text, noun, name)):
                yield noun
    if text.key(name.start - 1) in (",", "-") and name.start > 1:
        noun = _past_adjectives(text, name.start - 2, -1)
        if nouns[noun] and _agrees(text, noun, name) and text.speech.direct[noun] == text.speech.direct[name.head]:
            yield noun


def _past_adjectives(text: Text, i: int, step: int) -> int:
    for _ in range(_LONGEST_GAP):
        if not 0 < i < len(text) or not (text.words[i].chance("ADJF") > 0.5 or text.key(i) in ("его", "ее", "их")):
            break
        i += step
    return i
