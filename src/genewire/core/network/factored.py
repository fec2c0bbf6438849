"""Networks that are a function of a thin factor, and need no nodes x nodes storage."""

from __future__ import annotations

from functools import cached_property, reduce

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from genewire.core.memory import free_bytes
from genewire.core.network.base import ALL, Network, Positions
from genewire.core.network.link import Link
from genewire.core.parallel import slices, thread_map
from genewire.core.tiles import dot_rows

# A fixed number of partial sums, so that rounding does not depend on the number of cores.
_SUMS = 16
_STRIP = 256


class FactoredNetwork(Network):
    """A correlation network: `link(F F')` with a zero diagonal, for rows of F of length 1.

    A row of zeros is a gene that does not vary. It has no edges.
    """

    def __init__(self, factor: np.ndarray, nodes: pd.Index, link: Link):
        super().__init__(nodes)
        self.factor = np.ascontiguousarray(factor)
        self.link = link
        self._constant = np.count_nonzero(self.factor, axis=1) == 0
        self._kept: list[np.ndarray] = []

    def block(
        self, rows: Positions, cols: Positions = ALL, dtype: DTypeLike = np.float64
    ) -> np.ndarray:
        factor = self._factor_as(dtype)
        weights = self.link.apply(dot_rows(factor[rows], factor[cols]))
        weights[self._constant[rows]] = 0
        weights[:, self._constant[cols]] = 0
        first, second = (np.arange(len(self))[part] for part in (rows, cols))
        shared = np.flatnonzero(np.isin(second, first, kind="table"))
        i, j = np.nonzero(first[:, None] == second[shared])
        weights[i, shared[j]] = 0
        return weights

    def dot(self, vectors: np.ndarray, *, transpose: bool = False) -> np.ndarray:
        if self.link.is_identity:
            factor = self._factor_as(vectors.dtype)
            return factor @ (factor.T @ vectors) - ~self._constant[:, None] * vectors
        thin = np.ascontiguousarray(vectors.T)  # BLAS is faster with the thin operand first
        parts = slices(len(self), _STRIP)

        def partial_sum(first: int) -> np.ndarray:
            out = np.zeros_like(thin)
            for at in range(first, len(parts), _SUMS):
                rows = parts[at]
                strip = self._kept[at] if at < len(self._kept) else self._strip(rows, thin.dtype)
                out[:, rows] += thin[:, rows.start :] @ strip.T
                out[:, rows.stop :] += thin[:, rows] @ strip[:, rows.stop - rows.start :]
            return out

        return reduce(np.add, thread_map(partial_sum, range(min(_SUMS, len(parts))))).T

    def _factor_as(self, dtype: DTypeLike) -> np.ndarray:
        if self.factor.dtype == np.float64 and np.dtype(dtype) == np.float32:
            return self._single
        return self.factor.astype(dtype, copy=False)

    @cached_property
    def _single(self) -> np.ndarray:
        """The factor in single precision, with the samples sorted by their values.

        Sums round by up to 1e-5, and so must not depend on the order in which samples came.
        """
        order = np.argsort(np.einsum("ij,ij->j", self.factor, self.factor))
        return self.factor.astype(np.float32).take(order, axis=1)

    def _strip(self, rows: slice, dtype: DTypeLike) -> np.ndarray:
        """Return these rows from the diagonal on. The rest follows by symmetry."""
        return self.block(rows, slice(rows.start, None), dtype)

    def take(self, positions: np.ndarray) -> Network:
        return FactoredNetwork(self.factor[positions], self.nodes[positions], self.link)

    def diagonal(self) -> np.ndarray:
        return np.zeros(len(self))

    def linked(self, among: np.ndarray) -> np.ndarray:
        return super().linked(among & ~self._constant)

    def for_products(self, dtype: DTypeLike) -> Network:
        """Keep the upper triangle, or as much of it as fits in half of free memory."""
        ready = FactoredNetwork(self._factor_as(dtype), self.nodes, self.link)
        if not self.link.is_identity:
            parts = slices(len(self), _STRIP)
            entries = np.cumsum([_STRIP * (len(self) - rows.start) for rows in parts])
            fitting = np.count_nonzero(2 * entries * np.dtype(dtype).itemsize <= free_bytes())
            ready._kept = thread_map(lambda rows: ready._strip(rows, dtype), parts[:fitting])
        return ready


class BipartiteNetwork(Network):
    """A sources x targets matrix W, such as TFs x genes, seen as its projection `W'W`.

    Attributes
    ----------
    factor
        W transposed: one row for each node (target), one column for each source.
    sources
        The names of the sources.
    """

    def __init__(self, factor: np.ndarray, nodes: pd.Index, sources: pd.Index):
        super().__init__(nodes)
        self.factor = np.asarray(factor)
        self.sources = pd.Index(sources)

    def block(
        self, rows: Positions, cols: Positions = ALL, dtype: DTypeLike = np.float64
    ) -> np.ndarray:
        return dot_rows(*(self.factor[part].astype(dtype, copy=False) for part in (rows, cols)))

    def dot(self, vectors: np.ndarray, *, transpose: bool = False) -> np.ndarray:
        factor = self.factor.astype(vectors.dtype, copy=False)
        return ((vectors.T @ factor) @ factor.T).T

    def take(self, positions: np.ndarray) -> Network:
        return BipartiteNetwork(self.factor[positions], self.nodes[positions], self.sources)

    def diagonal(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.factor, self.factor, dtype=np.float64)

    def linked(self, among: np.ndarray) -> np.ndarray:
        return super().linked(among & self.factor.any(axis=1))

    def for_products(self, dtype: DTypeLike) -> Network:
        return BipartiteNetwork(self.factor.astype(dtype, copy=False), self.nodes, self.sources)

    def flipped(self) -> BipartiteNetwork:
        """Return the projection onto the sources, `W W'`."""
        return BipartiteNetwork(self.factor.T, self.sources, self.nodes)

    def bipartite(self) -> pd.DataFrame:
        """Return W as a sources x targets frame."""
        return pd.DataFrame(self.factor.T, index=self.sources, columns=self.nodes, copy=True)
