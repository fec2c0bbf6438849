"""The standard, graphlet, k-path and Vicus Laplacians behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from genewire.core.errors import InputError, check_choice, warn
from genewire.core.graphlets.adjacency import GRAPHLETS, graphlet_adjacency, graphlet_number
from genewire.core.graphlets.components import NONE, components
from genewire.core.graphlets.paths import path_adjacency
from genewire.core.graphlets.simple import simple_graph
from genewire.core.graphlets.vicus import local_diffusion
from genewire.core.memory import free_bytes
from genewire.core.network import DenseNetwork, Network, SparseNetwork, from_matrix
from genewire.core.spectral import random_start, top_eigenpairs

PATHS = {"path2": 2, "path3": 3}
OPERATORS = ("standard", *GRAPHLETS, *PATHS, "vicus")
WEIGHTED = ("standard", "vicus")

_FASTER_DENSE = 0.1  # the density above which BLAS beats sparse products
_THIN_ROW = 150


@dataclass(frozen=True)
class Laplacian:
    """A positive semidefinite operator on whole components, with its nodes in name order.

    Attributes
    ----------
    positions
        Where its nodes are in the network.
    component
        The component of each node, from 0.
    null
        The vector that it sends to zero, on any one component or all.
    bound
        No eigenvalue is larger.
    dot
        Multiplies it with a block of columns.
    thin
        Whether a product costs little beside orthogonalising its result.
    """

    positions: np.ndarray
    component: np.ndarray
    null: np.ndarray
    bound: float
    dot: Callable[[np.ndarray], np.ndarray]
    thin: bool

    def __len__(self) -> int:
        return len(self.positions)


class Operator(ABC):
    """A network prepared for one operator. `component` is -1 for the nodes that it leaves out."""

    def __init__(self, network: Network):
        self.network = network
        self.component = components(network)

    def laplacian(self, chosen: np.ndarray | None = None) -> Laplacian:
        """Return the Laplacian on the nodes of a mask of whole components, by default on all."""
        chosen = self.component != NONE if chosen is None else chosen
        order = self.network.name_order()
        positions = order[chosen[order]]
        return self._on(positions, np.unique(self.component[positions], return_inverse=True)[1])

    @abstractmethod
    def _on(self, positions: np.ndarray, component: np.ndarray) -> Laplacian: ...


class _Normalised(Operator):
    """I - D^(-1/2) W D^(-1/2), where W has no diagonal."""

    def _on(self, positions: np.ndarray, component: np.ndarray) -> Laplacian:
        network = self.network
        if isinstance(network, SparseNetwork) and network.matrix.nnz < _THIN_ROW * len(positions):
            weights = network.take(positions).to_scipy()
            weights = weights - sparse.diags_array(weights.diagonal())
            root = np.sqrt(weights.sum(axis=1))
            scale = sparse.diags_array(1 / root)
            matrix = sparse.csr_array(sparse.eye_array(len(root)) - scale @ weights @ scale)
            return Laplacian(positions, component, root, 2, matrix.dot, thin=True)

        if not isinstance(network, SparseNetwork) or network.matrix.dtype != np.float64:
            network = network.for_products(np.float64)
        root = np.sqrt(network.degrees()[positions, None])
        kept = 1 + network.diagonal()[positions, None] / root**2

        def dot(vectors: np.ndarray) -> np.ndarray:
            spread = np.zeros((len(network), vectors.shape[1]))  # a submatrix would be a copy
            spread[positions] = vectors / root
            return kept * vectors - network.dot(spread)[positions] / root

        return Laplacian(positions, component, root[:, 0], 2, dot, thin=False)


class _Vicus(Operator):
    """(I - B)'(I - B), for a network that holds B."""

    def _on(self, positions: np.ndarray, component: np.ndarray) -> Laplacian:
        n = len(positions)
        error = sparse.csr_array(sparse.eye_array(n) - self.network.take(positions).to_scipy())
        back = error.T.tocsr()

        def dot(vectors: np.ndarray) -> np.ndarray:
            return back @ (error @ vectors)

        largest = top_eigenpairs(dot, random_start(np.arange(n), 4, np.float64), 1, 1e-4).values[0]
        return Laplacian(positions, component, np.ones(n), 1.01 * largest, dot, thin=True)


def operator_name(operator: Any) -> str:
    """Check an operator. A number is a graphlet."""
    name = operator if isinstance(operator, str) else f"G{graphlet_number(operator)}"
    check_choice("operator", name, OPERATORS)
    return name


def build_operator(network: Network, operator: Any = "standard") -> Operator:
    """Prepare one of `OPERATORS`. Only those in `WEIGHTED` use the network's weights."""
    name = operator_name(operator)
    if name == "standard":
        return _Normalised(_affinities(network))
    if name == "vicus":
        steps = local_diffusion(_affinities(network))
        return _Vicus(SparseNetwork(steps, network.nodes, directed=True))
    graph = simple_graph(network)
    dense_above = _FASTER_DENSE if 16 * len(graph) ** 2 < free_bytes() else 2 / 3
    if name in PATHS:
        return _Normalised(path_adjacency(graph, PATHS[name], dense_above))
    return _Normalised(graphlet_adjacency(graph, graphlet_number(name), dense_above))


def _affinities(network: Network) -> Network:
    """Check that the weights can be read as affinities, and make them symmetric."""
    is_sparse = isinstance(network, SparseNetwork)
    blocks = [network.matrix.data] if is_sparse else (b for _, b in network.row_blocks())  # type: ignore[attr-defined]
    for block in blocks:
        if not np.isfinite(block).all():
            raise InputError("The network has missing or infinite weights. Replace or drop them.")
        if (block < 0).any():
            raise InputError(
                "A Laplacian needs weights of zero or more, and this network has negative ones. "
                "Use gw.pp.transform with absolute=True or threshold=."
            )
    if isinstance(network, DenseNetwork) and network.diagonal().any():
        # Subtracting a diagonal of ones later would round away the degrees of weak nodes.
        network = DenseNetwork(network.to_numpy(), network.nodes, directed=network.directed)
        np.fill_diagonal(network.matrix, 0)
    if not network.directed:
        return network
    warn("Laplacians are undirected here, so the two directions of each edge are averaged.")
    matrix = network.to_scipy() if is_sparse else network.to_numpy()
    return from_matrix((matrix + matrix.T) / 2, network.nodes)
