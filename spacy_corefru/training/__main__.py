"""The steps of `project.yml`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.cli.train import train

from ..components.pipeline import bundled_configs
from ..evaluation.counts import Scores
from ..models.defaults import DEFAULT, WEIGHT_SETS
from .bundle import assemble, build_wheels, export_accurate, export_published, export_weights
from .calibration import calibrate
from .convert import convert
from .corpora.sources import CORPORA, Source, corpora_of
from .evaluate import PARTS, evaluate
from .linker import train_linker
from .name_lattice import train_lattice
from .published import compare, train_forest
from .recipes import load_recipe
from .students.steps import train_groups, train_student
from .students.teaching import teach
from .titled_novels import write_titled


def _flatten(scores: Scores, path: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    if own := {key: value for key, value in scores.items() if not isinstance(value, dict)}:
        yield path, own
    for key, value in scores.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{path}/{key}".lstrip("/"))


def _report(scores: Scores, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(scores, indent=2) + "\n", "utf-8")
    for name, values in _flatten(scores):
        print(f"{name:42}", "  ".join(f"{key} {value:g}" for key, value in values.items()))


def shortfalls(scores: Scores, floors: dict[str, float]) -> list[str]:
    """A line for each score that is below its floor."""
    measured = {f"{name}/{key}": value for name, values in _flatten(scores) for key, value in values.items()}
    return [f"{name} is {measured[name]}, below {floor}" for name, floor in floors.items() if measured[name] < floor]


def _sources(args: Namespace, corpora: Iterable[str]) -> dict[str, Source]:
    return {corpus: Source.open(corpus, args.corpora, args.lists, args.work / "unpacked") for corpus in corpora}


def _fit(args: Namespace) -> None:
    args.work.mkdir(parents=True, exist_ok=True)
    load_recipe(args.config, args.set).to_disk(recipe := args.work / args.config.name, interpolate=False)
    train(recipe, args.work / args.config.stem, overrides={"paths.work": args.work.as_posix()})


def _fit_transformer(args: Namespace) -> None:
    from .fine_tuning import fine_tune  # It imports torch, which most steps do not need.

    fine_tune(args.config, args.work, args.weights, args.set)


def _export_accurate(args: Namespace) -> None:
    export_accurate(args.work / args.config.stem, args.weights, args.set)
    configs = bundled_configs(True, args.set)
    nlp = assemble(args.weights, {factory: own for factory, own in configs.items() if factory != "quote_speakers"})
    calibrate(nlp, args.work / "corpus", load_recipe(args.config, args.set)["calibration"]["splits"], args.weights)


def _measure(args: Namespace) -> None:
    sources = _sources(args, CORPORA)
    for source in sources.values():
        source.verify()
    if args.step == "published":
        scores = compare(sources, args.split, args.work, args.weights)
    else:
        converted = args.work / "corpus" if (args.work / "corpus").exists() else None
        nlp = assemble(args.weights, bundled_configs(args.accurate, args.set))
        scores = evaluate(nlp, args.weights, sources, args.split, converted, args.only)
    name = "-".join([args.step, *[args.set] * (args.set != DEFAULT), *["accurate"] * args.accurate])
    _report(scores, args.work / "metrics" / f"{name}.{args.split}.json")
    if args.floors and (failed := shortfalls(scores, json.loads(args.floors.read_text("utf-8")))):
        sys.exit("Quality has dropped:\n" + "\n".join(failed))


STEPS: dict[str, Callable[[Namespace], None]] = {
    "convert": lambda args: convert(_sources(args, corpora_of(args.set)), args.work, args.teacher, args.jobs),
    "teach": lambda args: teach(args.config, args.work, args.weights, args.set, args.jobs),
    "fit": _fit,
    "fit-student": lambda args: train_student(args.config, args.work, args.weights, args.set, args.jobs),
    "fit-groups": lambda args: train_groups(args.config, args.work, args.weights, args.set, args.jobs),
    "fit-lattice": lambda args: train_lattice(args.config, args.work, args.set),
    "fit-linker": lambda args: train_linker(args.work),
    "title-novels": lambda args: write_titled(_sources(args, ("dostoevsky", "fiction")), args.work),
    "export": lambda args: export_weights(args.work, args.weights, args.set),
    "export-published": lambda args: export_published(args.work, args.weights),
    "fit-transformer": _fit_transformer,
    "export-accurate": _export_accurate,
    "evaluate": _measure,
    "package": lambda args: build_wheels(args.weights, args.work),
    "train-forest": lambda args: train_forest(args.teacher, args.work, args.weights),
    "published": _measure,
}


def main() -> None:
    """Run the step that the command line names."""
    parser = ArgumentParser("python -m spacy_corefru.training", description=__doc__)
    parser.add_argument("step", choices=STEPS)
    parser.add_argument(
        "--config", type=Path, help="the file of configs/ that a `fit` step trains by, or whose round is exported"
    )
    parser.add_argument("--corpora", type=Path, default="assets/corpora")
    parser.add_argument("--lists", type=Path, default="assets/lists")
    parser.add_argument("--work", type=Path, default="work")
    parser.add_argument("--weights", type=Path, default="spacy_corefru/models/weights")
    parser.add_argument("--teacher", default="assets/ru_core_news_lg")
    parser.add_argument("--set", choices=WEIGHT_SETS, default=DEFAULT, help="the set of weights to make or measure")
    parser.add_argument(
        "--jobs", type=int, default=1, help="the number of processes, in the steps that can use several"
    )
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--accurate", action="store_true", help="evaluate the transformer")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the measures that `evaluate` takes")
    parser.add_argument("--floors", type=Path, help="a JSON file of scores; fail if any is not reached")
    try:
        # On Windows, spaCy hands on the quotation marks that project.yml has around a path.
        args = parser.parse_args([argument.strip('"') for argument in sys.argv[1:]])
        STEPS[args.step](args)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
