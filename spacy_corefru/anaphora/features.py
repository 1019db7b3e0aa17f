"""Which candidates each anaphor considers, and what the ranker is told about each pair."""

from typing import NamedTuple

import numpy as np

from ..models.ranker import Pairs, spread
from ..russian.morphology import CLASSES, TRAITS
from ..russian.pronouns import ANY, PLURAL, Kind
from ..text.speech.record import NARRATION
from ..text.text import Text
from .candidates import NOT_A_PRONOUN, OTHER_PRONOUN, Anaphors, Candidates
from .speech_features import SPEECH_FEATURES, SpeechFeatures

FEATURE_COUNT = 72 + SPEECH_FEATURES
NONE = -1
"""The candidate that stands for having no antecedent."""


class _Reach(NamedTuple):
    """How far an anaphor looks."""

    offsets: np.ndarray
    """Among the candidates. The last column is given to NONE."""
    limits: np.ndarray
    """By kind of pronoun: how many candidates before it and after it, and how many sentences back and ahead."""
    of_any_class: int
    """How many of the nearest need not agree."""


_NEAR = _Reach(np.arange(-128, 41), np.array([(32, 4, 8, 0), (14, 0, 1, 0), (24, 10, 10, 6), (24, 6, 1, 0)]), 8)
_WIDE = _Reach(np.arange(-256, 61), np.array([(64, 8, 20, 1), (24, 0, 1, 0), (56, 16, 24, 8), (40, 10, 4, 0)]), 20)
# By kind of pronoun: whether it may go through a pronoun of each kind. The last column is for nouns.
_THROUGH = np.array([(1, 1, 0, 0, 0, 1), (1, 0, 0, 0, 1, 1), (1, 0, 1, 0, 0, 1), (1, 1, 1, 0, 1, 1)], bool)


class Choices(NamedTuple):
    """The pairs of some anaphors."""

    pairs: Pairs
    candidate: np.ndarray
    """For each pair, its row in `Candidates`, or NONE."""


