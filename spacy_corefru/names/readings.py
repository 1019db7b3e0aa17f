"""The name grammar: every way to read a mention, with one gender and one case for all its words."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from ..russian.declension import FEM, FIRST, GENDERS, LAST, MASC, PATRONYMIC, dictionary_entries, family_members
from ..russian.dictionary import CACHE_SIZE
from ..russian.diminutives import common_genders
from ..russian.east_asian import SURNAMES, is_east_asian
from ..russian.spelling import fold
from .pieces import TURKIC, Cut, Piece, cuts
from .record import PersonName
from .roles import ALL_CASES, ROLES, Part, looks_slavic, respell, word_readings

LONGEST_NAME = 7
MOST_READINGS = 20
WORST_READING = 12
"""How far below the best a score may be."""
_ROLE = dict(zip("FPLfpl", ROLES * 2, strict=True))
# The orders of first name, patronymic and surname, with their log scores. A small letter is an initial.
ORDERS = {
    **{"L": 0, "F": -0.7, "P": -2.5, "l": -3},
    **{"FL": 0, "FP": -0.3, "LF": -2.5, "FF": -6, "LL": -6, "PL": -5},
    **{"fL": 0, "Lf": -0.5, "Fl": -1, "fl": -2},
    **{"FPL": 0, "LFP": -0.3, "FFL": -1.5, "FLL": -2.2, "LFF": -7, "FFP": -5},
    **{"fpL": 0, "Lfp": 0, "FpL": -0.5, "Fpl": -3, "LFp": -3, "fFL": -2, "fLL": -2, "fpl": -2},
    **{"FFFL": -2.5, "FFLL": -2.5, "FPLL": -2.5, "FFPL": -3, "LLFP": -3, "fpLL": -2, "ffpL": -1, "FfpL": -2},
}
_UNDECLINED = -2.5
_FAMILY = -2.0


class Reading(NamedTuple):
    cut: Cut
    parts: tuple[Part, ...]
    """One for each piece."""
    gender: str
    cases: int
    score: float
    plural: bool = False
    """Whether the surname is written in the plural: «Лосевы», «Марина Лосевы»."""
    east_asian: bool = False

    @property
    def family(self) -> bool:
        """Whether it names a family, and no one person."""
        return self.plural and len(self.parts) == 1

    def words(self) -> list[str]:
        """Each piece in the nominative."""
        return [_spell(piece, part) for piece, part in zip(self.cut.pieces, self.parts, strict=True)]

    def name(self, gender: str | None, case: str | None) -> PersonName:
        """The context decides the gender and the case."""
        words, suffix = self.words(), self.cut.suffix
        by_role: dict[str, str] = {}
        for word, part in zip(words, self.parts, strict=True):
            by_role[part.role] = f"{by_role[part.role]} {word}" if part.role in by_role else word
        first, patronymic, last = map(by_role.get, ROLES)
        suffix = suffix.replace("ший", "шая") if suffix and self.gender == FEM else suffix
        normal = self.write(words, self.suffix_word() if suffix else "")
        return PersonName(
            first, patronymic, last, self.cut.nickname, suffix, gender, case, normal=normal, family=self.family
        )

    def write(self, words: list[str], suffix_text: str) -> str:
        """These words, one for each piece, with the spacing, nickname and suffix of the mention."""
        cut = self.cut
        spaced = [" " * (not piece.glued) + word for piece, word in zip(cut.pieces, words, strict=True)]
        if cut.nickname:
            spaced.insert(cut.nickname_at, " " + (cut.nickname.join(cut.nickname_marks) if words else cut.nickname))
        return "".join(spaced).strip() + suffix_text

    def suffix_word(self) -> str:
        """The suffix in the nominative, with its space or hyphen."""
        template = self.cut.suffix_text
        if re.search("трет{}$", template.lower()):
            return template.format("ья" if self.gender == FEM else "ий")
        masculine = "ий" if "ш{}" in template else "ой" if re.search("(тор|ст|ьм){}", template) else "ый"
        return template.format("ая" if self.gender == FEM else masculine)


def _spell(piece: Piece, part: Part) -> str:
    if piece.initial:
        return piece.text if part.lemma == fold(piece.text) else piece.text + "."
    return piece.particles + respell(piece.text, part.lemma) + piece.marker


@lru_cache(maxsize=CACHE_SIZE // 8)
def readings(mention: str) -> tuple[Reading, ...]:
    """The likeliest readings of a cleaned mention, best first. There are none if it has no letters."""
    found: list[Reading] = []
    for cut in cuts(mention):
        if cut.pieces or cut.nickname:
            found += _grammar_readings(cut) + _east_asian_readings(cut) + _family_readings(cut) or _as_written(cut)
    found.sort(key=lambda reading: -reading.score)
    return tuple(reading for reading in found[:MOST_READINGS] if reading.score > found[0].score - WORST_READING)


@cache
def _orders(initials: tuple[bool, ...]) -> list[tuple[str, float]]:
    fitting = [(order, float(score)) for order, score in ORDERS.items() if tuple(map(str.islower, order)) == initials]
    if fitting or not initials:
        return fitting
    return [("F" * (len(initials) - surnames) + "L" * surnames, -4.0) for surnames in range(1, len(initials))]


def _grammar_readings(cut: Cut) -> list[Reading]:
    if len(cut.pieces) > LONGEST_NAME:
        return []
    regnal = bool(cut.suffix) and cut.suffix_text[1] not in "мс"
    found = []
    forms = [fold(piece.text) for piece in cut.pieces]
    orders = _orders(tuple(piece.initial for piece in cut.pieces))
    if len(forms) == 2 and cut.pieces[0].marker and not cut.pieces[1].initial:
        orders = [*orders, ("PF", 0)]  # The Kyrgyz put the father first, and have no surname: «Талант уулу Бакыт».
    for order, order_score in orders:
        # Only a first name takes a regnal number.
        score = cut.score + order_score + 4.0 * (regnal and "L" not in order)
        for gender in GENDERS:
            for total, cases, parts in _agreeing(cut.pieces, forms, order, gender):
                found.append((score + total + _oddness(order, parts), cases, parts, gender))
    found.sort(key=lambda entry: -entry[0])
    return [
        Reading(cut, parts, gender, cases, score)
        for score, cases, parts, gender in found[:MOST_READINGS]
        if score > found[0][0] - WORST_READING
    ]


def _agreeing(
    pieces: tuple[Piece, ...], forms: list[str], order: str, gender: str
) -> list[tuple[float, int, tuple[Part, ...]]]:
    """The best readings of the pieces in these roles that have a case in common."""
    beam: list[tuple[float, int, tuple[Part, ...]]] = [(0.0, ALL_CASES, ())]
    for i, letter in enumerate(order):
        options = _piece_readings(pieces[i], forms[i], _ROLE[letter], gender, order[i + 1 : i + 2] == letter)
        beam = [
            (total + part.score, cases & part.cases, (*parts, part))
            for total, cases, parts in beam
            for part in options
            if cases & part.cases
        ]
        if not beam:
            break
        beam = sorted(beam, reverse=True)[:8] if len(beam) > 8 else beam
    return beam


def _oddness(order: str, parts: tuple[Part, ...]) -> float:
    """A rare name on its own is mostly a surname («Джонсон»), and a foreign surname seldom comes first."""
    if order == "F" and not common_genders(parts[0].lemma):
        return -2.0
    usual = order in ("LF", "LFF") and looks_slavic(parts[0].lemma) and parts[1].prior > -4
    return -3.0 if order in ("LF", "LFF") and not usual else 0.0


def _piece_readings(piece: Piece, form: str, role: str, gender: str, before_its_like: bool) -> list[Part]:
    if piece.initial:
        return [Part(role, form.rstrip(".") + ".", 0.0, ALL_CASES, -1.0)]
    if piece.marker:
        fits = role == PATRONYMIC and TURKIC[piece.marker[1:]] == gender
        return [Part(role, form, 0.0)] if fits else []
    if piece.particles and role != LAST:
        return []
    options = word_readings(form).get((role, gender), [])
    if piece.particles:
        # After «ибн» or «де» any word is a surname, and a man's name even in a woman's surname.
        options = [option._replace(score=option.score - option.prior / 2, prior=option.prior / 2) for option in options]
    # Of two first names or surnames the first may stay undeclined: «Жан Поля», «Гарсиа Маркеса».
    # So may any surname in -а: «с Елизаветой Глинка».
    if before_its_like or (role == LAST and form[-1] in "ая" and not looks_slavic(form)):
        penalty = _UNDECLINED if before_its_like else 2 * _UNDECLINED
        options = options + [
            Part(role, form, option.prior, ALL_CASES, option.score + penalty)
            for option in options
            if option.lemma == form
        ]
    return options


def _east_asian_readings(cut: Cut) -> list[Reading]:
    """The surname comes first, and only the last word declines: «Пан Ги Муну»."""
    forms = [fold(piece.text) for piece in cut.pieces]
    if not 2 <= len(forms) <= 3 or any(piece.particles for piece in cut.pieces):
        return []
    # Some writers decline the surname too: «Кима Чен Ира».
    if forms[0] not in SURNAMES and len(forms) == 3:
        forms[0] = re.sub("(?:а|у|ом|е)$", "", forms[0])
    if forms[0] not in SURNAMES:
        return []
    found = []
    for gender in GENDERS:
        endings = {option.lemma: option.cases for option in word_readings(forms[-1]).get((FIRST, gender), ())}
        fitting = [lemma for lemma in endings if is_east_asian(forms[0], " ".join([*forms[1:-1], lemma]))]
        for lemma in fitting:
            parts = (Part(LAST, forms[0], -1), *(Part(FIRST, form, -1) for form in (*forms[1:-1], lemma)))
            # «Ли Пэна» could end in a syllable «на»; far more often that is a case ending.
            score = -1.0 - 0.5 * (gender == FEM) - 3.0 * bool(re.search(".н[аеуы]$", lemma))
            found.append(Reading(cut, parts, gender, endings[lemma], score, east_asian=True))
    return found


def _family_readings(cut: Cut) -> list[Reading]:
    """«Лосевы» alone is a family. After a first name it gives that person's surname."""
    pieces = cut.pieces
    if not 1 <= len(pieces) <= 3 or pieces[-1].initial or not (members := family_members(fold(pieces[-1].text))):
        return []
    form = fold(pieces[-1].text)
    russian = members[0] != members[1] or members[0].endswith(("ук", "юк"))
    if not russian and (LAST, MASC) not in dictionary_entries(members[0]):
        return []
    endings = {"ми": 0b010000, "м": 0b000100, "ах": 0b100000, "х": 0b101010, "в": 0b001010, "й": 0b001010}
    cases = next((bits for ending, bits in endings.items() if form.endswith(ending)), 1)
    score = _FAMILY - 2.5 * (not russian) - 2.0 * (cases == 0b000100)
    if len(pieces) == 1:
        return [Reading(cut, (Part(LAST, members[2], score),), MASC, cases, score, plural=True)]
    return [
        Reading(
            cut,
            (*given.parts, Part(LAST, members[given.gender == FEM], score)),
            given.gender,
            given.cases & cases,
            given.score + score - 1,
            plural=True,
        )
        for given in _grammar_readings(Cut(pieces[:-1]))
        if given.cases & cases and given.parts[0].role == FIRST and given.parts[-1].role != LAST
    ]


def _as_written(cut: Cut) -> list[Reading]:
    """For words that agree in no case: each in its own likeliest nominative, the last being the surname."""
    found = []
    for gender in GENDERS:
        parts = []
        for i, piece in enumerate(cut.pieces):
            role = PATRONYMIC if piece.marker else LAST if i + 1 == len(cut.pieces) or piece.particles else FIRST
            form = fold(piece.text)
            options = _piece_readings(piece, form, role, gender, False) or [Part(role, form, -9.0)]
            parts.append(max(options, key=lambda option: option.score))
        found.append(Reading(cut, tuple(parts), gender, ALL_CASES, sum(part.prior for part in parts) - 10))
    return found
