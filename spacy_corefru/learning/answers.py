"""The lesson that an example gives each network."""

from typing import Any

import numpy as np
from spacy.training import Example

from ..anaphora.candidates import Named, find_anaphors, find_candidates
from ..anaphora.features import NONE, PairMaker
from ..anaphora.ranking import ANTECEDENT
from ..document.gold import NAME_PARTS, gold_chains, gold_names, knows_persons_only, unsure_spans
from ..document.names import has_names
from ..document.persons import read_named
from ..document.texts import text_of, word_range
from ..evaluation.pronouns import GoldChains
from ..models.network import UNKNOWN
from ..models.ranker import Pairs, spread
from ..models.vectors import Vectors
from ..names.tagging import BEGIN, GENDER, GENDERS, INSIDE, OUTSIDE, ROLE, ROLES, TAGS
from ..nouns.edges import SIDES, EdgeMaker
from ..nouns.features import LinkMaker
from ..nouns.heads import find_heads
from ..nouns.members import MemberMaker
from ..nouns.ranking import HEAD, LINK, MEMBER
from ..text.text import Text
from .labels import head_mentions, pairs_by_persons, right_members, right_pairs
from .lessons import Lesson, make_lesson
from .speech_gold import gold_owners


def names_lesson(example: Example) -> Lesson:
    """For the name tagger."""
    reference = example.reference
    text = text_of(reference)
    tags = np.full(len(text), OUTSIDE)
    for start, end in (word_range(text, span) for span in gold_names(reference) or ()):
        tags[start:end] = [BEGIN, *[INSIDE] * (end - start)][: end - start]
    for span in unsure_spans(reference):
        tags[slice(*word_range(text, span))] = UNKNOWN
    roles, genders = np.full((2, len(text)), UNKNOWN)
    for span in reference.spans.get(NAME_PARTS, ()):
        for labels, classes, label in ((roles, ROLES, span.label_), (genders, GENDERS, span.kb_id_)):
            if label in classes:
                labels[slice(*word_range(text, span))] = classes.index(label)
    return make_lesson(text, reference, **{TAGS: tags, ROLE: roles, GENDER: genders})


def upstream_names(example: Example, text: Text) -> list[Named]:
    """Those that earlier components gave the predicted Doc; failing that, those that the reference was saved with."""
    is_annotated = has_names(example.predicted) and example.predicted.text == example.reference.text
    return read_named(example.predicted if is_annotated else example.reference, text)


def pronouns_lesson(example: Example, prefix: str | None, wide: bool) -> Lesson:
    """For the pronoun ranker. `prefix` is that of the gold clusters."""
    reference = example.reference
    text = text_of(reference)
    anaphors = find_anaphors(text)
    candidates = find_candidates(text, anaphors, upstream_names(example, text))
    if not len(anaphors) or not candidates.heads:
        return make_lesson(text, reference)
    pairs, rows = PairMaker(text, candidates, wide).choices(anaphors)
    if knows_persons_only(reference):
        known, right = pairs_by_persons(gold_owners(text, reference), text, candidates, pairs.anaphor, rows)
        return make_lesson(
            text, reference, **({ANTECEDENT: (pairs.select(known), right[known])} if known.any() else {})
        )
    gold = GoldChains(reference.text, *gold_chains(reference, prefix))
    right = _or_none(right_pairs(text, reference, gold, candidates, pairs.anaphor, rows), pairs, rows)
    return make_lesson(text, reference, **{ANTECEDENT: (pairs, right)})


def nouns_lesson(example: Example, vectors: Vectors, wide: bool, members: bool) -> Lesson:
    """For the rankers of noun phrases: the links between heads, the edges of each gold mention, and groups' members."""
    reference = example.reference
    text = text_of(reference)
    names = upstream_names(example, text)
    gold = GoldChains(reference.text, *gold_chains(reference))
    mentions = head_mentions(text, reference, gold, names)
    is_head = np.isin(np.arange(len(text)), list(mentions))
    # Any word of a sort that heads a mention here is a head, so that the ranker also sees those that head none.
    heads = find_heads(text, names, np.isin(text.codes[:, 0], text.codes[is_head, 0]) if wide else None)
    answers: dict[str, Any] = {HEAD: is_head.astype(int)} if wide else {}
    marked = [word for word in heads.words.tolist() if word in mentions]
    if not marked:
        return make_lesson(text, reference, **answers)
    chains = np.array([mentions[word].chain if word in mentions else -1 - word for word in heads.words.tolist()])
    links = LinkMaker(text, heads, vectors, wide)
    own, (pairs, rows) = links.choices(np.arange(len(heads)))
    answers[LINK] = pairs, _or_none((rows != NONE) & (chains[own] == chains[rows]), pairs, rows)
    if members and len((maker := MemberMaker(links)).groups) and len(heads) > 1:
        pairs, rows = maker.choices(maker.groups)
        answers[MEMBER] = pairs, right_members(text, gold, mentions, pairs.anaphor, chains[rows])
    edges = np.zeros((len(text), 2), dtype=int)
    edges[marked] = np.array([text.between(mentions[word].start, mentions[word].end) for word in marked]) - (0, 1)
    for side, right_edges in zip(SIDES, edges.T, strict=True):
        pairs = EdgeMaker(text, wide).pairs(np.array(marked), side)
        answers[side] = pairs, pairs.last == right_edges[pairs.anaphor]
    return make_lesson(text, reference, **answers)


def _or_none(right: np.ndarray, pairs: Pairs, rows: np.ndarray) -> np.ndarray:
    """For an anaphor with no right candidate, having none is right."""
    return right | ((rows == NONE) & ~spread(np.logical_or, right, pairs.starts))
