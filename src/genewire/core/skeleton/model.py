"""A skeleton: all edges in their order of removal, and the place to stop."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.network import SparseNetwork
from genewire.core.skeleton import stopping
from genewire.core.skeleton.overlap import Overlap
from genewire.core.skeleton.sparsifiers import removal_order
from genewire.core.skeleton.weights import to_scores, to_weights


def edges_at(density: float, n: int) -> int:
    """Return the number of edges that is this share of the pairs of `n` genes."""
    return round(density * n * (n - 1) / 2)


@dataclass(frozen=True)
class Skeleton:
    """One gene set's skeleton in one group.

    Attributes
    ----------
    genes
        The genes, sorted by name, which is what breaks ties.
    order, weights
        Every edge as `i * n + j`, first removed first, and its weight.
    fewest
        The fewest edges that may be kept: for the greedy order, those of a spanning forest.
    n_edges
        How many are kept, from the end of `order`.
    stop
        What decided `n_edges`.
    above_noise
        The number of pairs that outweigh shuffled data, or -1 if they were not counted.
    counts, errors
        Falling numbers of edges and the median prediction error at each, if it was taken.
    constant
        The positions of the genes that have no edges because they did not vary.
    """

    genes: list[str]
    order: np.ndarray
    weights: np.ndarray
    fewest: int
    n_edges: int = 0
    stop: str = "density"
    above_noise: int = -1
    counts: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    errors: np.ndarray = field(default_factory=lambda: np.empty(0))
    constant: np.ndarray = field(default_factory=lambda: np.empty(0, int))

    @classmethod
    def of_weights(
        cls,
        genes: list[str],
        weights: np.ndarray,
        constant: np.ndarray,
        sparsifier: str,
        rng: np.random.Generator,
    ) -> Skeleton:
        """Put a graph's edges in order, keeping them all. `constant` has a flag for each gene."""
        order, fewest = removal_order(weights, sparsifier, rng)
        flagged = np.flatnonzero(constant)
        return cls(genes, order, weights.ravel()[order], fewest, len(order), constant=flagged)

    @classmethod
    def of_values(
        cls,
        genes: list[str],
        values: np.ndarray,
        method: str,
        sparsifier: str,
        stop: str | float,
        seeds: tuple[int, int],
        overlap: Overlap | None = None,
    ) -> Skeleton:
        """Build from samples x genes values. `stop` is a rule or a density.

        The first seed shuffles the baseline and the second draws edges.
        """
        scores = to_scores(values, method)
        weights, varies = to_weights(scores), np.any(scores, axis=0)
        whole = cls.of_weights(genes, weights, ~varies, sparsifier, np.random.default_rng(seeds[1]))
        if not isinstance(stop, str):
            return whole.at(stop)
        if not len(whole.order):
            return replace(whole, stop="no structure", above_noise=0)
        n = int(varies.sum())
        counts = stopping.edge_counts(n, len(whole.order))
        z_scores = scores if method == "pearson" else to_scores(values, "pearson")
        errors = stopping.prediction_errors(z_scores, whole.order, counts)
        above = stopping.pairs_above_noise(
            scores[:, varies], overlap, np.random.default_rng(seeds[0])
        )
        count, reason = stopping.choose_count(stop, counts, errors, above, n, len(values))
        chosen = whole._keeping(count)
        return replace(chosen, stop=reason, above_noise=above, counts=counts, errors=errors)

    @property
    def density(self) -> float:
        """The share of pairs kept."""
        return self.n_edges / edges_at(1, len(self.genes))

    @property
    def kept(self) -> np.ndarray:
        """The edges kept."""
        return self.order[len(self.order) - self.n_edges :]

    @property
    def isolated(self) -> list[str]:
        """The genes that had no edge to begin with."""
        linked = np.zeros(len(self.genes), bool)
        linked[np.concatenate(np.divmod(self.order, len(self.genes)))] = True
        return [self.genes[at] for at in np.flatnonzero(~linked)]

    def at(self, density: float | None) -> Skeleton:
        """Return the skeleton at another density, as near as is allowed. None changes nothing."""
        if density is None:
            return self
        return replace(self._keeping(edges_at(density, len(self.genes))), stop="density")

    def complete(self) -> np.ndarray:
        """Return the weights before any removal, as a matrix."""
        return self.at(1).network().to_numpy()

    def network(self) -> SparseNetwork:
        """Return the kept edges, with their weights."""
        n = len(self.genes)
        weights = self.weights[len(self.order) - self.n_edges :]
        upper = sparse.coo_array((weights, np.divmod(self.kept, n)), shape=(n, n))
        return SparseNetwork(upper + upper.T, pd.Index(self.genes))

    def _keeping(self, count: int) -> Skeleton:
        return replace(self, n_edges=min(max(count, self.fewest), len(self.order)))


def at_one_density(skeletons: dict[str, Skeleton], density: float | None) -> dict[str, Skeleton]:
    """Bring skeletons to one density, by default their mean, so that only wiring differs."""
    if density is None:
        density = float(np.mean([skeleton.density for skeleton in skeletons.values()]))
    return {group: skeleton.at(density) for group, skeleton in skeletons.items()}
