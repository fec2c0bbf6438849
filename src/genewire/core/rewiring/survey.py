"""The first pass over the data: each gene's detection, mean and spread."""

from __future__ import annotations

from dataclasses import dataclass

import numba
import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.errors import InputError
from genewire.core.expression import Expression, are_counts

MIN_DETECTED = 0.05
# No logarithm of a measurement is as large, so such values are intensities or CPM.
_LARGEST_LOG = 50


class NotCountsError(InputError):
    """Somewhere the matrix holds a value that is not a count."""


@dataclass(frozen=True)
class Survey:
    """Totals as groups x levels x genes. `sizes` has one column in place of the genes."""

    sizes: np.ndarray
    detected: np.ndarray
    sums: np.ndarray
    squares: np.ndarray

    @classmethod
    def of(
        cls, expression: Expression, groups: np.ndarray, levels: np.ndarray, *, counts: bool
    ) -> Survey:
        """Read the matrix once."""
        shape = groups.max() + 1, levels.max() + 1
        classes = np.ravel_multi_index((groups, levels), shape)
        totals = np.zeros((3, np.prod(shape), expression.shape[1]))
        for part, block in expression.blocks():
            block = sparse.csr_array(block)
            if counts and not are_counts(block.data):
                raise NotCountsError("The matrix does not hold raw counts.")
            _add_totals(
                block.indptr, block.indices, block.data.astype(float), classes[part], totals
            )
        sizes = np.bincount(classes, minlength=np.prod(shape)).reshape(*shape, 1)
        return cls(sizes, *totals.reshape(3, *shape, -1))

    @property
    def incomplete(self) -> np.ndarray:
        """Whether each gene has a missing or infinite value."""
        return ~np.isfinite(self.squares.sum(axis=(0, 1)))

    @property
    def group_means(self) -> np.ndarray:
        """Groups x genes."""
        return self.sums.sum(axis=1) / self.sizes.sum(axis=1)

    @property
    def constant(self) -> np.ndarray:
        """Whether each gene is constant in some group."""
        squares = self.squares.sum(axis=1) / self.sizes.sum(axis=1)
        with np.errstate(invalid="ignore"):
            return (squares - self.group_means**2 <= 1e-12 * squares).any(axis=0)

    def best_genes(self, names: pd.Index, limit: int, *, counts: bool) -> np.ndarray:
        """Choose, blind to the labels, the most often detected genes, or the most variable."""
        n = self.sizes.sum()
        detected, sums, squares = (
            t.sum(axis=(0, 1)) for t in (self.detected, self.sums, self.squares)
        )
        usable = np.flatnonzero(~self.incomplete & (detected >= MIN_DETECTED * n))
        merit = (sums, detected) if counts else (squares - np.nan_to_num(sums) ** 2 / n,)
        keys = (names.to_numpy(dtype=str)[usable], *(-key[usable] for key in merit))
        return usable[np.lexsort(keys)[:limit]]

    def take(self, genes: np.ndarray) -> Survey:
        """Keep some genes."""
        totals = self.detected, self.sums, self.squares
        return Survey(self.sizes, *(total[..., genes] for total in totals))

    @property
    def zero_share(self) -> float:
        """The share of the values that are zero."""
        return 1 - self.detected.sum(axis=(0, 1)).mean() / self.sizes.sum()

    def thinning_rates(self) -> np.ndarray:
        """Return the share of counts to keep, so that all groups have the lowest one's mean."""
        means = self.sums / np.maximum(self.sizes, 1)
        return np.divide(self._of_lowest(self.sums), means, np.ones_like(means), where=means > 0)

    def lacking_zeros(self) -> np.ndarray:
        """Return groups x genes: how many more zeros a group needs to be like the lowest one."""
        return (self.detected - self._of_lowest(self.detected) * self.sizes).sum(axis=1)

    def reads_per_molecule(self) -> float:
        """Compare the means of often undetected genes with those that their zeros imply.

        Genes that vary between cells raise the ratio, so the lower quartile is taken. Bulk samples
        have too few such genes, and give 1.
        """
        means, shares = (t.sum(axis=(0, 1)) / self.sizes.sum() for t in (self.sums, self.detected))
        seen = shares >= MIN_DETECTED
        patchy = seen & (shares < 0.9)
        if patchy.sum() <= 0.1 * seen.sum():
            return 1.0
        return float(np.quantile(means[patchy] / -np.log1p(-shares[patchy]), 0.25))

    def _of_lowest(self, totals: np.ndarray) -> np.ndarray:
        """Return levels x genes: a total for each row, in the group with the lowest mean."""
        sizes = np.maximum(self.sizes, 1)
        lowest = np.where(self.sizes > 0, self.sums / sizes, np.inf).argmin(axis=0)
        return np.take_along_axis(totals / sizes, lowest[None], axis=0)[0]

    def log2_fold_change(self, test: int, *, counts: bool) -> np.ndarray:
        """Compare the test group's expression with the others'. Logs keep their own base."""
        sums, sizes = self.sums.sum(axis=1), self.sizes.sum(axis=1)
        before, after = np.delete(sums, test, axis=0).sum(axis=0), sums[test]
        if not counts:
            before, after = before / (sizes.sum() - sizes[test]), after / sizes[test]
            linear = np.nanmin([before, after]) >= 0 and np.nanmax([before, after]) > _LARGEST_LOG
            return np.log2((after + 0.5) / (before + 0.5)) if linear else after - before
        ratios = np.log2((after + 0.5) / (before + 0.5))
        # The typical abundant gene sets the scale, as a few induced ones would shift the total.
        abundance = before + after
        return ratios - np.median(ratios[abundance >= np.median(abundance[abundance > 0])])


@numba.njit(cache=True, nogil=True)
def _add_totals(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    classes: np.ndarray,
    totals: np.ndarray,
) -> None:
    for row, at in enumerate(classes):
        for entry in range(indptr[row], indptr[row + 1]):
            gene, value = indices[entry], values[entry]
            totals[0, at, gene] += value != 0
            totals[1, at, gene] += value
            totals[2, at, gene] += value * value
