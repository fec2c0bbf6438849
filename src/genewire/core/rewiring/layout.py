"""How the rows of one comparison are weighted, fitted and exchanged."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError
from genewire.core.significance.design import Design

# Up to this many independent rows are exchanged one by one.
FEW_ROWS = 256
# A fit of its own needs this many rows for each coefficient.
_ROWS_PER_TERM = 10
# A sample's composition is shrunk by this many rows, so that no lone cell gets a huge weight.
_PRIOR_ROWS = 10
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
    covariates
        Rows x terms to regress out: numeric covariates, and indicators of categorical ones.
    """

    groups: np.ndarray
    samples: np.ndarray | None
    strata: np.ndarray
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
    thinnings
        How many thinned copies of the rows may be averaged.
    """

    design: Design
    kind: str
    groups: np.ndarray
    pieces: np.ndarray
    fits: np.ndarray
    levels: np.ndarray
    weights: np.ndarray
    covariates: np.ndarray
    thinnings: int

    @classmethod
    def of(
        cls, rows: Rows, comparison: Comparison, max_units: int, rng: np.random.Generator
    ) -> Layout:
        """Plan for rows that all take part in the comparison."""
        n, groups = len(rows.groups), _recode(rows.groups)
        few = n <= FEW_ROWS
        samples = np.arange(n) if rows.samples is None else rows.samples
        # Strata restrict the permutations, unless samples cut across them.
        whole = _count(_cross(samples, rows.strata)) == _count(samples)
        fixed = rows.strata if whole else np.zeros(n, int)
        design = Design.of(rows.groups, comparison, rows.samples, fixed)
        kind, own = design.kind, design.units

        terms = 3 + rows.covariates.shape[1]
        large = np.median(np.bincount(own)) >= max(2 * _ROWS_PER_TERM, 3 * terms)
        separate = np.bincount(groups).min() >= _ROWS_PER_TERM * terms
        fits = own if large else groups if separate else np.zeros(n, int)
        if not few and _count(own) > max_units:
            batches = _deal(samples, groups, fixed, max_units / _count(own), rng)
            design = Design.of(rows.groups, comparison, batches, fixed)
        covariates = np.column_stack([np.eye(_count(groups))[groups], rows.covariates])
        if n - np.linalg.matrix_rank(covariates[:10_000]) < 6:
            raise InputError(f"{n} observations are too few for these covariates. Drop some.")
        test = rows.groups == comparison.test
        weights = _balance(rows.strata, test, own if large else groups)
        levels = np.zeros(n, int) if few else rows.strata
        pieces = _cross(design.units, fits)
        thinnings = _thinnings(kind, groups, rows.strata)
        return cls(design, kind, groups, pieces, fits, levels, weights, covariates, thinnings)


def _thinnings(kind: str, groups: np.ndarray, strata: np.ndarray) -> int:
    """Average several thinnings where a permutation test can bear it.

    That takes chance out of the result, but leaves the thinned side less noisy than the other.
    Only pairs, and sides of one size, keep their error rate under unequal noise.
    """
    if _count(groups) > 2:
        return 1
    surplus = np.abs(np.subtract(*_table(groups, strata))).sum() / len(groups)
    even = kind == "paired" or (kind == "independent" and surplus <= 0.03)
    return int(np.clip(_THINNED_ROWS // len(groups), 1, _THINNINGS)) if even else 1


def _deal(
    samples: np.ndarray,
    groups: np.ndarray,
    fixed: np.ndarray,
    share: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Deal samples of like groups and fixed stratum into `share` times as many batches.

    Random batches of exchangeable samples are exchangeable, and cost far less to permute.
    """
    seen = np.zeros((_count(samples), _count(groups)), int)
    seen[samples, groups] = 1
    first = np.unique(samples, return_index=True)[1]
    kinds = fixed[first]
    for column in seen.T:
        kinds = _cross(kinds, column)
    batches, taken = np.empty(len(first), int), 0
    least = 2 if fixed.any() else 4
    for kind in range(_count(kinds)):
        members = rng.permutation(np.flatnonzero(kinds == kind))
        count = min(len(members), max(least, round(share * len(members))))
        batches[members] = taken + np.arange(len(members)) % count
        taken += count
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
    shape = _count(first), _count(second)
    return np.bincount(first * shape[1] + second, weights, np.prod(shape)).reshape(shape) * 1.0


def _count(codes: np.ndarray) -> int:
    return int(codes.max()) + 1


def _recode(codes: np.ndarray) -> np.ndarray:
    return np.unique(codes, return_inverse=True)[1]


def _cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return _recode(first.astype(np.int64) * _count(second) + second)
