"""The truncated eigensolver: a block Krylov iteration that only asks for products."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy import linalg

from genewire.core.errors import InputError
from genewire.core.tiles import dot_rows

_BLOCKS_BEFORE_RESTART = 10
_MAX_ROUNDS = 5000
_MAX_REFRESHES = 3
# Eigenvalues below this share of the first are lost in the projected problem, and count as zero.
_RANGE = 1e-14


class Eigenpairs(NamedTuple):
    """Eigenvalues, falling; eigenvectors as columns; and the operator's image of each."""

    values: np.ndarray
    vectors: np.ndarray
    images: np.ndarray


def random_start(order: np.ndarray, width: int, dtype: DTypeLike, seed: int = 0) -> np.ndarray:
    """Draw a start block whose rows follow the nodes, given `Network.name_order()`."""
    draws = np.random.default_rng(seed).random((len(order), min(width, len(order))), np.float32)
    start = np.empty(draws.shape, dtype)
    start[order] = draws - 0.5
    return start


def top_eigenpairs(
    apply: Callable[[np.ndarray], np.ndarray], start: np.ndarray, k: int, tolerance: float
) -> Eigenpairs:
    """Find the `k` largest eigenpairs of a positive semidefinite operator.

    Parameters
    ----------
    apply
        Multiplies the operator with a block of n rows. It may append further rows that are
        linear in the block, such as an intermediate product. They come back in `images`.
    start
        The first block. It sets the precision, and the block width, which should exceed the
        multiplicity of any wanted eigenvalue.
    k
        The number of pairs. Fewer come back if the operator's rank is lower.
    tolerance
        The largest residual allowed, relative to its eigenvalue.
    """
    n, width = start.shape
    eps = float(np.finfo(start.dtype).eps)
    keep = max(k + width, 2 * k)
    capacity = min(n, keep + max(_BLOCKS_BEFORE_RESTART * width, 2 * k))
    # Vectors are rows here, so that every slice of the basis is contiguous.
    basis = np.empty((capacity, n), start.dtype)
    images = np.empty((0, 0), start.dtype)
    projected = np.zeros((capacity, capacity))
    rounding = np.zeros(capacity)  # the squared error that each image carries
    block, size, refreshes = _orthonormal(start.T, basis[:0]), 0, 0
    for _ in range(_MAX_ROUNDS):
        image = apply(block.T).T
        if not images.size:
            images = np.empty((capacity, image.shape[1]), start.dtype)
        new = slice(size, size + len(block))
        size = new.stop
        basis[new], images[new] = block, image
        overlap = images[new, :n] @ basis[:size].T
        projected[new, :size] = overlap
        rounding[new] = np.square(4 * eps * overlap.astype(np.float64)).sum(axis=1)
        values, ritz = _ritz_pairs(projected[:size, :size], start.dtype, graded=refreshes > 0)
        remainder = images[new, :n] - overlap @ basis[:size]
        block = _orthonormal(remainder, basis[:size])[: n - size]
        coupling = (remainder @ block.T).astype(np.float64)
        residuals = np.linalg.norm(ritz[:k, new] @ coupling, axis=1)
        floor = max((100 * eps) ** 2, _RANGE) * values[0]
        allowed = tolerance * np.maximum(values[:k], floor)
        noise = np.sqrt(ritz[:k] ** 2 @ rounding[:size])
        if len(block) and (size < k or (residuals > np.maximum(allowed, noise)).any()):
            if size + len(block) > capacity:
                best = ritz[:keep]
                basis[:keep], images[:keep] = best @ basis[:size], best @ images[:size]
                rounding[:keep] = best**2 @ rounding[:size]
                projected[:keep, :keep], size = np.diag(values[:keep]), keep
        elif (noise > allowed).any() and refreshes < _MAX_REFRESHES:
            # Rounding in the large pairs drowns the small ones. Multiplying the Ritz vectors
            # afresh gives each an error in proportion to its own size.
            block, size, refreshes = ritz[: max(k, width)] @ basis[:size], 0, refreshes + 1
        else:
            found = ritz[: np.count_nonzero(values[:k] > floor)]
            vectors, image = found @ basis[:size], found @ images[:size]
            signs = _signs(vectors)
            return Eigenpairs(values[: len(found)], (signs * vectors).T, (signs * image).T)
    raise InputError(f"The top {k} eigenvectors did not converge. Ask for fewer dimensions.")


def fix_signs(vectors: np.ndarray) -> np.ndarray:
    """Make the largest entry of each column positive."""
    return vectors * _signs(vectors.T).T


def _ritz_pairs(
    projected: np.ndarray, dtype: DTypeLike, *, graded: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return falling eigenvalues, and vectors as rows. Only QR keeps small values accurate."""
    values, vectors = linalg.eigh(projected, driver="ev") if graded else np.linalg.eigh(projected)
    return values[::-1], np.ascontiguousarray(vectors.T[::-1], dtype)


def _signs(rows: np.ndarray) -> np.ndarray:
    return np.sign(np.take_along_axis(rows, np.abs(rows).argmax(axis=1)[:, None], axis=1))


def _orthonormal(block: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Return orthonormal rows that span what `block` adds to `basis`."""
    block = _whiten(block, relative=1e-15)
    block -= (block @ basis.T) @ basis
    return _whiten(block, absolute=0.25)  # a row that lost half its length was only rounding


def _whiten(block: np.ndarray, *, relative: float = 0, absolute: float = 0) -> np.ndarray:
    wide = block.astype(np.float64)
    strength, turn = np.linalg.eigh(dot_rows(wide, wide))
    kept = strength > max(absolute, relative * strength.max(initial=0))
    return ((turn[:, kept] / np.sqrt(strength[kept])).T @ wide).astype(block.dtype)
