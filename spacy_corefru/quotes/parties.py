"""Roles that a document assigns. After «истец Лыкова» or «далее — Продавец», the word means that party throughout."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..anaphora.candidates import Named
from ..russian.dictionary import analyzer, parses
from ..russian.lexicon import default_lexicon, listed
from ..russian.morphology import CASE_NAMES, CASES
from ..russian.spelling import fold
from ..russian.word_lists import word_labels, word_list
from ..text.text import Text

LONGEST_PARTICULARS = 60
"""The most words between a name and its «далее»: a date of birth, a passport, an address."""
_SOMEONE_ELSE = ("другой", "второй", "третий", "каждый", "любой", "один", "иной", "новый", "надлежащий")
_SUES, _SUIT = ("подать", "обратиться", "предъявить"), ("суд", "иск", "исковой")
_ADJECTIVE_ENDINGS = {
    "masc": "ый ий ого его ому ему ым им ом ем",
    "fem": "ая ой ей ую",
    "plur": "ые ие ых их ыми ими",
}


class _Form(NamedTuple):
    role: str
    is_court: bool
    is_adjective: bool
    shows: str
    """"masc", "fem" or "plur"; or nothing for a noun that fits anyone, as «истец» does."""


@cache
def _forms() -> dict[str, _Form]:
    forms: dict[str, _Form] = {}
    for word, labels in word_labels("parties").items():
        role, is_court = (labels[1], True) if labels[0] == "court" else (word, False)
        if word.endswith("-"):
            shown = {word[:-1] + own: key for key, endings in _ADJECTIVE_ENDINGS.items() for own in endings.split()}
        else:
            lexeme = analyzer().get_lexeme(next(parse for parse in parses(word) if "nomn" in parse[1]))
            # The singulars come last, and so keep a form that both numbers have.
            shown = {fold(form): "plur" for form, *_ in lexeme}
            shown |= {fold(form): "fem" * ("femn" in tag) for form, tag, *_ in lexeme if "sing" in tag}
        forms |= {form: _Form(role, is_court, word.endswith("-"), shows) for form, shows in shown.items()}
    return forms


def find_parties(text: Text, names: Sequence[Named]) -> dict[int, int | None]:
    """The person of each word that is an assigned role, or `None` if it means a company or «другой ответчик».

    A role of several parties («ответчики») is left out.
    """
    uses = {word: _forms()[text.key(word)] for word in np.flatnonzero(text.is_any(*_forms())).tolist()}
    if not uses:
        return {}
    by_start, ends = {name.start: name for name in names}, [name.end for name in names]
    bearers: dict[str, set[int | None]] = defaultdict(set)
    for word, form in uses.items():
        if _is_defined(text, word):
            place = bisect_left(ends, word + 1)
            bearers[form.role].add(_defined_person(text, word, names[place - 1] if place else None))
        elif form.is_court and form.shows != "plur":
            bearers[form.role].update(_attached(text, word, by_start))
    for role, person in _litigants(text, names):
        bearers[role].add(person)
    shared = {form.role for form in uses.values() if form.is_court and form.shows == "plur"}
    sole = {role: next(iter(own)) for role, own in bearers.items() if len(own) == 1 and role not in shared}
    genders = {name.person: name.gender for name in names}
    parties: dict[int, int | None] = {}
    for word, form in (use for use in uses.items() if bearers.get(use[1].role) and _stands_alone(text, *use, by_start)):
        person = sole.get(form.role)
        if (
            word
            and text.words[word - 1].lemma in _SOMEONE_ELSE
            or form.shows not in ("", genders.get(person) or form.shows)
        ):
            parties[word] = None
        elif form.role in sole and form.shows != "plur":
            parties[word] = person
    return parties


def _is_company(text: Text, word: int) -> bool:
    return listed(text.words[word], default_lexicon().organisations)


def _is_defined(text: Text, word: int) -> bool:
    """«далее — Продавец», «именуемая в дальнейшем „Арендатор“», «далее по тексту именуемый Заказчик»."""
    before = [text.key(i) for i in range(max(word - 7, 0), word) if not text.words[i].may_be("mark")][-3:]
    has_mark = word > 0 and text.words[word - 1].may_be("mark")
    is_named = any(key.startswith("именуем") for key in before)
    return is_named or (
        has_mark and "далее" in before and before[-1] in ("далее", "тексту") and text.key(word - 1) != ","
    )


def _defined_person(text: Text, word: int, name: Named | None) -> int | None:
    """The one last named, unless a company is meant, or the person only signs for one: «в лице директора Котова»."""
    if (
        name is None
        or word - name.end > LONGEST_PARTICULARS
        or "лице" in map(text.key, range(name.start - 8, name.start))
    ):
        return None
    between = range(name.end, word)
    has_company = any(_is_company(text, i) or (text.key(i) == '"' and i < word - 1) for i in between)
    is_other_clause = any(
        text.speech.finite[i] or text.key(i) in _forms() or text.key(i) == "именуемое" for i in between
    )
    return None if has_company or is_other_clause else name.person


def _attached(text: Text, word: int, names: dict[int, Named]) -> Iterator[int | None]:
    """The party that follows its role. In «представителя истца Котова» the name may be either's."""
    after = word + 1 + (text.key(word + 1) in ("-", ":"))
    if after < len(text) and _is_company(text, after):
        yield None
    elif _agrees(text, word, names.get(after)) and not (word and text.words[word - 1].lemma in word_list("kinship")):
        yield names[after].person


def _agrees(text: Text, word: int, name: Named | None) -> bool:
    return name is not None and (name.case is None or text.words[word].may_be(CASES[CASE_NAMES.index(name.case)]))


def _litigants(text: Text, names: Sequence[Named]) -> Iterator[tuple[str, int | None]]:
    """«Котов обратился в суд с иском к Рогову», «по иску Котова»."""
    for name in names:
        after = [word.lemma for word in text.words[name.end : name.end + 5]]
        before = text.key(name.start - 2), text.key(name.start - 1)
        if before == ("по", "иску") or (
            name.case == "nom" and after[:1] and after[0] in _SUES and set(after) & set(_SUIT)
        ):
            yield "истец", name.person
        elif before in (("иском", "к"), ("иск", "к")):
            yield "ответчик", name.person
            if text.key(name.end) in (",", "и") and name.end + 1 < len(text) and text.words[name.end + 1].capitalised:
                yield "ответчик", None


def _stands_alone(text: Text, word: int, form: _Form, names: dict[int, Named]) -> bool:
    """Not so in «истец Котов» and «Рогов, осуждённый за кражу»."""
    if _agrees(text, word, names.get(word + 1)):
        return False
    is_attribute = word + 1 < len(text) and text.words[word + 1].may_be("anim") and word + 1 not in names
    return not form.is_adjective or not (text.key(word - 1) == "," or is_attribute)
