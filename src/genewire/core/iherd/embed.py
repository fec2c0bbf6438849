"""One run of iHerd: coarsen, embed the coarsest graphs, and refine back to the genes."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genewire.core.errors import TooLargeError
from genewire.core.iherd import coarsen, refine
from genewire.core.iherd.adapt import adapt, noise_floor
from genewire.core.iherd.base_embedding import embed_coarsest, project
from genewire.core.iherd.graphs import dense, quotient, strengths, unit
from genewire.core.iherd.outsiders import outsiders

MAX_COMMUNITIES = 1000

# In units of `noise_floor`: the gain for which a gene changes community, and the
# summed weight below which its edges count for little.
_MARGIN, _DAMPING = 2.0, 2.0
# The weight of a gene's own mark, beside its community's vector of length 1.
_MARK = 0.5


@dataclass(frozen=True)
class Settings:
    """The options of `tl.iherd`, which describes them."""

    levels: int = 2
    resolution: float = 1.0
    base: str = "grarep"
    refiner: str = "graphsage"
    dim: int = 64
    epochs: int = 25
    n_runs: int | None = None
    joint: bool = True


class Embedded(NamedTuple):
    """One network after one run. Lists go from the genes, level 0, to the coarsest level.

    The genes that are `outside` every community lie at `void`, at all levels but their own.
    """

    vectors: list[np.ndarray]
    hierarchy: coarsen.Hierarchy
    modularity: float
    outside: np.ndarray
    void: np.ndarray

    def positions(self, level: int) -> np.ndarray:
        """Return the position of each gene's community. Past the last level, nothing changes."""
        level = min(level, len(self.vectors) - 1)
        positions = self.vectors[level]
        for finer in reversed(range(level)):
            positions = self.hierarchy.inherit(finer, positions)
        return np.where(self.outside[:, None], self.void, positions) if level else positions


def embed(
    graphs: list[Any],
    pooled: Any,
    features: np.ndarray,
    settings: Settings,
    directed: bool,
    rng: np.random.Generator,
) -> list[Embedded]:
    """Embed graphs in one frame.

    `pooled` is their symmetric mean, and `features` is graphs x genes x any number of columns.
    """
    dim = settings.dim
    orders = deepcopy(rng)  # the same visits, so that the noise is that of the communities used
    shared = coarsen.coarsen(pooled, settings.levels, settings.resolution, rng)
    home, noise = shared.parents[0], noise_floor(graphs, shared.communities()[-1])
    hierarchies = adapt(
        graphs,
        home,
        settings.levels,
        settings.resolution,
        _MARGIN * noise,
        orders,
        directed=directed,
    )
    _check_size(hierarchies[0].graphs[-1].shape[0])
    # Communities and genes' details have half of the dimensions each, or chance overlaps between
    # the two would move whole communities.
    half = dim // 2
    draws = unit(rng.standard_normal((pooled.shape[0], half), np.float32))
    undirected = [coarsen.symmetric(graph, directed) for graph in graphs]
    communities = [hierarchy.communities()[-1] for hierarchy in hierarchies]
    founders = np.array([hierarchy.parents[0] > home.max() for hierarchy in hierarchies])
    outside = outsiders(undirected, communities, founders, _MARGIN * noise)
    marks = _marks(undirected, draws)
    details = np.zeros((len(graphs), len(marks), dim), np.float32)
    details[..., -half:] = marks + project(features, half, rng)
    void = np.eye(dim, dtype=np.float32)[-half - 1]

    def neighbours(graph: Any) -> list[refine.Neighbours]:
        sides = (graph, graph.T) if directed else (graph,)
        return [refine.Neighbours(side, _DAMPING * noise, void) for side in sides]

    # Embedding each network's coarsest graph would magnify its noise, and shift whole communities
    # by amounts that depend on the partition.
    coarsest = [dense(hierarchy.graphs[-1]) for hierarchy in hierarchies]
    mean = np.mean(coarsest, axis=0)
    top = np.zeros((len(mean), dim))
    top[:, : -half - 1] = embed_coarsest(mean, settings.base, dim - half - 1, rng)
    weights = refine.train(settings.refiner, top, neighbours(mean), settings.epochs)
    weights, model = weights.astype(np.float32), refine.REFINERS[settings.refiner]

    def surroundings(graph: np.ndarray) -> np.ndarray:
        return np.mean([side.mean(top) for side in neighbours(graph)], axis=0)

    found, usual = [], surroundings(mean)
    for hierarchy, graph, detail, left in zip(hierarchies, coarsest, details, outside, strict=True):
        own = unit(top + surroundings(graph) - usual).astype(np.float32)
        vectors = [top.astype(np.float32)]
        for level in reversed(range(len(hierarchy.parents))):
            start = hierarchy.inherit(level, vectors[0])
            start = start if level else unit(start + detail)
            vectors.insert(0, model(start, neighbours(hierarchy.graphs[level])).forward(weights)[0])
        vectors[-1] = own
        quality = coarsen.modularity(coarsen.symmetric(graph, directed), settings.resolution)
        found.append(Embedded(vectors, hierarchy._replace(graphs=[]), quality, left, void))
    return found


def _marks(graphs: list[Any], draws: np.ndarray) -> np.ndarray:
    """Give each gene one vector for all graphs, alike for genes that share neighbours in any.

    Without it all genes of a community would look the same, and a change within it go unseen.
    """
    total = np.zeros_like(draws)
    for graph in graphs:
        marks = draws
        for _ in range(2):
            marks = unit(quotient(graph @ (marks - marks.mean(axis=0)), strengths(graph)[:, None]))
        total += marks
    return _MARK * (unit(total) + draws / 2)


def _check_size(communities: int) -> None:
    if communities > MAX_COMMUNITIES:
        raise TooLargeError(
            f"The coarsest graph has {communities:,} communities, and iHerd embeds at most "
            f"{MAX_COMMUNITIES:,}. Raise levels=, lower resolution=, or keep more edges."
        )
