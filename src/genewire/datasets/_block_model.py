"""Two graphs in which one community changes."""

from __future__ import annotations

from typing import Literal

import numpy as np
import pandas as pd
from anndata import AnnData

from genewire.core.errors import check_choice, check_integer
from genewire.core.memory import require_square
from genewire.core.seeds import draw_seed
from genewire.io._objects import from_networks

_HIGHEST_PROBABILITY = 0.5
_NOISE = 0.05


def block_model(
    n_nodes: int = 500,
    n_communities: int = 6,
    *,
    regime: Literal["degree_naive", "random"] = "degree_naive",
    rng: int | np.random.Generator = 0,
) -> AnnData:
    """Simulate the pair of stochastic block models of Mandros et al. 2024 (their Fig. 2).

    Community "0" changes its edge probabilities, and half of the others get a little noise. The
    second graph is the first with as few edges added or removed as these changes need.

    Parameters
    ----------
    n_nodes, n_communities
        The size. Each node joins a community at random.
    regime
        "degree_naive" reverses the community's probabilities to the others, which keeps its degree
        but for chance differences in their sizes. "random" draws its probabilities anew.
    rng
        A seed or a generator.

    Returns
    -------
    An object with the networks "before" and "after" under the key "network". In `.var`: each
    node's `community`, and whether that is the one that `changed`.
    """
    n_communities = check_integer("n_communities", n_communities, 3)
    n_nodes = check_integer("n_nodes", n_nodes, n_communities)
    regime = str(regime).replace("-", "_")  # type: ignore[assignment]
    check_choice("regime", regime, ("degree_naive", "random"))
    require_square(n_nodes, 28, "A block model")
    rng = np.random.default_rng(draw_seed(rng))

    while not _first_changes_most(*(blocks := _draw_blocks(n_communities, regime, rng))):
        pass
    while (communities := rng.integers(n_communities, size=n_nodes)).min() > 0:
        pass
    # One draw for both graphs gives the paper's chances of deleting and of adding an edge.
    draws = _symmetric(rng.random((n_nodes, n_nodes), np.float32))
    np.fill_diagonal(draws, 1)
    before, after = ((draws < b[communities][:, communities]).astype(np.float32) for b in blocks)

    nodes = [f"node{at}" for at in range(n_nodes)]
    adata = from_networks({"before": before, "after": after}, nodes=nodes)
    names = [str(at) for at in range(n_communities)]
    adata.var["community"] = pd.Categorical.from_codes(communities, names)
    adata.var["changed"] = communities == 0
    return adata


def _draw_blocks(n: int, regime: str, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    before = _symmetric(rng.uniform(0, _HIGHEST_PROBABILITY, (n, n)))
    after = before + rng.normal(0, _NOISE, (n, n)) * (rng.random((n, n)) < 0.5)
    if regime == "random":
        after[0] = rng.uniform(0, _HIGHEST_PROBABILITY, n)
    else:
        after[0] = [before[0, 0], *before[0, :0:-1]]
    return before, _symmetric(after).clip(0, 1)


def _first_changes_most(before: np.ndarray, after: np.ndarray) -> bool:
    """Whether the first community wins a Borda vote of three distances, despite the noise."""
    lengths = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
    cosine = 1 - (before * after).sum(axis=1) / lengths
    change = np.abs(after - before)
    distances = np.array([np.linalg.norm(change, axis=1), cosine, change.max(axis=1)])
    votes = (distances[:, :, None] > distances[:, None, :]).sum(axis=(0, 2))
    return bool(votes[0] > votes[1:].max())


def _symmetric(matrix: np.ndarray) -> np.ndarray:
    return np.triu(matrix) + np.triu(matrix, 1).T
