"""The scores that `spacy train`, `spacy evaluate` and `nlp.evaluate` report. With no gold they are `None`."""

from collections.abc import Iterable

from spacy.tokens import Doc
from spacy.training import Example

from ..document.clusters import Chains, find_entities
from ..document.gold import gold_chains, gold_names, gold_persons, unsure_spans
from ..document.index import read_annotations
from ..document.names import MENTIONS
from ..document.texts import text_of, word_range, word_ranges
from ..russian.pronouns import Kind, kind_of
from .clusters import b_cubed, lea
from .counts import Counts, Scores
from .pronouns import GoldChains, score_pronouns


def prefixed_scores(prefix: str, documents: Iterable[Counts]) -> Scores:
    """Precision, recall and F1, under the keys that spaCy's tables show."""
    total = sum(documents, Counts())
    values = {"p": total.precision, "r": total.recall, "f": total.f1}
    return {f"{prefix}_{name}": value if total.gold else None for name, value in values.items()}


def _name_counts(example: Example) -> Counts:
    text = text_of(example.reference)
    unsure = {word for span in unsure_spans(example.reference) for word in range(*word_range(text, span))}
    gold, found = (
        {(start, end) for start, end in word_ranges(text, spans) if start not in unsure}
        for spans in (gold_names(example.reference) or (), example.predicted.spans[MENTIONS])
    )
    return Counts(len(gold & found), len(found), len(gold & found), len(gold))


def score_names(examples: Iterable[Example]) -> Scores:
    """Exact spans. They are also given under the keys that `spacy evaluate --spans-key person_mentions` prints."""
    counts = [_name_counts(example) for example in examples if gold_names(example.reference) is not None]
    return prefixed_scores("names", counts) | prefixed_scores(f"spans_{MENTIONS}", counts)


def person_answers(example: Example) -> tuple[list[str], list[int | None]]:
    """The gold person of each gold name, and the person of the predicted name that overlaps it."""
    found, gold = read_annotations(example.predicted), gold_persons(example.reference)
    names = (
        found.name_at(span.start_char)
        or next((mark for mark in found.marks_from(span.start_char, span.end_char) if mark in found.names), None)
        for span, _ in gold
    )
    return [label for _, label in gold], [found.owners.get(name) if name else None for name in names]


def person_counts(example: Example) -> Counts:
    """B³ over `person_answers`."""
    return b_cubed(*person_answers(example))


def score_persons(examples: Iterable[Example]) -> Scores:
    """`person_counts` over the examples."""
    return prefixed_scores("persons", map(person_counts, examples))


def answers_of(doc: Doc, kind: Kind) -> dict[int, list[int]]:
    """The links of one kind of pronoun, by the first characters of the pronoun and its heads."""
    text = text_of(doc)
    links = (
        link
        for link in read_annotations(doc).links.values()
        if kind_of(text.key(text.word_at(link.pronoun[0]))) == kind
    )
    return {link.pronoun[0]: [start for start, _ in link.heads] for link in links}


def score_links(examples: Iterable[Example], prefix: str | None) -> Scores:
    """The pronoun metric in the third person. `prefix` is that of the gold clusters."""

    def counts(example: Example) -> Counts:
        gold = GoldChains(example.reference.text, *gold_chains(example.reference, prefix))
        return score_pronouns(gold, answers_of(example.predicted, Kind.PERSONAL), Kind.PERSONAL)

    return prefixed_scores("pronouns", map(counts, examples))


def predicted_chains(doc: Doc) -> Chains:
    """The clusters that the components found."""
    return find_entities(read_annotations(doc))


def score_chains(examples: Iterable[Example]) -> Scores:
    """LEA on exact spans."""
    return prefixed_scores(
        "lea", (lea(gold_chains(own.reference), predicted_chains(own.predicted)) for own in examples)
    )
