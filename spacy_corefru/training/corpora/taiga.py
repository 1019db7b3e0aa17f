"""UD Russian Taiga: sentences of several genres, with the role and gender of each name word."""

from pathlib import Path

from spacy.morphology import Morphology

from .document import Document, GoldName, NamePart

FILE = "ru_taiga-ud-dev.conllu"
_ROLES = {"Giv": "first", "Pat": "patronymic", "Sur": "last", "Prs": ""}


def read_taiga(root: Path, genre: str) -> Document:
    """All the sentences of a genre, a line for each."""
    document = Document(genre, "")
    for block in (root / FILE).read_text("utf-8").split("\n\n"):
        if f"# genre = {genre}\n" in block:
            _add_sentence(document, [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()])
    return document


def _add_sentence(document: Document, rows: list[list[str]]) -> None:
    for row in rows:
        start, features = len(document.text), Morphology.feats_to_dict(row[5])
        document.text += row[1]
        if (kind := features.get("NameType")) in _ROLES:
            end = len(document.text)
            continues = row[7] == "flat:name" and any(name.end >= start - 1 for name in document.names[-1:])
            document.names.append(GoldName(document.names.pop().start if continues else start, end))
            gender = features.get("Gender", "").lower() if features.get("Number") != "Plur" else ""
            document.parts.append(NamePart(start, end, _ROLES[kind], gender))
            if kind == "Prs":  # A nickname, a god or a hero of a tale.
                document.unsure.append((start, end))
        document.text += "" if "SpaceAfter=No" in row[9] else " "
    document.text = document.text.rstrip(" ") + "\n"
