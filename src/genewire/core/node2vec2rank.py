"""node2vec2rank (Mandros et al. 2024): rank nodes by how far they move in a joint embedding."""

from collections.abc import Sequence

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.elbow import find_elbow
from genewire.core.parallel import thread_map

DIMS = tuple(range(4, 25, 2))
METRICS = ("euclidean", "cosine")
SCREE_LENGTH = 48

# A move below this share of a node's own length is rounding.
_NOISE = 1e-5
# Distances closer than this share of their size are tied.
_TIE = 1e-9


def elbow_dims(singular_values: np.ndarray) -> list[int]:
    """Return up to 11 dimensions, from half to twice the elbow of the scree plot."""
    rest = singular_values[1:]  # the first mostly measures density, and would set the elbow
    # A drop in the values is a bend in their running sum.
    elbow = find_elbow(np.arange(len(rest)), np.cumsum(rest)) + 2
    window = np.linspace(max(2, elbow // 2), max(4, 2 * elbow), 11)
    return sorted(set(window.round().astype(int).tolist()))


def distances(
    before: np.ndarray, after: np.ndarray, dims: Sequence[int], metrics: Sequence[str]
) -> np.ndarray:
    """Return rankings x nodes distances: for each metric, one in each of the leading `dims`."""
    before, after = before.astype(np.float64, copy=False), after.astype(np.float64, copy=False)
    leading = (np.arange(before.shape[1]) < np.array(dims)[:, None]).astype(float)
    gap, first, second = (leading @ (part**2).T for part in (after - before, before, after))
    size = np.maximum(first, second)
    moved = (gap > _NOISE**2 * size) & (size > 1e-24 * size.max())
    found = []
    if "euclidean" in metrics:
        found.append(np.sqrt(gap) * moved)
    if "cosine" in metrics:
        lengths = np.sqrt(first) * np.sqrt(second)
        products = leading @ (before * after).T
        # A node that lost all its edges has no angle. It counts as turned by a right angle.
        turn = 1 - np.divide(products, lengths, out=np.zeros_like(gap), where=lengths > 0)
        found.append((turn * (moved & (turn > _NOISE**2)))[np.array(dims) > 1])
    return np.vstack(found)


def borda_points(table: np.ndarray) -> np.ndarray:
    """Count, in each row, the nodes with a smaller value than each node's."""

    def count(row: np.ndarray) -> np.ndarray:
        order = np.argsort(row)
        rising = row[order]
        rises = np.diff(rising, prepend=-np.inf) > _TIE * np.abs(rising)
        points = np.empty(len(row))
        points[order] = np.maximum.accumulate(np.arange(len(row)) * rises)
        return points

    return np.array(thread_map(count, list(table)) if table.size > 1e6 else [*map(count, table)])


def compare(
    positions: np.ndarray, comparison: Comparison, dims: Sequence[int], metrics: Sequence[str]
) -> dict[str, np.ndarray]:
    """Return each node's Borda score, the rankings' agreement on it, and its direction."""
    before, after = (side[:, : max(dims)] for side in comparison.sides(positions))
    table = distances(before, after, dims, metrics)
    points = borda_points(table)
    lengths = np.linalg.norm(before, axis=1), np.linalg.norm(after, axis=1)
    growth = lengths[1] - lengths[0]
    direction = np.sign(growth).astype(int) * (np.abs(growth) > _NOISE * np.maximum(*lengths))
    direction *= table.any(axis=0)
    return {
        "score": points.sum(axis=0),
        "agreement": 1 - 2 * points.std(axis=0) / max(len(before) - 1, 1),
        "direction": np.array(["none", "gained", "lost"], object)[direction],
        "distance": np.linalg.norm(after - before, axis=1) * table.any(axis=0),
    }


def usable_dims(dims: Sequence[int], available: int) -> list[int]:
    """Cut the dimensions to those that the networks allow."""
    return sorted({min(dim, available) for dim in dims})
