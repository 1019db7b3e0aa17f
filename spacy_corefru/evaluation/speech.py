"""The measures of speech. A predicted person stands for the gold one with whom it shares most names."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..document.gold import gold_persons
from ..document.index import read_annotations
from ..document.quotes import QUOTES, StoredQuote
from ..document.texts import text_of
from ..text.text import Extent
from .counts import Counts, Scores
from .scorers import prefixed_scores


def stands_for(names: Iterable[tuple[int | None, str]]) -> dict[int, str]:
    """The commonest gold label of each predicted person, given the person and the label of each name."""
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for person, label in names:
        if person is not None:
            votes[person][label] += 1
    return {person: own.most_common(1)[0][0] for person, own in votes.items()}


class Answers:
    """What an annotated Doc says of speech, in gold labels. A person who stands for nobody has the empty one."""

    def __init__(self, doc: Doc, names: Iterable[tuple[Extent, str]]) -> None:
        self.text, self.found = text_of(doc), read_annotations(doc)
        extents = sorted(self.found.names)
        self.named: set[str] = set()
        """The gold persons that have a name."""
        shared = []
        for (start, end), label in names:
            self.named.add(label)
            place = bisect_left(extents, (end,))
            if place and extents[place - 1][1] > start:
                shared.append((self.found.owners.get(extents[place - 1]), label))
        self._labels = stands_for(shared)
        self._innermost = np.full(len(self.text), -1)
        for i, quote in enumerate(self.found.quotes):
            for extent in quote.extents:
                self._innermost[slice(*self.text.between(*extent))] = i

    def label(self, person: int | None) -> str | None:
        """That of a predicted person, and `None` for no person."""
        return None if person is None else self._labels.get(person, "")

    def quote_at(self, word: int) -> StoredQuote | None:
        """The innermost quotation that has a word."""
        return self.found.quotes[self._innermost[word]] if self._innermost[word] >= 0 else None

    def middle_word(self, extent: Extent) -> int:
        """That of a gold speech, marks aside."""
        words = range(*self.text.between(*extent))
        spoken = [word for word in words if not self.text.words[word].may_be("mark")] or [self.text.word_at(extent[1])]
        return spoken[len(spoken) // 2]

    def speaker(self, extent: Extent) -> str | None:
        """That of the quotation at the middle of a gold speech."""
        quote = self.quote_at(self.middle_word(extent))
        return self.label(quote and quote.speaker)

    def person(self, word: int) -> str | None:
        """That of a word."""
        return self.label(self.found.owner_of_word(self.text.of_word(word)[0]))

    def counts(self, items: Sequence[tuple[str, str | None]]) -> Counts:
        """For pairs of a gold label and an answer. An answer for someone with no name is wrong."""
        right = sum(gold == answer and gold in self.named for gold, answer in items)
        answered = sum(answer is not None for _, answer in items)
        return Counts(right, answered, right, sum(gold in self.named for gold, _ in items))


def _speaker_counts(example: Example) -> Counts:
    names = (((span.start_char, span.end_char), label) for span, label in gold_persons(example.reference))
    answers, spans = Answers(example.predicted, names), example.reference.spans[QUOTES]
    return answers.counts([(span.label_, answers.speaker((span.start_char, span.end_char))) for span in spans])


def score_speakers(examples: Iterable[Example]) -> Scores:
    """The speakers of the gold spans, for `spacy train` and `spacy evaluate`."""
    return prefixed_scores("speakers", (_speaker_counts(own) for own in examples if QUOTES in own.reference.spans))
