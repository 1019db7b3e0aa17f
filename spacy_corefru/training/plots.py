"""The line charts of the docs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure


def plot_lines(lines: Mapping[str, tuple[Sequence[float], Sequence[float]]], x: str, y: str, path: Path) -> None:
    figure = Figure(figsize=(6, 3.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    for (label, points), marker in zip(lines.items(), "osD^v", strict=False):
        axes.plot(*points, marker=marker, markersize=3, label=label)
    axes.set(xlabel=x, ylabel=y)
    axes.grid(alpha=0.3)
    axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
