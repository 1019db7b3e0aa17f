"""Reported speech: «заявил, что...», «по словам X, ...», «как сказал X, ...», «..., сказал X», «об этом сказал X»."""

from collections.abc import Iterator

import numpy as np

from ..text import SENTENCE_ENDS
from .clues import WORDS, Clues, where
from .record import Frame, Speech, Style

LONGEST_FRAME, LONGEST_SENTENCE = 30, 150
_CONJUNCTIONS = ("что", "будто")
_POSSESSIVES = ("его", "ее", "их")
_SOURCES = ("он", "она", "они", "в", "во")


def reported_speech(clues: Clues, narration: np.ndarray) -> Iterator[Speech]:
    """That whose cue is among the words of `narration`. A sentence has at most one."""
    text, done = clues.text, 0
    reports = clues.narrates & text.has_lemma(*WORDS["reports"]) & ~text.previous(text.is_any("не"))
    for cue in np.flatnonzero((reports | text.is_any(*WORDS["according to"])) & narration).tolist():
        start, end = clues.sentence_around(cue)
        if cue < done or end - start > LONGEST_SENTENCE:
            continue
        end -= text.key(end - 1) in SENTENCE_ENDS
        found = _after_verb(clues, cue, start, end) if reports[cue] else _according_to(clues, cue, start, end)
        if found is None:
            continue
        parts = [_trimmed(clues, first, last) for first, last in found[0]]
        parts = [(first, last) for first, last in parts if last - first > 1 and first >= done]
        if parts:
            yield Speech(Style.REPORTED, parts, [found[1]])
            done = end


_Found = tuple[list[tuple[int, int]], Frame]


def _trimmed(clues: Clues, start: int, end: int) -> tuple[int, int]:
    """Without the author's next clause: «Говорили, что рады, а она молчала»."""
    text, depth = clues.text, 0
    start += start < end and text.key(start) == ","
    for i in where(text.is_any(",", ";", "(", ")"), start, end):
        depth += (text.key(i) == "(") - (text.key(i) == ")")
        is_contrast = text.key(i + 1) in ("а", "но") and text.key(i + 2) in ("он", "она")
        if depth < 0 or text.key(i) == ";" or (text.key(i) == "," and is_contrast):
            return start, i
    return start, end


def _comma_after(clues: Clues, i: int, end: int) -> int | None:
    return next(iter(where(clues.text.is_any(","), i, min(end, i + LONGEST_FRAME))), None)


def _around(clues: Clues, first: int, cue: int, start: int, end: int) -> _Found:
    """For a source that is set off by commas anywhere in its sentence."""
    comma = _comma_after(clues, cue, end) or end
    before = [(start, first - 1)] if clues.text.key(first - 1) == "," else []
    return [*before, (comma + 1, end)], Frame(first, comma, cue)


def _according_to(clues: Clues, cue: int, start: int, end: int) -> _Found | None:
    first = cue - 1 - (clues.text.key(cue - 1) in _POSSESSIVES)
    has_source = first < cue - 1 or (cue + 1 < end and not clues.text.words[cue + 1].may_be("mark"))
    is_apart = _is_apart(clues, first, start)
    return _around(clues, first, cue, start, end) if clues.text.key(first) == "по" and has_source and is_apart else None


def _after_verb(clues: Clues, cue: int, start: int, end: int) -> _Found | None:
    text = clues.text
    before = [text.key(i) for i in range(max(start, cue - 4), cue)]
    if "как" in before and "," not in before[before.index("как") :]:
        first = cue - len(before) + before.index("как")
        has_source = cue + 1 < end and text.key(cue + 1) != ","
        return _around(clues, first, cue, start, end) if has_source and _is_apart(clues, first, start) else None
    comma = _comma_after(clues, cue, end)
    if comma and text.key(comma + 1) in _CONJUNCTIONS and not clues.finite[cue + 1 : comma].any():
        has_no_source = comma == cue + 1 and not text.has("NOUN", 0.3)[start:cue].any() and text.key(cue).endswith("ся")
        return None if has_no_source and cue - start < 2 else ([(comma + 2, end)], Frame(start, comma, cue))
    if (text.key(start), text.key(start + 1)) == ("об", "этом") and start > 0:
        first, last = clues.sentence_around(start - 1)
        last -= text.key(last - 1) in SENTENCE_ENDS
        return ([(first, last)], Frame(start, end, cue)) if last - first <= LONGEST_SENTENCE else None
    first = cue - (text.key(cue - 1) == "-")
    if (
        text.key(first - 1) == ","
        and _has_source_after(clues, cue, comma or end)
        and not _has_subject(clues, cue, start)
    ):
        return [(start, first - 1)], Frame(cue, end, cue)
    return None


def _is_apart(clues: Clues, first: int, start: int) -> bool:
    return first <= start + 2 or clues.text.key(first - 1) == ","


def _has_source_after(clues: Clues, cue: int, end: int) -> bool:
    words = clues.text.words[cue + 1 : min(end, cue + LONGEST_FRAME)]
    return any(own.key in _SOURCES or own.capitalised or (own.may_be("nomn") and own.may_be("anim")) for own in words)


def _has_subject(clues: Clues, cue: int, start: int) -> bool:
    """With no verb of its own, what stands before the comma is the cue's subject: «Рогов, наш сосед, сказал Анне»."""
    text = clues.text
    clause = next((i for i in range(cue - 2, start, -1) if text.key(i) == ","), None)
    main = slice(start, clause if clause and text.words[clause + 1].lemma == "который" else cue)
    return not (clues.finite[main].any() or text.has("PRTS", 0.3)[main].any() or text.has("ADJS", 0.5)[main].any())
