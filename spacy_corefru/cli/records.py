"""Reading the user's files into records: plain text, JSON Lines and CSV."""

import csv
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from charset_normalizer import from_bytes

from ..limits import MOST_CHARACTERS, too_long

STANDARD_INPUT = "-"
FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "csv"}
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1251"]
SAMPLE_BYTES = 1 << 20
HEADER_LINES = 20
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a ZIP or Office file",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"{\\rtf": "an RTF file",
}
_INVERTED, _CAPITALISED = re.compile(r"\b[а-я][А-Я]{3,}"), re.compile(r"\b[А-Я][а-я]{3,}")
_MISREAD_UTF8 = re.compile(r"(?:[РС][^\0-\x7fА-я]){3}")  # «РЎСѓРґ» for «Суд»
_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Record:
    id: Any
    text: str
    place: str
    """The file, and the line where a file has many records."""


@dataclass(frozen=True)
class Problem:
    place: str
    message: str


@dataclass(frozen=True)
class Layout:
    format: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    encoding: str | None = None


def list_files(names: Iterable[str]) -> Iterator[str]:
    """A folder stands for the files under it, in order of name, less hidden ones."""
    for name in names:
        if name != STANDARD_INPUT and os.path.isdir(name):
            entries = (entry for entry in sorted(Path(name).iterdir()) if not entry.name.startswith("."))
            yield from list_files(str(entry) for entry in entries if not (entry.is_symlink() and entry.is_dir()))
        else:
            yield name


def read_records(name: str, layout: Layout) -> Iterator[Record | Problem]:
    try:
        with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else open(name, "rb") as binary:
            for item in _records(name, _decoded(binary, layout.encoding), layout):
                yield item if isinstance(item, Problem) else _checked(item)
    except OSError as error:
        yield Problem(name, error.strerror or str(error))
    except ValueError as error:
        yield Problem(name, str(error))


class _Rewound(io.RawIOBase):
    """A stream with the bytes already read put back, which a pipe cannot do by seeking."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.head.readinto(buffer) or self.rest.readinto(buffer)  # type: ignore[attr-defined]


def _decoded(binary: BinaryIO, encoding: str | None) -> TextIO:
    head = binary.read(SAMPLE_BYTES)
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise ValueError(f"this is {kind}, not text; save it as plain text first")
    if not encoding:
        # The sample must not end inside a character.
        sample = head if len(head) < SAMPLE_BYTES else head[: (head.rfind(b" ") + 1) // 2 * 2] or head
        guess = from_bytes(sample, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
        if guess is None or str(guess).count("\0") > 1 + len(sample) // 1000:
            raise ValueError(
                "this is a binary file, UTF-8 with a broken character (try --encoding utf-8), "
                "or text in neither UTF-8, UTF-16 nor Windows-1251 (name its --encoding)"
            )
        encoding = "utf_8_sig" if guess.encoding == "utf_8" else guess.encoding
    return io.TextIOWrapper(io.BufferedReader(_Rewound(head, binary)), encoding, errors="surrogateescape", newline="")


def _checked(record: Record) -> Record | Problem:
    if len(record.text) > MOST_CHARACTERS:
        return Problem(record.place, too_long())
    if _UNDECODED.search(record.text) or (isinstance(record.id, str) and _UNDECODED.search(record.id)):
        return Problem(record.place, "a character is cut in half, or is in another encoding than the rest")
    if _MISREAD_UTF8.search(record.text):
        return Problem(
            record.place,
            "the letters are UTF-8 read as Windows-1251, as when the file has a broken character; try --encoding utf-8",
        )
    if len(_INVERTED.findall(opening := record.text[:2000])) > len(_CAPITALISED.findall(opening)) + 1:
        return Problem(record.place, "the letters are garbled, as when KOI8-R is read as Windows-1251; see --encoding")
    return record


def _records(name: str, stream: TextIO, layout: Layout) -> Iterator[Record | Problem]:
    format = layout.format or FORMATS.get(Path(name).suffix.lower())
    if format == "text" or not (format or layout.text_field or layout.id_field):
        yield Record(name, stream.read(MOST_CHARACTERS + 1), name)
        return
    head = list(islice(stream, HEADER_LINES))
    if format == "jsonl" or (not format and "".join(head).lstrip().startswith("{")):
        yield from _json_records(name, chain(head, stream), layout)
    else:
        yield from _csv_records(name, head, stream, layout)


def _json_records(name: str, lines: Iterable[str], layout: Layout) -> Iterator[Record | Problem]:
    field = layout.text_field or "text"
    for number, line in enumerate(lines, 1):
        place = f"{name}:{number}"
        if number == 1 and (line.strip() == "{" or re.match(r"\s*\[\s*(\{|$)", line)):
            raise ValueError("this is one JSON value, not JSON Lines; write each object on a line of its own")
        if not line.strip():
            continue
        try:
            row = json.loads(line.lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError) as error:
            yield Problem(place, f"not a JSON object on one line ({getattr(error, 'msg', 'too deep or too long')})")
            continue
        if not isinstance(row, dict) or not isinstance(row.get(field), str):
            yield Problem(place, f"no string in the field {field!r}; see --text-field{_listed(row)}")
        elif layout.id_field and type(row.get(layout.id_field)) not in (str, int):
            yield Problem(place, f"no string or integer in the field {layout.id_field!r}; see --id-field")
        else:
            yield Record(row[layout.id_field] if layout.id_field else place, row[field], place)


def _listed(row: Any) -> str:
    return f" (the fields are {', '.join(map(repr, list(row)[:10]))})" if isinstance(row, dict) and row else ""


def _find_header(head: list[str], fields: list[str]) -> tuple[int, str, list[str]]:
    """The first line that names the fields, with its delimiter and cells. A title may stand above it."""
    for number, line in enumerate(head):
        splits = [
            (
                mark,
                [cell.strip().lower() for cell in next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])],
            )
            for mark in ",;\t|"
        ]
        if fitting := [split for split in splits if set(fields) <= set(split[1])]:
            return number, *max(fitting, key=lambda split: len(split[1]))
    found = head[0].strip()[:80] if head else ""
    raise ValueError(
        f"no header with {' and '.join(map(repr, fields))} (the first line is {found!r}); "
        "see --text-field and --id-field"
    )


def _csv_records(name: str, head: list[str], stream: TextIO, layout: Layout) -> Iterator[Record | Problem]:
    csv.field_size_limit(MOST_CHARACTERS + 1)
    fields = [field.strip().lower() for field in (layout.text_field or "text", layout.id_field) if field]
    skipped, delimiter, header = _find_header(head, fields)
    if repeated := [field for field in fields if header.count(field) > 1]:
        raise ValueError(f"the header has two columns named {repeated[0]!r}")
    columns = [header.index(field) for field in fields]
    rows = csv.reader(chain(head[skipped + 1 :], stream), delimiter=delimiter, strict=True)
    while True:
        place = f"{name}:{skipped + rows.line_num + 2}"
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            yield Problem(place, f"bad quoting, up to line {skipped + rows.line_num + 1} ({error})")
            continue
        if not any(cell.strip() for cell in row) or [cell.strip().lower() for cell in row] == header:
            continue
        if len(row) <= max(columns) or any(cell.strip() for cell in row[len(header) :]):
            yield Problem(
                place, f"{len(row)} cells under a header of {len(header)}; a text with {delimiter!r} needs quotes"
            )
        else:
            yield Record(row[columns[1]].strip() if layout.id_field else place, row[columns[0]], place)
