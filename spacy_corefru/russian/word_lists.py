"""The word lists and tables of `data/`.

A line of a file is words with spaces between them. Labels may stand before a colon, and hold for all its words:
`gent, ablt: с со`. A line that starts with `#` is a comment.
"""

from functools import cache
from pathlib import Path

_DATA = Path(__file__).parent / "data"


@cache
def word_table(name: str) -> dict[str, tuple[str, ...]]:
    """The words under each label of a file, in its order. Those with no label are under the empty string."""
    table: dict[str, tuple[str, ...]] = {}
    for line in (_DATA / f"{name}.txt").read_text("utf-8").splitlines():
        labels, _, words = line.rpartition(": ")
        for label in labels.split(", ") if line and not line.startswith("#") else ():
            table[label] = (*table.get(label, ()), *words.split())
    return table


@cache
def word_list(name: str, *labels: str) -> frozenset[str]:
    """The words of a file that have any of these labels; with none given, all its words."""
    table = word_table(name)
    return frozenset(word for label in labels or table for word in table[label])


@cache
def word_labels(name: str) -> dict[str, tuple[str, ...]]:
    """The labels of each word of a file."""
    labels: dict[str, tuple[str, ...]] = {}
    for label, words in word_table(name).items():
        labels |= {word: (*labels.get(word, ()), label) for word in words}
    return labels


def read_rows(name: str) -> list[list[str]]:
    """The cells of a table with tabs between them, less its header."""
    return [line.split("\t") for line in (_DATA / f"{name}.tsv").read_text("utf-8").splitlines()[1:]]
