"""How the rows of one comparison are weighted, fitted and exchanged."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError
from genewire.core.rewiring.codes import count, cross, recode
from genewire.core.rewiring.traits import are_traits, lean_to_test, unit_means
from genewire.core.significance.design import Design

# Up to this many independent rows are exchanged one by one.
FEW_ROWS = 256
# A fit of its own needs this many rows for each coefficient.
_ROWS_PER_TERM = 10
# A sample's composition is shrunk by this many rows, so that no lone cell gets a huge weight.
_PRIOR_ROWS = 10
# A stratum is thinned apart from the others if each group has this many rows in it.
_ROWS_IN_LEVEL = 20
# Rows are thinned up to this many times, while that makes no more than this many in all.
_THINNINGS, _THINNED_ROWS = 4, 24_000


@dataclass(frozen=True)
class Rows:
    """What is known of each row, as codes from 0.

    Attributes
    ----------
    groups
        The condition.
    samples
        The donor, or None if rows are independent.
    strata
        The combination of categorical covariates.
    fixed
        The combination of those that no sample cuts across. Permutations stay within it.
    covariates
        Rows x terms to regress out: numeric covariates, and indicators of categorical ones.
    """

    groups: np.ndarray
    samples: np.ndarray | None
    strata: np.ndarray
    fixed: np.ndarray
    covariates: np.ndarray


@dataclass(frozen=True)
class Layout:
    """The plan for one comparison's rows.

    Attributes
    ----------
    design
        The exchangeable units. Very many samples or rows are dealt at random into fewer.
    kind
        The design before any dealing.
    groups
        Each row's group, from 0.
    pieces
        Each row's piece: rows that share a unit and a fit.
    fits
        Each row's fit: rows that share regression coefficients.
    levels
        Each row's level: rows among which the groups' counts are equalised.
    weights
        Row weights that give both sides one composition.
    covariates
        Rows x terms to regress out, with an intercept for each group.
    traits
        Units x terms: the covariates that describe samples more than rows, such as batch or age.
        A fit within a sample cannot see them, so they are taken out of the contrast.
    thinnings
        How many thinned copies of the rows may be averaged.
    shrinkage
        The factor by which each row is drawn in to its fit. It is 1 unless the row is aberrant.
    """

    design: Design
    kind: str
    groups: np.ndarray
    pieces: np.ndarray
    fits: np.ndarray
    levels: np.ndarray
    weights: np.ndarray
    covariates: np.ndarray
    traits: np.ndarray
    thinnings: int
    shrinkage: np.ndarray

    @classmethod
    def of(
        cls, rows: Rows, comparison: Comparison, max_units: int, rng: np.random.Generator
    ) -> Layout:
        """Plan for rows that all take part in the comparison."""
        n, groups = len(rows.groups), recode(rows.groups)
        few = n <= FEW_ROWS
        samples = np.arange(n) if rows.samples is None else rows.samples
        design = Design.of(rows.groups, comparison, rows.samples, rows.fixed)
        kind, own = design.kind, design.units

        terms = 3 + rows.covariates.shape[1]
        large = np.median(np.bincount(own)) >= max(2 * _ROWS_PER_TERM, 3 * terms)
        separate = np.bincount(groups).min() >= _ROWS_PER_TERM * terms
        fits = own if large else groups if separate else np.zeros(n, int)
        covariates = np.column_stack([np.eye(count(groups))[groups], rows.covariates])
        if n - np.linalg.matrix_rank(covariates[:10_000]) < 6:
            raise InputError(f"{n} observations are too few for these covariates. Drop some.")
        test = rows.groups == comparison.test
        weights = _balance(rows.strata, test, own if large else groups)
        levels = np.zeros(n, int) if few else _levels(rows.strata, groups)
        of_samples = rows.covariates[:, are_traits(rows.covariates, own, weights)]
        if not few and count(own) > max_units:
            leaning = lean_to_test(of_samples, rows.fixed, test)
            batches = _deal(samples, groups, rows.fixed, leaning, max_units / count(own), rng)
            design = Design.of(rows.groups, comparison, batches, rows.fixed)
        pieces, traits = cross(design.units, fits), unit_means(of_samples, design.units, weights)
        by_row = groups, pieces, fits, levels, weights, covariates
        thinnings = _thinnings(kind, groups, rows.strata)
        layout = cls(design, kind, *by_row, traits, thinnings, np.ones(n))
        if layout.free_contrasts().shape[0] < 2 or not layout.tells(design.observed):
            raise InputError(
                f"In {comparison.name!r} the samples are too few, or too alike in condition and "
                "covariates, to tell their effects apart. Drop a covariate that describes samples."
            )
        return layout

    def free_contrasts(self, scale: np.ndarray | float = 1) -> np.ndarray:
        """Return orthonormal contrasts of the scaled units, free of donors, strata and traits."""
        pools = [np.isin(self.design.movers, pool) for pool in self.design.pools]
        return linalg.null_space(np.vstack([*pools, self.traits.T]) * scale, rcond=1e-9).T

    def tells(self, splits: np.ndarray) -> np.ndarray:
        """Mark the splits that the traits do not explain entirely."""
        return np.linalg.norm(splits @ self.free_contrasts().T, axis=-1) > 1e-6


def _levels(strata: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Merge the strata with few rows in some group, whose means would mostly be noise."""
    sizes = _table(groups, strata)
    small = np.any((sizes > 0) & (sizes < _ROWS_IN_LEVEL), axis=0)
    return recode(np.where(small[strata], -1, strata))


