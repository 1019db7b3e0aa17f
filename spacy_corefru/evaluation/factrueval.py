"""The person scores of factRuEval-2016: track 1 for mentions, track 2 for entities."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import Levenshtein
import numpy as np
from scipy.optimize import linear_sum_assignment

from ..text.text import Extent
from .counts import Counts

Fields = Sequence[tuple[str, str]]
"""An answer of track 2: (field, value) pairs."""

_MARKS = str.maketrans("ё«»“”„’`‐‑‒–—―", 'е"""""\'\'------')
_OPTIONAL_WEIGHT = 1e-3


@dataclass(frozen=True)
class BookToken:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class BookMention:
    type: str
    tokens: frozenset[BookToken]
    name_tokens: frozenset[BookToken]

    @property
    def start(self) -> int:
        """The offset of its first character."""
        return min(token.start for token in self.tokens)

    @property
    def end(self) -> int:
        """The offset after its last."""
        return max(token.end for token in self.tokens)


@dataclass(frozen=True)
class BookEntity:
    mentions: tuple[BookMention, ...]
    attributes: tuple[tuple[str, str], ...]

    @property
    def is_person(self) -> bool:
        """Whether it has mentions, and all are of a person."""
        return bool(self.mentions) and all(mention.type == "Person" for mention in self.mentions)


@dataclass(frozen=True)
class Book:
    name: str
    text: str
    tokens: list[BookToken]
    mentions: list[BookMention]
    entities: list[BookEntity]


def _assign(affinity: np.ndarray, credit: np.ndarray, optional: Sequence[bool]) -> list[tuple[int, int]]:
    """Pair gold rows with answer columns: perfect pairs first, then for the most credit."""
    weight = np.where(np.array(optional, dtype=bool)[:, None], _OPTIONAL_WEIGHT, credit + 1e-6)
    weight = np.where(affinity > 0, weight + 1000 * (affinity == 1), 0)
    return [(row, column) for row, column in zip(*linear_sum_assignment(-weight), strict=True) if weight[row, column]]


def _count(pairs: list[tuple[int, int]], credit: np.ndarray, optional: Sequence[bool]) -> Counts:
    earned = float(sum(credit[pair] for pair in pairs if not optional[pair[0]]))
    answers = credit.shape[1] - sum(optional[row] for row, _ in pairs)
    return Counts(earned, answers, earned, len(optional) - sum(optional))


def _containers(book: Book) -> list[BookMention]:
    return [mention for mention in book.mentions if mention.type not in ("Person", "Project")]


def _is_mark(token: BookToken) -> bool:
    return len(token.text) == 1 and not token.text.isalpha()


def score_mentions(book: Book, answers: Sequence[Extent]) -> Counts:
    """Track 1: each answer earns its share of the gold tokens."""
    starts, ends = {token.start for token in book.tokens}, {token.end for token in book.tokens}
    counted = [t for t in book.tokens if not (_is_mark(t) and (t.start in ends or t.end in starts))]
    covered = [{token for token in counted if start <= token.start and token.end <= end} for start, end in answers]
    persons = [mention for mention in book.mentions if mention.type == "Person"]
    affinity, credit = np.zeros((2, len(persons), len(answers)))
    for row, person in enumerate(persons):
        for column, tokens in enumerate(covered):
            if tokens & person.tokens:
                affinity[row, column] = len(tokens & person.tokens) / len(tokens | person.tokens)
                hits, extra = len(tokens & person.name_tokens), len(tokens - person.tokens)
                total = hits + extra + sum(not _is_mark(token) for token in person.name_tokens - tokens)
                credit[row, column] = hits / total if total else affinity[row, column]
    containers = _containers(book)
    optional = [not p.name_tokens or any(p.tokens < other.tokens for other in containers) for p in persons]
    pairs = _assign(affinity, credit, optional)
    # A person who is also an organisation («Walt Disney») counts only when answered.
    answered = {row for row, _ in pairs}
    for row, person in enumerate(persons):
        twin = any(other.type == "Org" and other.tokens == person.tokens for other in containers)
        optional[row] |= twin and row not in answered
    return _count(pairs, credit, optional)


def _canonical(value: str) -> str:
    return re.sub(r" (?=[,.\-)])|(?<=[-(]) ", "", value.lower().strip().translate(_MARKS))


def _agree(one: str, other: str, exact: bool) -> bool:
    length = max(len(one), len(other))
    return Levenshtein.distance(one, other) <= (0 if exact or length < 2 else 1 if length < 9 else 2)


def _slots(entity: BookEntity) -> list[tuple[str, list[str]]]:
    values = defaultdict(list)
    for key, value in entity.attributes:
        if key not in ("wikidata", "descriptor"):
            values[key].append(_canonical(value))
    return [(key.rstrip("0123456789"), own) for key, own in values.items()]


def _is_embedded(mention: BookMention, containers: Sequence[BookMention]) -> bool:
    return any(
        other.start <= mention.start
        and mention.end <= other.end
        and (other.type == "Org" or (other.start, other.end) != (mention.start, mention.end))
        for other in containers
    )


def score_entities(book: Book, answers: Sequence[Fields], *, lenient: bool = False, exact: bool = False) -> Counts:
    """`lenient` forgives extra values, and `exact` allows no edits, so that a wrong ending is an error."""
    persons = [entity for entity in book.entities if entity.is_person and _slots(entity)]
    canonical = [{(field, _canonical(value)) for field, value in answer} for answer in answers]
    credit = np.zeros((len(persons), len(answers)))
    for row, slots in enumerate(map(_slots, persons)):
        for column, answer in enumerate(canonical):
            matches = [
                (i, given)
                for i, (field, values) in enumerate(slots)
                for given in answer
                if given[0] == field and any(_agree(given[1], value, exact) for value in values)
            ]
            extra = 0 if lenient else len(answer - {given for _, given in matches})
            credit[row, column] = len({i for i, _ in matches}) / (len(slots) + extra)
    containers = _containers(book)
    optional = [all(_is_embedded(mention, containers) for mention in person.mentions) for person in persons]
    return _count(_assign(credit, credit, optional), credit, optional)
