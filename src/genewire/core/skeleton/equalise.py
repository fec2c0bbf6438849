"""Give groups of single cells one depth and level, as either changes their skeletons."""

import numpy as np
from scipy import sparse

from genewire.core.expression import Expression, log_normalised
from genewire.core.rewiring.codes import recode
from genewire.core.rewiring.survey import Survey
from genewire.core.rewiring.thinning import Thinning


def equalised(counts: Expression, groups: np.ndarray, used: np.ndarray, seed: int) -> Expression:
    """Thin all genes to the lowest group's mean, and return the `used` ones, log-normalised."""
    groups, levels = recode(groups), np.zeros(len(groups), int)
    thinning = Thinning.of(counts, Survey.of(counts, groups, levels, counts=True), groups, levels)
    rng, blocks = np.random.default_rng(seed), []
    for part, block in counts.blocks():
        block = block.sorted_indices()
        thinning.apply(block, groups[part], levels[part], rng)
        blocks.append(log_normalised(block)[:, used])
    return Expression.of(sparse.vstack(blocks, format="csr"))
