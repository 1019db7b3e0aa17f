"""Fitting the published forest: feature selection, Balance Cascade, Extra Trees and the thresholds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.tree import DecisionTreeClassifier
from spacy.tokens import Doc
from spacy.training import Example

from ..anaphora.candidates import Anaphors, Candidates, find_anaphors, find_candidates
from ..anaphora.decoding import best_links, pair_options
from ..document.gold import gold_chains
from ..document.texts import text_of
from ..evaluation.counts import Counts
from ..evaluation.pronouns import GoldChains, score_pronouns
from ..learning.answers import upstream_names
from ..learning.labels import right_pairs
from ..russian.pronouns import Kind
from ..text.text import Text
from .parse_features import ParseFeatures, forest_pairs, read_parse
from .trees import LEAF, Forest, ForestModel

TREES, MAX_FEATURES, KEPT_FEATURES = 200, 0.23, 240
NEGATIVES_PER_POSITIVE = 3
TUNING_EVERY = 10
"""Every tenth document is kept out of the fit, to tune the thresholds on."""
SELECTION_ROWS = 60_000
THRESHOLDS = np.arange(0.1, 0.8, 0.02)


@dataclass
class LabelledText:
    words: Text
    anaphors: Anaphors
    candidates: Candidates
    gold: GoldChains

    @classmethod
    def of(cls, example: Example) -> "LabelledText":
        """That of an example with gold clusters."""
        reference = example.reference
        words = text_of(reference)
        anaphors = find_anaphors(words)
        candidates = find_candidates(words, anaphors, upstream_names(example, words))
        return cls(words, anaphors, candidates, GoldChains(reference.text, *gold_chains(reference)))

    def labels(self, pronouns: np.ndarray, rows: np.ndarray, reference: Doc) -> np.ndarray:
        """Whether each pair of a pronoun and a candidate corefers."""
        return right_pairs(self.words, reference, self.gold, self.candidates, pronouns, rows)


@dataclass
class PairTable:
    """All the pairs of some documents, cut to the features that a decision tree finds important."""

    vocabulary: np.ndarray
    idf: np.ndarray
    selected: np.ndarray
    features: np.ndarray
    labels: np.ndarray
    tuning: np.ndarray
    """Whether each row is kept for tuning."""
    tuning_texts: list[tuple[LabelledText, np.ndarray, np.ndarray]]
    """Those rows' texts, in order, with each row's pronoun and candidate."""

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "PairTable":
        """That of examples with parsed references and gold clusters."""
        vocabulary, idf = _tag_weights([example.reference for example in examples[:500]])
        tables, labels, tuning, texts = [], [], [], []
        for i, example in enumerate(examples):
            text, reference = LabelledText.of(example), example.reference
            if not text.candidates.heads or not (text.anaphors.kind == Kind.PERSONAL).any():
                continue
            parse = read_parse(reference, text.words)
            owners, rows = forest_pairs(text.words, parse, text.anaphors, text.candidates)
            if len(rows):
                features = ParseFeatures(text.words, parse, text.candidates, vocabulary, idf)
                tables.append(features.table(text.anaphors, owners, rows))
                labels.append(text.labels(text.anaphors.words[owners], rows, reference))
                tuning.append(np.full(len(rows), i % TUNING_EVERY == 1))
                texts += [(text, text.anaphors.words[owners], rows)] * (i % TUNING_EVERY == 1)
        if not texts or len(texts) == len(tables):
            raise ValueError("The forest needs several documents with pronouns: some to fit on, some to tune on.")
        table, label, held = np.concatenate(tables), np.concatenate(labels), np.concatenate(tuning)
        sample = np.random.default_rng(0).permutation(np.flatnonzero(~held))[:SELECTION_ROWS]
        tree = DecisionTreeClassifier(class_weight="balanced", random_state=0).fit(table[sample], label[sample])
        selected = np.sort(np.argsort(-tree.feature_importances_, kind="stable")[:KEPT_FEATURES])
        return cls(np.array(vocabulary), idf, selected, table[:, selected], label, held, texts)


def _tag_weights(references: Sequence[Doc]) -> tuple[list[str], np.ndarray]:
    """Each tag's inverse frequency among words."""
    words = [tags for doc in references for tags in read_parse(doc, text_of(doc)).tags]
    counts = Counter(tag for tags in words for tag in tags)
    vocabulary = sorted(tag for tag, count in counts.items() if count > len(words) / 10_000)
    return vocabulary, np.log([len(words) / counts[tag] for tag in vocabulary]).astype("float32")


