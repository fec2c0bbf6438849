"""Calibrate any ranker of networks, by running it on every split."""

from collections.abc import Sequence
from pkgutil import resolve_name

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from genewire.core import node2vec2rank
from genewire.core.comparisons import Comparison
from genewire.core.joint_embedding import embed
from genewire.core.network import DenseNetwork, Network
from genewire.core.rewiring.moments import Moments

# Each takes networks and comparisons, and returns a dict with a "score" for each comparison.
# They are named here and imported on use, which keeps the default method quick to load.
RANKERS = {
    "node2vec2rank": f"{__name__}:_node2vec2rank",
    "iherd": "genewire.core.iherd.ensemble:iherd",
    "degree_difference": "genewire.core.baselines:degree_difference",
    "edge_difference": "genewire.core.baselines:edge_difference",
    "clustering_difference": "genewire.core.iherd.baselines:clustering_difference",
    "pagerank_difference": "genewire.core.iherd.baselines:pagerank_difference",
    "contrastive_difference": "genewire.core.iherd.baselines:contrastive_difference",
}


def score_split(sides: np.ndarray, moments: Moments, method: str) -> np.ndarray:
    """Rank the genes between the networks of absolute correlation of a split's two sides."""
    networks = [_network(moments.total(units)) for units in (~sides, sides)]
    return resolve_name(RANKERS[method])(networks, [Comparison("", 1, (0,))])[0]["score"]


def surprise(scores: np.ndarray) -> np.ndarray:
    """Put splits x genes scores on one scale of -log10 p, each gene against its own splits.

    A rewired gene also scores high in splits that resemble the observed one. Medians, and a
    spread that leans on the other genes', keep that from hiding it.
    """
    centre = np.median(scores, axis=0)
    spread = 1.4826 * np.median(np.abs(scores - centre), axis=0)
    known = (spread > 0) & (centre > 0)
    usual = np.median(spread[known] / centre[known]) * centre if known.any() else 0
    spread = np.where(known, np.sqrt(spread * usual), scores.std() or 1)
    return -log_ndtr((centre - scores) / spread) / np.log(10)


def _node2vec2rank(
    networks: Sequence[Network], comparisons: Sequence[Comparison]
) -> list[dict[str, np.ndarray]]:
    """Sum the 22 distances, scaled alike. Their ranks have a ceiling that hubs always reach."""
    positions, singular = embed(networks, max(node2vec2rank.DIMS), exact=False)
    dims = node2vec2rank.usable_dims(node2vec2rank.DIMS, len(singular))
    sides = (comparison.sides(positions) for comparison in comparisons)
    tables = (node2vec2rank.distances(*pair, dims, node2vec2rank.METRICS) for pair in sides)
    return [{"score": (t / np.maximum(t.mean(axis=1)[:, None], 1e-30)).sum(axis=0)} for t in tables]


def _network(products: np.ndarray) -> Network:
    spread = np.sqrt(np.maximum(products.diagonal(), 0))
    scale = 1 / np.where(spread > 1e-3, spread, np.inf)
    weights = np.abs(products, out=products)
    weights *= np.outer(scale, scale)
    np.fill_diagonal(weights, 0)
    return DenseNetwork(weights, pd.Index([f"{gene:06}" for gene in range(len(weights))]))
