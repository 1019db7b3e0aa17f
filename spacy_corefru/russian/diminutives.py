"""The informal shapes of names: «Сонечка» for «Софья», «Семёныч» for «Семёнович». Words are folded."""

import re
from functools import cache, lru_cache

from .declension import FIRST, dictionary_entries
from .dictionary import CACHE_SIZE
from .word_lists import word_labels, word_table

_PET_SUFFIXES = word_table("pet_suffixes")[""]
_NONE: frozenset[str] = frozenset()


@cache
def _table() -> dict[str, frozenset[str]]:
    """The formal names of each first name of the table, those themselves included."""
    formal = {form: frozenset(names) for form, names in word_labels("diminutives").items()}
    return formal | {name: formal.get(name, _NONE) | {name} for name in word_table("diminutives")}


@cache
def _common_names() -> dict[str, frozenset[str]]:
    return {name: frozenset(genders[-1:]) for name, genders in word_labels("first_names").items()}


@lru_cache(maxsize=CACHE_SIZE // 4)
def common_genders(name: str) -> frozenset[str]:
    """The genders in which this is a common first name, or a form of one: both for «Саша»."""
    formal = formal_names(name)
    return _common_names().get(name) or frozenset(map(_formal_gender, formal)) or _NONE


def _formal_gender(name: str) -> str:
    feminine = name[-1] in "ая" or name in ("любовь", "элизабет")
    return "fem" if feminine and name not in ("илья", "никита", "кузьма") else "masc"


@lru_cache(maxsize=CACHE_SIZE // 4)
def formal_names(name: str) -> frozenset[str]:
    """The formal first names that this one is or stands for; empty if the table and the rules know none."""
    table = _table()
    if name in table:
        return table[name]
    found: set[str] = set()
    if name in _common_names() or not name.endswith(_PET_SUFFIXES):
        return _NONE
    for suffix in _PET_SUFFIXES:
        stem = name.removesuffix(suffix)
        # «Моника» and «Доминик» are names in their own right, so only the clearest suffixes apply to those.
        if stem == name or len(stem) < 2 or (suffix in ("ик", "ек", "ок") and dictionary_entries(name)):
            continue
        for base in (stem + "я", stem + "а", stem, stem + "ь", stem + "й"):
            if base in table:
                found |= table[base]
            elif (base in _common_names() and len(suffix) > 3) or _is_plain_pet_form(name, base):
                found.add(base)
        if found:
            break
    return frozenset(found) or _NONE


def _is_plain_pet_form(name: str, base: str) -> bool:
    """«Марьянка» is no name by itself, and «Марьяна» is a long one."""
    is_listed = (FIRST, "fem") in dictionary_entries(base) and not dictionary_entries(name)
    return is_listed and len(base) > 5 and base.endswith("а")


def is_pet_name(first: str) -> bool:
    """Whether a first name only stands for another: «Катя», but not «Екатерина»."""
    return bool(formal := formal_names(first)) and first not in formal


@lru_cache(maxsize=CACHE_SIZE // 4)
def patronymic_stem(patronymic: str) -> tuple[str, bool]:
    """What the full and spoken forms of a patronymic share, and whether that is a known man's name."""
    stem = _stem(patronymic)
    known = any((FIRST, "masc") in dictionary_entries(father) for father in _fathers(stem))
    return stem.rstrip("ьие"), known and stem != patronymic


def is_common_patronymic(word: str) -> bool:
    """Whether the word is the patronymic of a common man's name."""
    stem = _stem(word)
    formal = (father for father in _fathers(stem) if father in formal_names(father) or father in _common_names())
    return stem != word and any("masc" in common_genders(father) for father in formal)


def _stem(patronymic: str) -> str:
    stem = re.sub("(?:[ое]вич|[ое]вна|инична|ична|ыч|ич|вна|(?<=н)на)$", "", patronymic)
    return word_labels("spoken_patronymics").get(stem, [stem])[0]


def _fathers(stem: str) -> list[str]:
    irregular = word_labels("name_stems").get(stem, [stem])[0]
    return [irregular, *(stem.rstrip("ь") + ending for ending in ("й", "ий", "ей", "ь", "а", "ья"))]
