"""CSV with a row per person, mention or quotation."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc

from ...document.index import read_annotations
from ...document.quotes import has_quotes
from ...persons.known import KnownPeople
from .json_lines import to_record

Row = Sequence[Any]
PersonRows = list[tuple[int | None, Row]]
"""Rows, each after the index of its person in the Doc."""
ListedRows = list[tuple[dict[str, str] | None, Row]]
"""Rows, each after the `listed` of its person."""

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
    "quotes",
)
MENTION_COLUMNS = ("document", "person", "name", "kind", "start", "end", "text", "normal", "score")
QUOTE_COLUMNS = ("document", "person", "speaker", "source", "kind", "text", "start", "end", "score")


def to_csv(rows: Iterable[Row], delimiter: str) -> str:
    """The rows as CSV in which no cell is a formula."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([_as_text(cell, delimiter) for cell in row] for row in rows)
    return buffer.getvalue()


def header_line(headers: Row, delimiter: str) -> str:
    """The start of a file. Excel reads it as UTF-8 only if a byte order mark comes first."""
    return "\ufeff" + to_csv([headers], delimiter)


def _as_text(cell: Any, delimiter: str) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.

    One that expects another delimiter, as Excel with Russian settings does, starts a cell after each of those.
    """
    if not isinstance(cell, str):
        return cell
    others = ",;\t".replace(delimiter, "")
    return re.sub(rf'^(?=[\t\r])|(?:^|(?<=[{others}\r\n]))(?=[ "]*[-=+@])', "'", cell)


def with_own_cells(doc: Doc, rows: PersonRows) -> ListedRows:
    """Each of a Doc's rows after what the list of people has for its person."""
    persons = read_annotations(doc).persons
    return [(None if person is None else persons[person].listed, row) for person, row in rows]


def table_lines(
    columns: Row, pieces: Iterable[ListedRows], known: KnownPeople, delimiter: str, only_listed: bool
) -> Iterator[str]:
    """The table of some documents. The user's own columns of a list of people follow `columns`."""
    own = known.columns.own
    yield header_line(
        [*columns, *(f"listed_{header}" if header.lower() in columns else header for header in own)], delimiter
    )
    for rows in pieces:
        kept = ((listed or {}, row) for listed, row in rows if listed is not None or not only_listed)
        yield to_csv(([*row, *map(listed.get, own)] for listed, row in kept), delimiter)


def person_rows(doc: Doc, document: Any) -> PersonRows:
    """Those of `PERSON_COLUMNS`."""
    rows: list[Row] = []
    for person in to_record(doc)["persons"]:
        lists = ("; ".join(person[key]) for key in ("addresses", "descriptors"))
        counts = (len(person[key]) for key in ("mentions", "pronouns", "descriptions"))
        rows.append(
            (document, person["id"], *(person[key] for key in _NAME_COLUMNS), *lists, *counts, person["quotes"])
        )
    return list(enumerate(rows))


def mention_rows(doc: Doc, document: Any) -> PersonRows:
    """Those of `MENTION_COLUMNS`, in text order."""
    record = to_record(doc)
    scores = {link["start"]: link["score"] for link in record["pronouns"]}
    rows: PersonRows = [
        (
            i,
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
            ),
        )
        for i, person in enumerate(record["persons"])
        for kind, key in (("name", "mentions"), ("pronoun", "pronouns"), ("description", "descriptions"))
        for own in person[key]
    ]
    return sorted(rows, key=lambda row: row[1][MENTION_COLUMNS.index("start")])


def quote_rows(doc: Doc, document: Any) -> PersonRows:
    """Those of `QUOTE_COLUMNS`. The text leaves out the author's words that stand between its offsets."""
    if not has_quotes(doc):
        raise ValueError(
            "quotes-csv needs quote_speakers. Leave out --no-quotes, or add it to the pipeline of --model."
        )
    record, rows = to_record(doc), PersonRows()
    places = {person["id"]: i for i, person in enumerate(record["persons"])}
    names = {person["id"]: person["name"] for person in record["persons"]}
    for quote in record["quotes"]:
        spans, source = quote["spans"], quote["source"] and " ".join(quote["source"]["text"].split())
        text = " ".join(word for span in spans for word in span["text"].split())
        who = quote["speaker"], names.get(quote["speaker"]), source
        row = document, *who, quote["kind"], text, spans[0]["start"], spans[-1]["end"], quote["score"]
        rows.append((places.get(quote["speaker"]), row))
    return rows
