"""Putting common nouns and their adjectives into a case, and fitting a preposition to the next word."""

import re
from typing import Any

from .dictionary import analyzer, main_case, parses
from .morphology import CLASSES
from .spelling import shared_length
from .word_lists import word_list

_STYLES = {"Arch", "Infr", "Slng", "Erro", "Dist", "Abbr", "V-oy", "V-ey", "V-be", "V-bi", "V-en", "V-ie"}
# The spellings of a preposition, its long one, and how the words start that call for that.
_LONG_FORMS = {
    "о": (("о", "об", "обо"), "об", "[аиоуыэaeio]"),
    "с": (("с", "со"), "со", "[сзшж][^аеёиоуыэюяь]|щ|льв"),
    "в": (("в", "во"), "во", "[вф][^аеёиоуыэюяь]|льв"),
    "к": (("к", "ко"), "ко", "льв|втор|всем"),
}


def fit_preposition(preposition: str, following: str) -> str:
    """«о» becomes «об» before «Анне», and «с» becomes «со» before «Станиславом». Other words stay."""
    for short, (forms, long, pattern) in _LONG_FORMS.items():
        if preposition.lower() in forms:
            return like(preposition, long if re.match(pattern, following.lower().lstrip('«"„“')) else short)
    return preposition


def like(model: str, word: str) -> str:
    """A lower-case word with the capitals of another, and its spelling where they are alike."""
    shared = shared_length(model, word)
    return model[:shared] + (word[shared:].upper() if len(model) > 1 and model.isupper() else word[shared:])


def noun_reading(form: str, agrees: int) -> Any | None:
    """The likeliest reading of a word as a noun in one of these classes, else as an adjective used as one."""
    fitting = [
        parse
        for parse in parses(form.lower())
        if any(agrees >> bit & 1 and _in_class(parse[1], name) for bit, name in enumerate(CLASSES))
    ]
    nouns = [parse for parse in fitting if parse[1].POS == "NOUN"]
    return next(iter(nouns or [parse for parse in fitting if parse[1].POS in ("ADJF", "PRTF")]), None)


def _in_class(tag: Any, name: str) -> bool:
    return "plur" in tag if name == "plur" else "sing" in tag and (name in tag or ("ms-f" in tag and name != "neut"))


def adjective_reading(form: str, noun: str, head: Any) -> Any | None:
    """A word's reading as an adjective that agrees with the noun after it. «Этот» and «свой» do not count."""
    cases = {
        main_case(parse[1])
        for parse in parses(noun.lower())
        if parse[2] == head[2] and parse[1].number == head[1].number
    }
    readings = parses(form.lower())
    if not readings or readings[0][1].POS not in ("ADJF", "PRTF") or "Apro" in readings[0][1]:
        return None
    for parse in readings:
        tag = parse[1]
        gender_fits = "plur" in tag or tag.gender == head[1].gender or "ms-f" in head[1]
        if tag.POS == "ADJF" and tag.number == head[1].number and gender_fits and main_case(tag) in cases:
            return parse
    return None


def inflect(written: str, parse: Any, case: str, animate: bool, locative: bool = False) -> str | None:
    """The word in another case. `locative` prefers the form after «в» and «на»: «в лесу»."""
    tag = parse[1]
    if "Fixd" in tag:
        return written
    kept = {"Supr", "actv", "pssv", "past", "pres"}
    for wanted in ("loc2", case) if locative and parse[2] in word_list("nouns", "second locative") else (case,):
        for form, other, *_ in analyzer().get_lexeme(parse):
            same = (other.POS, other.number, other.gender) == (tag.POS, tag.number, tag.gender)
            same &= other.grammemes & kept == tag.grammemes & kept and not (other.grammemes - tag.grammemes) & _STYLES
            if same and wanted in other and (other.POS == "NOUN" or ("inan" if animate else "anim") not in other):
                return like(written, form)
    return None
