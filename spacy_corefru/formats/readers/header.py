"""The header of a table, in a text file or a workbook, and the records of the rows under it."""

from collections.abc import Sequence

from .records import InputSettings, Record

HEADER_LINES = 20
"""A title and empty rows may stand above the header."""


def _labels(cells: Sequence[str]) -> list[str]:
    labels = [cell.strip("\ufeff").strip().lower() for cell in cells]
    while labels and not labels[-1]:
        labels.pop()
    return labels


def wanted_fields(options: InputSettings) -> list[str]:
    """The labels of the text's column and, if the user names one, the id's."""
    return _labels([options.text_field or "text", options.id_field or ""])


def no_header(options: InputSettings, first_line: str) -> str:
    """What is said of a table in which no row `is_header`."""
    fields = " and ".join(map(repr, wanted_fields(options)))
    return f"no header with {fields} (the first line is {first_line.strip()[:80]!r}); see --text-field and --id-field"


def is_header(cells: Sequence[str], options: InputSettings) -> bool:
    """Whether a row names the wanted columns, whatever its capitals and spaces."""
    return set(wanted_fields(options)) <= set(_labels(cells))


class Header:
    """Made from a row that `is_header`."""

    def __init__(self, cells: Sequence[str], options: InputSettings) -> None:
        self.labels = _labels(cells)
        for field in wanted_fields(options):
            if self.labels.count(field) > 1:
                raise ValueError(f"the header has two columns named {field!r}")
        self.text_column, *self._id_columns = map(self.labels.index, wanted_fields(options))

    def is_filler(self, cells: Sequence[str]) -> bool:
        """Whether a row is empty, or is the header again, as where two exports were joined."""
        return not any(cell.strip() for cell in cells) or (
            len(cells[0]) <= len(self.labels[0]) + 3 and _labels(cells) == self.labels
        )

    def record(self, cells: Sequence[str], place: str) -> Record:
        """The document of a row that has a cell for each label."""
        id = cells[self._id_columns[0]].strip() if self._id_columns else place
        return Record(id, cells[self.text_column], place)
