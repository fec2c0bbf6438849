"""Communities that a network has to open for itself, because the pooled networks lack them.

A module that splits in one network is still whole in the mean, and no gene gains by leaving alone.
"""

from typing import Any

import numba
import numpy as np

from genewire.core.iherd.coarsen import contract, move_nodes
from genewire.core.iherd.graphs import flat_rows, quotient, strengths
from genewire.core.iherd.outsiders import WEAK, has_fallen

# A clear split shows within so few sweeps.
_SWEEPS = 2


def open_communities(
    graphs: list[Any],
    parents: np.ndarray,
    sizes: np.ndarray,
    order: np.ndarray,
    resolution: float,
    margin: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Give a new community to each part that has lost the tie to the rest of its own.

    `parents` and `sizes`, the genes in each node, are symmetric graphs x nodes. Returns the new
    parents, and by how much the loss of each node that left exceeds `margin` for each gene.
    """
    surplus, n = np.zeros(parents.shape), len(order)
    for at, (graph, size) in enumerate(zip(graphs, sizes, strict=True)):
        # A part is what the network's own Louvain keeps together within one community, its whole.
        own = _own_communities(graph, order, resolution)
        codes, part = np.unique(parents[at] * n + own, return_inverse=True)
        whole, genes = codes // n, np.bincount(part, size)
        if np.diff(whole).all():
            continue
        inner, outer = _ties(graph, part, whole, resolution)
        margins, minor = margin * genes, ~_is_main(whole, genes, inner)
        founding = minor & (genes > 1) & _stands_apart(inner, outer, margins)
        if not founding.any():
            continue
        inner, outer = np.stack([_ties(g, part, whole, resolution) for g in graphs], axis=1)
        # A single gene founds nothing, but follows those that do.
        free = minor & (_stands_apart(inner, outer, margins) | (genes == 1))
        free = (free & has_fallen(outer, WEAK, margins))[:, part]
        opened = np.isin(own, own[founding[part] & free[at]]) & free[at]
        # All networks with the same split share the new community.
        leaving = opened & free & (parents == parents[at])
        parents = np.where(leaving, n * (at + 1) + own, parents)
        loss = quotient(outer.max(axis=0) - outer - margins, genes)[:, part] * sizes
        surplus = np.where(leaving, loss, surplus)
    return parents, surplus


def _own_communities(graph: Any, order: np.ndarray, resolution: float) -> np.ndarray:
    """Return a graph's Louvain communities, among which those that stand apart never merge.

    Moves of single nodes leave a sparse module in fragments, which then move as wholes. Plain
    modularity would also merge a small new module with any that it touches more than by chance.
    """
    own, margins = np.arange(len(order)), np.zeros(len(order))
    while True:
        moved = move_nodes(graph, np.arange(len(order)), order, resolution, margins, _SWEEPS)[0]
        kept, parent = np.unique(moved, return_inverse=True)
        if len(kept) == len(order):
            return own
        own, order = parent[own], np.argsort(np.argsort(order)[kept])
        graph = contract(graph, parent, len(kept))
        degrees = strengths(graph).astype(np.float64)
        inner = graph.diagonal() - resolution * degrees * quotient(degrees, degrees.sum())
        margins = WEAK * np.maximum(inner, 0)


def _ties(graph: Any, part: np.ndarray, whole: np.ndarray, resolution: float) -> np.ndarray:
    """Return each part's weight beyond chance to itself, and to the rest of its `whole`."""
    inner, outer, degrees = _sum_edges(*flat_rows(graph), part, whole[part])
    chance = resolution * quotient(degrees, degrees.sum())
    rest = np.bincount(whole, degrees)[whole] - degrees
    return np.maximum([inner - chance * degrees, outer - chance * rest], 0)


def _stands_apart(inner: np.ndarray, outer: np.ndarray, margins: np.ndarray) -> np.ndarray:
    return (inner > margins) & (outer < WEAK * inner)


def _is_main(whole: np.ndarray, genes: np.ndarray, inner: np.ndarray) -> np.ndarray:
    """Flag the part that keeps each whole's name: the largest, and of equals the most tied."""
    order = np.lexsort([inner, genes, whole])
    main = np.empty(len(whole), bool)
    main[order] = np.diff(whole[order], append=-1) != 0
    return main


@numba.njit(cache=True, nogil=True, fastmath=True)
def _sum_edges(
    weights: np.ndarray,
    offsets: np.ndarray,
    columns: np.ndarray | None,
    part: np.ndarray,
    whole: np.ndarray,
) -> np.ndarray:
    """Return each part's weight to itself, to the rest of its whole, and in all."""
    sums = np.zeros((3, part.max() + 1))
    for i in range(len(part)):
        row = weights[offsets[i] : offsets[i + 1]]
        inner = within = total = 0.0
        for k in range(len(row)):
            j = k if columns is None else columns[offsets[i] + k]
            inner += row[k] * (part[j] == part[i])
            within += row[k] * (whole[j] == whole[i])
            total += row[k]
        sums[0, part[i]] += inner
        sums[1, part[i]] += within - inner
        sums[2, part[i]] += total
    return sums
