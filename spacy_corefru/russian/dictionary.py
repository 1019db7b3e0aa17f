"""Looking words up in pymorphy3's dictionary. Forms are in lower case."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

import pymorphy3

CACHE_SIZE = 2**16
LONGEST_WORD = 40
RUSSIAN = re.compile(r"[а-яё]+(?:['-][а-яё]+)*")
SPECIAL_CASES = {"gen2": "gent", "acc2": "accs", "loc2": "loct", "voct": "nomn"}


class Entry(NamedTuple):
    """What is said of a form: its likeliest lemma, and the tag and score of each reading."""

    lemma: str
    tags: tuple[str, ...]
    scores: tuple[float, ...]
    known: bool
    """False for a guess from the ending."""


@cache
def analyzer() -> pymorphy3.MorphAnalyzer:
    """The one that the process shares."""
    # Plain tuples are faster than `Parse` objects: (form, tag, lemma, score, methods).
    return pymorphy3.MorphAnalyzer(lang="ru", result_type=None)


def parses(form: str) -> list[tuple[Any, ...]]:
    """The dictionary's readings of a form, likeliest first; guesses if it lacks the word."""
    return analyzer().parse(form) if len(form) <= LONGEST_WORD and RUSSIAN.fullmatch(form) else []


@lru_cache(maxsize=256)
def is_known(form: str) -> bool:
    """Whether the dictionary lists this form."""
    return analyzer().word_is_known(form)


def main_case(tag: Any) -> str | None:
    """The case, with the minor ones («в лесу», «чаю») counted as their main case."""
    case = tag.case and str(tag.case)
    return SPECIAL_CASES.get(case, case)


def look_up(form: str) -> Entry | None:
    """A summary of `parses`. A lone letter has more readings than the listed ones: it may be an initial."""
    if len(form) > 1 and (entry := listed_entry(form)):
        return entry
    if not (readings := parses(form)):
        return None
    _, tags, lemmas, scores, methods = zip(*readings, strict=True)
    known = len(methods[0]) == 1 and type(methods[0][0][0]).__name__ == "DictionaryAnalyzer"
    return Entry(lemmas[0], tuple(map(str, tags)), scores, known)


def listed_entry(form: str) -> Entry | None:
    """Reads the dictionary's tables, in a third of the time that `parses` takes to build a lemma for each reading."""
    if len(form) > LONGEST_WORD or not RUSSIAN.fullmatch(form):
        return None
    morph = analyzer()
    spellings = morph.dictionary.words.similar_items(form, morph.char_substitutes)
    if not spellings:
        return None
    places = [(paradigm, index, spelling) for spelling, own in spellings for paradigm, index in own]
    tags = tuple([_tag(paradigm, index) for paradigm, index, _ in places])
    scores, best = (1 / len(tags),) * len(tags), 0
    if len(tags) > 1 and (seen := dict(morph.prob_estimator.p_t_given_w.items(form + ":"))):
        counted = tuple([seen.get(f"{form}:{tag}", 0) / 1e6 for tag in tags])
        if any(counted):
            scores, best = counted, counted.index(max(counted))
    return Entry(morph.dictionary.build_normal_form(*places[best]), tags, scores, True)


@lru_cache(maxsize=CACHE_SIZE // 2)
def _tag(paradigm: int, index: int) -> str:
    return str(analyzer().dictionary.build_tag_info(paradigm, index))


@cache
def grammemes(tag: str) -> frozenset[str]:
    """Those of a tag, with the minor cases counted as their main ones."""
    return frozenset(SPECIAL_CASES.get(grammeme, grammeme) for grammeme in re.split("[ ,]", tag))
