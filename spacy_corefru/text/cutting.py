"""Cutting a text into words, whatever tokens its Doc has. On plain prose they are those of spaCy's tokenizer."""

import re
from typing import NamedTuple

import numpy as np

from ..russian.morphology import analyse
from ..russian.old_spelling import is_old, modernise
from ..russian.spelling import INVISIBLE
from ..russian.word_lists import word_table
from .changes import Changed
from .markup import hidden_markup
from .spacing import LINE_BREAKS, detokenised, is_tokenised, mended_spaces

_LETTER = r"[^\W\d_]"
_RUN = rf"[^\W_]+(?:[\u0300-\u036f{INVISIBLE}]+[^\W_]*)*"
_JOINTS = (
    rf"(?<={_LETTER})['’`](?={_LETTER})",  # «д'Артаньян»
    rf"(?<=\d)-(?={_LETTER})|(?<={_LETTER})-(?=\d)",  # «25-летний», «Су-24»
    r"(?<=\d)[,:–—](?=\d)|/(?=\d)",  # «2,5», «18:30», «1941–1945»
    r"(?<![a-z])\.|\.(?![A-ZА-ЯЁ])",  # «А.С.Пушкин», «1.5», «lenta.ru»
    r"[_&@+]",
)
_ABBREVIATIONS = sorted(word_table("abbreviations")[""], key=len, reverse=True)
_WORDS = (
    r"[А-ЯЁа-яё][а-яё]*(?=[ ,])",  # Most words are such, and finding them first is quicker.
    rf"(?=[а-я]{{1,5}}[-./])(?:[а-я]\.(?:[а-я]{{1,5}}\.)+|{'|'.join(map(re.escape, _ABBREVIATIONS))})(?![^\W\d]|\.\.)",
    # The dot of an initial belongs to it.
    rf"(?:@(?=[A-Za-z]))?{_RUN}(?:(?:{'|'.join(_JOINTS)}){_RUN})*(?:(?<=[A-ZА-ЯЁ])(?<![A-ZА-ЯЁ]{{2}})\.(?!\.))?",
    r"\.{2,}|-{2,3}|''|<<|>>",
    rf"[^\s\u0300-\u036f{INVISIBLE}]",
)
_WORD = re.compile(f"({'|'.join(_WORDS)})")
_LINE_BREAK = re.compile(f"\r\n|[{LINE_BREAKS}]")
_PRONOUN_OR_ABBREVIATION = "им."


class Cut(NamedTuple):
    """The words of a text. Each array has an entry for each word."""

    strings: list[str]
    """The distinct words."""
    kinds: np.ndarray
    """The word's place among `strings`."""
    starts: np.ndarray
    ends: np.ndarray
    """Offsets into the untouched text."""
    glued: np.ndarray
    """Whether it touches the word before, as a reader sees them."""
    lines: np.ndarray
    """How many line breaks a reader sees before it."""


def cut(source: str, tokenised: bool = False) -> Cut:
    """`tokenised` says that the spaces are not the author's, but were put after every token."""
    stages = [Changed(source, hidden_markup(source))]
    if tokenised or is_tokenised(stages[-1].text):
        stages.append(Changed(stages[-1].text, detokenised(stages[-1].text)))
    stages.append(Changed(stages[-1].text, mended_spaces(stages[-1].text)))
    text = stages[-1].text
    pieces = _gaps_and_words(text)
    bounds = np.fromiter(map(len, pieces), int, len(pieces)).cumsum()
    words, starts, ends = pieces[1::2], bounds[:-1:2], bounds[1::2]
    places = {word: place for place, word in enumerate(dict.fromkeys(words))}
    kinds = np.fromiter(map(places.__getitem__, words), int, len(words))
    glued = np.zeros(len(words), dtype=bool)
    glued[1:] = starts[1:] == ends[:-1]
    lines = np.searchsorted([line_break.start() for line_break in _LINE_BREAK.finditer(text)], starts)
    for stage in reversed(stages):
        starts, ends = stage.restore(starts, ends)
    return Cut(list(map(modernise, places) if is_old(text) else places), kinds, starts, ends, glued, lines)


def _gaps_and_words(text: str) -> list[str]:
    """In turn, with a gap at both ends."""
    pieces = _WORD.split(text)
    if _PRONOUN_OR_ABBREVIATION not in pieces:
        return pieces
    mended = []
    for i, piece in enumerate(pieces):
        is_pronoun = piece == _PRONOUN_OR_ABBREVIATION and not _means_named_after(pieces, i)
        mended += [piece[:-1], "", "."] if is_pronoun else [piece]
    return mended


def _means_named_after(pieces: list[str], i: int) -> bool:
    """«Им.» is short for «имени» in «театр им. Чехова», and ends a sentence in «Мы гордимся им. Чехова читают все»."""
    if i + 2 >= len(pieces):
        return False
    before, after = analyse(pieces[i - 2] if i > 1 else ""), analyse(pieces[i + 2])
    if _LINE_BREAK.search(pieces[i + 1]) and before.chance("NOUN") < 0.5:
        return False
    named = after.may_be("gent") or after.may_be("letter") or not (after.may_be("known") or after.may_be("mark"))
    return named and before.chance("VERB") + before.chance("INFN") + before.chance("PRTS") <= 0.5
