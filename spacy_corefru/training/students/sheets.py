"""The lessons that a student is given. Each maker takes what a section of its config says, and gives sheets."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ...anaphora.candidates import Named, find_anaphors, find_candidates
from ...anaphora.features import NONE, PairMaker
from ...anaphora.ranking import ANTECEDENT
from ...document.persons import read_named
from ...document.texts import keep_texts, text_of
from ...learning.answers import names_lesson, pronouns_lesson
from ...learning.lessons import Lesson, make_lesson
from ...models.defaults import SHARING
from ...models.ranker import Pairs
from ...names.possible_names import possible_names
from ...nouns.chains import LINK_THRESHOLD
from ...nouns.edges import SIDES, EdgeMaker
from ...nouns.features import LinkMaker
from ...nouns.heads import find_heads
from ...nouns.ranking import LINK
from ...russian.pronouns import Kind
from ...text.text import Text
from ..convert import read_docs
from ..editing import without_gold
from ..name_examples import is_held_out, made_documents, varied_documents
from ..name_maker import NameMaker
from ..plural_examples import with_couples
from ..roles import role_documents, roles_lesson
from .pages import STATE_WIDTH, Sheet
from .teaching import read_shard, shards_of, teaching_component

WITHOUT_NAMES = 0.12
"""The share of documents given no persons, so that the rankers also work alone."""
LINKED_HEADS = 0.3
"""The share of a text's nouns that are asked about. Their pairs would otherwise take most of the time."""


class Workshop(NamedTuple):
    """What the makers work with."""

    work: Path
    weights: Path
    weight_set: str


def taught_names(shop: Workshop, settings: Mapping[str, Any], rng: random.Random) -> Iterator[Sheet]:
    """The names and states that the transformer gave a `shard`."""
    axes = _name_axes(shop, tuple(settings["splits"]))
    for i, (doc, states) in enumerate(read_shard(_blank().vocab, settings["shard"])):
        if not is_held_out(i):
            lesson = names_lesson(Example(doc, doc))
            emphasis = np.ones(len(states))
            emphasis[possible_names(text_of(doc))] += 4
            yield Sheet(lesson, axes(states), emphasis / 1.5)


def varied_names(shop: Workshop, settings: Mapping[str, Any], rng: random.Random) -> Iterator[Sheet]:
    """So many `words` of changed documents, drawn by `shares`."""
    docs = varied_documents(_blank(), shop.work / "corpus", settings["shares"], rng)
    return (Sheet(names_lesson(Example(doc, doc))) for doc in _up_to(settings["words"], docs))


def made_names(shop: Workshop, settings: Mapping[str, Any], rng: random.Random) -> Iterator[Sheet]:
    """So many `words` of texts from templates, with names from some `splits`."""
    docs = made_documents(_blank(), shop.work / "corpus", settings["splits"], rng)
    return (Sheet(names_lesson(Example(doc, doc))) for doc in _up_to(settings["words"], docs))


def parsed_roles(shop: Workshop, settings: Mapping[str, Any], rng: random.Random) -> Iterator[Sheet]:
    """So many `words` with the role of each pronoun."""
    docs = role_documents(_blank().vocab, shop.work / "corpus", settings, rng)
    return (Sheet(roles_lesson(doc)) for doc in _up_to(settings["words"], docs))


def gold_pronouns(shop: Workshop, settings: Mapping[str, Any], rng: random.Random) -> Iterator[Sheet]:
    """The pronouns of some `splits`. With `couples`, splits to draw names from, a plural noun becomes «X и Y».

    With `opens` too, each text is a few sentences that start with the couple's.
    """
    docs = read_docs(_blank().vocab, shop.work / "corpus", settings["splits"])
    if "couples" in settings:
        maker = NameMaker(read_docs(_blank().vocab, shop.work / "corpus", settings["couples"]), rng)
        opens = settings.get("opens", False)
        docs = [edited for doc in docs if (edited := with_couples(_blank(), doc, maker, rng, opens))]
    for doc in rng.sample(docs, len(docs)):
        yield Sheet(pronouns_lesson(Example(_with_persons(shop, doc, rng), doc), None, wide=False))


def taught_chains(shop: Workshop, settings: Mapping[str, Any], rng: random.Random) -> Iterator[Sheet]:
    """The transformer's chances for the pronouns and nouns of a `shard`, and its states.

    The chances of «свой» and «себя» are multiplied by `reflexives`, and so is their loss.
    """
    (pronouns, nouns), axes = _rankers(shop), _chain_axes(shop, tuple(settings["splits"]))
    for doc, states in read_shard(_blank().vocab, settings["shard"]):
        annotated = _with_persons(shop, doc, rng)
        text = text_of(doc)
        names, asked = read_named(annotated, text), {}
        anaphors = find_anaphors(text)
        if len(anaphors) and (candidates := find_candidates(text, anaphors, names)).heads:
            pairs, chances = _asked(pronouns, ANTECEDENT, states, PairMaker(text, candidates).choices(anaphors).pairs)
            chances[np.isin(pairs.anaphor, anaphors.words[anaphors.kind == Kind.REFLEXIVE])] *= settings["reflexives"]
            asked[ANTECEDENT] = pairs, chances
        asked |= _noun_questions(nouns, text, names, states, rng)
        emphasis = 1 + text.has("NOUN", 0.15) + 3 * text.has("NPRO", 0.15)
        yield Sheet(_with_answers(make_lesson(text, doc), asked), axes(states), emphasis / 1.5)


