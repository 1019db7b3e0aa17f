"""Pairing quotation marks of every style. One that is never closed reaches no further than its own paragraph."""

from bisect import bisect_right
from typing import NamedTuple

from ..text import Text
from .authors_words import tag_after
from .clues import Clues, where

LONGEST_QUOTATION = 2000
"""In words. A mark that stays open for longer was never closed."""
DEEPEST = 4
"""More marks than this are never open at once, but for a text's slips."""
_LONGEST_UNCLOSED = 80
_SINGLE = ("'", "‘", "’", "‚", "‹", "›")
_OPENING, _CLOSING = ("«", "„", "‚", "‹", "<<"), ("»", "”", "’", "›", ">>")


class Quoted(NamedTuple):
    """The words from `start` to `end` stand between marks. `after` is the first word past the closing one, if any."""

    start: int
    end: int
    after: int


def _closed(opening: int, closing: int) -> Quoted:
    return Quoted(opening + 1, closing, closing + 1)


def pair_marks(clues: Clues) -> list[Quoted]:
    """The quoted stretches in order, an outer one before those inside it."""
    text, found = clues.text, []
    is_mark = text.is_any('"', *_SINGLE)
    waiting: tuple[int, Quoted] | None = None  # A mark that a later paragraph may close, and its stretch if none does.
    for start, end in clues.paragraphs() if is_mark.any() else ():
        pairs, unclosed, stray = _pair_in_paragraph(text, where(is_mark, start, end))
        if waiting and (stray or unclosed or start - waiting[0] > LONGEST_QUOTATION):
            is_closed = bool(stray) and stray[0] - waiting[0] <= LONGEST_QUOTATION
            found.append(_closed(waiting[0], stray[0]) if is_closed else waiting[1])
            waiting = None
        found += pairs
        for opening in reversed(unclosed):
            stretch, is_certain = _without_own_closing(clues, opening, pairs, end)
            if is_certain or opening != unclosed[0]:
                found.append(stretch)
            else:
                waiting = opening, stretch
    found += [waiting[1]] if waiting else []
    return sorted((own for own in found if own.start < own.end), key=lambda own: (own.start, -own.end))


def _pair_in_paragraph(text: Text, marks: list[int]) -> tuple[list[Quoted], list[int], list[int]]:
    """The pairs in the order of their ends, the marks left open, and those that close nothing."""
    pairs, stray = [], []
    opened: dict[bool, list[int]] = {False: [], True: []}  # Single marks pair only with each other.
    for i in marks:
        is_single = text.key(i) != '"'
        own = opened[is_single]
        if _opens(text, i, bool(own)):
            own.append(i)
            del own[:-DEEPEST]
        elif own:
            pairs.append(_closed(own.pop(), i))
        elif not is_single:
            stray.append(i)
    return pairs, opened[False], stray


def _opens(text: Text, i: int, is_inside: bool) -> bool:
    """The side on which a mark touches its word says more than its shape: «“» closes „так“ and opens “так”."""
    ends_word = text.glued[i] and text.key(i - 1) not in ("(", "[", ":", "-")
    touches_next = i + 1 < len(text) and text.glued[i + 1]
    starts_word = touches_next and (not text.words[i + 1].may_be("mark") or text.key(i + 1) in ("...", '"'))
    mark = text.words[i].text
    if ends_word != starts_word:
        return bool(starts_word)
    return mark in _OPENING or (mark not in _CLOSING and not is_inside)


def _without_own_closing(clues: Clues, opening: int, pairs: list[Quoted], end: int) -> tuple[Quoted, bool]:
    """The stretch of a mark that its paragraph leaves open, and whether the author's words show that it ends there.

    Two marks of one shape are closed by one: «Я работал в «Прибое», — сказал он.
    """
    text = clues.text
    inner = pairs[bisect_right(pairs, opening, key=lambda pair: pair.end) :]
    for pair in inner:
        if tag_after(clues, pair.after, end):
            return _closed(opening, pair.end), True
    for pair in inner:
        if clues.sentence_around(pair.end)[1] - pair.after <= 1 and (pair is inner[-1] or pair.end < end - 2):
            return _closed(opening, pair.end), False
    limit = min(end, opening + _LONGEST_UNCLOSED)
    for dash in where(clues.dash, opening + 1, limit):
        if tag_after(clues, dash, end):
            return Quoted(opening + 1, dash, dash), True
    # Some texts open each paragraph of a long quotation, and close only the last.
    last = end if text.key(end) == '"' else min(clues.sentence_around(opening)[1], limit)
    return Quoted(opening + 1, last, last), False
