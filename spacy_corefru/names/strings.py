"""Names on their own, outside any text. Every set of weights relies on this, so it reads them by the open lattice."""

import re
from dataclasses import replace

from ..models.defaults import OPEN
from ..russian.declension import FIRST, GENDERS, LAST, MASC, paradigms
from ..russian.lexicon import default_lexicon
from ..russian.morphology import CASE_NAMES, CASES, analyse
from ..russian.spelling import clean, fold, shared_length
from .bundled import bundled_lattice
from .context import CELLS
from .descriptors import short_address
from .readings import Reading
from .record import PersonName
from .roles import declines_in_compound
from .weighing import Candidate, Evidence, options_of

LONGEST_STRING = 200
_FULL_CASE_NAMES = ("nominative", "genitive", "dative", "accusative", "instrumental", "prepositional")
_CASES = {name: i for names in (CASE_NAMES, CASES, _FULL_CASE_NAMES) for i, name in enumerate(names)}
_LETTER = re.compile(r"[^\W\d_]")
# «Иванов, Пётр Ильич» is one name as a catalogue writes it.
_SEVERAL_NAMES = re.compile(r"\w\w\W*\sи\s+\w\w|;|\s\S+,\s*\S+\s+\S")
ALONE = Evidence("alone")
"""A name on its own is mostly in the nominative: «Иванова» is a woman, not a genitive."""


def _case_index(case: str) -> int:
    if not isinstance(case, str) or case.lower() not in _CASES:
        raise ValueError(f"{case!r} is not a case. Use one of: {', '.join(CASE_NAMES)}.")
    return _CASES[case.lower()]


def require_one_name(name: str) -> None:
    """Raise a `ValueError` if the string is plainly not one person's name. It is far quicker than parsing."""
    if not isinstance(name, str):
        raise TypeError(f"A name is a string, not {type(name).__name__}.")
    if len(name) > LONGEST_STRING:
        raise ValueError(f"A name has at most {LONGEST_STRING} characters; use the pipeline for a text.")
    if not _LETTER.search(name):
        raise ValueError(f"{name!r} has no name in it.")
    if _SEVERAL_NAMES.search(name.strip()):
        raise ValueError(f"{name!r} is several names; give one at a time.")
    first = name.split()[0]
    if first.isupper() and len(first) <= 4 and fold(clean(first)) in default_lexicon().organisations:
        raise ValueError(f"{name!r} is an organisation, not a person.")


def read_string(name: str, gender: str | None, case: str | None) -> tuple[Candidate, str | None]:
    """A name on its own, weighed by what `gender` and `case` say of it; and its address."""
    require_one_name(name)
    if gender not in (None, *GENDERS):
        raise ValueError(f'{gender!r} is not a gender. Use "masc", "fem" or None.')
    words, lexicon, address = clean(name).split(), default_lexicon(), None
    if len(words) > 1:
        word = analyse(words[0])
        lemma = short_address(word.key) or word.lemma
        if lexicon.is_address(lemma) and not (word.capitalised and (word.may_be("Name") or len(word.key) <= 3)):
            address, words, gender = lemma, words[1:], gender or lexicon.address_gender(lemma)
    if not (options := options_of(" ".join(words), bundled_lattice(OPEN))).readings:
        raise ValueError(f"{name!r} has no name in it.")
    candidate = Candidate(0, 1, options, ALONE, bundled_lattice(OPEN))
    cases = CASES if case is None else [CASES[_case_index(case)]]
    candidate.weigh(ALONE, [gender in (None, own) and own_case in cases for own, own_case in CELLS])
    return candidate, address


def parse_name(name: str, *, gender: str | None = None, case: str | None = None) -> PersonName:
    """Parse a name in any case and order: «Ивановой Анне Петровне». Give `gender` or `case` if known."""
    candidate, address = read_string(name, gender, case)
    return replace(candidate.name(), address=address)


def inflect_name(name: str | PersonName, case: str, *, gender: str | None = None) -> str:
    """Put a name into a case, keeping its order. A name of unknown gender declines as a man's."""
    target, known_case = _case_index(case), None
    if isinstance(name, PersonName):
        gender, known_case = gender or name.gender, "nom"
        name = name.normal
    candidate = read_string(name, gender, known_case)[0]
    if candidate.name().gender is None and (as_a_man := read_string(name, MASC, known_case)[0]).best.gender == MASC:
        candidate = as_a_man if as_a_man.name().normal == candidate.name().normal else candidate
    return inflect_reading(candidate.best, target)


def inflect_reading(reading: Reading, case: int) -> str:
    """The name in a case, given by its place in `CASES`."""
    words = reading.words()
    if reading.family:
        return reading.write([inflect_family(words[0], case)], "")
    for i, (piece, part) in enumerate(zip(reading.cut.pieces, reading.parts, strict=True)):
        if not (piece.initial or piece.marker or (reading.east_asian and i + 1 < len(words))):
            particles, _, word = words[i].rpartition(" ")
            halves = word.split("-")
            declined = [
                _inflect_word(half, part.role, reading.gender, case)
                if j + 1 == len(halves) or declines_in_compound(fold(half), fold(halves[-1]), part.role, reading.gender)
                else half
                for j, half in enumerate(halves)
            ]
            words[i] = f"{particles} {'-'.join(declined)}".strip()
    suffix = reading.suffix_word()
    if "{}" in reading.cut.suffix_text:
        suffix = suffix[0] + _inflect_word(suffix[1:], LAST, reading.gender, case)
    return reading.write(words, suffix)


def _inflect_word(word: str, role: str, gender: str, case: int) -> str:
    lemma = fold(word)
    if lemma.startswith("трет") and len(lemma) == 6:
        endings = "ий ьего ьему ьего ьим ьем" if gender == MASC else "ья ьей ьей ью ьей ьей"
        return word[:4] + endings.split()[case]
    form = paradigms(lemma, role, gender)[0][case]
    if form == lemma:
        return word
    shared = shared_length(lemma, form)
    # The stress moves to the ending in «Петра» and «Ильёй».
    stem = "Петр" if (lemma, role) == ("петр", FIRST) else word[:shared]
    return stem + ("ёй" if form == "ильей" else form[shared:])


def inflect_family(plural: str, case: int) -> str:
    """A surname in the plural («Котовы») in a case, given by its place in `CASES`."""
    if re.search("(?:[оеё]в|[иы]н)ы$", plural):
        return plural[:-1] + ["ы", "ых", "ым", "ых", "ыми", "ых"][case]
    if plural.endswith("ие"):
        return plural[:-1] + ["е", "х", "м", "х", "ми", "х"][case]
    genitive = "ей" if plural[-2] in "жшщч" else "ов"
    return plural[:-1] + (plural[-1], genitive, "ам", genitive, "ами", "ах")[case]
