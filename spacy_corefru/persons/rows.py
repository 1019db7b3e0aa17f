"""A row of a list of people. Its names are parsed only when a text has a word of them, so a long list loads quickly."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

from ..names.record import Form, Identity, PersonName
from ..names.strings import parse_name, require_one_name
from ..russian.dictionary import CACHE_SIZE
from ..russian.diminutives import common_genders
from ..russian.spelling import clean, fold, in_latin

Id = str | int
Parts = tuple[str, str, str]
"""The first name, the patronymic and the surname."""

_PLAIN = re.compile("[а-яёА-ЯЁ ]*")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def words_of(name: str) -> list[str]:
    """Folded, and with no marks."""
    return fold(name).split() if _PLAIN.fullmatch(name) else _WORD.findall(fold(clean(name)))


@lru_cache(maxsize=CACHE_SIZE)
def sound_of(word: str) -> str:
    """What the transcriptions of one name have in common: «Мэй» and «Мей», «Наталья» and «Наталия»."""
    return re.sub(r"(\D)\1+", r"\1", in_latin(word).replace("'", ""))


def digests_of(name: str, *parts_and_gender: str) -> list[str]:
    """A short one of the name and one of the rest, which no spreadsheet's way of saving the cells changes."""
    texts = ("|".join(" ".join(words_of(cell)) for cell in cells) for cells in ([name], parts_and_gender))
    return [blake2b(text.encode(), digest_size=2).hexdigest() for text in texts]


@dataclass(frozen=True)
class Evidence:
    """What `corefru people` wrote of a person."""

    spellings: Sequence[str] = ()
    titles: Sequence[str] = ()
    neighbours: Sequence[str] = ()
    place: str = ""
    """That of one of the person's appearances."""
    documents: int = 0


NO_EVIDENCE = Evidence()


@dataclass(eq=False)
class Row:
    """One person. It has a `name`, or `parts`, or both if they agree."""

    id: Id
    name: str
    parts: Parts = ("", "", "")
    aliases: Sequence[str] = ()
    gender: str | None = None
    is_ignored: bool = False
    is_declared: bool = True
    """Whether the user wrote or changed its names. Those that `corefru people` wrote are only evidence."""
    evidence: Evidence = NO_EVIDENCE
    cells: Sequence[str] = ()
    """The row as its table has it. An entry of a config has none."""

    @property
    def headword(self) -> str:
        """The name to show."""
        return self.name or " ".join(filter(None, self.parts))

    @cached_property
    def names(self) -> list[str]:
        """The fullest one as written, and then the aliases."""
        whole = " ".join(filter(None, self.parts))
        return [whole if whole and set(words_of(self.name)) <= set(words_of(whole)) else self.name, *self.aliases]

    @cached_property
    def _parsed(self) -> PersonName:
        # A single cell may hold both initials, so those are left to the grammar.
        if self.names[0] != " ".join(filter(None, self.parts)) or not all(map(_is_in_full, filter(None, self.parts))):
            return _parse(self.names[0], self.gender)
        first, patronymic, last = (clean(part).title() if part.isupper() else clean(part) for part in self.parts)
        gender = self.gender or (_parse(self.names[0], None).gender if self.is_declared else None)
        return PersonName(first or None, patronymic or None, last or None, gender=gender)

    @cached_property
    def forms(self) -> tuple[Form, ...]:
        """Those of `names`."""
        own = Form.of(self._parsed)
        if any(self.parts) or not (own.first and own.last) or (common_genders(own.first) or own.patronymic):
            orders = [own]
        else:
            # Nothing in «Тунберг Грета» shows which word is the surname, or whose it is.
            own = own._replace(gender=self.gender or "")
            orders = [own, own._replace(first=own.last, last=own.first)]
        aliases = (replace(_parse(alias, own.gender or None), gender=own.gender) for alias in self.aliases)
        return (*orders, *map(Form.of, aliases))

    def corrected(self, identity: Identity) -> Identity:
        """A person of a text, under the name and gender that the row gives."""
        own = self._parsed
        if (own.first, own.last) == (identity.last, identity.first) and not any(self.parts):
            own = replace(own, first=own.last, last=own.first, gender=self.gender)
        parts = {key: part for key in ("first", "patronymic", "last", "gender") if (part := getattr(own, key))}
        return identity._replace(name=self.headword, **parts)


def _is_in_full(part: str) -> bool:
    return all(len(word) > 1 for word in words_of(part)) and "." not in part and not (len(part) < 3 and part.isupper())


def _parse(name: str, gender: str | None) -> PersonName:
    try:
        return parse_name(name, gender=gender, case="nom")
    except ValueError:
        # What was taken for a name in some text, and is listed only to be ignored, may be anything.
        return PersonName(last=name, gender=gender)


def rows_of_entries(entries: Sequence[Mapping[str, Any]]) -> list[Row]:
    """Those of the setting `known_people`. A bad entry is a `ValueError`."""
    rows: dict[str, Row] = {}
    for number, entry in enumerate(entries, 1):
        try:
            row = _row_of(entry)
            if rows.setdefault(str(row.id), row) is not row:
                raise ValueError("an earlier entry has the same id")
        except (TypeError, ValueError) as error:
            raise ValueError(f"Entry {number} of known_people, {entry!r}, cannot be used: {error}") from error
    return list(rows.values())


def _row_of(entry: Mapping[str, Any]) -> Row:
    if not isinstance(entry, Mapping) or not {"id", "name"} <= set(entry) <= {"id", "name", "aliases", "gender"}:
        raise ValueError('it needs the keys "id" and "name", and may have "aliases" and "gender"')
    if not isinstance(entry["id"], str | int) or not isinstance(aliases := entry.get("aliases", []), list | tuple):
        raise ValueError('"id" is a string or an integer, and "aliases" is a list')
    if entry.get("gender") not in (None, "masc", "fem"):
        raise ValueError('"gender" is "masc" or "fem"')
    for name in (entry["name"], *aliases):
        require_one_name(name)
    return Row(entry["id"], entry["name"], aliases=aliases, gender=entry.get("gender"))


def free_id(words: Sequence[str], taken: Container[str], counts: dict[str, int]) -> str:
    """A readable id that is not in `taken`: «kotov_gleb», «kotov_gleb_2». `counts` has the last number of each."""
    stem = "_".join("-".join(map(in_latin, words_of(word))).replace("'", "") for word in words if word)
    # A spreadsheet would take «true» or a number for a value, and save it otherwise.
    stem = stem if stem[:1].isalpha() and stem not in ("true", "false") else f"{stem}_x"
    while True:
        counts[stem] = counts.get(stem, 0) + 1
        if (id := stem if counts[stem] == 1 else f"{stem}_{counts[stem]}") not in taken:
            return id
