"""The name grammar: every way to read a mention, with one gender and one case for all its words."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from ..models.feature_weights import FeatureWeights
from ..russian.declension import FEM, FIRST, GENDERS, LAST, MASC, PATRONYMIC, dictionary_entries, family_members
from ..russian.east_asian import SURNAMES, is_east_asian
from ..russian.spelling import fold
from .pieces import TURKIC, Cut, Piece, cuts
from .record import PersonName
from .roles import ALL_CASES, CLIPPED, ROLES, WORST_READING, Part, fixed_part, respell, word_readings
from .word_features import COMMON, looks_slavic, standing, suffix_of

LONGEST_NAME = 7
MOST_READINGS = 12
_ROLE = dict(zip("FPLfpl", ROLES * 2, strict=True))
ORDERS = """
    L F P l  FL FP LF FF LL PL  fL Lf Fl fl  FPL LFP FFL FLL LFF FFP  fpL Lfp FpL Fpl LFp fFL fLL fpl
    FFFL FFLL FPLL FFPL LLFP fpLL ffpL FfpL
""".split()
"""Those of first name, patronymic and surname. A small letter is an initial."""
DISAGREES = "agrees in no case"
_BEAM = 8


class Reading(NamedTuple):
    cut: Cut
    parts: tuple[Part, ...]
    """One for each piece."""
    gender: str
    cases: int
    own_features: tuple[str, ...]
    """Those of the whole, beside its parts'."""
    score: float
    plural: bool = False
    """Whether the surname is written in the plural: «Лосевы», «Марина Лосевы»."""
    east_asian: bool = False

    @property
    def family(self) -> bool:
        """Whether it names a family, and no one person."""
        return self.plural and len(self.parts) == 1

    @property
    def features(self) -> list[str]:
        """All that its score is the sum of."""
        return [*self.own_features, *(feature for part in self.parts for feature in part.features)]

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


def readings(mention: str, weights: FeatureWeights) -> list[Reading]:
    """The likeliest readings of a cleaned mention, best first. There are none if it has no letters."""
    found: list[Reading] = []
    for cut in cuts(mention):
        if cut.pieces or cut.nickname:
            own = _grammar_readings(cut, weights)
            if east_asian := _east_asian_readings(cut, weights):
                # «Си Цзиньпин» can be nothing else, while «Дэн Коэн» and «Ким Нину» each have a common first name.
                own = [reading for reading in own if _has_common_first_name(reading)] + east_asian
            own += _family_readings(cut, weights)
            found += own or _as_written(cut, weights)
    return _best(found, MOST_READINGS, weights)


def _has_common_first_name(reading: Reading) -> bool:
    return any(part.role == FIRST and part.standing == COMMON for part in reading.parts)


def _best(found: list[Reading], count: int, weights: FeatureWeights) -> list[Reading]:
    """Before any weights are fitted, all are as good."""
    found.sort(key=lambda reading: -reading.score)
    return [own for own in found[: count if weights.weights else None] if own.score > found[0].score - WORST_READING]


def _reading(
    cut: Cut, parts: tuple[Part, ...], gender: str, cases: int, features: Sequence[str], weights: FeatureWeights
) -> Reading:
    own = (*cut.features, *features)
    return Reading(cut, parts, gender, cases, own, weights.total(own) + sum([part.score for part in parts]))


@cache
def _orders(initials: tuple[bool, ...]) -> list[str]:
    fitting = [order for order in ORDERS if tuple(map(str.islower, order)) == initials]
    if fitting or not initials:
        return fitting
    return ["F" * (len(initials) - surnames) + "L" * surnames for surnames in range(1, len(initials))]


def _grammar_readings(cut: Cut, weights: FeatureWeights) -> list[Reading]:
    if len(cut.pieces) > LONGEST_NAME:
        return []
    found = []
    forms = [fold(piece.text) for piece in cut.pieces]
    orders = _orders(tuple(piece.initial for piece in cut.pieces))
    if len(forms) == 2 and cut.pieces[0].marker and not cut.pieces[1].initial:
        orders = [*orders, "PF"]  # The Kyrgyz put the father first, and have no surname: «Талант уулу Бакыт».
    for order, gender in product(orders, cut.genders):
        found += [(*own, order, gender) for own in _agreeing(cut.pieces, forms, order, gender, weights)]
    # An order's own features seldom outweigh its words', so those far behind are dropped before they are scored.
    least = max([own[0] + weights.weights.get(f"order {own[3]}", 0) for own in found], default=0) - WORST_READING
    return [
        _reading(cut, parts, gender, cases, _order_features(cut, order, parts), weights)
        for score, cases, parts, order, gender in found
        if score + weights.weights.get(f"order {order}", 0) > least
    ]


