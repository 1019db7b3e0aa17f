"""Multiplying in bfloat16, on a processor that has instructions for it."""

from typing import Any

import torch


def has_bfloat16(device: torch.device) -> bool:
    """Elsewhere it is emulated, ten times as slowly as float32. An older torch does not say."""
    capabilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))


def choose_precision(model: Any) -> None:
    """Narrow the dense layers if that is faster. Sums and norms stay in float32, so errors do not build up."""
    model.is_narrow = has_bfloat16(model.device)
    if model.is_narrow:
        model.set_attn_implementation("eager")  # torch's fused attention gains nothing from these instructions.
    for layer in model.modules() if model.is_narrow else ():
        if isinstance(layer, torch.nn.Linear):
            layer.to(torch.bfloat16)


def in_its_precision(model: Any) -> torch.autocast:
    """The context in which to run a model that `choose_precision` has seen."""
    return torch.autocast("cpu", torch.bfloat16, enabled=model.is_narrow)
