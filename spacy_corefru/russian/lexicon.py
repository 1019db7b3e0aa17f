"""The word lists that context rules consult. Users can replace or extend each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .morphology import Word
from .spelling import fold

LISTS = ("masculine_addresses", "feminine_addresses", "addresses", "places", "organisations", "stop")


def list_lines(name: str) -> list[str]:
    lines = (Path(__file__).parent / "lists" / f"{name}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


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
        lists = dict(vars(self))
        for name in (*replace, *extend):
            if name not in LISTS:
                raise ValueError(f"There is no word list {name!r}. The lists are: {', '.join(LISTS)}.")
        lists.update({name: frozenset(map(fold, words)) for name, words in replace.items()})
        lists.update({name: lists[name] | frozenset(map(fold, words)) for name, words in extend.items()})
        return Lexicon(**lists)

    def address_gender(self, lemma: str) -> str | None:
        return "masc" if lemma in self.masculine_addresses else "fem" if lemma in self.feminine_addresses else None

    def is_address(self, lemma: str) -> bool:
        return lemma in self.addresses or self.address_gender(lemma) is not None


def listed(word: Word, words: frozenset[str]) -> bool:
    return word.lemma in words or word.key in words


@cache
def default_lexicon() -> Lexicon:
    def words(name: str, label: str = "") -> frozenset[str]:
        lines = [line.removeprefix(label) for line in list_lines(name) if line.startswith(label)]
        return frozenset(" ".join(lines).split())

    addresses = (words("addresses", label) for label in ("masc:", "fem:", "any:"))
    return Lexicon(*addresses, *map(words, ("places", "organisations", "stop", "named_after")))
