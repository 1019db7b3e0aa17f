"""CSV and TSV. No row is merged with another, cut or dropped in silence."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ... import limits
from .header import HEADER_LINES, Header, is_header, no_header
from .records import Items, Problem
from .source import Source

DELIMITERS = ",;\t|"
_KEY = re.compile(r'[^\s"]*\d[^\s"]*')


class _Lines:
    """Numbered lines, of which those that a row took by mistake can be put back."""

    def __init__(self, lines: Iterator[str | None]) -> None:
        self.number = 0
        self.taken: list[str | None] = []
        self._lines, self._returned = lines, deque[str | None]()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.number += 1
        self.taken.append(line)
        if line is None:
            raise csv.Error(limits.too_long())
        return line

    def keep_only_first(self) -> None:
        """Put back all the taken lines but the first."""
        self._returned.extendleft(reversed(self.taken[1:]))
        self.number -= len(self.taken) - 1


def read_delimited(source: Source) -> Items:
    """A record for each row under the header. A row that does not fit it is a problem, and the next line goes on."""
    csv.field_size_limit(limits.MOST_CHARACTERS + 1)
    lines = _Lines(source.lines())
    header, delimiter, is_spaced = _find_header(lines, source)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    while True:
        place = f"{source.name}:{lines.number + 1}"
        lines.taken.clear()
        try:
            cells = next(rows)
            is_sound = not _swallows_rows(lines.taken, header, delimiter)
        except StopIteration:
            return
        except csv.Error:
            cells, is_sound = [], False
        first_line = lines.taken[0]
        if not is_sound:
            lines.keep_only_first()
        if first_line is None or (not is_sound and len(first_line) > limits.MOST_CHARACTERS):
            yield Problem(place, limits.too_long())
            continue
        if not is_sound and delimiter != "\t":
            yield Problem(place, "a quotation mark opens a cell and does not close it; inside quotes, write it twice")
            continue
        if not is_sound:
            # Most programs write TSV with no quoting, so the mark is the text's own: «"Спартак" уволил тренера».
            cells = first_line.rstrip("\r\n").split(delimiter)
        if not header.is_filler(cells):
            fault = _misfit(cells, header, delimiter, first_line)
            yield Problem(place, fault) if fault else header.record(cells, place)


def split_header(line: str, fits: Callable[[list[str]], bool], usual: str) -> tuple[list[str], str] | None:
    """The cells of a line and their delimiter, if they can be a header. A lone column gets the `usual` delimiter."""
    splits = {mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in DELIMITERS}
    fitting = [(cells, mark) for mark, cells in splits.items() if fits(cells)]
    return max(fitting, key=lambda own: (len(own[0]), own[1] == usual), default=None)


def _find_header(lines: _Lines, source: Source) -> tuple[Header, str, bool]:
    """Read up to the header. Also gives its delimiter, and whether it has a space after each."""
    try:
        for line in islice(lines, HEADER_LINES):
            # In TSV a comma is the text's own.
            usual = "\t" if source.extension == ".tsv" else ","
            if found := split_header(line, lambda cells: is_header(cells, source.options), usual):
                cells, mark = found
                return Header(cells, source.options), mark, 0 < line.count(mark) == line.count(f"{mark} ")
    except csv.Error as error:
        raise ValueError(limits.too_long()) from error
    raise ValueError(no_header(source.options, (lines.taken[0] if lines.taken else None) or ""))


def _swallows_rows(lines: Sequence[str | None], header: Header, delimiter: str) -> bool:
    """Whether the lines that quotation marks make one row are each a row: one mark opened, and an inch sign closed."""
    if len(lines) < 2 or len(header.labels) < 2:
        return False
    rows = [line.rstrip("\r\n").split(delimiter) for line in lines if line and line.strip()]
    if delimiter == "\t":
        return all(len(cells) >= len(header.labels) for cells in rows)
    # Every line of prose may have its commas, so it takes a column of numbers or dates to tell.
    return any(all(_KEY.fullmatch(cells[side]) for cells in rows if len(cells) > 1) for side in (0, -1)) and all(
        len(cells) >= len(header.labels) for cells in rows
    )


def _misfit(cells: Sequence[str], header: Header, delimiter: str, line: str) -> str | None:
    """Why the cells cannot be those of the header's columns."""
    width, advice = len(header.labels), f"a text with {delimiter!r} needs quotes"
    if len(cells) < width:
        return (
            f"{len(cells)} cells under a header of {width}; a cell is missing, or a text has a line break and no quotes"
        )
    if any(cell.strip() for cell in cells[width:]):
        return f"{len(cells)} cells under a header of {width}; {advice}"
    text, following = cells[header.text_column], "".join(cells[header.text_column + 1 : header.text_column + 2])
    # People put a space after a comma, and programs do not.
    goes_on = delimiter != "\t" and re.match(r" +\w", following) and f"{text}{delimiter}{following}" in line
    if goes_on and " " in text.strip() and text[-1] not in ".!?… ":
        return f"the text seems to go on in the next cell, so the cells do not fit the header; {advice}"
    return None
