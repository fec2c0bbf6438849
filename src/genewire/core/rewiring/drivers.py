"""The default score: three views of a gene's changed edges, with bystanders told from drivers.

- *pattern*: the gene's correlations with the main programmes (principal components) change.
- *strength*: they change along the gene's own usual pattern, as when it loosens from its module.
- *row*: its correlations with single genes change, which also sees what the programmes miss.

Each is a ratio of the change between the sides to the variation within them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from genewire.core.rewiring.influence import PRIOR_UNITS, Edges, Influence
from genewire.core.rewiring.moments import Moments
from genewire.core.spectral import random_start, top_eigenpairs
from genewire.core.tiles import dot_rows

_PROGRAMMES = 30
# The share of the error rate that pattern, strength and row each get.
_SHARES = np.array([0.5, 0.4, 0.1])
# A gene is a driver above this score. Those close to the best of a round are taken with it.
_DRIVER, _CLOSE = 3.0, 0.8


class Programmes(NamedTuple):
    """Genes x programmes: weights that turn edges into a pattern, and each gene's usual one."""

    weights: np.ndarray
    usual: np.ndarray

    @classmethod
    def of(cls, moments: Moments) -> Programmes:
        """Find the principal components of all units, blind to the labels."""
        n = len(moments.varies)
        k = min(_PROGRAMMES + 1, n)
        start = random_start(np.arange(n), k + 8, np.float32)
        values, vectors, _ = top_eigenpairs(moments.pooled_dot, start, k, 1e-2)
        # The last component stands for noise. Those that barely exceed it count for little.
        signal = 1 - 0.9 * values[-1] / values
        usual = vectors * np.sqrt(values)
        usual /= np.maximum(np.linalg.norm(usual, axis=1, keepdims=True), 1e-30)
        weights = vectors * signal / np.sqrt(values)
        return cls(weights.astype(np.float32), usual.astype(np.float32))


class Summary(NamedTuple):
    """One gene's edges, reduced to what the score of any split needs."""

    patterns: np.ndarray
    pattern_sums: np.ndarray
    row_sums: np.ndarray


def summarise(edges: Edges, influence: Influence, programmes: Programmes) -> Summary:
    """Reduce one gene's edges."""
    patterns = edges.scores @ programmes.weights
    rows = edges.scores / np.sqrt(edges.variance)
    return Summary(patterns, *(_sums(part, influence.contrasts) for part in (patterns, rows)))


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


@dataclass(frozen=True)
class Scorer:
    """Scores splits. Arrays are those of `Summary`, stacked with genes last but for programmes."""

    influence: Influence
    programmes: Programmes
    patterns: np.ndarray
    pattern_sums: np.ndarray
    row_sums: np.ndarray
    strength_total: np.ndarray

    @classmethod
    def of(cls, influence: Influence, programmes: Programmes, genes: Sequence[Summary]) -> Scorer:
        """Stack the genes' summaries."""
        patterns = np.stack([gene.patterns for gene in genes], axis=1)
        sums = (np.stack([gene[at] for gene in genes], axis=-1) for at in (1, 2))
        strength = (np.einsum("dgk,gk->dg", patterns, programmes.usual) ** 2).sum(axis=0)
        return cls(influence, programmes, patterns, *sums, strength)

    def scores(self, splits: slice) -> np.ndarray:
        """Return splits x genes scores."""
        patterns = np.tensordot(self.influence.contrasts[splits], self.patterns, 1)
        return np.array([self._peel(splits.start + at, p) for at, p in enumerate(patterns)])

    def _peel(self, split: int, pattern: np.ndarray) -> np.ndarray:
        """Score the strongest genes first, and take their edges out of every other gene's row."""
        contrast, usual = self.influence.contrasts[split], self.programmes.usual
        m = len(contrast) - 1
        inflation = self.influence.moments.inflation**2 if split == 0 else 1
        _, pattern_within, pattern_number = self.pattern_sums[:, split]
        row, row_within, row_number = self.row_sums[:, split].copy()
        strength_within = self.strength_total - np.einsum("gk,gk->g", pattern, usual) ** 2
        strength_within += PRIOR_UNITS * np.median(self.strength_total) / (m + 1) + 1e-12

        scores, waiting = np.zeros(len(row)), np.ones(len(row), bool)
        while True:
            between = (pattern**2).sum(axis=1), np.einsum("gk,gk->g", pattern, usual) ** 2, row
            between = np.maximum(between, 0) / inflation
            tails = [
                _log_tail(between[0] / pattern_within, pattern_number, m),
                _log_tail(between[1] / strength_within, 1, m + PRIOR_UNITS),
                _log_tail(between[2] / row_within, row_number, m),
            ]
            combined = np.logaddexp.reduce(np.log(_SHARES)[:, None] - tails) / np.log(10)
            scores[waiting] = combined[waiting]
            cut = max(_DRIVER, _CLOSE * combined[waiting].max(initial=0))
            drivers = np.flatnonzero(waiting & (combined >= cut))
            if not len(drivers):
                return scores
            waiting[drivers] = False
            for gene in drivers:
                edges = self.influence.edges(gene)
                change = contrast @ edges.scores
                pattern -= np.outer(change, self.programmes.weights[gene])
                row -= (change**2 - (edges.total - change**2) / m) / edges.variance


def _log_tail(ratio: np.ndarray, number: np.ndarray | int, m: int) -> np.ndarray:
    """Approximate the log p-value of a ratio of `number` squares to `m` times as many.

    Bartlett's correction makes it chi-squared, and Wilson and Hilferty's cube root normal. It
    only puts the views on one scale: the p-values that users see come from the permutations.
    """
    chi_squared = (number * (m + 0.5) - 1) * np.log1p(ratio)
    spread = 2 / (9 * number)
    return log_ndtr((1 - spread - np.cbrt(chi_squared / number)) / np.sqrt(spread))
