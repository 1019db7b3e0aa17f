"""What one word of a name can be: its role, nominative, gender and cases, with a log score for each reading."""

import re
from functools import lru_cache
from itertools import compress, product
from typing import NamedTuple

from ..russian.declension import (
    ADJECTIVAL,
    FEM,
    FIRST,
    GENDERS,
    LAST,
    MASC,
    PATRONYMIC,
    POSSESSIVE_SURNAME,
    VOWELS,
    dictionary_entries,
    paradigms,
    possible_lemmas,
)
from ..russian.dictionary import CACHE_SIZE, is_known
from ..russian.diminutives import common_genders, is_common_patronymic, patronymic_stem
from ..russian.morphology import analyse
from ..russian.spelling import fold, is_latin, shared_length
from ..russian.word_lists import word_list

ALL_CASES = 0b111111
ROLES = (FIRST, PATRONYMIC, LAST)

_ROLES_AND_GENDERS = tuple(product(ROLES, GENDERS))
_CASE_BITS = (1, 2, 4, 8, 16, 32)
_IN_OV = re.compile("..[ое]ва?$")
_RARE_FIRST_NAME = -2.0
_KOREAN_SURNAMES = word_list("surnames", "russian korean")
_PATRONYMIC = {MASC: re.compile("..(?:ич|ыч)$"), FEM: re.compile("..(?:[оеа]вна|ична|[аь]нна)$")}
_DECLINED_PATRONYMIC = re.compile("(.+[ое]вич)(?:а|у|ем|е)")
_SURNAME_SUFFIX = re.compile("..(?:енко|ейко|швили|дзе|[ая]нц?|ук|юк|ич|[^л]ец|ых|ман|берг|штейн|сон|сен|ску)$")
_SLAVIC_SUFFIX = re.compile("..(?:[ен]ко|[ую]к|ич|ец|ых|ян|дзе|швили)$")
_SLAVIC = re.compile(
    "|".join(own.pattern for own in (*POSSESSIVE_SURNAME.values(), *ADJECTIVAL.values(), _SLAVIC_SUFFIX))
)
_SLAVIC_ADJECTIVE = re.compile("[сцз]к(?:ий|ой|ая)$")
# How the nominatives that the dictionary lacks tend to end, against a hard consonant. The first match counts.
_ENDINGS = [
    (re.compile(f"(?:{pattern})$"), masculine, feminine)
    for pattern, masculine, feminine in [
        ("ого|ому|его|ему|ую|.[ое]в[уеы]|..ин[уы]|.[ое]в[ыо]м|..иным|[сц]к[ио]м|.[ое]вой|..иной", -7, -7),
        ("[аеиоуыэюя]{3}|[аеиоуыэюя][ьы]|[^аеиоуыэюя]й|[гкхжшщч][ыя]|[гкхь]ь|[жшщчц]ю", -7, -7),
        ("...[оеы]м", -3, -3.5),
        ("...ой", -2.5, -4),
        ("ль", -1.5, -1),
        ("ь", -3, -3.5),
        ("[аеиоуыэюя]й", -1.8, -3),
        ("[аеиоуыэюя]а", -3.5, -3),
        ("а", -1.5, 0),
        ("[иеьа]я", -3, -1),
        ("я", -4, -3),
        ("и", -1.5, -1.5),
        ("о", -1, -1.5),
        ("[ьи]е", -1.5, -2),
        ("е", -2.7, -3),
        ("[оа]у|ью", -1.5, -2.5),
        ("у", -3.2, -3.7),
        ("э", -3.5, -3.5),
        ("ю", -5, -5),
        ("ы", -5.5, -5.5),
    ]
]


class Part(NamedTuple):
    """One reading of one word."""

    role: str
    lemma: str
    """The folded nominative, without particles."""
    prior: float
    """The share of the score that is the nominative's own, whatever its form here."""
    cases: int = ALL_CASES
    """Bits in the order of `CASES`."""
    score: float = 0.0


