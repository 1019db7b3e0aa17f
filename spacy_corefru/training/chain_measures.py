"""The measures of pronouns, resolved text and whole chains on a corpus with gold coreference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..document.clusters import Chains
from ..document.groups import span_at
from ..document.index import read_annotations
from ..document.nouns import read_chains
from ..document.texts import text_of, token_indexes
from ..evaluation.clusters import lea
from ..evaluation.counts import Counts, Scores, summary
from ..evaluation.pronouns import GoldChains, GoldNoun, score_pronouns
from ..evaluation.scorers import answers_of, predicted_chains
from ..learning.labels import head_mentions
from ..models.network import UNKNOWN
from ..rewrite.resolved import find_replacements
from ..rewrite.roles import PRONOUN_ROLES
from ..russian.pronouns import Kind
from .corpora.document import Document
from .roles import teacher_role

HIGH_SCORE = 0.9


@dataclass
class Judged:
    """A predicted Doc with its gold chains."""

    doc: Doc
    document: Document

    def __post_init__(self) -> None:
        self.gold = GoldChains(self.document.text, self.document.chains, self.document.includes)
        self.stored = read_annotations(self.doc)

    def verdicts(self) -> list[tuple[float, bool]]:
        """The score of each link of a personal pronoun, and whether it is right."""
        answers = answers_of(self.doc, Kind.PERSONAL)
        return [(self.stored.links[at].score, self.gold.is_right(at, heads)) for at, heads in answers.items()]

    def chain_of_person(self, person: int) -> int | None:
        """The gold chain that most of a predicted person's names are in."""
        chains = Counter(self.gold.chain_of(start) for start, _ in self.stored.persons[person].mentions)
        return max((chain for chain in chains if chain is not None), key=chains.__getitem__, default=None)


def link_scores(texts: Sequence[Judged]) -> Scores:
    """The pronoun metric for each kind, and how often a high score is right."""
    scores: Scores = {
        kind.name.lower(): summary([score_pronouns(text.gold, answers_of(text.doc, kind), kind) for text in texts])
        for kind in Kind
    }
    sure = [[right for score, right in text.verdicts() if score >= HIGH_SCORE] for text in texts]
    return scores | {"scored_0.9_or_more": _share(sure)}


def _share(verdicts: Sequence[Sequence[bool]]) -> Scores:
    """The share that is right, with its 95% interval."""
    scores = summary([Counts(sum(own), len(own), sum(own), len(own)) for own in verdicts])
    return {"right": scores["f"], "low": scores["f_low"], "high": scores["f_high"], "count": scores["gold"]}


def curve(texts: Sequence[Judged]) -> Scores:
    """Precision and recall by threshold, and how often links in each band of scores are right."""
    scores, right = np.array([verdict for text in texts for verdict in text.verdicts()]).reshape(-1, 2).T
    counted = sum(len(text.gold.counted(Kind.PERSONAL)) for text in texts)
    table = {}
    for threshold in np.arange(10) / 10:
        above, band = scores >= threshold, (scores >= threshold) & (scores <= threshold + 0.1)
        row = {"p": right[above].sum() / max(above.sum(), 1), "r": right[above].sum() / max(counted, 1)}
        row["right_up_to_next"] = right[band].sum() / max(band.sum(), 1)
        table[f"{threshold:.1f}"] = {key: round(float(value), 3) for key, value in row.items()}
    return table


def replacement_scores(texts: Sequence[Judged], roles: Model) -> Scores:
    """Whether each replacement in resolved text names the right referent, and how many there are."""
    verdicts = []
    for text in texts:
        own = []
        for link, _, _ in find_replacements(text.doc, roles):
            pronoun, heads = link.pronoun[0], [start for start, _ in link.heads]
            # What is written is the person's name, so a description stands for its person's chain.
            owners = [None if text.stored.name_at(head) else text.stored.owner_of_head(head) for head in heads]
            chains = {
                text.gold.chain_of(head) if owner is None else text.chain_of_person(owner)
                for head, owner in zip(heads, owners, strict=True)
            }
            own.append(pronoun in text.gold.pronouns and text.gold.fits(text.gold.pronouns[pronoun][0], chains))
        verdicts.append(own)
    counted = sum(map(_unquoted_pronouns, texts))
    return _share(verdicts) | {"coverage": round(sum(map(len, verdicts)) / max(counted, 1), 4)}


