"""Fitting the pair weights of `name_coref`: an L1-regularised logistic regression over gold mentions."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import sklearn
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc

from ..components.name_coref import METHODS
from ..components.person_mentions import PersonMentions
from ..document.words import Words
from ..names.aliases import comparable_forms
from ..names.clustering import compatible_pairs, group_variants
from ..names.pair_features import Variant, extended_features, published_features
from .gold import NAMES


def fit_pair_weights(references: Sequence[Doc], finder: PersonMentions, method: str) -> dict[str, float]:
    names = METHODS[method][0]
    rows = [row for doc in references for row in _labelled_pairs(doc, finder, method == "published")]
    # Each pair of variants stands for many pairs of mentions, so it enters as both classes, by weight.
    table = np.array([[name in features for name in names] for features, _, _ in rows] * 2, dtype=float)
    weights = np.array([same for _, same, _ in rows] + [different for _, _, different in rows])
    if not weights[: len(rows)].any():
        raise ValueError("name_coref cannot be fitted: no two gold names in the examples share an `id_`.")
    l1 = {"l1_ratio": 1.0} if tuple(map(int, sklearn.__version__.split(".")[:2])) >= (1, 8) else {"penalty": "l1"}
    model = LogisticRegression(solver="liblinear", random_state=0, max_iter=1000, **l1)
    model.fit(table, [1] * len(rows) + [0] * len(rows), sample_weight=weights + 1e-6)
    return {"intercept": float(model.intercept_[0]), **dict(zip(names, model.coef_[0].tolist(), strict=True))}


def _labelled_pairs(doc: Doc, finder: PersonMentions, literal: bool) -> Iterator[tuple[list[str], float, float]]:
    """The features of each pair of variants, with its weights as one person and as two."""
    words = Words(doc)
    spans = [span for span in doc.spans[NAMES] if span.id_]
    gold = {i: span.id_ for span in spans for i in range(*words.of_span(span))}
    mentions = finder.parse(words, spans)
    variants = group_variants(mentions, comparable_forms(words, mentions), literal)

    def same_share(one: Variant, other: Variant) -> float:
        ids, other_ids = ([gold[mentions[i].start] for i in variant.mentions] for variant in (one, other))
        return sum(ids.count(id) * other_ids.count(id) for id in set(ids)) / (len(ids) * len(other_ids))

    if not literal:
        for i, j in compatible_pairs(variants):
            # A wrong decision on two frequent names costs more, though not in proportion.
            share, weight = (
                same_share(variants[i], variants[j]),
                (len(variants[i].mentions) * len(variants[j].mentions)) ** 0.3,
            )
            yield extended_features(variants[i], variants[j]), weight * share, weight * (1 - share)
        return
    for one, other in [*combinations(variants, 2), *((variant, variant) for variant in variants)]:
        count = len(one.mentions) * (len(other.mentions) if one is not other else (len(one.mentions) - 1) / 2)
        share = same_share(one, other)
        yield published_features(one, other), count * share, count * (1 - share)
