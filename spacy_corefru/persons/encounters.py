"""How two names stand to each other in a text: one may answer to the other, or act on it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..names.record import Mention
from ..russian.word_lists import word_list
from ..text.speech.record import NARRATION, Speech, Style
from ..text.text import Text

ANSWERS, SPOKE_BEFORE, IS_TOLD = "answers to it", "spoke just before it was called", "is told it"
ACTS_NEXT, ACTED_BEFORE, GIVES = (
    "acts just after it was called",
    "acted just before it was called",
    "gives it as a name",
)
INTRODUCED, FIELD, BESIDE = "is introduced by it", "is in the next field of a form", "stands in apposition"
OF_ONE_PERSON = frozenset({ANSWERS, SPOKE_BEFORE, IS_TOLD, ACTS_NEXT, ACTED_BEFORE, GIVES, INTRODUCED, FIELD, BESIDE})
"""These may join two names that have no word in common."""

_NEAR = 30
"""In words: how far a name may stand from a turn or from another name, and still bear on it."""
_BEFORE_A_NAME = 4
_CLAUSE_ENDS = frozenset({",", "-", ":", ";", "(", ")", '"'})
_KINSHIP, _SAME, _NAMESAKE, _FIELDS = (
    word_list("kinship"),
    *(word_list("introductions", label) for label in ("same", "namesake", "field")),
)


class Encounter(NamedTuple):
    """Mentions are given by their indexes."""

    kind: str
    one: int
    other: int


def find_encounters(text: Text, mentions: Sequence[Mention]) -> list[Encounter]:
    """Those of all the mentions. Each has only a few, so time is linear."""
    return [*_in_speech(text, mentions), *_side_by_side(text, mentions), *_in_forms(text, mentions)]


def _lemmas_before(text: Text, mentions: Sequence[Mention], i: int) -> list[str]:
    start = mentions[i].start
    return [word.lemma for word in text.words[max(start - _BEFORE_A_NAME, mentions[i - 1].end if i else 0) : start]]


def said_to_be_namesakes(text: Text, mentions: Sequence[Mention]) -> set[int]:
    """«Его тёзка, хирург Иван Котов» may be another person than a man of the very same name."""
    return {i for i in range(1, len(mentions)) if not _NAMESAKE.isdisjoint(_lemmas_before(text, mentions, i))}


def _side_by_side(text: Text, mentions: Sequence[Mention]) -> Iterator[Encounter]:
    sentence, direct = text.sentence, text.speech.direct
    for i in range(1, len(mentions)):
        later = mentions[i]
        for j in range(i - 1, max(i - 3, -1), -1):
            earlier = mentions[j]
            if later.start - earlier.end > _NEAR or direct[later.start] != direct[earlier.start]:
                break
            apart = sentence[later.start] - sentence[earlier.start]
            if apart <= 1 and _follows_kin(text, later.start):
                yield Encounter("is kin or companion to it", j, i)
            elif not apart:
                yield Encounter(_in_one_sentence(text, mentions, j, i), j, i)
            elif apart == 1 and j + 1 == i:
                are_subjects = earlier.name.case == later.name.case == "nom"
                yield Encounter("takes over as the subject" if are_subjects else "is in the next sentence", j, i)


def _follows_kin(text: Text, start: int) -> bool:
    """«его внук Миша», «отец, Олег Ильич»."""
    word = text.words[start - 1 - (start > 1 and text.key(start - 1) in (",", "-"))]
    return word.lemma in _KINSHIP and word.may_be("sing")


def _in_one_sentence(text: Text, mentions: Sequence[Mention], j: int, i: int) -> str:
    earlier, later = mentions[j], mentions[i]
    between = [word.key for word in text.words[earlier.end : later.start]]
    if between in (["и"], ["или"], ["с"], ["-"]):
        return "is coordinated with it"
    if j + 1 == i and not _SAME.isdisjoint(_lemmas_before(text, mentions, i)):
        return INTRODUCED
    if between in (["("], [",", "он", "же"], [",", "она", "же"], [",", "то", "есть"]):
        return BESIDE
    if between == [","]:
        return "is listed with it"
    return "is in one clause with it" if _CLAUSE_ENDS.isdisjoint(between) else "is in one sentence with it"


def _in_forms(text: Text, mentions: Sequence[Mention]) -> Iterator[Encounter]:
    """«Фамилия: Котов. Имя: Глеб». A label that comes again starts another person."""
    record: dict[str, int] = {}
    for i, mention in enumerate(mentions):
        label = text.key(mention.start - 1 - (text.key(mention.start - 1) in (":", "-")))
        if label not in _FIELDS or label in record or (i and mention.start - mentions[i - 1].end > _BEFORE_A_NAME):
            record = {}
        if label in _FIELDS:
            yield from (Encounter(FIELD, j, i) for j in record.values())
            record[label] = i


class _Turn(NamedTuple):
    start: int
    end: int
    """With the author's words."""
    speaker: list[int]
    """The first nominative in those, if any."""
    others: list[int]
    """The other names in them."""
    called: list[int]
    named: list[int]
    """The names in the speech that call nobody."""