def extra_trees(trees: int = TREES, max_features: float = MAX_FEATURES) -> ExtraTreesClassifier:
    """The classifier, by default with the published settings."""
    return ExtraTreesClassifier(trees, max_features=max_features, class_weight="balanced", random_state=0, n_jobs=-1)


def balance_cascade(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The rows to keep: all positives, and three times as many negatives, each third harder than the last."""
    rng = np.random.default_rng(0)
    positives, pool = np.flatnonzero(labels), np.flatnonzero(~labels)
    kept = [positives]
    for rounds_left in reversed(range(NEGATIVES_PER_POSITIVE)):
        pool = rng.permutation(pool)
        sample, pool = pool[: len(positives)], pool[len(positives) :]
        kept.append(sample)
        if spare := rounds_left and max(len(pool) - rounds_left * len(positives), 0):
            rows = np.concatenate([positives, sample])
            chances = extra_trees(20).fit(features[rows], labels[rows]).predict_proba(features[pool])[:, 1]
            # The most surely classified go first, and enough stay for the rounds to come.
            dropped = min((chances < 0.5).sum(), spare // (rounds_left + 1))
            pool = pool[np.argsort(chances, kind="stable")[dropped:]]
    return np.sort(np.concatenate(kept))


def pair_counts(chances: np.ndarray, labels: np.ndarray, threshold: float) -> Counts:
    """The counts of classifying pairs at a threshold."""
    right = int((labels & (chances >= threshold)).sum())
    return Counts(right, int((chances >= threshold).sum()), right, int(labels.sum()))


def fit_forest(table: PairTable, cascade: bool) -> ForestModel:
    """Fit the trees, with or without Balance Cascade, and tune the thresholds."""
    features, labels = table.features[~table.tuning], table.labels[~table.tuning]
    rows = balance_cascade(features, labels) if cascade else np.arange(len(labels))
    classifier = extra_trees().fit(features[rows], labels[rows])
    chances = classifier.predict_proba(table.features[table.tuning])[:, 1]
    for_pairs = max(THRESHOLDS, key=lambda value: pair_counts(chances, table.labels[table.tuning], value).f1)
    thresholds = np.array([for_pairs, _link_threshold(table, chances)])
    return ForestModel(table.vocabulary, table.idf, table.selected, thresholds, export_trees(classifier))


def _link_threshold(table: PairTable, chances: np.ndarray) -> float:
    totals, done = dict.fromkeys(THRESHOLDS.tolist(), Counts()), 0
    for text, pronouns, rows in table.tuning_texts:
        options = pair_options(pronouns, rows, chances[done : done + len(rows)])
        links, starts = best_links(text.anaphors, text.candidates, options), text.words.starts
        done += len(rows)
        for value in totals:
            answers = {starts[link.pronoun]: starts[list(link.heads)].tolist() for link in links if link.score >= value}
            totals[value] += score_pronouns(text.gold, answers, Kind.PERSONAL)
    return max(totals, key=lambda value: totals[value].f1)


def export_trees(classifier: ExtraTreesClassifier) -> Forest:
    """The same trees as plain arrays."""
    trees = [estimator.tree_ for estimator in classifier.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    feature, value, right = [], [], []
    for root, tree in zip(roots, trees, strict=True):
        leaf = tree.children_left < 0
        # Rounding down keeps `x <= threshold` true for the same single-precision values.
        threshold = tree.threshold.astype("float32")
        threshold = np.where(threshold > tree.threshold, np.nextafter(threshold, np.float32(-np.inf)), threshold)
        feature.append(np.where(leaf, LEAF, tree.feature).astype("int16"))
        value.append(np.where(leaf, tree.value[:, 0, 1] / tree.value[:, 0].sum(axis=1), threshold).astype("float32"))
        right.append(np.where(leaf, 0, tree.children_right + root).astype("int32"))
    return Forest(roots.astype("int32"), np.concatenate(feature), np.concatenate(value), np.concatenate(right))
