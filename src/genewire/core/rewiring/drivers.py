"""The default score: three views of a gene's changed edges, with bystanders told from drivers.

- *pattern*: the gene's correlations with the main programmes (principal components) change.
- *strength*: they change along the gene's own usual pattern, as when it loosens from its module.
- *row*: its correlations with single genes change, which also sees what the programmes miss.

Each is a ratio of the change between the sides to the variation within them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from genewire.core.rewiring.influence import PRIOR_UNITS, Edges, Influence
from genewire.core.rewiring.moments import Moments
from genewire.core.spectral import random_start, top_eigenpairs
from genewire.core.tiles import dot_rows

_PROGRAMMES = 30
# The share of the error rate that pattern, strength and row each get.
_SHARES = np.array([0.65, 0.33, 0.02])
# A gene is a driver above this score. Those close to the largest of a round are taken with it.
_DRIVER, _CLOSE = 3.0, 0.8


class Programmes(NamedTuple):
    """The principal components of all units, which are blind to the labels.

    Attributes
    ----------
    weights
        Genes x programmes, to turn a gene's edges into its pattern.
    loadings
        Genes x programmes, each gene's usual pattern.
    """

    weights: np.ndarray
    loadings: np.ndarray

    @classmethod
    def of(cls, moments: Moments) -> Programmes:
        """Decompose the pooled correlation matrix."""
        n = len(moments.varies)
        k = min(_PROGRAMMES + 1, n)
        start = random_start(np.arange(n), k + 8, np.float32)
        values, vectors, _ = top_eigenpairs(moments.pooled_dot, start, k, 1e-2)
        signal = 1 - 0.9 * values[-1] / values  # the last stands for noise, and weighs little
        parts = vectors * signal / np.sqrt(values), vectors * signal * np.sqrt(values)
        return cls(*(np.ascontiguousarray(part, np.float32) for part in parts))


class Summary(NamedTuple):
    """One gene's edges, reduced to what the score of any split needs."""

    patterns: np.ndarray
    strength: np.ndarray
    pattern_sums: np.ndarray
    row_sums: np.ndarray


def summarise(gene: int, edges: Edges, influence: Influence, programmes: Programmes) -> Summary:
    """Reduce one gene's edges."""
    by_unit = edges.influence @ programmes.weights
    # Each unit is held against the usual pattern of the others. With its own noise in that
    # pattern, the noisier side would seem the stronger.
    own_part = by_unit * influence.moments.pooling[:, None]
    strength = influence.whiten @ (by_unit * (programmes.loadings[gene] - own_part)).sum(axis=1)
    patterns, rows = influence.whiten @ by_unit, edges.scores / np.sqrt(edges.variance)
    sums = (_sums(part, influence.contrasts) for part in (patterns, rows))
    return Summary(patterns, strength.astype(np.float32), *sums)


def _sums(scores: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    """Return 3 x splits: squares between the sides, within them, and their effective number.

    Correlated columns count as fewer. Their number is estimated within the sides, without bias
    (Srivastava 2005), so that hubs and lone genes have the same null distribution.
    """
    products = dot_rows(scores, scores).astype(np.float64)
    turned = contrasts @ products
    between = np.einsum("pd,pd->p", turned, contrasts)
    within = np.maximum(products.trace() - between, 1e-12)
    second = (products**2).sum() - 2 * np.einsum("pd,pd->p", turned, turned) + between**2
    m = len(products) - 1
    number = ((m + 1) * within**2 - 2 * second) / np.maximum(m * second - within**2, 1e-30)
    return np.array([between, within, np.clip(number, 1, scores.shape[1])], np.float32)


class Scorer:
    """Scores splits from the genes' summaries."""

    def __init__(self, influence: Influence, programmes: Programmes, genes: Sequence[Summary]):
        self._influence, self._weights = influence, programmes.weights
        lengths = np.maximum(np.linalg.norm(programmes.loadings, axis=1), 1e-12)
        self._usual = programmes.loadings / lengths[:, None]
        self._patterns = np.stack([gene.patterns for gene in genes], axis=1)
        self._strength = np.stack([gene.strength for gene in genes], axis=1) / lengths
        self._pattern_sums = np.stack([gene.pattern_sums for gene in genes], axis=2)
        self._row_sums = np.stack([gene.row_sums for gene in genes], axis=2)
        # One number has few degrees of freedom, so its variance leans on the typical gene's.
        total = (self._strength**2).sum(axis=0)
        self._strength_total = total + PRIOR_UNITS * np.median(total) / len(self._strength) + 1e-12

    def scores(self, splits: slice) -> np.ndarray:
        """Return splits x genes scores."""
        patterns = np.tensordot(self._influence.contrasts[splits], self._patterns, 1)
        return np.array([self._peel(splits.start + at, p) for at, p in enumerate(patterns)])

    def _peel(self, split: int, pattern: np.ndarray) -> np.ndarray:
        """Score the most changed genes first, and take their edges out of every other gene's row.

        They go by the size of the change. In a large study, a bystander's small change can be
        more significant than its driver's, which varies more between donors.
        """
        contrast = self._influence.contrasts[split]
        m = len(contrast) - 1
        inflation = self._influence.moments.inflation**2 if split == 0 else 1
        _, pattern_within, pattern_number = self._pattern_sums[:, split]
        row, row_within, row_number = self._row_sums[:, split].copy()
        strength = contrast @ self._strength
        strength_within = self._strength_total - strength**2

        scores, waiting = np.zeros(len(row)), np.ones(len(row), bool)
        while True:
            between = np.maximum([(pattern**2).sum(axis=1), strength**2, row], 0) / inflation
            tails = [
                _log_tail(between[0] / pattern_within, pattern_number, m),
                _log_tail(between[1] / strength_within, 1, m + PRIOR_UNITS),
                _log_tail(between[2] / row_within, row_number, m),
            ]
            combined = np.logaddexp.reduce(np.log(_SHARES)[:, None] - tails) / np.log(10)
            scores[waiting] = combined[waiting]
            drivers = np.flatnonzero(waiting & (combined >= _DRIVER))
            if not len(drivers):
                return np.maximum(scores, 0)
            sizes = between[0, drivers] * between[2, drivers]
            drivers = drivers[sizes >= _CLOSE * sizes.max()]
            waiting[drivers] = False
            for gene in drivers.tolist():
                edges = self._influence.edges(gene)
                change = contrast @ edges.scores
                pattern -= np.outer(change, self._weights[gene])
                strength -= change * (self._usual @ self._weights[gene])
                row -= (change**2 - (edges.total - change**2) / m) / edges.variance


def _log_tail(ratio: np.ndarray, number: np.ndarray | int, m: int) -> np.ndarray:
    """Approximate the log p-value of a ratio of `number` squares to `m` times as many.

    Bartlett's correction makes it chi-squared, and Wilson and Hilferty's cube root normal. It
    only puts the views on one scale: the p-values that users see come from the permutations.
    """
    chi_squared = (number * (m + 0.5) - 1) * np.log1p(ratio)
    spread = 2 / (9 * number)
    return log_ndtr((1 - spread - np.cbrt(chi_squared / number)) / np.sqrt(spread))
