"""Embed, cluster and diffuse with the standard, graphlet, k-path or Vicus Laplacian."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.clusters import cluster_labels
from genewire.core.errors import InputError, check_between, check_integer, warn
from genewire.core.graphlets.clustering import spectral_clusters
from genewire.core.graphlets.components import NONE
from genewire.core.graphlets.diffusion import diffuse
from genewire.core.graphlets.embedding import eigenmap
from genewire.core.graphlets.operators import WEIGHTED, build_operator, operator_name
from genewire.core.network import Network, NetworkSet
from genewire.core.seeds import draw_seed


def spectral_embedding(
    adata: store.Container,
    *,
    operator: str | int = "standard",
    network: str = "network",
    dim: int = 2,
    key_added: str = "spectral_embedding",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Place nodes by the lowest eigenvectors of a Laplacian (Windels et al. 2019).

    Parameters
    ----------
    adata
        An object with a network set, or with a graph in `.obsp`.
    operator
        "standard"; a graphlet, "G0" to "G8" or its number; "path2" or "path3", which join nodes
        at exactly that distance; or "vicus". Only "standard" and "vicus" use weights.
    network
        The key of a network set, whose groups are each embedded alone, or of `.obsp`.
    dim
        The number of dimensions, cut to what the network allows.
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes `coordinates` to `.varm` and `component` to `.var`, or to `.obsm` and `.obs`. Only the
    largest component, "0", has coordinates. Nodes that touch no copy of the graphlet are
    "unassigned". `get.table` returns the eigenvalues.
    """
    dim = check_integer("dim", dim)
    data = store.destination(adata, mod, key_added, copy=copy)
    networks, result = _begin(data, "tl.spectral_embedding", network, operator, dim=dim)
    spectra = {}
    for group, graph in networks.networks.items():
        prepared = build_operator(graph, operator)
        component = prepared.component
        coordinates, spectra[group] = eigenmap(prepared, dim)
        del prepared  # it may be gigabytes, and the next group makes its own
        _report_unassigned(result, group, component)
        if outside := int(np.sum(component > 0)):
            warn(f"{outside:,} nodes of {group!r} lie outside its largest component: not embedded.")
        result.arrays[group] = {"coordinates": coordinates}
        result.columns[group] = {"component": cluster_labels(component)}
    result.tables = {"eigenvalues": _spectrum_table(spectra), **result.tables}
    return store.save(data, key_added, result, copy=copy)


