"""The weight file: a NumPy `.npz` archive of plain arrays, with a format version. Nothing is unpickled."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

FORMAT_VERSION = 2
BUNDLED = Path(__file__).parent / "weights"

Arrays = dict[str, np.ndarray]


class WeightsError(ValueError):
    """The weights cannot be used; the message says why."""


def dump_arrays(arrays: Mapping[str, np.ndarray]) -> bytes:
    """Equal arrays give equal bytes: the archive carries no time stamps."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in {"format_version": np.array(FORMAT_VERSION), **arrays}.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def load_arrays(source: bytes | Path, origin: str = "") -> Arrays:
    """Read a weight file of this or an earlier format. `origin` names it in errors, if not its path."""
    origin = origin or str(source)
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
                for name in archive.namelist()
            }
        version = int(arrays.pop("format_version"))
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(origin, str(error)) from error
    if version > FORMAT_VERSION:
        raise WeightsError(
            f"The weights of {origin} have format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-corefru."
        )
    return _from_version_1(arrays) if version == 1 else arrays


def _from_version_1(arrays: Arrays) -> Arrays:
    """Version 1 had one flat list of names for a network, and each matrix the other way round."""
    if "hashes" not in arrays:
        return arrays
    migrated = {}
    for name, array in arrays.items():
        key = re.sub(r"^(?=hashes|embed|layer)", "encoder.", "hashes.E" if name == "hashes" else name)
        key = re.sub(r"^(?=anaphor|candidate|pair|own|entity|score)", "antecedent.", key)
        migrated[key] = np.ascontiguousarray(array.T) if name.endswith(".W") else array
    return migrated


def bundled_arrays(*names: str, folder: Path = BUNDLED) -> Arrays:
    """Those of some files that ship, together. `folder` may hold other weights in the same layout."""
    return {key: array for name in names for key, array in load_arrays(folder / f"{name}.npz").items()}


def require_shapes(arrays: Arrays, shapes: Mapping[str, tuple[int, ...]], origin: str) -> None:
    """Raise a `WeightsError` unless each of these arrays is there, has this shape and holds only numbers."""
    for name, shape in shapes.items():
        if name not in arrays or arrays[name].shape != shape:
            found = arrays[name].shape if name in arrays else "none"
            raise damaged(origin, f"the config needs {name!r} of shape {shape}, and the file has {found}")
        if not np.isfinite(arrays[name]).all():
            raise damaged(origin, f"{name!r} holds values that are not numbers")


def damaged(origin: str, reason: str) -> WeightsError:
    """The error for weights that cannot be used for this reason."""
    return WeightsError(
        f"The weights of {origin} are missing, damaged or made for another model ({reason}). "
        "To train a model of another shape, set `fresh = true` under [initialize.components.NAME]. "
        "Else restore the saved pipeline, or reinstall spacy-corefru."
    )
