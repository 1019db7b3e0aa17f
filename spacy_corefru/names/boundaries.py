"""Mending the edges of found names."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ..russian.declension import FIRST
from ..russian.dictionary import LONGEST_WORD
from ..russian.diminutives import common_genders
from ..russian.lexicon import Lexicon, listed
from ..russian.morphology import Word
from ..russian.word_lists import word_list
from ..text.text import Text
from .descriptors import address_before
from .division import Range, divide
from .eponyms import names_a_thing
from .pieces import ARTICLES, CLITICS, PARTICLES, ROMAN, SENIORITY, TURKIC
from .readings import LONGEST_NAME, readings
from .roles import looks_slavic, word_readings

_INITIALS = re.compile(r"(?:[А-ЯЁ]\.){1,2}[А-ЯЁ]?")
_LETTER = re.compile("[а-яa-z]")
_WEB_ADDRESS = re.compile(r".*\w\w\.[a-z]{2,3}")
_SURE_PARTICLES = PARTICLES - word_list("particles", "common word")
_PREFIXES = PARTICLES | ARTICLES


def mend(text: Text, ranges: Iterable[Range], lexicon: Lexicon, begins: np.ndarray | None = None) -> list[Range]:
    """Complete each name, and divide each run of name words into names.

    `begins` has a tagger's probability that each word, if part of a name, is its first.
    """
    runs: list[list[int]] = []
    for start, end in sorted(part for found in ranges for part in _without_common_words(text, *found)):
        start, end = trim(text, start, end, lexicon)
        if start < end:
            start, end = _with_first_name(text, _grow_left(text, start), end), _grow_right(text, end)
            start -= start > 0 and not text.sentence_start[start] and _is_surname_of_initials(text, start - 1, end)
            listed_below = text.new_line[start] and begins is not None and begins[start] > 0.95
            if runs and (start + listed_below <= runs[-1][1] or _at_nickname(text, runs[-1][1], start, end)):
                runs[-1][1] = max(end, runs[-1][1])
            else:
                runs.append([start, end])
    names = [trim(text, *name, lexicon) for start, end in runs for name in divide(text, start, end, begins)]
    return [name for name in names if is_name(text, *name, lexicon)]


def _at_nickname(text: Text, previous_end: int, start: int, end: int) -> bool:
    """Whether a quotation mark, or the quoted word, alone parts two pieces of «Джеймс „Бадди“ Макгирт»."""
    if start - previous_end == 3 and text.key(previous_end) == text.key(start - 1) == '"':
        first, nickname, last = (text.words[i] for i in (previous_end - 1, start - 2, start))
        inside = not text.sentence_start[previous_end : start + 1].any() and text.glued[start - 2]
        return inside and first.may_be("Name") and nickname.capitalised and not common_genders(last.lemma)
    if start - previous_end != 1 or text.key(previous_end) != '"':
        return False
    opening = start if text.key(end) == '"' else start - 2
    around = (opening - 2, opening + 2)
    quoted = text.key(opening - 1) == text.key(opening + 1) == '"'
    return quoted and all(0 <= i < len(text) and text.words[i].capitalised for i in around)


def may_name(word: Word) -> bool:
    """Whether the dictionary allows a word to be a name, or does not know it."""
    return not word.may_be("known") or word.may_be("Name") or word.may_be("Surn") or word.may_be("Patr")


def _small_name(word: Word) -> bool:
    """«Иван петров» has lost a capital, but «Наташа шопотом» ends in a word that the dictionary merely lacks."""
    if word.may_be("known") or word.may_be("latin") or len(word.key) <= 3:
        return may_name(word)
    return any(part.score > -3 for parts in word_readings(word.key).values() for part in parts)


def _without_common_words(text: Text, start: int, end: int) -> Iterator[Range]:
    """Between capitalised words a small letter marks no name: «Лиза да Лукерья», «Макар Иванович был»."""
    cased = end - start > 1 and any(word.capitalised for word in text.words[start:end])
    for i in range(start, end):
        word = text.words[i]
        # «ИП Орлова» is a sole trader, not «И. П. Орлова».
        trader = word.key == "ип" and i == start
        common = cased and word.may_be("lower") and not _small_name(word) and not _belongs_to_name(text, i, end)
        if (
            common
            or trader
            or (word.key == "-" and not text.glued[i])
            or ("." in word.text and _WEB_ADDRESS.fullmatch(word.text))
        ):
            yield start, i
            start = i + 1
    yield start, end


def _belongs_to_name(text: Text, i: int, end: int) -> bool:
    key, after = text.key(i), text.key(i + 1)
    if key == "да":
        return not (common_genders(after) or looks_slavic(after))  # «да Винчи»
    if key in (*CLITICS, "то", "с", "ка"):
        return i + 1 < end
    return (
        key in PARTICLES
        or (key in ARTICLES and _hyphen(text, i + 1))
        or key in TURKIC
        or bool(SENIORITY.fullmatch(key))
        or _hyphen(text, i - 1)
    )


def is_name(text: Text, start: int, end: int, lexicon: Lexicon) -> bool:
    """Whether these words can name a person, and not a thing or a numbered part."""
    if not any(_LETTER.search(word.key) for word in text.words[start:end]):
        return False
    if any(len(word.key) > LONGEST_WORD for word in text.words[start:end]):
        return False
    word = text.words[start]
    if end - start == 1 and (listed(word, lexicon.stop) or (word.may_be("letter") and text.key(end).startswith("о"))):
        return False  # «Бог»; «И. о.»
    if end - start == 1 and word.may_be("letter") and _number_follows(text, end):
        return False  # «Ч. 2», «М., 1955»
    return not names_a_thing(text, start, end, lexicon)


def _number_follows(text: Text, i: int) -> bool:
    i += text.key(i) == ","
    return i < len(text) and (text.words[i].may_be("digit") or text.words[i].may_be("roman"))


def trim(text: Text, start: int, end: int, lexicon: Lexicon) -> Range:
    """Drop marks at the edges, and a title in front of a name."""
    while start < end and text.words[start].may_be("mark"):
        start += 1
    for i in range(start + 1, min(end, start + 4)):
        word = text.words[start]
        # «Пан Ги Мун» and «Дон Джонсон» start with names, as their capitals show.
        if text.glued[i] or (word.capitalised and word.key != "г" and (may_name(word) or len(word.key) <= 3)):
            continue
        address = None if _is_surname_of_initials(text, start, end) else address_before(text, i, lexicon)
        if address and address.start == start:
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


def _is_surname_of_initials(text: Text, i: int, end: int) -> bool:
    """«Судья Король О.В.»: in mid-sentence a title would have no capital. But «Гражданин К.» hides a surname."""
    word, rest = text.words[i], [own.text for own in text.words[i + 1 : end]]
    opens = text.sentence_start[i] or text.key(i - 1) in (":", "-", '"')
    two_initials = all(map(_INITIALS.fullmatch, rest)) and len("".join(rest).replace(".", "")) == 2
    return two_initials and word.capitalised and word.may_be("anim") and not (opens or word.may_be("upper"))


def _hyphen(text: Text, i: int) -> bool:
    return 0 < i < len(text) - 1 and text.words[i].text == "-" and bool(text.glued[i])


def _grow_left(text: Text, start: int) -> int:
    for _ in range(LONGEST_NAME):
        if start == 0 or text.new_line[start]:
            break
        before = text.words[start - 1]
        prefixed = _hyphen(text, start - 1) and text.glued[start] and text.key(start - 2) in _PREFIXES
        initials = _INITIALS.fullmatch(before.text) and not common_genders(text.key(start))
        if prefixed or (text.key(start - 2), before.key) == ("дж", "."):
            start -= 2
        elif initials or (before.key in _SURE_PARTICLES and not text.glued[start]):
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
        if end >= len(text) or not (step := _tail_length(text, end)):
            break
        end += step
    return end


def _tail_length(text: Text, end: int) -> int:
    """How many words after a name are surely part of it: «-младший», «Мамед оглы», «II», «Петровна», «А.В.»."""
    word, last = text.words[end], text.words[end - 1]
    if _hyphen(text, end):
        tail = text.words[end + 1]
        suffix = SENIORITY.fullmatch(tail.key) or tail.key in (*TURKIC, "заде")
        return 2 if suffix or (tail.capitalised and text.glued[end + 1] and not tail.may_be("Geox")) else 0
    if word.key in TURKIC:
        return 1
    if text.key(end + 1) in TURKIC and word.key.isalpha():
        return 2
    if not word.capitalised:
        return 0
    if last.may_be("Name") and word.chance("Patr") > 0.5:
        return 1
    numeral = ROMAN.fullmatch(word.text) and last.may_be("Name")
    return int(not text.new_line[end] and bool(numeral or (_INITIALS.fullmatch(word.text) and last.key.isalpha())))
