"""Make rows exchangeable between groups that differ in genes' means and spreads, not in wiring.

Centring each group, as the paper does, ties its rows together: they sum to zero. Both sides of
a permuted split inherit that tie and look too much alike, so small groups give false calls.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from genewire.core.significance.design import Design
from genewire.core.skeleton.weights import absolute_cosines, to_scores, to_weights
from genewire.core.tiles import dot_rows

# Samples with this many rows have wiring of their own, as a donor's cells do.
_ROWS_IN_SAMPLE = 3
# From this many rows in a unit on, adding up the units' products beats multiplying rows afresh.
_ROWS_TO_SUM = 50
# Up to this ratio of the sides' mean sample sizes, the noise grows by at most 2%.
_UNEVEN = 1.5


@dataclass(frozen=True)
class Exchangeable:
    """Rows that may change sides, and their groups. A row that was used up has group -1."""

    rows: np.ndarray
    groups: np.ndarray
    method: str

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """Return the weights among some rows."""
        side = self.rows[rows]
        return to_weights(to_scores(side, self.method) if _is_binned(self.method) else side)

    def by_split(self, design: Design) -> Callable[[np.ndarray], list[np.ndarray]]:
        """Return a function from a split of the units to the weights of its two sides."""
        n_units = len(design.observed)
        if _is_binned(self.method) or len(self.rows) < _ROWS_TO_SUM * n_units:
            return lambda split: [self.weights(rows) for rows in design.row_sides(split)]
        parts = (self.rows[design.units == unit].T for unit in range(n_units))
        products = np.array([dot_rows(part, part) for part in parts])
        return lambda split: [absolute_cosines(products[s].sum(axis=0)) for s in (~split, split)]


def exchangeable(
    values: np.ndarray,
    groups: np.ndarray,
    samples: np.ndarray | None,
    oddness: np.ndarray,
    method: str,
) -> Exchangeable:
    """Take each gene's level and spread out of each group, and its level out of large samples.

    The rows' `oddness` decides which are used up. If all sets share it, they share their splits.
    """
    by_group = _blocks(groups)
    by_sample = [] if samples is None else _blocks(samples * (groups.max() + 1) + groups)
    large_samples = bool(by_sample) and np.median([len(b) for b in by_sample]) >= _ROWS_IN_SAMPLE
    rows, groups = np.empty_like(values), groups.copy()
    if _is_binned(method):
        from scipy.stats import rankdata

        for at, block in enumerate(by_sample if large_samples else by_group):
            # The small term keeps equal ranks in different blocks from tying, zeros aside.
            rows[block] = (rankdata(values[block], "min", axis=0) - 1) / (len(block) + 1e-9 * at)
        return Exchangeable(rows, groups, method)
    for block in by_group:
        rows[block] = to_scores(values[block], method)
    if large_samples:
        for block in by_sample:
            rows[block] -= rows[block].mean(axis=0)
        return Exchangeable(rows, groups, method)
    for block, anchor in zip(by_group, _anchors(oddness, by_group, samples), strict=True):
        # A reflection turns s centred rows into s - 1 uncorrelated ones with the same products.
        rows[block] -= rows[anchor] / (1 + np.sqrt(len(block)))
        groups[anchor] = -1
    return Exchangeable(rows, groups, method)


def evenly_sized(design: Design, rng: np.random.Generator) -> np.ndarray:
    """Choose rows so that the samples of one side are not much larger than those of the other.

    A side of small samples is noisier than any permuted side, which would look like a change.
    """
    sizes, test = np.bincount(design.units), design.observed
    smaller, larger = sorted([sizes[test].mean(), sizes[~test].mean()])
    if larger <= _UNEVEN * smaller:
        return np.arange(len(design.units))
    limits = sizes.copy()
    for pool, side in product(design.pools, (test, ~test)):
        own, other = (np.flatnonzero(np.isin(design.movers, pool) & s) for s in (side, ~side))
        if len(own) and len(other):  # each sample meets the one of its rank on the other side
            ranks = (np.arange(len(own)) + 0.5) / len(own)
            limits[own[np.argsort(sizes[own], kind="stable")]] = np.quantile(sizes[other], ranks)
    kept = zip(_blocks(design.units), np.maximum(limits, _ROWS_IN_SAMPLE), strict=True)
    return np.sort(np.concatenate([rng.permutation(rows)[:limit] for rows, limit in kept]))


def _anchors(
    oddness: np.ndarray, blocks: list[np.ndarray], samples: np.ndarray | None
) -> list[int]:
    """Pick the row of each group to use up: no outlier, and of one sample if samples are paired."""
    anchors: list[int] = []
    for block in blocks:
        paired = block[:0] if samples is None else block[np.isin(samples[block], samples[anchors])]
        choice = paired if len(paired) else block
        anchors.append(choice[np.argsort(oddness[choice])[len(choice) // 2]])
    return anchors


def _blocks(codes: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def _is_binned(method: str) -> bool:
    return method == "mutual_information"
