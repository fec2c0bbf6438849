"""A network as a list of edges, before it is put on common nodes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.errors import InputError, preview, warn
from genewire.io._matrix import as_names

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
        names = [list(map(str, end.categories.tolist())) for end in ends]
        nodes = pd.Index(sorted({*names[0], *names[1]} - {""}), dtype=object)
        places = (nodes.get_indexer(pd.Index(n, dtype=object)).astype(np.int32) for n in names)
        rows, cols = (place.take(end.codes) for place, end in zip(places, ends, strict=True))
        weights = np.ones(len(rows)) if weights is None else np.asarray(weights, np.float64)
        is_edge = cols >= 0 if "" in names[1] else slice(None)
        return cls(nodes, rows[is_edge], cols[is_edge], weights[is_edge])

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
        """Return the `source`, `target` and `weight` of each row, with the ends as categories."""
        names = pd.CategoricalDtype(as_names(self.nodes, "The network"))
        source, target = (
            pd.Categorical.from_codes(end, dtype=names, validate=False)
            for end in (self.sources, self.targets)
        )
        return pd.DataFrame(
            {"source": source, "target": target, "weight": self.weights}, copy=False
        )

    def to_matrix(self, *, directed: bool, what: str) -> sparse.csr_array:
        """Return the adjacency matrix. An edge that is listed twice counts once."""
        symmetric = not directed if self.directed is None else not self.directed
        n, sources, targets, weights = len(self.nodes), self.sources, self.targets, self.weights
        if symmetric:  # one triangle, mirrored at the end
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        elif self.mutual is not None:
            back = targets[self.mutual], sources[self.mutual], weights[self.mutual]
            sources, targets, weights = map(np.append, (sources, targets, weights), back)
        keys = sources.astype(np.int64) * n + targets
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
            self._warn_if_directed(order, starts, what)
        matrix = sparse.csr_array((high, np.divmod(keys, max(n, 1))), shape=(n, n))
        matrix.eliminate_zeros()
        return matrix + sparse.triu(matrix, 1, "csr").T if symmetric else matrix

    def _warn_if_directed(self, order: np.ndarray, starts: np.ndarray, what: str) -> None:
        """Warn of a list that has some pairs in both orders and others in one."""
        rising, falling = (
            np.logical_or.reduceat(compare(self.sources, self.targets)[order], starts)
            for compare in (np.less, np.greater)
        )
        both, pairs = np.count_nonzero(rising & falling), np.count_nonzero(rising | falling)
        if 0 < both < pairs:
            warn(
                f"{what} lists {both:,} of its {pairs:,} pairs in both directions. "
                "It is read as undirected; pass directed=True if direction matters."
            )

    def _named(self, keys: np.ndarray) -> str:
        n = len(self.nodes)
        return preview((f"{self.nodes[key // n]} - {self.nodes[key % n]}" for key in keys), 3)
