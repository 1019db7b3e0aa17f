"""A person as one document shows them, which is all that a collection keeps of the document."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from ..names.record import Identity
from ..text.text import Text

MOST_NEIGHBOURS = 12


class Appearance(NamedTuple):
    """It has no text but names and titles."""

    identity: Identity
    place: str
    """A digest of the text and of where it first names the person. It is equal only in a copy of that text."""
    spellings: tuple[tuple[str, int], ...]
    """Each of the names in the nominative with its count, the most frequent first."""
    neighbours: tuple[str, ...]
    """The surnames of the people who are brought in nearest."""
    quotes: int = 0
    listed: str | int | None = None
    """The id of the person's row, if a list of people declares it."""

    @property
    def mentions(self) -> int:
        """How many times the person is named."""
        return sum(count for _, count in self.spellings)

    @property
    def titles(self) -> tuple[str, ...]:
        """Jobs, and then forms of address."""
        return self.identity.descriptors + self.identity.addresses


def appearances_in(
    text: Text, identities: Sequence[Identity], first_words: Sequence[int], normals: Sequence[Sequence[str]]
) -> list[Appearance]:
    """Those of a text's persons, of whom each has the word of their first mention and the normal form of every one."""
    # Words, unlike characters, are the same whatever the file's line ends and markup.
    words = blake2b(" ".join([word.key for word in text.words]).encode(errors="replace")) if identities else blake2b()
    named = sorted((first, own.last) for first, own in zip(first_words, identities, strict=True) if own.last)
    appearances = []
    for identity, first, names in zip(identities, first_words, normals, strict=True):
        digest = words.copy()
        digest.update(str(first).encode())
        low = max(bisect_left(named, (first,)) - MOST_NEIGHBOURS // 2, 0)
        near = dict.fromkeys(last for _, last in named[low : low + MOST_NEIGHBOURS + 1] if last != identity.last)
        appearances.append(
            Appearance(identity, digest.hexdigest()[:12], tuple(Counter(names).most_common()), tuple(near))
        )
    return appearances
