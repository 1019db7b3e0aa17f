"""RuCoCo and RuCor: chains of coreferent noun phrases."""

import csv
import json
from collections import defaultdict
from functools import lru_cache
from operator import index
from pathlib import Path

from ...text.text import Extent
from .document import Document


def read_rucoco(root: Path, name: str) -> Document:
    """One document of RuCoCo, with its chains."""
    return read_rucoco_file(root / "json_data" / f"{name}.json")


def read_rucoco_file(path: Path) -> Document:
    """Users write these too, so every offset is checked. `includes` may be left out."""
    try:
        data = json.loads(path.read_bytes())
        text = data["text"]
        chains = [[(index(start), index(end)) for start, end in chain] for chain in data["entities"]]
        includes = [list(map(index, members)) for members in data.get("includes", [[]] * len(chains))]
        if not isinstance(text, str):
            raise TypeError("the text is not a string")
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f'{path}: not a JSON object with "text" and "entities" as in RuCoCo ({error})') from error
    for start, end in (extent for chain in chains for extent in chain):
        if not 0 <= start < end <= len(text):
            raise ValueError(f"{path}: the mention [{start}, {end}] is not within the text's {len(text)} characters")
    if len(includes) != len(chains) or any(not 0 <= i < len(chains) for members in includes for i in members):
        raise ValueError(f'{path}: "includes" needs one list of entity indexes for each entity')
    return Document(path.stem, text, chains=chains, includes=includes)


def read_rucor(root: Path, name: str) -> Document:
    """One document of RuCor, with its chains."""
    # The offsets count the carriage returns, but not the byte order mark.
    text = (root / "rucoref_texts" / name).read_bytes().decode("utf-8-sig")
    chains = list(_rucor_chains(root)[name].values())
    return Document(name, text, chains=chains, includes=[[] for _ in chains])


@lru_cache(maxsize=1)
def _rucor_chains(root: Path) -> dict[str, dict[str, list[Extent]]]:
    def table(name: str) -> list[dict[str, str]]:
        # Only ids, paths and offsets are read, so a stray byte in another cell does no harm.
        with (root / name).open(encoding="utf-8-sig", errors="replace", newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))

    paths = {row["doc_id"]: row["path"] for row in table("Documents.txt")}
    chains: dict[str, dict[str, list[Extent]]] = defaultdict(lambda: defaultdict(list))
    for row in (row for row in table("Groups.txt") if row["doc_id"] in paths):
        start = int(row["shift"])
        chains[paths[row["doc_id"]]][row["chain_id"]].append((start, start + int(row["length"])))
    return chains
