"""A list of people, as people save it: CSV, TSV or xlsx, with its columns in any order."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from os import PathLike, fspath
from typing import IO

import chardet

from ...names.strings import require_one_name
from ...persons.columns import Columns, is_header, meaning_of
from ...persons.known import KnownPeople
from ...persons.rows import Evidence, Parts, Row, digests_of, free_id, words_of
from .delimited import split_header
from .header import HEADER_LINES
from .records import InputSettings
from .source import SAMPLE_BYTES, ZIP, Source
from .workbook import read_sheets

MOST_FAULTS = 10
_GENDERS = dict.fromkeys("m м masc male муж мужской мужчина".split(), "masc") | dict.fromkeys(
    "f ж fem female жен женский женщина".split(), "fem"
)
_YES = frozenset("1 1.0 y yes true x х да д истина + v ✓ ✔ ignore".split())
_NO = frozenset(["", *"0 0.0 n no false нет н ложь - – —".split()])
_KEY = re.compile(r"(t[0-9a-f]+-\d+)-([0-9a-f]{4})([0-9a-f]{4})")
_FORMULA_GUARD = re.compile(r"""(?:^|(?<=[,;\t\r\n]))'(?=[ "]*[-=+@])""")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp866", "mac-cyrillic"]
"""Those in which spreadsheets save Russian."""
_GARBLED = re.compile("[\ufffd\u2500-\u25ff†‡‰€°±µ¶§©®¬¤Ѓѓ]|\\?\\?")
"""No name has these, while Russian that is decoded wrongly, or saved in a Western code page, is full of them."""
_NO_HEADER = "no header with a column name or last (ФИО or Фамилия); a list is CSV, TSV or xlsx"
_OTHER_HEADER = "this header is not the first one; keep the list on one sheet, under one header"

_Lines = Iterator[tuple[str, list[str]]]
"""The cells of each row, after its place."""


def read_people(path: str | PathLike[str]) -> KnownPeople:
    """The list in a file. Its bad rows are a `ValueError` that names their lines, since a missed person does harm."""
    with open(path, "rb") as stream:
        return parse_people(fspath(path), stream)


def parse_people(name: str, stream: IO[bytes]) -> KnownPeople:
    """The same, from a file that is open."""
    try:
        source = Source(name, stream, InputSettings())
        return _read(_in_workbook(source) if source.sample.startswith(ZIP) else _in_text(source), name)
    except (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, KeyError, csv.Error) as error:
        raise ValueError(f"the list of people {name} is damaged, or is not CSV or xlsx ({error})") from error


def _in_text(source: Source) -> _Lines:
    guess = chardet.detect(
        source.sample, max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS, no_match_encoding="utf-8"
    )
    lines = io.StringIO(source.whole().decode(guess["encoding"] or "utf-8", "replace"), newline="").readlines()
    for number, line in enumerate(lines[:HEADER_LINES]):
        # Under a lone column, the comma of «Котов, Глеб» is the name's own.
        if found := split_header(line, is_header, "\t"):
            rows = csv.reader(lines[number:], delimiter=found[1], skipinitialspace=True, strict=True)
            while True:
                place = f"{source.name}:{number + rows.line_num + 1}"
                try:
                    yield place, next(rows)
                except StopIteration:
                    return
                except csv.Error as error:
                    raise ValueError(f"{place}: a quotation mark opens a cell and does not close it") from error


def _in_workbook(source: Source) -> _Lines:
    """The rows of every sheet that has a header, from that on."""
    first: list[str] = []
    for name, rows in read_sheets(source, source.archive()):
        for number, cells in islice(rows, HEADER_LINES):
            if is_header(cells):
                if cells != (first := first or cells):
                    raise ValueError(f"{name}:{number}: {_OTHER_HEADER}")
                yield f"{name}:{number}", cells
                yield from ((f"{name}:{number}", cells) for number, cells in rows)


def _read(lines: _Lines, name: str) -> KnownPeople:
    place, header = next(lines, (name, []))
    try:
        if not header:
            raise ValueError(_NO_HEADER)
        columns = Columns(header)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from error
    rows, faults, places = [], [], dict[str, str]()
    for place, cells in lines:
        try:
            if row := _row(cells, columns):
                if row.id and places.setdefault(str(row.id), place) != place:
                    raise ValueError(f"the id {row.id!r} is also that of {places[str(row.id)]}")
                rows.append(row)
        except ValueError as error:
            faults.append(f"{place}: {error}")
    if faults:
        more = [f"and {len(faults) - MOST_FAULTS} more rows"] * (len(faults) > MOST_FAULTS)
        raise ValueError("\n".join(["the list of people has rows that cannot be used:", *faults[:MOST_FAULTS], *more]))
    counts: dict[str, int] = {}
    for row in (row for row in rows if not row.id):
        row.id = free_id(row.name.split() or (row.parts[2], row.parts[0]), places, counts)
        places[row.id] = ""
    return KnownPeople(rows, columns)


