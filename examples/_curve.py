"""The command line and the plot that the examples share."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure


def arguments(description: str | None, script: str, **budget: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--plot", default=f"{Path(script).stem}.png", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0)
    for name, default in budget.items():
        parser.add_argument(f"--{name}", type=int, default=default, help="default: %(default)s")
    return parser.parse_args()


def plot(
    path: str,
    axis: tuple[str, Sequence[float]],
    panels: Mapping[str, tuple[Mapping[str, Sequence[float]], str, float]],
    scale: str = "linear",
) -> None:
    """One panel per measure: its curves, and a named level to compare them with."""
    figure = Figure((5.5 * len(panels), 3.6), layout="constrained")
    for index, (measure, (curves, level_name, level)) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), index, xlabel=axis[0], ylabel=measure)
        for name, values in curves.items():
            axes.plot(axis[1], values, marker=".", label=name)
        axes.axhline(level, color="black", linestyle="--", label=f"{level_name} ({level:.4g})")
        axes.set_yscale(scale)
        axes.legend()
    figure.savefig(path, dpi=90)
    print(f"wrote {path}")
