"""Writing results for people and other programs. A format is a function and its row in `WRITERS`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ...document.appearances import read_appearances
from ...persons.collection import collect
from ...persons.known import KnownPeople
from ...rewrite.resolved import THRESHOLD, Resolved, resolve
from . import network, people, report, tables
from .conllu import to_conllu
from .json_lines import FORMAT_VERSION, only_of_listed, to_line, to_record


@dataclass(frozen=True)
class OutputSettings:
    """What the user says of the output."""

    format: str
    delimiter: str = ","
    threshold: float | None = None
    quotations: bool = False
    only_listed: bool = False


class Entry(NamedTuple):
    """One annotated document of a run."""

    doc: Doc
    id: Any
    number: int
    id_is_place: bool = False
    """Whether the id is the path of its file, perhaps with a line, and not one that the user gave."""


def _in_turn(pieces: Iterable[str], settings: OutputSettings, known: KnownPeople) -> Iterator[str]:
    """Each piece starts a line."""
    last = "\n"
    for piece in pieces:
        yield piece if last == "\n" else f"\n{piece}"
        last = piece[-1:] or last


class Writer(NamedTuple):
    """A worker makes a `piece` of plain data from each document, and `whole` turns those into the file."""

    extensions: tuple[str, ...]
    piece: Callable[[Entry, OutputSettings], Any]
    whole: Callable[[Iterable[Any], OutputSettings, KnownPeople], Iterable[str]] = _in_turn


def _resolved(entry: Entry, settings: OutputSettings) -> Resolved:
    threshold = THRESHOLD if settings.threshold is None else settings.threshold
    return resolve(entry.doc, threshold=threshold, quotations=settings.quotations)


def _resolved_line(entry: Entry, settings: OutputSettings) -> str:
    return to_line({"id": entry.id, "format_version": FORMAT_VERSION, **asdict(_resolved(entry, settings))})


def _annotated_line(entry: Entry, settings: OutputSettings) -> str:
    record = to_record(entry.doc)
    return to_line({"id": entry.id, **(only_of_listed(record) if settings.only_listed else record)})


def _table(columns: tables.Row, rows: Callable[[Doc, Any], tables.PersonRows]) -> Writer:
    return Writer(
        _TABLES,
        lambda entry, _: tables.with_own_cells(entry.doc, rows(entry.doc, entry.id)),
        lambda pieces, settings, known: tables.table_lines(
            columns, pieces, known, settings.delimiter, settings.only_listed
        ),
    )


def _people(pieces: Iterable[Any], settings: OutputSettings, known: KnownPeople) -> Iterator[str]:
    people.require_free_counts(known)
    return people.people_lines(collect(list(pieces), known), settings.delimiter, settings.only_listed)


def _linked_mentions(pieces: Iterable[Any], settings: OutputSettings, known: KnownPeople) -> Iterator[str]:
    linked = people.linked_mentions(pieces, known)
    return tables.table_lines(tables.MENTION_COLUMNS, linked, known, settings.delimiter, settings.only_listed)


_TABLES = (".csv", ".tsv")
JSON_EXTENSIONS = (".jsonl", ".ndjson", ".jl", ".json")
WRITERS = {
    "annotate": {
        "jsonl": Writer(JSON_EXTENSIONS, _annotated_line),
        "csv": _table(tables.PERSON_COLUMNS, tables.person_rows),
        "mentions-csv": _table(tables.MENTION_COLUMNS, tables.mention_rows),
        "quotes-csv": _table(tables.QUOTE_COLUMNS, tables.quote_rows),
        "network-csv": Writer(
            _TABLES,
            lambda entry, _: network.read_presence(entry.doc),
            lambda pieces, settings, known: network.to_edge_table(
                pieces, known, settings.only_listed, settings.delimiter
            ),
        ),
        "conllu": Writer((".conllu", ".conll"), lambda entry, _: to_conllu(entry.doc, entry.id, entry.number)),
    },
    "people": {
        "csv": Writer(_TABLES, lambda entry, _: read_appearances(entry.doc), _people),
        "mentions-csv": Writer(
            _TABLES,
            lambda entry, _: (read_appearances(entry.doc), tables.mention_rows(entry.doc, entry.id)),
            _linked_mentions,
        ),
    },
    "resolve": {
        "jsonl": Writer(JSON_EXTENSIONS, _resolved_line),
        "text": Writer((), lambda entry, settings: _resolved(entry, settings).text),
    },
    "report": {
        "html": Writer(
            (".html", ".htm"),
            lambda entry, _: report.to_article(entry.doc, entry.id, entry.id_is_place),
            lambda pieces, settings, known: report.to_page(pieces, known, settings.only_listed),
        )
    },
}
"""For each command, by the name that `--format` takes. The first is the default."""
