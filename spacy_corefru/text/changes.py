"""Changing a text for our own reading, with the way back to the offsets of the untouched one."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Change(NamedTuple):
    """The characters `start` to `end` are read as `text`."""

    start: int
    end: int
    text: str = ""


class Changed:
    """A text after some changes, which come in order and do not overlap."""

    def __init__(self, source: str, changes: Iterable[Change]) -> None:
        pieces, bounds = [], [(0, 0, 0, 0)]
        done = length = 0
        for change in changes:
            pieces += [source[done : change.start], change.text]
            new_start = length + change.start - done
            done, length = change.end, new_start + len(change.text)
            bounds.append((change.start, change.end, new_start, length))
        self.text = "".join([*pieces, source[done:]])
        self._bounds = np.array(bounds).T if pieces else None

    def restore(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where these stretches of the changed text stand in the source. What was hidden at their edges stays out."""
        if self._bounds is None:
            return starts, ends
        old_starts, old_ends, new_starts, new_ends = self._bounds
        shifts = old_ends - new_ends
        at_start = new_starts.searchsorted(starts, "right") - 1
        at_end = new_starts.searchsorted(ends, "left") - 1
        return (
            np.where(starts < new_ends[at_start], old_starts[at_start], starts + shifts[at_start]),
            np.where(ends <= new_ends[at_end], old_ends[at_end], ends + shifts[at_end]),
        )
