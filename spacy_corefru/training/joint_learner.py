"""The transformer and the heads of the networks that its splits teach, learning together."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import spacy
import torch
from spacy.training import Example
from thinc.api import Model, set_dropout_rate

from ..components.pipeline import COMPONENTS, NETWORKS
from ..document.texts import keep_texts, text_of
from ..models.defaults import accurate_model, in_set
from ..models.network import load_network, parameters_of
from ..models.vectors import VECTORS
from ..models.weights import Arrays, bundled_arrays
from .bundle import assemble
from .low_rank import LearningTransformer
from .processes import LANES
from .transformer_examples import Lane, lane_size, make_example

_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


def _reads_encoder(key: str) -> bool:
    """Whether a ranker's parameter multiplies the encoder's rows."""
    return key.endswith((".anaphor.W", ".candidate.W"))


def _start_heads(pipe: Any, weights: Path, transformer: LearningTransformer) -> list[str]:
    """Give a network its first weights, and say which of them are to learn."""
    # Speakers have little gold. Their rankers keep the small ones' weights for the features, which were fitted on whole
    # novels, and learn only what the encoder adds to those.
    files, network = [in_set(pipe.weight_set, pipe.factory)] * (pipe.factory == "quote_speakers"), pipe.model
    small = bundled_arrays(*files, folder=weights)
    kept = {key: own for key, own in small.items() if not key.startswith("encoder") and not _reads_encoder(key)}
    load_network(
        network, kept | bundled_arrays(VECTORS, folder=weights), str(weights), partly=True, transformer=transformer
    )
    fresh = {key: np.asarray(layer.get_param(name)) for key, layer, name in parameters_of(network) if key not in kept}
    for key, array in fresh.items():
        if kept:
            array /= 10
        elif key.endswith(".candidate.W"):
            # The halves that are multiplied start equal, so a pair's product starts as the likeness of its two words.
            array[len(array) // 2 :] = fresh[key.replace("candidate", "anaphor")][len(array) // 2 :]
    return list(fresh)


class JointLearner:
    """`weights` is the folder of the small networks, which give the persons and links that the examples come with."""

    def __init__(self, config: dict[str, Any], weights: Path, weight_set: str) -> None:
        self.settings, self.transformer = config["training"], LearningTransformer(**config["transformer"])
        self.losses, self.words = Counter[str](), Counter[str]()
        """By factory, since they were last cleared."""
        taught = {factory for split in config["splits"].values() for factory in split["teaches"]}
        upstream = COMPONENTS[: 3 if "quote_speakers" in taught else 2]
        self._small = assemble(weights, {factory: {"weights": weight_set} for factory in upstream})
        self.nlp = spacy.blank("ru", vocab=self._small.vocab)
        self._lock, self._threads = Lock(), max(torch.get_num_threads() // LANES, 1)
        self._heads: dict[str, tuple[Model, str]] = {}
        learning = []
        for factory in filter(taught.__contains__, NETWORKS):
            pipe: Any = self.nlp.add_pipe(factory, config={"model": accurate_model(factory), "weights": weight_set})
            learning += [f"{factory}/{key}" for key in _start_heads(pipe, weights, self.transformer)]
            self._heads |= {f"{factory}/{key}": (layer, name) for key, layer, name in parameters_of(pipe.model)}
            pipe.has_weights = True
            set_dropout_rate(pipe.model, self.settings["dropout"])
        # These share their memory with thinc's arrays, so one optimizer serves both.
        self._tensors = {key: torch.from_numpy(layer.get_param(name)) for key, (layer, name) in self._heads.items()}
        groups = [list(self.transformer.parameters.values()), [self._tensors[key] for key in learning]]
        self._optimizer = torch.optim.AdamW([{"params": own} for own in groups], betas=(0.9, 0.98), fused=True)
        self._tensors |= self.transformer.parameters

    def step(self, lanes: Sequence[Lane], rate: float, pool: ThreadPoolExecutor) -> None:
        """Learn from some documents, at this share of the full learning rates."""
        gradients = [own for lane in pool.map(self._learn, lanes) for own in lane]
        for tensor, parts in zip(self.transformer.parameters.values(), zip(*gradients, strict=True), strict=True):
            tensor.grad = torch.stack(parts).sum(dim=0)
        for key, (layer, name) in self._heads.items():
            self._tensors[key].grad = torch.from_numpy(layer.get_grad(name)) if layer.has_grad(name) else None
            layer.set_grad(name, layer.ops.alloc_f(layer.get_param(name).shape))
        largest_norm = (sum(map(lane_size, lanes)) / self.settings["words_per_lane"] / LANES) ** 0.5
        for group, key in zip(self._optimizer.param_groups, ("encoder_rate", "head_rate"), strict=True):
            torch.nn.utils.clip_grad_norm_(group["params"], largest_norm)
            group["lr"] = rate * self.settings[key]
        self._optimizer.step()

    def _learn(self, lane: Lane) -> list[Sequence[torch.Tensor]]:
        """Only the transformer's own work is done outside the lock, and that is nearly all of it."""
        torch.set_num_threads(self._threads)
        gradients = []
        for reference, factories in lane:
            with self._lock:
                example = make_example(reference, "person_mentions" in factories, self._small)
                text = text_of(example.reference)
            backprop = self.transformer.read(text)
            with self._lock:
                keep_texts({example.reference: text})
                for factory in factories:
                    self._teach(self.nlp.get_pipe(factory), example)
            gradients.append(backprop())
        return gradients

    def _teach(self, pipe: Any, example: Example) -> None:
        if not pipe.is_labelled(example.reference) or not (lesson := pipe.lesson([example])).inputs.passages:
            return
        logits, backprop = pipe.model.begin_update(lesson.inputs)
        loss, gradients = lesson.loss(logits)
        backprop({head: own * np.float32(self.settings["weights"][head]) for head, own in gradients.items()})
        self.losses[pipe.name] += loss
        self.words[pipe.name] += len(example.reference)

    def to_arrays(self) -> Arrays:
        """The transformer's arrays, each network's under `factory/`, and the optimizer's under `moment:`."""
        arrays = {key: tensor.detach().cpu().numpy() for key, tensor in self._tensors.items()}
        for key, tensor in self._tensors.items():
            arrays |= {
                f"{name}:{key}": own.cpu().numpy() for name, own in self._optimizer.state.get(tensor, {}).items()
            }
        return arrays | self.transformer.to_arrays()

    def start_from(self, arrays: Arrays) -> None:
        """Take the weights of an earlier round, but for speakers, whose rankers start from the small ones."""
        self.transformer.take_standard(arrays)
        for key in (key for key in self._tensors.keys() & arrays.keys() if not key.startswith("quote_speakers/")):
            self._tensors[key].data.copy_(torch.from_numpy(arrays[key]))

    def from_arrays(self, arrays: Arrays) -> None:
        """Go back to where `to_arrays` was called."""
        self.transformer.take_standard(arrays)
        for key, tensor in self._tensors.items():
            tensor.data.copy_(torch.from_numpy(arrays[key]))
            moments = {name: arrays[f"{name}:{key}"] for name in _MOMENTS if f"{name}:{key}" in arrays}
            self._optimizer.state[tensor] = {
                name: torch.tensor(own, device=tensor.device) for name, own in moments.items()
            }
