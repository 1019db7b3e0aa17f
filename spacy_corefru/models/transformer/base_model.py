"""The pretrained model that the transformer is a change to: fetching it, loading it, and telling it from others."""

import hashlib
import os
from pathlib import Path
from typing import Any, NamedTuple

import torch
from huggingface_hub import hf_hub_download
from thinc.api import get_torch_default_device
from tokenizers import Tokenizer
from transformers import XLMRobertaModel
from transformers.utils import logging

from ..weights import WeightsError
from .memory import require_memory

FOLDER_VARIABLE = "COREFRU_BASE_MODEL"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
MEMORY = 1_500_000_000
"""In bytes: what loading the model and reading a window take."""
_SAMPLES = 64


class Base(NamedTuple):
    """A model on the Hugging Face hub, and how many of its first layers are used."""

    name: str
    revision: str
    layers: int


def load_base(base: Base, expected: str | None = None) -> tuple[Any, Tokenizer]:
    """The model, on the device that spaCy was told to use, and its tokenizer. `expected` is its `fingerprint`."""
    require_memory(MEMORY, "The transformer")
    folder = os.environ.get(FOLDER_VARIABLE) or _download(base)
    advice = f"Put {', '.join(FILES)} of {base.name} into a folder, and set {FOLDER_VARIABLE} to it."
    if missing := [file for file in FILES if not (Path(folder) / file).is_file()]:
        raise WeightsError(f"The base model's folder {folder} lacks {missing[0]}. {advice}")
    try:
        model, tokenizer = _read(folder, base.layers), Tokenizer.from_file(str(Path(folder) / "tokenizer.json"))
    except Exception as error:  # Each of the libraries has errors of its own, and `tokenizers` raises bare ones.
        if isinstance(error, MemoryError) or "allocate" in str(error):
            raise MemoryError from error
        raise WeightsError(f"The base model in {folder} cannot be read ({error}). {advice}") from error
    if expected not in (None, fingerprint(model, tokenizer)):
        raise WeightsError(f"The model in {folder} is not the one that these weights were made for. {advice}")
    tokenizer.encode_special_tokens = True  # A «</s>» in a user's text is text.
    return model.eval().requires_grad_(False).to(get_torch_default_device()), tokenizer


def _download(base: Base) -> str:
    """A file that is in the cache under this revision takes no request."""
    try:
        paths = [hf_hub_download(base.name, file, revision=base.revision) for file in FILES]
    except Exception as error:  # Those of the hub's HTTP client share no class.
        raise WeightsError(
            f"{base.name} (1.1 GB) could not be downloaded from the Hugging Face hub ({type(error).__name__}). "
            f"Check the network and the free disk space, or copy its {', '.join(FILES)} into a folder "
            f"and set {FOLDER_VARIABLE} to it."
        ) from error
    return str(Path(paths[0]).parent)


def _read(folder: str, layers: int) -> Any:
    """Quietly: the library would warn of the layers that we leave out."""
    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return XLMRobertaModel.from_pretrained(
            folder, num_hidden_layers=layers, add_pooling_layer=False, use_safetensors=True
        )
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()


def fingerprint(model: Any, tokenizer: Tokenizer) -> str:
    """A hash of some pieces, and some rows of every array. Further training changes it, and saving anew does not."""
    size = tokenizer.get_vocab_size()
    pieces = (str(tokenizer.id_to_token(i)) for i in range(0, size, size // _SAMPLES**2 + 1))
    digest = hashlib.sha256(" ".join(pieces).encode())
    for _, parameter in sorted(model.named_parameters()):
        rows = parameter.detach()[:: len(parameter) // _SAMPLES + 1]
        digest.update(rows.to("cpu", torch.float32).numpy().astype("<f4").tobytes())
    return digest.hexdigest()
