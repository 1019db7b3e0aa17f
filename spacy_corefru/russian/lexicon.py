"""The word lists that context rules consult. Users can replace or extend each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from .morphology import Word
from .spelling import fold
from .word_lists import word_list

LISTS = ("masculine_addresses", "feminine_addresses", "addresses", "places", "organisations", "stop")


@dataclass(frozen=True)
class Lexicon:
    """Sets of folded lemmas."""

    masculine_addresses: frozenset[str]
    feminine_addresses: frozenset[str]
    addresses: frozenset[str]
    """Those that fit either gender."""
    places: frozenset[str]
    organisations: frozenset[str]
    stop: frozenset[str]
    named_after: frozenset[str]

    def edited(self, replace: Mapping[str, Iterable[str]], extend: Mapping[str, Iterable[str]]) -> "Lexicon":
        """A copy with some lists replaced, and then some extended."""
        lists = dict(vars(self))
        for name in (*replace, *extend):
            if name not in LISTS:
                raise ValueError(f"There is no word list {name!r}. The lists are: {', '.join(LISTS)}.")
        lists.update({name: frozenset(map(fold, words)) for name, words in replace.items()})
        lists.update({name: lists[name] | frozenset(map(fold, words)) for name, words in extend.items()})
        return Lexicon(**lists)

    def address_gender(self, lemma: str) -> str | None:
        """The gender that a form of address shows, if any."""
        return "masc" if lemma in self.masculine_addresses else "fem" if lemma in self.feminine_addresses else None

    def is_address(self, lemma: str) -> bool:
        """Whether it is a form of address of any gender."""
        return lemma in self.addresses or self.address_gender(lemma) is not None


def listed(word: Word, words: frozenset[str]) -> bool:
    """Whether a word is among these, as written or by its lemma."""
    return word.lemma in words or word.key in words


@cache
def default_lexicon() -> Lexicon:
    """The lists as they ship."""
    addresses = (word_list("addresses", label) for label in ("masc", "fem", "any"))
    return Lexicon(*addresses, *(word_list(name, "") for name in ("places", "organisations", "stop", "named_after")))
