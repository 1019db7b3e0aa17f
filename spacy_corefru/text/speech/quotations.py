"""Which stretches in quotation marks are speech. Titles, names of companies and ironic words are not."""

from collections.abc import Sequence

from ..text import SENTENCE_ENDS
from .authors_words import LONGEST_INTRODUCTION, introduction, split_turn, tag_after
from .clues import Clues, where
from .marks import Quoted
from .record import Frame, Speech, Style

SHORTEST_WITHOUT_VERB = 6
"""In words. A shorter stretch with no verb and nothing to introduce it is a title."""


def starts_as_speech(clues: Clues, quoted: Quoted) -> bool:
    """Whether the stretch opens its sentence and is no part of a longer one, as «„Прибой“ закрыт» is."""
    text, opening = clues.text, quoted.start - 1
    opens = text.sentence_start[opening] or text.key(opening - 1) in (*SENTENCE_ENDS, "(")
    opens = opens or (text.key(opening - 1) == "-" and text.key(opening - 2) in (*SENTENCE_ENDS, '"'))
    is_apart = quoted.after == len(text) or text.words[quoted.after].may_be("mark") or text.sentence_start[quoted.after]
    return bool(opens and (is_apart or quoted.after == quoted.end))


def quotation(clues: Clues, quoted: Quoted, dashes: Sequence[int], floor: int, ceiling: int) -> Speech | None:
    """The speech that a stretch is, if any. `dashes` are its own, and its author's words lie within the bounds."""
    text, (start, end, after) = clues.text, quoted
    parts, frames = split_turn(clues, start, end, dashes)
    leading, tag = introduction(clues, start - 2, floor), tag_after(clues, after, ceiling)
    leading = leading or _before_conjunction(clues, quoted, floor) or _aside_before(clues, quoted, floor)
    stands_alone = starts_as_speech(clues, quoted)
    # After a colon an infinitive makes a clause too. Рогов: «Надо строить».
    is_clause = _is_clause(clues, start, end) or (leading is not None and bool(text.has("INFN", 0.5)[start:end].any()))
    # In «за фильм „Зима“, — сказал он» the author's words follow a title.
    if tag and (stands_alone or (is_clause and (leading or end - start >= SHORTEST_WITHOUT_VERB))):
        frames.append(tag)
    ends_sentence = after >= len(text) or text.sentence_start[after] or text.key(after) in (*SENTENCE_ENDS, ";", ")")
    has_cue = leading is not None and leading.cue is not None and bool(clues.cue[leading.cue])
    is_introduced = has_cue or (leading is not None and is_clause and (ends_sentence or text.key(after) in (",", "-")))
    is_reply = text.key(after) == "." and (end - start > 2 or '"' in (text.key(start - 2), text.key(start - 3)))
    if not parts or not (frames or is_introduced or (stands_alone and (is_clause or is_reply))):
        return None
    return Speech(Style.MARKS, parts, frames + ([leading] if leading else []))


def _before_conjunction(clues: Clues, quoted: Quoted, floor: int) -> Frame | None:
    """The words that lead to a quoted clause: Он добавил, что «надо что-то менять»."""
    text, comma = clues.text, quoted.start - 3
    if (text.key(comma), text.key(comma + 1)) != (",", "что") or not clues.finite[quoted.start : quoted.end].any():
        return None
    start = max(clues.sentence_around(comma)[0], floor, comma - LONGEST_INTRODUCTION)
    cues = where(clues.cue, start, comma)
    ends_clause = quoted.after >= len(text) or text.words[quoted.after].may_be("mark")
    return Frame(start, comma, cues[-1]) if cues and ends_clause else None


def _aside_before(clues: Clues, quoted: Quoted, floor: int) -> Frame | None:
    """The author's words between commas, where the sentence goes on in marks: Однако, заметил он, «сроки вышли»."""
    text, comma = clues.text, quoted.start - 2
    if text.key(comma) != "," or not clues.finite[quoted.start : quoted.end].any():
        return None
    earlier = where(text.is_any(","), max(clues.sentence_around(comma)[0], floor, comma - LONGEST_INTRODUCTION), comma)
    cue = earlier[-1] + 1 if earlier else comma
    is_aside = clues.cue[cue] and clues.narrates[cue] and text.key(cue - 2) != '"' and cue + 1 < comma
    return Frame(cue, comma, cue) if is_aside else None


def _is_clause(clues: Clues, start: int, end: int) -> bool:
    if clues.finite[start:end].any() or clues.personal[start:end].any():
        return True
    return clues.text.key(end - 1) in ("!", "?", "...") or end - start >= SHORTEST_WITHOUT_VERB
