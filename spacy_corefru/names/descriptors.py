"""The title («князь») and the job or kinship («фотограф агентства») that go with a name."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..russian.declension import FEM, MASC
from ..russian.dictionary import CACHE_SIZE, analyzer, main_case, parses
from ..russian.lexicon import Lexicon
from ..russian.morphology import CASES, Word
from ..russian.word_lists import word_list
from ..text.text import Text

LONGEST_DESCRIPTOR = 9
_LINKING_PREPOSITIONS = word_list("prepositions", "in a job")
_SHORT_ADDRESS = re.compile("(гр?)-?(?:(н)(?:а|у|ом|е)?|([жк])(?:а|и|е|у|ой))")


class Title(NamedTuple):
    start: int
    head: int
    lemma: str


def short_address(key: str) -> str | None:
    """«г-ну» is a form of «г-н»."""
    match = _SHORT_ADDRESS.fullmatch(key)
    lemma = f"{match[1]}-{match[2] or match[3] + 'а'}" if match else None
    return lemma if lemma in ("г-н", "г-жа", "гр-н", "гр-ка") else None


def address_before(text: Text, start: int, lexicon: Lexicon) -> Title | None:
    """The form of address or rank that ends right before word `start`, if any."""
    if start == 0 or text.new_line[start]:
        return None
    head = start - 1
    first = compound_start(text, head)
    written = "".join(text.key(i) for i in range(first, start))
    if not (lemma := short_address(written)):
        word = text.words[head]
        own = word.key if lexicon.is_address(word.key) else word.lemma
        lemma = written[: -len(word.key)] + own
        if not (word.may_be("sing") or own == word.key):
            return None
    return Title(first, head, lemma) if lexicon.is_address(lemma) else None


def compound_start(text: Text, i: int) -> int:
    """Where «премьер-министр» starts, given its last word."""
    while i >= 2 and text.glued[i] and text.glued[i - 1] and text.key(i - 1) == "-":
        i -= 2
    return i


def noun_gender(word: Word) -> str | None:
    """«Актриса» is a woman. «Министр», «глава» and «судья» may be anyone."""
    surely_feminine = word.chance("femn") > 0.9 and word.chance("masc") < 0.05
    generic = word.lemma in word_list("nouns", "any gender")
    if surely_feminine and not generic:
        return FEM
    return MASC if word.lemma in word_list("kinship", "masc") else None


def agrees(word: Word, case: int, gender: str | None) -> bool:
    """Whether a noun can stand in apposition to a name of this case and gender."""
    cell = word.chance(f"{CASES[case]} masc") + word.chance(f"{CASES[case]} femn")
    own = noun_gender(word)
    person_noun = word.chance("NOUN") > 0.3 and word.chance("anim") > 0.15
    proper = word.capitalised and word.chance("Name") + word.chance("Surn") + word.chance("Patr") > 0.3
    return person_noun and cell > 0 and not proper and (not own or not gender or own == gender)


def descriptor_before(text: Text, floor: int, end: int, case: int, gender: str | None) -> Title | None:
    """The phrase that ends at word `end` and starts no earlier than `floor`."""
    end -= text.key(end - 1) == "-" and not text.glued[end - 1]
    head, quoted = None, False
    for i in range(end - 1, max(floor, end - LONGEST_DESCRIPTOR) - 1, -1):
        word = text.words[i]
        if text.sentence_start[i + 1]:
            break
        if word.key == '"':
            quoted = not quoted
        elif quoted or (word.key == "-" and text.glued[i]):
            continue
        elif agrees(word, case, gender):
            # In «заместителя министра Петрова» the outer noun is the job.
            head = i
            if not word.may_be("gent"):
                break
        elif not _depends(text, i, end):
            break
    if head is None:
        return None
    start = compound_start(text, head)
    while start > floor and not text.sentence_start[start] and _modifies(text.words[start - 1], case):
        start -= 1
    return Title(start, head, _in_nominative(text, start, head, end, case))


def descriptor_after(text: Text, comma: int, ceiling: int, case: int, gender: str | None) -> str | None:
    """«Иван Котов, директор завода, ...»: the phrase must end at a mark, before word `ceiling`."""
    if text.key(comma) != ",":
        return None
    start = head = comma + 1
    limit = min(ceiling, start + LONGEST_DESCRIPTOR)
    while head < limit and (_modifies(text.words[head], case) or text.key(head + 1) == "-" or text.key(head) == "-"):
        head += 1
    if head >= limit or not agrees(text.words[head], case, gender):
        return None
    for end in range(head + 1, limit + 1):
        if text.key(end) in (",", ".", ";", ")", ":", ""):
            return _in_nominative(text, start, head, end, case)
        if text.key(end) not in ('"', "-") and not _depends(text, end, limit):
            break
    return None


def _depends(text: Text, i: int, end: int) -> bool:
    """Whether a word can stand between a job and its name: «главный тренер сборной России по хоккею»."""
    word = text.words[i]
    if word.key in _LINKING_PREPOSITIONS:
        return i + 1 < end
    in_phrase = any(text.key(i - back) in _LINKING_PREPOSITIONS for back in (1, 2))
    nominal = word.chance("NOUN") + word.chance("ADJF") > 0.3 and (word.may_be("gent") or in_phrase)
    return nominal or (word.key[0].isalnum() and (not word.may_be("known") or word.may_be("Abbr") and word.capitalised))


def _modifies(word: Word, case: int) -> bool:
    adjective = word.chance("ADJF") + word.chance("PRTF") > 0.5 and word.chance("Apro") < 0.3
    return adjective and word.may_be(CASES[case]) and word.may_be("sing")


def _in_nominative(text: Text, start: int, head: int, end: int, case: int) -> str:
    pieces = []
    for i in range(start, end):
        written = text.words[i].text
        if i <= head and written[1:].islower():
            written = written.lower() if i == start and text.sentence_start[i] else written
            form = _nominative(written.lower(), CASES[case], i == head)
            written = form.title() if written.istitle() else form
        pieces.append(" " * (i > start and not text.glued[i]) + written)
    return "".join(pieces)


@lru_cache(maxsize=CACHE_SIZE // 8)
def _nominative(form: str, case: str, is_head: bool) -> str:
    if case == "nomn":
        return form
    for parse in parses(form):
        tag = parse[1]
        if main_case(tag) == case and "sing" in tag and "neut" not in tag and (not is_head or "anim" in tag):
            wanted = {"nomn", "sing"} | ({str(tag.gender)} if tag.gender else set())
            for other in analyzer().get_lexeme(parse):
                if wanted in other[1] and other[1].POS == tag.POS and ("Supr" in tag) == ("Supr" in other[1]):
                    return other[0] if "ё" in form else other[0].replace("ё", "е")
    return form