def _row(cells: list[str], columns: Columns) -> Row | None:
    """`None` if the row is empty, or is the header again."""
    whole = "".join(cells)
    if not whole.strip() or meaning_of(cells[0]) == columns.first_meaning and is_header(cells):
        if whole.strip() and Columns(cells).headers != columns.headers:
            raise ValueError(_OTHER_HEADER)
        return None
    if "".join(cells[len(columns.headers) :]).strip():
        raise ValueError(
            f"{len(cells)} cells under a header of {len(columns.headers)}; a cell with a comma needs quotes"
        )
    cells = [_FORMULA_GUARD.sub("", cell) for cell in cells] if "'" in whole else cells
    own = {meaning: " ".join(cells[i].split()) for meaning, i in columns.places.items() if i < len(cells) and cells[i]}
    gender, ignore = own.get("gender", "").lower().rstrip("."), own.get("ignore", "").lower()
    if gender not in _GENDERS and gender not in ("", "-", "–", "—"):
        raise ValueError(f"the gender {own['gender']!r} is not м, ж, masc or fem")
    if ignore not in _YES and ignore not in _NO:
        raise ValueError(f"{own['ignore']!r} under ignore is not yes, no, да, нет, 1 or 0")
    row = Row(own.get("id", ""), "", gender=_GENDERS.get(gender), is_ignored=ignore in _YES, cells=cells)
    row.aliases = _split(cells[columns.places["aliases"]], "[,;\r\n]") if "aliases" in own else ()
    _set_names(row, own, "key" in columns.places)
    return row


def _set_names(row: Row, own: dict[str, str], has_keys: bool) -> None:
    """The key that `corefru people` wrote shows whether the user has changed the name, or its parts, or neither."""
    first, patronymic, last = (own.get(part, "") for part in ("first", "patronymic", "last"))
    name, parts = own.get("name", "").strip("-–— "), (first.strip("-–— "), patronymic.strip("-–— "), last.strip("-–— "))
    key = _KEY.fullmatch(own.get("key", ""))
    of_name, of_parts = digests_of(name, *parts, row.gender or "")
    has_old_name, has_old_parts = bool(key and key[2] == of_name), bool(key and key[3] == of_parts)
    # With the keys deleted, a short name that has spellings must still not claim everyone who goes by it.
    is_full = bool(first and last) if any(parts) else " " in name
    is_as_written = has_old_name and has_old_parts if has_keys else "spellings" in own and not is_full
    row.is_declared = not is_as_written or bool(row.aliases) or row.is_ignored
    row.name, row.parts = (name, parts) if is_as_written else _agreed(name, parts, has_old_name, has_old_parts)
    if key or "spellings" in own:
        spellings, titles = _split(own.get("spellings", ""), "[,;]"), _split(own.get("titles", ""), ";")
        neighbours, count = _split(own.get("named_with", ""), ","), own.get("documents", "")
        row.evidence = Evidence(
            spellings, titles, neighbours, key[1] if key else "", int(count) if count.isdecimal() else 0
        )
    if "\ufffd" in "".join(row.cells) or _GARBLED.search("".join((row.headword, *row.aliases))):
        raise ValueError("its letters are garbled; save the list as CSV UTF-8 or xlsx")
    if not row.headword:
        raise ValueError("it has no name")
    for written in (*[row.headword] * (not is_as_written), *row.aliases) if not row.is_ignored else ():
        require_one_name(written)


def _agreed(name: str, parts: Parts, has_old_name: bool, has_old_parts: bool) -> tuple[str, Parts]:
    if not name or not any(parts):
        return name, parts
    in_name, in_parts = set(words_of(name)), set(words_of(" ".join(parts)))
    if has_old_parts or (not has_old_name and in_parts < in_name):
        return name, ("", "", "")
    if in_name <= in_parts:
        return name * (in_name == in_parts or not has_old_name), parts
    if has_old_name:
        return name * (in_parts < in_name), parts
    if not parts[0] and in_name.isdisjoint(in_parts):
        return "", (name, *parts[1:])  # The columns are «name» and «surname».
    raise ValueError(f"the name {name!r} does not agree with its parts {' '.join(filter(None, parts))!r}")


def _split(cell: str, marks: str) -> Sequence[str]:
    return [" ".join(item.split()) for item in re.split(marks, cell) if item.strip(" \t\xa0-–—")]
