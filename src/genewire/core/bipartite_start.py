"""A head start for the joint embedding of bipartite networks, found among their few sources."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from genewire.core.network import BipartiteNetwork, Network
from genewire.core.parallel import slices, thread_map
from genewire.core.spectral import random_start, top_eigenpairs
from genewire.core.tiles import dot_rows

# Past this many sources in all, their products cost more than the iteration that they save.
_MAX_SOURCES = 3000


def bipartite_start(networks: Sequence[Network], width: int, dtype: DTypeLike) -> np.ndarray | None:
    """Approximate the top `width` eigenvectors of `sum A A'`, or return None if that cannot pay.

    With `A = F F'` and `F'F = L L'`, they are the left singular vectors of `(F1 L1 | F2 L2 | ...)`.
    """
    factors = [network.factor for network in networks if isinstance(network, BipartiteNetwork)]
    sizes, n = [factor.shape[1] for factor in factors], len(networks[0])
    if len(factors) < len(networks) or not 4 * width <= sum(sizes) <= min(_MAX_SOURCES, n / 4):
        return None
    products = _products(factors, dtype)
    if not 0 < (scale := products.diagonal().max()) < np.inf or np.isnan(products).any():
        return None
    products /= scale
    parts = [slice(stop - size, stop) for size, stop in zip(sizes, np.cumsum(sizes), strict=True)]
    roots = thread_map(lambda part: _root(products[part, part]), parts)

    def apply(block: np.ndarray) -> np.ndarray:
        mixed = np.vstack([root @ block[part] for root, part in zip(roots, parts, strict=True)])
        image = products @ mixed
        return np.vstack([*(r.T @ image[p] for r, p in zip(roots, parts, strict=True)), mixed])

    pairs = top_eigenpairs(apply, random_start(np.arange(sum(sizes)), 16, np.float64), width, 1e-4)
    if len(pairs.values) < width:
        return None
    mixed = (pairs.images[sum(sizes) :] / np.sqrt(pairs.values * scale)).astype(dtype)
    return np.add.reduce([f @ mixed[p] for f, p in zip(factors, parts, strict=True)], dtype=dtype)


def _products(factors: list[np.ndarray], dtype: DTypeLike) -> np.ndarray:
    """Return `F'F` for the factors side by side, a few nodes at a time."""
    m = sum(factor.shape[1] for factor in factors)
    upper = np.zeros((m, m))
    for nodes in slices(len(factors[0]), 4096):
        block = np.hstack([factor[nodes] for factor in factors], dtype=dtype).T

        def add(rows: slice, block: np.ndarray = block) -> None:
            with np.errstate(over="ignore", invalid="ignore"):
                upper[rows, rows.start :] += dot_rows(block[rows], block[rows.start :])

        thread_map(add, slices(m, 256))
    return np.triu(upper) + np.triu(upper, 1).T


def _root(products: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(products)
    return vectors * np.sqrt(np.maximum(values, 0))
