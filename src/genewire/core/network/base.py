"""What every network can do, whatever its form."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike
from scipy import sparse

from genewire.core.memory import require_square
from genewire.core.parallel import slices
from genewire.core.tiles import fill_symmetric

if TYPE_CHECKING:
    import networkx as nx

Positions = slice | np.ndarray
ALL = slice(None)


class Network(ABC):
    """A weighted graph on named nodes. Entry (i, j) is the edge from node i to node j.

    Attributes
    ----------
    nodes
        The names of the nodes.
    directed
        False if the matrix is symmetric.
    constant
        The names of genes that did not vary in the data, and so have no edges.
    """

    def __init__(self, nodes: pd.Index, *, directed: bool = False):
        self.nodes = pd.Index(nodes)
        self.directed = directed
        self.constant = self.nodes[:0]

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<{type(self).__name__}: {len(self):,} nodes, {kind}>"

    @abstractmethod
    def block(
        self, rows: Positions, cols: Positions = ALL, dtype: DTypeLike = np.float64
    ) -> np.ndarray:
        """Return a dense block of the matrix. It may be a view, so do not write to it."""

    @abstractmethod
    def dot(self, vectors: np.ndarray, *, transpose: bool = False) -> np.ndarray:
        """Return `A @ vectors`, or `A.T @ vectors`, for a two-dimensional `vectors`."""

    @abstractmethod
    def take(self, positions: np.ndarray) -> Network:
        """Return the subnetwork on these nodes, in this order."""

    def for_products(self, dtype: DTypeLike) -> Network:
        """Return the same network in the form that is fastest for many calls of `dot`."""
        return self

    def diagonal(self) -> np.ndarray:
        """Return the weights of the self-loops."""
        return np.concatenate([self.block(p, p).diagonal() for p in slices(len(self), 64)])

    def degrees(self, *, incoming: bool = False) -> np.ndarray:
        """Return each node's summed outgoing (or incoming) weight, self-loops aside."""
        return self.dot(np.ones((len(self), 1)), transpose=incoming)[:, 0] - self.diagonal()

    def linked(self, among: np.ndarray) -> np.ndarray:
        """Flag the nodes of the mask `among` that have an edge to or from another node."""
        # Only rows that have shown no edge yet are read on, so a complete network costs one strip.
        positions, left = np.arange(len(self)), among.copy()
        for part in slices(len(self), 64):
            if not len(rows := np.flatnonzero(left)):
                break
            edges = self.block(rows, part) != 0
            if self.directed:
                edges |= self.block(part, rows).T != 0
            left[rows] = ~(edges & (rows[:, None] != positions[part])).any(axis=1)
        return among & ~left

    def row_blocks(self, dtype: DTypeLike = np.float64) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield the matrix as dense blocks of whole rows, a few million entries at a time."""
        for rows in slices(len(self), max(1, 2**22 // max(len(self), 1))):
            yield rows, self.block(rows, dtype=dtype)

    def name_order(self) -> np.ndarray:
        """Return the positions that sort the nodes by name, for results free of input order."""
        return np.argsort(self.nodes.to_numpy(dtype=str), kind="stable")

    def to_numpy(self, dtype: DTypeLike = np.float64) -> np.ndarray:
        """Return the matrix as a new dense array."""
        require_square(len(self), np.dtype(dtype).itemsize, "A dense network")
        return self._dense(dtype)

    def _dense(self, dtype: DTypeLike) -> np.ndarray:
        return fill_symmetric(len(self), lambda rows, cols: self.block(rows, cols, dtype), dtype)

    def to_scipy(self) -> sparse.csr_array:
        """Return the matrix as a new sparse array."""
        return sparse.csr_array(self.to_numpy())

    def to_pandas(self) -> pd.DataFrame:
        """Return the matrix as a labelled frame."""
        return pd.DataFrame(self.to_numpy(), index=self.nodes, columns=self.nodes, copy=False)

    def edges(self) -> pd.DataFrame:
        """Return the `source`, `target` and `weight` of each edge; undirected ones once."""
        matrix = self.to_scipy()
        entries = (matrix if self.directed else sparse.triu(matrix)).tocoo()
        ends = {"source": self.nodes[entries.row], "target": self.nodes[entries.col]}
        return pd.DataFrame({**ends, "weight": entries.data})

    def to_networkx(self) -> nx.Graph:
        """Return a `Graph` or `DiGraph` with a `weight` on each edge."""
        import networkx as nx

        graph = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(self.nodes)
        graph.add_weighted_edges_from(self.edges().itertuples(index=False))
        return graph


@dataclass
class NetworkSet:
    """One network for each group, all on the same nodes.

    Attributes
    ----------
    networks
        The networks by group label, in the groups' order.
    axis
        "var" if the nodes are genes, "obs" if they are cells.
    constant
        By group, the genes that did not vary there and so have no edges.
    """

    networks: dict[str, Network]
    axis: Literal["var", "obs"] = "var"
    constant: dict[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._isolated: dict[frozenset[int], np.ndarray] = {}
        for group, flags in self.constant.items():  # for a network that is taken out of the set
            self.networks[group].constant = self.nodes[flags]

    @property
    def nodes(self) -> pd.Index:
        """The names of the nodes."""
        return next(iter(self.networks.values())).nodes

    @property
    def groups(self) -> list[str]:
        """The group labels, in order."""
        return list(self.networks)

    def with_networks(self, networks: dict[str, Network]) -> NetworkSet:
        """Return a set of networks made from these, in which the same genes are constant."""
        nodes = next(iter(networks.values())).nodes
        constant = {group: nodes.isin(self.nodes[flags]) for group, flags in self.constant.items()}
        return NetworkSet(networks, self.axis, constant)

    def constant_in(self, positions: Iterable[int]) -> np.ndarray:
        """Flag the genes that are constant in any of the groups at these positions."""
        none = np.zeros(len(self.nodes), bool)
        return np.any([self.constant.get(self.groups[at], none) for at in positions], axis=0)

    def isolated_in(self, positions: Iterable[int]) -> np.ndarray:
        """Flag the genes that have no edge in any of these groups, but for a self-loop that stays.

        If that is every gene, none is flagged: there is no other to set them apart from.
        """
        if (key := frozenset(positions)) not in self._isolated:
            networks = [self.networks[self.groups[at]] for at in key]
            alone = np.ones(len(self.nodes), bool)
            for network in networks:
                if alone.any():
                    alone &= ~network.linked(alone)
            if alone.any():
                alone &= np.ptp([network.diagonal() for network in networks], axis=0) == 0
            self._isolated[key] = alone & ~alone.all()
        return self._isolated[key]
