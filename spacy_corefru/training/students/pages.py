"""Lessons laid out in advance as pages: files of plain arrays, all of one length, that training only has to read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from ...learning.lessons import Lesson, join_pairs
from ...models.embedding import inputs_of
from ...models.network import UNKNOWN
from ...models.ranker import Pairs
from ...models.vectors import Vectors
from ...models.weights import Arrays

GAP = 4
"""The empty rows between two texts: as many as the largest dilation."""
STATE_WIDTH = 96
"""How many dimensions of the teacher's states a student matches."""
STATE_SCALE = 20
"""A state is stored in a byte, times this."""
PAIR_COLUMNS = tuple(column.name for column in fields(Pairs))
_PACKED_TOGETHER = 500


class Sheet(NamedTuple):
    """The lesson of one text. A ranker's labels are whether each pair is right, or else the teacher's chances."""

    lesson: Lesson
    states: np.ndarray | None = None
    """The teacher's, in a few dimensions."""
    emphasis: np.ndarray | None = None
    """How much each word's state counts."""

    @property
    def rows(self) -> int:
        """Those that it takes up on a page."""
        return len(self.lesson.inputs.passages[0].text) + GAP


def lay_out(sheets: Iterable[Sheet], rows: int, vectors: Vectors) -> Iterator[Arrays]:
    """Pages of so many rows. A text is never cut, so a long one has a page of several times that."""
    waiting = (sheet for sheet in sheets if sheet.rows > GAP)
    while some := list(islice(waiting, _PACKED_TOGETHER)):
        pages, taken = list[list[Sheet]](), list[int]()
        for sheet in some:
            place = next((i for i, own in enumerate(taken) if own + sheet.rows <= -(-own // rows) * rows), len(pages))
            if place == len(pages):
                pages, taken = [*pages, []], [*taken, 0]
            pages[place].append(sheet)
            taken[place] += sheet.rows
        yield from (_page(own, -(-size // rows) * rows, vectors) for own, size in zip(pages, taken, strict=True))


def _page(sheets: Sequence[Sheet], rows: int, vectors: Vectors) -> Arrays:
    """An array for words is under "words.", "labels." or "teacher.", and one for pairs under "pairs." and its head."""
    page, starts = Arrays(), list(accumulate((sheet.rows for sheet in sheets[:-1]), initial=0))
    for number, (sheet, start) in enumerate(zip(sheets, starts, strict=True), 1):
        for name, column in _word_columns(sheet, number, start, vectors).items():
            blank = UNKNOWN if name.startswith("labels.") else 0
            if name not in page:
                page[name] = np.full((rows, *column.shape[1:]), blank, column.dtype)
            page[name][start : start + len(column)] = column
    lessons = [sheet.lesson for sheet in sheets]
    for head, pairs in join_pairs([own.inputs for own in lessons], starts).items():
        for name in PAIR_COLUMNS:
            page[f"pairs.{head}.{name}"] = getattr(pairs, name).astype(
                "float16" if name == "features" else "int32", order="C"
            )
        page[f"pairs.{head}.labels"] = np.concatenate([own.labels[head] for own in lessons if head in own.labels])
    return page


def _word_columns(sheet: Sheet, number: int, start: int, vectors: Vectors) -> Arrays:
    (passage,), pairs = sheet.lesson.inputs
    columns = {f"words.{name}": own for name, own in inputs_of(passage.text, vectors)._asdict().items()}
    columns["words.text"] = np.full(len(passage.text), number, dtype="int16")
    columns |= {f"labels.{head}": own.astype("int8") for head, own in sheet.lesson.labels.items() if head not in pairs}
    assert passage.governors is not None
    columns["labels.governor"] = np.where(passage.governors == UNKNOWN, UNKNOWN, passage.governors + start)
    if sheet.states is not None and sheet.emphasis is not None:
        columns["teacher.states"] = np.round(sheet.states * STATE_SCALE).clip(-127, 127).astype("int8")
        columns["teacher.emphasis"] = sheet.emphasis.astype("float32")
    return columns
