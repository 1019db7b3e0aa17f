"""The words of a text that need an antecedent, and the nouns, names and groups that can be one."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..russian.government import dative_or_instrumental
from ..russian.morphology import CASES, CLASSES, CODES
from ..russian.pronouns import FEMININE, MASCULINE, PLURAL, PRONOUNS, SINGULAR, Kind, kind_of
from ..text.text import Text

NOT_A_PRONOUN = -1
OTHER_PRONOUN = len(Kind)
LONGEST_LIST = 6
ANAPHORS_PER_BATCH = 128


@dataclass(frozen=True)
class Named:
    """A name mention, as far as pronouns care. Positions are word indexes."""

    start: int
    end: int
    head: int
    person: int | None
    gender: str | None
    descriptor: int | None
    """The head of «министр финансов» before the name: a pronoun that points to it means the person."""
    case: str | None


@dataclass
class Candidates:
    """Possible antecedents, in the order of their last head. Every array but `names` has one entry for each."""

    heads: list[tuple[int, ...]]
    first: np.ndarray
    last: np.ndarray
    entity: np.ndarray
    """Equal for the mentions of one person, and for nouns of one lemma and number."""
    classes: np.ndarray
    """The classes of pronoun that can agree with it, as bits."""
    kind: np.ndarray
    """The `Kind` of a pronoun, else OTHER_PRONOUN or NOT_A_PRONOUN."""
    name: np.ndarray
    """The head of the name that it is or describes, else -1."""
    gender: np.ndarray
    """The class that its person is known to have, else 0."""
    members: np.ndarray
    scattered: np.ndarray
    """Whether it is a group whose members are not coordinated."""
    names: list[Named]
    """Those of the text."""


class WordCandidates(NamedTuple):
    """For each word of a text: whether it is a candidate, and then the fields of `Candidates`."""

    chosen: np.ndarray
    kind: np.ndarray
    classes: np.ndarray
    entity: np.ndarray
    name: np.ndarray
    gender: np.ndarray


@dataclass
class Anaphors:
    """The pronouns to resolve: each one's word, `Kind`, and the classes that it agrees with, as bits."""

    words: np.ndarray
    kind: np.ndarray
    agrees: np.ndarray

    def __len__(self) -> int:
        return len(self.words)

    def batches(self) -> Iterator["Anaphors"]:
        """A few at a time, so that the pairs of a long text are never all in memory."""
        for rows in (slice(start, start + ANAPHORS_PER_BATCH) for start in range(0, len(self), ANAPHORS_PER_BATCH)):
            yield Anaphors(self.words[rows], self.kind[rows], self.agrees[rows])


def find_anaphors(text: Text) -> Anaphors:
    """The pronouns of a text that are to be resolved."""
    words = [i for i in np.flatnonzero(text.is_any(*PRONOUNS)).tolist() if _is_anaphor(text, i)]
    kinds, agrees = [PRONOUNS[text.key(i)].kind for i in words], [_agrees(text, i) for i in words]
    return Anaphors(*(np.array(column, dtype=int) for column in (words, kinds, agrees)))


def governed_case(text: Text, i: int) -> str | None:
    """The case of a pronoun that may be a dative or an instrumental, if its neighbours settle it."""
    after = text.words[i + 1] if i + 1 < len(text) else None
    return None if text.sentence_start[i] else dative_or_instrumental(text.key(i), text.words[i - 1], after)


def _agrees(text: Text, i: int) -> int:
    """«Им» and «ним» are plurals in the dative, and singulars in the instrumental."""
    agrees = PRONOUNS[text.key(i)].agrees
    case = governed_case(text, i) if agrees & PLURAL else None
    return agrees if case is None else PLURAL if case == "dat" else agrees & SINGULAR


def _is_anaphor(text: Text, i: int) -> bool:
    """«Я» has an antecedent only in a quotation."""
    kind = kind_of(text.key(i))
    return kind is not None and (kind != Kind.SPEAKER or text.quotation[i] > 0)


