"""The project's own labels, which a model made: on passages of the corpora, and on scenes and chat that it wrote."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ...document.gold import NARRATOR
from ...russian.morphology import analyse
from ...russian.pronouns import PRONOUNS
from .document import Document, GoldName, GoldSpeech
from .sources import CORPORA, Source

LABELLED = ("fiction", "rucoco")
_WORD = re.compile(r"\w+(?:-\w+)*")
_NAME = re.compile(r"(?:[А-ЯЁ]\. ?)*[А-ЯЁ][\w-]+(?: [А-ЯЁ][\w-]+)*(?: (?:[А-ЯЁ]\. ?)*[А-ЯЁ]\.)?")
_LABEL = re.compile(r"\{(\w)(?:>(\w))?\}")


def labels_folder(source: Source) -> Path:
    """It is beside that of the split lists."""
    return source.lists.parent / "labels"


def _word_at(text: str, character: int) -> tuple[int, int]:
    word = _WORD.search(text, character)
    return word.span() if word else (character, character + 1)


def read_labelled(source: Source, split: str) -> list[Document]:
    """The labelled passages of a corpus; none if the split has no labels. A speech is marked at its first word."""
    file, documents = labels_folder(source) / f"{source.corpus}.{split}.jsonl", []
    for row in map(json.loads, file.read_text("utf-8").splitlines() if file.exists() else ()):
        document = CORPORA[source.corpus].read(source.root, row["document"])
        text = document.text = document.text[row.get("start") : row.get("end")]
        document.names = [GoldName(*name) for name in row["names"]]
        document.speeches = [GoldSpeech(*_word_at(text, at), (who,), (whom,)) for at, who, whom in row["speeches"]]
        document.references = [GoldName(*_word_at(text, at), person) for at, person in row["references"]]
        documents.append(document)
    return documents


def read_scenes(file: Path) -> Iterator[Document]:
    """Those of a file that starts by saying how they are labelled."""
    blocks = file.read_text("utf-8").strip().split("\n\n")
    for number, block in enumerate(block for block in blocks if not block.startswith("#")):
        document, removed = Document(f"scene {number}", _LABEL.sub("", block)), 0
        for label in _LABEL.finditer(block):
            at, removed = label.start() - removed, removed + len(label[0])
            who, whom = ({"0": "", "N": NARRATOR}.get(own, own) for own in label.groups())
            if whom is not None:
                document.speeches.append(GoldSpeech(*_word_at(document.text, at), (who,), (whom,)))
            elif name := _name_at(document.text, at):
                document.names.append(GoldName(*name.span(), who))
            else:
                document.references.append(GoldName(*_word_at(document.text, at), who))
        yield document


def _name_at(text: str, at: int) -> re.Match[str] | None:
    """A capital that only opens a sentence makes no name of «Он», «Судья» or «Завод»."""
    name, word = _NAME.match(text, at), analyse(text[slice(*_word_at(text, at))])
    is_common = word.may_be("known") and not (word.may_be("Name") or word.may_be("Surn") or word.may_be("Patr"))
    return None if word.key in PRONOUNS or (is_common and (word.may_be("anim") or word.chance("nomn") > 0.2)) else name


def read_chat(source: Source, split: str) -> list[Document]:
    """The messages of a split, which are labelled only with their names. `source` is any corpus."""
    file, documents = labels_folder(source) / f"chat.{split}.txt", list[Document]()
    for line in file.read_text("utf-8").splitlines()[1:] if file.exists() else ():
        document = Document(f"message {len(documents)}", "")
        for place, piece in enumerate(re.split("[⟦⟧]", line)):
            start, document.text = len(document.text), document.text + piece
            document.names += [GoldName(start, len(document.text))] * (place % 2)
        documents.append(document)
    return documents
