"""The edges of a network, or of the difference of two, largest first."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.memory import require_memory
from genewire.core.network import Network, SparseNetwork


def strongest_edges(
    network: Network, reference: Network | None, limit: int | None, bytes_per_edge: int
) -> pd.DataFrame:
    """List edges by falling absolute weight: at most `limit`, ties going by the nodes' names.

    With a `reference` on the same nodes, the weight is the difference from it.
    """
    place = np.argsort(network.name_order())

    def largest(parts: list[pd.DataFrame]) -> pd.DataFrame:
        edges = pd.concat(parts, ignore_index=True)
        if limit is not None:
            edges = edges.loc[edges["weight"].abs().nlargest(limit, keep="all").index]
        ends = place[edges[["source", "target"]].to_numpy()]
        ends = ends if network.directed else np.sort(ends, axis=1)
        return edges.iloc[np.lexsort((*ends.T[::-1], -edges["weight"].abs()))[:limit]]

    parts: list[pd.DataFrame] = []
    for share, part in _edge_blocks(network, reference):
        parts = [*parts, part] if limit is None else [largest([*parts, part])]
        expected = int(sum(map(len, parts)) / (share if limit is None else 1))
        remedy = "Choose some with max_edges= or genes=."
        require_memory(expected * bytes_per_edge, f"Writing about {expected:,} edges", remedy)
    edges = largest(parts)
    names = {
        end: pd.Categorical.from_codes(edges[end], network.nodes) for end in ("source", "target")
    }
    return edges.assign(**names).reset_index(drop=True)


def _edge_blocks(
    network: Network, reference: Network | None
) -> Iterator[tuple[float, pd.DataFrame]]:
    """Yield the share of the pairs seen so far, and the next edges, with nodes as positions."""
    n, sides = len(network), [network] if reference is None else [network, reference]
    if all(isinstance(side, SparseNetwork) for side in sides):
        yield 1, _entries([side.to_scipy() for side in sides], 0, network.directed)
        return
    for rows, block in network.row_blocks():
        left = 1 - rows.stop / n
        blocks = [block, *(side.block(rows) for side in sides[1:])]
        share = 1 - (left if network.directed else left**2)
        yield share, _entries(blocks, rows.start, network.directed)


def _entries(blocks: list, first_row: int, directed: bool) -> pd.DataFrame:
    weights = sparse.coo_array(blocks[0] - blocks[1] if blocks[1:] else blocks[0])
    kept = (weights.data != 0) & (directed | (weights.row + first_row <= weights.col))
    rows, cols = weights.row[kept], weights.col[kept]
    edges = pd.DataFrame({"source": rows + first_row, "target": cols, "weight": weights.data[kept]})
    for name, block in zip(("test", "reference"), blocks, strict=True) if blocks[1:] else ():
        edges[name] = block[rows, cols] if len(rows) else 0.0
    return edges
