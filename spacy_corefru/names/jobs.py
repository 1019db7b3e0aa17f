"""The job or kinship that goes with a name, as a whole phrase in the nominative: «фотограф агентства»."""

import re
from functools import lru_cache
from typing import Any

from ..russian.dictionary import CACHE_SIZE, main_case, parses
from ..russian.inflection import inflect
from ..russian.morphology import CASES, Word
from ..russian.word_lists import word_list, word_table
from ..text.text import Text
from .descriptors import Title, agrees, compound_start

LONGEST_JOB = 16
_ADJECTIVE_ENDING = re.compile("(?:[иыо]й|ая|[ое]го|[ое]му|[иыое]м|ей|ую)$")
_EXCLUDED = frozenset({"neut", "Name", "Surn", "Patr", "Geox"})
_PREPOSITIONS = frozenset({*word_list("jobs", "any job"), *(label for label in word_table("jobs") if len(label) == 2)})
_POSSESSIVES = ("свой", "мой", "твой", "наш", "ваш", "его", "ее", "их", "он", "она", "они")


def job_before(text: Text, floor: int, end: int, case: int, gender: str | None) -> Title | None:
    """The phrase that ends at word `end` and starts no earlier than `floor`."""
    end -= text.key(end - 1) == "-" and not text.glued[end - 1]
    if (head := _outer_head(text, floor, end, case, gender)) is None:
        return None
    start = _phrase_start(text, floor, head, case)
    lemma = _in_nominative(text, start, head, end, case)
    # «тренер сборной голландец Хиддинк» is two titles. In the genitive and accusative the first may be another's.
    if not text.words[head].may_be("gent") and not text.sentence_start[start] and text.key(start - 1) != "-":
        outer = job_before(text, floor, start, case, gender) if start > floor else None
        lemma = f"{outer.lemma} {lemma}" if outer else lemma
    return Title(start, head, lemma)


def job_after(text: Text, comma: int, ceiling: int, case: int, gender: str | None) -> str | None:
    """«Иван Котов, директор завода, ...»: the phrase must end at a mark, before word `ceiling`."""
    if text.key(comma) != ",":
        return None
    start = head = comma + 1
    limit = min(ceiling, start + LONGEST_JOB)
    while head < limit and not _is_head(text, head, case, gender):
        if not _modifies(text.words[head], case) and "-" not in (text.key(head), text.key(head + 1)):
            return None
        head += 1
    is_quoted = False
    for end in range(head + 1, limit + 1):
        if text.key(end) in (",", ".", ";", ")", ":", "") and not is_quoted:
            return _in_nominative(text, start, head, end, case) if _takes(text, head, end) else None
        is_quoted ^= text.key(end) == '"'
        if end == limit or not (is_quoted or text.key(end) == '"' or _depends(text, end, limit)):
            break
    return None


def _outer_head(text: Text, floor: int, end: int, case: int, gender: str | None) -> int | None:
    """Read leftward. In «заместителя министра Петрова» both nouns agree with the name, and the outer is the job."""
    head, closing = None, None
    for i in range(end - 1, max(floor, end - LONGEST_JOB) - 1, -1):
        key = text.key(i)
        if text.sentence_start[i + 1]:
            break
        if closing or key in ('"', ")"):
            closing = {'"': '"', ")": "("}[key] if not closing else None if key == closing else closing
        elif _is_head(text, i, case, gender):
            if not _takes(text, i, end) or (CASES[case] in ("gent", "accs") and _is_someones(text, i, head, end)):
                break
            head = i
            if not text.words[i].may_be("gent") or _follows_whole_phrase(text, _phrase_start(text, floor, i, case)):
                break
        elif not _depends(text, i, end):
            break
    return head


def _stem(word: Word) -> str:
    return _ADJECTIVE_ENDING.sub("", word.key)


def _is_head(text: Text, i: int, case: int, gender: str | None) -> bool:
    """«ФИФА» and «ли» are animate nouns only to the dictionary."""
    word = text.words[i]
    if _stem(word) in word_list("jobs", "adjective"):
        is_attribute = i + 1 < len(text) and _stem(word) not in word_list("jobs", "instrumental")
        is_attribute = is_attribute and agrees(text.words[i + 1], case, None)
        return _reading(word.key, CASES[case], False) is not None and not is_attribute
    is_acronym = word.may_be("upper") and not text.words[min(i + 1, len(text) - 1)].may_be("upper")
    is_first_half = text.key(i + 1) == "-" and text.glued[i + 1]
    return (
        agrees(word, case, gender)
        and not is_acronym
        and not is_first_half
        and bool(_reading(word.key, CASES[case], True))
    )


