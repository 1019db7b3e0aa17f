"""The examples on which `quote_speakers` trains."""

import random
from collections.abc import Callable, Iterator, Mapping

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..document.links import LINKS
from ..document.names import MENTIONS
from ..document.quotes import QUOTES
from .convert import read_docs
from .editing import without_gold

CHARACTERS_PER_DRAW = 15_000


def speech_examples(
    nlp: Language, folder: str, shares: Mapping[str, float], annotate: Callable[[Doc], Doc], seed: int
) -> Iterator[Example]:
    """Endless draws from the splits, each with its share. A novel is drawn as often as the passages that it makes."""
    rng = random.Random(seed)
    examples, weights = list[Example](), list[float]()
    for split, share in shares.items():
        docs = read_docs(nlp.vocab, folder, [split])
        draws = [max(len(doc.text) / CHARACTERS_PER_DRAW, 1) for doc in docs]
        examples += [_example(annotate(without_gold(doc)), doc) for doc in docs]
        weights += [share * own / sum(draws) for own in draws]
    while True:
        yield from rng.choices(examples, weights, k=1000)


def _example(annotated: Doc, reference: Doc) -> Example:
    """spaCy copies the predicted Doc at every step, which is slow for a novel. So the reference gets its layers."""
    if QUOTES not in reference.spans:
        return Example(annotated, reference)
    for key in (MENTIONS, LINKS):
        reference.spans[key] = annotated.spans[key].copy(doc=reference)
    return Example(Doc(reference.vocab), reference)
