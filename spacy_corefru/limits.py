"""The sizes beyond which an input is refused, and working through a stream in pieces of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

MOST_CHARACTERS = 20_000_000
"""In one text."""
MOST_BYTES = 200_000_000
"""In a file that is read whole, once it is unpacked."""


def too_long() -> str:
    """What is said of a text over the limit."""
    return f"the text is over the limit of {MOST_CHARACTERS:,} characters; split it"


def too_large() -> str:
    """What is said of a file over the limit."""
    return f"the file, unpacked, is over the limit of {MOST_BYTES // 10**6} MB; split it"


def batches(
    items: Iterable[Item], size_of: Callable[[Item], int], most_items: int, full_size: int
) -> Iterator[list[Item]]:
    """The items in order. A batch ends when it has `most_items`, or their sizes reach `full_size`."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) >= most_items or size >= full_size:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
