"""The lessons of `quote_speakers`."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..anaphora.features import NONE
from ..anaphora.sources import SourceKind
from ..document.gold import NARRATOR
from ..document.links import has_links
from ..document.readings import read_reading
from ..document.texts import text_of
from ..models.network import Batch, Logits
from ..models.ranker import Pairs, spread
from ..quotes.features import TurnMaker, Turns
from ..quotes.mentions import NOBODY, TELLER, Mentions, Reading
from ..quotes.ranking import ADDRESSEE, MOVE, SPEAKER, TITLE, batch_of, pairs_of, rank_titles, weights_of
from ..quotes.titles import TitleMaker
from ..quotes.turn_taking import weigh
from ..text.speech.record import NARRATION
from ..text.text import Text
from .lessons import join_batches, marginal_loss
from .speech_gold import SpeechGold, speech_gold

TURNS_PER_PIECE = 60
RENEWALS = (300,)
_RULED_OUT = -25


class _Piece(NamedTuple):
    """A stretch of one Doc. `right` has, by the name of the head, whether each pair is right."""

    inputs: Batch
    turns: Turns | None
    right: dict[str, np.ndarray]


class SpeakerLesson(NamedTuple):
    """As a `Lesson`, with the speeches of a conversation judged together."""

    inputs: Batch
    pieces: Sequence[_Piece]

    def loss(self, logits: Logits) -> tuple[float, Logits]:
        """The loss, and the gradient of each head's logits."""
        total, gradients = 0.0, {}
        if TITLE in logits:
            total, gradients[TITLE] = marginal_loss(logits[TITLE], self.inputs.pairs[TITLE], self._right(TITLE))
        if SPEAKER not in logits:
            return total, gradients
        turns = [piece.turns for piece in self.pieces if piece.turns]
        entities, follows = (np.concatenate([getattr(own, name) for own in turns]) for name in ("entities", "follows"))
        starts, weights = (np.flatnonzero(entities == NOBODY) + 1)[:-1].tolist(), weights_of(logits)
        ruled_out = {head: _RULED_OUT * ~self._right(head) for head in (SPEAKER, ADDRESSEE)}
        right = weights._replace(**{head: logits[head] + own for head, own in ruled_out.items()})
        free, bound = (weigh(entities, [0, *starts], follows, own) for own in (weights, right))
        changes = free.speaker - bound.speaker, free.addressee - bound.addressee, (free.moves - bound.moves).ravel()
        gradients |= {
            head: own.astype("float32") for head, own in zip((SPEAKER, ADDRESSEE, MOVE), changes, strict=True)
        }
        return total + free.log_total - bound.log_total, gradients

    def _right(self, head: str) -> np.ndarray:
        return np.concatenate([piece.right[head] for piece in self.pieces if head in piece.right])


