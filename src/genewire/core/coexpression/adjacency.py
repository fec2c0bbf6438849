"""Edge weights from correlations: soft thresholding and topological overlap."""

import numpy as np

from genewire.core.coexpression.correlation import Correlation
from genewire.core.memory import require_square
from genewire.core.network import DenseNetwork, FactoredNetwork, Link, Network
from genewire.core.parallel import slices, thread_map
from genewire.core.tiles import TILE, dot_rows, fill_symmetric, gram


def adjacency(correlation: Correlation, link: Link) -> Network:
    """Apply a soft threshold. Constant genes get no edges."""
    network, constant = correlation
    if isinstance(network, FactoredNetwork):
        return FactoredNetwork(network.factor, network.nodes, link)
    weights = network.to_numpy()
    thread_map(lambda rows: link.apply(weights[rows]), slices(len(weights), TILE))
    weights[constant] = weights[:, constant] = 0
    np.fill_diagonal(weights, 0)
    return DenseNetwork(weights, network.nodes)


def topological_overlap(network: Network, denominator: str = "min") -> DenseNetwork:
    """Return `|(A A)_ij + A_ij| / (f(k_i, k_j) + 1 - |A_ij|)`, with a zero diagonal.

    `k` sums a node's absolute weights, and `f` is the "min" or the "mean". With negative weights
    this is WGCNA's signed overlap. The network must have a zero diagonal.
    """
    require_square(len(network), 8, "Topological overlap")
    weights = network.to_numpy(np.float32)
    degrees = np.array([np.abs(row).sum(dtype=np.float64) for row in weights], np.float32)

    def block(rows: slice, cols: slice) -> np.ndarray:
        direct, first, second = weights[rows, cols], degrees[rows, None], degrees[cols]
        reach = np.minimum(first, second) if denominator == "min" else (first + second) / 2
        paths = gram(weights[rows]) if rows == cols else dot_rows(weights[rows], weights[cols])
        return np.abs(paths + direct) / (reach + 1 - abs(direct))

    size = TILE * int(np.clip(len(network) // (8 * TILE), 1, 3))  # BLAS is faster on larger tiles
    overlap = fill_symmetric(len(network), block, np.float32, size)
    np.fill_diagonal(overlap, 0)
    return DenseNetwork(overlap, network.nodes)
