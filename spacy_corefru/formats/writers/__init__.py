"""Writing results for people and other programs. A format is a function and its row in `WRITERS`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ...persons.known import KnownPeople
from ...rewrite.resolved import THRESHOLD, Resolved, resolve
from . import network, report, tables
from .conllu import to_conllu
from .json_lines import FORMAT_VERSION, to_line, to_record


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


def _table(columns: tables.Row, rows: Callable[[Doc, Any], list[tables.Row]]) -> Writer:
    return Writer(
        (".csv", ".tsv"),
        lambda entry, settings: tables.to_csv(rows(entry.doc, entry.id), settings.delimiter),
        # Excel reads a file as UTF-8 only if it starts with a byte order mark.
        lambda pieces, settings, _: chain(["\ufeff" + tables.to_csv([columns], settings.delimiter)], pieces),
    )


JSON_EXTENSIONS = (".jsonl", ".ndjson", ".jl", ".json")
WRITERS = {
    "annotate": {
        "jsonl": Writer(JSON_EXTENSIONS, lambda entry, _: to_line({"id": entry.id, **to_record(entry.doc)})),
        "csv": _table(tables.PERSON_COLUMNS, tables.person_rows),
        "mentions-csv": _table(tables.MENTION_COLUMNS, tables.mention_rows),
        "quotes-csv": _table(tables.QUOTE_COLUMNS, tables.quote_rows),
        "network-csv": Writer(
            (".csv", ".tsv"),
            lambda entry, _: network.read_presence(entry.doc),
            lambda pieces, settings, known: network.to_edge_table(
                pieces, known, settings.only_listed, settings.delimiter
            ),
        ),
        "conllu": Writer((".conllu", ".conll"), lambda entry, _: to_conllu(entry.doc, entry.id, entry.number)),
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
