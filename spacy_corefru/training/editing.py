"""Changed copies of annotated documents."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

_COLUMNS: list[int | str] = ["POS", "MORPH", "DEP", "ENT_TYPE", "HEAD"]


def splice(
    doc: Doc, edits: Sequence[tuple[int, int, Doc]], respell: Callable[[str], str] = str
) -> tuple[Doc, np.ndarray]:
    """Replace ranges of tokens, given in order, keeping the tags and the parse of the rest.

    A replacement's first token takes the place of the range's root in the parse, and an insertion depends on
    the noun after it. Also returns the new index of each old token boundary.
    """
    strings = doc.vocab.strings
    old = doc.to_array([*_COLUMNS, "ORTH", "SPACY"]).reshape(-1, len(_COLUMNS) + 2)
    old[:, 4] = (old[:, 4].astype("int64") + np.arange(len(doc))).astype("uint64")
    parts, moved, done, length = [], np.zeros(len(doc) + 1, dtype=int), 0, 0
    for start, end, replacement in [*edits, (len(doc), len(doc), None)]:
        parts.append(old[done:start])
        moved[done:start] = np.arange(length, length + start - done)
        length += start - done
        moved[start : end + 1] = length
        if replacement:
            new = replacement.to_array([*_COLUMNS, "ORTH", "SPACY"]).reshape(-1, old.shape[1])
            if start == end:
                new[:, 4] = doc[start].head.i if doc[start].dep_ == "amod" else start
            else:
                new[:, 4] = root = doc[start:end].root.i
                new[0, 2], new[0, 4], new[-1, 6] = old[root, 2], old[root, 4], old[end - 1, 6]
            parts.append(new)
            length += len(new)
        elif done < start < end:
            parts[-1][-1, 6] = old[end - 1, 6]
        done = end
    table: Any = np.concatenate(parts)
    table[:, 4] = (moved[table[:, 4].astype(int)].clip(0, length - 1) - np.arange(length)).astype("uint64")
    words = [respell(strings[orth]) for orth in table[:, 5].tolist()]
    edited = Doc(doc.vocab, words=words, spaces=(table[:, 6] > 0).tolist())
    return edited.from_array(_COLUMNS, table[:, :5].copy()), moved


def without_gold(doc: Doc) -> Doc:
    """A copy with no span groups, for the components to annotate."""
    copy = doc.copy()
    copy.spans.clear()
    return copy
