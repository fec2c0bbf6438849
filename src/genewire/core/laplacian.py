"""The graph Laplacian, its inverse and effective resistance."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import lapack

from genewire.core.errors import InputError
from genewire.core.memory import require_square
from genewire.core.network import component_labels, from_matrix
from genewire.core.tiles import fill_symmetric


def laplacian(weights: Any) -> Any:
    """Return `D - W` for symmetric weights, dense or sparse as given. Self-loops cancel."""
    degrees = np.asarray(weights.sum(axis=1, dtype=np.float64)).ravel()
    if sparse.issparse(weights):
        return sparse.csr_array(sparse.diags_array(degrees) - weights)
    matrix = np.negative(weights, dtype=np.float64)
    matrix[np.diag_indices_from(matrix)] += degrees
    return matrix


def laplacian_pinv(weights: Any) -> np.ndarray:
    """Return the pseudoinverse of a connected graph's Laplacian.

    Adding a constant makes the Laplacian invertible, which is faster than `pinv` and has no
    cut-off to tune. The constant's share is subtracted afterwards.
    """
    n = weights.shape[0]
    require_square(n, 16, "The inverse Laplacian")
    if component_labels([from_matrix(weights, pd.RangeIndex(n))]).any():
        raise InputError("The network must be connected. Use its largest connected part.")
    matrix = laplacian(weights)
    matrix = matrix.toarray() if sparse.issparse(matrix) else matrix
    scale = matrix.trace() / n or 1.0
    matrix += scale / n
    factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise InputError("The network has negative weights, or parts joined only by rounding.")
    upper = lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T
    return fill_symmetric(n, lambda rows, cols: upper[rows, cols] - 1 / (scale * n), np.float64)


def resistances(pinv: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the effective resistance between each pair of nodes."""
    return pinv[first, first] + pinv[second, second] - 2 * pinv[first, second]
