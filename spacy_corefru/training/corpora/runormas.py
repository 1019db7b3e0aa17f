"""RuNormAS: news with untyped spans and their normal forms."""

from pathlib import Path

from .document import Document, GoldName


def read_runormas(root: Path, name: str) -> Document:
    base = root / "data" / name
    document = Document(name, Path(f"{base}.txt").read_text("utf-8"))
    if Path(f"{base}.ann").exists():
        extents = Path(f"{base}.ann").read_text("utf-8").strip().split("\n")
        normals = Path(f"{base}.norm").read_text("utf-8").strip().split("\n")
        for line, normal in zip(extents, normals, strict=True):
            if len(offsets := line.split()) == 2:
                document.names.append(GoldName(int(offsets[0]), int(offsets[1]), normal=normal.strip()))
    return document
