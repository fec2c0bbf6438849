"""Each node's strongest edges, as a graph for clustering and layout."""

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.network import Network, SparseNetwork


def neighbor_graph(network: Network, n_neighbors: int) -> sparse.csr_array:
    """Keep each node's strongest positive edges, and all that tie with the last of them.

    Weights are divided by the node's strongest, so that weakly connected nodes keep their place.
    An edge that either of its ends keeps is kept in both directions.
    """
    n = len(network)
    if isinstance(network, SparseNetwork):
        edges = network.to_scipy().tocoo()
    else:
        blocks = (_strongest(block, n_neighbors + 1) for _, block in network.row_blocks())
        edges = sparse.vstack(list(blocks), "coo")
    usable = (edges.row != edges.col) & (edges.data > 0)
    rows, cols, weights = edges.row[usable], edges.col[usable], edges.data[usable]
    by_node = pd.Series(weights).groupby(rows)
    kept = by_node.rank(method="min", ascending=False).to_numpy() <= n_neighbors
    scaled = weights / by_node.transform("max").to_numpy()
    graph = sparse.csr_array((scaled[kept], (rows[kept], cols[kept])), (n, n))
    return graph.maximum(graph.T)


def _strongest(block: np.ndarray, count: int) -> sparse.coo_array:
    at = max(block.shape[1] - count, 0)
    cut = np.partition(block, at, axis=1)[:, [at]]
    rows, cols = np.nonzero((block >= cut) & (block > 0))
    return sparse.coo_array((block[rows, cols], (rows, cols)), block.shape)
