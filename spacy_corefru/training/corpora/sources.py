"""Where each corpus keeps its files, and the check that they are the expected ones."""

import hashlib
import json
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...models.defaults import OPEN
from .coreference import read_rucoco, read_rucor
from .document import Document
from .factrueval import read_factrueval
from .name_lists import read_name_list
from .nerel import read_nerel
from .prose import read_dostoevsky, read_fiction
from .runormas import read_runormas, runormas_files
from .taiga import FILE as TAIGA_FILE
from .taiga import read_taiga
from .telegram import read_telegram

COMMERCIAL_LICENCES = ("MIT", "CC0", "public domain", "CC BY 4.0", "CC BY-SA 3.0", "CC BY-SA 4.0")
"""Those that allow commercial use."""


class Corpus(NamedTuple):
    licence: str | None
    """`None` where its makers state none."""
    landmark: str
    """An entry of the corpus's root, by which that is found inside an archive."""
    files: Callable[[str], list[str]]
    """From a document's name to its files."""
    read: Callable[[Path, str], Document]


def _named(*patterns: str) -> Callable[[str], list[str]]:
    return lambda name: [pattern.format(name) for pattern in patterns]


CORPORA = {
    "factrueval": Corpus(
        "MIT", "devset", _named("{}.txt", "{}.tokens", "{}.spans", "{}.objects", "{}.coref"), read_factrueval
    ),
    "nerel": Corpus(None, "NEREL-v1.1", _named("NEREL-v1.1/{}.txt", "NEREL-v1.1/{}.ann"), read_nerel),
    "rucoco": Corpus("CC BY-NC 4.0", "json_data", _named("json_data/{}.json"), read_rucoco),
    "rucor": Corpus("CC BY-SA 4.0", "rucoref_texts", _named("rucoref_texts/{}"), read_rucor),
    "dostoevsky": Corpus("CC0", "texts", _named("texts/{}.xml"), read_dostoevsky),
    "fiction": Corpus("public domain", "prose", _named("prose/{}.txt"), read_fiction),
    "runormas": Corpus(None, "data", runormas_files, read_runormas),
    "taiga": Corpus("CC BY-SA 4.0", TAIGA_FILE, _named(TAIGA_FILE), read_taiga),
    "telegram": Corpus("CC BY 4.0", "raw", _named("raw/{}_messages.json"), read_telegram),
    "name_lists": Corpus("CC BY-SA 3.0", "firstnames.gender.tsv", _named("{}.tsv"), read_name_list),
}


def corpora_of(weight_set: str) -> list[str]:
    """Those that may reach a set of weights."""
    return [name for name, own in CORPORA.items() if weight_set != OPEN or own.licence in COMMERCIAL_LICENCES]


def unpack(download: Path, target: Path, landmark: str) -> Path:
    """Unpack a downloaded ZIP archive afresh, and give the topmost folder of it that holds `landmark`."""
    shutil.rmtree(target, ignore_errors=True)
    try:
        with zipfile.ZipFile(download) as archive:
            archive.extractall(target)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(
            f"{download} is not a whole ZIP archive, so its download failed. "
            "Delete it, and run `spacy project assets` again."
        ) from error
    return _holder(target, landmark)


def _holder(folder: Path, landmark: str) -> Path:
    found = min(folder.rglob(landmark), key=lambda path: len(path.parts), default=None)
    return found.parent if found else folder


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
                f"{path} is missing. Run `spacy project assets` and see that no download fails, "
                "or set --vars.corpora to a local folder."
            )
        landmark = CORPORA[corpus].landmark
        root = _holder(path, landmark) if path.is_dir() else unpack(path, unpacked / corpus, landmark)
        return cls(corpus, root, lists)

    @property
    def labels(self) -> Path:
        """The folder of the project's own labels."""
        return self.lists.parent / "labels"

    def splits(self) -> list[str]:
        """The names of those that have a list."""
        return sorted(path.suffixes[0][1:] for path in self.lists.glob(f"{self.corpus}.*.txt"))

    def documents(self, split: str) -> list[str]:
        """The names of the documents of a split."""
        return (self.lists / f"{self.corpus}.{split}.txt").read_text("utf-8").splitlines()

    def read(self, split: str) -> list[Document]:
        """The documents of a split."""
        return [CORPORA[self.corpus].read(self.root, name) for name in self.documents(split)]

    def checksum(self) -> str:
        """SHA-256 over what is read, so that it holds for upstream and for any copy with the listed documents."""
        digest = hashlib.sha256()
        for label, content in self._contents():
            digest.update(label.encode() + hashlib.sha256(content).digest())
        return digest.hexdigest()

    def _contents(self) -> Iterator[tuple[str, bytes]]:
        for name in sorted(name for split in self.splits() for name in self.documents(split)):
            for file in CORPORA[self.corpus].files(name):
                yield file, (self.root / file).read_bytes()
            if self.corpus == "rucor":
                # Its chains are rows of two tables that also hold other documents.
                yield name, json.dumps(read_rucor(self.root, name).chains).encode()

    def verify(self) -> None:
        """Raise a `ValueError` unless the listed documents are the expected ones."""
        expected = json.loads((self.lists / "checksums.json").read_text("utf-8"))[self.corpus]
        try:
            found = self.checksum()
        except FileNotFoundError as error:
            raise ValueError(f"The corpus in {self.root} lacks {error.filename}.") from error
        if found != expected:
            raise ValueError(
                f"The corpus in {self.root} has changed files: its checksum is {found}, and "
                f"{self.lists / 'checksums.json'} expects {expected}."
            )
