"""JSON Lines, a JSON array, and objects that are written over several lines."""

import json
import re
from typing import Any

from ...limits import too_long
from .records import InputSettings, Items, Problem, Record
from .source import Source

LOOKS_LIKE_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_NOT_BY_LINES = re.compile(r"\s*(\[|\{\s*[\r\n]|\{[^\r\n]*[,\[][ \t]*[\r\n]\s*\")")
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def read_json(source: Source) -> Items:
    """A record for each object. Its place is its line in JSON Lines, and else its number."""
    return _values(source) if _NOT_BY_LINES.match(source.opening()) else _lines(source)


def _lines(source: Source) -> Items:
    for number, line in enumerate(source.lines(), 1):
        place = f"{source.name}:{number}"
        if line is None:
            yield Problem(place, too_long())
        elif line.strip():
            try:
                row = _DECODER.decode(line.lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                yield Problem(place, f"not a JSON object on one line ({getattr(error, 'msg', 'too deep or too long')})")
            else:
                yield _record(row, place, source.options)


def _values(source: Source) -> Items:
    text, done, count = source.whole_text(), 0, 0
    while (space := _SPACE.match(text, done)) and space.end() < len(text):
        try:
            value, done = _DECODER.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the JSON is broken ({error})") from error
        for row in value if isinstance(value, list) else [value]:
            count += 1
            place = f"{source.name}:{count}"
            is_bare_text = isinstance(row, str) and not source.options.id_field
            yield Record(place, row, place) if is_bare_text else _record(row, place, source.options)


def _record(row: Any, place: str, options: InputSettings) -> Record | Problem:
    field = options.text_field or "text"
    if not isinstance(row, dict) or not isinstance(row.get(field), str):
        listed = f" (the fields are {', '.join(map(repr, list(row)[:10]))})" if isinstance(row, dict) and row else ""
        return Problem(place, f"no string in the field {field!r}; see --text-field{listed}")
    if options.id_field and type(row.get(options.id_field)) not in (str, int):
        return Problem(place, f"no string or integer in the field {options.id_field!r}; see --id-field")
    return Record(row[options.id_field] if options.id_field else place, row[field], place)
