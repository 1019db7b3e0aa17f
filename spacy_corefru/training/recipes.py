"""A config of `configs/` as it is for one set of weights."""

from pathlib import Path
from typing import Any

from thinc.api import Config

from .corpora.sources import CORPORA, corpora_of


def load_recipe(file: Path, weight_set: str) -> Any:
    """The config less the splits that the set may not learn from. Variables are left as they are.

    A file of the same name in the set's own folder beside it changes some of its settings.
    """
    config, changes = Config().from_disk(file, interpolate=False), file.parent / weight_set / file.name
    if changes.exists():
        config = config.merge(Config().from_disk(changes, interpolate=False))
    for component in config.get("components", {}).values():
        component |= {"weights": weight_set} if "factory" in component else {}
    return Config(_without(config, CORPORA.keys() - corpora_of(weight_set)), is_interpolated=False)


def _without(settings: Any, barred: set[str]) -> Any:
    """A split is named in a list, as a key, or as the `split` of a section: "nerel.train", "../taught/nerel.train"."""

    def is_barred(value: Any) -> bool:
        split = value.get("split") if isinstance(value, dict) else value
        return isinstance(split, str) and Path(split).name.partition(".")[0] in barred

    if isinstance(settings, list):
        return [own for own in settings if not is_barred(own)]
    if isinstance(settings, dict):
        return {key: _without(own, barred) for key, own in settings.items() if not (is_barred(key) or is_barred(own))}
    return settings


def share_of_rate(step: int, steps: int, settings: Any) -> float:
    """How much of the full learning rate a step has, counting from 1: it rises, stays, and falls to zero."""
    return min(step / settings["warmup_steps"], 1, (steps + 1 - step) / steps / settings["decay_share"])
