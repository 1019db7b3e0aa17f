"""The pretrained model that the transformer is a change to."""

from typing import Any

import torch
import transformers
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer


def load_base(base: str, layers: int) -> tuple[Any, Tokenizer]:
    """The model's first layers, and its tokenizer."""
    folder = snapshot_download(base, allow_patterns=["config.json", "model.safetensors", "tokenizer.json"])
    transformers.logging.set_verbosity_error()
    model = transformers.XLMRobertaModel.from_pretrained(folder, num_hidden_layers=layers, add_pooling_layer=False)
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.encode_special_tokens = True
    return model.eval().requires_grad_(False), tokenizer
