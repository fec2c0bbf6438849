"""What groups' modules share: the consensus overlap, and the agreement of two partitions."""

import numpy as np
import pandas as pd

from genewire.core.significance.pvalues import adjust

_QUANTILE = 0.95
_SAMPLED_ROWS = 2000


class Consensus:
    """The least overlap in any group, after raising each to the highest 95th percentile."""

    def __init__(self) -> None:
        self.overlap = np.empty((0, 0), np.float32)
        self._level = 0.0

    def add(self, overlap: np.ndarray) -> None:
        """Take in one group's overlap."""
        rows = np.arange(0, len(overlap), 1 + len(overlap) // _SAMPLED_ROWS)
        level = float(np.quantile(overlap[rows][rows[:, None] != range(len(overlap))], _QUANTILE))
        if not self.overlap.size:
            self.overlap, self._level = overlap.copy(), level
            return
        highest = max(level, self._level)
        self.overlap **= _power(self._level, highest)
        self._level, power = highest, _power(level, highest)
        for least, row in zip(self.overlap, overlap, strict=True):
            np.minimum(least, row**power, out=least)


def _power(level: float, target: float) -> float:
    return float(np.log(target) / np.log(level)) if 0 < level < target < 1 else 1.0


def agreement(first: pd.Categorical, second: pd.Categorical) -> pd.DataFrame:
    """Count the genes that each pair of modules shares, with a one-sided Fisher test."""
    from scipy.stats import hypergeom

    shared = np.zeros((len(first.categories), len(second.categories)), int)
    np.add.at(shared, (first.codes, second.codes), 1)
    pval = hypergeom.sf(shared - 1, len(first), shared.sum(axis=1)[:, None], shared.sum(axis=0))
    pval = np.maximum(pval.ravel(), np.finfo(float).tiny)
    pairs = pd.MultiIndex.from_product(
        [first.categories, second.categories], names=["module", "other_module"]
    )
    return pairs.to_frame(index=False).assign(shared=shared.ravel(), pval=pval, padj=adjust(pval))
