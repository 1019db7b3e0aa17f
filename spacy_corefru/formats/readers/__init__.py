"""Reading the user's files into records. A format is a function and its row in `READERS` or `ARCHIVE_READERS`."""

import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from ... import limits
from .delimited import read_delimited
from .documents import LOOKS_LIKE_FB2, LOOKS_LIKE_HTML, read_docx, read_epub, read_fb2, read_html, read_zipped_fb2
from .json_records import LOOKS_LIKE_JSON, read_json
from .records import InputSettings, Items, Problem, Record
from .source import ZIP, Source
from .workbook import read_xlsx

STANDARD_INPUT = "-"


class Reader(NamedTuple):
    """A format of text file."""

    read: Callable[[Source], Items]
    extensions: tuple[str, ...] = ()
    opening: re.Pattern[str] | None = None
    """What such a file starts with, which tells it under any other extension."""


def read_text(source: Source) -> Items:
    """The whole file as one text."""
    yield Record(source.name, source.text_stream().read(limits.MOST_CHARACTERS + 1), source.name)


READERS = {
    "text": Reader(read_text),
    "jsonl": Reader(read_json, (".jsonl", ".ndjson", ".jl", ".json"), LOOKS_LIKE_JSON),
    "csv": Reader(read_delimited, (".csv", ".tsv")),
    "html": Reader(read_html, (".html", ".htm", ".xhtml"), LOOKS_LIKE_HTML),
    "fb2": Reader(read_fb2, (".fb2",), LOOKS_LIKE_FB2),
}
"""By the name that `--input-format` takes."""

ARCHIVE_READERS: dict[str, Callable[[Source, zipfile.ZipFile], Items]] = {
    r"word/document\d?\.xml": read_docx,
    r"xl/workbook\.xml": read_xlsx,
    r"META-INF/container\.xml": read_epub,
    r"(?i).*\.fb2": read_zipped_fb2,
}
"""The formats that are ZIP archives, by a member that tells each."""

_NOT_READ = {
    b"%PDF-": "a PDF",
    b"\xd0\xcf\x11\xe0": "an Office file of the old kind (.doc, .xls), or one with a password",
    b"{\\rtf": "an RTF file",
}
_UNDECODED = re.compile("[\ud800-\udfff]")
_BROKEN_CHARACTER = "a character is cut in half, or is in another encoding than the rest"


def list_files(names: Iterable[str]) -> Iterator[str]:
    """A folder stands for the files under it, in order of name, less hidden ones and the locks of Office."""
    for name in names:
        if name != STANDARD_INPUT and os.path.isdir(name):
            entries = (entry for entry in sorted(Path(name).iterdir()) if not entry.name.startswith((".", "~$")))
            yield from list_files(str(entry) for entry in entries if not (entry.is_symlink() and entry.is_dir()))
        else:
            yield name


def read_files(names: Iterable[str], options: InputSettings) -> Items:
    """The records of the files in order, with a problem for each file or record that cannot be read."""
    ids: set[str] = set()
    for item in (item for name in names for item in _read_file(name, options)):
        if isinstance(item, Record) and options.id_field:
            if str(item.id) in ids:
                yield Problem(item.place, f"an earlier record also has the id {item.id!r}", is_warning=True)
            ids.add(str(item.id))
        yield item


def _read_file(name: str, options: InputSettings) -> Items:
    try:
        with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else open(name, "rb") as stream:
            for item in _read(Source(name, stream, options)):
                yield item if isinstance(item, Problem) else _checked(item)
    except UnicodeError:
        yield Problem(name, _BROKEN_CHARACTER)
    except (OSError, ValueError) as error:
        yield Problem(name, getattr(error, "strerror", None) or str(error))
    except (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, KeyError, RuntimeError) as error:
        yield Problem(name, f"the file is damaged or cut short ({error})")


def _read(source: Source) -> Items:
    for signature, kind in _NOT_READ.items():
        if source.sample.startswith(signature):
            raise ValueError(f"this is {kind}; save it as .docx, .xlsx or plain text first")
    if not source.sample.startswith(ZIP):
        return READERS[source.options.format or _format_of(source)].read(source)
    archive = source.archive()
    for member, read in ARCHIVE_READERS.items():
        if any(re.fullmatch(member, name) for name in archive.namelist()):
            return read(source, archive)
    raise ValueError("this ZIP archive is not a .docx, .xlsx, .epub or .fb2.zip; unpack it, or save it as one of those")


def _format_of(source: Source) -> str:
    for name, reader in READERS.items():
        if source.extension in reader.extensions:
            return name
    for name, reader in READERS.items():
        if reader.opening and reader.opening.match(source.opening()):
            return name
    return "csv" if source.options.text_field or source.options.id_field else "text"


def _checked(record: Record) -> Record | Problem:
    if len(record.text) > limits.MOST_CHARACTERS:
        return Problem(record.place, limits.too_long())
    if _UNDECODED.search(record.text) or _UNDECODED.search(str(record.id)):
        return Problem(record.place, _BROKEN_CHARACTER)
    return record
