"""Mending the edges of found names with the name grammar."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..russian.declension import FIRST, GENDERS, LAST, PATRONYMIC
from ..russian.diminutives import common_genders
from ..russian.lexicon import Lexicon, listed
from ..russian.spelling import fold
from ..russian.text import Text
from .descriptors import address_before
from .eponyms import names_a_thing
from .pieces import CLITICS, PARTICLES, ROMAN, SENIORITY, TURKIC
from .readings import LONGEST_NAME, readings
from .record import Mention
from .roles import looks_slavic, word_readings

Range = tuple[int, int]

_INITIALS = re.compile(r"(?:[А-ЯЁ]\.){1,2}[А-ЯЁ]?")
_USUAL_BEGIN_CHANCE = 0.03
_SURE = 0.01
_MAIN_CHARACTER = 10


def mend(text: Text, ranges: Iterable[Range], lexicon: Lexicon, begins: np.ndarray | None = None) -> list[Range]:
    """Complete each name, and divide each run of name words into names.

    `begins` has a tagger's probability that each word, if part of a name, is its first.
    """
    runs: list[list[int]] = []
    for start, end in sorted(part for found in ranges for part in _without_common_words(text, *found)):
        start, end = trim(text, start, end, lexicon)
        if start < end:
            start, end = _with_first_name(text, _grow_left(text, start), end), _grow_right(text, end)
            if runs and start <= runs[-1][1]:
                runs[-1][1] = max(end, runs[-1][1])
            else:
                runs.append([start, end])
    names = [trim(text, *name, lexicon) for start, end in runs for name in _divide(text, start, end, begins)]
    return [name for name in names if _is_name(text, *name, lexicon)]


def _without_common_words(text: Text, start: int, end: int) -> Iterator[Range]:
    """Between capitalised words a small letter marks no name: «Лиза да Лукерья», «Макар Иванович был»."""
    if end - start > 1 and any(word.capitalised for word in text.words[start:end]):
        for i in range(start, end):
            word, after = text.words[i], text.key(i + 1)
            particle = word.key in PARTICLES and not (
                word.key == "да" and (common_genders(after) or looks_slavic(after))
            )
            inner = particle or (word.key in CLITICS and start < i < end - 1)
            own = (
                inner
                or word.key in TURKIC
                or SENIORITY.fullmatch(word.key)
                or text.key(i - 1) == "-"
                and text.glued[i]
                and word.key not in ("то", "с", "ка")
            )
            dash = word.key == "-" and not text.glued[i]
            plain = (
                word.may_be("lower") and word.may_be("known") and not word.may_be("Name") and not word.may_be("Surn")
            )
            if dash or (plain and not own and not (word.key == "то" and i + 1 < end)):
                yield start, i
                start = i + 1
    yield start, end


def _is_name(text: Text, start: int, end: int, lexicon: Lexicon) -> bool:
    if start >= end or (end - start == 1 and listed(text.words[start], lexicon.stop)):
        return False
    return not names_a_thing(text, start, end, lexicon)


def trim(text: Text, start: int, end: int, lexicon: Lexicon) -> Range:
    """Drop marks at the edges, and a title in front of a name."""
    while start < end and text.words[start].may_be("mark"):
        start += 1
    for i in range(start + 1, min(end, start + 4)):
        address = address_before(text, i, lexicon)
        if address and address.start == start and not text.glued[i]:
            # «Пан Ги Мун» and «Дон Джонсон» start with names, as their capitals show.
            word = text.words[start]
            name_like = word.may_be("Name") or word.may_be("Surn") or len(word.key) <= 3 and word.key != "г"
            if not word.capitalised or (text.sentence_start[start] and not name_like):
                start = i
                break
    # In lower-case text «а», «и» and «в» after a name are words, not initials.
    while end - start > 1 and text.words[end - 1].text in tuple("аивксоуя") and text.key(end) != ".":
        end -= 1
    while start < end and text.words[end - 1].may_be("mark"):
        closes = text.key(end - 1) in ('"', ")") and any(text.key(i) in ('"', "(") for i in range(start, end - 1))
        if closes or (text.key(end - 1) == "." and text.words[end - 2].may_be("letter")):
            break
        end -= 1
    return start, end


def _hyphen(text: Text, i: int) -> bool:
    return 0 < i < len(text) - 1 and text.words[i].text == "-" and bool(text.glued[i])


def _grow_left(text: Text, start: int) -> int:
    for _ in range(LONGEST_NAME):
        if start == 0:
            break
        before = text.words[start - 1]
        if _hyphen(text, start - 1) and text.glued[start] and text.key(start - 2) in PARTICLES:
            start -= 2
        elif (
            before.key in PARTICLES - {"да", "ал", "тер", "сент"} and not text.glued[start] and not text.new_line[start]
        ):
            start -= 1
        else:
            break
    return start


def _with_first_name(text: Text, start: int, end: int) -> int:
    """«Вера Рогова проснулась» opens with a first name, and «Вера Рогова в успех» does not."""
    if start == 0 or text.sentence_start[start] or text.key(end) in ("в", "на", "к"):
        return start
    if not text.words[start - 1].capitalised or not common_genders(text.key(start - 1)):
        return start
    options = readings(text.join(start - 1, end))
    whole = options and options[0].score > -5 and [part.role for part in options[0].parts].count(FIRST) == 1
    return start - 1 if whole and options[0].parts[0].role == FIRST else start


def _grow_right(text: Text, end: int) -> int:
    for _ in range(LONGEST_NAME):
        if end >= len(text):
            break
        word, last = text.words[end], text.words[end - 1]
        if _hyphen(text, end):
            tail = text.words[end + 1]
            suffix = SENIORITY.fullmatch(tail.key) or tail.key in (*TURKIC, "заде")
            if not (suffix or (tail.capitalised and text.glued[end + 1] and not tail.may_be("Geox"))):
                break
            end += 2
        elif word.key in TURKIC or (ROMAN.fullmatch(word.text) and last.may_be("Name") and not text.new_line[end]):
            end += 1
        elif text.key(end + 1) in TURKIC and word.key.isalpha():
            end += 2
        elif (
            word.capitalised
            and last.may_be("Name")
            and word.chance("Patr") > 0.5
            or _INITIALS.fullmatch(word.text)
            and last.key.isalpha()
            and not text.new_line[end]
        ):
            end += 1
        else:
            break
    return end


def _divide(text: Text, start: int, end: int, begins: np.ndarray | None) -> list[Range]:
    """«Игорю Блинову Анну Широкову» is two names: no one case and gender fits all four words."""
    places = [start, *(i for i in range(start + 1, end) if _can_begin(text, i)), end]
    if len(places) == 2:
        return [(start, end)]
    chances = [_begin_chance(text, i, begins) for i in places[1:-1]]
    if max(chances) <= _SURE and len(places) <= 4 and _fit(text, start, end) > -11:
        return [(start, end)]
    odds = [0.0, *(math.log(chance / (1 - chance)) for chance in chances)]
    best: list[tuple[float, int]] = [(0.0, 0)]
    for j in range(1, len(places)):
        firsts = range(max(j - LONGEST_NAME, 0), j)
        # A name goes on over one line's end at most, and not past a word that surely begins another.
        firsts = range(max((i for i in firsts if odds[i] > 4), default=firsts[0]), j)
        best.append(max((best[i][0] + odds[i] - 1 + _fit(text, places[i], places[j]), i) for i in firsts))
    names, j = [], len(places) - 1
    while j:
        names.append((places[best[j][1]], places[j]))
        j = best[j][1]
    # «Долг Лукьянов вернул»: the word that was cut off has its capital only for opening the sentence.
    word = text.words[start]
    if names[-1] == (start, start + 1) and text.sentence_start[start] and word.may_be("known"):
        names = names if word.may_be("Name") or word.may_be("Surn") else names[:-1]
    return names[::-1]


def _can_begin(text: Text, i: int) -> bool:
    key = text.key(i)
    return not (
        text.glued[i]
        or key in TURKIC
        or key in CLITICS
        and text.words[i].may_be("lower")
        or text.key(i - 1) == "-"
        or ROMAN.fullmatch(text.words[i].text)
    )


def _begin_chance(text: Text, i: int, begins: np.ndarray | None) -> float:
    chance = _USUAL_BEGIN_CHANCE if begins is None else float(begins[i])
    return min(max(chance, 0.3 if text.new_line[i] else 1e-4), 0.99)


def _fit(text: Text, start: int, end: int) -> float:
    options = readings(text.join(start, end))
    return options[0].score if options else -20.0


def recover(text: Text, mentions: Sequence[Mention], lexicon: Lexicon, chances: np.ndarray) -> list[Range]:
    """The untagged words that are forms of this text's names. `chances` is the tagger's belief in each word."""
    free = text.has("title") & ~text.has("letter")
    sure: Counter[tuple[str, str]] = Counter()
    for mention in mentions:
        free[mention.start : mention.end] = False
        name = mention.name
        if (name.first and (name.last or name.patronymic)) or chances[mention.start] > 0.95:
            parts = {FIRST: name.first, PATRONYMIC: name.patronymic, LAST: name.last}
            sure.update(
                (role, word)
                for role, part in parts.items()
                for word in re.split("[ -]", fold(part or ""))
                if len(word) > 1
            )
    beginnings = {lemma[:2] for _, lemma in sure}
    found = []
    for i in np.flatnonzero(free).tolist():
        word = text.words[i]
        if word.key[:2] not in beginnings:
            continue
        options = word_readings(word.key)
        roles = ((role, gender) for role in (FIRST, PATRONYMIC, LAST) for gender in GENDERS)
        fitting = (sure[key[0], option.lemma] for key in roles for option in options.get(key, ()) if option.score > -9)
        if (count := max(fitting, default=0)) and _may_be_alone(text, i, float(chances[i]), count):
            found.append((i, i + 1))
    return [name for name in found if _is_name(text, *name, lexicon)]


def _may_be_alone(text: Text, i: int, chance: float, mentions: int) -> bool:
    """«Мороз усилится», «во Владимире» and «„Форд“» are no persons, even if the text has such a person."""
    word = text.words[i]
    common = word.may_be("known") and word.chance("Name") + word.chance("Surn") + word.chance("Patr") < 0.9
    if text.key(i - 1) in ("в", "во") or text.key(i - 1) == text.key(i + 1) == '"':
        return chance > 0.15
    if word.may_be("Geox"):
        return chance > 0.15 or (mentions >= _MAIN_CHARACTER and text.key(i - 1) not in ("из", "до", "под"))
    return (
        chance > (0.03 if text.sentence_start[i] else 0.002)
        if common
        else chance > 0.002 or mentions >= _MAIN_CHARACTER
    )
