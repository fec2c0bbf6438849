"""Rows that share cells, as metacells do, and so are alike even in pure noise.

Noise with the same overlap is not enough of a baseline. Metacells join cells that are near in some
principal components, which magnifies whatever chance put there. Decorrelating the rows undoes that.
"""

import numpy as np
from scipy import sparse

from genewire.core.geometry.graphs import components
from genewire.core.memory import require_memory
from genewire.core.skeleton.weights import to_scores

# As a share of a row's cells. Directions with less variance mostly hold the logarithm's bend.
_RIDGE = 0.03


class Overlap:
    """The dependence between one group's rows, from their rows x cells membership."""

    def __init__(self, membership: sparse.csr_array, method: str):
        self.membership = membership[:, np.unique(membership.indices)].astype(np.float64)
        self.method = method
        shared = self.membership @ self.membership.T
        self.blocks = [(rows, _inverse_root(shared[rows][:, rows])) for rows in components(shared)]
        self.level = self._whitened(np.ones(shared.shape[0]))
        self.level /= np.linalg.norm(self.level)

    def decorrelated(self, scores: np.ndarray) -> np.ndarray:
        """Return the scores of rows that are nearly independent, with each gene's level removed."""
        rows = self._whitened(scores)
        return to_scores(rows - np.outer(self.level, self.level @ rows), self.method)

    def shuffled(self, ordered: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Deal each gene's sorted scores to the rows, as sums of random cells rank them."""
        dealt = np.empty_like(ordered)
        for gene in range(ordered.shape[1]):
            sums = self.membership @ rng.standard_normal(self.membership.shape[1])
            dealt[np.argsort(sums), gene] = ordered[:, gene]
        return dealt

    def _whitened(self, values: np.ndarray) -> np.ndarray:
        whitened = np.empty(values.shape)
        for rows, root in self.blocks:
            whitened[rows] = root @ values[rows]
        return whitened


def _inverse_root(shared: sparse.csr_array) -> np.ndarray:
    n, remedy = shared.shape[0], "Pass density=, or make fewer with target_metacells=."
    require_memory(32.0 * n**2, f"The noise floor of {n:,} overlapping metacells", remedy)
    values, vectors = np.linalg.eigh(shared.toarray())
    return vectors / np.sqrt(values + _RIDGE * values.mean()) @ vectors.T
