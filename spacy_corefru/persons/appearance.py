"""A person as one document shows them, which is all that a collection keeps of the document."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from ..names.record import Form, Identity, Mention
from ..russian.diminutives import common_genders
from ..russian.east_asian import is_east_asian
from ..text.text import Text
from .comparison import is_initial
from .gathering import gather
from .rows import Id

MOST_NEIGHBOURS = 12


class Appearance(NamedTuple):
    """It has no text but names and titles."""

    identity: Identity
    """As the text gives it, whatever a list says."""
    place: str
    """The digest of the text, a hyphen, and the word at which it first names the person."""
    spellings: tuple[tuple[str, int], ...]
    """Each of the names in the nominative with its count, the most frequent first."""
    neighbours: tuple[str, ...]
    """The surnames of the people who are brought in nearest."""
    quotes: int = 0
    listed: Id | None = None
    """The id of the person's row, if a list of people declares it."""

    @property
    def text(self) -> str:
        """The digest of the text."""
        return text_of_place(self.place)

    @property
    def form(self) -> Form:
        """The fullest name, as it is compared."""
        return in_usual_roles(Form.of(self.identity))

    @property
    def mentions(self) -> int:
        """How many times the person is named."""
        return sum(count for _, count in self.spellings)

    @property
    def titles(self) -> tuple[str, ...]:
        """Jobs, and then forms of address."""
        return self.identity.descriptors + self.identity.addresses


def text_of_place(place: str) -> str:
    """The digest of the text, from an appearance's `place`."""
    return place.partition("-")[0]


def in_usual_roles(form: Form) -> Form:
    """As most texts read it. One may take a lone «Асад» for a first name, or the «Ын» of «Ким Чен Ын» for a surname."""
    if (
        not form.last
        and form.first
        and not (form.patronymic or form.suffix or is_initial(form.first) or common_genders(form.first))
    ):
        return form._replace(first="", last=form.first)
    surname, _, given = f"{form.first} {form.last}".partition(" ")
    is_turned = form.first and form.last and not is_east_asian(form.last, form.first) and is_east_asian(surname, given)
    return form._replace(first=given, last=surname) if is_turned else form


def text_digest(text: Text) -> str:
    """Words, unlike characters, are the same whatever the file's line ends and markup. It starts with a letter."""
    words = " ".join([word.key for word in text.words])
    return "t" + blake2b(words.encode(errors="replace"), digest_size=7).hexdigest()


def appearances_in(digest: str, persons: Sequence[Sequence[Mention]]) -> list[Appearance]:
    """Those of a text that has this digest, given the mentions of each of its persons in order."""
    identities = [gather([mention.name for mention in own]) for own in persons]
    named = sorted(
        (own[0].start, identity.last) for own, identity in zip(persons, identities, strict=True) if identity.last
    )
    appearances = []
    for own, identity in zip(persons, identities, strict=True):
        low = max(bisect_left(named, (own[0].start,)) - MOST_NEIGHBOURS // 2, 0)
        near = dict.fromkeys(last for _, last in named[low : low + MOST_NEIGHBOURS + 1] if last != identity.last)
        spellings = Counter(mention.name.normal for mention in own).most_common()
        appearances.append(Appearance(identity, f"{digest}-{own[0].start}", tuple(spellings), tuple(near)))
    return appearances
