"""How the parts of two names relate, and when two names cannot be one person's."""

import re
from functools import lru_cache

import Levenshtein

from ..names.pieces import SMALL_WORDS
from ..names.record import Form
from ..russian.dictionary import CACHE_SIZE
from ..russian.diminutives import formal_names, patronymic_stem

IDENTICAL, VARIANT, RELAXED, INITIAL, MISSING, MISMATCH = RELATIONS = (
    "identical",
    "variant",
    "relaxed",
    "initial",
    "missing",
    "mismatch",
)
PARTS = ("first", "patronymic", "last")
RELAXED_EDITS = 3


def is_initial(part: str) -> bool:
    """Whether a part of a name is just «А.»."""
    return part.endswith(".") and " " not in part


def published_relation(one: str, other: str, part: str) -> str:
    """The five values of the published method."""
    if not one or not other:
        return MISSING
    if one == other:
        return IDENTICAL
    if is_initial(one) or is_initial(other):
        return (
            INITIAL
            if one.startswith(other[:-1]) and is_initial(other) or other.startswith(one[:-1]) and is_initial(one)
            else MISMATCH
        )
    inside = part == "first" and (one in other or other in one)
    return RELAXED if inside or Levenshtein.distance(one, other) <= RELAXED_EDITS else MISMATCH


@lru_cache(maxsize=CACHE_SIZE)
def relation(one: str, other: str, part: str) -> str:
    """The published values, and VARIANT for two shapes of one name, which no count of edits can tell."""
    published = published_relation(one, other, part)
    if published not in (RELAXED, MISMATCH):
        return published
    if is_initial(one) or is_initial(other):
        # «Саша» may sign as «А.»
        letters, name = (one, other) if is_initial(one) else (other, one)
        fits = part == "first" and any(formal.startswith(letters[:-1]) for formal in formal_names(name))
        return INITIAL if fits else published
    mine, theirs = keys(one, part), keys(other, part)
    if len(mine) == len(theirs):
        return VARIANT if all(a & b for a, b in zip(mine, theirs, strict=True)) else published
    # «Анна» for «Анна Мария», «Маркес» for «Гарсиа Маркес».
    short, long = sorted((mine, theirs), key=len)
    fits = len(short) == 1 and bool(short[0] & long[0] or (part == "last" and short[0] & long[-1]))
    return VARIANT if fits else published


@lru_cache(maxsize=CACHE_SIZE // 4)
def keys(text: str, part: str) -> tuple[frozenset[str], ...]:
    """For each word of a name part, the keys that its other shapes share with it."""
    words = re.split("[ -]", text)
    words = [word for word in words if word not in SMALL_WORDS] or words
    if part == "first":
        return tuple(frozenset(map(_spelling, {word} | formal_names(word))) for word in words)
    if part == "patronymic":
        return tuple(frozenset({patronymic_stem(word)[0]}) for word in words)
    return tuple(frozenset({_spelling(word)}) for word in words)


def _spelling(word: str) -> str:
    """Foreign names are transcribed in several ways: «Мэй» and «Мей», «Хиллари» and «Хилари»."""
    if re.search("(?:ов|ев|ин|ск)(?:а|ий|ая)?$", word):
        return word
    word = word.replace("э", "е").replace("'", "")
    return re.sub(r"(.)\1", r"\1", word) if len(word) > 5 else word


def relations(one: Form, other: Form) -> tuple[str, ...]:
    """The `relation` of each of `PARTS`."""
    return tuple(relation(one[i], other[i], part) for i, part in enumerate(PARTS))


def contradicts(one: Form, other: Form) -> bool:
    """Near spellings are different people («Петров», «Ветров»), and so are a father and his son."""
    if one.gender and other.gender and one.gender != other.gender:
        return True
    if one.suffix and other.suffix and one.suffix != other.suffix:
        return True
    # «Пётр I» is not «Пётр Демидов».
    for monarch, commoner in ((one, other), (other, one)):
        if monarch.suffix[:1] in ("i", "v", "x") and not monarch.last and commoner.last and not commoner.suffix:
            return True
    return any(one[i] and other[i] and relation(one[i], other[i], PARTS[i]) in (RELAXED, MISMATCH) for i in (2, 0, 1))


def shares_a_name(one: Form, other: Form) -> bool:
    """Whether they have a whole word in common; initials say too little, unless they are all that both have."""
    related = zip(relations(one, other), one, strict=False)
    shared = any(value in (IDENTICAL, VARIANT) and not is_initial(part) for value, part in related)
    return shared or (one[:3] == other[:3] and any(one[:3])) or nickname_matches(one, other)


def nickname_matches(one: Form, other: Form) -> bool:
    """A nickname on its own is often read as a surname: «Скала» after «Дуэйн „Скала“ Джонсон»."""
    return any(a.nickname and a.nickname in (b.nickname, b.last, b.first) for a, b in ((one, other), (other, one)))


def within(short: Form, full: Form) -> bool:
    """Whether `short` says nothing that `full` does not, given that they do not contradict."""
    for mine, theirs in zip(short[:5], full[:5], strict=True):
        if mine and (not theirs or (is_initial(theirs) and not is_initial(mine))):
            return False
    # «Остерман-Толстой» says more than «Толстой».
    return not short.last or len(keys(short.last, "last")) <= len(keys(full.last, "last"))
