"""The steps of `project.yml`."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train

from ..components.pipeline import bundled_configs
from ..evaluation.counts import Scores
from ..models.weights import BUNDLED
from .bundle import assemble, build_wheels, export_accurate, export_weights, role_network
from .calibration import calibrate
from .collection import linking_on, train_linker
from .convert import convert
from .corpora.sources import CORPORA, Source
from .evaluate import PARTS, evaluate
from .name_lattice import train_lattice
from .published import compare, train_forest
from .roles import train_roles
from .teaching import teach

STEPS = (
    *(
        "convert",
        "teach",
        "fit",
        "fit-lattice",
        "fit-linker",
        "fit-roles",
        "export",
        "fit-transformer",
        "export-accurate",
    ),
    *("evaluate", "package", "train-forest", "published"),
)
MEASURES = (*PARTS, "collection")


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


def _run(args: argparse.Namespace) -> None:
    work, weights = args.work, args.weights
    if args.step == "convert":
        convert(args.corpora, args.lists, work, args.teacher)
    elif args.step == "fit":
        train(args.config, work / args.config.stem, overrides={"paths.work": work.as_posix()})
    elif args.step == "teach":
        teach(args.config, work, BUNDLED)
    elif args.step == "fit-lattice":
        train_lattice(args.config, work)
    elif args.step == "fit-linker":
        nerel = Source.open("nerel", args.corpora, args.lists, work / "unpacked")
        train_linker(nerel, spacy.load(work / "name_coref" / "model-last"), work)
    elif args.step == "fit-roles":
        train_roles(args.config, work)
    elif args.step == "fit-transformer":
        from .fine_tuning import fine_tune  # It imports torch, which the other steps do not need.

        fine_tune(args.config, work, weights)
    elif args.step == "export":
        export_weights(work, weights)
    elif args.step == "export-accurate":
        export_accurate(work / args.config.stem, weights)
        nlp = assemble(weights, bundled_configs(True))
        calibrate(nlp, work / "corpus", ["rucoco.dev"], weights)
    elif args.step == "package":
        build_wheels(weights, work)
    elif args.step == "train-forest":
        train_forest(args.teacher, work, weights)
    else:
        _measure(args)


def _measure(args: argparse.Namespace) -> None:
    sources = {corpus: Source.open(corpus, args.corpora, args.lists, args.work / "unpacked") for corpus in CORPORA}
    for source in sources.values():
        source.verify()
    if args.step == "published":
        scores = compare(sources, args.split, args.work, args.weights)
    else:
        converted = args.work / "corpus" if (args.work / "corpus").exists() else None
        nlp = assemble(args.weights, bundled_configs(args.accurate))
        scores = evaluate(
            nlp, role_network(args.weights), sources, args.split, converted, [own for own in args.only if own in PARTS]
        )
        if "collection" in args.only and args.split == "test":
            scores["collection"] = linking_on(nlp, sources["nerel"], args.weights)
    _report(scores, args.work / "metrics" / f"{args.step}{'-accurate' * args.accurate}.{args.split}.json")
    if args.floors and (failed := shortfalls(scores, json.loads(args.floors.read_text("utf-8")))):
        sys.exit("Quality has dropped:\n" + "\n".join(failed))


def main() -> None:
    """Run the step that the command line names."""
    parser = argparse.ArgumentParser("python -m spacy_corefru.training", description=__doc__)
    parser.add_argument("step", choices=STEPS)
    parser.add_argument(
        "--config", type=Path, help="the file of configs/ that a `fit` step trains by, or whose round is exported"
    )
    parser.add_argument("--corpora", type=Path, default="assets/corpora")
    parser.add_argument("--lists", type=Path, default="assets/lists")
    parser.add_argument("--work", type=Path, default="work")
    parser.add_argument("--weights", type=Path, default="spacy_corefru/models/weights")
    parser.add_argument("--teacher", default="assets/ru_core_news_lg")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--accurate", action="store_true", help="evaluate the transformer")
    parser.add_argument(
        "--only", nargs="+", choices=MEASURES, default=MEASURES, help="the measures that `evaluate` takes"
    )
    parser.add_argument("--floors", type=Path, help="a JSON file of scores; fail if any is not reached")
    try:
        # On Windows, spaCy hands on the quotation marks that project.yml has around a path.
        _run(parser.parse_args([argument.strip('"') for argument in sys.argv[1:]]))
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
