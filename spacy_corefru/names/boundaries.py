"""The grammar of a name's edges: what cannot be part of it, and what cannot be left out."""

import re

from ..russian.dictionary import LONGEST_WORD
from ..russian.lexicon import Lexicon, listed
from ..russian.morphology import Word
from ..russian.word_lists import word_list
from ..text.text import Text
from .descriptors import address_before
from .eponyms import names_a_thing
from .pieces import ARTICLES, PARTICLES, ROMAN, SENIORITY, SMALL_WORDS, TURKIC
from .readings import LONGEST_NAME

Range = tuple[int, int]

INITIALS = re.compile(r"(?:[А-ЯЁ]\.){1,2}[А-ЯЁ]?")
_LETTER = re.compile("[а-яa-z]")
_NO_INITIALS = re.compile(r".*\w\w\.[a-z]{2,3}|(?:[А-ЯЁ]{2}\.){2}.*")
"""The dots are those of a web address, or of a masked date: «ДД.ММ.ГГГГ»."""
_PREFIXED_ABBREVIATION = re.compile("[а-я][А-Я]{2,}")
_SURE_PARTICLES = PARTICLES - word_list("particles", "common word")
_PREFIXES = PARTICLES | ARTICLES


def with_whole_edges(text: Text, start: int, end: int, lexicon: Lexicon) -> Range:
    """The range less marks, titles and common words, and with the small words that hang on it. It may be left empty."""
    start, end = trim(text, *_without_common_words(text, start, end), lexicon)
    return (_grow_left(text, start), _grow_right(text, end)) if start < end else (start, end)


def _without_common_words(text: Text, start: int, end: int) -> Range:
    """One who writes capitals does not leave one out of a surname like «Мороз», unless out of all of «вася мороз»."""
    small = [word for word in text.words[start:end] if word.may_be("lower") and word.key not in SMALL_WORDS]
    if not small or not text.has_capitals or any(map(may_name, small)):
        return start, end

    def is_common(i: int) -> bool:
        word = text.words[i]
        is_suffix = i > start and (text.glued[i] or word.may_be("Anum") or SENIORITY.fullmatch(word.key))
        return word in small and len(word.key) > 2 and not is_suffix

    while start < end and is_common(start):
        start += 1
    while start < end and is_common(end - 1):
        end -= 1
    return start, end


def may_name(word: Word) -> bool:
    """Whether the dictionary allows a word to be a name, or does not know it."""
    return not word.may_be("known") or word.may_be("Name") or word.may_be("Surn") or word.may_be("Patr")


def is_name(text: Text, start: int, end: int, lexicon: Lexicon) -> bool:
    """Whether these words can name a person, and not a thing or a numbered part."""
    if not any(_LETTER.search(word.key) for word in text.words[start:end]):
        return False
    if any(
        len(word.key) > LONGEST_WORD or ("." in word.text and _NO_INITIALS.fullmatch(word.text))
        for word in text.words[start:end]
    ):
        return False
    if sum(word.key == '"' for word in text.words[start:end]) % 2:
        return False  # A nickname's quotation marks close inside the name.
    word = text.words[start]
    if end - start == 1 and (listed(word, lexicon.stop) or (word.may_be("letter") and text.key(end).startswith("о"))):
        return False  # «Бог»; «И. о.»
    if end - start == 1 and _PREFIXED_ABBREVIATION.fullmatch(word.text) and not word.mostly("Name", "Surn"):
        return False  # «мРНК»; but «иВАН» was typed with Caps Lock on.
    if end - start == 1 and word.lemma in word_list("parties") and not word.may_be("Surn"):
        return False  # A contract gives «Арендатор» a capital.
    if end - start == 1 and word.may_be("letter") and _number_follows(text, end):
        return False  # «Ч. 2», «М., 1955»
    if end - start == 1 < len(text) - start and text.words[end].capitalised and lexicon.is_address(word.lemma):
        return False  # «Гражданина К.»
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
    two_initials = all(map(INITIALS.fullmatch, rest)) and len("".join(rest).replace(".", "")) == 2
    return two_initials and word.capitalised and word.may_be("anim") and not (opens or word.may_be("upper"))


def _hyphen(text: Text, i: int) -> bool:
    return 0 < i < len(text) - 1 and text.words[i].text == "-" and bool(text.glued[i])


def _grow_left(text: Text, start: int) -> int:
    for _ in range(LONGEST_NAME):
        if start == 0 or text.new_line[start]:
            break
        before = text.words[start - 1]
        prefixed = _hyphen(text, start - 1) and text.glued[start] and text.key(start - 2) in _PREFIXES
        if prefixed or (text.key(start - 2), before.key) == ("дж", "."):
            start -= 2
        elif before.key in _SURE_PARTICLES and not text.glued[start]:
            start -= 1
        else:
            break
    return start


def _grow_right(text: Text, end: int) -> int:
    for _ in range(LONGEST_NAME):
        if end >= len(text) or not (step := _tail_length(text, end)):
            break
        end += step
    return end


def _tail_length(text: Text, end: int) -> int:
    """How many words after a name are surely part of it: «-младший», «Мамед оглы», «II»."""
    word, last = text.words[end], text.words[end - 1]
    if _hyphen(text, end):
        tail = text.words[end + 1]
        suffix = SENIORITY.fullmatch(tail.key) or tail.key in (*TURKIC, "заде")
        return 2 if suffix or (tail.capitalised and text.glued[end + 1] and not tail.may_be("Geox")) else 0
    if last.key == '"' and word.capitalised and may_name(word) and not text.sentence_start[end]:
        return 1  # A nickname stands between a first name and a surname: «Дуэйн „Скала“ Джонсон».
    if word.key in TURKIC:
        return 1
    if text.key(end + 1) in TURKIC and word.key.isalpha():
        return 2
    return int(not text.new_line[end] and last.may_be("Name") and bool(ROMAN.fullmatch(word.text)))
