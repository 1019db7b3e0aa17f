"""What is measured on a dev split once the transformer is trained: its inputs' ranges, and its scores' sharpness."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.vocab import Vocab

from ..document.texts import keep_texts, text_of
from ..learning.lessons import marginal_loss
from ..models.transformer.shared import BUNDLED as TRANSFORMER
from ..models.transformer.shared import MEAN, REACH, Transformer
from ..models.weights import dump_arrays, load_arrays
from ..text.text import Text
from .convert import read_docs
from .editing import without_gold

MEASURED_DOCUMENTS, MEASURED_CHARACTERS = 4, 1200
RANKERS = {"pronoun_anaphora": "antecedent", "noun_coref": "link"}
FACTORS = np.linspace(0.5, 1.5, 51, dtype="float32")


def measure_inputs(corpus: Path, splits: Sequence[str], weights: Path) -> None:
    """Add to a newly exported transformer what its dense layers need to run in eight bits."""
    file = weights / f"{TRANSFORMER}.npz"
    arrays, inputs = load_arrays(file), defaultdict[str, list[np.ndarray]](list)
    reader = Transformer(arrays).reader
    for path, layer in reader.model.named_modules():
        if hasattr(layer, "in_features"):
            layer.register_forward_pre_hook(
                lambda _, own, path=path: inputs[path].append(own[0].flatten(0, 1).cpu().numpy())
            )
    for split in splits:
        for doc in read_docs(Vocab(), corpus, [split])[:MEASURED_DOCUMENTS]:
            reader.read([Text(doc.text[:MEASURED_CHARACTERS])])
    for path, own in inputs.items():
        rows = np.concatenate(own)
        mean = rows.mean(axis=0)
        arrays |= {
            MEAN.format(path): mean.astype("float16"),
            REACH.format(path): np.abs(rows - mean).max(axis=0).astype("float16"),
        }
    file.write_bytes(dump_arrays(arrays))


def calibrate(nlp: Language, corpus: Path, splits: Sequence[str], weights: Path) -> None:
    """Multiply each ranker's logits by the number that fits best, in the files that `nlp` was assembled from."""
    losses = {factory: np.zeros(len(FACTORS)) for factory in RANKERS}
    for reference in read_docs(nlp.vocab, corpus, splits):
        with nlp.select_pipes(enable=["person_mentions", "name_coref"]):
            # The lessons then read the words that the transformer has just read.
            example = Example(nlp(without_gold(reference)), reference)
            keep_texts({reference: text_of(example.predicted)})
        for factory, head in RANKERS.items():
            pipe: Any = nlp.get_pipe(factory)
            lesson = pipe.lesson([example])
            if head in lesson.labels:
                logits, pairs = pipe.model.predict(lesson.inputs)[head], lesson.inputs.pairs[head]
                losses[factory] += [marginal_loss(logits * own, pairs, lesson.labels[head])[0] for own in FACTORS]
    for factory, head in RANKERS.items():
        pipe = nlp.get_pipe(factory)
        file, factor = weights / f"{pipe.bundled}.npz", FACTORS[losses[factory].argmin()]
        arrays = load_arrays(file)
        arrays[f"{head}.score.W"] *= factor
        file.write_bytes(dump_arrays(arrays))
        print(f"{factory}: logits times {factor:.2f}")
