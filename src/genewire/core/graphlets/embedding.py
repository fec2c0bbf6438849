"""The Laplacian eigenmap (Belkin and Niyogi 2003) of any operator."""

import numpy as np

from genewire.core.graphlets.eigen import lowest_eigenpairs
from genewire.core.graphlets.operators import Operator
from genewire.core.spectral import fix_signs


def eigenmap(operator: Operator, dim: int) -> tuple[np.ndarray, np.ndarray]:
    """Return coordinates for the largest component, NaN elsewhere, and their eigenvalues.

    Eigenvectors give no distance between components, so only one can be drawn.
    """
    largest = operator.component == 0
    if not largest.any():
        return np.full((len(largest), dim), np.nan), np.empty(0)
    laplacian = operator.laplacian(largest)
    values, vectors = lowest_eigenpairs(laplacian, dim)
    coordinates = np.full((len(largest), len(values)), np.nan)
    coordinates[laplacian.positions] = fix_signs(vectors / laplacian.null[:, None])
    return coordinates, values
