"""Reading the gold labels of a converted document."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .corpora.document import Extent

NAMES = "gold_names"
UNSURE = "gold_unsure"
CHAINS = "gold_chains"
INCLUDES = "gold_includes"
PARTIAL = "gold_partial"
"""A key of `user_data`: the chains leave pronouns unmarked, so an unmarked one teaches nothing."""


def read_docs(vocab: Vocab, folder: str | Path, splits: Iterable[str]) -> list[Doc]:
    """The documents of converted splits, named like `nerel.train`."""
    paths = [Path(folder) / f"{split}.spacy" for split in splits]
    for path in paths:
        if not path.exists():
            raise FileNotFoundError(f"{path} is missing. Run `spacy project run convert` first.")
    return [doc for path in paths for doc in DocBin().from_disk(path).get_docs(vocab)]


def gold_chains(doc: Doc) -> tuple[list[list[Extent]], list[list[int]]]:
    """The character extents of each chain's mentions, and the chains that each one includes."""
    chains = [[(start, end) for start, end in chain] for chain in doc.user_data.get(CHAINS, ())]
    return chains, [list(members) for members in doc.user_data.get(INCLUDES, ())]
