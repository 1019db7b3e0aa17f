"""Mending, for our own reading only, two places where tokens are not words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .dictionary import is_known
from .morphology import analyse

LINE_BREAKS = frozenset("\n\r\x0b\x0c\x85\u2028\u2029")


class Tokens(NamedTuple):
    strings: Sequence[str]
    """The distinct tokens."""
    kinds: np.ndarray
    """Each token's place among `strings`."""
    starts: np.ndarray
    ends: np.ndarray
    indexes: np.ndarray
    """Each token's index as the tokenizer counts."""


def join_broken_words(tokens: Tokens) -> Tokens:
    """A word broken at a line's end («Кали-», «нину») becomes one token, followed by two empty ones."""
    heads = [kind for kind, own in enumerate(tokens.strings) if own[-1] in "-\u00ad" and own[-2:-1].isalpha()]
    if not heads:
        return tokens
    strings, kinds, ends, empty = ([*tokens.strings, ""], tokens.kinds.copy(), tokens.ends.copy(), len(tokens.strings))
    for i in np.flatnonzero(np.isin(kinds[:-2], heads)).tolist():
        head, gap, tail = (strings[kind] for kind in kinds[i : i + 3])
        if head and gap.isspace() and not LINE_BREAKS.isdisjoint(gap) and tail[:1].isalpha():
            # «Салтыков-Щедрин» and «Буш-младший» keep their hyphens.
            compound = tail.istitle() or (len(tail) > 4 and is_known(tail) and not is_known(head[:-1].lower() + tail))
            strings.append((head if compound else head[:-1]) + tail)
            kinds[i : i + 3], ends[i] = (len(strings) - 1, empty, empty), ends[i + 2]
    return tokens._replace(strings=strings, kinds=kinds, ends=ends)


def split_dotted_pronouns(tokens: Tokens) -> Tokens:
    """The tokenizer takes «гордятся им.» for «имени» and «о нем.» for «немецкий», and keeps their dots."""
    dotted = [kind for kind, own in enumerate(tokens.strings) if own in ("им.", "нем.")]
    places = (
        [i for i in np.flatnonzero(np.isin(tokens.kinds, dotted)).tolist() if _is_pronoun(tokens, i)] if dotted else []
    )
    if not places:
        return tokens
    strings, kinds, ends = [*tokens.strings, "им", "нем", "."], tokens.kinds.copy(), tokens.ends.copy()
    kinds[places] = [len(tokens.strings) + (strings[kinds[i]] == "нем.") for i in places]
    ends[places] -= 1
    dots: tuple[Any, ...] = (len(strings) - 1, ends[places], ends[places] + 1, tokens.indexes[places])
    columns = zip((kinds, tokens.starts, ends, tokens.indexes), dots, strict=True)
    return Tokens(strings, *(np.insert(column, np.add(places, 1), dot) for column, dot in columns))


def _is_pronoun(tokens: Tokens, i: int) -> bool:
    def word(at: int) -> str:
        return tokens.strings[tokens.kinds[at]] if 0 <= at < len(tokens.kinds) else "\n"

    before = analyse(word(i - 1 - word(i - 1).isspace()))
    if word(i) == "нем.":
        return before.key in ("в", "на", "о", "при")
    if "\n" in word(i + 1) and before.chance("NOUN") < 0.5:
        return True
    after = analyse(word(i + 1 + word(i + 1).isspace()))
    named = after.may_be("gent") or after.may_be("letter") or (not after.may_be("known") and not after.may_be("mark"))
    return not named or before.chance("VERB") + before.chance("INFN") + before.chance("PRTS") > 0.5
