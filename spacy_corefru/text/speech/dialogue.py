"""Turns that start with a dash."""

from collections.abc import Container
from itertools import groupby

import numpy as np

from .authors_words import introduction, split_turn
from .clues import Clues, where
from .record import Speech, Style

NARRATOR_SHARE = 0.05
"""A text has a narrator if more of its narration's paragraphs than this say «я»."""


def dash_turns(clues: Clues, dashes: np.ndarray, unquoted: np.ndarray, labelled: Container[int]) -> list[Speech]:
    """In text order, in the paragraphs that do not start at a word of `labelled`.

    `dashes` marks those that belong to no quotation, and `unquoted` the words outside quotation marks.
    """
    paragraphs = [(start, end) for start, end in clues.paragraphs() if start not in labelled]
    turns = [_turn(clues, dashes, start, end) for start, end in paragraphs] if dashes.any() else []
    turns = _without_lists(clues, turns)
    if any(turns) and not _has_narrator(clues, paragraphs, turns, unquoted):
        _add_later_paragraphs(clues, paragraphs, turns, unquoted)
    return list(filter(None, turns))


def _turn(clues: Clues, dashes: np.ndarray, start: int, end: int) -> Speech | None:
    text, own = clues.text, where(dashes, start, end)
    # A turn may also start inside a paragraph: «Он сказал: — Иди».
    opening = next((i for i in own if i == start or (text.key(i - 1) == ":" and clues.cue[i - 4 : i].any())), None)
    if opening is None or opening + 1 >= end:
        return None
    parts, frames = split_turn(clues, opening + 1, end, own)
    leading = introduction(clues, opening - 1, 0)
    if not parts or text.has("mark")[opening:end].all():
        return None
    return Speech(Style.DASH, parts, frames + ([leading] if leading else []))


def _without_lists(clues: Clues, turns: list[Speech | None]) -> list[Speech | None]:
    """Paragraphs in a row are all a dialogue or all a list."""
    kept: list[Speech | None] = []
    for _, group in groupby(turns, key=bool):
        run = list(group)
        kept += [None] * len(run) if run[0] and _is_list(clues, list(filter(None, run))) else run
    return kept


def _is_list(clues: Clues, run: list[Speech]) -> bool:
    """A list has no author's words, asks nothing and addresses no one. It follows a colon, or has no sentences."""
    text, start, end = clues.text, run[0].start, run[-1].end
    frames = [frame for turn in run for frame in turn.frames]
    has_author = any(frame.start > start or (frame.cue is not None and clues.cue[frame.cue]) for frame in frames)
    is_lively = clues.personal[start:end].any() or text.is_any("?", "!", "...")[start:end].any()
    are_sentences = all(_is_sentence(clues, turn) for turn in run)
    if has_author:
        return not (is_lively or are_sentences or any(frame.start > start for frame in frames))
    follows_colon = bool(frames) and not clues.text.has("past")[frames[0].start : frames[0].end].any()
    return not is_lively and (follows_colon or not are_sentences)


def _is_sentence(clues: Clues, turn: Speech) -> bool:
    text = clues.text
    return not text.words[turn.start].may_be("lower") and text.key(turn.end - 1).endswith((".", '"', ")", ":"))


def _has_narrator(
    clues: Clues, paragraphs: list[tuple[int, int]], turns: list[Speech | None], unquoted: np.ndarray
) -> bool:
    """Whether «я» outside the turns can be the author's."""
    says_i = clues.first_person & unquoted
    tags = [frame for turn in filter(None, turns) for frame in turn.frames]
    narration = [own for i, own in enumerate(paragraphs) if not turns[i] and not (i and turns[i - 1])]
    # An interview has no author's words, and its long answers would pass for narration.
    if not tags:
        narration = paragraphs[: next(i for i, turn in enumerate(turns) if turn)]
    stretches = [*narration, *((frame.start, frame.end) for frame in tags)]
    return sum(bool(says_i[start:end].any()) for start, end in stretches) > NARRATOR_SHARE * len(stretches)


def _add_later_paragraphs(
    clues: Clues, paragraphs: list[tuple[int, int]], turns: list[Speech | None], unquoted: np.ndarray
) -> None:
    """A turn's later paragraphs have no dash, and show whose they are by «я» or «вы»."""
    has_tags = any(turn.frames for turn in filter(None, turns))
    # A story's author says «мы» and «наш герой» too.
    personal = (clues.first_person if has_tags else clues.personal) & unquoted
    going_on = None
    for (start, end), turn in zip(paragraphs, turns, strict=True):
        if turn is None and going_on and going_on.end == start and personal[start:end].any():
            going_on.parts[-1] = going_on.parts[-1][0], end
        else:
            going_on = turn
