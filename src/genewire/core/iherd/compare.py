"""From embeddings to distances, and from distances to early and late divergent genes."""

from collections.abc import Sequence

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.iherd.embed import Embedded

DIVERGENCE = ("early", "late", "none")

# Positions have length 1 and single precision, so a smaller distance is rounding.
_NOISE = 1e-4
# Communities without a tie are about 1.4 apart.
_FAR = 0.5


def procrustes(moving: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """Return the orthogonal Q that brings `moving @ Q` closest to `fixed`."""
    overlap = moving.T.astype(np.float64) @ fixed
    # Directions that few genes span are left alone, or a fit would absorb those genes' change.
    left, _, right = np.linalg.svd(overlap + np.eye(len(overlap)))
    return (left @ right).astype(moving.dtype)


def aligned(run: Sequence[Embedded], comparison: Comparison, levels: int) -> tuple[np.ndarray, ...]:
    """Return the references' mean and the test group, as levels x genes x dimensions.

    Each reference is turned by one matrix, fitted to the test group at the level of genes.
    """
    positions = {
        group: np.stack([run[group].positions(level) for level in range(levels + 1)])
        for group in comparison.groups
    }
    for group in comparison.reference:
        positions[group] @= procrustes(positions[group][0], positions[comparison.test][0])
    return comparison.sides(positions)


def distances(run: Sequence[Embedded], comparison: Comparison, levels: int) -> np.ndarray:
    """Return each gene's distance at each level, as levels x genes."""
    before, after = aligned(run, comparison, levels)
    found = np.linalg.norm(after - before, axis=2).astype(np.float64)
    return found * (found > _NOISE)


def divergence(fine: np.ndarray, coarse: np.ndarray, top: float) -> np.ndarray:
    """Return positions in `DIVERGENCE`. Only the `top` share of genes can be early or late."""
    # Where only a few genes move, their neighbours would otherwise fill the share.
    divergent = (fine >= np.quantile(fine, 1 - top)) & (fine > fine.max() / 10)
    return np.select([divergent & (coarse >= _FAR), divergent], [0, 1], default=2)
