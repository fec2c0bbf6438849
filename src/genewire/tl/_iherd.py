"""Rank genes by hierarchical embeddings, and call them early or late divergent."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.clusters import cluster_labels
from genewire.core.comparisons import Comparison, plan_comparisons
from genewire.core.errors import InputError, check_between, check_choice, check_integer, preview
from genewire.core.iherd import compare, roles
from genewire.core.iherd.base_embedding import BASES
from genewire.core.iherd.coarsen import contract, modularity, symmetric
from genewire.core.iherd.embed import Settings
from genewire.core.iherd.ensemble import Ensemble, rank, scaled_graphs
from genewire.core.iherd.graphs import Graphs, dense
from genewire.core.iherd.refine import REFINERS
from genewire.core.network import NetworkSet
from genewire.core.seeds import draw_seed


def iherd(
    adata: store.Container,
    *,
    network: str = "network",
    strategy: str | None = None,
    reference: str | None = None,
    levels: int = Settings.levels,
    resolution: float = Settings.resolution,
    base: Literal["grarep", "netmf", "deepwalk"] = "grarep",
    refiner: Literal["graphsage", "gcn"] = "graphsage",
    dim: int = Settings.dim,
    epochs: int = Settings.epochs,
    n_runs: int | None = None,
    joint: bool = Settings.joint,
    features: str | Mapping[str, str] | None = None,
    top_share: float = 0.05,
    rng: int | np.random.Generator = 0,
    key_added: str = "iherd",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Rank genes by how far they move in a hierarchy of communities (Duan et al. 2023).

    An early divergent gene is far from itself already at the coarsest level: it changed
    community, left its own for none, or its community changed as a whole. A late one moves only
    within its community. A comparison's scores depend on its own groups alone.
    These classes describe the top of a ranking, which noise alone also has. For p-values, use
    `tl.rewiring(method="iherd")`.

    Parameters
    ----------
    adata, network, strategy, reference
        As in `tl.node2vec2rank`.
    levels
        How many times to coarsen. It stops sooner if modularity no longer gains.
    resolution
        Louvain's resolution. Higher gives smaller communities.
    base
        The embedding of the coarsest graph.
    refiner
        The graph neural network that carries it back to the genes.
    dim
        The number of dimensions.
    epochs
        The refiner's training steps.
    n_runs
        The size of the ensemble. The default doubles it from 8 until its halves agree, up to 64.
    joint
        Start all networks from shared communities and weights. False embeds each alone, as the
        paper does, which is much noisier.
    features
        The key of a numeric `.varm` entry that describes the genes, or a key for each group.
    top_share
        The share of genes that can be called early or late.
    rng
        The seed of Louvain's orders and of the random projections.
    key_added, mod, copy
        As in `tl.node2vec2rank`.

    Notes
    -----
    `get.ranking` gives `score`, the distance at the level of genes, from 0 to 2; `divergence`
    ("early", "late" or "none"); the `spread` of the score over runs; and `distance1`,
    `distance2`, ... for the coarser levels. These go to `.var`, with each group's communities as
    `"{key_added}_level1_{group}"`, ... The embeddings go to `.varm`. `get.table` gives nodes and
    modularity by level. The table "runs" has each comparison's `n_runs`, and the `agreement` of
    their halves: Spearman's correlation of the scores.

    Directed networks also get each gene's `role` ("commander", "messenger" or "soldier") in
    `.var`, a `role_embedding` in `.varm`, `switched` in the ranking, and the table "switches".
    """
    check_choice("base", base, BASES)
    check_choice("refiner", refiner, REFINERS)
    check_choice("joint", joint, (True, False))
    top_share = check_between("top_share", top_share, 0, 1)
    settings = Settings(
        levels=check_integer("levels", levels),
        resolution=check_between("resolution", resolution, 0.01, 100),
        base=base,
        refiner=refiner,
        dim=check_integer("dim", dim, 8),
        epochs=check_integer("epochs", epochs, 0),
        n_runs=None if n_runs is None else check_integer("n_runs", n_runs),
        joint=bool(joint),
    )
    data = store.destination(adata, mod, key_added, copy=copy)
    networks = store.load_networks(data, network)
    comparisons = plan_comparisons(networks.groups, strategy, reference)
    keys = _feature_keys(features, networks.groups)
    values = _read_features(data, networks, keys) if keys else None

    seed = draw_seed(rng)
    graphs = scaled_graphs(list(networks.networks.values()))
    of_all = [c for c in comparisons if len(c.groups) == len(networks.groups)]
    whole = Ensemble(graphs, of_all, settings, values, seed).grow()
    rankings = [
        whole.ranking(of_all.index(c)) if c in of_all else rank(graphs, c, settings, values, seed)
        for c in comparisons
    ]
    columns = [
        _with_divergence(ranking.columns, networks, c, settings.levels, top_share)
        for c, ranking in zip(comparisons, rankings, strict=True)
    ]

    params: dict[str, Any] = {"network": network, "strategy": strategy, "reference": reference}
    params |= {**asdict(settings), "features": keys or None, "top_share": top_share}
    params["rng"] = seed
    result = store.ranking_result("tl.iherd", networks, comparisons, columns, params)
    result.tables["runs"] = pd.DataFrame(
        {"comparison": c.name, "n_runs": ranking.n_runs, "agreement": ranking.agreement}
        for c, ranking in zip(comparisons, rankings, strict=True)
    )
    _add_communities(result, whole, networks.groups)
    _add_embeddings(result, whole, networks.groups, comparisons)
    if graphs.directed:
        _add_roles(result, graphs, networks.groups, comparisons)
    return store.save(data, key_added, result, copy=copy)