@lru_cache(maxsize=CACHE_SIZE // 4)
def word_readings(form: str) -> dict[tuple[str, str], list[Part]]:
    """The readings of a folded word, by role and gender."""
    if is_latin(form):
        scores = {
            (role, g): -3.5 if role == LAST else -4.0 * (g not in common_genders(form))
            for role in (FIRST, LAST)
            for g in GENDERS
        }
        return {key: [Part(key[0], form, score, ALL_CASES, score)] for key, score in scores.items()}
    if "-" in form:
        return _compound_readings(form)
    readings: dict[tuple[str, str], list[Part]] = {}
    # No name is a patronymic with a case ending, so «Семёновича» is not a nominative.
    match = _DECLINED_PATRONYMIC.fullmatch(form)
    for lemma in [match[1]] if match and is_common_patronymic(match[1]) else possible_lemmas(form):
        for key in _ROLES_AND_GENDERS:
            if (key[0] != PATRONYMIC or _PATRONYMIC[key[1]].search(lemma)) and (own := _forms_of(lemma, form, *key)):
                readings.setdefault(key, []).extend(own)
    # In calling someone the last vowel is dropped: «Маш», «Дим», «Оль».
    called = form[:-1] + "я" if form.endswith("ь") else form + "а"
    for gender in common_genders(called) if len(form) > 2 and not common_genders(form) else ():
        readings.setdefault((FIRST, gender), []).append(Part(FIRST, called, 0.0, _CASE_BITS[0], -2.0))
    return readings


def _forms_of(lemma: str, form: str, role: str, gender: str) -> list[Part]:
    """A reading for each way of declining the nominative that gives the form in a case not yet found."""
    parts, found = [], 0
    for rank, paradigm in enumerate(paradigms(lemma, role, gender)):
        if form in paradigm and (cases := sum(compress(_CASE_BITS, map(form.__eq__, paradigm)))) & ~found:
            unusual = 0 if rank == 0 else 12 if _IN_OV.search(lemma) else 1.5
            # «Антонович» is a surname too, but in Russian text it is far more often a patronymic.
            unusual += 3.5 * (role == LAST and gender == MASC and is_common_patronymic(lemma))
            prior = _prior(lemma, role, gender)
            parts.append(Part(role, lemma, prior, cases, prior - unusual))
            found |= cases
    return parts


def _compound_readings(form: str) -> dict[tuple[str, str], list[Part]]:
    """Both halves decline in «Римского-Корсакова», and only the last in «Жан-Поля» and «аль-Асада»."""
    head, _, tail = form.rpartition("-")
    readings: dict[tuple[str, str], list[Part]] = {}
    before = word_readings(head) if "-" not in head else {}
    tails = dict(word_readings(tail))
    # A double first name has the gender of its first half: «Хосе-Мария», «Жан-Мари».
    if MASC in common_genders(head) and not any(own.prior > -1.5 for own in tails.get((FIRST, MASC), ())):
        tails[FIRST, MASC] = tails.get((FIRST, MASC), []) + tails.pop((FIRST, FEM), [])
    for key, endings in tails.items():
        options = [reading for reading in before.get(key, ()) if reading.lemma != head and reading.score > -5]
        own = max((reading.score for reading in before.get(key, ()) if reading.lemma == head), default=-9)
        options.append(Part(key[0], head, max(own, -4.0), ALL_CASES, max(own, -4.0) - 0.5))
        readings[key] = [
            Part(
                key[0],
                f"{one.lemma}-{other.lemma}",
                other.prior + one.prior / 2,
                one.cases & other.cases,
                other.score + one.score / 2,
            )
            for one, other in product(options, endings)
            if one.cases & other.cases
        ]
    return readings


def looks_slavic(surname: str) -> bool:
    """Such a surname often comes first («Борисов Глеб»); a foreign one hardly ever does."""
    return surname in _KOREAN_SURNAMES or bool(_SLAVIC.search(surname))


def declines_in_compound(lemma: str, last_half: str, role: str, gender: str) -> bool:
    """Whether a first half declines, as one that is a surname by itself does: «Бондаря-Котова», «Бонч-Бруевича»."""
    if role == FIRST:
        return gender == FEM and (role, gender) in dictionary_entries(lemma)
    is_word = is_known(lemma) and analyse(lemma).may_be("anim") and lemma not in word_list("particles")
    # Foreign double surnames decline as one word, whatever their first half: «Гей-Люссака».
    return looks_slavic(lemma) or (is_word and looks_slavic(last_half))


def _prior(lemma: str, role: str, gender: str) -> float:
    """How likely a nominative is in this role: 0 for one that the dictionary lists."""
    entries = dictionary_entries(lemma)
    if role == PATRONYMIC:
        return 0.0 if (role, gender) in entries or patronymic_stem(lemma)[1] else -4.5
    if role == FIRST:
        return _first_name_prior(lemma, gender)
    other = FEM if gender == MASC else MASC
    russian = {g: bool(POSSESSIVE_SURNAME[g].search(lemma) or ADJECTIVAL[g].search(lemma)) for g in GENDERS}
    # «Трубецкого» is from «Трубецкой», but most such surnames end in -ий.
    rare_ending = gender == MASC and lemma.endswith("кой")
    if lemma in _KOREAN_SURNAMES:
        return -1.0
    if (role, gender) in entries:
        # «Калина» is listed for men too, and is a woman's name far more often.
        return -0.5 - 2.5 * russian[other] - 2.5 * bool(common_genders(lemma)) - 0.3 * rare_ending
    if common_genders(lemma) or (any(key[0] == FIRST for key in entries) and not russian[gender]):
        return -6.0 if common_genders(lemma) else -4.0 + min(0.0, _ending_score(lemma, MASC) + 2)
    if re.search("(?:[ое]вы|[иы]ны|ски)х$", lemma):
        return -7.0  # «Ямадаевых» is a family in the genitive.
    if russian[gender] and (re.search("[ое]ва?$", lemma) or _SLAVIC_ADJECTIVE.search(lemma)):
        return -1.5 - 2.0 * rare_ending
    if russian[other] and (re.search("[ое]ва?$", lemma) or _SLAVIC_ADJECTIVE.search(lemma)):
        return -10.0
    if (
        gender == MASC
        and re.search("..(?:[ое]в|ин)ой$", lemma)
        and not (_is_listed_adjective(lemma) and analyse(lemma).lemma == lemma)
    ):
        return -8.0  # «Ивановой» is a woman's, and few are like «Лановой».
    if russian[gender]:
        return -2.5 if POSSESSIVE_SURNAME[gender].search(lemma) or _is_listed_adjective(lemma) else -5.5
    if (role, other) in entries and not russian[other]:
        return -1.0
    if _SURNAME_SUFFIX.search(lemma):
        return -2.5
    if lemma.endswith("лец") and not is_known(lemma):
        return -6.0  # «Шольца» is from «Шольц», though «Стрельца» is from «Стрелец».
    return _unlisted_prior(lemma, MASC) - 1.0 * russian[other]


def _is_listed_adjective(word: str) -> bool:
    return is_known(word) and analyse(word).may_be("ADJF")


def _first_name_prior(lemma: str, gender: str) -> float:
    entries = dictionary_entries(lemma)
    if common := common_genders(lemma):
        return -7.0 if gender not in common else 0.0 if (FIRST, gender) in entries else -1.0
    if lemma[-1:] in tuple("еиую") and any(gender in common_genders(other) for other in possible_lemmas(lemma)):
        return -6.0  # «Анне» is a Nordic name, and far more often a dative.
    if (FIRST, gender) in entries:
        return _RARE_FIRST_NAME + min(0.0, _ending_score(lemma, gender) + 2)
    if any(role == FIRST for role, _ in entries):
        return -6.0
    if gender == FEM and lemma.endswith("а") and MASC in common_genders(lemma[:-1]):
        return -3.5  # «Алана», «Тимура»
    surname = any(role == LAST for role, _ in entries) or _IN_OV.search(lemma)
    slavic = _SLAVIC_ADJECTIVE.search(lemma) or _PATRONYMIC[gender].search(lemma)
    return _unlisted_prior(lemma, gender) - 0.5 - 2.0 * bool(surname) - 3.0 * bool(slavic)


def _ending_score(lemma: str, gender: str) -> float:
    return _ending_scores(lemma[-6:])[gender == FEM]


@lru_cache(maxsize=256)
def _ending_scores(ending: str) -> tuple[float, float]:
    return next(
        ((masculine, feminine) for pattern, masculine, feminine in _ENDINGS if pattern.search(ending)), (0, -1.2)
    )


def _unlisted_prior(lemma: str, gender: str) -> float:
    score = -4.5 + _ending_score(lemma, gender)
    if is_known(lemma) and (word := analyse(lemma)).may_be("NOUN") and word.lemma == lemma:
        return max(score + 1, -4.5)  # «Мороз», «Сорока»
    return score - 2.0 * (len(lemma) < 3 and not lemma.endswith(tuple(VOWELS)))


def respell(written: str, lemma: str) -> str:
    """The nominative with the letters as written, in title case if the text has one case for all letters."""
    if "-" not in written:
        return _respell(written, lemma, False)
    halves = zip(written.split("-"), lemma.split("-"), strict=True)
    return "-".join(_respell(half, own, not written.islower()) for half, own in halves)


def _respell(written: str, lemma: str, keep_lower: bool) -> str:
    shared = shared_length(written, lemma)
    spelled = written[:shared] + lemma[shared:]
    if written[:shared].isupper() or (written.islower() and not keep_lower):
        spelled = spelled.title()
    # «Петра» hides the ё of «Пётр».
    if lemma == "петр" != fold(written):
        return "Пётр"
    return spelled
