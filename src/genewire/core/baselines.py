"""Rankers that compare a node's edges directly."""

from collections.abc import Sequence

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.network import Network, SparseNetwork
from genewire.core.parallel import thread_map
from genewire.core.tiles import Tile, upper_tiles

# A change below this share of the quantity itself is rounding.
_NOISE = 1e-6


def signed_change(values: Sequence[np.ndarray], comparison: Comparison) -> dict[str, np.ndarray]:
    """Rank by the change in a statistic that each group gives each node."""
    before, after = comparison.sides(values)
    change = after - before
    change[np.abs(change) <= _NOISE * np.maximum(np.abs(before), np.abs(after))] = 0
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
    if all(isinstance(network, SparseNetwork) for network in used.values()):
        before, after = comparison.sides({g: a.to_scipy() for g, a in used.items()})
        squares = ((after - before) ** 2, after**2)
        change, size = (s.sum(axis=1) + (s.sum(axis=0) if directed else 0) for s in squares)
        return change * (change > _NOISE**2 * size)

    def tile_sums(tile: Tile) -> tuple[np.ndarray, np.ndarray]:
        before, after = comparison.sides({g: a.block(*tile) for g, a in used.items()})
        squares = np.square([after - before, after])
        return squares.sum(axis=2), squares.sum(axis=1)

    sums = np.zeros((2, len(networks[0])))
    tiles = upper_tiles(len(networks[0]))
    if directed:
        tiles += [(cols, rows) for rows, cols in tiles if rows != cols]
    for (rows, cols), (by_row, by_col) in zip(tiles, thread_map(tile_sums, tiles), strict=True):
        sums[:, rows] += by_row
        if directed or rows != cols:
            sums[:, cols] += by_col
    return sums[0] * (sums[0] > _NOISE**2 * sums[1])
