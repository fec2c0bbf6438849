"""The low end of a Laplacian's spectrum."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from genewire.core.errors import InputError
from genewire.core.graphlets.operators import Laplacian
from genewire.core.memory import require_memory, require_square
from genewire.core.parallel import slices, thread_map
from genewire.core.spectral import random_start, top_eigenpairs
from genewire.core.tiles import dot_rows

_SMALL = 600
_MAX_DEGREE = 400
_MAX_ROUNDS = 200

Product = Callable[[np.ndarray], np.ndarray]


def null_space(laplacian: Laplacian) -> sparse.csr_array:
    """Return one unit eigenvector of eigenvalue zero for each component, as columns."""
    null, component = laplacian.null, laplacian.component
    unit = null / np.sqrt(np.bincount(component, null**2))[component]
    return sparse.csr_array((unit, (np.arange(len(null)), component)))


def lowest_eigenpairs(
    laplacian: Laplacian, k: int, tolerance: float = 1e-7
) -> tuple[np.ndarray, np.ndarray]:
    """Return the `k` smallest eigenvalues beyond those of `null_space`, and their vectors."""
    n, bound, null = len(laplacian), laplacian.bound, null_space(laplacian)
    k = min(k, n - null.shape[1])
    if k <= 0:
        return np.empty(0), np.empty((n, 0))

    def centre(vectors: np.ndarray) -> np.ndarray:
        return vectors - null @ (null.T @ vectors)

    def lifted(vectors: np.ndarray) -> np.ndarray:
        """Multiply, with the known null space moved past the top of the spectrum."""
        return laplacian.dot(vectors) + null @ (1.01 * bound * (null.T @ vectors))

    if n <= _SMALL or 8 * k > n - null.shape[1]:
        require_square(n, 48, "A full eigendecomposition")
        values, vectors = linalg.eigh(lifted(np.eye(n)), driver="evd")
        return values[:k].clip(0), vectors[:, :k]
    require_memory(250 * n * k, f"Finding {k:,} eigenvectors", "Ask for fewer.")
    if laplacian.thin:
        start = random_start(np.arange(n), k + max(k // 2, 10), np.float64)
        return _filtered_iteration(laplacian.dot, centre, start, k, bound, tolerance)
    top = 1.01 * bound
    start = centre(random_start(np.arange(n), max(k, 8), np.float64))
    found = top_eigenpairs(lambda vectors: top * vectors - lifted(vectors), start, k, tolerance)
    return (top - found.values).clip(0), found.vectors


def _filtered_iteration(
    dot: Product, centre: Product, block: np.ndarray, k: int, bound: float, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """Subspace iteration with a Chebyshev filter (Zhou et al. 2006).

    Sparse graphs have crowded low eigenvalues and cheap products, so many products between two
    orthogonalisations beat a Krylov method.
    """
    for _ in range(_MAX_ROUNDS):
        block = linalg.qr(centre(block), mode="economic", check_finite=False)[0]
        image = dot(block)
        values, turn = np.linalg.eigh(dot_rows(block.T, image.T))
        block, image = block @ turn, image @ turn
        residuals = np.linalg.norm(image - block * values, axis=0)[:k]
        if residuals.max() <= 10 * tolerance * max(values[k - 1], 1e-6):
            return values[:k].clip(0), block[:, :k]
        # The margin keeps a repeated eigenvalue that fills the block out of the damped range.
        cut = min(max(values[-1], 1.05 * values[k - 1], 1e-9), 0.99 * bound)
        block = _damp(dot, block, cut, bound)
    raise InputError(
        f"The lowest {k} eigenvectors did not converge, as the network is almost disconnected. "
        "Choose another operator, or drop its weakest edges with gw.pp.transform."
    )


def _damp(dot: Product, block: np.ndarray, cut: float, bound: float) -> np.ndarray:
    """Shrink the spectrum above `cut` against the rest, by no more than rounding can bear."""
    middle, radius = (bound + cut) / 2, (bound - cut) / 2
    degree = int(np.clip(18 / np.arccosh(middle / radius), 2, _MAX_DEGREE))

    def filtered(columns: slice) -> np.ndarray:
        before = np.ascontiguousarray(block[:, columns])
        now = (dot(before) - middle * before) / radius
        for _ in range(degree - 1):
            after = dot(now)
            after -= middle * now
            after *= 2 / radius
            after -= before
            before, now = now, after
        return now

    return np.hstack(thread_map(filtered, slices(block.shape[1], 16 if block.shape[1] > 16 else 8)))
