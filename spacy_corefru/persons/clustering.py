"""Who is who: the names of a text are merged into entities, and then each mention of a short one is placed."""

from collections.abc import Sequence

from ..models.feature_weights import FeatureWeights, chances_of
from .merging import Judge, Names, Option, merge
from .placing import place
from .variants import in_text_order


def judge_by(weights: FeatureWeights) -> Judge:
    """The judge that goes by fitted weights."""

    def judge(members: Sequence[int], options: Sequence[Option]) -> list[float]:
        return chances_of([weights.score(option.features) for option in options])

    return judge


def cluster(names: Names, judge: Judge) -> list[list[int]]:
    """The mentions of each person, by their indexes."""
    return in_text_order(place(names, merge(names, judge), judge))
