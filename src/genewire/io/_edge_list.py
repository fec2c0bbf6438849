"""A network as a list of edges, before it is put on common nodes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.errors import InputError, preview, warn

if TYPE_CHECKING:
    import networkx as nx


@dataclass
class EdgeList:
    """Edges between `nodes`, given by position. A node that is not listed has no edges.

    Attributes
    ----------
    directed
        What the source says of itself; None if it does not say.
    mutual
        The edges that run both ways even in a directed network.
    """

    nodes: pd.Index
    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    directed: bool | None = None
    mutual: np.ndarray | None = None

    @classmethod
    def from_names(cls, sources: Any, targets: Any, weights: Any = None) -> EdgeList:
        """List the nodes by name. A row whose target is "" names a node without edges."""
        ends = [pd.Categorical(names) for names in (sources, targets)]
        names = [pd.Index(list(map(str, end.categories)), dtype=object) for end in ends]
        nodes = pd.Index(sorted({*names[0], *names[1]} - {""}), dtype=object)
        rows, cols = (nodes.get_indexer(n)[end.codes] for n, end in zip(names, ends, strict=True))
        weights = np.ones(len(rows)) if weights is None else np.asarray(weights, np.float64)
        return cls(nodes, rows[cols >= 0], cols[cols >= 0], weights[cols >= 0])

    @classmethod
    def from_graph(cls, graph: nx.Graph) -> EdgeList:
        """Take a networkx graph's edges, with their `weight` if they have one."""
        place = {node: at for at, node in enumerate(graph)}
        rows = [(place[a], place[b], weight) for a, b, weight in graph.edges(data="weight")]
        sources, targets, weights = zip(*rows, strict=True) if rows else ((), (), ())
        if all(weight is None for weight in weights):
            weights = (1,) * len(weights)
        return cls(
            pd.Index(list(map(str, graph)), dtype=object),
            np.array(sources, int),
            np.array(targets, int),
            pd.to_numeric(pd.Series(weights, dtype=object), errors="coerce").to_numpy(float),
            graph.is_directed(),
        )

    def to_frame(self) -> pd.DataFrame:
        """Return the `source`, `target` and `weight` of each row."""
        ends = {"source": self.nodes[self.sources], "target": self.nodes[self.targets]}
        return pd.DataFrame({**ends, "weight": self.weights})

    def to_matrix(self, *, directed: bool, what: str) -> sparse.csr_array:
        """Return the adjacency matrix. An edge that is listed twice counts once."""
        symmetric = not directed if self.directed is None else not self.directed
        back = slice(None) if symmetric else slice(0) if self.mutual is None else self.mutual
        n = len(self.nodes)
        forward = self.sources.astype(np.int64) * n + self.targets
        backward = self.targets.astype(np.int64) * n + self.sources
        keys = np.concatenate([forward, backward[back]])
        weights = np.concatenate([self.weights, self.weights[back]])
        order = np.argsort(keys)
        keys, weights = keys[order], weights[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        keys = keys[starts]
        low, high = (pick.reduceat(weights, starts) for pick in (np.minimum, np.maximum))
        if not (finite := np.isfinite(low) & np.isfinite(high)).all():
            raise InputError(
                f"{what} has edges without a finite weight: {self._named(keys[~finite])}. "
                "Give each a number, or remove it."
            )
        if (clash := high - low > 1e-6 * abs(high)).any():
            remedy = ", or pass directed=True if direction matters" if symmetric else ""
            raise InputError(
                f"{what} gives different weights to the same edge: {self._named(keys[clash])}. "
                f"Keep one{remedy}."
            )
        if symmetric and self.directed is None and self.mutual is None:
            self._warn_if_directed(forward, keys, what)
        matrix = sparse.csr_array((high, np.divmod(keys, max(n, 1))), shape=(n, n))
        matrix.eliminate_zeros()
        return matrix

    def _warn_if_directed(self, forward: np.ndarray, keys: np.ndarray, what: str) -> None:
        """Warn of a list that has some pairs in both orders and others in one."""
        loops = self.sources == self.targets
        listed = len(pd.unique(forward[~loops]))
        pairs = (len(keys) - len(pd.unique(forward[loops]))) // 2
        if pairs < listed < 2 * pairs:
            warn(
                f"{what} lists {listed - pairs:,} of its {pairs:,} pairs in both directions. "
                "It is read as undirected; pass directed=True if direction matters."
            )

    def _named(self, keys: np.ndarray) -> str:
        n = len(self.nodes)
        return preview((f"{self.nodes[key // n]} - {self.nodes[key % n]}" for key in keys), 3)
