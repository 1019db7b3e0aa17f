"""The scores that `spacy train` and `nlp.evaluate` report."""

from collections.abc import Iterable

from spacy.tokens import Doc
from spacy.training import Example

from ..document.clusters import find_entities
from ..document.index import read_annotations
from ..russian.morphology import analyse
from ..russian.pronouns import Kind, kind_of
from .gold import NAMES, UNSURE, gold_chains
from .metrics.clusters import b_cubed
from .metrics.counts import Counts
from .metrics.lea import Chains, lea
from .metrics.pronouns import GoldChains, score_pronouns


def _named(prefix: str, counts: Counts) -> dict[str, float]:
    return {f"{prefix}_p": counts.precision, f"{prefix}_r": counts.recall, f"{prefix}_f": counts.f1}


def score_names(examples: Iterable[Example]) -> dict[str, float]:
    """Exact spans, leaving out those that the corpus is unsure of."""
    total = Counts()
    for example in examples:
        unsure = {i for span in example.reference.spans.get(UNSURE, ()) for i in range(span.start_char, span.end_char)}
        gold, found = (
            {(span.start_char, span.end_char) for span in spans if span.start_char not in unsure}
            for spans in (example.reference.spans.get(NAMES, ()), example.predicted.spans["person_mentions"])
        )
        total += Counts(len(gold & found), len(found), len(gold & found), len(gold))
    return _named("names", total)


def person_counts(example: Example) -> Counts:
    """B³: each gold name takes the person of the predicted name that overlaps it."""
    stored = read_annotations(example.predicted)
    gold = [span for span in example.reference.spans.get(NAMES, ()) if span.id_]
    names = (
        stored.name_at(span.start_char)
        or next((mark for mark in stored.marks_from(span.start_char, span.end_char) if mark in stored.names), None)
        for span in gold
    )
    return b_cubed([span.id_ for span in gold], [stored.owners.get(name) if name else None for name in names])


def score_persons(examples: Iterable[Example]) -> dict[str, float]:
    return _named("persons", sum(map(person_counts, examples), Counts()))


def answers_of(doc: Doc, kind: Kind, threshold: float = 0.0) -> dict[int, list[int]]:
    """The links of one kind of pronoun, by the first characters of the pronoun and its heads."""
    text = doc.text
    return {
        start: [head[0] for head in link.heads]
        for start, link in read_annotations(doc).links.items()
        if link.score >= threshold and kind_of(analyse(text[slice(*link.pronoun)]).key) == kind
    }


def score_links(examples: Iterable[Example]) -> dict[str, float]:
    total = Counts()
    for example in examples:
        gold = GoldChains(example.reference.text, *gold_chains(example.reference))
        total += score_pronouns(gold, answers_of(example.predicted, Kind.PERSONAL), Kind.PERSONAL)
    return _named("pronouns", total)


def predicted_chains(doc: Doc) -> Chains:
    return find_entities(read_annotations(doc))


def score_chains(examples: Iterable[Example]) -> dict[str, float]:
    counts = (lea(gold_chains(example.reference), predicted_chains(example.predicted)) for example in examples)
    return _named("lea", sum(counts, Counts()))
