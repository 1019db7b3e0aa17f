"""Fine-tune the transformer together with the heads of all four networks. A run goes on from its last checkpoint."""

import random
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import spacy
import torch
from spacy.tokens import Doc
from thinc.api import Config, fix_random_seed, set_dropout_rate

from ..components.pipeline import COMPONENTS
from ..document.texts import keep_texts, text_of
from ..models.defaults import accurate_model
from ..models.network import load_network, parameters_of
from ..models.weights import Arrays, dump_arrays, load_arrays
from .bundle import assemble
from .low_rank import LearningTransformer
from .transformer_examples import draw_documents, make_teaching

NETWORKS = [factory for factory in COMPONENTS if factory != "name_coref"]
LANES = 2
"""A step's documents are read in this many threads, which is faster on a CPU than threads within each product."""
_PACKED_TOGETHER = 400
_READERS = (".anaphor.", ".candidate.")
"""The layers of a ranker that read the encoder."""

Lane = list[tuple[Doc, list[str]]]


def pack_steps(documents: Lane, words_per_lane: int, rng: random.Random) -> list[list[Lane]]:
    """Each step has lanes of about equal length. A document is never cut, so a long one is a long lane."""
    steps = []
    for start in range(0, len(documents), _PACKED_TOGETHER):
        lanes: list[Lane] = []
        for document in sorted(documents[start : start + _PACKED_TOGETHER], key=lambda own: -len(own[0])):
            roomy = [lane for lane in lanes if _size(lane) + len(document[0]) <= words_per_lane]
            if roomy:
                rng.choice(roomy).append(document)
            else:
                lanes.append([document])
        lanes.sort(key=_size)
        own = [lanes[i : i + LANES] for i in range(0, len(lanes), LANES)]
        steps += rng.sample(own, len(own))
    return steps


def _size(lane: Lane) -> int:
    return sum(len(doc) for doc, _ in lane)


