"""What the components with a network have in common: bundled weights, saving, loading and training."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..document.words import require_russian
from ..models.layers import param
from ..models.vectors import Vectors, bundled_vectors
from ..models.weights import Arrays, bundled_arrays, dump_arrays, load_arrays, require_shapes
from .stepwise import Stepwise

WEIGHTS_FILE = "weights.npz"


class StoredWeights:
    """Saving and loading for a component whose state is plain arrays."""

    name: str

    def to_arrays(self) -> Arrays:
        raise NotImplementedError

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return dump_arrays(self.to_arrays())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Any:
        self.from_arrays(load_arrays(bytes_data, self.name), self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / WEIGHTS_FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Any:
        file = Path(path) / WEIGHTS_FILE
        self.from_arrays(load_arrays(file, str(file)), str(file))
        return self


class NetworkPipe(StoredWeights, Stepwise, TrainablePipe):
    """Uses the weights bundled under the name `factory` until others are loaded or trained."""

    factory: str

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        require_russian(vocab, self.factory)
        self.vocab, self.model, self.name = vocab, model, name
        self.cfg: dict[str, Any] = {}

    @property
    def network(self) -> Model:
        """The model, with its weights."""
        if "vectors" not in self.model.attrs:
            self._set_params(bundled_arrays(self.factory), f"the bundled {self.factory}")
            self.model.attrs["vectors"] = bundled_vectors()
        return self.model

    def _set_params(self, arrays: Arrays, origin: str) -> None:
        require_shapes(arrays, self.model.attrs["shapes"], origin)
        for name in self.model.param_names:
            values: Any = arrays[name].astype("float32")
            self.model.set_param(name, values)

    def to_arrays(self) -> Arrays:
        network = self.network
        return {name: param(network, name) for name in network.param_names} | network.attrs["vectors"].to_arrays()

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        vectors = Vectors.from_arrays(arrays, origin)
        self._set_params(arrays, origin)
        self.model.attrs["vectors"] = vectors

    def has_gold(self, example: Example) -> bool:
        raise NotImplementedError

    def learn(self, examples: list[Example]) -> float:
        """Add the gradients of a batch to the network's, and return the loss."""
        raise NotImplementedError

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        vectors: str | None = None,
        start_from: str | None = None,
    ) -> None:
        """Get ready to train. With neither setting, or no gold in the examples, the weights stay.

        `vectors` is a file of word vectors to start afresh with. `start_from` is the folder of a saved
        component: its vectors are taken, with every layer that has the same name here.
        """
        if not (vectors or start_from) or not any(map(self.has_gold, islice(get_examples(), 100))):
            return
        file = Path(start_from) / WEIGHTS_FILE if start_from else Path(str(vectors))
        arrays = load_arrays(file, str(file))
        self.model.initialize()
        fresh = {name: np.asarray(self.model.get_param(name)) for name in self.model.param_names}
        self.from_arrays(fresh | arrays, str(file))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        self.network.attrs["dropout_rate"] = drop
        losses[self.name] = losses.get(self.name, 0.0) + self.learn(list(examples))
        if sgd:
            self.finish_update(sgd)
        return losses
