"""Where each corpus keeps its files, and the check that they are the expected ones."""

import hashlib
import json
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

# For each corpus: an entry that marks its root inside an archive, the files of the document `{}`, and
# the files that all documents share.
LAYOUTS: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    "factrueval": ("devset", ("{}.txt", "{}.tokens", "{}.spans", "{}.objects", "{}.coref"), ()),
    "nerel": ("NEREL-v1.1", ("NEREL-v1.1/{}.txt", "NEREL-v1.1/{}.ann"), ()),
    "rucoco": ("json_data", ("json_data/{}.json",), ()),
    "rucor": ("rucoref_texts", ("rucoref_texts/{}",), ("Documents.txt", "Groups.txt")),
    "dostoevsky": ("texts", ("texts/{}.xml",), ()),
    "fiction": ("prose", ("prose/{}.txt",), ()),
    "runormas": ("data", ("data/{}.txt", "data/{}.ann", "data/{}.norm"), ()),
}


@dataclass(frozen=True)
class Source:
    """A corpus on disk, with the folder of split lists that says which of its documents are used."""

    corpus: str
    root: Path
    lists: Path

    @classmethod
    def open(cls, corpus: str, corpora: Path, lists: Path, unpacked: Path) -> "Source":
        """Find `corpora/corpus`: a folder, or a downloaded archive, which is unpacked first."""
        path = corpora / corpus
        if not path.exists():
            raise FileNotFoundError(
                f"{path} is missing. Run `spacy project assets`, or set --vars.corpora to a local folder."
            )
        if path.is_dir():
            return cls(corpus, path, lists)
        target = unpacked / corpus
        shutil.rmtree(target, ignore_errors=True)
        with zipfile.ZipFile(path) as archive:
            archive.extractall(target)
        marks = sorted(target.rglob(LAYOUTS[corpus][0]), key=lambda mark: len(mark.parts))
        return cls(corpus, marks[0].parent if marks else target, lists)

    def splits(self) -> list[str]:
        return sorted(path.suffixes[0][1:] for path in self.lists.glob(f"{self.corpus}.*.txt"))

    def documents(self, split: str) -> list[str]:
        return (self.lists / f"{self.corpus}.{split}.txt").read_text("utf-8").splitlines()

    def checksum(self) -> str:
        """SHA-256 over the files in use, so that it holds for an archive and a folder alike."""
        _, own, shared = LAYOUTS[self.corpus]
        names = sorted(name for split in self.splits() for name in self.documents(split))
        digest = hashlib.sha256()
        for relative in [*shared, *(pattern.format(name) for name in names for pattern in own)]:
            if (path := self.root / relative).exists():
                digest.update(relative.encode() + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()

    def verify(self) -> None:
        expected = json.loads((self.lists / "checksums.json").read_text("utf-8"))[self.corpus]
        if (found := self.checksum()) != expected:
            raise ValueError(
                f"The corpus in {self.root} has missing or changed files: its checksum is {found}, and "
                f"{self.lists / 'checksums.json'} expects {expected}."
            )
