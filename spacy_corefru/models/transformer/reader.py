"""The base model with our change merged into it, reading texts."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from ...text.text import Text
from ..weights import Arrays
from .base_model import Base, load_base
from .memory import require_memory
from .pieces import Window, find_windows
from .precision import choose_precision, in_its_precision
from .shared import BASE, CENTRE, DOWN, FINGERPRINT, LAYERS, REVISION, SCALE, UP, WIDTH

CONTEXT = 64
"""How many pieces of the sentences before it a window sees."""
BATCH_PIECES = {"cpu": 512, "cuda": 32_768}
"""With padding. On a CPU, only short windows gain from sharing a batch."""
BYTES_PER_WORD = 8 * WIDTH
"""Its vector in half precision, and the copies that the networks work on."""
_PADDING = 1


def word_states(model: Any, windows: Sequence[Window]) -> torch.Tensor:
    """A row for each word of the windows, end to end: the mean of its first and last piece."""
    ids = np.full((len(windows), max(len(window.ids) for window in windows)), _PADDING)
    for row, window in zip(ids, windows, strict=True):
        row[: len(window.ids)] = window.ids
    pieces = torch.from_numpy(ids).to(model.device)
    with in_its_precision(model):
        states = model(
            pieces, attention_mask=pieces != _PADDING if len(windows) > 1 else None
        ).last_hidden_state.float()
    return torch.cat([own[window.first] + own[window.last] for own, window in zip(states, windows, strict=True)]) / 2


class Reader:
    """Making one loads the base model, and downloads it if need be."""

    def __init__(self, arrays: Arrays) -> None:
        base = Base(str(arrays[BASE]), str(arrays[REVISION]), int(arrays[LAYERS]))
        self.model, self.tokenizer = load_base(base, str(arrays[FINGERPRINT]))
        self.centre, self.scale = (arrays[name].astype("float32") for name in (CENTRE, SCALE))
        self._process = os.getpid()
        for path, layer in self.model.named_modules():
            if UP.format(path) in arrays:
                up, down = (torch.from_numpy(arrays[name.format(path)].astype("float32")) for name in (UP, DOWN))
                layer.weight.data = layer.weight + (up @ down).to(self.model.device)
        choose_precision(self.model)

    def read(self, texts: Sequence[Text]) -> list[np.ndarray]:
        """A row for each word of each text."""
        if os.getpid() != self._process:
            torch.set_num_threads(1)  # The threads of a parent process are not in its fork, which would wait for them.
        require_memory(BYTES_PER_WORD * sum(map(len, texts)), "This text", MemoryError)
        states = [np.empty((len(text), WIDTH), dtype="float16") for text in texts]
        windows = [
            (window, own[window.words])
            for text, own in zip(texts, states, strict=True)
            for window in find_windows(text, self.tokenizer, CONTEXT)
        ]
        for batch in _by_length(windows, BATCH_PIECES.get(self.model.device.type, BATCH_PIECES["cuda"])):
            with torch.inference_mode():
                rows = word_states(self.model, [window for window, _ in batch]).cpu().numpy()
            rows = (rows - self.centre) * self.scale
            for _, target in batch:
                target[:], rows = rows[: len(target)], rows[len(target) :]
        return states


def _by_length(windows: list[tuple[Window, np.ndarray]], pieces: int) -> Iterator[list[tuple[Window, np.ndarray]]]:
    windows, start = sorted(windows, key=lambda own: -len(own[0].ids)), 0
    while start < len(windows):
        count = max(pieces // len(windows[start][0].ids), 1)
        yield windows[start : start + count]
        start += count
