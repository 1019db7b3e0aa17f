"""The grammar finder: runs the context rules with spaCy's `Matcher`, then gathers the listed words."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

from spacy.matcher import Matcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..names.rules.context_rules import RULES, Rule
from ..names.rules.flags import flag_words
from ..russian.lexicon import Lexicon
from ..russian.morphology import CODES
from ..text.text import Text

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


def judge(flags: list[set[str]]) -> Iterator[tuple[Rule, int]]:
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
        for rule, word in judge(flags):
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
    letters = "".join(
        "N"
        if "name" in own
        else "i"
        if "initial" in own
        else "p"
        if "particle" in own
        else "-"
        if "hyphen" in own
        else "."
        for own in flags
    )
    return [match.span() for match in re.finditer("i{0,3}N(?:(?:-|(?:p-?){0,3}i{0,2})N)*", letters)]
