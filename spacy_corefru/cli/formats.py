"""What each command writes: a start, a piece for each document, and an end."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from spacy.tokens import Doc

from ..output import report, tables
from ..output.conllu import to_conllu
from ..output.json_lines import FORMAT_VERSION, to_record
from ..output.resolved import THRESHOLD, resolve


@dataclass(frozen=True)
class Format:
    name: str
    delimiter: str = ","
    threshold: float | None = None

    def start(self) -> str:
        columns = {"csv": tables.PERSON_COLUMNS, "mentions-csv": tables.MENTION_COLUMNS}.get(self.name)
        if columns:
            # Excel reads a file as UTF-8 only if it starts with a byte order mark.
            return "\ufeff" + tables.to_csv([columns], self.delimiter)
        return report.page_start() if self.name == "html" else ""

    def end(self) -> str:
        return report.page_end() if self.name == "html" else ""

    def document(self, doc: Doc, id: Any, number: int) -> str:
        threshold = THRESHOLD if self.threshold is None else self.threshold
        writers: dict[str, Callable[[], str]] = {
            "jsonl": lambda: _json_line({"id": id, **to_record(doc)}),
            "csv": lambda: tables.to_csv(tables.person_rows(doc, id), self.delimiter),
            "mentions-csv": lambda: tables.to_csv(tables.mention_rows(doc, id), self.delimiter),
            "conllu": lambda: to_conllu(doc, id, number),
            "html": lambda: report.to_article(doc, id),
            "resolved-text": lambda: resolve(doc, threshold=threshold).text,
            "resolved-jsonl": lambda: _json_line(
                {"id": id, "format_version": FORMAT_VERSION, **asdict(resolve(doc, threshold=threshold))}
            ),
        }
        return writers[self.name]()


def _json_line(record: dict[str, Any]) -> str:
    # Some readers take these three for line ends.
    return (
        json.dumps(record, ensure_ascii=False).translate({mark: f"\\u{mark:04x}" for mark in (0x85, 0x2028, 0x2029)})
        + "\n"
    )
