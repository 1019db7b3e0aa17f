"""What the dictionary and the spelling say of a nominative in a role, as named features. Words are folded."""

import re
from functools import lru_cache

from ..models.feature_weights import FeatureWeights
from ..russian.declension import (
    ADJECTIVAL,
    FEM,
    FIRST,
    LAST,
    MASC,
    PATRONYMIC,
    POSSESSIVE_SURNAME,
    VOWELS,
    dictionary_entries,
    possible_lemmas,
)
from ..russian.dictionary import CACHE_SIZE, is_known
from ..russian.diminutives import common_genders, is_common_patronymic, patronymic_stem
from ..russian.morphology import analyse
from ..russian.word_lists import word_list

COMMON, LISTED, OTHER_GENDER, UNLISTED = "common", "listed", "listed in the other gender", "unlisted"
"""How well a nominative is known in its role."""

Scored = tuple[tuple[str, ...], float]
"""Some features, and the sum of their weights."""
_Spelling = tuple[str, int, tuple[str, ...]]
"""A word's suffix, its syllables, and what else it is."""

_GERMAN_SURNAMES = word_list("surnames", "no fleeting vowel")
_KOREAN_SURNAMES, _STRESSED_SURNAMES = word_list("surnames", "russian korean"), word_list("surnames", "stressed")
# The first that matches names the suffix.
_SUFFIXES = re.compile(
    "..(?:(?P<ov>[ое]в)|(?P<ova>[ое]ва)|(?P<in>ин|цын)|(?P<ina>ина|цына)|(?P<sky>[сцз]кий)|(?P<skoy>[сцз]кой)"
    "|(?P<skaya>[сцз]кая)|(?P<ovoy>(?:[ое]в|ин)ой)|(?P<ovykh>(?:[ое]вы|[иы]ны|ски)х)|(?P<vich>[ое]вич)"
    "|(?P<slavic>[ен]ко|[ую]к|ич|ец|[ыи]х)|(?P<caucasian>[ая]нц?|дзе|швили)|(?P<foreign>ман|берг|штейн|сон|сен|ску)"
    "|(?P<adjective>[кгхжшщчн]ий|ый|ой|ая|няя))$"
)
_SLAVIC_SUFFIX = re.compile("..(?:[ен]ко|[ую]к|ич|ец|ых|ян|дзе|швили)$")
_SLAVIC = re.compile(
    "|".join(own.pattern for own in (*POSSESSIVE_SURNAME.values(), *ADJECTIVAL.values(), _SLAVIC_SUFFIX))
)


def looks_slavic(surname: str) -> bool:
    """Such a surname often comes first («Борисов Глеб»); a foreign one hardly ever does."""
    return surname in _KOREAN_SURNAMES or bool(_SLAVIC.search(surname))


def suffix_of(lemma: str) -> str:
    """The kind of surname that it looks like."""
    return (match := _SUFFIXES.search(lemma)) and match.lastgroup or "plain"


def standing(lemma: str, role: str, gender: str) -> str:
    """One of COMMON, LISTED, OTHER_GENDER and UNLISTED."""
    entries = dictionary_entries(lemma)
    if role == FIRST and (common := common_genders(lemma)):
        return COMMON if gender in common else OTHER_GENDER
    if role == PATRONYMIC and is_common_patronymic(lemma) or role == LAST and lemma in _KOREAN_SURNAMES:
        return COMMON
    if role == LAST and lemma.endswith("ой" if gender == MASC else "ая") and lemma[:-2] + "ой" in _STRESSED_SURNAMES:
        return COMMON
    if (role, gender) in entries or (role == PATRONYMIC and patronymic_stem(lemma)[1]):
        return LISTED
    if role == LAST and lemma in _GERMAN_SURNAMES:
        return LISTED
    return OTHER_GENDER if (role, FEM if gender == MASC else MASC) in entries else UNLISTED


def nominative_features(lemma: str, role: str, gender: str, known: str, weights: FeatureWeights) -> Scored:
    """`known` is its `standing`."""
    if known == COMMON or role == PATRONYMIC:
        return _of_kind(known, role, gender, None, weights)
    spelling = _spelling(lemma)
    features, score = _of_kind(known, role, gender, spelling, weights)
    others, more = _of_ending(lemma[-1 if known == LISTED else -3 :], role, gender, weights)
    return features + others, score + more


@lru_cache(maxsize=CACHE_SIZE // 16)
def _of_kind(known: str, role: str, gender: str, spelling: _Spelling | None, weights: FeatureWeights) -> Scored:
    features = [f"{known} {role}", f"{known} {role}, {gender}"]
    if spelling:
        suffix, syllables, traits = spelling
        features.append(f"{known} {role}, {gender}: like {suffix}")
        features += [f"{kind}: {trait}" for trait in traits for kind in (f"{known} {role}", f"{role}, {gender}")]
        features += [f"new {role}, {gender}: like {suffix}, {syllables} syllables"] * (known != LISTED)
    return tuple(features), weights.total(features)


@lru_cache(maxsize=CACHE_SIZE // 4)
def _of_ending(ending: str, role: str, gender: str, weights: FeatureWeights) -> Scored:
    """An ending tells a nominative from another case («Трампа»), and often the role and the gender too."""
    features = [f"listed {role}, {gender}: -{ending}"]
    if len(ending) > 1:
        features = [
            f"new {kind}: -{ending[-length:]}" for kind in ("word", f"{role}, {gender}") for length in (1, 2, 3)
        ]
    return tuple(features), weights.total(features)


@lru_cache(maxsize=64)
def _spelling(lemma: str) -> _Spelling:
    suffix, roles = suffix_of(lemma), {role for role, _ in dictionary_entries(lemma)}
    word = analyse(lemma) if not roles and is_known(lemma) else None
    others = possible_lemmas(lemma)[1:] if lemma[-1] in "аяеиуюым" else ()
    traits = {
        "a common first name": bool(common_genders(lemma)),
        "a first name": FIRST in roles,
        "a surname": LAST in roles,
        "a patronymic": suffix in ("vich", "slavic") and is_common_patronymic(lemma),
        # «Анне» is a Nordic name, and far more often a dative.
        f"a common name in -{lemma[-1]}": any(map(common_genders, others)),
        "a noun": word is not None and word.may_be("NOUN") and word.lemma == lemma,  # «Мороз», «Сорока»
        "an adjective": word is not None and word.may_be("ADJF") and word.lemma == lemma,
        "a form of a word": word is not None and word.lemma != lemma,
        # «Рощина» is from «роща», and «Элина» from no word.
        "made from a word": suffix in ("in", "ina") and _has_base(re.sub("[иы]на?$", "", lemma)),
        "very short": len(lemma) < 3,
    }
    syllables = min(sum(map(VOWELS.__contains__, lemma)), 4)
    return suffix, syllables, tuple([trait for trait, is_on in traits.items() if is_on])


def _has_base(stem: str) -> bool:
    return len(stem) > 2 and any(is_known(stem + ending) for ending in ("а", "я", "ь"))
