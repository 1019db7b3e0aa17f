"""Where the output goes: standard output, or a file that is written whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from ..formats.readers import READERS, STANDARD_INPUT

_FORMAT_EXTENSIONS = {extension for reader in READERS.values() for extension in reader.extensions} | set(
    """.conllu .conll .xml .yaml .yml .pdf .rtf .doc .docx .odt .xls .xlsx .xlsm .ods .ppt .pptx .epub .mobi .parquet
    .feather .sqlite .db .pkl .spacy .png .jpg .svg .zip .gz .bz2 .xz .zst .7z .rar .tar""".split()
)


def extension_of(name: str | None) -> str:
    """In lower case; empty for standard output."""
    return Path(name or "").suffix.lower()


def refuse_other_format(name: str | None, own_extensions: Sequence[str], advice: str) -> None:
    """Raise a `ValueError` if the file's extension would make programs take it for what it is not."""
    extension = extension_of(name)
    if extension in _FORMAT_EXTENSIONS and extension not in own_extensions:
        raise ValueError(f"{name} would not be a {extension} file: {advice}")


def _is_input(target: os.stat_result, inputs: Sequence[str]) -> bool:
    stats = (
        os.fstat(0) if name == STANDARD_INPUT else os.stat(name)
        for name in inputs
        if name == STANDARD_INPUT or os.path.exists(name)
    )
    return any(os.path.samestat(target, stat) for stat in stats)


@contextmanager
def open_output(name: str | None, inputs: Sequence[str]) -> Iterator[BinaryIO]:
    """A file takes its name only when the block ends with no exception, and never that of an input."""
    if name is None or name == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(name)
    if target.is_dir():
        raise ValueError(f"the output {name} is a folder; name a file")
    if target.exists() and not target.is_file():
        # A device or a pipe, such as /dev/null, cannot be replaced.
        with target.open("wb") as stream:
            yield stream
        return
    if target.exists() and _is_input(target.stat(), inputs):
        raise ValueError(f"the output {name} is one of the inputs; choose another name or folder")
    target = target.resolve()
    if not target.parent.is_dir():
        raise ValueError(f"the folder of the output {name} does not exist")
    draft = target.with_name(f".corefru-{token_hex(6)}")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
