"""A network is an encoder with heads on it.

An encoder is any thinc model from a sequence of `Passage` to one array: a row of width `nO` for each wanted word, the
passages end to end. A head gives logits from those rows: for each word, or if it is a ranker for each of some pairs.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..text.text import Text
from .layers import OPS, initialize_layers, named
from .ranker import Pairs
from .transformer.shared import Transformer, find_transformer
from .vectors import Vectors, bundled_vectors
from .weights import Arrays, require_shapes

UNKNOWN = -1
"""A label that the reference does not give."""


class Passage(NamedTuple):
    """What an encoder is to read."""

    text: Text
    wanted: np.ndarray
    """The words to give a vector for, in order."""
    governors: np.ndarray | None = None
    """In training, each word's syntactic head or UNKNOWN. An encoder may learn from them or not."""


class Batch(NamedTuple):
    """What a network is asked."""

    passages: Sequence[Passage]
    pairs: Mapping[str, Pairs] = {}
    """For each ranker that is to run. Words are given by their rows in the encoder's output."""


Logits = dict[str, np.ndarray]
"""By the name of the head."""


def build_network(encoder: Model, *heads: Model) -> Model:
    """A model from `Batch` to `Logits`. Its parts are its refs, by their names, and the first is "encoder"."""
    parts = [named("encoder", encoder), *heads]
    refs: dict[str, Model | None] = {part.name: part for part in parts}
    network: Model = Model(
        "network", _forward, init=initialize_layers, layers=parts, refs=refs, attrs={"vectors": None}
    )
    for layer in network.walk():
        layer.ops = OPS
    return network


def _forward(network: Model, batch: Batch, is_train: bool) -> tuple[Logits, Callable[[Logits], None]]:
    encoder, *heads = network.layers
    states, backprop_encoder = encoder(batch.passages, is_train)
    logits, backprops = {}, {}
    for head in heads:
        if head.name in batch.pairs:
            logits[head.name], backprops[head.name] = head((states, batch.pairs[head.name]), is_train)
        elif not head.attrs.get("is_ranker"):
            logits[head.name], backprops[head.name] = head(states, is_train)

    def backprop(gradients: Logits) -> None:
        backprop_encoder(sum((backprops[name](own) for name, own in gradients.items()), np.zeros_like(states)))

    return logits, backprop


def parameters_of(network: Model) -> Iterator[tuple[str, Model, str]]:
    """The name that each is saved by, with its layer and its name there. Layers of one name are numbered."""
    for part in network.layers:
        seen: Counter[str] = Counter()
        for layer in (layer for layer in part.walk(order="dfs_pre") if layer.param_names):
            path = part.name if layer is part else f"{part.name}.{layer.name}"
            seen[path] += 1
            number = f"#{seen[path]}" if seen[path] > 1 else ""
            yield from ((f"{path}{number}.{name}", layer, name) for name in layer.param_names)


def network_arrays(network: Model) -> Arrays:
    """All the weights, with the word vectors and any transformer."""
    arrays = {key: np.asarray(layer.get_param(name)) for key, layer, name in parameters_of(network)}
    shared = filter(None, (network.attrs["vectors"], transformer_of(network)))
    return arrays | {key: array for own in shared for key, array in own.to_arrays().items()}


def _transformer_slot(network: Model) -> dict[str, Any] | None:
    return next((layer.attrs for layer in network.layers[0].walk() if "transformer" in layer.attrs), None)


def has_transformer(network: Model) -> bool:
    """Whether its encoder is the transformer."""
    return _transformer_slot(network) is not None


def transformer_of(network: Model) -> Transformer | None:
    """The one that came with its weights, if its encoder is a transformer."""
    return (_transformer_slot(network) or {}).get("transformer")


def load_network(
    network: Model, arrays: Arrays, origin: str, *, partly: bool = False, transformer: Any = None
) -> Model:
    """Give the network these weights, or raise a `WeightsError` that names `origin` and leave it as it was.

    With `partly`, the layers that `arrays` lacks start afresh. Without word vectors in it, they are the bundled ones.
    `transformer` takes the place of the saved one.
    """
    vectors = Vectors.from_arrays(arrays, origin) if "vectors.keys" in arrays else bundled_vectors()
    slot = _transformer_slot(network)
    if slot is not None and transformer is None:
        transformer = find_transformer(arrays, origin)
    if partly or network.attrs["vectors"] is None:
        random_state = np.random.get_state()
        network.initialize()
        np.random.set_state(random_state)  # Loading must not move the user's random numbers.
    loaded = [(key, layer, name) for key, layer, name in parameters_of(network) if key in arrays or not partly]
    shapes = {key: layer.get_param(name).shape for key, layer, name in loaded}
    for key in (key for key, layer, name in loaded if layer.attrs.get("reads_features") and name == "W"):
        if key in arrays and arrays[key].ndim == 2:
            # Features that were added since the weights were saved get zeros, and so have no say.
            arrays = arrays | {key: np.pad(arrays[key], [(0, 0), (0, max(shapes[key][-1] - arrays[key].shape[1], 0))])}
    require_shapes(arrays, shapes, origin)
    for key, layer, name in loaded:
        layer.set_param(name, OPS.asarray_f(arrays[key].astype("float32")))
    for layer in (layer for layer in network.walk() if "vectors" in layer.attrs):
        layer.attrs["vectors"] = vectors
    if slot is not None:
        slot["transformer"] = transformer
    if "digest" in (attrs := network.layers[0].attrs):
        digest = hashlib.sha256(f"{attrs['shape']} {vectors.checksum}".encode())
        for key, layer, name in parameters_of(network):
            digest.update(np.asarray(layer.get_param(name)).tobytes() if key.startswith("encoder.") else b"")
        attrs["digest"] = digest.digest()
    return network
