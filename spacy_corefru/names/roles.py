"""What one word of a name can be: its role, nominative, gender and cases, with the features of each reading."""

import re
from functools import lru_cache
from itertools import compress, product
from typing import NamedTuple

from ..models.feature_weights import FeatureWeights
from ..russian.declension import (
    FEM,
    FIRST,
    GENDERS,
    LAST,
    MASC,
    PATRONYMIC,
    dictionary_entries,
    paradigms,
    possible_lemmas,
)
from ..russian.dictionary import CACHE_SIZE, is_known
from ..russian.diminutives import common_genders, is_common_patronymic
from ..russian.morphology import analyse
from ..russian.spelling import fold, is_latin, shared_length
from ..russian.word_lists import word_list
from .word_features import COMMON, LISTED, UNLISTED, looks_slavic, nominative_features, standing, suffix_of

WORST_READING = 10
"""How far below the best a score may be."""
ALL_CASES = 0b111111
CLIPPED = "clipped"
ROLES = (FIRST, PATRONYMIC, LAST)

_ROLES_AND_GENDERS = tuple(product(ROLES, GENDERS))
_CASE_BITS = (1, 2, 4, 8, 16, 32)
_PATRONYMIC = {MASC: re.compile("..(?:ич|ыч)$"), FEM: re.compile("..(?:[оеа]вна|и[чш]на|[аь]нна)$")}
_OBLIQUE_SURNAME = re.compile("...(?:[ое]в(?:ы|у|ым|ых)|ин(?:ы|ым|ых))$")
_DECLINED_PATRONYMIC = re.compile("(.+[ое]вич)(?:а|у|ем|е)")


class Part(NamedTuple):
    """One reading of one word."""

    role: str
    lemma: str
    """The folded nominative, without particles."""
    standing: str
    cases: int
    """Bits in the order of `CASES`."""
    features: tuple[str, ...]
    score: float

    @property
    def is_familiar(self) -> bool:
        """Whether the dictionary or our lists have it in this role and gender."""
        return self.standing in (COMMON, LISTED)

    def with_feature(self, feature: str, weights: FeatureWeights) -> "Part":
        """The same with one more."""
        return Part(*self[:4], (*self.features, feature), self.score + weights.weights.get(feature, 0))


Readings = dict[tuple[str, str], list[Part]]
"""By role and gender."""


def fixed_part(role: str, lemma: str, feature: str, weights: FeatureWeights, cases: int = ALL_CASES) -> Part:
    """One that the dictionary has no say about, as an initial."""
    return Part(role, lemma, UNLISTED, cases, (feature,), weights.total([feature]))


