"""Unfolded adjacency spectral embedding (Gallagher et al. 2021): one space for all networks."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from genewire.core.bipartite_start import bipartite_start
from genewire.core.errors import InputError
from genewire.core.network import Network, component_labels
from genewire.core.spectral import random_start, top_eigenpairs

# The sides of the adjacency matrix that describe a node: True is its column, False its row.
EDGES = {"both": (True, False), "in": (True,), "out": (False,)}

# Up to this many nodes double precision costs little.
_SMALL = 1500
# Single precision resolves singular values down to this share of the first.
_SINGLE_RANGE = 1e-4
# Narrower blocks need fewer products in all, but below this width BLAS only waits for memory.
_WIDTH = 16


class Embedding(NamedTuple):
    """Positions as networks x nodes x dimensions, and the singular values."""

    positions: np.ndarray
    singular_values: np.ndarray


def embed(
    networks: Sequence[Network], dim: int, *, edges: str = "both", exact: bool | None = None
) -> Embedding:
    """Return the blocks of `V sqrt(S)` of `(A1 | ... | AK)`, cut to its rank if that is lower.

    `exact` asks for double precision. Without it, single precision is tried first.
    """
    n = len(networks[0])
    dim = min(dim, n)
    sides = EDGES[edges] if any(network.directed for network in networks) else (True,)
    exact = n <= _SMALL if exact is None else exact
    if not exact:
        found = _solve(networks, sides, dim, np.float32, 1e-3)
        singular = found.singular_values
        exact = len(singular) < dim or singular[-1] < _SINGLE_RANGE * singular[0]
    if exact:
        found = _solve(networks, sides, dim, np.float64, 1e-5)
    if not len(found.singular_values):
        raise InputError("The networks have no edges. Check the threshold or the input files.")
    return found


def _solve(
    networks: Sequence[Network], sides: Sequence[bool], dim: int, dtype: DTypeLike, tolerance: float
) -> Embedding:
    ready = [network.for_products(dtype) for network in networks]
    scale, typical = 0.0, np.empty(0)

    def apply(block: np.ndarray) -> np.ndarray:
        nonlocal scale, typical
        images, halves, sizes = zip(*(_square(a, block, sides) for a in ready), strict=True)
        if not scale:
            scale = max(sizes) or 1.0
            typical = np.abs(np.divide(halves, scale)).mean(axis=2).max(axis=0)
        image = sum(x / scale * (size / scale) for x, size in zip(images, sizes, strict=True))
        return np.vstack([image, *(half / scale for half in halves)])

    n, order = len(networks[0]), networks[0].name_order()
    order = np.concatenate([order + n * at for at in range(len(sides))])
    start = bipartite_start(ready, dim + 4, dtype)
    start = random_start(order, _WIDTH, dtype) if start is None else start
    pairs = top_eigenpairs(apply, start, dim, tolerance)
    values = pairs.values
    if (values[_WIDTH - 1 :] > (1 - 10 * tolerance) * values[: 1 - _WIDTH]).any():
        # A value fills the block, so it may have more copies than the block could find.
        pairs = top_eigenpairs(apply, random_start(order, dim + 8, dtype), dim, tolerance)
    singular = scale * np.sqrt(pairs.values)
    vectors = pairs.images[len(order) :].reshape(len(networks), n, len(singular))
    _merge_unmoved(vectors, 100 * np.finfo(vectors.dtype).eps * typical)
    positions = vectors * (scale / np.sqrt(singular))
    return Embedding(positions * _reached(networks, positions, tolerance), singular)


def _square(
    network: Network, block: np.ndarray, sides: Sequence[bool]
) -> tuple[np.ndarray, np.ndarray, float]:
    """Return `A A' X / size`, `A' X` and its `size`, the second product while A is in the cache.

    Undivided, the squares of large or small weights would leave the range of single precision.
    """
    parts = zip(np.split(block, len(sides)), sides, strict=True)
    half = reduce(np.add, (network.dot(part, transpose=side) for part, side in parts))
    size = float(np.abs(half).max())
    if not np.isfinite(size):
        raise InputError("The networks have missing or infinite weights. Set those to 0.")
    scaled = half / (size or 1.0)
    return np.vstack([network.dot(scaled, transpose=not side) for side in sides]), half, size


def _merge_unmoved(vectors: np.ndarray, rounding: np.ndarray) -> None:
    """Give a node one position in networks between which it differs only by `rounding`.

    Rounding follows the size of a node's edges, and so can dwarf a position near the origin.
    """
    for earlier, later in combinations(vectors, 2):
        same = (np.abs(later - earlier) <= rounding[:, None]).all(axis=1)
        later[same] = earlier[same]


def _reached(networks: Sequence[Network], positions: np.ndarray, tolerance: float) -> np.ndarray:
    """Tell, as nodes x dimensions, whether a dimension lies on the node's connected part.

    On other parts it is zero but for the solver's error, whose angles must not be ranked.
    """
    mass = np.einsum("knd,knd->nd", positions, positions)
    placed = mass.any(axis=1)
    labels = component_labels(networks, among=placed)
    members = sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    return (members @ mass > tolerance * mass.sum(axis=0))[labels]
