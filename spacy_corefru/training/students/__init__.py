"""The small networks, which learn from the transformer and the gold. Only `mirror` and `fitting` import torch."""
