"""The simple graph behind a network: undirected, unweighted and without self-loops."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.errors import InputError, TooLargeError, logger, warn
from genewire.core.network import Network, SparseNetwork

MAX_EDGES = 20_000_000
_THIN_OUT = (
    "Keep the strongest edges with gw.pp.transform (top= or threshold=), "
    "or reduce it with gw.tl.skeletons."
)


@dataclass(frozen=True)
class SimpleGraph:
    """A symmetric 0/1 matrix with sorted rows, and what was dropped to make it."""

    matrix: sparse.csr_array
    nodes: pd.Index
    self_loops: int = 0
    repeated_edges: int = 0

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def degrees(self) -> np.ndarray:
        """The number of neighbours of each node."""
        return np.diff(self.matrix.indptr).astype(np.int64)

    @property
    def lists(self) -> tuple[np.ndarray, np.ndarray]:
        """The row starts and neighbours, unsigned so that numba needs no wrap-around checks."""
        return self.matrix.indptr.astype(np.uint32), self.matrix.indices.astype(np.uint32)

    def summary(self) -> dict[str, int]:
        """Count the nodes without edges, and the edges kept and dropped."""
        dropped = {"self_loops": self.self_loops, "repeated_edges": self.repeated_edges}
        return {"isolated": int(np.sum(self.degrees == 0)), "edges": self.matrix.nnz // 2} | dropped


def simple_graph(network: Network) -> SimpleGraph:
    """Take every entry that is not zero as an edge. An edge given both ways is a repeat."""
    n = len(network)
    entries = _entries(network)
    loop = entries.row == entries.col
    rows, cols, weights = entries.row[~loop], entries.col[~loop], entries.data[~loop]
    _check_edges(weights, n * (n - 1))
    matrix = sparse.csr_array((np.ones(len(rows), bool), (rows, cols)), (n, n))
    matrix = sparse.csr_array(matrix + matrix.T, dtype=np.float64)
    matrix.sort_indices()
    given = len(rows) if network.directed else len(rows) // 2
    graph = SimpleGraph(matrix, network.nodes, int(loop.sum()), max(given - matrix.nnz // 2, 0))
    if network.directed:
        warn("Graphlets and paths are undirected here, so edge directions are ignored.")
    if graph.self_loops or graph.repeated_edges:
        warn(
            f"Dropped {graph.self_loops:,} self-loops and {graph.repeated_edges:,} repeated edges."
        )
    return graph


def _entries(network: Network) -> sparse.coo_array:
    if isinstance(network, SparseNetwork):
        entries = network.matrix.tocoo(copy=True)
        entries.eliminate_zeros()
        return entries
    blocks, found = [], 0
    for _, block in network.row_blocks():
        found += int(np.count_nonzero(block))
        _check_size(found)
        blocks.append(sparse.coo_array(block))
    return sparse.vstack(blocks, format="coo")


def _check_edges(weights: np.ndarray, pairs: int) -> None:
    _check_size(len(weights))
    if not np.isfinite(weights).all():
        raise InputError("The network has missing or infinite weights. Replace or drop them.")
    if (np.abs(weights) != np.abs(weights[:1])).any():
        if 2 * len(weights) > pairs:
            raise InputError(
                f"The network is dense and weighted: {len(weights) / pairs:.0%} of all pairs are "
                f"joined. Graphlets and paths ignore weights, so they would say little. {_THIN_OUT}"
            )
        logger.info("Weights are ignored: every entry that is not zero counts as one edge.")


def _check_size(entries: int) -> None:
    if entries > 2 * MAX_EDGES:
        raise TooLargeError(
            f"The network is too dense for graphlets and paths: it has over {MAX_EDGES:,} edges. "
            f"{_THIN_OUT}"
        )
