"""Each network's own hierarchy, built level by level from communities that all of them share."""

from typing import Any

import numpy as np

from genewire.core.iherd.coarsen import Hierarchy, contract, merge, move_nodes, symmetric
from genewire.core.iherd.graphs import dense, mean_graph, members, quotient, strengths
from genewire.core.iherd.splits import open_communities

# A node that gains this share of its strength by moving is still on the border, and goes halfway.
_BORDER = 0.03


def adapt(
    graphs: list[Any],
    home: np.ndarray,
    levels: int,
    resolution: float,
    margin: float,
    rng: np.random.Generator,
    *,
    directed: bool,
) -> list[Hierarchy]:
    """Let each network's nodes leave their shared community, if they gain `margin` for each gene.

    `home` is the genes' shared community. The next level merges the networks' own communities:
    in the mean of the genes' graphs, genes that changed module would tie the two together.
    """
    found = [Hierarchy([graph], [], []) for graph in graphs]
    sizes = np.ones((len(graphs), len(home)))
    for level in range(levels):
        ties = [symmetric(own.graphs[-1], directed) for own in found]
        nodes = np.arange(sizes.shape[1])
        order = rng.permutation(nodes)
        if level:
            home = merge(mean_graph(ties), nodes, order, resolution)
            if home.max() == nodes[-1]:
                break
        parents, progress = _leave(ties, home, sizes, order, resolution, margin)
        count = max(home.max(), parents.max()) + 1
        for own, parent, gone in zip(found, parents, progress, strict=True):
            own.graphs.append(contract(own.graphs[-1], parent, count))
            own.parents.append(parent)
            own.moves.append((home, gone[:, None].astype(np.float32)))
        sizes = np.array([np.bincount(p, s, count) for p, s in zip(parents, sizes, strict=True)])
    return found


def _leave(
    graphs: list[Any],
    home: np.ndarray,
    sizes: np.ndarray,
    order: np.ndarray,
    resolution: float,
    margin: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Return graphs x nodes: the community, new ones numbered last, and the way gone towards it."""
    nodes, margins = np.arange(len(home)), margin * sizes
    moves = (
        move_nodes(g, home, nodes, resolution, m) for g, m in zip(graphs, margins, strict=True)
    )
    parents, gains = map(np.array, zip(*moves, strict=True))
    parents, losses = open_communities(graphs, parents, sizes, order, resolution, margin)
    # A node that barely clears the margin barely moves, so positions have no jump there.
    surplus, border = np.maximum(gains, losses), _BORDER * np.array([*map(strengths, graphs)])
    progress = quotient(surplus, surplus + margins + border)
    return np.searchsorted(np.union1d(home, parents), parents), progress


def noise_floor(graphs: list[Any], community: np.ndarray) -> float:
    """Return by how much the median gene's tie to another community varies between networks."""
    inside = members(community)
    ties = np.stack([dense(inside @ graph) for graph in graphs])
    spread = ties.std(axis=0)
    spread[community, np.arange(len(community))] = 0
    return float(np.median(spread.max(axis=0)[ties.any(axis=(0, 1))] if ties.any() else 0))
