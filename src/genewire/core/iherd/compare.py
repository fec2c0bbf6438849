"""From embeddings to distances, and from distances to early and late divergent genes."""

from collections.abc import Sequence

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.iherd.embed import Embedded, Settings

DIVERGENCE = ("early", "late", "none")

# Positions have length 1 and single precision, so a smaller distance is rounding.
_NOISE = 1e-4
# Communities without a tie are about 1.4 apart.
_FAR = 0.5


def procrustes(moving: np.ndarray, fixed: np.ndarray, stiffness: float) -> np.ndarray:
    """Return the orthogonal Q that minimises `|moving Q - fixed|^2 + stiffness |Q - I|^2`."""
    overlap = moving.T.astype(np.float64) @ fixed
    left, _, right = np.linalg.svd(overlap + stiffness * np.eye(len(overlap)))
    return (left @ right).astype(moving.dtype)


def aligned(
    run: Sequence[Embedded], comparison: Comparison, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Return the references' mean and the test group, as levels x genes x dimensions.

    Each reference is turned by one matrix, fitted to the test group at the level of genes.
    """
    positions = {
        group: np.stack([run[group].positions(level) for level in range(settings.levels + 1)])
        for group in comparison.groups
    }
    genes = positions[comparison.test][0]
    # A free fit would also undo the move of a whole module. In a shared frame, that move is real.
    stiffness = len(genes) if settings.joint else 1e-3
    for group in comparison.reference:
        positions[group] @= procrustes(positions[group][0], genes, stiffness)
    return comparison.sides(positions)


def distances(run: Sequence[Embedded], comparison: Comparison, settings: Settings) -> np.ndarray:
    """Return each gene's distance at each level, as levels x genes."""
    before, after = aligned(run, comparison, settings)
    found = np.linalg.norm(after - before, axis=2).astype(np.float64)
    return found * (found > _NOISE)


def divergence(fine: np.ndarray, coarse: np.ndarray, top: float, among: np.ndarray) -> np.ndarray:
    """Return positions in `DIVERGENCE`. Only the `top` share of `among` can be early or late."""
    least = np.quantile(fine[among], 1 - top) if among.any() else np.inf
    # Where only a few genes move, their neighbours would otherwise fill the share.
    divergent = (fine >= least) & (fine > fine.max() / 25)
    return np.select([divergent & (coarse >= _FAR), divergent], [0, 1], default=2)