def _turn(text: Text, mentions: Sequence[Mention], starts: list[int], speech: Speech) -> _Turn:
    def inside(start: int, end: int) -> range:
        return range(bisect_left(starts, start), bisect_left(starts, end))

    framed = [i for frame in speech.frames for i in inside(frame.start, frame.end)]
    speaker = [i for i in framed if mentions[i].name.case == "nom"][:1]
    spoken = [i for part in speech.parts for i in inside(*part)]
    called = [i for i in spoken if text.speech.vocative[starts[i]] and mentions[i].name.case == "nom"]
    edges = [speech.start, speech.end, *(edge for frame in speech.frames for edge in frame[:2])]
    others = [i for i in framed if mentions[i].name.case in ("dat", "acc") or text.key(starts[i] - 1) == "у"]
    return _Turn(min(edges), max(edges), speaker, others, called, [i for i in spoken if i not in called])


def _in_speech(text: Text, mentions: Sequence[Mention]) -> Iterator[Encounter]:
    """One who is called «Глеб Ильич» and answers as «Рощин» is one man, and nobody calls himself."""
    starts = [mention.start for mention in mentions]
    around = (bisect_left(text.speech.speeches, edge, key=lambda own: own.start) for edge in (starts[0], starts[-1]))
    near = text.speech.speeches[max(next(around) - 2, 0) : next(around) + 2]
    speeches = [own for own in near if own.parent == NARRATION and own.style != Style.REPORTED]
    turns = [_turn(text, mentions, starts, speech) for speech in speeches]
    for speech, turn in zip(speeches, turns, strict=True):
        related = {IS_TOLD: turn.others, "calls it": turn.speaker}
        if turn.called:
            first, last = bisect_left(starts, turn.start) - 1, bisect_left(starts, turn.end)
            for kind, i, edge in ((ACTED_BEFORE, first, turn.start), (ACTS_NEXT, last, turn.end)):
                if 0 <= i < len(starts) and abs(starts[i] - edge) < _NEAR and not mentions[i].quoted:
                    related[kind] = [i]
        for i in turn.called:
            if _is_an_answer(text, speech, mentions[i]):
                yield from (Encounter(GIVES, i, j) for j in turn.speaker)
            else:
                yield from (Encounter(kind, i, j) for kind, others in related.items() for j in others)
        for i in turn.named:
            kind = "speaks of it" if _SAME.isdisjoint(_lemmas_before(text, mentions, i)) else GIVES
            yield from (Encounter(kind, i, j) for j in turn.speaker)
    for earlier, later in pairwise(turns):
        if later.start - earlier.end < _NEAR:
            yield from (Encounter(ANSWERS, i, j) for i in earlier.called for j in later.speaker)
            yield from (Encounter(SPOKE_BEFORE, i, j) for i in later.called for j in earlier.speaker)
            yield from (Encounter("talks with it", i, j) for i in earlier.speaker for j in later.speaker)
            yield from (Encounter("is called in turn with it", i, j) for i in earlier.called for j in later.called)
            yield from (Encounter("is spoken of to it", i, j) for i in earlier.named for j in later.speaker)


def _is_an_answer(text: Text, speech: Speech, mention: Mention) -> bool:
    """«Как вас зовут? — Глеб Ильич»: the name is the whole turn, and a question about names comes before it."""
    if mention.start != speech.start or speech.parts[0][1] - mention.end > 1:
        return False
    return any(word.lemma in _SAME for word in text.words[max(speech.start - _NEAR, 0) : speech.start])
