"""Spelling from before the reform of 1918, read as today's: «Глѣбъ» as «Глеб», «Вольскаго» as «Вольского»."""

import re

from .dictionary import is_known
from .inflection import like

_OLD_LETTER = re.compile("[ѣѢѳѲѵѴ]")
_HARD_END = re.compile(r"[ъЪ](?![^\W\d_])")
_LETTERS = str.maketrans("ѣѢѳѲѵѴіІiI", "еЕфФиИиИиИ")
_RUSSIAN = re.compile("[а-яёѣѳѵі]", re.IGNORECASE)
_PRONOUNS = {"ея": "её", "нея": "неё", "онѣ": "они", "однѣ": "одни"}
# Each holds only where the dictionary has the new word and not the old: «Живаго» and «Марія» keep their endings.
_REFORMS = [
    (re.compile(pattern), modern)
    for pattern, modern in (
        ("(?<=[жшщч])аго$|яго$", "его"),
        ("аго$", "ого"),
        ("(?<=[ыи])я(?=(?:ся)?$)", "е"),
        ("(?:(?<=^ра)|(?<=^бе)|(?<=^во)|(?<=^и))з(?=[кпстфхцчшщ])", "с"),
    )
]


def is_old(text: str) -> bool:
    """One final hard sign proves nothing: «Коммерсантъ» is today's newspaper. Nor does «і», which Ukrainian has."""
    if _OLD_LETTER.search(text):
        return True
    last_letters = {text[max(sign.start() - 3, 0) : sign.start()].lower() for sign in _HARD_END.finditer(text)}
    return len({letters for letters in last_letters if letters[-1:].isalpha()}) > 1


def modernise(word: str) -> str:
    """The word of an old text as it is spelt today, with its capitals."""
    if not _RUSSIAN.search(word):
        return word
    if word.lower() in _PRONOUNS:
        return like(word, _PRONOUNS[word.lower()])
    word = _HARD_END.sub("", word.translate(_LETTERS)) or word
    form = word.lower()
    if is_known(form):
        return word
    for pattern, modern in _REFORMS:
        reformed = pattern.sub(modern, form)
        if reformed != form and (is_known(reformed) or reformed.endswith(("ского", "цкого"))):
            return like(word, reformed)
    return word
