"""Fitting the weights of the name lattice, on texts that the tagger has not learnt from."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import islice
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..document.gold import NAME_PARTS, gold_names, unsure_spans
from ..document.texts import text_of, word_range
from ..models.feature_weights import Features, FeatureWeights
from ..models.syntax import CATEGORIES
from ..names.boundaries import Range, with_whole_edges
from ..names.context import CELLS
from ..names.lattice import Lattice
from ..names.readings import Reading
from ..names.roles import ROLES
from ..names.strings import ALONE
from ..names.tagging import Tagging
from ..names.weighing import Candidate, options_of
from ..russian.lexicon import default_lexicon
from ..russian.morphology import CASES
from ..russian.spelling import fold
from ..text.text import Text
from .choices import Choices

PENALTY = 0.6
MOST_CUTS = 200
_CASES = dict(zip(CATEGORIES["Case"][1:], CASES, strict=True))


class Truth(NamedTuple):
    """What the gold says of one name. What it does not say is empty."""

    normal: str
    roles: dict[str, str]
    """By the key of the word."""
    gender: str
    case: str


class Sample(NamedTuple):
    """A text with its gold names, as a tagger sees it."""

    text: Text
    tagging: Tagging
    names: dict[Range, Truth]
    unsure: np.ndarray

    @classmethod
    def of(cls, doc: Doc, tag: Callable[[Text], Tagging], is_gold: bool) -> "Sample":
        """That of a reference Doc. A model's guess at genders, cases and a lone word's role is too noisy to fit by."""
        text, names = text_of(doc), {}
        parts = {i: span for span in doc.spans.get(NAME_PARTS, ()) for i in range(*word_range(text, span))}
        for span in gold_names(doc) or ():
            start, end = with_whole_edges(text, *word_range(text, span), default_lexicon())
            own = {text.key(i): parts[i] for i in range(start, end) if i in parts}
            is_made = is_gold and own and span.kb_id_
            cases = {_CASES.get(case, "") for token in span for case in token.morph.get("Case", []) if is_made}
            roles = {
                key: part.label_
                for key, part in own.items()
                if part.label_ in ROLES and (is_gold or own.keys() - {key})
            }
            gender = max((part.kb_id_ for part in own.values() if is_gold), default="")
            names[start, end] = Truth(span.kb_id_, roles, gender, cases.pop() if len(cases) == 1 else "")
        unsure = np.zeros(len(text), dtype=bool)
        for span in unsure_spans(doc):
            unsure[slice(*word_range(text, span))] = True
        return cls(text, tag(text), {own: truth for own, truth in names.items() if own[0] < own[1]}, unsure)


def fit_lattice(
    strings: Sequence[tuple[str, Truth, bool]], to_read: Sequence[Sample], to_cut: Sequence[Sample]
) -> FeatureWeights:
    """From names on their own, each with whether its case is given; and from texts that teach readings, and cuts.

    Each stage needs the weights of the one before: to prune the readings, to read the other mentions, and to say how
    well a range reads.
    """
    choices, weights = Choices(), FeatureWeights({})
    for written, truth, has_case in strings:
        name = Candidate(0, 1, options_of(written, weights), ALONE, weights)
        _add_reading(choices, name, [], truth, truth.case if has_case else "")
    weights, of_strings = choices.fit(PENALTY), choices
    for share in (4, 1):
        choices = deepcopy(of_strings)
        for number, sample in enumerate(to_read[::share]):
            # Some texts are also read as a tagger of format 1 would, and as the rules would.
            poorer = [Tagging(sample.tagging.tags, sample.tagging.cases if number % 2 else None)] * (number % 4 < 2)
            for tagging in (sample.tagging, *poorer):
                lattice = Lattice(sample.text, tagging, default_lexicon(), weights, sorted(sample.names))
                for own, name in lattice.candidates.items():
                    senses = lattice.sense_features[own] if share == 1 else []
                    _add_reading(choices, name, senses, sample.names[own])
        weights = choices.fit(PENALTY, weights)
    choices = Choices()
    for sample in to_cut:
        _add_cuts(choices, Lattice(sample.text, sample.tagging, default_lexicon(), weights), sample)
    return FeatureWeights(weights.weights | choices.fit(PENALTY).weights)


def _letters(name: str) -> str:
    return re.sub(r"\W", "", fold(name))


def _add_reading(
    choices: Choices, name: Candidate, senses: Sequence[Features], truth: Truth, given_case: str = ""
) -> None:
    """An option is a reading in one gender and case."""
    options, evidence = name.options, name.evidence
    if not any(truth):
        return
    pairs = [(i, cell) for i, cells in enumerate(options.cells) for cell in cells if given_case in ("", CELLS[cell][1])]
    right = _right(options.readings, options.roles, pairs, truth)
    if not any(right):
        return
    cells = sorted({cell for _, cell in pairs})
    of_cells = {cell: choices.factor({} if given_case else evidence.cell_features(cell)) for cell in cells}
    of_roles = {own: choices.factor(evidence.role_features(own)) for own in dict.fromkeys(options.roles)}
    of_senses = [choices.factor(own) for own in senses]
    of_readings = [
        [choices.factor(reading.features), of_roles[roles], *(of_senses[sense] for sense in uses if senses)]
        for reading, roles, uses in zip(options.readings, options.roles, options.uses, strict=True)
    ]
    choices.add([[*of_readings[i], of_cells[cell]] for i, cell in pairs], right)


def _right(
    readings: Sequence[Reading], roles: Sequence[tuple], pairs: list[tuple[int, int]], truth: Truth
) -> list[bool]:
    """A label that no reading fits is taken to be wrong. The surest come first."""
    normals = [not truth.normal or _letters(own.name(None, None).normal) == _letters(truth.normal) for own in readings]
    fitting = [all(truth.roles.get(key, ROLES[role]) == ROLES[role] for key, role in own) for own in roles]
    right = [normals[i] for i, _ in pairs]
    for test in (
        lambda i, cell: fitting[i],
        lambda i, cell: truth.gender in ("", CELLS[cell][0]) or readings[i].family,
        lambda i, cell: truth.case in ("", CELLS[cell][1]),
    ):
        narrower = [own and test(*pair) for own, pair in zip(right, pairs, strict=True)]
        right = narrower if any(narrower) else right
    return right


def _add_cuts(choices: Choices, lattice: Lattice, sample: Sample) -> None:
    """An option is a set of ranges that do not overlap, among those that do."""
    for ranges in _stretches(sorted({*lattice.candidates, *sample.names})):
        gold = [own for own in ranges if own in sample.names]
        is_sure = not sample.unsure[ranges[0][0] : max(end for _, end in ranges)].any()
        if is_sure and all(own in lattice.candidates for own in gold):
            factors = {own: choices.factor(lattice.range_features(*own)) for own in ranges}
            cuts = list(islice(_cuts(ranges), MOST_CUTS))
            choices.add([[factors[own] for own in cut] for cut in cuts], [cut == gold for cut in cuts])


def _stretches(ranges: list[Range]) -> Iterator[list[Range]]:
    stretch: list[Range] = []
    for own in ranges:
        if stretch and own[0] >= max(end for _, end in stretch):
            yield stretch
            stretch = []
        stretch.append(own)
    yield from [stretch] * bool(stretch)


def _cuts(ranges: list[Range]) -> Iterator[list[Range]]:
    yield []
    for i, first in enumerate(ranges):
        yield from ([first, *rest] for rest in _cuts([own for own in ranges[i + 1 :] if own[0] >= first[1]]))