def spectral_clustering(
    adata: store.Container,
    *,
    operator: str | int = "standard",
    network: str = "network",
    n_clusters: int | Literal["eigengap"] | None = None,
    n_runs: int = 20,
    rng: int | np.random.Generator = 0,
    key_added: str = "spectral_clustering",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Cluster nodes by the lowest eigenvectors of a Laplacian (Ng et al. 2002).

    Parameters
    ----------
    adata, operator, network, key_added, mod, copy
        As in `tl.spectral_embedding`.
    n_clusters
        By default sqrt(n / 2), for the n nodes that the operator joins to any other. "eigengap"
        counts the eigenvalues before their widest gap, for up to 100 clusters. Clusters never span
        components, so a network in many pieces gets more, with a warning.
    n_runs
        The number of k-means runs that are merged into one clustering.
    rng
        The seed of those runs.

    Notes
    -----
    Writes `cluster` and `stability` to `.var` or `.obs`. Cluster "0" is the largest, and nodes
    that touch no copy of the graphlet are "unassigned". Stability is the mean share of a node's
    cluster that one run puts with it. `get.table` returns the clusters' sizes. Nodes without any
    edge are also flagged `isolated`, and left out of enrichment.
    """
    data = store.destination(adata, mod, key_added, copy=copy)
    # One seed for all groups, so that equal networks get equal clusters.
    seed = draw_seed(rng)
    params = {"n_clusters": n_clusters, "n_runs": n_runs, "rng": seed}
    networks, result = _begin(data, "tl.spectral_clustering", network, operator, **params)
    spectra, sizes = {}, {}
    for group, graph in networks.networks.items():
        found = spectral_clusters(graph, n_clusters, operator=operator, n_runs=n_runs, rng=seed)
        _report_unassigned(result, group, found.labels)
        result.columns[group] = {
            "cluster": cluster_labels(found.labels),
            "stability": found.stability,
            **_flag_isolated(graph, found.labels),
        }
        clusters = pd.DataFrame(result.columns[group]).groupby("cluster", observed=True)
        sizes[group] = clusters["stability"].agg(size="size", stability="mean")
        spectra[group] = found.eigenvalues
    clusters = pd.concat(sizes, names=["group"]).reset_index()
    result.tables = {"clusters": clusters, "eigenvalues": _spectrum_table(spectra), **result.tables}
    return store.save(data, key_added, result, copy=copy)


def diffusion(
    adata: store.Container,
    score: str,
    *,
    operator: str | int = "standard",
    network: str = "network",
    alpha: float = 1.0,
    comparison: str | None = None,
    key_added: str = "diffusion",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Spread a score over a network as heat: exp(-alpha L) times the score (Windels et al. 2019).

    Parameters
    ----------
    adata, operator, network, key_added, mod, copy
        As in `tl.spectral_embedding`.
    score
        A numeric or Boolean `.var` column (`.obs`, for a graph of cells), or the key of a ranking
        such as "rewiring". High must mean important. Nodes without a value start at zero.
    alpha
        How long the heat spreads.
    comparison
        Which comparison of the ranking. Needed only if there are several.

    Notes
    -----
    Writes a ranking for each group: the diffused `score`, the `initial` one, and `unassigned` for
    nodes that touch no copy of the graphlet, which keep their score. It has no p-value, and hubs
    gather heat from any start. Nodes without any edge are also flagged `isolated`, and left out of
    enrichment and `tl.compare_diffusions`.
    """
    alpha = check_between("alpha", alpha, 0, 1e4)
    data = store.destination(adata, mod, key_added, copy=copy)
    params = {"score": score, "alpha": alpha, "comparison": comparison}
    networks, result = _begin(data, "tl.diffusion", network, operator, **params)
    initial = _initial_scores(data, networks, score, comparison)
    for group, graph in networks.networks.items():
        prepared = build_operator(graph, operator)
        diffused, component = diffuse(prepared, initial, alpha), prepared.component
        del prepared
        _report_unassigned(result, group, component)
        unassigned = component == NONE
        result.columns[group] = {"score": diffused, "initial": initial, "unassigned": unassigned}
        result.columns[group] |= _flag_isolated(graph, component)
    return store.save(data, key_added, result, copy=copy)


def _begin(
    data: store.Dataset, tool: str, network: str, operator: Any, **params: Any
) -> tuple[NetworkSet, store.Result]:
    name = operator_name(operator)
    networks = store.load_networks(data, network)
    if name in WEIGHTED and networks.axis == "obs" and network.endswith("distances"):
        raise InputError(
            f"{network!r} holds distances, but operator={name!r} reads a large weight as close. "
            f"Use network={network.removesuffix('distances') + 'connectivities'!r}."
        )
    params = {"network": network, "operator": name, **params}
    return networks, store.Result(tool, networks.nodes, params, networks.axis)


def _initial_scores(
    data: store.Dataset, networks: NetworkSet, score: str, comparison: str | None
) -> np.ndarray:
    if not isinstance(score, str):
        raise InputError(
            f"score must name a .{networks.axis} column or a ranking; got {type(score).__name__}."
        )
    if score in store.stored_tools(data):
        values = store.load_ranking(store.load(data, score), comparison)["score"]
    else:
        values = data.column(score, networks.axis)
    values = values.reindex(networks.nodes)
    if values.isna().all() or values.dropna().infer_objects().dtype.kind not in "biuf":
        raise InputError(f"{score!r} holds no numbers for the network's nodes. Name another score.")
    initial = values.to_numpy(np.float64, na_value=0)
    if np.isinf(initial).any():
        raise InputError(f"{score!r} has infinite values. Replace them with finite ones.")
    if missing := int(values.isna().sum()):
        warn(f"{missing:,} nodes have no {score!r} and start at zero.")
    return initial


def _flag_isolated(graph: Network, component: np.ndarray) -> dict[str, np.ndarray]:
    """Flag the nodes without any edge, which are no background for this group's network."""
    left_out = component == NONE
    isolated = left_out & ~graph.linked(left_out)
    # A network without edges finds nothing on any background, and must not stop the others.
    return {"isolated": isolated} if 0 < isolated.sum() < len(isolated) else {}


def _report_unassigned(result: store.Result, group: str, component: np.ndarray) -> None:
    unassigned = int(np.sum(component == NONE))
    if unassigned == len(component):
        warn(f"operator={result.params['operator']!r} joins no nodes of {group!r}: all unassigned.")
    row = pd.DataFrame({"group": [group], "nodes": len(component), "unassigned": unassigned})
    result.tables["nodes"] = pd.concat([result.tables.get("nodes"), row], ignore_index=True)


def _spectrum_table(spectra: dict[str, np.ndarray]) -> pd.DataFrame:
    rows = [(g, k, value) for g, values in spectra.items() for k, value in enumerate(values, 1)]
    return pd.DataFrame(rows, columns=["group", "dim", "eigenvalue"])
