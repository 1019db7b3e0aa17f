"""The texts that the benchmarks read."""

import argparse
from pathlib import Path

from spacy_corefru.training.corpora.sources import Source

ROOT = Path(__file__).parent.parent


def add_corpora_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpora", type=Path, default=ROOT / "assets" / "corpora")


def open_source(corpus: str, corpora: Path) -> Source:
    return Source.open(corpus, corpora, ROOT / "assets" / "lists", ROOT / "work" / "unpacked")


def news(corpora: Path) -> list[str]:
    """The held-out articles of RuNormAS first, then the rest."""
    source = open_source("runormas", corpora)
    return [document.text for split in ("test", "dev", "train") for document in source.read(split)]


def war_and_peace(corpora: Path) -> str:
    volumes = sorted((open_source("fiction", corpora).root / "prose" / "Tolstoy").glob("Война и мир*.txt"))
    return "\n".join(volume.read_text("utf-8-sig") for volume in volumes)
