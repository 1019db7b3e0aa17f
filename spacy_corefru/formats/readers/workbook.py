"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any
from zipfile import ZipFile

from .header import HEADER_LINES, Header, is_header, no_header
from .records import Items, Problem
from .source import Source


def read_sheets(source: Source, archive: ZipFile) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each sheet's name for messages, and its numbered rows. A formula gives its last value."""
    from openpyxl import load_workbook  # It is slow to import, and most runs do not need it.

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and charts, which are not read.
        sheets = load_workbook(archive.fp, read_only=True, data_only=True).worksheets
    for sheet in sheets:
        yield f"{source.name}:{sheet.title}" if len(sheets) > 1 else source.name, enumerate(_rows(sheet), 1)


def read_xlsx(source: Source, archive: ZipFile) -> Items:
    """A record for each row under the header, in every sheet that has one."""
    sheets, skipped = list(read_sheets(source, archive)), []
    for name, rows in sheets:
        first_line = ""
        for _, cells in islice(rows, HEADER_LINES):
            if is_header(cells, source.options):
                yield from _records(rows, Header(cells, source.options), name)
                break
            first_line = first_line or ", ".join(filter(None, cells))
        else:
            skipped.append((name, first_line))
    has_table = len(skipped) < len(sheets)
    for name, first_line in skipped:
        if first_line or not has_table:
            yield Problem(name, no_header(source.options, first_line), is_warning=has_table)


def _rows(sheet: Any) -> Iterator[list[str]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs state a smaller size than the sheet has.
    for row in sheet.iter_rows(values_only=True):
        yield [unescape(text) if "_x" in (text := "" if value is None else str(value)) else text for value in row]


def _records(rows: Iterator[tuple[int, list[str]]], header: Header, name: str) -> Items:
    for number, cells in rows:
        if not header.is_filler(cells):
            yield header.record(cells + [""] * len(header.labels), f"{name}:{number}")
