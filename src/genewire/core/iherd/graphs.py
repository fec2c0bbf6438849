"""Networks as plain non-negative matrices, dense or sparse, with their nodes sorted by name."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from genewire.core.errors import InputError, warn
from genewire.core.memory import require_square
from genewire.core.network import Network, SparseNetwork
from genewire.core.parallel import slices, thread_map


class Graphs(NamedTuple):
    """The matrices of a network set, and the row that each node has in them."""

    matrices: list[Any]
    rows: np.ndarray
    directed: bool


def sorted_graphs(networks: Sequence[Network], dtype: DTypeLike) -> Graphs:
    """Copy the absolute weights in name order, so that not even rounding depends on gene order."""
    order = networks[0].name_order()
    if all(isinstance(network, SparseNetwork) for network in networks):
        matrices = [network.take(order).to_scipy().astype(dtype) for network in networks]
    else:
        copies = len(networks) + 1 + 3 * any(network.directed for network in networks)
        require_square(len(order), copies * np.dtype(dtype).itemsize, "Comparing dense networks")
        matrices = [_dense_in_order(network, order, dtype) for network in networks]
    weights = [matrix.data if sparse.issparse(matrix) else matrix for matrix in matrices]
    ranges = np.array([(values.min(initial=0), values.max(initial=0)) for values in weights])
    if not np.isfinite(ranges).all():
        raise InputError("The networks hold missing or infinite weights. Replace them with 0.")
    if not ranges.any():
        raise InputError("The networks have no edges. Check the threshold or the input files.")
    if ranges.min() < 0:
        warn(
            "Negative weights are taken by their size, so a change of sign alone scores 0. "
            "tl.node2vec2rank and tl.edge_difference see signs."
        )
        for values in weights:
            np.abs(values, out=values)
    return Graphs(matrices, np.argsort(order), any(network.directed for network in networks))


def _dense_in_order(network: Network, order: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    matrix = np.empty((len(order), len(order)), dtype)

    def fill(rows: slice) -> None:
        matrix[rows] = network.block(order[rows], dtype=dtype).take(order, axis=1)

    thread_map(fill, slices(len(order), 256))
    return matrix


def subgraph(graph: Any, nodes: np.ndarray) -> Any:
    """Return the graph on these nodes, which are in rising order."""
    if len(nodes) == graph.shape[0]:
        return graph
    if sparse.issparse(graph):
        return graph[nodes][:, nodes]
    require_square(len(nodes), graph.itemsize, "Comparing dense networks")
    return graph[np.ix_(nodes, nodes)]


def mean_graph(matrices: list[Any]) -> Any:
    """Return the mean of graphs on the same nodes."""
    if len(matrices) == 1:
        return matrices[0]
    total = sum(matrices[1:], matrices[0])
    total /= len(matrices)
    return total


def strengths(graph: Any) -> np.ndarray:
    """Return the row sums, self-loops included."""
    return graph @ np.ones(graph.shape[1], graph.dtype)


def has_no_edges(graph: Any) -> np.ndarray:
    """Flag the nodes with at most a self-loop."""
    return strengths(graph) + strengths(graph.T) == 2 * graph.diagonal()


def members(labels: np.ndarray, size: int | None = None) -> sparse.csr_array:
    """Return the communities x nodes matrix that marks where each node belongs."""
    n, offsets = len(labels), np.bincount(labels + 1, minlength=(size or 0) + 1).cumsum()
    rows = np.ones(n, np.float32), np.argsort(labels, kind="stable"), offsets
    return sparse.csr_array(rows, (len(offsets) - 1, n))


def flat_rows(graph: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Return weights, row offsets and columns for compiled loops. Dense rows have no columns."""
    if sparse.issparse(graph):
        return graph.data, graph.indptr.astype(np.int64), graph.indices
    return graph.ravel(), np.arange(len(graph) + 1) * len(graph), None


def dense(graph: Any) -> np.ndarray:
    """Return a small graph as an array in double precision."""
    return (graph.toarray() if sparse.issparse(graph) else graph).astype(np.float64)


def quotient(top: Any, bottom: Any) -> np.ndarray:
    """Divide, with 0 where the divisor is 0."""
    return top / np.where(bottom == 0, np.inf, bottom)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale rows to length 1. A row that is nearly zero has no direction, and stays short."""
    return vectors / lengths(vectors)


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Return the divisors of `unit`."""
    return np.sqrt(np.einsum("...j,...j->...", vectors, vectors)[..., None] + 1e-6)
