"""Teaching the transformer's name heads the small tagger's made sentences: chat, forms and homonyms."""

import random
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from thinc.api import Adam

from ..document.texts import keep_texts, text_of
from ..models.weights import dump_arrays, load_arrays
from ..names.tagging import GENDER, ROLE
from .convert import read_docs
from .name_examples import varied
from .name_maker import NameMaker
from .templates import from_templates

GOLD_SPLITS, DOCUMENTS_PER_SPLIT = ("factrueval.train", "nerel.train"), 50
SENTENCES, PASSES, BATCH, RATE = 1200, 4, 16, 0.001


def fit_name_heads(nlp: Language, corpus: Path, weights: Path) -> None:
    """Train on, and rewrite the file that `nlp`'s tagger was assembled from. Gold news keeps it from forgetting."""
    rng = random.Random(0)
    splits = [read_docs(nlp.vocab, corpus, [split]) for split in GOLD_SPLITS]
    maker = NameMaker((doc for docs in splits for doc in docs), rng)
    templates = from_templates(nlp, maker)
    docs = [varied(nlp, doc, maker, rng, False, 2) for own in splits for doc in own[:DOCUMENTS_PER_SPLIT]]
    docs += [varied(nlp, next(templates), maker, rng, False, 3) for _ in range(SENTENCES)]
    # While their words are kept, the transformer reads each only once.
    keep_texts({doc: text_of(doc) for doc in docs})
    tagger: Any = nlp.get_pipe("person_mentions")
    tagger.texts_of(docs)
    order = [doc for _ in range(PASSES) for doc in rng.sample(docs, len(docs))]
    optimizer = Adam(RATE)
    for start in range(0, len(order), BATCH):
        optimizer.learn_rate = RATE * (1 - start / len(order))
        tagger.update([Example(doc, doc) for doc in order[start : start + BATCH]], sgd=optimizer)
    file, trained = weights / f"{tagger.bundled}.npz", tagger.to_arrays()
    arrays = load_arrays(file)
    # The made sentences have no roles or genders, and the few documents here would only skew those heads.
    changed = {name: trained[name].astype("float16") for name in arrays if name.partition(".")[0] not in (ROLE, GENDER)}
    file.write_bytes(dump_arrays(arrays | changed))
