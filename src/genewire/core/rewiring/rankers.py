"""Calibrate any ranker of networks, by running it on every split."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from genewire.core.comparisons import Comparison
from genewire.core.network import DenseNetwork, Network
from genewire.core.rewiring.moments import Moments

# Each takes networks and comparisons, and returns a dict with a "score" for each comparison.
RANKERS = {
    "node2vec2rank": "genewire.core.node2vec2rank:rank",
    "degree_difference": "genewire.core.baselines:degree_difference",
    "edge_difference": "genewire.core.baselines:edge_difference",
}


def score_split(sides: np.ndarray, moments: Moments, method: str) -> np.ndarray:
    """Rank the genes between the networks of absolute correlation of a split's two sides."""
    ranker: Callable[..., list[dict[str, Any]]] = resolve_name(RANKERS[method])
    networks = [_network(moments.total(units)) for units in (~sides, sides)]
    return ranker(networks, [Comparison("", 1, (0,))])[0]["score"]


def _network(products: np.ndarray) -> Network:
    spread = np.sqrt(np.maximum(products.diagonal(), 0))
    scale = 1 / np.where(spread > 1e-3, spread, np.inf)
    weights = np.abs(products, out=products)
    weights *= np.outer(scale, scale)
    np.fill_diagonal(weights, 0)
    return DenseNetwork(weights, pd.RangeIndex(len(weights)).astype(str))
