"""Where the output goes: standard output, or a file that is written whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from .records import STANDARD_INPUT


def _is_input(target: os.stat_result, inputs: Sequence[str]) -> bool:
    stats = (
        os.fstat(0) if name == STANDARD_INPUT else os.stat(name)
        for name in inputs
        if name == STANDARD_INPUT or os.path.exists(name)
    )
    return any(os.path.samestat(target, stat) for stat in stats)


@contextmanager
def open_output(name: str | None, inputs: Sequence[str]) -> Iterator[BinaryIO]:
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
