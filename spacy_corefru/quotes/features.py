"""Whom each speech considers as its speaker and its addressee, and what the rankers are told of each."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import log1p
from typing import NamedTuple

import numpy as np

from ..anaphora.sources import SourceKind
from ..models.ranker import Pairs
from ..russian.pronouns import EITHER, I_FORMS, YOU_FORMS
from ..russian.word_lists import word_list
from ..text.speech.record import NARRATION, Style
from .anchors import owner_of
from .evidence import Evidence, gather
from .mentions import NOBODY, TELLER, Mentions, Reading
from .turn_taking import MOVES

MOST_CANDIDATES = 8
# What is read of the speeches around a speech, and at which distances in its conversation.
_NEIGHBOURS = {
    "sourced": (-4, -3, -2, -1, 0, 1, 2, 3, 4),
    "called": (-3, -2, -1, 0, 1, 2),
    "called_last": (-1, 0),
    "faced": (-2, -1, 0, 1),
    "framed": (-1, 0),
    "introduced": (0,),
    "discussed": (-2, -1, 0, 1),
    "last_actor": (-2, -1, 0, 1),
    "last_subject": (0,),
    "first_actor": (0, 1),
    "actors": (-1, 0, 1),
    "patients": (-1, 0, 1),
}
_READ = [(name, offset) for name, offsets in _NEIGHBOURS.items() for offset in offsets]
# Presence fades with distance, in which a spoken word counts for less than a word of narration, and a turn for more.
_SPOKEN_WORD, _TURN = 0.15, 12
_FADES = np.array([40, 400], dtype="float32")
_REACH_BACK, _REACH_AHEAD, _MOST_MENTIONS = 2500, 800, 400
_SOURCE, _CALL, _SUBJECT, _TOLD, _DISCUSSED = range(5)
# How much each way of being mentioned makes one a candidate.
_PROMINENCE = np.array([3, 2, 1, 0.5, 0.15], dtype="float32")
_UNNAMED = 0.4
_CELLS = 2 * len(_FADES) * len(_PROMINENCE)
_CELL_PROMINENCE = np.resize(_PROMINENCE, _CELLS)
_RANKS = 3
_OF_A_PERSON = (SourceKind.NAME, SourceKind.PRONOUN, SourceKind.TITLE, SourceKind.TELLER)

_EVIDENCE, _PRESENCE, _ENTITY, _SPEECH = len(_READ), _CELLS + 2 * _RANKS, 20, 30
SPEAKER_FEATURES = _EVIDENCE + _PRESENCE + _ENTITY + 1 + _SPEECH
MOVE_FEATURES = MOVES + 2 * _SPEECH + 2


@dataclass
class Turns:
    """Some speeches, those of one conversation together and in order."""

    speeches: list[int]
    follows: np.ndarray
    """Whether each goes on from the one before it here."""
    pairs: Pairs
    entities: np.ndarray
    """That of each pair. The last of each speech is NOBODY."""
    starts: list[int]
    """The first pair of each speech."""
    moves: Pairs


class _Presence(NamedTuple):
    """Of the entities that are mentioned near a speech."""

    rows: dict[int, int]
    tables: np.ndarray
    """A row of faded mentions for each, by side, fade and way; and a last one of zeros."""
    nearest: dict[int, int]
    """The word of each one's nearest mention."""


def conversations(reading: Reading) -> list[list[int]]:
    """The speeches that answer each other. A thought in quotation marks does not break a dialogue of dashes."""
    groups: dict[tuple[int, bool], list[int]] = defaultdict(list)
    for i, speech in enumerate(reading.text.speech.speeches):
        groups[speech.parent, speech.style in (Style.DASH, Style.LABEL)].append(i)
    return list(groups.values())


