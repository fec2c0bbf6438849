"""The change in correlation under every split, as one linear map of the units' products."""

from typing import NamedTuple

import numpy as np

from genewire.core.rewiring.layout import Layout
from genewire.core.rewiring.moments import Moments

# The sampling theory of a correlation counts as this many units in its estimated variance.
PRIOR_UNITS = 6
_SAMPLED_GENES = 32


class Edges(NamedTuple):
    """One gene's edges to every gene.

    Attributes
    ----------
    scores
        Degrees of freedom x genes. A split's contrast times these is its change in correlation,
        in units of the standard error that sampling alone would give.
    total
        The scores' sum of squares, which no split changes.
    prior
        The variance of a score in theory.
    products, influence
        Units x genes: each unit's products, and its influence on the pooled correlations.
    """

    scores: np.ndarray
    total: np.ndarray
    prior: np.ndarray
    products: np.ndarray
    influence: np.ndarray

    @property
    def variance(self) -> np.ndarray:
        """The variance of a score, blind to the labels."""
        return (self.total + PRIOR_UNITS * self.prior) / (len(self.scores) + PRIOR_UNITS)


class Influence:
    """Each unit's influence on the pooled correlations, with donors and covariates taken out.

    Attributes
    ----------
    contrasts
        Splits x degrees of freedom, of length 1. The first is the observed split.
    whiten
        Degrees of freedom x units: turns influences into scores of like variance.
    side_means
        2 x units: turns products into the reference side's and the test side's correlations.
    understatement
        The factor, at least 1, by which a single edge's observed change varies more than it seems.
    """

    def __init__(self, moments: Moments, layout: Layout, splits: np.ndarray):
        self.moments = moments
        design, roots = moments.design, np.sqrt(moments.precision)
        basis = layout.free_contrasts(roots)
        contrasts = (splits * roots) @ basis.T
        self.contrasts = (contrasts / np.linalg.norm(contrasts, axis=1)[:, None]).astype(np.float32)
        self.whiten = (basis * roots / moments.mass).astype(np.float32)
        sides = np.array([~design.observed, design.observed])
        self.side_means = (sides / (sides @ moments.mass)[:, None]).astype(np.float32)
        self._half_squares = moments.squares / 2
        self.understatement = self._understatement(basis)

    def _understatement(self, basis: np.ndarray) -> float:
        """Return by how much pooling the sides understates the variance of an edge's change.

        It does if the smaller side's samples differ more among themselves, as patients may.
        """
        contrast = self.contrasts[0] @ basis
        within = basis.T - np.outer(contrast, self.contrasts[0])
        genes = np.linspace(0, len(self.moments.varies) - 1, _SAMPLED_GENES).astype(int)
        squares = np.zeros(len(contrast))
        for edges in map(self.edges, genes.tolist()):
            squares += (within @ edges.scores) ** 2 @ (1 / edges.variance)
        freedom, test = (within**2).sum(axis=1), self.moments.design.observed
        sides = np.array([test, ~test])
        apart = sides @ contrast**2 @ (sides @ squares / np.maximum(sides @ freedom, 1e-6))
        return max(1.0, float(apart * freedom.sum() / max(squares.sum(), 1e-30)))

    def edges(self, gene: int) -> Edges:
        """Return one gene's edges. The influence on r is `x y - r (x^2 + y^2) / 2`."""
        products = self.moments.products(gene)
        pooled = self.moments.pooling @ products
        influence = self._half_squares + self._half_squares[:, [gene]]
        influence *= -pooled
        influence += products
        influence[:, gene] = 0
        scores = self.whiten @ influence
        prior = np.maximum(1 - pooled**2, 0.01) ** 2
        return Edges(scores, np.einsum("dj,dj->j", scores, scores), prior, products, influence)
