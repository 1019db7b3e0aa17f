"""What the dictionary says about a word form, cached and packed for array code."""

import re
import struct
from dataclasses import dataclass
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from .dictionary import CACHE_SIZE, LONGEST_WORD, RUSSIAN, grammemes, look_up
from .spelling import clean, fold, is_latin

CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
CASE_NAMES = ("nom", "gen", "dat", "acc", "ins", "loc")
"""The same cases as users see them."""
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
MOSTLY, OFTEN = 0.5, 0.3

_USUAL_WORD = re.compile("[А-ЯЁа-яё][а-яё]{2,40}")
_NO_GRAMMAR = bytes(len(GRAMMEMES) + len(CELLS) + 1)
_LEVELS = (np.arange(255) / 254.9) ** 2
_CHANCES = [(level / 255) ** 2 for level in range(256)]
_ENDING = re.compile(r"(?<=...)(?:ого|его|ому|ему|ыми|ами|[ыи][мйх]|[ое][мйю]|ая|ую|[аяуюеыиьй])$")
# People type one quotation mark or dash for another, so the networks are not told which it was.
_MARKS = (
    dict.fromkeys(["«", "»", "“", "”", "„", "‟", "''", "<<", ">>"], '"')
    | dict.fromkeys(["–", "—", "―", "−", "‒", "--", "---"], "-")
    | {"…": "..."}
)


@dataclass(slots=True, eq=False)
class Word:
    """Cached and shared, so never changed. It is not frozen only because that is slow to build."""

    text: str
    """As written, less invisible characters."""
    key: str
    lemma: str
    traits: bytes
    """For each of `TRAITS`, the square root of its probability, from 0 to 255."""
    codes: bytes
    """For each of `CODES`, a 32-bit hash."""
    capitalised: bool
    """Whether its first letter is a capital."""

    def may_be(self, trait: str) -> bool:
        """Whether any reading has this one of `TRAITS`."""
        return self.traits[TRAITS[trait]] > 0

    def chance(self, trait: str) -> float:
        """The probability of one of `TRAITS`."""
        return _CHANCES[self.traits[TRAITS[trait]]]

    def mostly(self, trait: str, *others: str) -> bool:
        """Whether it has one of these traits more often than not. They must exclude each other."""
        return _CHANCES[self.traits[TRAITS[trait]]] + (sum(map(self.chance, others)) if others else 0) > MOSTLY

    def often(self, trait: str, *others: str) -> bool:
        """The same for a reading that is not rare, though it may not be the usual one."""
        return _CHANCES[self.traits[TRAITS[trait]]] + (sum(map(self.chance, others)) if others else 0) > OFTEN

    @property
    def stem(self) -> str:
        """The key less its case ending."""
        return _stem(self.key)


def code(text: str) -> int:
    """A 32-bit hash that is the same in every process."""
    return crc32(text.encode("utf-8", "replace"))


@lru_cache(maxsize=CACHE_SIZE)
def analyse(token: str) -> Word:
    """What is known of a word as it is written."""
    if _USUAL_WORD.fullmatch(token):
        return _word(token, token.lower(), _LOWER if token.islower() else _TITLE)
    text = clean(token[: 4 * LONGEST_WORD]).strip()
    # «В.Путин» is a single token, and is read as the word in it.
    inner = max(RUSSIAN.findall(text.lower()), key=len, default="")
    return _word(text, inner if len(inner) > 2 else text.lower(), _shape(text))


def _shape(text: str) -> bytes:
    """The `SHAPES` that follow "known"."""
    flags = (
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
    return bytes([255 * flag for flag in flags])


_LOWER, _TITLE = _shape("слово"), _shape("Слово")


def _stem(key: str) -> str:
    ending = _ENDING.search(key, len(key) - 3)
    return key[: ending.start()] if ending else key


def _word(text: str, form: str, shape: bytes) -> Word:
    form = fold(form)
    key = _MARKS.get(form, form)
    lemma, grammar = "", _NO_GRAMMAR
    if entry := look_up(form):
        lemma, grammar = fold(entry.lemma), _mixture(entry.tags, entry.scores) + (b"\xff" if entry.known else b"\0")
    hashed = "0" * min(len(key), 5) if key.isdigit() else key
    parts = (hashed, lemma or hashed, _stem(key), "3" + key[-3:], "2" + key[-2:], "^" + key[:3])
    return Word(text, key, lemma or key, grammar + shape, struct.pack("<6I", *map(code, parts)), text[:1].isupper())


@lru_cache(maxsize=CACHE_SIZE // 4)
def _mixture(tags: tuple[str, ...], scores: tuple[float, ...]) -> bytes:
    """Most words share their list of tags and scores with many others, so this is cached apart."""
    weights = [round(score, 3) + 1e-4 for score in scores]
    chances = np.dot(weights, [_tag_traits(tag) for tag in tags]) / sum(weights)
    return _LEVELS.searchsorted(chances).astype("uint8").tobytes()


@cache
def _tag_traits(tag: str) -> np.ndarray:
    own = grammemes(tag)
    if "plur" in own:
        own -= {"masc", "femn", "neut"}
    elif "ms-f" in own:
        own |= {"masc", "femn"}
    cells = [case in own and group in own for case in CASES for group in CLASSES]
    return np.array([grammeme in own for grammeme in GRAMMEMES] + cells, dtype="float64")
