"""All the speech of a text, found once for every component."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..text import Text
from .clues import WORDS, Clues, where
from .dialogue import dash_turns
from .labels import labelled_turns
from .marks import DEEPEST, Quoted, pair_marks
from .quotations import quotation, starts_as_speech
from .record import NARRATION, Speech, Style
from .reported import reported_speech

LONGEST_VOCATIVE = 5


@dataclass
class Structure:
    """Each array has an entry for each word."""

    speeches: list[Speech]
    """By their first words."""
    direct: np.ndarray
    """The index of the innermost direct speech that the word is spoken in, or NARRATION."""
    quotation: np.ndarray
    """The number of the outermost turn or quoted stretch, titles included, from 1; 0 in narration."""
    vocative: np.ndarray
    """Whether it is in a phrase that may call someone: «Иди, милая Анна, домой»."""
    finite: np.ndarray
    """Whether it is a finite verb."""

    @cached_property
    def exact_words(self) -> np.ndarray:
        """Whether it is someone's own word, or part of a title."""
        return self.quotation > 0


def find_structure(text: Text) -> Structure:
    """That of a text. Use `Text.speech`, which keeps it."""
    clues = Clues(text)
    stretches = pair_marks(clues)
    depth = _depths(len(text), stretches)
    speeches = labelled_turns(clues)
    labelled = {i for turn in speeches for i in _paragraphs_of(clues, turn)}
    speeches += dash_turns(clues, _free_dashes(clues, stretches, depth == 0), depth == 0, labelled)
    direct = _cover(len(text), speeches)
    _add_quotations(clues, stretches, depth, speeches, direct)
    speeches += _reported(clues, speeches, stretches, (direct == NARRATION) & (depth == 0))
    speeches = _in_order(speeches)
    direct = _cover(len(text), speeches)
    return Structure(speeches, direct, _numbers(speeches, stretches, direct), _vocatives(clues, direct), clues.finite)


def _depths(length: int, stretches: list[Quoted]) -> np.ndarray:
    steps = np.zeros(length + 1, dtype=int)
    np.add.at(steps, [own.start for own in stretches], 1)
    np.add.at(steps, [own.end for own in stretches], -1)
    return steps.cumsum()[:-1]


def _paragraphs_of(clues: Clues, turn: Speech) -> list[int]:
    starts = clues.paragraph_starts
    return starts[bisect_right(starts, turn.frames[0].start) - 1 : bisect_left(starts, turn.end)]


def _free_dashes(clues: Clues, stretches: list[Quoted], level: np.ndarray) -> np.ndarray:
    """Those among the words of `level`, less the ones that lead to a quotation's own author's words."""
    dashes = clues.dash & level
    for own in stretches if dashes.any() else ():
        if starts_as_speech(clues, own) and not (clues.dash[own.start - 2] and clues.text.new_line[own.start - 2]):
            dashes[own.after : own.after + 2] &= clues.text.new_line[own.after : own.after + 2]
    return dashes


def _cover(length: int, speeches: list[Speech]) -> np.ndarray:
    """For each word, the last of the direct speeches that has it."""
    covering = np.full(length, NARRATION)
    for i, speech in enumerate(speeches):
        for start, end in speech.parts if speech.style != Style.REPORTED else ():
            covering[start:end] = i
    return covering


def _add_quotations(
    clues: Clues, stretches: list[Quoted], depth: np.ndarray, speeches: list[Speech], direct: np.ndarray
) -> None:
    """Add those that are speech to `speeches` and to `direct`."""
    starts = [*clues.paragraph_starts, len(depth)]
    inner_tags = {i for own in stretches if starts_as_speech(clues, own) for i in (own.after, own.after + 1)}
    for own in (own for own in stretches if depth[own.start] <= DEEPEST):
        parent = int(direct[own.start])
        floor, ceiling = 0, starts[bisect_right(starts, own.end - 1)]
        if parent != NARRATION:
            parts = speeches[parent].parts
            floor, ceiling = parts[bisect_left(parts, (own.start + 1,)) - 1]
            if own.start - floor <= 1 and ceiling - own.end <= 2:
                continue  # The marks only repeat what a label or a dash has said: Рогов: «Мост готов».
        level = depth[own.start : own.end].min()
        dashes = [i for i in where(clues.dash, own.start, own.end) if depth[i] == level and i not in inner_tags]
        if speech := quotation(clues, own, dashes, floor, ceiling):
            speech.parent = parent
            for start, end in speech.parts:
                direct[start:end] = len(speeches)
            speeches.append(speech)


def _reported(clues: Clues, direct: list[Speech], stretches: list[Quoted], narration: np.ndarray) -> list[Speech]:
    """A clause that is all in quotation marks is direct speech: По словам Рогова, «мы готовы»."""
    quoted = {(own.start - 1, own.after): (own.start, own.end) for own in stretches}
    firsts = sorted(speech.start for speech in direct)
    found = []
    for speech in reported_speech(clues, narration):
        if bisect_left(firsts, speech.start) < bisect_right(firsts, speech.end) or not narration[speech.start]:
            continue
        if len(speech.parts) == 1 and speech.parts[0] in quoted:
            speech = Speech(Style.MARKS, [quoted[speech.parts[0]]], speech.frames)
        found.append(speech)
    return found


def _in_order(speeches: list[Speech]) -> list[Speech]:
    order = sorted(range(len(speeches)), key=lambda i: speeches[i].start)
    places = {old: new for new, old in enumerate(order)} | {NARRATION: NARRATION}
    for speech in speeches:
        speech.parent = places[speech.parent]
    return [speeches[i] for i in order]


def _numbers(speeches: list[Speech], stretches: list[Quoted], direct: np.ndarray) -> np.ndarray:
    numbers = np.zeros(len(direct), dtype="int32")
    outer = [own.parts for own in speeches if own.parent == NARRATION and own.style != Style.REPORTED]
    titles = [[(own.start, own.end)] for own in reversed(stretches) if direct[own.start] == NARRATION]
    # The mark or dash that opens a stretch counts as part of it.
    for number, parts in enumerate(titles + outer, 1):
        numbers[max(parts[0][0] - 1, 0)] = number
        for start, end in parts:
            numbers[start:end] = number
    return numbers


def _vocatives(clues: Clues, direct: np.ndarray) -> np.ndarray:
    """A vocative is a short phrase in the nominative that marks set off from its sentence."""
    text = clues.text
    if (direct == NARRATION).all():
        return np.zeros(len(text), dtype=bool)
    is_break = text.has("mark") & (clues.dash | ~text.is_any("-"))
    phrase = np.cumsum(is_break | text.sentence_start)
    is_nominal = (text.has("nomn") & ~text.has("NPRO", 0.5)) | (text.has("title") & ~text.has("known"))
    is_filler = text.has("mark") | text.is_any(*WORDS["beside a vocative"])
    misfits = np.bincount(phrase, ~(is_nominal | is_filler) | clues.finite)
    sizes = np.bincount(phrase, ~text.has("mark"))
    # «Сосна — мягкая» is a sentence, not two calls.
    parted = np.flatnonzero(clues.dash & (direct != NARRATION) & ~text.previous(text.has("mark")))
    misfits[phrase[parted]] = misfits[phrase[parted - 1]] = 1
    return (direct != NARRATION) & is_nominal & ~is_filler & ((misfits == 0) & (sizes <= LONGEST_VOCATIVE))[phrase]
