"""`person_mentions` with `method="rules"`: context rules run on spaCy's `Matcher`, and list the text's names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from spacy.matcher import Matcher
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..components.base import Component
from ..components.person_mentions import PersonMentions
from ..document.texts import texts_of
from ..names.boundaries import Range
from ..names.bundled import bundled_lattice
from ..names.finding import parse_names
from ..names.lattice import Lattice
from ..names.normalise import normalise
from ..names.record import Mention
from ..names.tagging import Tagging
from ..russian.lexicon import Lexicon
from ..russian.morphology import CODES
from ..russian.word_lists import read_rows
from ..text.text import Text
from .flags import flag_words


class Rule(NamedTuple):
    """A row of `context_rules.tsv`, which judges a capitalised word by its context.

    A pattern is a row of words, each given by flags (see `flags.py`): `a+b` needs both, `a|b` either, `!a` its absence,
    and `{m,n}` repeats. The word in brackets is judged: so it is in the example, and is not in the counter-example.
    """

    name: str
    weight: int
    """A positive one is a vote for a person."""
    pattern: str
    example: str
    counter_example: str


RULES = [Rule(name, int(weight), *others) for name, weight, *others in read_rows("context_rules")]
BEGINS_INSIDE = 0.1
"""The chance that a word in a run of name words begins another name."""
PASSES = 2
"""A word listed in one pass is a name beside which others are judged in the next."""
KNOWN_NAME_VOTE = 2
_BY_NAME = {rule.name: rule for rule in RULES}


def _token_pattern(step: str) -> dict:
    flags, _, repeat = step.strip("[]").partition("{")
    conditions = (f"(?{'!' if flag[0] == '!' else '='}.* (?:{flag.lstrip('!')}) )" for flag in flags.split("+"))
    return {"TAG": {"REGEX": "^" + "".join(conditions)}} | ({"OP": "{" + repeat} if repeat else {})


@cache
def _matcher() -> Any:
    matcher = Matcher(Vocab())
    for rule in RULES:
        matcher.add(rule.name, [[_token_pattern(step) for step in rule.pattern.split()]])
    return matcher


def apply_rules(flags: list[set[str]]) -> Iterator[tuple[Rule, int]]:
    """Each rule that applies, with the word that it judges."""
    matcher = _matcher()
    # The rules see flags alone, so they run on a stand-in Doc whose tags are the flags.
    stand_in = Doc(matcher.vocab, words=["w"] * len(flags), tags=[f" {' '.join(sorted(own))} " for own in flags])
    seen = set()
    for key, start, _, alignments in matcher(stand_in, with_alignments=True, allow_missing=True):
        rule = _BY_NAME[matcher.vocab.strings[key]]
        step = next(i for i, step in enumerate(rule.pattern.split()) if step.startswith("["))
        if (verdict := (rule, start + alignments.index(step))) not in seen:
            seen.add(verdict)
            yield verdict


def find_by_rules(text: Text, lexicon: Lexicon) -> list[tuple[int, int]]:
    """The runs of name words. Votes are pooled by stem, so that they hold for the whole text."""
    flags = flag_words(text, lexicon)
    stems = text.codes[:, CODES.index("stem")].tolist()
    in_dictionary = ["name" in own for own in flags]
    for _ in range(PASSES):
        votes: Counter[int] = Counter()
        here: Counter[int] = Counter()
        for rule, word in apply_rules(flags):
            votes[stems[word]] += rule.weight
            here[word] += rule.weight
        for i, own in enumerate(flags):
            known_vote = KNOWN_NAME_VOTE * in_dictionary[i] + (
                "homonym" in own and "doubtful" not in own and "geo" not in own
            )
            listed = votes[stems[i]] + known_vote > 0 and here[i] + known_vote > -3
            own.discard("name")
            if own & {"candidate", "latin"} and listed or in_dictionary[i] and (listed or here[i] >= 0):
                own.add("name")
    return _runs(flags)


def _runs(flags: list[set[str]]) -> list[tuple[int, int]]:
    letters = {"name": "N", "initial": "i", "particle": "p", "hyphen": "-"}
    spelled = "".join(next((letter for flag, letter in letters.items() if flag in own), ".") for own in flags)
    return [match.span() for match in re.finditer("i{0,3}N(?:(?:-|(?:p-?){0,3}i{0,2})N)*", spelled)]


class RuleFinder(Component, Pipe):
    """Finds and parses names with no network."""

    factory = "person_mentions"
    set_annotations, score = PersonMentions.set_annotations, PersonMentions.score

    def __init__(self, vocab: Vocab, name: str, weight_set: str, *, lexicon: Lexicon) -> None:
        super().__init__(vocab, name)
        self.lexicon, self.weight_set, self.lattice = lexicon, weight_set, bundled_lattice(weight_set)

    def predict(self, docs: Sequence[Doc]) -> list[list[Mention]]:
        """The names of each Doc, which is left as it is."""
        return [self._names(text) if len(text) else [] for text in texts_of(docs)]

    def _names(self, text: Text) -> list[Mention]:
        """The rules are sure of which words are in names, and leave it to the lattice to divide a run of them."""
        tags = np.full((len(text), 3), (1.0, 0, 0))
        for start, end in find_by_rules(text, self.lexicon):
            tags[start], tags[start + 1 : end] = (0, 1, 0), (0, BEGINS_INSIDE, 1 - BEGINS_INSIDE)
        return normalise(text, Lattice(text, Tagging(tags), self.lexicon, self.lattice).names(), self.lexicon)

    def parse(self, text: Text, ranges: Iterable[Range]) -> list[Mention]:
        """Parse names that something else found."""
        return parse_names(text, ranges, None, self.lattice, self.lexicon)
