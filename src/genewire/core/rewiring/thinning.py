"""Thin counts as a lower expression level would: by whole molecules.

With UMIs a molecule is one count. Without, it is a lump of reads. Taking those away one by one
would equalise the means, but leave one side with fewer dropouts and so stronger correlations.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from genewire.core.expression import Expression
from genewire.core.rewiring.survey import Survey

# The gamma shape of the reads that one molecule gives.
_EVENNESS = 1.5
# With more counts than this for each molecule, they are reads. UMIs give 1.0 to 1.2.
_AMPLIFIED = 1.5


@dataclass(frozen=True)
class Thinning:
    """How to give all groups the lowest one's mean.

    Attributes
    ----------
    rates
        Groups x levels x columns, the share of molecules to keep.
    reads
        The typical number of counts for each molecule.
    lumps
        Groups x columns, the reads in a molecule. None if each count is a molecule.
    """

    rates: np.ndarray
    reads: float = 1
    lumps: np.ndarray | None = None

    @classmethod
    def of(
        cls, expression: Expression, survey: Survey, groups: np.ndarray, levels: np.ndarray
    ) -> Thinning:
        """Plan for the rows and columns that were surveyed."""
        rates, reads = survey.thinning_rates(), survey.reads_per_molecule()
        if reads <= _AMPLIFIED:
            return cls(rates)
        return cls(rates, reads)._with_lumps(expression, groups, levels, survey.lacking_zeros())

    def apply(
        self,
        block: sparse.csr_array,
        groups: np.ndarray,
        levels: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        """Thin a block in place, given each row's group and level."""
        thinned, groups, rates = self._entries(block, groups, levels)
        counts = block.data[thinned]
        if self.lumps is None:
            block.data[thinned] = rng.binomial(counts.astype(np.int64), rates)
            return
        lumps = self.lumps[groups, block.indices[thinned]]
        molecules, shape = _molecules(counts, lumps), _EVENNESS * lumps / (lumps - 0.99)
        n_kept = rng.binomial(molecules, rates)
        kept, lost = rng.gamma(shape * n_kept), rng.gamma(shape * (molecules - n_kept))
        block.data[thinned] = counts * kept / (kept + lost)

    def _with_lumps(
        self, expression: Expression, groups: np.ndarray, levels: np.ndarray, wanted: np.ndarray
    ) -> Thinning:
        """Find the lumps with which thinning makes the `wanted` zeros, as groups x columns.

        They come out small where one side was only sequenced less deeply. A gene with few zeros
        says little, and stays within about a doubling of the lump that suits its group.
        """
        doublings = np.arange(0, np.log2(16 * self.reads), 0.5)
        made = np.zeros((len(doublings), *wanted.shape))
        for part, block in expression.blocks():
            block = sparse.csr_array(block)
            thinned, own, rates = self._entries(block, groups[part], levels[part])
            counts, places = block.data[thinned], own * wanted.shape[1] + block.indices[thinned]
            for zeros, lump in zip(made, 2**doublings, strict=True):
                lost = (1 - rates) ** _molecules(counts, lump)
                zeros += np.bincount(places, lost, wanted.size).reshape(wanted.shape)
        usual = doublings[np.abs((made - wanted).sum(axis=2)).argmin(axis=0)]
        misfit = (made - wanted) ** 2 / (1 + made[-1] + np.abs(wanted))
        misfit += (doublings[:, None] - usual)[..., None] ** 2
        return replace(self, lumps=2 ** doublings[misfit.argmin(axis=0)])

    def _entries(
        self, block: sparse.csr_array, groups: np.ndarray, levels: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Mark the stored entries that are thinned, and return their groups and rates."""
        lengths = np.diff(block.indptr)
        groups = np.repeat(groups, lengths)
        rates = self.rates[groups, np.repeat(levels, lengths), block.indices]
        thinned = (rates < 1) & (block.data > 0)
        return thinned, groups[thinned], rates[thinned]


def _molecules(counts: np.ndarray, lumps: np.ndarray | float) -> np.ndarray:
    return np.maximum(np.rint(counts / lumps), 1).astype(np.int64)