class SpeakerLessons:
    """Makes lessons, and keeps their pieces.

    What the speakers are told depends on the titles as the network now links them, so the pieces are made anew
    after each number of lessons in `RENEWALS`.
    """

    def __init__(self) -> None:
        self._count = 0
        self._kept: WeakKeyDictionary[Doc, list[_Piece]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple:
        return SpeakerLessons, ()

    def of(self, network: Model, examples: Sequence[Example]) -> SpeakerLesson:
        """With one piece of each example, drawn at random."""
        self._count += 1
        if self._count in RENEWALS:
            self._kept.clear()
        pieces = []
        for example in examples:
            if example.reference not in self._kept:
                self._kept[example.reference] = _pieces(network, example)
            if own := self._kept[example.reference]:
                pieces.append(own[np.random.randint(len(own))])
        return SpeakerLesson(join_batches([piece.inputs for piece in pieces]), pieces)


def _pieces(network: Model, example: Example) -> list[_Piece]:
    """The persons and links are those of the predicted Doc; failing that, those that the reference was saved with."""
    reference = example.reference
    text, is_annotated = text_of(reference), has_links(example.predicted) and example.predicted.text == reference.text
    reading = read_reading(example.predicted if is_annotated else reference, text)
    gold = speech_gold(reading, reference)
    titles = TitleMaker(text, reading.names, reading.sources, network.attrs["vectors"])
    mentions = Mentions(reading, titles.nouns, rank_titles(network, titles))
    maker, judge = TurnMaker(reading, mentions), _Judge(reading, mentions, gold)
    words = [word for word in titles.words if gold.is_whole or word in gold.owners]
    count = max(-(-max(len(maker.order), len(words) // 2) // TURNS_PER_PIECE), 1)
    pieces = []
    for i in range(count):
        start, end = (len(maker.order) * own // count for own in (i, i + 1))
        turns = maker.turns(start, end) if not gold.parts.keys().isdisjoint(maker.order[start:end]) else None
        pairs, right = (pairs_of(turns), judge.of_turns(turns)) if turns else ({}, {})
        if own_words := words[len(words) * i // count : len(words) * (i + 1) // count]:
            pairs[TITLE], persons = titles.choices(own_words)
            right[TITLE] = judge.of_titles(pairs[TITLE], persons)
        if pairs:
            pieces.append(_Piece(batch_of(text, pairs), turns, right))
    return pieces


class _Judge:
    def __init__(self, reading: Reading, mentions: Mentions, gold: SpeechGold) -> None:
        self.text: Text = reading.text
        self.sources, self.mentions, self.gold = reading.sources, mentions, gold
        speeches = self.text.speech.speeches
        own = (i for i in gold.parts if speeches[i].parent == NARRATION and self._kind(i) == SourceKind.TELLER)
        self.narrators = {label for label, _ in Counter(gold.parts[i][0] for i in own).most_common(1)} | {NARRATOR}

    def _kind(self, speech: int) -> SourceKind | None:
        source = self.sources[speech]
        return source.kind if source else None

    def of_titles(self, pairs: Pairs, persons: np.ndarray) -> np.ndarray:
        owners, stand_for = self.gold.owners, self.gold.persons
        options = zip(pairs.anaphor.tolist(), persons.tolist(), strict=True)
        right = np.array([person != NONE and stand_for[person] == owners.get(word) for word, person in options])
        return right | ((persons == NONE) & ~spread(np.logical_or, right, pairs.starts))

    def of_turns(self, turns: Turns) -> dict[str, np.ndarray]:
        right = {head: np.ones(len(turns.entities), dtype=bool) for head in (SPEAKER, ADDRESSEE)}
        for speech, start, end in zip(turns.speeches, turns.starts, [*turns.starts[1:], None], strict=True):
            speaker, addressee = self.gold.parts.get(speech, (None, None))
            candidates = list(
                zip(turns.entities[start:end].tolist(), turns.pairs.last[start:end].tolist(), strict=True)
            )
            for head, label in ((SPEAKER, speaker), (ADDRESSEE, "" if speaker and addressee == speaker else addressee)):
                if label is not None:
                    right[head][start:end] = self._of_part(speech, label, candidates)
            if not right[SPEAKER][end - 1 if end else -1] and addressee is not None:
                right[ADDRESSEE][start:end] &= ~right[SPEAKER][start:end]
                right[ADDRESSEE][end - 1 if end else -1] |= not right[ADDRESSEE][start:end].any()
        return right

    def _of_part(self, speech: int, label: str, candidates: list[tuple[int, int]]) -> list[bool]:
        """A named person is right before the bearer of a title, and that before nobody."""
        gold, parent = self.gold, self.text.speech.speeches[speech].parent
        teller = self.mentions.teller_at(self.text.speech.speeches[speech].start) if parent == NARRATION else TELLER
        tellers = self.narrators if parent == NARRATION else {gold.parts.get(parent, ("",))[0]}
        named = [gold.persons.get(own) == label or (own == teller and label in tellers) for own, _ in candidates]
        unnamed = [own < TELLER and gold.owners.get(word) == label for own, word in candidates]
        nobody = [own == NOBODY for own, _ in candidates]
        return next(own for own in (named, unnamed, nobody) if any(own)) if label else nobody
