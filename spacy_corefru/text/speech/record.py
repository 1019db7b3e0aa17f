"""One turn of dialogue, quotation or stretch of reported speech."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

NARRATION = -1
"""In place of the index of a speech."""


class Style(IntEnum):
    """How a text shows that the words are someone's."""

    DASH = 0
    LABEL = 1
    MARKS = 2
    REPORTED = 3


class Frame(NamedTuple):
    """A range of words that goes with a speech and is not spoken: a label, or the author's words."""

    start: int
    end: int
    cue: int | None = None
    """The word that says that someone speaks: «сказал», or «словам» in «по словам»."""


@dataclass
class Speech:
    """Positions are word indexes."""

    style: Style
    parts: list[tuple[int, int]]
    """The ranges of the spoken words, in order and without the quotation marks."""
    frames: list[Frame] = field(default_factory=list)
    """The one that is likeliest to name the speaker comes first."""
    parent: int = NARRATION
    """The speech that quotes this one."""

    @property
    def start(self) -> int:
        """The first spoken word."""
        return self.parts[0][0]

    @property
    def end(self) -> int:
        """The word after the last spoken one."""
        return self.parts[-1][1]
