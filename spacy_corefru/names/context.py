"""What the words around a name say about its case and gender, as named features."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..russian.declension import FEM, GENDERS, MASC
from ..russian.government import PREPOSITIONS
from ..russian.lexicon import Lexicon
from ..russian.morphology import CASES, Word
from ..russian.word_lists import word_list
from ..text.text import Text
from .descriptors import Title, address_before, noun_gender, short_address

CELLS = [(gender, case) for gender in GENDERS for case in CASES]
_KINSHIP = word_list("kinship")
_LOCATIVE_PREPOSITIONS = frozenset(word for word, cases in PREPOSITIONS.items() if "loct" in cases)
_LONGEST_TITLE = 8
_NOMINATIVE, _GENITIVE = ("nomn",), ("gent",)
_NOT_GENITIVE = tuple(case for case in CASES if case != "gent")


class Cue(NamedTuple):
    """A feature, with its value in each of CELLS."""

    name: str
    values: tuple[float, ...]


@cache
def cue(name: str, cases: tuple[str, ...] = CASES, gender: str | None = None) -> Cue:
    """One that is on in these cases, in one gender or both."""
    return Cue(name, tuple(int(case in cases and gender in (None, own)) for own, case in CELLS))


USUAL_CUES = (*(cue(f"case {case}", (case,)) for case in CASES), cue("feminine", gender=FEM))
"""How common each case and gender is, whatever the context."""


def context_cues(text: Text, start: int, end: int, lexicon: Lexicon) -> tuple[Cue, ...]:
    """Those of the name at this range of words."""
    title = _title_before(text, start, lexicon)
    return (
        *_of_word_before(text, start),
        *(_of_title(text.words[title.head], title, lexicon) if title else ()),
        *_of_verbs(text, start, end, title),
    )


def _of_word_before(text: Text, start: int) -> Iterator[Cue]:
    before = text.key(start - 1), text.key(start - 2)
    # That case is only ever governed, though a long title may stand between: «о главном тренере клуба Котове».
    if _LOCATIVE_PREPOSITIONS.isdisjoint([word.key for word in text.words[max(start - _LONGEST_TITLE, 0) : start]]):
        yield cue("locative with no preposition", ("loct",))
    if governed := PREPOSITIONS.get(before[0]):
        yield cue("governed by the preposition", tuple(governed))
    elif "_" in "".join(before):
        yield cue("a signature", _NOMINATIVE)  # «Бухгалтер ____ Гусева Н.А.»
    elif (
        "зовут" in before and "меня" in before or before[before[0] in (":", "-")] in word_list("introductions", "field")
    ):
        yield cue("given as a name", _NOMINATIVE)  # «Меня зовут Валентина», «Фамилия: Гусева»
    elif text.sentence_start[start]:
        yield cue("opens a sentence", _NOMINATIVE)
    elif (word := text.words[start - 1]).mostly("NOUN") and not word.mostly("anim"):
        yield cue("after a thing", _GENITIVE)
    elif word.mostly("tran"):
        yield cue("after a transitive verb", ("accs",))


def _other(gender: str) -> str:
    return FEM if gender == MASC else MASC


def _title_before(text: Text, start: int, lexicon: Lexicon) -> Title | None:
    """An address, a noun for a person or an adjective right before a name, with the adjectives before that."""
    if text.sentence_start[start]:
        return None
    word = text.words[start - 1]
    proper = word.capitalised and (not text.sentence_start[start - 1] or word.may_be("Name") or word.may_be("Surn"))
    personal = word.mostly("anim") and word.often("NOUN") or _is_adjective(word)
    title = address_before(text, start, lexicon)
    if not title and personal and not proper and word.may_be("sing"):
        title = Title(start - 1, start - 1, word.lemma)
    while title and not text.sentence_start[title.start] and _is_adjective(text.words[title.start - 1]):
        title = title._replace(start=title.start - 1)
    return title


def _is_adjective(word: Word) -> bool:
    return word.mostly("ADJF", "PRTF") and not word.may_be("Apro") and word.may_be("known")


def _of_title(word: Word, title: Title, lexicon: Lexicon) -> Iterator[Cue]:
    """«Госпожа» or «актриса» shows a woman, and «директору» a dative, unless a genitive names someone else."""
    is_address = lexicon.is_address(title.lemma)
    kind = (
        "kin" if title.lemma in _KINSHIP else "address" if is_address else "adjective" if _is_adjective(word) else "job"
    )
    yield cue(f"genitive after {kind}", _GENITIVE)
    if word.may_be("known") and not short_address(title.lemma) and not word.may_be("Fixd"):
        yield cue(f"case of {kind}", tuple(filter(word.may_be, CASES)))
    if gender := lexicon.address_gender(title.lemma) if is_address else noun_gender(word):
        yield cue(
            "not the title's gender", CASES if kind in ("address", "adjective") else _NOT_GENITIVE, _other(gender)
        )


def _of_verbs(text: Text, start: int, end: int, title: Title | None) -> Iterator[Cue]:
    """A past verb shows its subject's gender, and so which reading can be the subject."""
    first = title.start if title else start
    # An object may stand before the verb: «Дьякова решение не обжаловала».
    opens = text.sentence_start[first] or text.key(first - 1) in (",", "а")
    skip = opens and end < len(text) and text.words[end].often("accs") and text.words[end].mostly("inan")
    after, before = _verb_gender(text, end + int(skip), 1), _verb_gender(text, first - 1, -1)
    after = None if skip and after == MASC and not title else after
    if verb := after or before:
        side = "after" if after else "before"
        yield cue(f"subject of another gender than the verb {side}", _NOMINATIVE, _other(verb))
        # «Директор Остапенко вызвала», «победу одержала Трофимова»: nothing else can be the subject.
        relative = title and title.lemma in _KINSHIP and (noun_gender(text.words[title.head]) or MASC) == verb
        if not relative and not _subject_before(text, first - (not after), verb):
            yield cue(f"only subject of the verb {side}", _NOMINATIVE, verb)
        elif not after and first > 1 and _is_subject(text.words[first - 2], verb):
            yield cue("second subject", _NOMINATIVE)  # «Полиция задержала Воронина»
    elif text.sentence_start[first] and not title and _is_present_verb(text, end):
        yield cue("subject of a present verb", _NOMINATIVE)  # «Лосева печёт хлеб»
    elif first and text.words[first - 1].mostly("VERB") and text.words[first - 1].mostly("plur"):
        # «Капитаном выбрали Валентина»: one person is not a plural verb's subject.
        yield cue(f"subject of a plural verb{', with others' * (text.key(end) in ('и', ',', 'с', '('))}", _NOMINATIVE)


