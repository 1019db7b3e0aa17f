"""RuNormAS: news with untyped spans and their normal forms."""

from pathlib import Path

from .document import Document, GoldName


def runormas_files(name: str) -> list[str]:
    """A document's text, spans and normal forms. Upstream's test part has no normal forms, so only its text is read."""
    folder, _, number = name.rpartition("/")
    if folder.startswith("test"):
        return [f"data/{name}.txt"]
    annotated = f"data/{folder}/texts_and_ann/{number}"
    return [f"{annotated}.txt", f"{annotated}.ann", f"data/{folder}/norm/{number}.norm"]


def read_runormas(root: Path, name: str) -> Document:
    """One document, with its spans and their normal forms."""
    text, *labels = ((root / file).read_text("utf-8") for file in runormas_files(name))
    document = Document(name, text)
    for extent, normal in zip(*(own.strip().split("\n") for own in labels), strict=True):
        if len(offsets := extent.split()) == 2:
            document.names.append(GoldName(int(offsets[0]), int(offsets[1]), normal=normal.strip()))
    return document
