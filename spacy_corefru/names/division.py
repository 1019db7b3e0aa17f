"""Dividing a run of name words into names."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise

import numpy as np

from ..russian.declension import FIRST, LAST, PATRONYMIC
from ..text.text import Text
from .context import GENITIVE, KINSHIP
from .eponyms import IN_HONOUR
from .pieces import CLITICS, ROMAN, TURKIC
from .readings import LONGEST_NAME, Reading, readings
from .record import Form, Mention

Range = tuple[int, int]

_USUAL_BEGIN_CHANCE = 0.03
_SURE = 0.01
_OFTEN = 5
_ODD, _NO_AGREEMENT = -5, -11
_EACH_NAME = -1.0
_FULL_NAME = 4.0
"""Surname, first name and patronymic that agree are one name, whatever the tagger thinks."""


def divide(text: Text, start: int, end: int, begins: np.ndarray | None) -> list[Range]:
    """«Игорю Блинову Анну Широкову» is two names: no one case and gender fits all four words."""
    places = [start, *(i for i in range(start + 1, end) if _can_begin(text, i)), end]
    if len(places) == 2:
        return [(start, end)]
    chances = [_begin_chance(text, i, begins) for i in places[1:-1]]
    if max(chances) <= _SURE and len(places) <= 4 and _fit(text, start, end) > _NO_AGREEMENT:
        return [(start, end)]
    odds = [0.0, *(math.log(chance / (1 - chance)) for chance in chances)]
    best: list[tuple[float, int]] = [(0.0, 0)]
    for j in range(1, len(places)):
        firsts = range(max(j - LONGEST_NAME, 0), j)
        # No name goes on past a line that surely begins another.
        firsts = range(max((i for i in firsts if odds[i] > 2 and text.new_line[places[i]]), default=firsts[0]), j)
        best.append(max((best[i][0] + odds[i] + _EACH_NAME + _fit(text, places[i], places[j]), i) for i in firsts))
    names, j = [], len(places) - 1
    while j:
        names.append((places[best[j][1]], places[j]))
        j = best[j][1]
    return names[::-1]


def _can_begin(text: Text, i: int) -> bool:
    word = text.words[i]
    hangs_on = word.key in TURKIC or (word.key in CLITICS and word.may_be("lower")) or ROMAN.fullmatch(word.text)
    return not (text.glued[i] or hangs_on or word.key == '"' or text.key(i - 1) in ("-", '"'))


def _begin_chance(text: Text, i: int, begins: np.ndarray | None) -> float:
    chance = _USUAL_BEGIN_CHANCE if begins is None else float(begins[i])
    return min(max(chance, 0.3 if text.new_line[i] else 1e-4), 0.99)


def _fit(text: Text, start: int, end: int) -> float:
    if not (options := readings(text.join(start, end))):
        return -20.0
    best = options[0]
    full = len(best.parts) == 3 and {PATRONYMIC, LAST} <= {part.role for part in best.parts} and best.score > -7
    # A full name is one name. So, less surely, are «Козлов Олег» and «Фёдору Лещёву».
    roles = [part.role for part in best.parts]
    listed = (roles == [LAST, FIRST] and best.score > -4.5) or (roles == [FIRST, LAST] and best.score > -2)
    if text.key(start - 1) in IN_HONOUR and not best.cases & 1 << GENITIVE:
        return best.score - 10  # «имени Герцена Вера Полозова»: the first name is a genitive.
    # But «вдова Ельцина Наина Иосифовна» names two people.
    return best.score + _FULL_NAME * (full + listed / 2) * (not start or text.words[start - 1].lemma not in KINSHIP)


def false_joints(text: Text, mentions: Sequence[Mention]) -> set[int]:
    """Where two people of a long text stand side by side and were taken for one: «сказал Пьер Наташе».

    The text has often had each half alone, and hardly ever has the whole, which reads badly or has two first names.
    """
    joints: set[int] = set()
    if len(mentions) <= 2 * _OFTEN:
        return joints
    names = [Form.of(mention.name)[:3] for mention in mentions]
    totals, so_far = Counter(names), Counter[tuple]()
    frequent: set[tuple] = set()
    lengths: set[int] = set()

    def familiar(start: int, end: int) -> list[tuple]:
        options = readings(text.join(start, end)) if end - start in lengths else ()
        return [own for own in map(_parts, options) if own in frequent]

    for mention, name in zip(mentions, names, strict=True):
        start, end = mention.start, mention.end
        for i in range(start + 1, end) if totals[name] < 3 and len(frequent) > 1 else ():
            if _can_begin(text, i) and (left := familiar(start, i)) and (right := familiar(i, end)):
                two_first_names = any(own[0] for own in left) and any(own[0] for own in right)
                if not so_far[name] and (two_first_names or readings(text.join(start, end))[0].score < _ODD):
                    joints.add(i)
        so_far[name] += start + 1 == end or joints.isdisjoint(range(start, end))
        if so_far[name] >= _OFTEN:
            frequent.add(name)
            lengths.add(end - start)
    return joints


def _parts(reading: Reading) -> tuple:
    return Form.of(reading.name(None, None))[:3]


def cut_at(ranges: Iterable[Range], joints: Container[int]) -> list[Range]:
    """The ranges, each divided before any of these words."""
    places = ([start, *(i for i in range(start + 1, end) if i in joints), end] for start, end in ranges)
    return [name for own in places for name in pairwise(own)]
