"""Components that learn. Each has its bundled weights until others are loaded or trained."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..models.defaults import SHARED_ENCODER, SHARING, in_set
from ..models.network import has_transformer, load_network, network_arrays, transformer_of
from ..models.transformer.shared import TRANSFORMER
from ..models.weights import Arrays, bundled_arrays, load_arrays
from ..text.text import Text
from .base import Component, Examples


class Trainable(Component, TrainablePipe):
    """A subclass supplies `lesson`, `has_gold`, `to_arrays` and `from_arrays`."""

    def __init__(self, vocab: Vocab, model: Model, name: str, weight_set: str) -> None:
        super().__init__(vocab, name)
        self.vocab, self.model, self.has_weights = vocab, model, False
        self.weight_set, self.bundled = weight_set, [in_set(weight_set, self.factory)]
        """The names of the weight files that ship for it, its own first."""
        self.cfg: dict[str, Any] = {}

    @property
    def loaded_model(self) -> Model:
        """The model with its weights. The bundled ones are read on first use."""
        if not self.has_weights:
            self.from_arrays(bundled_arrays(*self.bundled), f"the bundled {self.bundled[0]}")
        return self.model

    def lesson(self, examples: Sequence[Example]) -> Any:
        """The model's `inputs` for these examples, with a `loss` for its outputs."""
        raise NotImplementedError

    def is_labelled(self, reference: Doc) -> bool:
        """Whether a Doc takes part in training."""
        return self.has_gold(reference)

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        """The loss and its gradient, given the model's outputs for `lesson(examples).inputs`."""
        return _lesson(self, tuple(examples)).loss(scores)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from those of the examples that are labelled."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if labelled := tuple(example for example in examples if self.is_labelled(example.reference)):
            set_dropout_rate(self.loaded_model, drop)
            scores, backprop = self.model.begin_update(_lesson(self, labelled).inputs)
            loss, gradient = self.get_loss(labelled, scores)
            backprop(gradient)
            losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses


@lru_cache(maxsize=1)
def _lesson(component: Trainable, examples: tuple[Example, ...]) -> Any:
    """`update` and `get_loss` ask for the same one in turn."""
    return component.lesson(examples)


class NetworkComponent(Trainable):
    """One whose model is an encoder with heads."""

    def __init__(self, vocab: Vocab, model: Model, name: str, weight_set: str) -> None:
        super().__init__(vocab, model, name, weight_set)
        self.is_accurate = has_transformer(model)
        if self.is_accurate:
            self.bundled = [in_set(weight_set, own) for own in (f"accurate/{self.factory}", TRANSFORMER)]
        elif self.factory in SHARING:
            self.bundled.append(in_set(weight_set, SHARED_ENCODER))

    def texts_of(self, docs: Sequence[Doc]) -> list[Text]:
        """The words of each Doc. A transformer reads them all now, so that it can batch them."""
        texts = super().texts_of(docs)
        if self.is_accurate and (transformer := transformer_of(self.loaded_model)):
            transformer.states(texts)
        return texts

    def to_arrays(self) -> Arrays:
        """The network's weights and word vectors."""
        return network_arrays(self.loaded_model)

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        """Take these weights, or raise a `WeightsError` that names `origin`."""
        load_network(self.model, arrays, origin)
        self.has_weights = True

    def initialize(
        self,
        get_examples: Examples,
        *,
        nlp: Language | None = None,
        fresh: bool = False,
        vectors: str | None = None,
    ) -> None:
        """Get ready to train on from the present weights, unless a setting asks for others.

        `fresh` starts from random ones. So does `vectors`, a file of word vectors to use in place of the bundled.
        """
        if self.finds_gold(get_examples, nlp) and (fresh or vectors):
            arrays = bundled_arrays(in_set(self.weight_set, TRANSFORMER)) if self.is_accurate else {}
            arrays |= load_arrays(Path(vectors)) if vectors else {}
            load_network(self.model, arrays, str(vectors), partly=True)
            self.has_weights = True