def _is_present_verb(text: Text, i: int) -> bool:
    return i < len(text) and all(text.words[i].mostly(trait) for trait in ("VERB", "3per", "sing"))


def _is_subject(word: Word, gender: str) -> bool:
    return word.mostly("nomn masc" if gender == MASC else "nomn femn") and not word.may_be("accs")


def _subject_before(text: Text, end: int, gender: str) -> bool:
    """Whether the clause before word `end` may have a subject of this gender, or share an earlier one's."""
    cell = "nomn masc" if gender == MASC else "nomn femn"
    for i in range(end - 1, max(end - 12, -1), -1):
        word = text.words[i]
        if text.sentence_start[i + 1] or word.key in ("-", ":", ";", "что", "а", "но", "как"):
            return False
        if (
            word.key == ","
            and i == end - 1
            and not any(own.may_be(cell) for own in text.words[max(i - 12, 0) : i] if own.may_be("lower"))
        ):
            return False
        # A name after a preposition is no subject: «письмо от Александра Шаповалова получила...»
        if word.capitalised and any(
            text.key(i - back) in PREPOSITIONS for back in (1, 1 + text.words[i - 1].capitalised)
        ):
            continue
        foreign = word.capitalised and (not word.may_be("known") or word.may_be("Abbr"))
        nominal = word.may_be(cell) and (word.often("NOUN", "NPRO") or word.lemma == "который")
        if (
            nominal
            or foreign
            or word.key in ("я", "ты", "и")
            or word.mostly("VERB")
            or word.key in PREPOSITIONS
            and i == end - 1
        ):
            return True
    return end >= 12


def _verb_gender(text: Text, i: int, step: int) -> str | None:
    """The gender of a past verb or short participle at word `i`, or just beyond adverbs in that direction."""
    for place in range(i, i + 3 * step, step):
        if not 0 <= place < len(text) or text.sentence_start[place + (step < 0)]:
            return None
        word = text.words[place]
        if word.mostly("VERB", "PRTS", "ADJS"):
            return MASC if word.mostly("masc") else FEM if word.mostly("femn") else None
        if word.key == "и" or not word.often("ADVB", "PRCL"):
            return None
    return None
