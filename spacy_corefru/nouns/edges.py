"""The possible first and last words of the mention that a head heads."""

import numpy as np

from ..anaphora.features import at_least
from ..models.ranker import Pairs
from ..text.text import Text

EDGE_FEATURES = 16
SIDES = ("left", "right")
_NEAR = {"left": -np.arange(11), "right": np.arange(17)}
_WIDE = {"left": -np.arange(17), "right": np.arange(37)}


class EdgeMaker:
    """Holds the counts of marks and verbs up to each word of one text."""

    def __init__(self, text: Text, wide: bool) -> None:
        self.text, self.offsets = text, _WIDE if wide else _NEAR
        marks = (
            text.is_any('"'),
            text.is_any("(", ")"),
            text.is_any(","),
            text.has("VERB", 0.5),
            text.has("PREP", 0.5),
        )
        self.running = [np.concatenate([[0], np.cumsum(flag)]) for flag in marks]

    def pairs(self, heads: np.ndarray, side: str) -> Pairs:
        """For each head, the words of its sentence that the mention may reach on one side."""
        table = heads[:, None] + self.offsets[side]
        inside = table.clip(0, len(self.text) - 1)
        kept = (table == inside) & (self.text.sentence[inside] == self.text.sentence[heads][:, None])
        head, edge = heads[np.nonzero(kept)[0]], table[kept]
        low, high = np.minimum(head, edge), np.maximum(head, edge) + 1
        quotes, brackets, commas, verbs, prepositions = (count[high] - count[low] for count in self.running)
        features = [
            *at_least(high - low, 2, 3, 4, 5, 7, 10),
            np.log(high - low),
            *(quotes > 0, quotes % 2, brackets > 0, brackets % 2, commas > 0, commas > 1, verbs > 0),
            *at_least(prepositions, 1, 2),
        ]
        return Pairs(head, edge, edge, np.arange(len(head)), np.array(features, dtype="float32").T)
