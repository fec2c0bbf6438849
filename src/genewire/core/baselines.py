"""Rankers that compare a node's edges directly."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.network import BipartiteNetwork, FactoredNetwork, Network, SparseNetwork
from genewire.core.parallel import slices, thread_map
from genewire.core.tiles import TILE, Tile, gram, upper_tiles

# A change below this share of the quantity itself is rounding.
_NOISE = 1e-6


def beyond_rounding(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Tell which values differ by more than rounding could explain."""
    return ~(np.abs(after - before) <= _NOISE * np.maximum(np.abs(before), np.abs(after)))


def signed_change(values: Sequence[np.ndarray], comparison: Comparison) -> dict[str, np.ndarray]:
    """Rank by the change in a statistic that each group gives each node."""
    before, after = comparison.sides(values)
    change = np.where(beyond_rounding(before, after), after - before, 0)
    return {"score": np.abs(change), "change": change}


def degree_difference(
    networks: Sequence[Network], comparisons: Sequence[Comparison]
) -> list[dict[str, np.ndarray]]:
    """Rank by the change in summed weight; in plus out, if any network is directed."""
    directed = any(network.directed for network in networks)
    degrees = [a.degrees() + (a.degrees(incoming=True) if directed else 0) for a in networks]
    return [signed_change(degrees, comparison) for comparison in comparisons]


def edge_difference(
    networks: Sequence[Network], comparisons: Sequence[Comparison]
) -> list[dict[str, np.ndarray]]:
    """Rank by the summed squared change of weight; in and out, if any network is directed."""
    return [{"score": _row_change(networks, comparison)} for comparison in comparisons]


def _row_change(networks: Sequence[Network], comparison: Comparison) -> np.ndarray:
    used = {group: networks[group] for group in comparison.groups}
    directed = any(network.directed for network in used.values())
    factors = {group: _plain_factor(network) for group, network in used.items()}
    if all(isinstance(network, SparseNetwork) for network in used.values()):
        change, size = _sparse_sums(used, comparison, directed)
    elif 2 * sum(np.inf if f is None else f.shape[1] for f in factors.values()) < len(networks[0]):
        change, size = _low_rank_sums(used, factors, comparison)
    else:
        change, size = _tiled_sums(used, comparison, directed)
    return np.where(change > _NOISE**2 * size, change, 0)


def _plain_factor(network: Network) -> Any:
    """Return F if the network is `F F'` off its diagonal, and otherwise None."""
    if isinstance(network, FactoredNetwork):
        return network.factor if network.link.is_identity else None
    return network.factor if isinstance(network, BipartiteNetwork) else None


def _sparse_sums(used: dict[int, Network], comparison: Comparison, directed: bool) -> np.ndarray:
    """Return each node's summed squares: of the change, and of the weights that bound rounding."""
    before, after = comparison.sides({group: a.to_scipy() for group, a in used.items()})
    squares = ((after - before) ** 2, after**2)
    return np.array([s.sum(axis=1) + (s.sum(axis=0) if directed else 0) for s in squares])


def _low_rank_sums(
    used: dict[int, Network], factors: dict[int, np.ndarray], comparison: Comparison
) -> np.ndarray:
    """Use that the difference is `F W F'`, so row i has the squared length `f_i W F'F W f_i'`."""
    joint = np.hstack(list(factors.values()), dtype=np.float64)
    shares = [1 if g == comparison.test else -1 / len(comparison.reference) for g in factors]
    weights = np.repeat(shares, [factor.shape[1] for factor in factors.values()])
    products = gram(joint.T)
    core = products * np.outer(weights, weights)
    # A quadratic form needs only one triangle, which halves the work.
    triangle = 2 * np.triu(core, 1) + np.diag(core.diagonal())

    def squared_lengths(rows: slice) -> np.ndarray:
        part = joint[rows]
        return np.add.reduce(
            [
                np.einsum("ij,ij->i", part[:, : p.stop] @ triangle[: p.stop, p], part[:, p])
                for p in slices(len(core), 256)
            ]
        )

    change = np.concatenate(thread_map(squared_lengths, slices(len(joint), TILE)))
    before, after = comparison.sides({group: a.diagonal() for group, a in used.items()})
    change += (after - before) ** 2 - np.einsum("ij,ij,j->i", joint, joint, weights) ** 2
    return np.array([change, np.einsum("ij,ij,j->i", joint, joint, products.diagonal())])


def _tiled_sums(used: dict[int, Network], comparison: Comparison, directed: bool) -> np.ndarray:
    def tile_sums(tile: Tile) -> tuple[np.ndarray, np.ndarray]:
        before, after = comparison.sides({group: a.block(*tile) for group, a in used.items()})
        parts = (after - before, after)
        by_row = np.array([np.einsum("ij,ij->i", part, part) for part in parts])
        return by_row, np.array([np.einsum("ij,ij->j", part, part) for part in parts])

    n = len(used[comparison.test])
    sums, tiles = np.zeros((2, n)), upper_tiles(n)
    if directed:
        tiles += [(cols, rows) for rows, cols in tiles if rows != cols]
    for (rows, cols), (by_row, by_col) in zip(tiles, thread_map(tile_sums, tiles), strict=True):
        sums[:, rows] += by_row
        if directed or rows != cols:
            sums[:, cols] += by_col
    return sums
