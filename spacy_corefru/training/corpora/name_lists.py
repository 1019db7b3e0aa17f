"""Petrovich's lists of first names, patronymics and surnames, with their genders."""

import csv
from pathlib import Path

from ...russian.declension import FEM, FIRST, LAST, MASC, PATRONYMIC
from .document import Document, NamePart

_ROLES = {"firstnames": FIRST, "midnames": PATRONYMIC, "surnames": LAST}
GENDER_MARKS = {"мр": [MASC], "жр": [FEM], "мр-жр": [MASC, FEM]}


def read_rows(root: Path, name: str) -> list[dict[str, str]]:
    """Those of one list, by its header."""
    with (root / f"{name}.tsv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_name_list(root: Path, name: str) -> Document:
    """A line for each nominative and gender of a list like `surnames.gender`. A list of case forms gives none."""
    role, lines, parts, start = _ROLES[name.partition(".")[0]], [], [], 0
    for row in read_rows(root, name):
        for gender in GENDER_MARKS.get(row.get("gender", ""), ()):
            lines.append(f"{row['lemma'].title()}\n")
            parts.append(NamePart(start, start + len(row["lemma"]), role, gender))
            start += len(lines[-1])
    return Document(name, "".join(lines), parts=parts)
