"""Rank genes by their degree or their edges."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from genewire import store
from genewire.core import baselines
from genewire.core.comparisons import Comparison, plan_comparisons
from genewire.core.network import Network

Ranker = Callable[[list[Network], list[Comparison]], list[dict[str, Any]]]


def degree_difference(
    adata: store.Container,
    *,
    network: str = "network",
    strategy: str | None = None,
    reference: str | None = None,
    key_added: str = "degree_difference",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Rank genes by the change in their summed edge weight (in plus out, if directed).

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
    result = rank_with(baselines.degree_difference, "tl.degree_difference", data, params)
    return store.save(data, key_added, result, copy=copy)


def edge_difference(
    adata: store.Container,
    *,
    network: str = "network",
    strategy: str | None = None,
    reference: str | None = None,
    key_added: str = "edge_difference",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Rank genes by the summed squared change of their edges (in and out, if directed).

    Parameters
    ----------
    adata, network, strategy, reference, key_added, mod, copy
        As in `tl.node2vec2rank`.

    Notes
    -----
    Writes `score` to `.var`.
    """
    params = {"network": network, "strategy": strategy, "reference": reference}
    data = store.destination(adata, mod, key_added, copy=copy)
    result = rank_with(baselines.edge_difference, "tl.edge_difference", data, params)
    return store.save(data, key_added, result, copy=copy)


def rank_with(
    ranker: Ranker, tool: str, data: store.Dataset, params: dict[str, Any]
) -> store.Result:
    """Run a ranker on the network set and the comparisons that `params` name."""
    networks = store.load_networks(data, params["network"])
    comparisons = plan_comparisons(networks.groups, params["strategy"], params["reference"])
    columns = ranker(list(networks.networks.values()), comparisons)
    return store.ranking_result(tool, networks, comparisons, columns, params)
