"""Making a ranker's probabilities true: its logits are multiplied by the one number that fits a dev split best."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example

from ..anaphora.ranking import ANTECEDENT
from ..document.texts import keep_texts, text_of
from ..learning.lessons import marginal_loss
from ..models.weights import dump_arrays, load_arrays
from ..nouns.ranking import LINK
from .convert import read_docs
from .editing import without_gold

RANKERS = {"pronoun_anaphora": ANTECEDENT, "noun_coref": LINK}
FACTORS = np.linspace(0.5, 1.5, 51, dtype="float32")


def calibrate(nlp: Language, corpus: Path, splits: Sequence[str], weights: Path) -> None:
    """Rewrite the weight files that `nlp` was assembled from."""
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
        file, factor = weights / f"{pipe.bundled[0]}.npz", FACTORS[losses[factory].argmin()]
        arrays = load_arrays(file)
        arrays[f"{head}.score.W"] *= factor
        file.write_bytes(dump_arrays(arrays))
        print(f"{factory}: logits times {factor:.2f}")
