"""The network that says whom a title means, and who speaks to whom."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from ..anaphora.decoding import LikelyCandidates, likely_options
from ..models.layers import damped
from ..models.network import Batch, Logits, Passage, build_network
from ..models.ranker import Pairs, ranker_head
from ..text.text import Text
from .features import MOVE_FEATURES, SPEAKER_FEATURES, TurnMaker, Turns
from .mentions import Chances, Mentions, Reading
from .titles import TITLE_FEATURES, TitleMaker
from .turn_taking import MOVES, Beliefs, Weights, weigh

TITLE, SPEAKER, ADDRESSEE, MOVE = "title", "speaker", "addressee", "move"
TITLES_PER_BATCH = 512
TURNS_PER_BATCH, OVERLAP = 400, 20
"""A long conversation is weighed in pieces, each with some turns of its neighbours."""


class Parts(NamedTuple):
    """Who may say a speech, and to whom."""

    speaker: Chances
    addressee: Chances


def build_speaker_ranker(encoder: Model, hidden: int, encoder_weight: float) -> Model:
    """`hidden` is the width of the rankers of candidates, and twice that of the one of moves.

    The encoder's rows are multiplied by `encoder_weight`. There is little gold, and at full weight a small encoder
    learns who talks most in the training novels.
    """
    width = encoder.get_dim("nO")
    encoder = damped(encoder, encoder_weight)
    heads = [ranker_head(name, width, hidden, SPEAKER_FEATURES) for name in (SPEAKER, ADDRESSEE)]
    heads += [ranker_head(MOVE, width, hidden // 2, MOVE_FEATURES), ranker_head(TITLE, width, hidden, TITLE_FEATURES)]
    return build_network(encoder, *heads)


def batch_of(text: Text, pairs: Mapping[str, Pairs]) -> Batch:
    """What the network is asked for these pairs of one text. It reads only around their words."""
    wanted = np.unique(np.concatenate([words for own in pairs.values() for words in (own.anaphor, own.last)]))
    return Batch([Passage(text, wanted)], {head: own.among(wanted) for head, own in pairs.items()})


def pairs_of(turns: Turns) -> dict[str, Pairs]:
    """By the name of the head."""
    return {SPEAKER: turns.pairs, ADDRESSEE: turns.pairs, MOVE: turns.moves}


def rank_titles(network: Model, maker: TitleMaker) -> LikelyCandidates:
    """The persons that each title may mean."""
    options = LikelyCandidates()
    for start in range(0, len(maker.words), TITLES_PER_BATCH):
        pairs, persons = maker.choices(maker.words[start : start + TITLES_PER_BATCH])
        logits = network.predict(batch_of(maker.text, {TITLE: pairs}))[TITLE]
        options |= likely_options(pairs.anaphor, persons, pairs.softmax(logits))
    return options


def weights_of(logits: Logits) -> Weights:
    """The network's, for some turns."""
    return Weights(logits[SPEAKER], logits[ADDRESSEE], logits[MOVE].reshape(-1, MOVES))


def rank_speakers(network: Model, reading: Reading, mentions: Mentions) -> list[Parts]:
    """Those of each speech of the text."""
    if not reading.sources or not mentions.named:
        return [Parts({}, {}) for _ in reading.sources]
    maker, parts = TurnMaker(reading, mentions), dict[int, Parts]()
    for start in range(0, len(maker.order), TURNS_PER_BATCH):
        turns = maker.turns(max(start - OVERLAP, 0), start + TURNS_PER_BATCH + OVERLAP)
        logits = network.predict(batch_of(reading.text, pairs_of(turns)))
        found = dict(
            _parts(turns, weigh(turns.entities, turns.starts, turns.follows, weights_of(logits), with_moves=False))
        )
        parts |= {speech: found[speech] for speech in maker.order[start : start + TURNS_PER_BATCH]}
    return [parts[speech] for speech in range(len(parts))]


def _parts(turns: Turns, beliefs: Beliefs) -> Iterator[tuple[int, Parts]]:
    entities, speaker, addressee = turns.entities.tolist(), beliefs.speaker.tolist(), beliefs.addressee.tolist()
    for speech, start, end in zip(turns.speeches, turns.starts, [*turns.starts[1:], len(entities)], strict=True):
        own = entities[start:end]
        yield speech, Parts(*(dict(zip(own, chances[start:end], strict=True)) for chances in (speaker, addressee)))
