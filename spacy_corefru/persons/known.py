"""The user's list of known people, which gives one person the same id in every text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from ..names.record import Form
from ..names.strings import parse_name
from .comparison import MISSING, contradicts, is_initial, keys, relations, shares_a_name, within


@dataclass(frozen=True)
class KnownPerson:
    id: str | int
    forms: tuple[Form, ...]
    """The name, then the aliases."""


def _index_keys(form: Form) -> set[str]:
    parts = [
        (text, part) for text, part in ((form.last, "last"), (form.first, "first")) if text and not is_initial(text)
    ]
    return {key for text, part in parts for word in keys(text, part) for key in word} | {form.nickname} - {""}


def _read_entry(entry: Mapping[str, Any]) -> KnownPerson:
    if not isinstance(entry, Mapping) or not {"id", "name"} <= set(entry) <= {"id", "name", "aliases", "gender"}:
        raise ValueError('it needs the keys "id" and "name", and may have "aliases" and "gender"')
    if not isinstance(entry["id"], str | int) or not isinstance(aliases := entry.get("aliases", []), list | tuple):
        raise ValueError('"id" is a string or an integer, and "aliases" is a list')
    name = parse_name(entry["name"], gender=entry.get("gender"), case="nom")
    names = [name, *(parse_name(alias, gender=name.gender, case="nom") for alias in aliases)]
    return KnownPerson(entry["id"], tuple(Form.of(replace(own, gender=name.gender)) for own in names))


class KnownPeople:
    def __init__(self, entries: Sequence[Mapping[str, Any]]) -> None:
        self.people: dict[str, KnownPerson] = {}
        self._index: dict[str, list[KnownPerson]] = defaultdict(list)
        for number, entry in enumerate(entries, 1):
            try:
                person = _read_entry(entry)
                if self.people.setdefault(str(person.id), person) is not person:
                    raise ValueError("an earlier entry has the same id")
            except (TypeError, ValueError) as error:
                raise ValueError(f"Entry {number} of known_people, {entry!r}, cannot be used: {error}") from error
            for key in set().union(*map(_index_keys, person.forms)):
                self._index[key].append(person)

    def identify(self, clusters: Sequence[set[Form]]) -> list[str | int | None]:
        """The id of each cluster that is one known person and no other. Several can have one id."""
        ids: list[str | int | None] = []
        for forms in clusters:
            listed = {
                person.id: person for form in forms for key in _index_keys(form) for person in self._index.get(key, ())
            }
            matches = [person.id for person in listed.values() if _is_known_as(forms, person)]
            ids.append(matches[0] if len(matches) == 1 else None)
        claims: dict[str | int, list[Form]] = defaultdict(list)
        for id, forms in zip(ids, clusters, strict=True):
            if id is not None:
                claims[id] += forms
        # «Сергей Петрович Иванов» and «Сергей Олегович Иванов» both fit «Сергей Иванов», so neither has his id.
        disputed = {id for id, forms in claims.items() if _disputed(forms, self.people[str(id)])}
        return [None if id in disputed else id for id in ids]


def _is_known_as(forms: set[Form], person: KnownPerson) -> bool:
    """A name has two parts in common with a listed one, or all that it has; a bare surname is too little."""
    for listed in person.forms:
        # An alias that shortens a listed name («Путин») still answers for that name's other parts.
        fuller = [
            own
            for own in person.forms
            if within(listed, own) and shares_a_name(listed, own) and not contradicts(listed, own)
        ]
        if any(contradicts(form, own) for form in forms for own in fuller):
            continue
        for form in forms:
            common = [value != MISSING for value in relations(form, listed)]
            exact = within(listed, form) and (within(form, listed) or len(fuller) > 1)
            if shares_a_name(form, listed) and (exact or (common[0] and common[2])):
                return True
    return False


def _disputed(forms: list[Form], person: KnownPerson) -> bool:
    """Whether two names contradict in a way that the list does not, as a pen name and a real one do."""
    for listed in person.forms:
        fitting = [form for form in forms if not contradicts(form, listed) and shares_a_name(form, listed)]
        if any(contradicts(one, other) for one, other in product(fitting, repeat=2)):
            return True
    return len({form.gender for form in forms} - {""}) > 1