class PairMaker:
    """Holds what the pairs of one text have in common, so that they can be made a batch at a time."""

    def __init__(self, text: Text, candidates: Candidates, wide: bool = False) -> None:
        self.text, self.candidates, self.reach = text, candidates, _WIDE if wide else _NEAR
        words, self.has_names = candidates.last, (candidates.name >= 0).any()
        self.speech = SpeechFeatures(text, candidates)
        self.line = np.cumsum(text.new_line)
        self.commas = np.cumsum(text.is_any(","))
        self.verbs = np.cumsum(text.has("VERB", 0.5))
        self.animacy = np.where(candidates.name >= 0, 1.0, self._chance(words, "anim"))
        self.nominative = self._chance(words, "nomn")
        self.mentions = np.bincount(candidates.entity)[candidates.entity]
        # «Министр заявила» shows a gender that the dictionary does not.
        following = np.minimum(words + 1, len(text) - 1)
        verb = text.has("past", 0.5)[following] & text.has("VERB", 0.5)[following] & (self.nominative > 0.3)
        self.verb_classes = sum(
            (np.bincount(candidates.entity, verb & text.has(name)[following]) > 0)[candidates.entity] << bit
            for bit, name in enumerate(CLASSES)
        ) * np.ones(len(words), dtype=int)

    def _chance(self, words: np.ndarray, trait: str) -> np.ndarray:
        return (self.text.traits[words, TRAITS[trait]] / 255.0) ** 2

    def choices(self, anaphors: Anaphors) -> Choices:
        """The pairs of some anaphors: for each, its candidates in text order and then NONE."""
        rows, considered = self._window(anaphors)
        rows[:, -1], considered[:, -1] = NONE, True
        owner, candidate = considered.nonzero()[0], rows[considered]
        real, anaphor = candidate != NONE, anaphors.words[owner]
        first = np.where(real, self.candidates.first[candidate], anaphor)
        last = np.where(real, self.candidates.last[candidate], anaphor)
        keys = owner * (len(self.candidates.heads) + 1) + np.where(real, self.candidates.entity[candidate] + 1, 0)
        pairs = Pairs(anaphor, first, last, np.unique(keys, return_inverse=True)[1], np.zeros(0))
        kind, agrees = anaphors.kind[owner], anaphors.agrees[owner]
        about_pair = [*self._position(pairs), *self._fit(pairs, candidate, agrees)]
        others = [
            ~real,
            *(kind == value for value in Kind),
            self.text.quotation[anaphor] > 0,
            np.full(len(real), self.has_names),
            np.zeros(len(real)),  # Weights of format 1 have a column here that was on only in training.
            *self.speech.columns(pairs, candidate, real),
        ]
        pairs.features = feature_table(real, about_pair, others)
        return Choices(pairs, candidate)

    def _window(self, anaphors: Anaphors) -> tuple[np.ndarray, np.ndarray]:
        """For each anaphor, the rows of the candidates around it and which of them it considers."""
        text, candidates = self.text, self.candidates
        word, kind, agrees = anaphors.words[:, None], anaphors.kind[:, None], anaphors.agrees[:, None]
        unbounded = np.searchsorted(candidates.last, word) + self.reach.offsets
        rows = unbounded.clip(0, len(candidates.heads) - 1)
        head, other = candidates.last[rows], candidates.kind[rows]
        most_before, most_after, back, ahead = self.reach.limits[anaphors.kind].T[:, :, None]
        sentences = text.sentence[head] - text.sentence[word]
        ok = (rows == unbounded) & (head != word) & (sentences <= ahead)
        # The author's «он» looks past a dialogue, and never means a thing that was only talked about.
        is_authors = (kind == Kind.PERSONAL) & (text.speech.direct[word] == NARRATION)
        is_authors_too = is_authors & (text.speech.direct[head] == NARRATION)
        is_near = np.where(is_authors_too, self.speech.told[head] - self.speech.told[word], sentences) >= -back
        # «Мы» may be a country or a company that was named long before.
        is_body = (kind == Kind.SPEAKER) & (agrees == ANY) & self.speech.is_body[rows]
        ok &= is_near | is_body
        ok &= ~(is_authors & self.speech.in_dialogue[head] & (self.animacy[rows] < 0.1))
        ok &= _THROUGH[kind, other]
        # Pronouns are resolved kind by kind in text order, so a later one must be of an earlier kind.
        ok &= (head < word) | (other == NOT_A_PRONOUN) | ((other < kind) & (kind > Kind.RELATIVE))
        ok &= (candidates.members[rows] == 1) | ((agrees & PLURAL > 0) & (head < word))
        ok &= ~candidates.scattered[rows] | (kind == Kind.PERSONAL)
        # A speaker is named outside the quotation.
        ok &= (kind != Kind.SPEAKER) | (text.speech.direct[head] == NARRATION) | (other == Kind.SPEAKER) | is_body
        # A woman is never «он», nor a man «она».
        gender = candidates.gender[rows]
        ok &= (gender == 0) | (gender & agrees > 0)
        before = ok & (head < word)
        before &= (candidates.classes[rows] & agrees > 0) | (_from_right(before) <= self.reach.of_any_class)
        after = ok & (head > word)
        before &= (_from_right(before) <= most_before) | (is_body & (_from_right(before & is_body) <= most_before))
        return rows, before | after & (after.cumsum(axis=1) <= most_after)

    def _position(self, pairs: Pairs) -> list[np.ndarray]:
        text, anaphor, head = self.text, pairs.anaphor, pairs.last
        distance = np.abs(anaphor - head)
        quoted = text.quotation[head]
        return [
            head > anaphor,
            np.log1p(distance) / 3,
            *at_least(distance, 2, 3, 4, 6, 9, 14, 22, 35, 60),
            *at_least(np.abs(text.sentence[anaphor] - text.sentence[head]), 1, 2, 3, 5),
            *at_least(np.abs(self.line[anaphor] - self.line[head]), 1, 2),
            *at_least(np.abs(self.commas[anaphor] - self.commas[head]), 1, 2, 3),
            *at_least(np.abs(self.verbs[anaphor] - self.verbs[head]), 1, 2, 3, 5),
            quoted > 0,
            quoted == text.quotation[anaphor],
            text.sentence[head] == 1,
            np.log1p(head - pairs.first) / 2,
        ]

    def _fit(self, pairs: Pairs, rows: np.ndarray, agrees: np.ndarray) -> list[np.ndarray]:
        """How well the candidate agrees, and how prominent it is among those that do."""
        text, candidates, starts = self.text, self.candidates, pairs.starts
        anaphor, head, kind = pairs.anaphor, pairs.last, candidates.kind[rows]
        before = head < anaphor
        agreeing = candidates.classes[rows] & agrees > 0
        animate, subject = self.animacy[rows], self.nominative[rows]

        def nearer(flag: np.ndarray) -> np.ndarray:
            """How many candidates with the flag stand between this one and the anaphor."""
            total = np.cumsum(flag & before)
            return spread(np.maximum, total, starts) - total

        def of_entity(values: np.ndarray) -> np.ndarray:
            return np.bincount(pairs.entity, values)[pairs.entity]

        sentences = text.sentence[anaphor] - text.sentence[head]
        salience = of_entity(before * (1 + subject) * 0.7 ** np.abs(sentences))
        latest = np.full(pairs.entity.max() + 1, -1)
        latest[pairs.entity[before]] = head[before]
        return [
            agreeing,
            sum(self._chance(head, name) * (agrees >> bit & 1) for bit, name in enumerate(CLASSES)) + 0 * head,
            candidates.gender[rows] > 0,
            self.verb_classes[rows] & agrees > 0,
            (self.verb_classes[rows] > 0) & (self.verb_classes[rows] & agrees == 0),
            *(kind == value for value in (Kind.PERSONAL, Kind.RELATIVE, Kind.SPEAKER, OTHER_PRONOUN)),
            text.codes[head, 0] == text.codes[anaphor, 0],
            *at_least(candidates.members[rows], 2, 3),
            candidates.scattered[rows],
            candidates.name[rows] == head,
            candidates.name[rows] >= 0,
            animate,
            *at_least(nearer(before), 1, 2, 4),
            *at_least(nearer(agreeing), 1, 2, 3, 5),
            *at_least(nearer(agreeing & (animate > 0.5)), 1, 2),
            *at_least(nearer(agreeing & (subject > 0.5)), 1, 2),
            *at_least(nearer(agreeing & (candidates.name[rows] == head)), 1, 2),
            np.log1p(salience),
            agreeing & (salience >= spread(np.maximum, salience * agreeing, starts)),
            np.log(np.minimum(self.mentions[rows], 20)) / 2,
            latest[pairs.entity] == head,
            of_entity(before & (sentences == 0)) > 0,
            of_entity(head > anaphor) > 0,
            np.log1p(of_entity(before)),
        ]


def feature_table(real: np.ndarray, about_pair: list[np.ndarray], others: list[np.ndarray]) -> np.ndarray:
    """A row for each pair. Those with no `real` candidate have zeros in `about_pair`.

    A new feature goes at the end of `others`, where saved weights give it no say until they are trained on.
    """
    features = np.array(about_pair + others, dtype="float32").T
    features[~real, : len(about_pair)] = 0
    return features


def _from_right(flags: np.ndarray) -> np.ndarray:
    return flags[:, ::-1].cumsum(axis=1)[:, ::-1]


def at_least(values: np.ndarray, *bounds: int) -> list[np.ndarray]:
    """A flag for each bound: whether the value reaches it."""
    return [values >= bound for bound in bounds]
