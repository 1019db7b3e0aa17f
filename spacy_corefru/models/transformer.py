"""The fine-tuned transformer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from .pieces import Window

DOWN, UP = "transformer.{}.down", "transformer.{}.up"
CENTRE, SCALE = "transformer.centre", "transformer.scale"
_PADDING = 1


def word_states(model: Any, windows: Sequence[Window]) -> torch.Tensor:
    """A row for each word of the windows, end to end: the mean of its first and last piece."""
    ids = np.full((len(windows), max(len(window.ids) for window in windows)), _PADDING)
    for row, window in zip(ids, windows, strict=True):
        row[: len(window.ids)] = window.ids
    pieces = torch.from_numpy(ids).to(model.device)
    states = model(pieces, attention_mask=pieces != _PADDING if len(windows) > 1 else None).last_hidden_state
    return torch.cat([own[window.first] + own[window.last] for own, window in zip(states, windows, strict=True)]) / 2
