"""Give groups of single cells one depth and level, as either changes their skeletons."""

import numpy as np
from scipy import sparse

from genewire.core.expression import Expression
from genewire.core.rewiring.survey import Survey
from genewire.core.rewiring.thinning import Thinning

_TOTAL = 1e4


def equalised(counts: Expression, groups: np.ndarray, used: np.ndarray, seed: int) -> Expression:
    """Thin all genes to the lowest group's mean, and return the `used` ones, log-normalised."""
    groups, levels = np.unique(groups, return_inverse=True)[1], np.zeros(len(groups), int)
    thinning = Thinning.of(counts, Survey.of(counts, groups, levels, counts=True), groups, levels)
    rng, blocks = np.random.default_rng(seed), []
    for part, block in counts.blocks():
        block = block.sorted_indices()
        thinning.apply(block, groups[part], levels[part], rng)
        factors = _TOTAL / np.maximum(block.sum(axis=1), 1)
        blocks.append((sparse.diags_array(factors) @ block[:, used]).log1p())
    return Expression.of(sparse.vstack(blocks, format="csr"))
