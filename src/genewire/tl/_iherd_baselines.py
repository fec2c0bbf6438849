"""Rank genes by their clustering coefficient, their PageRank or a contrastive embedding."""

from __future__ import annotations

from functools import partial

import numpy as np

from genewire import store
from genewire.core.errors import check_between, check_integer
from genewire.core.iherd import baselines
from genewire.core.seeds import draw_seed
from genewire.tl._baselines import rank_with


def clustering_difference(
    adata: store.Container,
    *,
    network: str = "network",
    strategy: str | None = None,
    reference: str | None = None,
    key_added: str = "clustering_difference",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Rank genes by the change in clustering coefficient, a baseline of Duan et al. 2023.

    The coefficient is the weighted one of Zhang and Horvath 2005, which for weights of 0 and 1
    is the share of a gene's pairs of neighbours that are joined. Directions are ignored.

    Parameters
    ----------
    adata, network, strategy, reference, key_added, mod, copy
        As in `tl.node2vec2rank`.

    Notes
    -----
    Writes `score` and the signed `change`, test minus reference, to `.var`.
    """
    params = {"network": network, "strategy": strategy, "reference": reference}
    data = store.destination(adata, mod, key_added, copy=copy)
    result = rank_with(baselines.clustering_difference, "tl.clustering_difference", data, params)
    return store.save(data, key_added, result, copy=copy)


def pagerank_difference(
    adata: store.Container,
    *,
    network: str = "network",
    strategy: str | None = None,
    reference: str | None = None,
    damping: float = 0.85,
    key_added: str = "pagerank_difference",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Rank genes by the change in PageRank, a baseline of Duan et al. 2023.

    Parameters
    ----------
    adata, network, strategy, reference, key_added, mod, copy
        As in `tl.node2vec2rank`.
    damping
        The chance that a walker follows an edge, instead of jumping to any gene.

    Notes
    -----
    Writes `score` and the signed `change`, test minus reference, to `.var`.
    """
    damping = check_between("damping", damping, 0, 0.99)
    params = {"network": network, "strategy": strategy, "reference": reference, "damping": damping}
    data = store.destination(adata, mod, key_added, copy=copy)
    ranker = partial(baselines.pagerank_difference, damping=damping)
    result = rank_with(ranker, "tl.pagerank_difference", data, params)
    return store.save(data, key_added, result, copy=copy)


def contrastive_difference(
    adata: store.Container,
    *,
    network: str = "network",
    strategy: str | None = None,
    reference: str | None = None,
    dim: int = 32,
    rng: int | np.random.Generator = 0,
    key_added: str = "contrastive_difference",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Rank genes by their movement in a contrastive embedding, a baseline of Duan et al. 2023.

    From one random start, each network pulls the genes of each of its Louvain communities
    together and pushes the communities apart.

    Parameters
    ----------
    adata, network, strategy, reference, key_added, mod, copy
        As in `tl.node2vec2rank`.
    dim
        The number of dimensions.
    rng
        The seed of the start.

    Notes
    -----
    Writes `score` to `.var`.
    """
    dim = check_integer("dim", dim)
    params = {"network": network, "strategy": strategy, "reference": reference, "dim": dim}
    data = store.destination(adata, mod, key_added, copy=copy)
    ranker = partial(baselines.contrastive_difference, dim=dim, rng=draw_seed(rng))
    result = rank_with(ranker, "tl.contrastive_difference", data, params)
    return store.save(data, key_added, result, copy=copy)
