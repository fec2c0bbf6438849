"""node2vec2rank (Mandros et al. 2024): rank nodes by how far they move in a joint embedding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.elbow import find_elbow
from genewire.core.errors import InputError
from genewire.core.network import Network
from genewire.core.parallel import thread_map
from genewire.core.spectral import random_start, top_eigenpairs

DIMS = tuple(range(4, 25, 2))
METRICS = ("euclidean", "cosine")
SCREE_LENGTH = 48

# The sides of the adjacency matrix that describe a node: True is its column, False its row.
EDGES = {"both": (True, False), "in": (True,), "out": (False,)}

# Up to this size double precision costs little.
_SMALL = 1500
# A move below this share of a node's own length is rounding.
_NOISE = 1e-5


class Embedding(NamedTuple):
    """Positions as networks x nodes x dimensions, and the singular values."""

    positions: np.ndarray
    singular_values: np.ndarray


def embed(
    networks: Sequence[Network], dim: int, *, edges: str = "both", exact: bool | None = None
) -> Embedding:
    """Unfolded adjacency spectral embedding: the blocks of `V sqrt(S)` of `(A1 | ... | AK)`.

    Fewer than `dim` dimensions come back if the networks have a lower rank.
    """
    n = len(networks[0])
    exact = n <= _SMALL if exact is None else exact
    dtype, tolerance = (np.float64, 1e-5) if exact else (np.float32, 1e-3)
    sides = EDGES[edges] if any(network.directed for network in networks) else (True,)
    ready = [network.for_products(dtype) for network in networks]
    scale = 0.0

    def apply(block: np.ndarray) -> np.ndarray:
        nonlocal scale
        parts = list(zip(sides, np.split(block, len(sides)), strict=True))
        halves = [sum(a.dot(part, transpose=side) for side, part in parts) for a in ready]
        # Squares of very large or small weights would leave the range of single precision.
        scale = scale or max(float(np.abs(half).max()) for half in halves) or 1.0
        halves = [half / scale for half in halves]
        image = [
            sum(a.dot(half, transpose=not side) for a, half in zip(ready, halves, strict=True))
            for side in sides
        ]
        return np.hstack([part.T / scale for part in image] + [half.T for half in halves]).T

    order = networks[0].name_order()
    order = np.concatenate([order + n * at for at in range(len(sides))])
    pairs = top_eigenpairs(apply, random_start(order, dim + 8, dtype), min(dim, n), tolerance)
    if not len(pairs.values):
        raise InputError("The networks have no edges. Check the threshold or the input files.")
    singular = scale * np.sqrt(pairs.values)
    positions = pairs.images[len(order) :] * (scale / np.sqrt(singular))
    return Embedding(positions.reshape(len(networks), n, -1), singular)


def elbow_dims(singular_values: np.ndarray) -> list[int]:
    """Return up to 11 dimensions, from half to twice the elbow of the scree plot."""
    rest = singular_values[1:]  # the first mostly measures density, and would set the elbow
    elbow = find_elbow(np.arange(len(rest)), rest) + 1
    window = np.linspace(max(2, elbow // 2), max(4, 2 * elbow), 11)
    return sorted(set(window.round().astype(int).tolist()))


def distances(
    before: np.ndarray, after: np.ndarray, dims: Sequence[int], metrics: Sequence[str]
) -> np.ndarray:
    """Return rankings x nodes distances: for each metric, one in each of the leading `dims`."""
    leading = (np.arange(before.shape[1]) < np.array(dims)[:, None]).astype(float)
    gap, first, second = (leading @ (part**2).T for part in (after - before, before, after))
    size = np.maximum(first[-1], second[-1])
    moved = (gap[-1] > _NOISE**2 * size) & (size > 1e-18 * size.max())
    found = []
    if "euclidean" in metrics:
        found.append(np.sqrt(gap))
    if "cosine" in metrics:
        lengths = np.sqrt(first * second)
        products = leading @ (before * after).T
        cosine = np.divide(products, lengths, out=(gap == 0) * 1.0, where=lengths > 0)
        turned = np.where(cosine < 1 - _NOISE**2, 1 - cosine, 0)
        found.append(turned[np.array(dims) > 1])
    return np.vstack(found) * moved


def borda_points(table: np.ndarray) -> np.ndarray:
    """Count, in each row, the nodes with a smaller value than each node's."""

    def count(row: np.ndarray) -> np.ndarray:
        order = np.argsort(row)
        rises = np.diff(row[order], prepend=-np.inf) > 0
        points = np.empty(len(row))
        points[order] = np.maximum.accumulate(np.arange(len(row)) * rises)
        return points

    return np.array(thread_map(count, table) if table.size > 1e6 else [*map(count, table)])


def compare(
    positions: np.ndarray, comparison: Comparison, dims: Sequence[int], metrics: Sequence[str]
) -> dict[str, np.ndarray]:
    """Return each node's Borda score, the rankings' agreement on it, and its direction."""
    before, after = (side[:, : max(dims)] for side in comparison.sides(positions))
    table = distances(before, after, dims, metrics)
    points = borda_points(table)
    growth = np.linalg.norm(after, axis=1) - np.linalg.norm(before, axis=1)
    direction = np.sign(growth).astype(int) * table.any(axis=0)
    return {
        "score": points.sum(axis=0),
        "agreement": 1 - 2 * points.std(axis=0) / max(len(before) - 1, 1),
        "direction": np.array(["none", "gained", "lost"], object)[direction],
        "distance": np.linalg.norm(after - before, axis=1) * table.any(axis=0),
    }


def usable_dims(dims: Sequence[int], available: int) -> list[int]:
    """Cut the dimensions to those that the networks allow."""
    return sorted({min(dim, available) for dim in dims})
