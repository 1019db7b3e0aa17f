"""The transformer while it learns: a low-rank change to the upper layers of a base model that stays as it is."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from ..models.transformer.base_model import Base, fingerprint, load_base
from ..models.transformer.pieces import find_windows
from ..models.transformer.precision import choose_precision
from ..models.transformer.reader import word_states
from ..models.transformer.shared import BASE, CENTRE, DOWN, FINGERPRINT, LAYERS, REVISION, SCALE, UP
from ..models.weights import Arrays
from ..text.text import Text


class _Changed(torch.nn.Module):
    def __init__(self, dense: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.dense = dense
        self.down = torch.nn.Parameter((2 * torch.rand(rank, dense.in_features) - 1) * dense.in_features**-0.5)
        self.up = torch.nn.Parameter(torch.zeros(dense.out_features, rank))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        change = (rows @ self.down.T).flatten(0, 1)
        return torch.addmm(self.dense(rows).flatten(0, 1), change, self.up.T).unflatten(0, rows.shape[:2])


class LearningTransformer:
    """It stands in an encoder where a `Transformer` would, for the texts that it has been given to `read`."""

    def __init__(self, base: str, revision: str, layers: int, frozen: int, rank: int) -> None:
        self.model, self.tokenizer = load_base(Base(base, revision, layers))
        self._about = {
            BASE: base,
            REVISION: revision,
            LAYERS: layers,
            FINGERPRINT: fingerprint(self.model, self.tokenizer),
        }
        choose_precision(self.model)
        self.parameters: dict[str, torch.Tensor] = {}
        for path, dense in list(self.model.named_modules()):
            if isinstance(dense, torch.nn.Linear) and int(path.split(".")[2]) >= frozen:
                changed = _Changed(dense, rank).to(self.model.device)
                self.model.set_submodule(path, changed)
                self.parameters |= {DOWN.format(path): changed.down, UP.format(path): changed.up}
        self.centre, self.scale = torch.zeros(1), torch.ones(1)
        self._states: dict[Text, np.ndarray] = {}
        self._gradients: dict[Text, np.ndarray] = {}

    def standardise(self, texts: Sequence[Text]) -> None:
        """Give each dimension a mean of 0 and a variance of 1 on these texts: a few are far larger than the rest."""
        with torch.no_grad():
            states = torch.cat([self._raw_states(text) for text in texts])
        self.centre, self.scale = states.mean(dim=0), 1 / states.std(dim=0)

    def take_standard(self, arrays: Arrays) -> None:
        """Standardise as the one that gave these arrays did."""
        self.centre, self.scale = (torch.tensor(arrays[name], device=self.model.device) for name in (CENTRE, SCALE))

    def _raw_states(self, text: Text) -> torch.Tensor:
        return torch.cat([word_states(self.model, [window]) for window in find_windows(text, self.tokenizer)])

    def read(self, text: Text) -> Callable[[], Sequence[torch.Tensor]]:
        """Read a text. The callback forgets it, and gives the gradient of each parameter from all that was learnt."""
        states = (self._raw_states(text) - self.centre) * self.scale
        self._states[text] = states.detach().cpu().numpy()
        self._gradients[text] = np.zeros_like(self._states[text])

        def backprop() -> Sequence[torch.Tensor]:
            del self._states[text]
            gradient = torch.from_numpy(self._gradients.pop(text)).to(states.device)
            return torch.autograd.grad(states, list(self.parameters.values()), gradient)

        return backprop

    def states(self, texts: Sequence[Text]) -> list[np.ndarray]:
        """A row for each word of each text."""
        return [self._states[text] for text in texts]

    def learn(self, text: Text, words: np.ndarray, gradient: np.ndarray) -> None:
        """Take the gradient of these words' rows."""
        self._gradients[text][words] += gradient

    def to_arrays(self) -> Arrays:
        """As a `Transformer` takes them."""
        tensors = self.parameters | {CENTRE: self.centre, SCALE: self.scale}
        arrays = {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}
        return arrays | {name: np.array(value) for name, value in self._about.items()}
