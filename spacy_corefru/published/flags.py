"""The morphological flags that the context rules match on."""

import re
from functools import lru_cache

from ..names.descriptors import address_before
from ..names.pieces import PARTICLES
from ..russian.declension import possible_lemmas
from ..russian.dictionary import CACHE_SIZE, is_known
from ..russian.lexicon import Lexicon, listed
from ..russian.morphology import Word
from ..russian.word_lists import word_list
from ..text.text import Text

_SPEECH_MARKS = ('"', "-", ":", "(")
_INITIALS = re.compile(r"(?:[А-ЯЁ]\.){1,3}|Дж\.?|[А-ЯЁ]")


def flag_words(text: Text, lexicon: Lexicon) -> list[set[str]]:
    """The flags of each word.

    `name` is a capitalised word that the dictionary knows as a name, and `first` one that is a first name.
    `candidate` is one for the rules to judge: unknown, or a common word with a capital in mid-sentence.
    """
    flags = []
    for i, word in enumerate(text.words):
        own = set(_word_flags(word))
        opening = text.sentence_start[i] or text.key(i - 1) in _SPEECH_MARKS
        if "capital" in own and listed(word, lexicon.stop):
            own -= {"capital", "name", "first"}
        elif (
            "capital" in own and not own & {"name", "initial"} and ("unknown" in own or not opening or "homonym" in own)
        ):
            own.add("candidate")
        if opening and "homonym" in own:
            own.add("doubtful")
        if "capital" not in own or (opening and "homonym" not in own):
            own |= {
                flag
                for flag, words in (("place", lexicon.places), ("org", lexicon.organisations))
                if listed(word, words)
            }
        if i + 1 < len(text) and text.words[i + 1].capitalised and address_before(text, i + 1, lexicon):
            own.add("address")
        if text.new_line[i]:
            own.add("newline")
        flags.append(own)
    return flags


@lru_cache(maxsize=CACHE_SIZE // 4)
def _word_flags(word: Word) -> frozenset[str]:
    known = word.may_be("known")
    as_name = min(word.chance("Name") + word.chance("Surn") + word.chance("Patr"), 1) * known
    capital = word.capitalised and not word.may_be("latin") and not word.may_be("upper")
    suffixed = capital and _has_surname_suffix(word.key)
    common = known and not (capital and (suffixed or as_name > 0.5 or word.may_be("Geox") or word.may_be("Orgn")))
    flags = {
        "capital": capital,
        "proper": word.capitalised,
        "latin": word.capitalised and word.may_be("latin") and not word.may_be("upper"),
        "unknown": not known,
        "name": capital
        and not word.may_be("letter")
        and (as_name > 0.6 and not word.may_be("Geox") or _with_initials(word)),
        "first": capital and known and word.may_be("Name") and as_name > 0.2 and not suffixed,
        "homonym": capital and as_name > 0 and word.chance("PREP") + word.chance("CONJ") + word.chance("PRCL") < 0.3,
        "geo": known and word.may_be("Geox") and word.capitalised and as_name < 0.3,
        "brand": known and word.chance("Orgn") + word.chance("Trad") > 0.5,
        "initial": bool(_INITIALS.fullmatch(word.text)) and (len(word.text) > 1 or word.text not in "ВКСОУАИЯ"),
        "adjective": common and word.chance("ADJF") > 0.5,
        "common": common and as_name == 0,
        "animate": common and word.chance("NOUN") > 0.4 and word.chance("anim") > 0.4 and word.may_be("sing"),
        "inanimate": common and word.chance("NOUN") > 0.5 and word.chance("inan") > 0.6,
        "genitive": word.may_be("gent") and word.chance("NOUN") + word.chance("ADJF") > 0.5,
        "verb": word.chance("VERB") > 0.5 and word.may_be("sing") and not word.may_be("neut"),
        "speech": word.may_be("sing") and word.lemma in word_list("verbs", "speech"),
        "compass": word.lemma in word_list("places", "compass"),
        "in": word.key in ("в", "во"),
        "and": word.key == "и",
        "comma": word.key == ",",
        "hyphen": word.text == "-",
        "quote": word.key == '"',
        "bracket": word.key == "(",
        "particle": word.key in PARTICLES - {"да"},
        "georgian": word.key.endswith(("швили", "дзе")),
        "suffixed": suffixed,
    }
    return frozenset(flag for flag, on in flags.items() if on)


def _with_initials(word: Word) -> bool:
    """«А.С.Пушкин» is one token."""
    return bool(re.match(r"(?:[А-ЯЁ]\.){1,2}[А-ЯЁ][а-яё]", word.text))


def _has_surname_suffix(form: str) -> bool:
    """«Котов» and «Сомова» are surnames, though the dictionary reads them as cats and catfish."""
    pattern = "..[ое]в$" if is_known(form) else "..(?:[ое]в|енко|[сц]кий)$"
    return any(re.search(pattern, lemma) for lemma in possible_lemmas(form))