def _agreeing(
    pieces: tuple[Piece, ...], forms: list[str], order: str, gender: str, weights: FeatureWeights
) -> list[tuple[float, int, tuple[Part, ...]]]:
    """The best readings of the pieces in these roles that have a case in common."""
    beam: list[tuple[float, int, tuple[Part, ...]]] = [(0, ALL_CASES, ())]
    for i, letter in enumerate(order):
        options = _piece_readings(pieces[i], forms[i], _ROLE[letter], gender, order[i + 1 : i + 2] == letter, weights)
        if not options:
            return []
        # Only a name by itself is clipped in calling, so the «Дарин» of «Дарин Смит» is no «Дарина».
        options = [part for part in options if CLIPPED not in part.features] if len(order) > 1 else options
        beam = [
            (total + part.score, cases & part.cases, (*parts, part))
            for total, cases, parts in beam
            for part in options
            if cases & part.cases
        ]
        if not beam:
            break
        beam = sorted(beam, key=lambda own: -own[0])[:_BEAM] if len(beam) > _BEAM and weights.weights else beam
    return beam


def _order_features(cut: Cut, order: str, parts: tuple[Part, ...]) -> list[str]:
    features = [f"order {order}" if len(order) <= 4 else f"a long name with {order.count('L')} surnames"]
    if len(order) == 1:
        features.append(f"{parts[0].standing} {parts[0].role} by itself")
    elif order.startswith("LF"):
        # A foreign surname seldom comes first.
        features += [
            f"surname before a {parts[1].standing} first name",
            f"surname first, like {suffix_of(parts[0].lemma)}",
        ]
    if cut.suffix and cut.suffix.isupper():
        features.append(f"a regnal number {'with' if 'L' in order else 'without'} a surname")
    return features


def _piece_readings(
    piece: Piece, form: str, role: str, gender: str, before_its_like: bool, weights: FeatureWeights
) -> list[Part]:
    if piece.initial:
        return [fixed_part(role, form.rstrip(".") + ".", "initial", weights)]
    if piece.marker:
        fits = role == PATRONYMIC and TURKIC[piece.marker[1:]] == gender
        return [fixed_part(role, form, "Turkic patronymic", weights)] if fits else []
    if piece.particles and role != LAST:
        return []
    options = word_readings(form, weights).get((role, gender), [])
    if piece.particles:
        # After «ибн» or «де» any word is a surname, and a man's name even in a woman's surname.
        options = [option.with_feature(f"{option.standing} after a particle", weights) for option in options]
    # Of two first names or surnames the first may stay undeclined: «Жан Поля», «Гарсиа Маркеса».
    # So may any surname in -а: «с Елизаветой Глинка».
    if before_its_like or (role == LAST and form[-1] in "ая" and not looks_slavic(form)):
        feature = "the first of two left undeclined" if before_its_like else "a surname in -а left undeclined"
        options = options + [
            option.with_feature(feature, weights)._replace(cases=ALL_CASES & ~option.cases)
            for option in options
            if option.lemma == form and option.cases != ALL_CASES
        ]
    return options


def _east_asian_readings(cut: Cut, weights: FeatureWeights) -> list[Reading]:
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
        endings = {option.lemma: option.cases for option in word_readings(forms[-1], weights).get((FIRST, gender), ())}
        for lemma in (lemma for lemma in endings if is_east_asian(forms[0], " ".join([*forms[1:-1], lemma]))):
            words = [(LAST, forms[0]), *((FIRST, form) for form in (*forms[1:-1], lemma))]
            parts = tuple(fixed_part(*word, "East Asian word", weights) for word in words)
            # «Ли Пэна» could end in a syllable «на»; far more often that is a case ending.
            features = [f"East Asian, {gender}", *["East Asian in -на"] * bool(re.search(".н[аеуы]$", lemma))]
            found.append(_reading(cut, parts, gender, endings[lemma], features, weights)._replace(east_asian=True))
    return found


def _family_readings(cut: Cut, weights: FeatureWeights) -> list[Reading]:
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
    features = [
        f"family in -{form[-1]}{'' if russian else ', not Russian'}",
        f"family, {standing(members[0], LAST, MASC)}",
    ]
    if len(pieces) == 1:
        parts = (fixed_part(LAST, members[2], "family", weights),)
        return [_reading(cut, parts, MASC, cases, features, weights)._replace(plural=True)]
    found = []
    for given in _grammar_readings(Cut(pieces[:-1]), weights):
        if given.cases & cases and given.parts[0].role == FIRST and given.parts[-1].role != LAST:
            own = (*given.parts, fixed_part(LAST, members[given.gender == FEM], "one of a family", weights))
            found.append(_reading(cut, own, given.gender, given.cases & cases, features, weights)._replace(plural=True))
    return found


def _as_written(cut: Cut, weights: FeatureWeights) -> list[Reading]:
    """For words that agree in no case: each in its own likeliest nominative, the last being the surname."""
    found = []
    for gender in GENDERS:
        parts = []
        for i, piece in enumerate(cut.pieces):
            role = PATRONYMIC if piece.marker else LAST if i + 1 == len(cut.pieces) or piece.particles else FIRST
            form = fold(piece.text)
            options = _piece_readings(piece, form, role, gender, False, weights)
            parts.append(max(options or [fixed_part(role, form, DISAGREES, weights)], key=lambda option: option.score))
        found.append(_reading(cut, tuple(parts), gender, ALL_CASES, [DISAGREES], weights))
    return found
