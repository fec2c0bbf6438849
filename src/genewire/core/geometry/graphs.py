"""The graph that carries the springs: undirected, without loops, with positive weights."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genewire.core.errors import InputError, warn
from genewire.core.memory import require_square
from genewire.core.neighbors import neighbor_graph
from genewire.core.network import Network, SparseNetwork

NEIGHBORS = 10
# With fewer nodes, about half of the spheres and trees are named flat, however they are thinned.
MIN_DENSE_NODES = 18
_SWAP_ROUNDS = 40


def spring_graph(network: Network, group: str) -> sparse.csr_array:
    """Return a network's weights in name order, checked, symmetric and without self-loops."""
    if not isinstance(network, SparseNetwork):
        require_square(len(network), 100, "The springs of a dense network")
    weights = network.take(network.name_order()).to_scipy()
    weights = weights - sparse.diags_array(weights.diagonal())
    check_weights(weights.data, group)
    if not weights.nnz:
        raise InputError(f"Network {group!r} has no edges, and so no springs.")
    if network.directed:
        warn(f"Springs have no direction: each pair of {group!r} takes its larger weight.")
    return sparse.csr_array(weights.maximum(weights.T))


def check_weights(weights: np.ndarray, group: str) -> None:
    """Refuse weights that no spring can have."""
    if not np.isfinite(weights).all():
        raise InputError(f"Network {group!r} has missing or infinite weights. Remove those edges.")
    if (weights < 0).any():
        raise InputError(
            f"Network {group!r} has negative weights, which springs cannot have. "
            "Use gw.pp.transform(absolute=True) first."
        )


def thinned(network: Network, n_neighbors: int | None, group: str) -> Network:
    """Keep each node's strongest edges, if asked to or if most pairs are joined.

    Where every path is one step long, all distances are alike, and that looks hyperbolic.
    """
    entries = -np.count_nonzero(network.diagonal())
    if isinstance(network, SparseNetwork):
        blocks: Iterable[np.ndarray] = [network.to_scipy().data]
    else:
        blocks = (block for _, block in network.row_blocks())
    for block in blocks:
        check_weights(block, group)
        entries += np.count_nonzero(block)
    if n_neighbors is None:
        # Nodes without edges do not make the rest sparse.
        n = int(np.count_nonzero(network.degrees() + network.degrees(incoming=True)))
        n_neighbors = min(NEIGHBORS, n // 3)
        if entries <= n * max((n - 1) / 2, 2 * n_neighbors):
            return network
        if n < MIN_DENSE_NODES:
            raise InputError(
                f"Most pairs of {group!r} are joined, and its {n} nodes are too few to tell the "
                f"geometry of such a network. Use at least {MIN_DENSE_NODES}. For coordinates "
                "alone, set n_neighbors= and disregard the geometry that is named."
            )
        warn(
            f"Most pairs of {group!r} are joined, so each node keeps its {n_neighbors} strongest "
            "edges, and any that tie. Set n_neighbors=, or thin it with gw.pp.transform(top=)."
        )
    return SparseNetwork(neighbor_graph(network, n_neighbors), network.nodes)


def components(weights: sparse.csr_array) -> list[np.ndarray]:
    """Return the nodes of each component, largest first. Ties go to the earliest node."""
    labels = connected_components(weights, directed=False)[1]
    parts = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    return sorted(parts, key=lambda part: (-len(part), part[0]))


def edge_list(weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the two ends and the weight of each edge, once, sorted by its ends."""
    upper = sparse.triu(weights, k=1, format="csr").sorted_indices().tocoo()
    return upper.row, upper.col, upper.data


def from_edges(
    first: np.ndarray, second: np.ndarray, values: np.ndarray, n: int
) -> sparse.csr_array:
    """Return the symmetric matrix of these edges. Zeros are left out."""
    once = sparse.csr_array((values, (first, second)), shape=(n, n))
    return once + once.T


def rewired(weights: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """Shuffle the edges by swapping their ends, which keeps each node's number of neighbours."""
    n = weights.shape[0]
    first, second, values = edge_list(weights)
    ends, half = np.column_stack([first, second]).astype(np.int64), len(values) // 2
    for _ in range(_SWAP_ROUNDS):
        pairs = rng.permutation(len(ends))[: 2 * half].reshape(2, half)
        ends = np.where(rng.random((len(ends), 1)) < 0.5, ends, ends[:, ::-1])
        offered = np.stack([ends[pairs, 0], ends[pairs[::-1], 1]], axis=-1)
        every = np.vstack([offered.reshape(-1, 2), ends])
        codes = np.minimum(*every.T) * n + np.maximum(*every.T)
        _, code, counts = np.unique(codes, return_inverse=True, return_counts=True)
        new = (counts[code[: 2 * half]] == 1).reshape(2, half)
        taken = (new & (offered[..., 0] != offered[..., 1])).all(axis=0)
        ends[pairs[:, taken]] = offered[:, taken]
    return from_edges(ends[:, 0], ends[:, 1], values, n)
