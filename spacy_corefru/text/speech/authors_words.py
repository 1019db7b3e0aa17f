"""Telling the author's words («, — сказал он, —») from the speaker's own dashes («Сосна — мягкая»)."""

from bisect import bisect_left
from collections.abc import Sequence

from ..text import SENTENCE_ENDS, Text
from .clues import WORDS, Clues, where
from .record import Frame

FURTHEST_VERB, FURTHEST_SUBJECT, LONGEST_INTRODUCTION = 16, 10, 60
_OWN_CLAUSE = frozenset(WORDS["own clause"])
_SUBJECTS = ("он", "она", "они", "я", "тот", "та")
_BEFORE_TAG = (",", '"', ")", *SENTENCE_ENDS)


def tag_after(clues: Clues, i: int, end: int) -> Frame | None:
    """The author's words that follow a speech which ends before word `i`, up to their sentence's end."""
    text = clues.text
    dash = i + (text.key(i) in (",", *SENTENCE_ENDS))
    if dash >= end - 1 or not clues.dash[dash]:
        # News often leaves the dash out: «Мост готов», сказал он.
        has_cue = text.key(i) == "," and dash < end and clues.cue[dash] and clues.narrates[dash]
        return Frame(dash, min(clues.sentence_around(dash)[1], end), dash) if has_cue else None
    first = dash + 1 + (text.key(dash + 1) == ",")
    if first >= end:
        return None
    last = _end_of_clause(clues, first, end)
    cue = _verb_of_tag(clues, first, last, is_marked=text.key(dash - 1) in _BEFORE_TAG)
    return None if cue is None else Frame(first, last, cue)


def _end_of_clause(clues: Clues, start: int, end: int) -> int:
    """Where the speech resumes after the author's words, or else their sentence ends."""
    last = min(clues.sentence_around(start)[1], end)
    return next((own for own in where(clues.dash, start, min(last, start + 200)) if _resumes(clues, own)), last)


def _resumes(clues: Clues, dash: int) -> bool:
    return clues.text.key(dash - 1) in (",", ":", ";", ")", *SENTENCE_ENDS)


def _verb_of_tag(clues: Clues, start: int, end: int, is_marked: bool) -> int | None:
    """The author's words have their verb before its subject: «тихо сказал он», but «он вечно жалуется»."""
    text = clues.text
    verb = _first_verb(clues, start, min(end, start + FURTHEST_VERB))
    if verb is None or (text.words[start].capitalised and not (verb == start and clues.cue[verb])):
        return None
    is_in_first_person = text.words[verb].chance("1per") > 0.5
    if is_in_first_person and not (clues.cue[verb] and text.key(verb + 1) == "я"):
        return None
    has_subject = any(_may_be_subject(text, i) for i in range(verb + 1, min(end, verb + FURTHEST_SUBJECT)))
    is_exclaimed = text.key(end - 1) in ("?", "!") and end - verb < FURTHEST_SUBJECT
    if is_exclaimed or clues.second_person[verb : verb + 3].any():
        return None
    if not is_marked:
        return verb if verb == start and clues.cue[verb] and has_subject else None
    if text.key(start) in _OWN_CLAUSE or any(text.key(i) in _SUBJECTS for i in range(start, verb)):
        return verb if clues.cue[verb] and has_subject and text.key(start) not in _SUBJECTS else None
    return verb if clues.cue[verb] or has_subject or (verb == start and text.key(start - 2) != ",") else None


def _first_verb(clues: Clues, start: int, end: int) -> int | None:
    """A word that is seldom a verb is one before its subject, «начала она», and «почти» is none."""
    words = clues.text.words
    for i in range(start, end):
        is_sure = clues.narrates[i] or (clues.finite[i] and words[i].chance("impr") < 0.3)
        is_before_subject = i == start and i + 1 < end and _may_be_subject(clues.text, i + 1)
        if is_sure or (is_before_subject and words[i].may_be("past") and words[i].may_be("VERB")):
            return i
    return None


def _may_be_subject(text: Text, i: int) -> bool:
    word = text.words[i]
    is_one_of_several = word.may_be("Anum") or word.lemma in ("другой", "кто")
    is_person = word.may_be("nomn") and (word.chance("anim") > 0.3 or is_one_of_several)
    is_name = word.capitalised and (word.may_be("nomn") or not word.may_be("known") or not word.may_be("Geox"))
    is_owner = text.key(i - 1) == "у" and word.may_be("NPRO")  # «вырвалось у него»
    return word.key in _SUBJECTS or is_name or is_person or is_owner or word.lemma in WORDS["utterance"]


def _action_after(clues: Clues, dash: int, end: int) -> Frame | None:
    """A whole sentence of the author's between two of the speaker's: «Да. — Он встал. — Пойдём»."""
    text, start = clues.text, dash + 1
    if text.key(dash - 1) not in SENTENCE_ENDS or start + 1 >= end:
        return None
    is_joined = text.key(start) in ("и", "тут") and (
        text.key(start + 1) in _SUBJECTS or text.words[start + 1].capitalised
    )
    if not (is_joined or text.words[start].capitalised):
        return None
    last = _end_of_clause(clues, start, end)
    verbs = [i for i in where(clues.narrates, start, min(last, start + FURTHEST_VERB)) if text.words[i].may_be("past")]
    if not verbs or text.key(last - 1) not in (".", ":") or clues.personal[start + 1 : last].any():
        return None
    is_own = text.key(start) in _OWN_CLAUSE and text.key(start) not in _SUBJECTS
    return None if is_own and not is_joined else Frame(start, last, verbs[0])


def split_turn(clues: Clues, start: int, end: int, dashes: Sequence[int]) -> tuple[list[tuple[int, int]], list[Frame]]:
    """The spoken parts of a range, and the author's words among them. Only `dashes` can part the two."""
    parts, frames, spoken = [], [], start
    for dash in dashes:
        if dash <= spoken:
            continue
        if frame := tag_after(clues, dash, end) or _action_after(clues, dash, end):
            parts.append((spoken, dash))
            later = (dashes[place] for place in range(bisect_left(dashes, frame.end), len(dashes)))
            resumed = next((own for own in later if _resumes(clues, own)), end)
            frames.append(frame._replace(end=resumed))
            spoken = resumed + 1
    return [*parts, *[(spoken, end)] * (spoken < end)], frames


def introduction(clues: Clues, colon: int, floor: int) -> Frame | None:
    """The sentence that leads to a speech, if word `colon` is one: «Олег встал и сказал:»."""
    if colon <= floor or clues.text.key(colon) != ":":
        return None
    start = max(clues.sentence_around(colon - 1)[0], floor, colon - LONGEST_INTRODUCTION)
    verbs = where(clues.cue, start, colon) or where(clues.finite, start, colon)[:1]
    return Frame(start, colon, verbs[-1] if verbs else None)
