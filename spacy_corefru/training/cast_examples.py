"""The texts on which `name_coref` is fitted. Each has a person for every name."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..document.gold import gold_chains
from ..document.groups import span_at
from ..document.index import PERSONS
from ..document.names import MENTIONS, read_names
from ..evaluation.pronouns import GoldChains
from .convert import read_docs
from .corpora.casts import CAST, persons_of
from .editing import without_gold
from .name_maker import NameMaker
from .templates import PEOPLE, from_templates


def cast_examples(
    nlp: Language,
    folder: str,
    labelled: Sequence[str],
    chains: Sequence[str],
    made: int,
    find_names: Callable[[Doc], Doc],
    seed: int,
) -> Iterator[Example]:
    """From splits whose names are `labelled` by person, from those that have `chains`, and from `made` texts."""
    rng = random.Random(seed)
    whole = [
        _by_cast(doc, find_names) if CAST in doc.user_data else doc for doc in read_docs(nlp.vocab, folder, labelled)
    ]
    docs = whole + [_by_chains(doc, find_names) for doc in read_docs(nlp.vocab, folder, chains)]
    docs += islice(from_templates(nlp, NameMaker(whole, rng), PEOPLE), made)
    return (Example(doc, doc) for doc in docs)


def _by_cast(doc: Doc, find_names: Callable[[Doc], Doc]) -> Doc:
    found = find_names(doc)
    names = read_names(found)
    labels = persons_of([own.name for own in names], doc.user_data[CAST])
    spans = (span_at(found, own.extent) for own in names)
    return _with_persons(
        found, [(own.start, own.end, label) for own, label in zip(spans, labels, strict=True) if label]
    )


def _by_chains(doc: Doc, find_names: Callable[[Doc], Doc]) -> Doc:
    """Only a name that is in no chain is a person by itself, so one inside another's phrase is left out."""
    gold, found, names = GoldChains(doc.text, *gold_chains(doc)), find_names(without_gold(doc)), []
    for span in found.spans[MENTIONS]:
        around = next((own for own in gold.nouns if own.start <= span.start_char and span.end_char <= own.end), None)
        is_inside = around and span.root.dep_ in ("nmod", "nsubj", "obj", "obl") and around.start < span.start_char
        if not is_inside:
            names.append((span.start, span.end, f"chain {around.chain}" if around else f"at {span.start}"))
    return _with_persons(without_gold(doc), names)


def _with_persons(doc: Doc, names: list[tuple[int, int, str]]) -> Doc:
    doc.spans[MENTIONS] = [Span(doc, start, end, "PER") for start, end, _ in names]
    doc.spans[PERSONS] = [Span(doc, *name) for name in names]
    return doc
