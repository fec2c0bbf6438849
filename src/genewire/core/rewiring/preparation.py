"""How raw values become the values to correlate."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genewire.core.expression import Expression
from genewire.core.rewiring.layout import Layout
from genewire.core.rewiring.survey import Survey
from genewire.core.rewiring.thinning import Thinning

# Molecules are normalised to this share of the typical depth before log1p. A larger target, such
# as the usual 10,000, mostly amplifies the step from 0 to 1, which is noise.
_SCALE = 0.5
# Unpaired sides bear averaged thinnings only while each keeps this share of a typical gene.
_SLIGHT = 0.85
# In a plain total, a few abundant genes that change would reach every gene through its depth.
# Above this quantile of the means, a power of 1 would give all an equal say. They get less, since
# they tend to move as one module, as the ribosomal genes do.
_ABUNDANT, _DAMPING = 0.75, 1.5


class Job(NamedTuple):
    """Some rows, with what is known of each."""

    rows: np.ndarray
    block: sparse.csr_array
    groups: np.ndarray
    levels: np.ndarray
    weights: np.ndarray
    covariates: np.ndarray
    seed: tuple[int, int]


@dataclass(frozen=True)
class Preparation:
    """The steps from a block of rows to its values and the terms to regress out.

    Attributes
    ----------
    n_tested
        The number of leading columns to keep. The others only help to measure depth.
    detected
        The mean number of non-zero values in a row.
    centre
        Roughly each tested gene's prepared mean, taken off to keep sums from cancelling.
    thinning
        None if the values are not counts.
    votes
        What a count of each column adds to its row's depth, which is typically 1.
    scale
        What one count is worth at that depth.
    thinnings
        How many thinned copies are averaged, where products are summed.
    """

    n_tested: int
    detected: float
    centre: np.ndarray
    thinning: Thinning | None = None
    votes: np.ndarray | None = None
    scale: float = 1
    thinnings: int = 1

    @classmethod
    def of(
        cls, expression: Expression, survey: Survey, layout: Layout, n_tested: int, thinnings: int
    ) -> Preparation:
        """Plan for the columns that were surveyed. With 0 thinnings, they are used as they are."""
        detected = survey.detected.sum() / survey.sizes.sum()
        means = survey.group_means.min(axis=0)
        if not thinnings:
            return cls(n_tested, detected, means)
        thinning = Thinning.of(expression, survey, layout.groups, layout.levels)
        if layout.kind != "paired" and thinning.rates.mean(axis=(1, 2)).min() < _SLIGHT:
            thinnings = 1
        votes = np.maximum(means, np.quantile(means[means > 0], _ABUNDANT)) ** -_DAMPING
        votes /= votes @ means
        scale = _SCALE / thinning.reads
        centre = np.log1p(scale * means[:n_tested])
        return cls(n_tested, detected, centre, thinning, votes, scale, thinnings)

    def unevenness(self, gene: int) -> np.ndarray | float:
        """Return by how much averaging has shrunk the errors of a gene's edges, on one side only.

        A single edge has skewed errors, which cancel only between sides that are equally noisy.
        """
        if self.thinning is None or self.thinnings == 1:
            return 1.0
        kept = self.thinning.rates[..., : self.n_tested].min(axis=1)
        noise = 1 - (1 - 1 / self.thinnings) * (1 - kept * kept[:, [gene]])
        return np.sqrt(noise.max(axis=0) / noise.mean(axis=0), dtype=np.float32)

    def apply(self, job: Job, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Return the terms to regress out and the values, both scaled by root weight."""
        block, terms = job.block.sorted_indices().astype(np.float64), job.covariates
        if self.thinning is not None and self.votes is not None:
            self.thinning.apply(block, job.groups, job.levels, rng)
            depths = np.maximum(block @ self.votes, self.votes.max())
            by_entry = np.repeat(depths, np.diff(block.indptr))
            block.data = np.log1p(self.scale * block.data / by_entry)
            terms = np.column_stack([terms, np.log(depths), np.log(depths) ** 2])
        roots = np.sqrt(job.weights)[:, None]
        values = block.toarray()[:, : self.n_tested]
        values -= self.centre
        values *= roots
        return terms * roots, values
