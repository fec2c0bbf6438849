"""Add networks to an object, and change their weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core import transform as core
from genewire.core.errors import InputError, check_between, check_choice, preview, warn
from genewire.core.network import BipartiteNetwork, Network, NetworkSet, SparseNetwork
from genewire.io._align import Join, align, check_groups, on_nodes
from genewire.io._gene_sets import require_overlap
from genewire.io._networks import read_network


def add_networks(
    adata: store.Container,
    networks: Mapping[str, Any],
    *,
    nodes: Sequence[str] | None = None,
    directed: bool = False,
    join: Join = None,
    key_added: str = "network",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Store networks made elsewhere beside the expression of their genes.

    Parameters
    ----------
    adata
        The object to add to. Nodes that are not among its genes are dropped and counted.
    networks
        By group, in order: anything that `from_networks` takes, or the path of a file.
    nodes
        The names of an array's columns, if they are not `var_names`.
    directed, join
        As in `from_networks`.
    key_added
        The key of the network set.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes each network to `.varp`, or a bipartite one to `.varm`; read it with `get.network`.
    """
    data = store.destination(adata, mod, key_added, copy=copy)
    check_groups(networks)
    genes = data.names()
    given = {
        g: read_network(n) if isinstance(n, str | PathLike) else n for g, n in networks.items()
    }
    aligned = align(given, nodes=nodes, array_names=genes, directed=directed, join=join)
    kept = aligned.with_networks(_among_genes(aligned.networks, genes, "nodes"))
    result = store.network_result("pp.add_networks", kept, {"directed": directed, "join": join})
    return store.save(data, key_added, result, copy=copy)


def transform(
    adata: store.Container,
    *,
    absolute: bool = False,
    threshold: float | None = None,
    top: float | None = None,
    binarize: bool = False,
    project: Literal["sources", "targets"] | None = None,
    network: str = "network",
    key_added: str | None = None,
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Change the weights of a network set, in the order of Mandros et al. 2024.

    The order is `absolute`, `threshold`, `project`, `top`, `binarize`.

    Parameters
    ----------
    adata
        An object with a network set.
    absolute
        Drop the signs.
    threshold
        Remove edges whose weight is below this. Negative weights are below any positive one.
    top
        The percentage of each network's edges to keep, by weight: 5 keeps one in twenty. Edges
        that tie with the last one are kept too. Self-loops are not counted.
    binarize
        Give every remaining edge the weight 1.
    project
        For a sources x targets matrix W: compare its "targets", as `W'W` (the default), or its
        "sources", as `WW'`. Sources that are not among the genes are dropped and counted.
    network
        The key of the network set, or of a matrix in `.obsp` or `.varp`.
    key_added
        The key of the result. The default replaces the network set.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.
    """
    check_choice("absolute", absolute, (False, True))
    check_choice("binarize", binarize, (False, True))
    check_choice("project", project, (None, "sources", "targets"))
    if threshold is not None:
        threshold = check_between("threshold", threshold, -np.inf, np.inf)
    if top is not None:
        top = check_between("top, a percentage,", top, 1e-9, 100)
    steps = core.Steps(bool(absolute), threshold, top, bool(binarize))
    key_added = network if key_added is None else key_added
    data = store.destination(adata, mod, key_added, copy=copy)
    before = store.load_networks(data, network)
    origin = store.load(data, network) if network in store.stored_tools(data) else None
    if origin is None and key_added == network:
        raise InputError(f"{network!r} is not ours to replace. Name the result with key_added=.")
    params = dict(origin.params) if origin else {}

    networks = before.networks
    if project is not None:
        bipartite = {g: n for g, n in networks.items() if isinstance(n, BipartiteNetwork)}
        if not bipartite:
            raise InputError(f"project= needs sources x targets matrices; {network!r} has none.")
        if project != params.get("project", "targets"):
            flipped = {group: matrix.flipped() for group, matrix in bipartite.items()}
            before = NetworkSet(_among_genes(flipped, data.names(), project))
        params["project"] = project
    networks = {group: core.transform(each, steps) for group, each in before.networks.items()}
    if empty := [g for g, n in networks.items() if _is_empty(n)]:
        raise InputError(f"No edge would be left in {preview(empty)}. Lower threshold=.")

    done = {"absolute": absolute, "threshold": threshold, "project": project}
    done |= {"top": top, "binarize": binarize}
    used = [f"{name}={v}" for name, v in done.items() if v is not None and v is not False]
    params["transforms"] = [*params.get("transforms", []), *used]
    after = before.with_networks(networks)
    result = store.network_result(origin.tool if origin else "pp.transform", after, params)
    result.tables = origin.tables if origin else {}
    return store.save(data, key_added, result, copy=copy)


def _is_empty(network: Network) -> bool:
    if isinstance(network, BipartiteNetwork):
        return not network.factor.any()
    return isinstance(network, SparseNetwork) and not network.matrix.nnz


def _among_genes(networks: Mapping[str, Network], genes: pd.Index, what: str) -> dict[str, Network]:
    nodes = next(iter(networks.values())).nodes
    require_overlap(list(genes), list(nodes), what, remedy="Name them as in var_names.")
    if len(dropped := nodes.difference(genes)):
        warn(
            f"{len(dropped):,} of {len(nodes):,} {what} are not among the genes and are dropped: "
            f"{preview(dropped)}."
        )
    return {group: on_nodes(each, genes[genes.isin(nodes)]) for group, each in networks.items()}