def word_candidates(text: Text, anaphors: Anaphors, names: list[Named]) -> WordCandidates:
    """Which words can be an antecedent on their own, and what each would be."""
    kind = np.where(text.has("NPRO", 0.5), OTHER_PRONOUN, NOT_A_PRONOUN)
    kind[anaphors.words] = anaphors.kind
    classes = noun_classes(text)
    classes[anaphors.words] = anaphors.agrees
    entity = text.codes[:, CODES.index("lemma")].astype("int64") * 2 + (classes == PLURAL)
    entity[kind >= 0] = text.codes[kind >= 0, 0].astype("int64") * 2
    chosen = (nouns(text) | (kind >= 0)) & (kind != Kind.REFLEXIVE)
    name, gender = np.full(len(text), -1), np.zeros(len(text), dtype=int)
    for mention in names:
        chosen[mention.start : mention.end] = False
    for mention in names:
        words = [mention.head] if mention.descriptor is None else [mention.head, mention.descriptor]
        chosen[words], name[words], kind[words] = True, mention.head, NOT_A_PRONOUN
        gender[words] = {"masc": MASCULINE, "fem": FEMININE, None: 0}[mention.gender]
        if mention.person is not None:
            classes[words] = gender[mention.head] or MASCULINE | FEMININE
            entity[words] = -1 - mention.person
    return WordCandidates(chosen, kind, classes, entity, name, gender)


def find_candidates(text: Text, anaphors: Anaphors, names: list[Named]) -> Candidates:
    """The single words, and the groups that a plural pronoun near them may stand for."""
    chosen, kind, classes, entity, name, gender = word_candidates(text, anaphors, names)
    plurals = anaphors.words[anaphors.agrees & PLURAL > 0]
    coordinated = _coordinations(text, np.flatnonzero(chosen & (kind < 0)).tolist(), name, plurals)
    scattered = _companies(text, names, anaphors) - {pair for group in coordinated for pair in combinations(group, 2)}
    heads: list[tuple[int, ...]] = [(i,) for i in np.flatnonzero(chosen).tolist()]
    if coordinated or scattered:
        heads = sorted([*heads, *coordinated, *scattered], key=lambda own: own[::-1])
    first, last, members = np.array([(own[0], own[-1], len(own)) for own in heads], dtype=int).reshape(-1, 3).T
    alone = members == 1
    keys = entity[last]
    for row in np.flatnonzero(~alone).tolist():
        keys[row] = hash(frozenset((2 * entity[list(heads[row])]).tolist()))
    return Candidates(
        heads,
        first,
        last,
        entity=np.unique(keys, return_inverse=True)[1],
        classes=np.where(alone, classes[last], PLURAL),
        kind=kind[last],
        name=np.where(alone, name[last], -1),
        gender=np.where(alone, gender[last], 0),
        members=members,
        scattered=np.array([group in scattered for group in heads], dtype=bool),
        names=names,
    )


def nouns(text: Text) -> np.ndarray:
    """The words that can head a noun phrase."""
    foreign = ~text.has("known") & (text.has("title") | text.has("latin"))
    adjective = (text.has("ADJF", 0.5) | text.has("PRTF", 0.5)) & ~text.has("Apro", 0.5)
    noun = text.has("NOUN", 0.04) & ~text.has("letter")
    # With no noun after it an adjective may be one: «задержанный молчал», «газета „Известия“».
    before_noun = np.concatenate([(noun | adjective | foreign)[1:], [False]])
    in_title = text.has("title") & ~text.sentence_start & ~text.has("letter")
    return noun | foreign | in_title | (adjective & ~before_noun) | text.is_any("один", "одна", "двое", "трое")


