"""What the columns of a list of people mean."""

import re
from collections.abc import Sequence

from ..russian.spelling import clean, fold

_HEADERS = {
    "id": ("id", "ид", "идентификатор"),
    "name": ("name", "fullname", "фио", "полноеимя", "фамилияимяотчество", "фамилияимя", "фамилияиимя", "имяфамилия"),
    "last": ("last", "lastname", "surname", "фамилия"),
    "first": ("first", "firstname", "имя"),
    "patronymic": ("patronymic", "middlename", "отчество"),
    "gender": ("gender", "sex", "пол"),
    "aliases": ("aliases", "alias", "псевдонимы", "псевдоним", "другиеимена"),
    "ignore": ("ignore", "игнорировать", "исключить"),
    "spellings": ("spellings",),
    "titles": ("titles",),
    "named_with": ("namedwith",),
    "documents": ("documents",),
    "mentions": ("mentions",),
    "quotes": ("quotes",),
    "key": ("corefrukey",),
}
"""By meaning, in the order in which `corefru people` writes them."""
_MEANINGS = {header: meaning for meaning, headers in _HEADERS.items() for header in headers}


def meaning_of(header: str) -> str | None:
    """`None` for a column of the user's own. Capitals, spaces and marks do not count: «Ф.И.О.» is «ФИО»."""
    return _MEANINGS.get(re.sub(r"[\W_]", "", fold(clean(header)))) if len(header) < 40 else None


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names a column of names."""
    return any(meaning_of(cell) in ("name", "last", "first") for cell in cells)


class Columns:
    """Those of a header. Two of one meaning are a `ValueError`."""

    def __init__(self, header: Sequence[str] = ()) -> None:
        self.headers = [cell.strip("\ufeff").strip() for cell in header]
        self.places: dict[str, int] = {}
        """By meaning."""
        self.own: dict[str, int] = {}
        """The places of the user's own columns, by their headers."""
        for i, cell in enumerate(self.headers):
            meaning = meaning_of(cell)
            if cell and (self.places if meaning else self.own).setdefault(meaning or cell, i) != i:
                raise ValueError(f"the header has two columns for {meaning or cell!r}")
        if "first" in self.places and self.places.keys().isdisjoint(("name", "last")):
            self.places["name"] = self.places.pop("first")  # With no «Фамилия» beside it, «Имя» is the whole name.
        self.first_meaning = meaning_of(self.headers[0]) if self.headers else None

    def completed(self) -> "Columns":
        """These, and then all the others that `corefru people` writes."""
        missing = ["corefru_key" if meaning == "key" else meaning for meaning in _HEADERS if meaning not in self.places]
        headers = [
            "name" if i == self.places.get("name") and meaning_of(cell) == "first" else cell
            for i, cell in enumerate(self.headers)
        ]
        return Columns([*headers, *missing])