def _feature_keys(features: Any, groups: list[str]) -> list[str]:
    if not isinstance(features, Mapping):
        return [] if features is None else [features] * len(groups)
    keys = {str(group): key for group, key in features.items()}
    if set(keys) != set(groups):
        raise InputError(
            f"features needs a key for each of {preview(groups)}; got {preview(keys)}."
        )
    return [keys[group] for group in groups]


def _read_features(data: store.Dataset, networks: NetworkSet, keys: list[str]) -> np.ndarray:
    slot, rows = f"{networks.axis}m", data.names(networks.axis).get_indexer(networks.nodes)
    tables = []
    for key in keys:
        if not isinstance(key, str):
            raise InputError(f"features must name an entry of .{slot}. Store the values there.")
        entry = data.matrix(key, slot)
        try:
            table = np.asarray(dense(entry))[rows].reshape(len(rows), -1)
        except (TypeError, ValueError) as error:
            raise InputError(f".{slot}[{key!r}] must hold only numbers: {error}.") from error
        if len(gaps := networks.nodes[~np.isfinite(table).all(axis=1)]):
            raise InputError(f".{slot}[{key!r}] has missing values for {preview(gaps)}. Fill them.")
        tables.append(table)
    if len(widths := {table.shape[1] for table in tables}) > 1:
        raise InputError(f"features must have the same columns in all groups; got {widths}.")
    return np.stack(tables)


def _with_divergence(
    columns: dict[str, np.ndarray],
    networks: NetworkSet,
    comparison: Comparison,
    levels: int,
    top_share: float,
) -> dict[str, Any]:
    """Call the top share of the genes that could have moved."""
    flagged = networks.constant_in(comparison.groups) | networks.isolated_in(comparison.groups)
    columns = {field: np.where(flagged, 0, values) for field, values in columns.items()}
    calls = compare.divergence(columns["score"], columns[f"distance{levels}"], top_share, ~flagged)
    return {"divergence": pd.Categorical.from_codes(calls, compare.DIVERGENCE), **columns}


def _add_communities(result: store.Result, whole: Ensemble, groups: list[str]) -> None:
    """Store each group's communities, and describe the levels at which any merged."""
    graphs, communities, summary = whole.graphs, whole.communities(), []
    changed = (communities[:, 1:] != communities[:, :-1]).any(axis=(0, 2))
    depth = np.flatnonzero([True, *changed])[-1] + 1
    for group, matrix, levels in zip(groups, graphs.matrices, communities, strict=True):
        result.columns[group] = {f"level{k}": cluster_labels(c) for k, c in enumerate(levels, 1)}
        for level, labels in enumerate([np.arange(len(graphs.rows)), *levels[:depth]]):
            parent = labels[np.argsort(graphs.rows)] + 1
            graph = contract(matrix, parent, int(parent.max()) + 1) if level else matrix
            quality = modularity(symmetric(graph, graphs.directed), whole.settings.resolution)
            summary.append((group, level, np.setdiff1d(labels, -1).size, quality))
    table = pd.DataFrame(summary, columns=["group", "level", "n_nodes", "modularity"])
    result.tables = {"levels": table, **result.tables}


def _add_embeddings(
    result: store.Result, whole: Ensemble, groups: list[str], comparisons: list[Comparison]
) -> None:
    """Store one run on all groups, which puts them in one frame."""
    run = whole.example
    for group, embedded in zip(groups, run, strict=True):
        result.arrays[group] = {"embedding": whole.by_gene(embedded.positions(0).T).T}
    for comparison in comparisons:
        references, _ = compare.aligned(run, comparison, whole.settings)
        result.arrays[comparison.name] = {"aligned": whole.by_gene(references[0].T).T}


def _add_roles(
    result: store.Result, graphs: Graphs, groups: list[str], comparisons: list[Comparison]
) -> None:
    """Store each group's roles. Against several references, a switch is from their mean network."""
    matrices, rows, switches = graphs.matrices, graphs.rows, []

    def roles_in(graph: Any) -> pd.Categorical:
        return pd.Categorical.from_codes(roles.assign_roles(graph)[rows], roles.ROLES)

    for group, matrix in zip(groups, matrices, strict=True):
        result.columns[group]["role"] = roles_in(matrix)
        result.arrays[group]["role_embedding"] = roles.role_embedding(matrix)[rows]
    for comparison in comparisons:
        before, after = map(roles_in, comparison.sides(matrices))
        fields = result.columns[comparison.name]
        fields["switched"] = (before != after) & (before != "unassigned") & (after != "unassigned")
        table = pd.DataFrame({"comparison": comparison.name, "gene": result.nodes})
        table = table.assign(before=before, after=after, score=fields["score"])[fields["switched"]]
        switches.append(table.sort_values(["score", "gene"], ascending=[False, True]))
    result.tables["switches"] = pd.concat(switches)