class _Learner:
    """The transformer, the components whose heads stand on it, and one optimizer for them all."""

    def __init__(self, config: dict[str, Any], weights: Path) -> None:
        self.settings, self.lock, self.losses = config["training"], Lock(), Counter[str]()
        self.small = assemble(weights, dict.fromkeys(COMPONENTS[:3], {}))
        self.transformer = LearningTransformer(**config["transformer"])
        self.nlp = spacy.blank("ru", vocab=self.small.vocab)
        self.heads: dict[str, tuple[Any, str]] = {}
        for factory in NETWORKS:
            pipe: Any = self.nlp.add_pipe(factory, config={"model": accurate_model(factory)})
            start = _first_weights(factory, weights)
            load_network(pipe.model, start, str(weights), partly=True, transformer=self.transformer)
            pipe.has_weights = True
            set_dropout_rate(pipe.model, self.settings["dropout"])
            for key, layer, name in parameters_of(pipe.model):
                self.heads[f"{factory}/{key}"] = layer, name
                if start.keys() & {key.replace(reader, ".pair.") for reader in _READERS} and key not in start:
                    layer.set_param(name, layer.get_param(name) / 10)
                elif key.endswith(".candidate.W"):
                    # A pair's product then starts as the likeness of its two words.
                    weight, twin = layer.get_param(name), self.heads[f"{factory}/{key.replace('candidate', 'anaphor')}"]
                    weight[len(weight) // 2 :] = twin[0].get_param(name)[len(weight) // 2 :]
        self.tensors = {key: torch.from_numpy(layer.get_param(name)) for key, (layer, name) in self.heads.items()}
        # The speakers' features were fitted on whole novels, which passages would make them forget.
        learnt = [key for key in self.heads if not key.startswith("quote_speakers") or any(map(key.count, _READERS))]
        groups = [list(self.transformer.parameters.values()), [self.tensors[key] for key in learnt]]
        self.optimizer = torch.optim.AdamW([{"params": own} for own in groups], betas=(0.9, 0.98), fused=True)
        self.tensors |= self.transformer.parameters

    def step(self, lanes: Sequence[Lane], rate: float, pool: ThreadPoolExecutor) -> None:
        """Learn from some documents, at this share of the full learning rates."""
        gradients = [own for lane in pool.map(self._learn, lanes) for own in lane]
        for tensor, parts in zip(self.transformer.parameters.values(), zip(*gradients, strict=True), strict=True):
            tensor.grad = torch.stack(parts).sum(dim=0)
        for key, (layer, name) in self.heads.items():
            self.tensors[key].grad = torch.from_numpy(layer.get_grad(name).copy()) if layer.has_grad(name) else None
            layer.set_grad(name, np.zeros_like(layer.get_param(name)))
        most = (sum(map(_size, lanes)) / self.settings["words_per_lane"] / LANES) ** 0.5
        for group, key in zip(self.optimizer.param_groups, ("encoder_rate", "head_rate"), strict=True):
            torch.nn.utils.clip_grad_norm_(group["params"], most)
            group["lr"] = rate * self.settings[key]
        self.optimizer.step()

    def _learn(self, lane: Lane) -> list[Sequence[torch.Tensor]]:
        torch.set_num_threads(max(_THREADS // LANES, 1))
        gradients = []
        for reference, factories in lane:
            with self.lock:
                example = make_teaching(reference, factories, self.small).example
                text = text_of(example.reference)
            backprop = self.transformer.read(text)
            with self.lock:
                keep_texts({example.reference: text})
                for factory in factories:
                    self._teach(self.nlp.get_pipe(factory), example)
            gradients.append(backprop())
        return gradients

    def _teach(self, pipe: Any, example: Any) -> None:
        if not pipe.is_labelled(example.reference) or not (lesson := pipe.lesson([example])).inputs.passages:
            return
        logits, backprop = pipe.model.begin_update(lesson.inputs)
        loss, gradients = lesson.loss(logits)
        backprop({head: own * np.float32(self.settings["weights"][head]) for head, own in gradients.items()})
        self.losses.update({pipe.name: loss, f"{pipe.name} words": len(example.reference)})

    def save(self, file: Path, step: int) -> None:
        """The weights and the optimizer's moments."""
        arrays = {key: own.detach().cpu().numpy() for key, own in self.tensors.items()} | self.transformer.to_arrays()
        for key, tensor in self.tensors.items():
            arrays |= {f"{name}:{key}": own.cpu().numpy() for name, own in self.optimizer.state[tensor].items()}
        file.with_suffix(".part").write_bytes(dump_arrays(arrays | {"steps_done": np.array(step)}))
        file.with_suffix(".part").replace(file)

    def restore(self, arrays: Arrays) -> int:
        """Go back to what `save` wrote, and give its step."""
        self.transformer.centre, self.transformer.scale = (
            torch.from_numpy(arrays[f"transformer.{name}"]).to(self.transformer.model.device)
            for name in ("centre", "scale")
        )
        for key, tensor in self.tensors.items():
            tensor.data.copy_(torch.from_numpy(arrays[key]))
            names = (name for name in ("step", "exp_avg", "exp_avg_sq") if f"{name}:{key}" in arrays)
            self.optimizer.state[tensor] = {
                name: torch.from_numpy(arrays[f"{name}:{key}"]).to(tensor.device) for name in names
            }
        return int(arrays["steps_done"])


_THREADS = torch.get_num_threads()


def _first_weights(factory: str, weights: Path) -> Arrays:
    """Speakers have little gold, so their rankers start as the small ones, less the layers that read the encoder."""
    small = load_arrays(weights / f"{factory}.npz") if factory == "quote_speakers" else {}
    kept = {key: own for key, own in small.items() if not key.startswith("encoder") and not any(map(key.count, _READERS))}
    return kept | load_arrays(weights / "vectors.npz")


def fine_tune(config_file: Path, work: Path, weights: Path) -> None:
    """Write `work/transformer/checkpoint.npz`. `weights` is the folder of the small networks."""
    config: Any = Config().from_disk(config_file)
    settings, checkpoint = config["training"], work / "transformer" / "checkpoint.npz"
    fix_random_seed(settings["seed"])
    learner = _Learner(config, weights)
    splits = {own["split"]: own for own in config["splits"].values()}
    documents = draw_documents(learner.nlp, str(work / "corpus"), splits, settings["seed"])
    steps = pack_steps(documents, settings["words_per_lane"], random.Random(settings["seed"]))
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    done = learner.restore(load_arrays(checkpoint)) if checkpoint.exists() else 0
    if not done:
        learner.transformer.standardise([text_of(doc) for doc, _ in documents[:8]])
    print(f"{sum(len(doc) for doc, _ in documents)} words in {len(steps)} steps", flush=True)
    started, words = time.monotonic(), 0
    with ThreadPoolExecutor(LANES) as pool:
        for step, lanes in enumerate(steps[done:], done + 1):
            left = (len(steps) + 1 - step) / len(steps)
            learner.step(lanes, min(step / settings["warmup_steps"], 1, left / settings["decay_share"]), pool)
            words += sum(map(_size, lanes))
            if step % settings["checkpoint_steps"] == 0 or step == len(steps):
                learner.save(checkpoint, step)
                losses = (f"{name} {1000 * learner.losses[name] / max(learner.losses[f'{name} words'], 1):.1f}" for name in NETWORKS)
                print(f"step {step}, {words / (time.monotonic() - started):.0f} words/s:", *losses, flush=True)
                learner.losses.clear()
