"""Which words of a text are someone's speech."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from .text import Text

LONGEST_QUOTATION = 2000
"""In words. A mark that stays open for longer was never closed."""


def exact_words(text: "Text") -> np.ndarray:
    """Whether each word may be quoted. It errs toward yes, where `Text.quotation` gives the likeliest reading."""
    quoted = text.quotation > 0
    opened: list[int] = []
    for i in np.flatnonzero(text.is_any('"')).tolist():
        if text.opens_quotation(i):
            opened.append(i)
        elif opened and i - (start := opened.pop()) <= LONGEST_QUOTATION:
            # Only the lines after the first are added: on that one the author's words are known.
            later_lines = start + 1 + np.flatnonzero(text.new_line[start + 1 : i])
            quoted[min(later_lines, default=i) : i] = True
    # The author's words have their verb at once («, — сказал он»). Else the dash is the speaker's: «, — это его дело».
    verb, ends = text.has("VERB", 0.3), np.flatnonzero(quoted | text.new_line)
    for i in np.flatnonzero(text.is_any("-") & text.previous(quoted) & ~quoted).tolist():
        if not verb[i + 1 : i + 5].any():
            place = ends.searchsorted(i)
            quoted[i : ends[place] if place < len(ends) else None] = True
    return quoted
