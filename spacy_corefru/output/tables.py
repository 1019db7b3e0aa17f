"""CSV with a row per person or per mention."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc

from .json_lines import to_record

_NAME_COLUMNS = ("name", "first", "patronymic", "last", "nickname", "suffix", "gender")
PERSON_COLUMNS = (
    "document",
    "person",
    *_NAME_COLUMNS,
    "addresses",
    "descriptors",
    "mentions",
    "pronouns",
    "descriptions",
)
MENTION_COLUMNS = ("document", "person", "name", "kind", "start", "end", "text", "normal", "score")


def to_csv(rows: Iterable[Sequence[Any]], delimiter: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
    return buffer.getvalue()


def _as_text(cell: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    formula = isinstance(cell, str) and (cell.lstrip()[:1] in ("=", "+", "-", "@") or cell[:1] in ("\t", "\r"))
    return f"'{cell}" if formula else cell


def person_rows(doc: Doc, document: Any) -> Iterator[Sequence[Any]]:
    for person in to_record(doc)["persons"]:
        lists = ("; ".join(person[key]) for key in ("addresses", "descriptors"))
        counts = (len(person[key]) for key in ("mentions", "pronouns", "descriptions"))
        yield document, person["id"], *(person[key] for key in _NAME_COLUMNS), *lists, *counts


def mention_rows(doc: Doc, document: Any) -> list[Sequence[Any]]:
    record = to_record(doc)
    scores = {link["start"]: link["score"] for link in record["pronouns"]}
    rows: list[Sequence[Any]] = [
        (
            document,
            person["id"],
            person["name"],
            kind,
            own["start"],
            own["end"],
            own["text"],
            own.get("normal"),
            scores[own["start"]] if kind == "pronoun" else None,
        )
        for person in record["persons"]
        for kind, key in (("name", "mentions"), ("pronoun", "pronouns"), ("description", "descriptions"))
        for own in person[key]
    ]
    return sorted(rows, key=lambda row: row[MENTION_COLUMNS.index("start")])
