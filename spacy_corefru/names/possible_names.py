"""The words that could be a name, or part of one. The tagger spends no time far from them."""

import re

import numpy as np

from ..russian.morphology import CELLS, TRAITS, Word
from ..text.text import Text
from .pieces import PARTICLES

_SURNAME_ENDING = re.compile("..(?:[ое]в|ин|[сц]к)(?:|а|у|е|ы[мх]?|о[йм]|ий|ая|ого|ому|им|ую)$")
_CELLS = slice(TRAITS[CELLS[0]], TRAITS[CELLS[-1]] + 1)
_LONGEST_ACRONYM = 4


def possible_names(text: Text) -> np.ndarray:
    """The indexes of the words that could be in a name. In a text of one letter case, any could."""
    title = text.has("title")
    if not text.has_capitals or not text.has("lower").any():
        return np.arange(len(text))
    listed = text.has("Name", 0.05) | text.has("Surn", 0.05) | text.has("Patr", 0.05)
    unusual = listed | ~(text.has("known") | text.has("mark") | text.has("digit"))
    # «Мороз» and «Серена» may be names anywhere in a text that has «Виктор Мороз» or «Серена Уильямс».
    by_name = title & text.previous(title & unusual)
    by_name[:-1] |= title[:-1] & (title & listed)[1:] & ~text.has("Geox", 0.9)[:-1]
    found = title & (by_name | text.elsewhere(by_name))
    for i in ((title | unusual) & ~found).nonzero()[0].tolist():
        found[i] = _may_be_name(text, i) if title[i] else _may_be_small_name(text.words[i])
    # So may «Лебедь» at the start of a sentence, in a text that has «депутат Лебедь».
    return (found | (title & text.elsewhere(found & title & ~text.sentence_start))).nonzero()[0]


def _name_chance(word: Word) -> float:
    return word.chance("Name") + word.chance("Surn") + word.chance("Patr")


def _may_be_small_name(word: Word) -> bool:
    """People leave capitals out of messages: «Привет, это вася»."""
    unknown = not word.may_be("known") and not word.may_be("latin") and word.key.isalpha() and len(word.key) > 3
    return unknown or _name_chance(word) > 0.5


def _may_be_name(text: Text, i: int) -> bool:
    word = text.words[i]
    if word.may_be("dotted") and not word.may_be("known"):
        return True  # «А.», «А.В.»
    if word.key == "фио" or (word.may_be("upper") and len(word.text) == 3 and _is_masked_name(text, i)):
        return True
    if word.may_be("letter"):
        return not text.sentence_start[i]
    if _name_chance(word) > 0.05 or text.key(i - 1) in PARTICLES or (text.key(i - 1) == "-" and text.glued[i]):
        return True  # «де Голль», «ас-Сиси»
    if not word.may_be("known"):
        return not word.may_be("upper") or (len(word.key) > _LONGEST_ACRONYM and word.key.isalpha())
    if _is_attribute(text, i):
        return False
    if _SURNAME_ENDING.search(word.key):
        return True  # The dictionary has «Котов» as a form of «кот», and «Ливанов» as one of «Ливан».
    if text.sentence_start[i] or text.key(i - 1) in ('"', "-", ":") and not word.may_be("anim"):
        return False
    # «Стефани» and «Орёл» are towns to the dictionary, but not in «дочь Стефани» and «по его словам, Орёл».
    after_person = text.words[i - 1].mostly("anim") or text.key(i - 1) == ","
    place = word.chance("Geox") * (not (after_person and word.may_be("nomn")))
    thing = place + word.chance("Orgn") + word.chance("Abbr") > 0.9 or word.may_be("upper")
    nominal = word.may_be("NOUN") or word.often("ADJF", "ADJS")
    return nominal and not thing and not (_is_attribute(text, i - 1) and text.words[i - 1].capitalised)


def _is_masked_name(text: Text, i: int) -> bool:
    """Whether three capitals may be the initials that a court leaves of a name: «свидетель КЛМ показала»."""
    word, after = text.words[i], text.words[min(i + 1, len(text) - 1)]
    has_subject = after.mostly("VERB") and after.mostly("masc", "femn")
    return not word.may_be("Geox") and (has_subject or (text.words[i - 1].mostly("anim") and not word.may_be("known")))


def _is_attribute(text: Text, i: int) -> bool:
    """Whether it is an adjective that agrees with the thing after it: «Российской Федерации», «Красный флот»."""
    if not 0 <= i < len(text) - 1 or not text.words[i].mostly("ADJF"):
        return False
    word, after = text.words[i : i + 2]
    return not after.mostly("anim") and any(map(min, word.traits[_CELLS], after.traits[_CELLS]))
