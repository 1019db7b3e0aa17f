"""Turns that start with their speaker's name or role: interviews, chats, plays and transcripts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...russian.morphology import Word
from ..text import Text
from .clues import WORDS, Clues, where
from .record import Frame, Speech, Style

LONGEST_LABEL, LONGEST_REMARK = 7, 40
FURTHEST_NEIGHBOUR = 8
"""In paragraphs: the labels of one conversation are no further apart."""
_TIME = re.compile(r"\d{1,2}:\d\d(?::\d\d)?")
_SURNAME = re.compile(r"...(?:[ое]ва?|ин|[сц]кий|[сц]кая)$")
_IN_TIME_STAMP = frozenset(("[", "]", "(", ")", ",", "-", "am", "pm", "в", "вчера", "сегодня"))
_COLON, _STOP, _DASH, _HEADER = range(4)


class _Label(NamedTuple):
    paragraph: int
    start: int
    end: int
    spoken: int
    """The first word after it, with its remark and its mark."""
    form: int
    is_timed: bool


def labelled_turns(clues: Clues) -> list[Speech]:
    """In text order. Labels count only where they make a conversation, unlike those of a form: «Истец: Рогов»."""
    paragraphs = list(clues.paragraphs())
    labels = [label for i, own in enumerate(paragraphs) if (label := _label(clues, i, *own))]
    turns = []
    for run in _runs(labels):
        if _is_conversation(clues, run, paragraphs):
            ends = [*(label.paragraph for label in run[1:]), None]
            turns += [_turn(clues, label, end, paragraphs) for label, end in zip(run, ends, strict=True)]
    return [turn for turn in turns if turn.parts]


def _after_time_stamp(text: Text, start: int, end: int) -> int:
    """The first word past «[12.03.2023, 18:02]», or `start` if no time stands there."""
    i = start
    while i < min(end, start + 12) and (text.key(i) in _IN_TIME_STAMP or text.words[i].may_be("digit")):
        i += 1
        if text.key(i - 1) in ("]", ")") and i - start > 1 and text.key(i) != "-":
            break
    return i if any(_TIME.fullmatch(text.key(own)) for own in range(start, i)) else start


def _label(clues: Clues, paragraph: int, start: int, end: int) -> _Label | None:
    text = clues.text
    first = last = _after_time_stamp(text, start, end)
    while last < min(end, first + LONGEST_LABEL) and _is_in_label(clues, last):
        last += 1
    if last == first:
        return None
    after = _after_time_stamp(text, last, end)
    is_timed = first > start or after > last
    after += text.key(after) == "." and text.key(after + 1) == ":"  # «Корр.:»
    if after == last and text.key(last) == "(":
        after = next((i + 1 for i in range(last, min(end, last + LONGEST_REMARK)) if text.key(i) == ")"), last)
    form = _form(clues, first, last, after, is_timed)
    if form is None and (initial := _last_initial(text, first, last)):
        last, after, form = initial + 1, initial, _STOP  # «Туманов В. И. Коллеги, ...»: the initial has the stop.
    if form is None:
        return None
    # In an interview, the one who asks may be a paper: «РГ: Почему вы ушли?»
    asks = form == _COLON and last - first <= 2 and text.words[first].may_be("upper") and text.key(end - 1) == "?"
    if not (is_timed or asks or _names_a_speaker(text.words[first:last], form)):
        return None
    spoken = after if form == _HEADER else after + 1
    return _Label(paragraph, first, last, spoken, _HEADER if spoken >= end and form == _COLON else form, is_timed)


def _is_in_label(clues: Clues, i: int) -> bool:
    word = clues.text.words[i]
    if word.may_be("mark"):
        return word.key == "-" and not clues.dash[i]
    if i and _is_initial(clues.text.words[i - 1]) and word.may_be("known") and not clues.text.new_line[i]:
        is_last = clues.text.key(i + 1) == ":" and word.capitalised
        return _is_initial(word) or word.may_be("Surn") or word.may_be("upper") or is_last
    return not word.may_be("digit") and (not clues.finite[i] or word.may_be("Surn") or word.may_be("Name"))


def _is_initial(word: Word) -> bool:
    return word.capitalised and word.key.endswith(".") and len(word.key) <= 4


def _last_initial(text: Text, first: int, last: int) -> int | None:
    return next((i for i in range(last - 1, first, -1) if _is_initial(text.words[i])), None)


def _form(clues: Clues, first: int, last: int, after: int, is_timed: bool) -> int | None:
    text = clues.text
    if text.key(after) == ":":
        return _COLON
    if is_timed:
        return _HEADER if after > last else None
    if text.key(after) == "." and after + 1 < len(text) and not text.new_line[after + 1]:
        return _STOP
    is_formal = all(word.may_be("upper") or _is_initial(word) for word in text.words[first:last])
    return _DASH if text.key(after) == "-" and is_formal else None


def _is_name(word: Word) -> bool:
    is_listed = word.chance("Name") + word.chance("Surn") + word.chance("Patr") > 0.1
    return word.capitalised and (
        is_listed or not word.may_be("known") or _is_initial(word) or bool(_SURNAME.search(word.key))
    )


def _names_a_speaker(words: list[Word], form: int) -> bool:
    """It does in «Судья», «Свидетель Рогова Т. Н.» and «Первый голос», and not in «Адрес» or «Слово Рогову»."""
    head = next((word for word in words[:-1] if word.chance("ADJF") < 0.5 or _is_name(word)), words[-1])
    is_role = head.may_be("nomn") and (head.may_be("anim") or head.may_be("PRTF") or head.may_be("Subx"))
    is_speaker = is_role or _is_name(head) or head.key in WORDS["label"]
    is_sentence = form == _STOP and sum(word.may_be("lower") for word in words) > 1
    return words[0].capitalised and is_speaker and not is_sentence


def _runs(labels: list[_Label]) -> Iterator[list[_Label]]:
    """Labels of one form that stand near each other. A lone one of another form among them is left out."""
    run: list[_Label] = []
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        if run and label.paragraph - run[-1].paragraph <= FURTHEST_NEIGHBOUR:
            if label.form == run[-1].form:
                run.append(label)
                continue
            if len(run) > 1 and (not following or following.form != label.form):
                continue
        yield from [run] * bool(run)
        run = [label]
    yield from [run] * bool(run)


def _is_conversation(clues: Clues, run: list[_Label], paragraphs: list[tuple[int, int]]) -> bool:
    text = clues.text
    said = [
        (label.spoken, paragraphs[label.paragraph][1] if label.form != _HEADER else label.spoken + 20) for label in run
    ]
    has_verb = any(clues.finite[start:end].any() for start, end in said)
    if any(label.is_timed for label in run):
        return len(run) > 1 or (run[0].form != _HEADER and any(map(_is_name, text.words[run[0].start : run[0].end])))
    if len(run) == 1:
        # A headline: «Рогов: мост откроют в мае».
        last = text.words[run[0].end - 1]
        return run[0].form == _COLON and has_verb and last.may_be("nomn") and last.chance("Surn") > 0.3
    is_lively = any(clues.personal[start:end].any() or text.is_any("?", "!")[start:end].any() for start, end in said)
    names = {text.join(label.start, label.end) for label in run}
    are_adjacent = any(other.paragraph - one.paragraph <= 2 for one, other in zip(run, run[1:], strict=False))
    if run[0].form == _STOP and not are_adjacent:
        return False
    are_named = all(_is_name(text.words[label.end - 1]) for label in run)
    return len(names) > 1 and (
        is_lively or (has_verb and (len(names) < len(run) or are_named and run[0].form == _COLON))
    )


def _turn(clues: Clues, label: _Label, next_label: int | None, paragraphs: list[tuple[int, int]]) -> Speech:
    """It takes the paragraphs up to the next label, but for a play's stage directions."""
    text = clues.text
    stretches = [(label.spoken, paragraphs[label.paragraph][1])]
    for start, end in paragraphs[label.paragraph + 1 : next_label or label.paragraph + FURTHEST_NEIGHBOUR]:
        is_inside = label.form == _HEADER or (next_label is not None and label.form != _STOP)
        is_heading = text.words[start].may_be("upper") and ":" in (text.key(start + 1), text.key(start + 2))
        if not is_heading and (is_inside or clues.personal[start:end].any()):
            stretches.append((start, end))
        elif next_label is None:
            break
    parts = [part for stretch in stretches for part in _without_remarks(clues, *stretch)]
    return Speech(Style.LABEL, parts, [Frame(label.start, label.spoken)])


def _without_remarks(clues: Clues, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A remark stands in brackets and tells of the speaker or the room: «(Садится.)», «(смеётся)»."""
    text = clues.text
    start += start < end and bool(clues.dash[start])
    for opening in where(text.is_any("("), start, end):
        closing = next((i for i in range(opening, min(end, opening + LONGEST_REMARK)) if text.key(i) == ")"), None)
        if closing is None or opening < start or clues.personal[opening:closing].any():
            continue
        is_apart = opening == start or text.words[opening - 1].may_be("mark")
        if is_apart or clues.narrates[opening + 1]:
            yield from [(start, opening)] * (start < opening)
            start = closing + 1 + (text.key(closing + 1) == ".")
    yield from [(start, end)] * (start < end)