def _thinnings(kind: str, groups: np.ndarray, strata: np.ndarray) -> int:
    """Average several thinnings where a permutation test can bear it.

    That takes chance out of the result, but leaves the thinned side less noisy than the other.
    Only pairs, and sides of one size, keep their error rate under unequal noise.
    """
    if count(groups) > 2:
        return 1
    surplus = np.abs(np.subtract(*_table(groups, strata))).sum() / len(groups)
    even = kind == "paired" or (kind == "independent" and surplus <= 0.03)
    return int(np.clip(_THINNED_ROWS // len(groups), 1, _THINNINGS)) if even else 1


def _deal(
    samples: np.ndarray,
    groups: np.ndarray,
    fixed: np.ndarray,
    leaning: np.ndarray,
    share: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Deal samples of like groups and fixed stratum into `share` times as many batches.

    Random batches of exchangeable samples are exchangeable, and cost far less to permute. If traits
    lean to one side, like samples go together, or each batch would hold its side's mean traits.
    """
    seen = np.zeros((count(samples), count(groups)), int)
    seen[samples, groups] = 1
    first = np.unique(samples, return_index=True)[1]
    kinds = fixed[first]
    for column in seen.T:
        kinds = cross(kinds, column)
    batches, taken = np.empty(len(first), int), 0
    least = 2 if fixed.any() else 4
    for kind in range(count(kinds)):
        members = rng.permutation(np.flatnonzero(kinds == kind))
        n_batches = min(len(members), max(least, round(share * len(members))))
        places = np.arange(len(members)) % n_batches
        if leaning.any():
            members, places = members[np.argsort(leaning[first][members])], np.sort(places)
        batches[members] = taken + places
        taken += n_batches
    return batches[samples]


def _balance(strata: np.ndarray, test: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Weigh rows so that each unit nearly, and each side exactly, has one mix of strata."""
    sides = test.astype(int)
    counts = _table(sides, strata)
    target = counts.prod(axis=0) / counts.sum(axis=0)  # the mix that can be compared best
    target /= target.sum()
    usual = _table(units, strata) + _PRIOR_ROWS * counts.sum(axis=0) / len(strata)
    weights = (target * usual.sum(axis=1, keepdims=True) / usual)[units, strata]
    mass = _table(sides, strata, weights)
    return weights * (target * counts.sum(axis=1, keepdims=True) / mass)[sides, strata]


def _table(first: np.ndarray, second: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    shape = count(first), count(second)
    return np.bincount(first * shape[1] + second, weights, np.prod(shape)).reshape(shape) * 1.0
