"""The measure of linking: NEREL as one collection, whose Wikidata links say who is who across its documents."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from spacy.language import Language

from ..document.appearances import read_appearances
from ..document.persons import read_persons
from ..evaluation.clusters import b_cubed
from ..evaluation.counts import Scores, summary
from ..models.feature_weights import FeatureWeights
from ..persons.appearance import Appearance
from ..persons.clustering import judge_by
from ..persons.collection import collect
from ..persons.known import KnownPeople
from .corpora.document import Document
from .corpora.sources import Source

Item = tuple[int, int, str]
"""A gold person of a document: the document, the found person who has most of their names, and their Wikidata id."""


def _annotated(nlp: Language, documents: Sequence[Document]) -> tuple[list[list[Appearance]], list[Item]]:
    """The appearances of each document, and the items, less those whose link disagrees with most of the same name."""
    appearances, items = [], []
    for number, (doc, document) in enumerate(zip(nlp.pipe(own.text for own in documents), documents, strict=True)):
        appearances.append(read_appearances(doc))
        found = [(*extent, i) for i, person in enumerate(read_persons(doc)) for extent in person.mentions]
        votes: dict[str, Counter[int]] = defaultdict(Counter)
        for name in (name for name in document.names if name.person.startswith("Wikidata")):
            votes[name.person].update(i for start, end, i in found if start < name.end and name.start < end)
        items += [(number, own.most_common(1)[0][0], person) for person, own in votes.items() if own]
    keys = [_full_name(appearances[number][i]) for number, i, _ in items]
    links: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for key, (*_, person) in zip(keys, items, strict=True):
        links[key][person] += 1

    def is_sound(key: Hashable, person: str) -> bool:
        return not key or 2 * (links[key][person] - 1) >= links[key].total() - 1

    return appearances, [item for key, item in zip(keys, items, strict=True) if is_sound(key, item[2])]


def _full_name(appearance: Appearance) -> tuple[str, str] | None:
    form = appearance.form
    return (form.first, form.last) if form.first and form.last else None


def baseline_ids(appearances: Sequence[Sequence[Appearance]]) -> list[list[Hashable]]:
    """People are keyed by first name and surname, and a bare surname goes to its only bearer."""
    bearers = defaultdict(set)
    for key in filter(None, (_full_name(own) for document in appearances for own in document)):
        bearers[key[1]].add(key)

    def id_of(own: Appearance) -> Hashable:
        return _full_name(own) or (min(keys) if len(keys := bearers[own.form.last]) == 1 else own.form[:5])

    return [list(map(id_of, document)) for document in appearances]


def _linking_scores(
    appearances: Sequence[Sequence[Appearance]], items: Sequence[Item], linker: FeatureWeights
) -> Scores:
    """B³ of the linker and of the baseline, with the whole collection as one clustering."""
    answers: dict[str, Sequence[Sequence[Hashable]]] = {
        "linker": collect(appearances, KnownPeople(), judge_by(linker)).ids,
        "baseline": baseline_ids(appearances),
    }
    gold = [person for *_, person in items]
    return {name: summary([b_cubed(gold, [ids[n][i] for n, i, _ in items])]) for name, ids in answers.items()}


def collection_scores(nlp: Language, source: Source, split: str, linker: FeatureWeights) -> Scores:
    """Few people recur in NEREL's dev split, so `dev` is half of its training split, and `test` is all the rest."""
    training = source.read("train")
    documents = training[::2] if split == "dev" else training[1::2] + source.read("dev")
    return _linking_scores(*_annotated(nlp, documents), linker)
