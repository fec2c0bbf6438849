"""Absolute values, thresholds, strongest edges and binary weights, in any form of network."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from genewire.core.memory import require_memory, require_square
from genewire.core.network import (
    BipartiteNetwork,
    DenseNetwork,
    FactoredNetwork,
    Network,
    SparseNetwork,
)
from genewire.core.parallel import slices, thread_map
from genewire.core.tiles import TILE, fill_symmetric

# Weights are counted in bins: the first 16 bits of their single-precision form.
_BIN_VALUES = (np.arange(2**16, dtype=np.uint32) << 16).view(np.float32)


@dataclass(frozen=True)
class Steps:
    """What to do to the weights, in this order.

    Attributes
    ----------
    threshold
        Weights below it become zero.
    top
        The percentage of edges to keep. Self-loops are not counted, and ties are all kept.
    """

    absolute: bool = False
    threshold: float | None = None
    top: float | None = None
    binarize: bool = False

    def weigh(self, weights: np.ndarray) -> np.ndarray:
        """Apply the steps that come before a projection."""
        weights = np.abs(weights) if self.absolute else weights
        if self.threshold is None:
            return weights
        return np.where(weights >= self.threshold, weights, 0)


def transform(network: Network, steps: Steps) -> Network:
    """Return a changed network. In a bipartite one, `Steps.weigh` acts before the projection."""
    if isinstance(network, BipartiteNetwork):
        network = BipartiteNetwork(steps.weigh(network.factor), network.nodes, network.sources)
        steps = replace(steps, absolute=False, threshold=None)
    elif isinstance(network, FactoredNetwork) and steps.absolute:
        if network.link.kind == "correlation":
            link = replace(network.link, kind="unsigned")
            network = FactoredNetwork(network.factor, network.nodes, link)
        steps = replace(steps, absolute=False)
    if steps == Steps():
        return network
    if isinstance(network, SparseNetwork):
        matrix = network.matrix.copy()
        matrix.sum_duplicates()
        matrix.data = steps.weigh(matrix.data)
        if not network.directed:
            matrix = matrix.maximum(matrix.T)
        return _finish(matrix.tocoo(), network, steps)
    if isinstance(network, DenseNetwork):
        return _transform_tiles(_Tiles(network, steps))
    order = network.name_order()  # so that products round alike in any order of the genes
    return _transform_tiles(_Tiles(network.take(order), steps)).take(np.argsort(order))


@dataclass
class _Tiles:
    """A dense or factored network's weights after `Steps.weigh`, never held whole."""

    network: Network
    steps: Steps

    def block(self, rows: slice, cols: slice) -> np.ndarray:
        if not isinstance(self.network, DenseNetwork):
            return self.steps.weigh(self.network.block(rows, cols))
        weights = self.steps.weigh(self.network.matrix[rows, cols])
        if self.network.directed:
            return weights
        return np.maximum(weights, self.steps.weigh(self.network.matrix[cols, rows]).T)

    def strip(self, rows: slice) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield the tiles of these rows; of an undirected network, only the upper triangle."""
        for cols in slices(len(self.network), TILE):
            if self.network.directed or cols.start > rows.start:
                yield cols, self.block(rows, cols)
            elif cols == rows:
                yield cols, np.triu(self.block(rows, cols))

    def histogram(self, rows: slice) -> np.ndarray:
        """Count the edges of these rows, self-loops aside, by bin."""
        counts = np.zeros(len(_BIN_VALUES), np.int64)
        for cols, tile in self.strip(rows):
            edges = tile != 0
            if cols == rows:
                np.fill_diagonal(edges, False)
            with np.errstate(over="ignore"):
                bins = tile[edges].astype(np.float32).view(np.uint32) >> 16
            counts += np.bincount(bins, minlength=len(counts))
        return counts

    def at_least(self, rows: slice, floor: float) -> sparse.coo_array:
        """Return the edges of these rows that reach `floor`."""
        found = []
        for cols, tile in self.strip(rows):
            i, j = np.nonzero((tile >= floor) & (tile != 0))
            found.append((tile[i, j], i.astype(np.int32), (j + cols.start).astype(np.int32)))
        weights, i, j = map(np.concatenate, zip(*found, strict=True))
        return sparse.coo_array((weights, (i, j)), (rows.stop - rows.start, len(self.network)))


def _transform_tiles(tiles: _Tiles) -> Network:
    """Count the edges first, to learn which can be among the top and whether they are few."""
    network, steps, n = tiles.network, tiles.steps, len(tiles.network)
    strips = slices(n, TILE)
    falling = np.argsort(-_BIN_VALUES)
    reached = np.cumsum(np.sum(thread_map(tiles.histogram, strips), axis=0)[falling])
    total, floor = int(reached[-1]), -np.inf
    candidates = total
    if steps.top is not None and total:
        below = np.searchsorted(reached, _count(total, steps.top)) + 2  # a margin for rounding
        floor, candidates = np.fmax(_BIN_VALUES[falling[below]], -np.inf), reached[below]
    entries = candidates * (1 if network.directed else 2)
    if steps.top is None and 4 * entries > n * n:
        return _dense(tiles)
    require_memory(48.0 * entries, f"A network of {candidates:,} edges", "Lower top=.")
    matrix = sparse.vstack(thread_map(lambda rows: tiles.at_least(rows, floor), strips), "csr")
    if not network.directed:
        matrix = matrix + sparse.triu(matrix, 1).T
    return _finish(matrix.tocoo(), network, steps, total)


def _dense(tiles: _Tiles) -> Network:
    network, n = tiles.network, len(tiles.network)
    dtype = np.float32 if tiles.steps.binarize else tiles.block(slice(1), slice(1)).dtype
    require_square(n, np.dtype(dtype).itemsize, "A dense network")

    def block(rows: slice, cols: slice) -> np.ndarray:
        return tiles.block(rows, cols) != 0 if tiles.steps.binarize else tiles.block(rows, cols)

    if network.directed:
        matrix = block(slice(None), slice(None)).astype(dtype)
    else:
        matrix = fill_symmetric(n, block, dtype)
    return DenseNetwork(matrix, network.nodes, directed=network.directed)


def _finish(
    matrix: sparse.coo_array, like: Network, steps: Steps, total: int | None = None
) -> Network:
    """Keep the top edges of `total`, all of which are in `matrix`, and binarise."""
    keep = matrix.data != 0
    counted = matrix.row != matrix.col if like.directed else matrix.row < matrix.col
    weights = matrix.data[keep & counted]
    if steps.top is not None and len(weights):
        count = _count(total or len(weights), steps.top)
        keep &= matrix.data >= np.partition(weights, -count)[-count]
    weights = np.ones(keep.sum(), np.float32) if steps.binarize else matrix.data[keep]
    kept = sparse.csr_array((weights, (matrix.row[keep], matrix.col[keep])), matrix.shape)
    return SparseNetwork(kept, like.nodes, directed=like.directed)


def _count(total: int, percent: float) -> int:
    return max(1, math.ceil(round(total * percent / 100, 6)))