def noun_classes(text: Text) -> np.ndarray:
    """For each word, the classes of pronoun that can agree with it, as bits."""
    classes = sum(text.has(name, 0.01).astype(int) << bit for bit, name in enumerate(CLASSES))
    # The dictionary cannot tell the gender of «Ткаченко», «Apple» or a word that it lacks.
    open_gender = ~text.has("known") | text.has("Surn") | text.has("Abbr")
    return np.where(open_gender, classes | SINGULAR, classes)


def _coordinations(text: Text, heads: list[int], name: np.ndarray, plurals: np.ndarray) -> set[tuple[int, ...]]:
    """«X и Y», «X с Y» and «X, Y и Z», wherever a plural pronoun comes soon after."""
    groups: set[tuple[int, ...]] = set()
    conjunctions = np.flatnonzero(text.is_any("и", "с", "со", "также", "или"))
    reach = np.searchsorted(plurals, conjunctions + 120) > np.searchsorted(plurals, conjunctions)
    if not reach.any():
        return groups
    cases = sum(text.has(case).astype(int) << bit for bit, case in enumerate(CASES))
    cases = np.where(text.has("known") & (cases > 0), cases, 63).tolist()
    # «министр Иванов» is one conjunct, and the name stands for it.
    stand_in = np.where(name >= 0, name, np.arange(len(text))).tolist()
    sentence = text.sentence

    def before(end: int, right: int, wanted: int, most: int) -> list[int]:
        place = bisect_left(heads, end)
        near = [i for i in heads[max(place - 6, 0) : place][::-1] if end - i <= 10]
        fitting = [stand_in[i] for i in near if cases[i] & wanted and sentence[i] == sentence[right]]
        return [i for i in dict.fromkeys(fitting) if i < end][:most]

    for conjunction in conjunctions[reach].tolist():
        place = bisect_left(heads, conjunction)
        if place == len(heads) or heads[place] - conjunction > 4:
            continue
        right, wanted = stand_in[heads[place]], cases[heads[place]]
        if text.key(conjunction) in ("с", "со"):
            animate = name[right] >= 0 or text.words[right].may_be("anim")
            if not (animate and wanted & 1 << CASES.index("ablt")):
                continue
            wanted = 1 << CASES.index("nomn")
        for left in before(conjunction, right, wanted, 3) if right > conjunction else ():
            # Across a comma only an aside can part two conjuncts: «Котов, директор завода, и Рогов».
            if text.key(conjunction - 1) != "," and any(text.key(i) == "," for i in range(left, conjunction)):
                continue
            group: tuple[int, ...] = (left, right)
            while len(group) <= LONGEST_LIST:
                groups.add(group)
                commas = [i for i in range(group[0] - 1, group[0] - 6, -1) if text.key(i) == ","]
                if not commas or not (earlier := before(commas[0], right, wanted, 1)):
                    break
                if (
                    all(name[i] >= 0 for i in (earlier[0], *group))
                    and group[0] == commas[0] + 1
                    and commas[0] - earlier[0] <= 3
                ):
                    groups.discard(group)  # A list of names is never meant without its first.
                group = (earlier[0], *group)
    return groups


def _companies(text: Text, names: list[Named], anaphors: Anaphors) -> set[tuple[int, ...]]:
    """Pairs of the persons last named before «они»: «Олег позвонил Анне. Они договорились»."""
    persons = [mention for mention in names if mention.person is not None]
    heads = [mention.head for mention in persons]
    groups: set[tuple[int, ...]] = set()
    for word in anaphors.words[(anaphors.kind == Kind.PERSONAL) & (anaphors.agrees & PLURAL > 0)].tolist():
        place = bisect_left(heads, word)
        latest: dict[int | None, int] = {}
        for mention in persons[max(place - 8, 0) : place][::-1]:
            if text.sentence[word] - text.sentence[mention.head] <= 4 and len(latest) < 3:
                latest.setdefault(mention.person, mention.head)
        groups.update(combinations(sorted(latest.values()), 2))
    return groups
