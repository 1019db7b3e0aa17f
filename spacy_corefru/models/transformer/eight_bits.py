"""Dense layers that multiply in eight bits, on the processors where that is faster."""

from typing import Any

import torch

_ZERO = 128
_LARGEST_WEIGHT = 64
"""Without VNNI, x86 adds two products in sixteen bits, which larger weights would overflow."""


def has_eight_bits(device: Any) -> bool:
    """Whether torch has fast kernels for this device."""
    is_x86 = device.type == "cpu" and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return is_x86 and hasattr(torch.ops.onednn, "qlinear_pointwise")


class EightBitDense(torch.nn.Module):
    """In place of a `Linear`. `mean` and `reach` say where each of its inputs usually is, and how far it strays.

    A few inputs are many times larger than the rest, and rounding would leave nothing of those. So each is centred and
    shares its size with its weights. Each row then gets a scale of its own, and so does not depend on the other rows.
    """

    def __init__(self, dense: torch.nn.Linear, mean: torch.Tensor, reach: torch.Tensor) -> None:
        super().__init__()
        self.evening = (dense.weight.abs().amax(dim=0) / reach.clamp(min=1e-3)) ** 0.5
        self.shift, self.bias = -mean * self.evening, dense.bias + dense.weight @ mean
        weight = dense.weight / self.evening
        self.steps = weight.abs().amax(dim=1) / _LARGEST_WEIGHT
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.steps[:, None]).round().to(torch.int8), None)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """As the `Linear` would, but for rounding."""
        rows = torch.addcmul(self.shift, inputs.flatten(0, 1), self.evening)
        steps = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True)) / (_ZERO - 1)
        rounded = rows.mul_(1 / steps).add_(_ZERO + 0.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, self.packed, self.steps, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, products, steps, out=products).unflatten(0, inputs.shape[:2])