def _with_answers(lesson: Lesson, asked: Mapping[str, tuple[Pairs, np.ndarray]]) -> Lesson:
    inputs = lesson.inputs._replace(pairs={head: pairs for head, (pairs, _) in asked.items()})
    return Lesson(inputs, lesson.labels | {head: chances for head, (_, chances) in asked.items()})


def _asked(network: Model, head: str, states: np.ndarray, pairs: Pairs) -> tuple[Pairs, np.ndarray]:
    return pairs, pairs.softmax(network.get_ref(head).predict((states, pairs))).astype("float32")


def _noun_questions(
    network: Model, text: Text, names: list[Named], states: np.ndarray, rng: random.Random
) -> dict[str, tuple[Pairs, np.ndarray]]:
    """The links of some heads, and the edges of the phrases at both ends of the likely links."""
    heads = find_heads(text, names)
    if not (rows := [row for row in range(1, len(heads)) if rng.random() < LINKED_HEADS]):
        return {}
    _, (pairs, others) = LinkMaker(text, heads, network.attrs["vectors"], wide=False).choices(np.array(rows))
    asked = {LINK: _asked(network, LINK, states, pairs)}
    likely = (asked[LINK][1] > LINK_THRESHOLD) & (others != NONE)
    if likely.any():
        maker, words = EdgeMaker(text, wide=False), np.union1d(pairs.anaphor[likely], pairs.last[likely])
        asked |= {side: _asked(network, side, states, maker.pairs(words, side)) for side in SIDES}
    return asked


OF_SHARDS = (taught_names, taught_chains)
MAKERS = {maker.__name__: maker for maker in (*OF_SHARDS, varied_names, made_names, gold_pronouns, parsed_roles)}


def _up_to(words: int, docs: Iterator[Doc]) -> Iterator[Doc]:
    while words > 0:
        yield (doc := next(docs))
        words -= len(doc)


@cache
def _blank() -> Language:
    return spacy.blank("ru")


@cache
def _name_finder(work: Path) -> Language:
    return spacy.load(work / "name_coref" / "model-last", vocab=_blank().vocab)


def _with_persons(shop: Workshop, doc: Doc, rng: random.Random) -> Doc:
    annotated = without_gold(doc)
    keep_texts(dict.fromkeys((doc, annotated), text_of(doc)))
    return annotated if rng.random() < WITHOUT_NAMES else _name_finder(shop.work)(annotated)


def _rankers(shop: Workshop) -> tuple[Model, ...]:
    """The transformer's heads. They are given its stored states, so it is not loaded itself."""
    return tuple(teaching_component(shop.weights, shop.weight_set, factory).model for factory in SHARING)


@cache
def _name_axes(shop: Workshop, splits: tuple[str, ...]) -> Callable[[np.ndarray], np.ndarray]:
    """Those along which the states of possible names vary most."""
    sample = [states[possible_names(text_of(doc))] for doc, states in _sample(shop, splits)]
    return _main_axes(np.concatenate(sample), np.eye(sample[0].shape[1], dtype="float32"))


@cache
def _chain_axes(shop: Workshop, splits: tuple[str, ...]) -> Callable[[np.ndarray], np.ndarray]:
    """Those along which the states vary most as the rankers see them, that of pronouns above all."""
    pronouns, nouns = _rankers(shop)
    layers = [(pronouns.get_ref(ANTECEDENT), 1.0), (nouns.get_ref(LINK), 0.5)]
    view = np.concatenate([share * own.get_param("W") for ranker, share in layers for own in ranker.layers[:2]]).T
    return _main_axes(np.concatenate([states[::4] for _, states in _sample(shop, splits)]), view)


def _sample(shop: Workshop, splits: Sequence[str]) -> Iterator[tuple[Doc, np.ndarray]]:
    for split in splits:
        yield from islice(read_shard(_blank().vocab, shards_of(shop.work, split)[0]), 100)


def _main_axes(states: np.ndarray, view: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """What takes states to their main components in a view. They are half whitened, so that the lesser count too."""
    centre = states.mean(axis=0)
    seen = (states - centre) @ view
    variances, axes = (own[..., -STATE_WIDTH:] for own in np.linalg.eigh(seen.T @ seen / len(seen)))
    axes = view @ (axes / variances.clip(1e-3) ** 0.25)
    axes /= ((states - centre) @ axes).std()
    return lambda own: (own - centre) @ axes