def _unquoted_pronouns(text: Judged) -> int:
    words = text_of(text.doc)
    quoted = words.speech.exact_words
    return sum(not quoted[words.word_at(start)] for start in text.gold.counted(Kind.PERSONAL))


def _placed_as_parsed(text: Judged, roles: Model, reference: Doc) -> list[bool]:
    """Whether each replacement has the case and the place that the teacher's parse calls for."""
    verdicts = []
    for link, role, _ in find_replacements(text.doc, roles):
        parsed = teacher_role(span_at(reference, link.pronoun)[0])
        if parsed != UNKNOWN:
            verdicts.append(PRONOUN_ROLES[parsed] == role)
    return verdicts


def chain_scores(texts: Sequence[Judged]) -> Scores:
    """LEA on exact spans."""
    gold = (Chains(text.document.chains, text.document.includes) for text in texts)
    return {"lea": summary([lea(own, predicted_chains(text.doc)) for own, text in zip(gold, texts, strict=True)])}


def teacher_scores(texts: Sequence[Judged], roles: Model, references: Sequence[Doc]) -> Scores:
    """The measures that need the teacher's tags: to tell which gold chains are named persons, and for word order."""
    pronouns, descriptions, cases = [], [], []
    for text, reference in zip(texts, references, strict=True):
        words = text_of(reference)
        places = token_indexes(reference, words)
        heads = head_mentions(words, reference, text.gold)
        named = {
            noun for word, noun in heads.items() if word < len(words) and reference[places[word]].ent_type_ == "PER"
        }
        pronouns.append(_named_pronouns(text, {chain for *_, chain in named}))
        descriptions.append(_descriptions(text, named))
        cases.append(_placed_as_parsed(text, roles, reference))
    return {"named_persons": summary(pronouns), "descriptions": summary(descriptions), "case_and_order": _share(cases)}


def _named_pronouns(text: Judged, persons: set[int]) -> Counts:
    """Recall over the pronouns of named persons; precision over the answers that are in such a chain or a name."""
    gold, answers = text.gold, answers_of(text.doc, Kind.PERSONAL)
    wanted = [at for at in gold.counted(Kind.PERSONAL) if gold.pronouns[at][0] in persons]
    given = [
        at
        for at, heads in answers.items()
        if len(heads) == 1 and (gold.chain_of(heads[0]) in persons or text.stored.name_at(heads[0]))
    ]
    precise, recalled = (sum(at in answers and gold.is_right(at, answers[at]) for at in own) for own in (given, wanted))
    return Counts(precise, len(given), recalled, len(wanted))


def _descriptions(text: Judged, named: set[GoldNoun]) -> Counts:
    """A description is right if its head is in its person's gold chain."""
    gold, stored = text.gold, text.stored
    first_heads = {extent: min(heads) for chain in read_chains(text.doc) for extent, heads in chain}
    given = [
        (first_heads.get(extent, extent[0]), text.chain_of_person(i))
        for i, extents in enumerate(stored.descriptions)
        for extent in extents
    ]
    right = [(head, chain) for head, chain in given if chain is not None and gold.chain_of(head) == chain]
    persons = {chain for *_, chain in named}
    wanted = [noun for noun in gold.nouns if noun[2] in persons and noun not in named]
    recalled = sum(any(start <= head < end and chain == own for head, own in right) for start, end, chain in wanted)
    return Counts(len(right), len(given), recalled, len(wanted))
