"""The edges that changed most round chosen genes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.changed_edges import strongest_changes
from genewire.core.comparisons import Comparison, plan_comparisons
from genewire.core.errors import InputError, MissingError, as_list, check_integer, preview
from genewire.core.network import NetworkSet
from genewire.get._results import sides_of


def differential_network(
    adata: store.Container,
    genes: str | Sequence[str],
    *,
    network: str = "network",
    group: Any = None,
    reference: Any = None,
    n_edges: int = 500,
    mod: str | None = None,
) -> pd.DataFrame:
    """Return the edges of chosen genes whose weight changed most (Mandros et al. 2024, Fig. 6a).

    Parameters
    ----------
    adata
        An object with a network set.
    genes
        The genes that an edge must touch.
    network
        The key of the network set.
    group
        The group to test. With two groups the default is the second.
    reference
        The group to compare it with. The default is the mean of all others.
    n_edges
        How many edges to return at most.
    mod
        The modality of a MuData.

    Returns
    -------
    `source`, `target`, the weights `reference` and `test`, and `change`, which is test minus
    reference, largest first by size. Self-loops, unchanged edges and the edges of genes that are
    constant in a compared group are left out. No edge is tested for significance.
    """
    networks = store.load_networks(store.Dataset(adata, mod), network)
    return changed_edges(networks, pick_comparison(networks, group, reference), genes, n_edges)


def pick_comparison(networks: NetworkSet, group: Any, reference: Any) -> Comparison:
    """Return the comparison of a group with a reference, or with the rest."""
    strategy = "one_vs_rest" if group is not None and reference is None else None
    planned = plan_comparisons(networks.groups, strategy, reference)
    by_group = {networks.groups[comparison.test]: comparison for comparison in planned}
    return by_group[store.pick_label(list(by_group), group, "group")]


def changed_edges(
    networks: NetworkSet, comparison: Comparison, genes: Any, n_edges: int
) -> pd.DataFrame:
    """Return the frame of `differential_network`."""
    names, nodes = pd.Index([*map(str, as_list(genes))]), networks.nodes
    if names.empty:
        raise InputError("genes must name at least one gene.")
    if len(absent := names.difference(nodes)):
        raise MissingError(f"These genes are not in the networks: {preview(absent)}.")
    sources, targets, before, after = strongest_changes(
        list(networks.networks.values()),
        comparison,
        chosen=np.asarray(nodes.isin(names)),
        skipped=networks.constant_in(comparison.groups),
        limit=check_integer("n_edges", n_edges),
    )
    ends = {"source": nodes[sources], "target": nodes[targets]}
    return pd.DataFrame({**ends, "reference": before, "test": after, "change": after - before})


def stored_comparison(networks: NetworkSet, result: store.Result, label: str) -> Comparison:
    """Return a ranking's comparison, as positions in the networks that it was made from."""
    references, tested = sides_of(result, label)
    test, *reference = pd.Index(networks.groups).get_indexer([tested, *references])
    if min(test, *reference) < 0 or not networks.nodes.equals(result.nodes):
        raise MissingError(
            f"The networks no longer hold the groups and genes of {label!r}. "
            f"Run gw.{result.tool} again."
        )
    return Comparison(name=label, test=test, reference=tuple(reference))
