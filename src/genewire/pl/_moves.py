"""Genes on both sides of a comparison, with arrows for those that moved most."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from genewire import store
from genewire.get._results import sides_of
from genewire.pl._axes import GAINED, LOST, literal, side_legend
from genewire.pl._labels import place_labels


def embeddings_of(result: store.Result, label: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean embedding of the reference groups, and that of the test group."""
    references, test = sides_of(result, label)
    before = np.mean([result.arrays[group]["embedding"] for group in references], axis=0)
    return before, result.arrays[test]["embedding"]


def draw_moves(
    ax: Axes,
    before: np.ndarray,
    after: np.ndarray,
    sides: tuple[list[str], str],
    moved: np.ndarray,
    names: Sequence[str],
) -> None:
    """Draw both positions of all genes, and name those in the rows `moved`. Call this last."""
    references, test = sides
    for points, color, name in (before, LOST, ", ".join(references)), (after, GAINED, test):
        x, y = points.T
        ax.scatter(x, y, s=9, lw=0, alpha=0.4, color=color, label=literal(name))
    arrow = {"arrowstyle": "-|>", "color": "k", "lw": 0.8, "shrinkA": 0, "shrinkB": 0}
    for start, end in zip(before[moved], after[moved], strict=True):
        ax.annotate("", end, start, arrowprops=arrow)
    ax.margins(0.1)
    side_legend(ax, markerscale=2.5)
    outward = np.linalg.norm(after[moved], axis=1) > np.linalg.norm(before[moved], axis=1)
    place_labels(ax, np.where(outward[:, None], after[moved], before[moved]), names)