def _takes(text: Text, head: int, end: int) -> bool:
    """Whether the prepositions up to `end` can hang on this head."""
    keys = (text.key(i) for i in range(head + 1, end) if text.quotation[i] == text.quotation[head])
    special = (_PREPOSITIONS - word_list("jobs", "any job")).intersection(keys)
    return all(text.words[head].lemma in word_list("jobs", preposition) for preposition in special)


def _is_someones(text: Text, i: int, inner: int | None, end: int) -> bool:
    """Whether the genitives after a noun are its owner: «сына бизнесмена Горина», but not «своего друга Горина»."""
    lemma = text.words[i].lemma
    is_kin = lemma in word_list("kinship") and lemma not in word_list("jobs", "aide")
    if lemma not in word_list("jobs", "of a person") and (inner is None or not is_kin):
        return False
    has_owner = any(own.lemma in _POSSESSIVES or own.key in _POSSESSIVES for own in text.words[max(i - 3, 0) : i])
    return inner is not None or (i + 1 == end and not has_owner)


def _follows_whole_phrase(text: Text, start: int) -> bool:
    """A proper noun takes no genitive, so «республиканца» in «президента США республиканца Буша» stands by itself."""
    before = text.words[start - 1]
    return before.key == '"' or before.may_be("upper") or before.may_be("latin") or before.may_be("Geox")


def _phrase_start(text: Text, floor: int, head: int, case: int) -> int:
    start = compound_start(text, head)
    while start > floor and not text.sentence_start[start] and _modifies(text.words[start - 1], case):
        start = compound_start(text, start - 1)
    return start


def _depends(text: Text, i: int, end: int) -> bool:
    """Whether a word can stand between a job and its name: «главный тренер сборной России по хоккею»."""
    word = text.words[i]
    if word.key in _PREPOSITIONS:
        return i + 1 < end
    if word.key in ("-", "/", "."):
        return bool(text.glued[i] and i + 1 < end and text.glued[i + 1])
    if word.key == "и":  # «министр науки и образования»
        sides = text.words[max(i - 1, 0)], text.words[min(i + 1, end - 1)]
        return i + 1 < end and not any(own.may_be("anim") and not own.capitalised for own in sides)
    before = text.words[max(i - 3, 0) : i]
    is_governed = any(own.key in _PREPOSITIONS for own in before) or (
        word.may_be("ablt") and any(_stem(own) in word_list("jobs", "instrumental") for own in before)
    )
    is_nominal = word.often("NOUN", "ADJF", "PRTF")
    is_first_half = text.key(i + 1) == "-" and text.glued[i + 1]
    is_label = word.key[0].isalnum() and (not word.may_be("known") or word.may_be("upper"))
    return (is_nominal and (word.may_be("gent") or is_governed)) or is_first_half or is_label


def _modifies(word: Word, case: int) -> bool:
    adjective = word.mostly("ADJF", "PRTF") and not word.often("Apro")
    return adjective and word.may_be(CASES[case]) and word.may_be("sing")


def _in_nominative(text: Text, start: int, head: int, end: int, case: int) -> str:
    pieces = []
    for i in range(start, end):
        written = text.words[i].text
        if i <= head and written[1:].islower():
            written = written.lower() if i == start and text.sentence_start[i] else written
            written = _nominative(written, CASES[case])
        pieces.append(" " * (i > start and not text.glued[i]) + written)
    return "".join(pieces)


@lru_cache(maxsize=CACHE_SIZE // 8)
def _reading(form: str, case: str, is_noun: bool) -> Any | None:
    """That of a person's common noun, or of an adjective or participle, in the singular of this case."""
    for parse in parses(form):
        tag = parse[1]
        is_fitting = (tag.POS == "NOUN" and "anim" in tag) or (not is_noun and tag.POS in ("ADJF", "PRTF"))
        if is_fitting and main_case(tag) == case and "sing" in tag and _EXCLUDED.isdisjoint(tag.grammemes):
            return parse
    return None


@lru_cache(maxsize=CACHE_SIZE // 8)
def _nominative(written: str, case: str) -> str:
    parse = _reading(written.lower(), case, False)
    form = (parse and inflect(written, parse, "nomn", animate=True)) or written
    return form if "ё" in written else form.replace("ё", "е")
