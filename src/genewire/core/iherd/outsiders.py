"""Genes that belong to a community in some networks, and to none in others.

Louvain has no place for them: with nowhere better to go, a gene stays where it was.
"""

from typing import Any

import numpy as np

from genewire.core.iherd.graphs import dense, has_no_edges, members, quotient, strengths

# Shares of the most that a gene has in any network. A soft power shrinks the edges of a gene that
# is still in its module, so a fall in strength alone must be steep.
_FADED, WEAK, _UNSPECIFIC = 0.01, 0.25, 0.5


def outsiders(
    graphs: list[Any], communities: list[np.ndarray], founders: np.ndarray, margin: float
) -> np.ndarray:
    """Flag, as symmetric graphs x genes, where a gene has lost the tie that it has elsewhere.

    Its edges have all but vanished, or no longer favour its community, by more than the noise in
    `margin`. What is left is itself noise, or less than any member has that kept its tie.
    The `founders` of a new community have weaker ties only because it is small.
    """
    pairs = zip(graphs, communities, strict=True)
    degrees, ties = np.stack([_ties(graph, labels) for graph, labels in pairs], axis=1)
    faded = has_fallen(degrees, _FADED, margin)
    loose = has_fallen(ties, WEAK, margin) & has_fallen(quotient(ties, degrees), _UNSPECIFIC, 0)
    fallen = faded | (loose & ~founders)
    weakest = [*map(_least_in_community, np.where(fallen, np.inf, ties), communities)]
    slight = ties < np.maximum(weakest, 2 * margin)
    return (fallen & slight) | [has_no_edges(graph) for graph in graphs]


def _ties(graph: Any, labels: np.ndarray) -> np.ndarray:
    """Return each gene's strength, and its weight to its own community beyond chance."""
    degrees = strengths(graph) - graph.diagonal()
    inside = dense(members(labels) @ graph)[labels, np.arange(len(labels))] - graph.diagonal()
    share = quotient(np.bincount(labels, degrees)[labels] - degrees, degrees.sum() - degrees)
    return np.array([degrees, np.maximum(inside - degrees * share, 0)])


def has_fallen(values: np.ndarray, share: float, margin: float | np.ndarray) -> np.ndarray:
    """Flag the values under `share` of their column's largest, and over `margin` below it."""
    most = values.max(axis=0)
    return (values < share * most) & (most - values > margin)


def _least_in_community(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    least = np.full(labels.max() + 1, np.inf)
    np.minimum.at(least, labels, values)
    return least[labels]