@lru_cache(maxsize=CACHE_SIZE // 128)
def word_readings(form: str, weights: FeatureWeights) -> Readings:
    """Those of a folded word."""
    if is_latin(form) or not form[-1].isalpha():
        kind = "latin" if is_latin(form) else "placeholder"
        return {
            (role, gender): [
                fixed_part(role, form, f"{kind} {role}{', common' * (gender in common_genders(form))}", weights)
            ]
            for role, gender in product((FIRST, LAST) if is_latin(form) else (LAST,), GENDERS)
        }
    if "-" in form:
        return _compound_readings(form, weights)
    readings: Readings = {}
    # No name is a patronymic with a case ending, so «Семёновича» is not a nominative.
    match = _DECLINED_PATRONYMIC.fullmatch(form)
    for lemma in [match[1]] if match and is_common_patronymic(match[1]) else possible_lemmas(form):
        # A woman's name declines only if it ends in one of these.
        kinds = _ROLES_AND_GENDERS if lemma == form or lemma[-1] in "аяь" else _ROLES_AND_GENDERS[::2]
        for role, gender in kinds if lemma != form or not _is_plainly_oblique(form) else ():
            fits = role != PATRONYMIC or _PATRONYMIC[gender].search(lemma)
            if fits and (own := _forms_of(lemma, form, role, gender, weights)):
                readings.setdefault((role, gender), []).extend(own)
    # In calling someone the last vowel is dropped: «Маш», «Дим», «Оль».
    called = form[:-1] + "я" if form.endswith("ь") else form + "а"
    for gender in common_genders(called) if len(form) > 2 and not common_genders(form) else ():
        readings.setdefault((FIRST, gender), []).append(fixed_part(FIRST, called, CLIPPED, weights, _CASE_BITS[0]))
    least = max([part.score for parts in readings.values() for part in parts], default=0) - WORST_READING
    return {key: own for key, parts in readings.items() if (own := [part for part in parts if part.score > least])}


def _is_plainly_oblique(form: str) -> bool:
    """«Котову», «Котовы» and «Зои» are never nominatives that do not decline, whatever foreign name is spelt so."""
    if form[-1] not in "еиуыюмх" or common_genders(form):
        return False
    if _OBLIQUE_SURNAME.search(form):
        return not dictionary_entries(form)
    return form[-1] in "еиую" and any(common_genders(form[:-1] + ending) for ending in "ая") and not _is_surname(form)


def _is_surname(form: str) -> bool:
    return any(role == LAST for role, _ in dictionary_entries(form))


def _forms_of(lemma: str, form: str, role: str, gender: str, weights: FeatureWeights) -> list[Part]:
    """A reading for each way of declining the nominative that gives the form in a case not yet found."""
    parts, found = [], 0
    for rank, paradigm in enumerate(paradigms(lemma, role, gender)):
        if rank and gender == FEM and role == LAST and suffix_of(lemma) == "ova":
            break  # «Ивановы» is a family, and not one Иванова's genitive.
        if form in paradigm and (cases := sum(compress(_CASE_BITS, map(form.__eq__, paradigm)))) & ~found:
            known = standing(lemma, role, gender)
            part = Part(role, lemma, known, cases, *nominative_features(lemma, role, gender, known, weights))
            if rank:
                part = part.with_feature("declines unusually", weights)
                part = part.with_feature(f"{role} like {suffix_of(lemma)} declines unusually", weights)
            if cases == ALL_CASES:
                part = part.with_feature(f"{known} {role}, {gender}: does not decline", weights)
            parts.append(part)
            found |= cases
    return parts


def _compound_readings(form: str, weights: FeatureWeights) -> Readings:
    """Both halves decline in «Римского-Корсакова», and only the last in «Жан-Поля» and «аль-Асада»."""
    head, _, tail = form.rpartition("-")
    readings: Readings = {}
    before = word_readings(head, weights) if "-" not in head else {}
    tails = dict(word_readings(tail, weights))
    # A double first name has the gender of its first half: «Хосе-Мария», «Жан-Мари».
    if MASC in common_genders(head) and not any(own.standing == COMMON for own in tails.get((FIRST, MASC), ())):
        tails[FIRST, MASC] = tails.get((FIRST, MASC), []) + tails.pop((FIRST, FEM), [])
    for (role, gender), endings in tails.items():
        halves = {own.lemma: own.cases for own in before.get((role, gender), ())} | {head: ALL_CASES}
        own = readings[role, gender] = []
        for (half, cases), ending in product(halves.items(), endings):
            if cases & ending.cases:
                declines = declines_in_compound(half, ending.lemma, role, gender)
                manner = "declined" if half != head else "nominative" if ending.cases & 1 else "undeclined"
                joined = ending._replace(lemma=f"{half}-{ending.lemma}", cases=cases & ending.cases)
                joined = joined.with_feature(f"{manner} half of a {role}{', which declines' * declines}", weights)
                if role == FIRST and joined.lemma in word_list("double_names"):
                    joined = joined.with_feature("a usual double name", weights)
                own.append(joined.with_feature(f"{standing(half, role, gender)} half of a {role}", weights))
    return readings


def declines_in_compound(lemma: str, last_half: str, role: str, gender: str) -> bool:
    """Whether a first half declines, as one that is a surname by itself does: «Бондаря-Котова», «Бонч-Бруевича»."""
    if role == FIRST:
        return gender == FEM and (role, gender) in dictionary_entries(lemma)
    is_word = is_known(lemma) and analyse(lemma).may_be("anim") and lemma not in word_list("particles")
    # Foreign double surnames decline as one word, whatever their first half: «Гей-Люссака».
    return looks_slavic(lemma) or (is_word and looks_slavic(last_half))


def respell(written: str, lemma: str) -> str:
    """The nominative with the letters as written, in title case if the text has one case for all letters."""
    if written[-1].isdigit():
        return written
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
