"""The form of address that goes with a name («князь»), and the nouns that can stand in apposition to one."""

import re
from typing import NamedTuple

from ..russian.declension import FEM, MASC
from ..russian.lexicon import Lexicon
from ..russian.morphology import CASES, Word
from ..russian.word_lists import word_list
from ..text.text import Text

_SHORT_ADDRESS = re.compile("(гр?)-?(?:(н)(?:а|у|ом|е)?|([жк])(?:а|и|е|у|ой))")


class Title(NamedTuple):
    start: int
    head: int
    lemma: str


def short_address(key: str) -> str | None:
    """«г-ну» is a form of «г-н»."""
    match = _SHORT_ADDRESS.fullmatch(key)
    lemma = f"{match[1]}-{match[2] or match[3] + 'а'}" if match else None
    return lemma if lemma in ("г-н", "г-жа", "гр-н", "гр-ка") else None


def address_before(text: Text, start: int, lexicon: Lexicon) -> Title | None:
    """The form of address or rank that ends right before word `start`, if any."""
    if start == 0 or text.new_line[start]:
        return None
    head = start - 1
    first = compound_start(text, head)
    written = "".join(text.key(i) for i in range(first, start))
    if not (lemma := short_address(written)):
        word = text.words[head]
        own = word.key if lexicon.is_address(word.key) else word.lemma
        lemma = written[: -len(word.key)] + own
        if not (word.may_be("sing") or own == word.key):
            return None
    return Title(first, head, lemma) if lexicon.is_address(lemma) else None


def compound_start(text: Text, i: int) -> int:
    """Where «премьер-министр» starts, given its last word."""
    while i >= 2 and text.glued[i] and text.glued[i - 1] and text.key(i - 1) == "-":
        i -= 2
    return i


def noun_gender(word: Word) -> str | None:
    """«Актриса» is a woman. «Министр», «глава» and «судья» may be anyone."""
    surely_feminine = word.chance("femn") > 0.9 and word.chance("masc") < 0.05
    generic = word.lemma in word_list("nouns", "any gender")
    if surely_feminine and not generic:
        return FEM
    return MASC if word.lemma in word_list("kinship", "masc") else None


def agrees(word: Word, case: int, gender: str | None) -> bool:
    """Whether a noun can stand in apposition to a name of this case and gender."""
    cell = word.chance(f"{CASES[case]} masc") + word.chance(f"{CASES[case]} femn")
    own = noun_gender(word)
    person_noun = word.often("NOUN") and word.chance("anim") > 0.15
    proper = word.capitalised and word.often("Name", "Surn", "Patr")
    return person_noun and cell > 0 and not proper and (not own or not gender or own == gender)