class TurnMaker:
    """Holds what the speeches of one text have in common, so that their pairs can be made a batch at a time."""

    def __init__(self, reading: Reading, mentions: Mentions) -> None:
        self.text, self.mentions = reading.text, mentions
        self.order: list[int] = []
        """All the speeches, by conversation."""
        self.evidence: list[Evidence] = []
        self.conversation: list[int] = []
        for number, speeches in enumerate(conversations(reading)):
            self.order += speeches
            self.conversation += [number] * len(speeches)
            self.evidence += [
                gather(reading, mentions, i, last) for last, i in zip([None, *speeches], speeches, strict=False)
            ]
        self._tabulate({source.head for source in reading.sources if source})
        self._own = list(map(self._of_speech, self.evidence))

    def _tabulate(self, sources: set[int]) -> None:
        """A row for each entity of each mention."""
        structure, mentions = self.text.speech, self.mentions
        steps = np.where(structure.direct == NARRATION, 1, _SPOKEN_WORD)
        steps[[speech.start for speech in structure.speeches]] += _TURN
        self.clock = steps.cumsum()
        rows = [(word, *own) for word in mentions.words for own in mentions.of_word[word].items()]
        self.words = np.array([word for word, _, _ in rows], dtype=int)
        self.entities = np.array([entity for _, entity, _ in rows], dtype=int)
        self.chances = np.array([chance for _, _, chance in rows], dtype="float32")
        self.ways = np.array([self._way(word, sources) for word, _, _ in rows], dtype=int)
        self.times = self.clock[self.words]
        self.totals: dict[int, Counter[int]] = defaultdict(Counter)
        for (_, entity, chance), way in zip(rows, self.ways.tolist(), strict=True):
            self.totals[entity][way] += chance > 0.5
        sure = (self.ways == _SOURCE) & (self.chances > 0.5)
        self.source_words, self.source_entities = self.words[sure].tolist(), self.entities[sure].tolist()

    def _way(self, word: int, sources: set[int]) -> int:
        if word in sources:
            return _SOURCE
        if self.text.speech.direct[word] != NARRATION:
            return _CALL if self.text.speech.vocative[word] else _DISCUSSED
        return _SUBJECT if self.mentions.is_subject(word) else _TOLD

    def turns(self, start: int, end: int) -> Turns:
        """Those from `start` to `end` in `order`."""
        places = range(start, min(end, len(self.order)))
        entities, heads, tables = zip(*map(self._candidates, places), strict=True)
        words = np.array([self.evidence[place].speech.start for place in places])
        head, sizes = np.concatenate(heads), list(map(len, entities))
        pairs = Pairs(words.repeat(sizes), head, head, np.arange(len(head)), np.concatenate(tables))
        follows = np.array([place > start and self._neighbour(place, -1) is not None for place in places])
        speeches = [self.order[place] for place in places]
        return Turns(
            speeches, follows, pairs, np.concatenate(entities), [0, *accumulate(sizes[:-1])], self._moves(places, words)
        )

    def _neighbour(self, place: int, offset: int) -> Evidence | None:
        other = place + offset
        is_there = 0 <= other < len(self.order) and self.conversation[other] == self.conversation[place]
        return self.evidence[other] if is_there else None

    def _moves(self, places: range, words: np.ndarray) -> Pairs:
        """For each speech, every way in which its two parts can follow from those of the speech before."""
        rows = []
        for place in places:
            own, last = self.evidence[place], self._neighbour(place, -1)
            genders = own.source_gender & own.own_gender, last.source_gender & last.own_gender if last else EITHER
            changes = [not genders[0] & genders[1], genders[0] == genders[1] != EITHER]
            rows.append([*self._own[place], *(self._own[place - 1] if last else [0] * _SPEECH), *changes])
        moves = np.tile(np.eye(MOVES, dtype="float32"), (len(places), 1))
        features = np.concatenate([moves, np.array(rows, dtype="float32").repeat(MOVES, axis=0)], axis=1)
        anaphor = words.repeat(MOVES)
        return Pairs(anaphor, anaphor, anaphor, np.arange(len(anaphor)), features)

    def _candidates(self, place: int) -> tuple[list[int], list[int], np.ndarray]:
        """The entities, a word for each, and their features."""
        own = self.evidence[place]
        presence = self._presence(own)
        rows = {entity: row for row, entity in enumerate(self._most_prominent(own, presence))}
        table = np.zeros((len(rows) + 1, SPEAKER_FEATURES), dtype="float32")
        around = {offset: self._neighbour(place, offset) for offset in _NEIGHBOURS["sourced"]}
        for column, (name, offset) in enumerate(_READ):
            for entity, chance in getattr(around[offset], name, {}).items():
                if entity in rows:
                    table[rows[entity], column] = chance
        ranked = self._ranked_sources(own)
        if rows:
            table[:-1, _EVIDENCE : _EVIDENCE + _CELLS] = (
                presence.tables[[presence.rows.get(own, -1) for own in rows]] ** 0.5
            )
            table[:-1, _EVIDENCE + _CELLS : -_SPEECH - 1] = [
                [*(entity == other for other in ranked), *self._of_entity(own, entity)] for entity in rows
            ]
        table[-1, -_SPEECH - 1], table[:, -_SPEECH:] = 1, self._own[place]
        word = own.speech.start
        return [*rows, NOBODY], [*(presence.nearest.get(entity, word) for entity in rows), word], table

    def _most_prominent(self, own: Evidence, presence: _Presence) -> list[int]:
        """Those whom the speech itself mentions come first, and then those most present around it."""
        prominence = (presence.tables @ _CELL_PROMINENCE).tolist()
        weights = {
            entity: prominence[row] * (1 if entity >= TELLER else _UNNAMED) for entity, row in presence.rows.items()
        }
        teller = {TELLER: 1.0} if own.speech.parent != NARRATION else {}
        mentioned = {**own.called, **own.framed, **own.introduced, **teller, **own.sourced}
        ranked = sorted(
            {*weights, *mentioned},
            key=lambda entity: (
                entity not in own.sourced,
                mentioned.get(entity, 0) < 0.3,
                -weights.get(entity, 0),
                entity,
            ),
        )
        is_title = own.source is not None and own.source.kind == SourceKind.TITLE
        owner = owner_of(self.text, own.source.head, self.mentions.names) if own.source and is_title else None
        return [entity for entity in ranked if entity != owner][:MOST_CANDIDATES]

    def _presence(self, own: Evidence) -> _Presence:
        now = self.clock[own.speech.start]
        low, middle, high = self.times.searchsorted((now - _REACH_BACK, now, now + _REACH_AHEAD))
        near = slice(max(low, middle - _MOST_MENTIONS), min(high, middle + _MOST_MENTIONS // 2))
        entities = np.array(sorted(set(self.entities[near].tolist())), dtype=int)
        rows = entities.searchsorted(self.entities[near])
        offsets, ways = self.times[near] - now, len(_PROMINENCE)
        faded = np.exp(-np.abs(offsets) / _FADES[:, None]) * self.chances[near]
        cells = rows * _CELLS + (offsets >= 0) * (_CELLS // 2) + self.ways[near]
        tables = np.bincount(np.concatenate([cells, cells + ways]), faded.ravel(), _CELLS * (len(entities) + 1))
        order, nearest = faded[0].argsort(), np.zeros(len(entities), dtype=int)
        nearest[rows[order]] = self.words[near][order]
        keys = entities.tolist()
        return _Presence(
            dict(zip(keys, range(len(keys)), strict=True)),
            tables.reshape(-1, _CELLS),
            dict(zip(keys, nearest.tolist(), strict=True)),
        )

    def _ranked_sources(self, own: Evidence) -> list[int | None]:
        """The last few who were the sources of other speeches, and the next few."""
        head = own.source.head if own.source else own.speech.start
        before = bisect_left(self.source_words, min(head, own.speech.start))
        after = bisect_left(self.source_words, max(head + 1, own.speech.end))
        sides = self.source_entities[max(before - 20, 0) : before][::-1], self.source_entities[after : after + 20]
        return [entity for side in sides for entity in [*dict.fromkeys(side), *[None] * _RANKS][:_RANKS]]

    def _of_entity(self, own: Evidence, entity: int) -> list[float]:
        gender, totals = self.mentions.gender[entity], self.totals[entity]
        is_source, kind = own.sourced.get(entity, 0.0), own.source.kind if own.source else None
        is_passed_over = not is_source and entity not in own.framed
        is_teller = entity == (self.mentions.teller_at(own.speech.start) if own.speech.parent == NARRATION else TELLER)
        return [
            *_agreement(gender, (own.source_gender, own.own_gender, own.your_gender)),
            gender == EITHER and not is_teller,
            entity >= 0 and not is_teller,  # A narrator is read alike with a name and without.
            is_teller,
            entity < TELLER,
            is_passed_over and kind == SourceKind.OTHER,
            is_passed_over and kind == SourceKind.TITLE,
            log1p(min(totals[_SOURCE], 50)) / 2,
            log1p(min(totals[_CALL], 50)) / 2,
            log1p(min(totals[_SUBJECT] + totals[_TOLD], 100)) / 3,
            totals[_DISCUSSED] / max(totals.total(), 1),
            *(is_source * (kind == other) for other in _OF_A_PERSON),
        ]

    def _of_speech(self, own: Evidence) -> list[float]:
        text, speech = self.text, own.speech
        verb = next((text.words[frame.cue] for frame in speech.frames if frame.cue is not None), None)
        cue = verb.lemma if verb else ""
        return [
            *(speech.style == style for style in Style),
            speech.parent != NARRATION,
            *(own.source is not None and own.source.kind == kind for kind in SourceKind),
            sum(own.sourced.values()),
            bool(speech.frames),
            bool(speech.frames) and speech.frames[0].start < speech.start,
            cue in word_list("speech", "goes on"),
            cue in word_list("speech", "answers"),
            verb is not None and verb.chance("plur") > 0.9,  # «сообщили в мэрии»
            cue in word_list("speech", "relays"),
            cue.endswith("ся"),  # «говорится в письме»
            bool(own.called),
            bool(own.faced),
            text.key(speech.end - 1) == "?",
            log1p(min(speech.end - speech.start, 300)) / 3,
            *(own.gap > bound for bound in (1, 15, 60, 200)),
            bool(own.actors),
            bool(text.new_line[max(speech.start - 1, 0)]),
            *(bool(text.is_any(*forms)[speech.start : speech.end].any()) for forms in (YOU_FORMS, I_FORMS)),
        ]


def _agreement(gender: int, shown: Sequence[int]) -> Iterator[bool]:
    """For each gender that the words show: whether it is the entity's, and whether it cannot be."""
    for own in shown:
        yield own == gender != EITHER
        yield not own & gender
