"""The encoder of `--accurate`. Only `base_model` and `reader` import torch, and only on first use."""
