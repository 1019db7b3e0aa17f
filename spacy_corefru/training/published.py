"""Training the forest, and the table that sets both published methods beside the defaults."""

from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.training import Example

from ..evaluation.counts import Scores, summary
from ..published.forest_fitting import (
    THRESHOLDS,
    LabelledText,
    PairTable,
    balance_cascade,
    extra_trees,
    fit_forest,
    pair_counts,
)
from ..published.pronoun_forest import PronounForest
from .bundle import PUBLISHED_NAMES, assemble
from .chain_measures import link_scores
from .convert import load_teacher, read_docs
from .corpora.sources import Source
from .editing import without_gold
from .evaluate import factrueval_scores, judge

GRID_TREES, GRID_FEATURES, GRID_ROWS = (25, 50, 100, 200, 300), (0.05, 0.12, 0.23, 0.4), 10_000
NAME_COMPONENTS = ("person_mentions", "name_coref")


def _examples(nlp: Language, work: Path, split: str) -> list[Example]:
    """Each predicted Doc has the teacher's parse and our persons."""
    references = read_docs(nlp.vocab, work / "corpus", [f"rucoco.{split}"])
    with nlp.select_pipes(enable=NAME_COMPONENTS):
        return [Example(nlp(without_gold(doc)), doc) for doc in references]


def train_forest(teacher: str, work: Path, weights: Path) -> None:
    """Save the teacher with our components and the forest, and beside it the forest without the cascade."""
    nlp = assemble(
        weights,
        dict.fromkeys(NAME_COMPONENTS, {}) | {"pronoun_anaphora": {"method": "forest"}},
        load_teacher(teacher, work),
    )
    forest = nlp.get_pipe("pronoun_anaphora")
    assert isinstance(forest, PronounForest)
    table = PairTable.of(_examples(nlp, work, "train"))
    print(f"{len(table.labels)} pairs, {table.labels.mean():.1%} of them links", flush=True)
    forest.trained = fit_forest(table, cascade=True)
    (work / "forest").mkdir(exist_ok=True)
    nlp.to_disk(work / "forest" / "pipeline")
    grid_search(table, work / "forest" / "grid_search.png")
    forest.trained = fit_forest(table, cascade=False)
    forest.to_disk(work / "forest" / "without_cascade")


def grid_search(table: PairTable, picture: Path) -> None:
    """Pair F1 on the tuning documents, fitting on a sample of the balanced pairs."""
    from matplotlib.figure import Figure  # Only this step needs it.

    features, labels = table.features[~table.tuning], table.labels[~table.tuning]
    rows = np.random.default_rng(0).permutation(balance_cascade(features, labels))[:GRID_ROWS]
    figure = Figure(figsize=(6, 3.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    for share in GRID_FEATURES:
        trees = extra_trees(max(GRID_TREES), share).fit(features[rows], labels[rows]).estimators_
        tuning, right = table.features[table.tuning], table.labels[table.tuning]
        votes = np.cumsum([tree.predict_proba(tuning)[:, 1] for tree in trees], axis=0)
        scores = [max(pair_counts(votes[n - 1] / n, right, value).f1 for value in THRESHOLDS) for n in GRID_TREES]
        axes.plot(GRID_TREES, scores, marker="o", markersize=3, label=f"max_features = {share}")
    axes.set(xlabel="Trees", ylabel="Pair F1")
    axes.legend()
    figure.savefig(picture)


def _pair_scores(forest: PronounForest, examples: list[Example]) -> Scores:
    counts = []
    for example in examples:
        text, reference = LabelledText.of(example), example.reference
        batches = (
            forest.pair_chances(reference, text.words, text.anaphors, text.candidates) if text.candidates.heads else ()
        )
        for pronouns, rows, chances in batches:
            counts.append(pair_counts(chances, text.labels(pronouns, rows, reference), forest.fitted.thresholds[0]))
    return summary(counts) | {"threshold": round(float(forest.fitted.thresholds[0]), 2)}


def compare(sources: dict[str, Source], split: str, work: Path, weights: Path) -> Scores:
    """The scores of both published methods and of the defaults."""
    default, documents = assemble(weights), sources["rucoco"].read(split)
    scores = {
        "default names": factrueval_scores(default, sources["factrueval"], split),
        "published names": factrueval_scores(assemble(weights, PUBLISHED_NAMES), sources["factrueval"], split),
        "default pronouns": {
            "links": link_scores(judge((default(own.text) for own in documents), documents))["personal"]
        },
    }
    nlp = spacy.load(work / "forest" / "pipeline")
    forest = nlp.get_pipe("pronoun_anaphora")
    assert isinstance(forest, PronounForest)
    # The converted documents hold the teacher's own parse of the raw text, so it is not made again.
    examples = _examples(nlp, work, split)
    for name in ("forest", "forest without the cascade"):
        if name != "forest":
            forest.from_disk(work / "forest" / "without_cascade")
        links = link_scores(judge((forest(example.predicted) for example in examples), documents))["personal"]
        scores[name] = {"links": links, "pairs": _pair_scores(forest, examples)}
    return scores
