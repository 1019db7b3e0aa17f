"""Undoing what typesetting does to a word. The result is for lookup only: offsets stay in the source."""

import re
import unicodedata
from os.path import commonprefix

INVISIBLE = "\u0300\u0301\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
"""Stress marks, soft hyphens, zero-width and direction marks, and the byte order mark."""
_TYPOGRAPHY = str.maketrans("‐‑’ʼ`ѐѝЀЍ", "--'''еиЕИ", INVISIBLE)
_LOOKALIKES = str.maketrans("aceopxyABCEHKMOPTXáéóýëÁÉÓ", "асеорхуАВСЕНКМОРТХаеоуёАЕО")
_LETTERS = dict(zip("абвгдезийклмнопрстуфхцыэ", "abvgdeziiklmnoprstufhcie", strict=True))
_TRANSLITERATION = str.maketrans(
    _LETTERS | {"ж": "j", "ч": "ch", "ш": "sh", "щ": "sh", "ю": "u", "я": "ia", "ь": "", "ъ": ""}
)
_PLAIN = re.compile("[а-яёА-ЯЁ]+")
_CYRILLIC = re.compile("[а-яёА-ЯЁ]")
_LATIN = re.compile("[a-zA-ZÀ-ž]")


def clean(text: str) -> str:
    """«Ива́нов» with a stress mark, a soft hyphen or a Latin «a» in it becomes «Иванов»."""
    if _PLAIN.fullmatch(text):
        return text
    text = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    if _CYRILLIC.search(text) and _LATIN.search(text):
        return re.sub(r"[^\W\d_]+", _one_script, text)
    return text


def _one_script(word: re.Match[str]) -> str:
    cyrillic = word.group().translate(_LOOKALIKES)
    return cyrillic if _CYRILLIC.search(word.group()) and not _LATIN.search(cyrillic) else word.group()


def fold(text: str) -> str:
    """The form in which words are compared: «Пётр», «ПЕТР» and «петр» are one word."""
    return text.lower().replace("ё", "е")


def is_latin(text: str) -> bool:
    """Whether it has Latin letters and no Cyrillic ones."""
    return bool(_LATIN.search(text)) and not _CYRILLIC.search(text)


def in_latin(text: str) -> str:
    """A rough transliteration, in lower case."""
    return fold(text).translate(_TRANSLITERATION)


def shared_length(one: str, other: str) -> int:
    """How many first letters two forms have in common, whatever their capitals and ё."""
    one, other = fold(one), fold(other)
    return len(other) if one.startswith(other) else len(commonprefix([one, other]))
