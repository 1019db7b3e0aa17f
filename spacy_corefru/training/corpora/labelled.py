"""The project's own labels, which a model made: on passages of the corpora, and on scenes and chat that it wrote."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...document.gold import NARRATOR
from ...russian.morphology import analyse
from ...russian.pronouns import PRONOUNS
from ...text.text import Extent
from .document import Document, GoldName, GoldSpeech
from .sources import CORPORA, Source
from .telegram import posts_of

LABELLED = ("fiction", "rucoco")
_WORD = re.compile(r"\w+(?:-\w+)*")
_NAME = re.compile(r"(?:[А-ЯЁ]\. ?)*[А-ЯЁ][\w-]+(?: [А-ЯЁ][\w-]+)*(?: (?:[А-ЯЁ]\. ?)*[А-ЯЁ]\.)?")
_MENTION = re.compile(r"\[([^\[\]|]+)\|([A-Z+]+)\]")
_LABEL = re.compile(r"\{(\w)(?:>(\w))?\}")


def _word_at(text: str, character: int) -> tuple[int, int]:
    word = _WORD.search(text, character)
    return word.span() if word else (character, character + 1)


def read_labelled(source: Source, split: str) -> list[Document]:
    """The labelled passages of a corpus; none if the split has no labels. A speech is marked at its first word."""
    file, documents = source.labels / f"{source.corpus}.{split}.jsonl", []
    for row in map(json.loads, file.read_text("utf-8").splitlines() if file.exists() else ()):
        document = CORPORA[source.corpus].read(source.root, row["document"])
        text = document.text = document.text[row.get("start") : row.get("end")]
        document.names = [GoldName(*name) for name in row["names"]]
        document.speeches = [GoldSpeech(*_word_at(text, at), (who,), (whom,)) for at, who, whom in row["speeches"]]
        document.references = [GoldName(*_word_at(text, at), person) for at, person in row["references"]]
        documents.append(document)
    return documents


def read_post_chains(source: Source, split: str) -> list[Document]:
    """Telegram posts with a chain for each pronoun that has an antecedent. A noun phrase is marked at its head."""
    posts, file = posts_of(source.read("train")), source.labels / f"telegram.{split}.jsonl"
    return [
        replace(
            posts[row["post"]],
            chains=[list(map(tuple, own)) for own in row["chains"]],
            includes=row.get("includes", [[] for _ in row["chains"]]),
        )
        for row in map(json.loads, file.read_text("utf-8").splitlines() if file.exists() else ())
    ]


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


def read_chain_scenes(file: Path) -> Iterator[Document]:
    """Those of a file with a text on each line, whose first line says how their mentions are marked."""
    for number, line in enumerate(file.read_text("utf-8").splitlines()[1:]):
        text, chains = "", dict[str, list[Extent]]()
        *pieces, rest = _MENTION.split(line)
        for before, words, entity in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            text += before + words
            chains.setdefault(entity, []).append((len(text) - len(words), len(text)))
        includes = [[list(chains).index(own) for own in key.split("+") if own != key] for key in chains]
        yield Document(f"scene {number}", text + rest, chains=list(chains.values()), includes=includes)


def _name_at(text: str, at: int) -> re.Match[str] | None:
    """A capital that only opens a sentence makes no name of «Он», «Судья» or «Завод»."""
    name, word = _NAME.match(text, at), analyse(text[slice(*_word_at(text, at))])
    is_common = word.may_be("known") and not (word.may_be("Name") or word.may_be("Surn") or word.may_be("Patr"))
    return None if word.key in PRONOUNS or (is_common and (word.may_be("anim") or word.chance("nomn") > 0.2)) else name


def read_chat(labels: Path, split: str) -> list[Document]:
    """The messages of a split, which are labelled only with their names."""
    file, documents = labels / f"chat.{split}.txt", list[Document]()
    for line in file.read_text("utf-8").splitlines()[1:] if file.exists() else ():
        document = Document(f"message {len(documents)}", "")
        for place, piece in enumerate(re.split("[⟦⟧]", line)):
            start, document.text = len(document.text), document.text + piece
            document.names += [GoldName(start, len(document.text))] * (place % 2)
        documents.append(document)
    return documents
