"""What the other names of a text say of one: «Ламберту» is a man's dative if the text also has «Ламберт»."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy

from ..models.feature_weights import Features
from ..russian.declension import GENDERS
from ..russian.morphology import MOSTLY
from .context import Cue
from .weighing import Candidate, Sense

IN_A_LONGER_NAME, IN_ANOTHER_FORM = "in a longer name", "in another form"
"""How the names of two features end."""
_IN_A_NAME = "a lone word that a longer name has"
_NEGLIGIBLE = 0.02

_Form = tuple[str, bool]
_Shares = dict[tuple[tuple[str, str], str, _Form], float]


class Elsewhere:
    """It is made from a first cut of the text into names, each read by its own place alone."""

    def __init__(self, names: Sequence[Candidate], beliefs: Sequence[float]) -> None:
        """`beliefs` has the probability that each is a name at all."""
        self._starts, self._ends = [own.start for own in names], [own.end for own in names]
        self._names, self._beliefs = list(map(copy, names)), beliefs
        self._shares = list(map(_shares, names, beliefs))
        self._forms = [{sense.form for sense in own.options.senses} for own in names]
        self._counts = Counter([form for forms in self._forms for form in forms])
        self._totals: dict[tuple[str, str], dict[tuple[str, _Form], float]] = defaultdict(lambda: defaultdict(float))
        for shares in self._shares:
            self._count(shares, 1)
        self._wordings = [_wording(own) for own in names]
        self._frequencies = Counter(self._wordings)

    def _count(self, shares: _Shares, sign: int) -> None:
        for (word, gender, form), share in shares.items():
            self._totals[word][gender, form] += sign * share

    def _overlapping(self, name: Candidate) -> range:
        return range(bisect_right(self._ends, name.start), bisect_left(self._starts, name.end))

    def frequency(self, name: Candidate) -> int:
        """How many other mentions have the same words in the same roles."""
        wording = _wording(name)
        return self._frequencies[wording] - sum(self._wordings[i] == wording for i in self._overlapping(name))

    def times_read_as(self, sense: Sense) -> float:
        """How many mentions are likely to have it."""
        return sum([total for (gender, _), total in self._totals.get(sense.word, {}).items() if gender == sense.gender])

    def weigh(self, name: Candidate, before: str = "", after: str = "") -> list[Features]:
        """Add the others' say to a candidate's odds, and give the features of each of its senses.

        `before` and `after` are the words on either side of it.
        """
        own = self._overlapping(name)
        sides = [(own.start - 1, before, self._ends, name.start - 1), (own.stop, after, self._starts, name.end + 1)]
        conjuncts = [(i, word) for i, word, edges, edge in sides if word in ("и", ",") and edges[i : i + 1] == [edge]]
        if conjuncts:
            # «Принял Александра Жукова и Александру Жукову»: conjuncts are in one case, and are two people.
            cues = {word: Cue(f"case of the name across «{word}»", _case_logs(self._names[i])) for i, word in conjuncts}
            name.weigh(name.evidence._replace(beliefs=[*name.evidence.beliefs, *cues.values()]))
        left_out = [*own, *(i for i, _ in conjuncts)]
        if len(left_out) == len(self._starts):
            return [{}] * len(name.options.senses)
        features = [
            self._features(sense, left_out) if sense.word in self._totals else {} for sense in name.options.senses
        ]
        if any(_IN_A_NAME in own for own in features):
            # Mentions written alike can err alike, so a lone «Коль» counts for nothing against «Гельмут Коль».
            is_lone = (not sense.form[1] for sense in name.options.senses)
            features = [
                {} if lone and _IN_A_NAME not in own else own for own, lone in zip(features, is_lone, strict=True)
            ]
        if any(features):
            name.support([name.weights.score(own) if own else 0 for own in features])
            self._follow(name, own)
        return features

    def _follow(self, name: Candidate, overlapping: range) -> None:
        """A name that the others have won over now speaks for its new reading.

        Otherwise two mentions can swap theirs: «Шольца» takes «Шольц» from «Шольцем», and gives it «Шолец».
        """
        for i in overlapping:
            if (self._starts[i], self._ends[i]) == (name.start, name.end) and _wording(name) != self._wordings[i]:
                self._count(self._shares[i], -1)
                self._shares[i] = _shares(name, self._beliefs[i])
                self._count(self._shares[i], 1)

    def _features(self, sense: Sense, left_out: list[int]) -> Features:
        """Each form counts once. Twenty times «Ламберту» prove less than one «Ламберт» and one «Ламбертом»."""
        same = others = longer = other_gender = mentions = 0.0
        for (gender, form), total in self._totals[sense.word].items():
            count = self._counts[form]
            for i in left_out:
                if form in self._forms[i]:
                    count -= 1
                    total -= self._shares[i].get((sense.word, gender, form), 0)
            if not count or total < _NEGLIGIBLE:
                continue
            if gender != sense.gender:
                other_gender += total / count
                continue
            mentions += total
            longer += total / count * form[1]
            if form[0] == sense.form[0]:
                same = max(same, total / count)
            else:
                others += total / count
        if not mentions and not other_gender:
            return {}
        values = {
            "in the same form": same,
            IN_ANOTHER_FORM: min(others, 1),
            "possibly in other forms": math.sqrt(min(others, 1)),
            "in several other forms": min(max(others - 1, 0), 1),
            IN_A_LONGER_NAME: min(longer, 1),
            "in the other gender": min(other_gender, 1),
            "often": math.log1p(min(mentions, 20)) / 2,
        }
        kind = f"{'familiar' if sense.is_familiar else 'new'} word {'in a name' if sense.form[1] else 'by itself'}"
        features = {f"{kind}, elsewhere {name}": value / 2 for name, value in values.items() if value}
        features |= {_IN_A_NAME: 1} if longer > MOSTLY and not sense.form[1] else {}
        return features | {"elsewhere": min(same + others, 1), "elsewhere, or more in a name": min(longer + others, 1)}


def _case_logs(name: Candidate) -> tuple[float, ...]:
    return tuple([math.log(chance + _NEGLIGIBLE) for chance in name.case_chances()] * len(GENDERS))


def _shares(name: Candidate, belief: float) -> _Shares:
    """The probability of each sense."""
    totals, whole = [0.0] * len(name.options.senses), sum(name.odds) / belief
    for odds, uses in zip(name.odds, name.options.uses, strict=True):
        for sense in uses:
            totals[sense] += odds / whole
    return {sense[:3]: total for sense, total in zip(name.options.senses, totals, strict=True) if total > _NEGLIGIBLE}


def _wording(name: Candidate) -> tuple:
    return tuple([part[:2] for part in name.best.parts])
