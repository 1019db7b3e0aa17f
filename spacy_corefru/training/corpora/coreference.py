"""RuCoCo and RuCor: chains of coreferent noun phrases."""

import csv
import json
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from .document import Document, Extent


def read_rucoco(root: Path, name: str) -> Document:
    data = json.loads((root / "json_data" / f"{name}.json").read_text("utf-8"))
    chains = [[(start, end) for start, end in chain] for chain in data["entities"]]
    return Document(name, data["text"], chains=chains, includes=data["includes"])


def read_rucor(root: Path, name: str) -> Document:
    # The offsets count the carriage returns, but not the byte order mark.
    text = (root / "rucoref_texts" / name).read_bytes().decode("utf-8-sig")
    chains = list(_rucor_chains(root)[name].values())
    return Document(name, text, chains=chains, includes=[[] for _ in chains])


@lru_cache(maxsize=1)
def _rucor_chains(root: Path) -> dict[str, dict[str, list[Extent]]]:
    def table(name: str) -> list[dict[str, str]]:
        with (root / name).open(encoding="utf-8-sig", newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))

    paths = {row["doc_id"]: row["path"] for row in table("Documents.txt")}
    chains: dict[str, dict[str, list[Extent]]] = defaultdict(lambda: defaultdict(list))
    for row in table("Groups.txt"):
        start = int(row["shift"])
        chains[paths[row["doc_id"]]][row["chain_id"]].append((start, start + int(row["length"])))
    return chains
