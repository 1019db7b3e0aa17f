"""Accuracy on RuCoCo dev against speed, for several sizes of the encoder of pronouns and nouns.

    python benchmarks/students.py --work work --chart docs/students.png

It needs what `spacy project run train` leaves in `work`. All sizes train on the same pages, for a fraction of the
workflow's steps. One that is already trained is only measured.
"""

import argparse
import shutil
from pathlib import Path

import spacy
from speed import System, natasha, words_a_second
from texts import add_corpora_option

from spacy_corefru.models.defaults import DEFAULT, ENCODERS, SHARING
from spacy_corefru.models.weights import BUNDLED
from spacy_corefru.training.chain_measures import chain_scores, link_scores
from spacy_corefru.training.corpora.sources import Source
from spacy_corefru.training.evaluate import judge
from spacy_corefru.training.recipes import load_recipe
from spacy_corefru.training.students.sheets import Workshop
from spacy_corefru.training.students.steps import fit_student, write_pages

ROOT = Path(__file__).parent.parent
STEPS = 2500
USUAL = ENCODERS[SHARING[0]]
SIZES = {
    "64 × 5": {"width": 64, "dilations": [1, 2, 0, 1, 4]},
    "64 × 9": {"width": 64},
    "96 × 9": {},
    "160 × 12": {"width": 160, "dilations": [*USUAL["dilations"], 0, 2, 1]},
}
"""By width and layers, what differs from the encoder that ships."""


def train(work: Path) -> None:
    config, pages = load_recipe(ROOT / "configs" / "chains.cfg", DEFAULT), work / "pages" / "sizes"
    config["training"]["steps"] = STEPS
    for name, changes in SIZES.items():
        folder = work / "sizes" / name
        if not (folder / SHARING[-1]).exists():
            if not pages.exists():
                write_pages(config, Workshop(work, BUNDLED, DEFAULT), pages.with_suffix(".part"), jobs=2)
                pages.with_suffix(".part").rename(pages)
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(work / "vectors.npz", folder)
            fit_student(config, USUAL | changes, pages, folder, DEFAULT)


def pipeline(folder: Path) -> spacy.Language:
    nlp = spacy.blank("ru")
    for name in ("person_mentions", "name_coref", *SHARING, "quote_speakers"):
        nlp.add_pipe(name, source=spacy.load(folder / name / "model-last") if name in SHARING else None)
    return nlp


def timed(folder: Path) -> System:
    nlp = pipeline(folder)
    return lambda texts: [doc._.persons for doc in nlp.pipe(texts)]


def draw(points: dict[str, tuple[float, float, float]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3), layout="constrained")
    for column, (axes, title) in enumerate(
        zip(figure.subplots(1, 2), ("Third-person pronouns, F1", "LEA"), strict=True), 1
    ):
        axes.axvline(1, color="grey", linestyle=":")
        for name, point in points.items():
            axes.plot(point[0], point[column], "o", color="C0" if SIZES[name] else "C1")
            axes.annotate(name, (point[0], point[column]), (0, 6), textcoords="offset points", ha="center")
        axes.set(title=title, xlabel="Speed of all five components against Natasha")
        axes.margins(0.2)
    figure.savefig(file, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser)
    parser.add_argument("--work", type=Path, default="work")
    parser.add_argument("--chart", type=Path, default="work/students.png")
    args = parser.parse_args()
    train(args.work)
    folders = {name: args.work / "sizes" / name for name in SIZES}
    systems = {"Natasha": (natasha,)} | {name: (timed, folder) for name, folder in folders.items()}
    speeds, points = words_a_second(systems, args.corpora, 1000), {}
    documents = Source.open("rucoco", args.corpora, ROOT / "assets" / "lists", args.work / "unpacked").read("dev")
    for name, folder in folders.items():
        texts = judge(pipeline(folder).pipe(own.text for own in documents), documents)
        pronouns, lea = link_scores(texts)["personal"]["f"], chain_scores(texts)["lea"]["f"]
        points[name] = speeds[name] / speeds["Natasha"], pronouns, lea
        print(f"{name:10}{points[name][0]:6.2f} x Natasha   pronouns {pronouns:.3f}   LEA {lea:.3f}")
    draw(points, args.chart)


if __name__ == "__main__":
    main()
