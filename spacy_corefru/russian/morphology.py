"""What the dictionary says about a word form, cached and packed for array code."""

import re
import struct
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any
from zlib import crc32

import numpy as np
import pymorphy3

from .spelling import clean, fold, is_latin

CACHE_SIZE = 2**16
LONGEST_WORD = 40

CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
CLASSES = ("masc", "femn", "neut", "plur")
"""What a pronoun or a past verb agrees in: a gender in the singular, or the plural."""
GRAMMEMES = (
    *("NOUN", "ADJF", "ADJS", "COMP", "VERB", "INFN", "PRTF", "PRTS", "GRND", "NUMR", "ADVB", "NPRO"),
    *("PRED", "PREP", "CONJ", "PRCL", "INTJ", "anim", "inan", "sing", "ms-f", "Fixd", "Sgtm", "Pltm"),
    *("Name", "Surn", "Patr", "Geox", "Orgn", "Trad", "Abbr", "Apro", "Anum", "Poss", "Subx", "Prnt"),
    *("tran", "perf", "past", "pres", "futr", "impr", "pssv", "1per", "2per", "3per", "Impe"),
    *CASES,
    *CLASSES,
)
CELLS = tuple(f"{case} {group}" for case in CASES for group in CLASSES)
SHAPES = ("known", "title", "upper", "lower", "letter", "latin", "digit", "mark", "dotted", "roman")
TRAITS = {name: i for i, name in enumerate((*GRAMMEMES, *CELLS, *SHAPES))}
CODES = ("form", "lemma", "stem", "suffix3", "suffix2", "prefix")

_SPECIAL_CASES = {"gen2": "gent", "acc2": "accs", "loc2": "loct", "voct": "nomn"}
_RUSSIAN = re.compile(r"[а-яё]+(?:['-][а-яё]+)*")
_ENDING = re.compile(r"(?<=...)(?:ого|его|ому|ему|ыми|ами|[ыи][мйх]|[ое][мйю]|ая|ую|[аяуюеыиьй])$")
# People type one quotation mark or dash for another, so the networks are not told which it was.
_MARKS = (
    dict.fromkeys(["«", "»", "“", "”", "„", "‟", "''", "<<", ">>"], '"')
    | dict.fromkeys(["–", "—", "―", "−", "‒", "--", "---"], "-")
    | {"…": "..."}
)


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """As written, less invisible characters."""
    key: str
    lemma: str
    traits: bytes
    """For each of `TRAITS`, the square root of its probability, from 0 to 255."""
    codes: bytes
    """For each of `CODES`, a 32-bit hash."""

    def may_be(self, trait: str) -> bool:
        return self.traits[TRAITS[trait]] > 0

    def chance(self, trait: str) -> float:
        return (self.traits[TRAITS[trait]] / 255) ** 2

    @property
    def capitalised(self) -> bool:
        return self.text[:1].isupper()


@cache
def analyzer() -> pymorphy3.MorphAnalyzer:
    # Plain tuples are faster than `Parse` objects: (form, tag, lemma, score, methods).
    return pymorphy3.MorphAnalyzer(lang="ru", result_type=None)


def parses(form: str) -> list[tuple[Any, ...]]:
    """The dictionary's readings of a lower-case form, likeliest first; guesses if it lacks the word."""
    return analyzer().parse(form) if len(form) <= LONGEST_WORD and _RUSSIAN.fullmatch(form) else []


def in_dictionary(parse: tuple[Any, ...]) -> bool:
    return len(parse[4]) == 1 and type(parse[4][0][0]).__name__ == "DictionaryAnalyzer"


def main_case(tag: Any) -> str | None:
    """The case, with the minor ones («в лесу», «чаю») counted as their main case."""
    case = tag.case and str(tag.case)
    return _SPECIAL_CASES.get(case, case)


def code(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


@lru_cache(maxsize=CACHE_SIZE)
def analyse(token: str) -> Word:
    text = clean(token[: 4 * LONGEST_WORD]).strip()
    # A signature comes as one token with its line: «____/Лапина». So does a footnote: «Пушкин[1».
    text = text.strip("/\\|_*").split("[")[0] or text if any(map(str.isalpha, text)) else text
    # «В.Путин» is a single token, and is read as the word in it.
    inner = max(_RUSSIAN.findall(text.lower()), key=len, default="")
    form = inner if len(inner) > 2 else text.lower()
    key = _MARKS.get(form) or fold(form)
    lemma, grammar = _grammar(form.replace("ё", "е"))
    shape = (
        text[:1].isupper(),
        len(text) > 1 and text.isupper(),
        text.islower(),
        len(text.rstrip(".")) == 1 and text[0].isalpha(),
        is_latin(text),
        text[:1].isdigit(),
        not any(map(str.isalnum, text)),
        "." in text and text[0].isalpha(),
        bool(text) and not text.strip("IVX."),
    )
    hashed = "0" * min(len(key), 5) if key.isdigit() else key
    parts = (hashed, lemma or hashed, _ENDING.sub("", key), "3" + key[-3:], "2" + key[-2:], "^" + key[:3])
    traits = grammar + bytes(255 * flag for flag in shape)
    return Word(text, key, lemma or key, traits, struct.pack("<6I", *map(code, parts)))


@lru_cache(maxsize=CACHE_SIZE)
def _grammar(form: str) -> tuple[str, bytes]:
    readings = parses(form)
    if not readings:
        return "", bytes(len(GRAMMEMES) + len(CELLS) + 1)
    traits = _mixture(tuple((str(reading[1]), round(reading[3], 3)) for reading in readings))
    return fold(readings[0][2]), traits + bytes([255 * in_dictionary(readings[0])])


@lru_cache(maxsize=CACHE_SIZE // 4)
def _mixture(readings: tuple[tuple[str, float], ...]) -> bytes:
    """Most words share their list of tags and scores with many others, so this is cached apart."""
    scores = np.array([score for _, score in readings]) + 1e-4
    chances = scores @ np.array([_tag_traits(tag) for tag, _ in readings]) / scores.sum()
    return np.ceil(np.sqrt(chances.clip(0, 1)) * 254.9).astype("uint8").tobytes()


@cache
def _tag_traits(tag: str) -> np.ndarray:
    grammemes = {_SPECIAL_CASES.get(grammeme, grammeme) for grammeme in re.split("[ ,]", tag)}
    if "plur" in grammemes:
        grammemes -= {"masc", "femn", "neut"}
    elif "ms-f" in grammemes:
        grammemes |= {"masc", "femn"}
    cells = [grammemes.issuperset(cell.split()) for cell in CELLS]
    return np.array([*(grammeme in grammemes for grammeme in GRAMMEMES), *cells], dtype="float64")
