"""What every reader is given, and what it gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class InputSettings:
    """What the user says of the input. What is `None` is left to the reader."""

    format: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Record:
    """One document."""

    id: Any
    text: str
    place: str
    """The file, and the line where a file has many records."""


@dataclass(frozen=True)
class Problem:
    """Why something was not read or, if `is_warning`, why the user should look at what was."""

    place: str
    message: str
    is_warning: bool = False


Items = Iterator[Record | Problem]
