"""Cluster genes by hyperbolic radius, and rank drivers."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.baselines import signed_change
from genewire.core.clusters import cluster_labels
from genewire.core.comparisons import Comparison, plan_comparisons
from genewire.core.errors import InputError, check_choice, check_integer, warn
from genewire.core.geometry import radial
from genewire.core.geometry.embedding import MIN_NODES
from genewire.core.geometry.graphs import from_edges
from genewire.core.graphlets.clustering import spectral_clusters
from genewire.core.network import SparseNetwork
from genewire.core.seeds import draw_seed
from genewire.store.renaming import require_same_names

_ENDS = ["source", "target"]


def radial_clusters(
    adata: store.Container,
    *,
    key: str = "latent_geometry",
    dim: int | None = None,
    n_clusters: int | None = None,
    spectral: bool = True,
    strategy: str | None = None,
    reference: str | None = None,
    rng: int | np.random.Generator = 0,
    key_added: str = "radial_clusters",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Cluster nodes by hyperbolic radius and find the driver cluster (Lecca et al. 2023).

    The radius is the distance from the centre of the embedding, and is small for hubs. The driver
    cluster is the one whose inner edges have the stiffness distribution nearest to that of all
    edges. Nothing here has a p-value.

    Parameters
    ----------
    adata
        An object on which `tl.latent_geometry` has run.
    key
        The key of that result.
    dim
        Which of its hyperbolic embeddings. The default is the largest, which fits best.
    n_clusters
        The number of clusters. The default is the elbow of the log within sum of squares.
    spectral
        Compare with spectral clustering of the springs, its cluster count chosen by eigengap.
    strategy, reference
        Which groups' radii to compare, as in `tl.node2vec2rank`.
    rng
        The seed of the spectral clustering.
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes to `.var` or `.obs`, for each group: `radius`, `poincare_radius`, `cluster` ("0" is the
    innermost), `driver`, `spectral_cluster`, and a `score` that ranks by the match of a node's
    cluster and then from the centre out. Each comparison of groups is a ranking too, by how far
    the `change` of radius is from the median change. `get.table` describes the clusters; other
    tables are "elbow", "edges" and "spectral".

    A gene that is constant in a group is flagged `constant` and scores 0. Other nodes outside a
    largest component are not ranked. A comparison whose groups share fewer than 4 embedded nodes
    is left out, with a warning.
    """
    n_clusters = None if n_clusters is None else check_integer("n_clusters", n_clusters)
    check_choice("spectral", spectral, (False, True))
    seed = draw_seed(rng)
    data = store.destination(adata, mod, key_added, copy=copy)
    source = store.load(data, key, "tl.latent_geometry")
    dim = max(source.params["dims"]) if dim is None else check_integer("dim", dim)
    check_choice("dim", dim, source.params["dims"])
    groups = list(source.arrays)
    compared = len(groups) > 1 or strategy is not None or reference is not None
    comparisons = plan_comparisons(groups, strategy, reference) if compared else []

    params = {"key": key, "dim": dim, "n_clusters": n_clusters, "spectral": spectral}
    params |= {"strategy": strategy, "reference": reference, "rng": seed}
    result = store.Result("tl.radial_clusters", source.nodes, params, source.axis)
    tables: dict[str, dict[str, pd.DataFrame]] = {}
    for group in groups:
        nodes, edges = _read_embedding(source, group, dim)
        found = _find_drivers(nodes, edges, n_clusters, group)
        if spectral:
            found["spectral"] = _compare_spectral(nodes, edges, seed)
        result.columns[group] = _columns(nodes.reindex(source.nodes))
        for name, table in found.items():
            tables.setdefault(name, {})[group] = table
    for name, parts in tables.items():
        result.tables[name] = pd.concat(parts, names=["group"]).reset_index("group")
    radii = [result.columns[group]["radius"] for group in groups]
    none = np.zeros(len(source.nodes), bool)
    constant = [source.columns[group].get("constant", none) for group in groups]
    for group, flags in zip(groups, constant, strict=True):
        _place_last(result.columns[group], flags)
    for comparison in comparisons:
        flags = np.any([constant[at] for at in comparison.groups], axis=0)
        if fields := _radius_change(radii, flags, comparison):
            result.columns[comparison.name] = fields
    return store.save(data, key_added, result, copy=copy)


def _read_embedding(
    source: store.Result, group: str, dim: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the embedded nodes in name order with their radii, and the edges among them."""
    fits = source.tables["stress"].query("group == @group")
    if (geometry := fits["geometry"][fits["best"]].item()) != "hyperbolic":
        warn(f"{group!r} is {geometry}, so its radius is a distance from the middle, not hubness.")
    ball = source.arrays[group][f"hyperbolic_{dim}"]
    radii = {
        "radius": source.arrays[group]["radii"][:, source.params["dims"].index(dim)],
        "poincare_radius": np.linalg.norm(ball, axis=1),
    }
    nodes = pd.DataFrame(radii, index=source.nodes).dropna().sort_index()
    edges = source.tables["edges"].query("group == @group")
    require_same_names(source, nodes.index, edges[_ENDS].melt()["value"])
    edges = edges.assign(**{end: nodes.index.get_indexer(edges[end]) for end in _ENDS})
    edges = edges[(edges[_ENDS] >= 0).all(axis=1)]
    if edges.empty:
        raise InputError(f"No embedded edge of {group!r} is left. Run tl.latent_geometry again.")
    return nodes, edges


def _find_drivers(
    nodes: pd.DataFrame, edges: pd.DataFrame, n_clusters: int | None, group: str
) -> dict[str, pd.DataFrame]:
    """Add `cluster`, `driver` and `score` to the nodes, and return the tables."""
    radii, stiffness = nodes["radius"].to_numpy(), edges["stiffness"].to_numpy()
    labels, within = radial.kmeans_1d(radii, n_clusters)
    count = labels.max() + 1
    first, second = labels[edges[_ENDS].to_numpy().T]
    band_of_edge = np.where(first == second, first, -1)
    mismatch = radial.stiffness_mismatch(band_of_edge, stiffness, count)
    scores = radial.driver_scores(labels, radii, mismatch)
    driver = labels[scores.argmax()]
    if np.isnan(mismatch).all() or np.ptp(stiffness) < 1e-9:
        driver = -1
        warn(
            f"{group!r} has no driver cluster: its springs are all alike, or none lies within a "
            "cluster. Its nodes are ranked by radius alone."
        )
        scores = radial.driver_scores(labels, radii, np.zeros(count))
    nodes["score"], nodes["cluster"], nodes["driver"] = scores, labels, labels == driver

    clusters = nodes.groupby("cluster")["radius"].agg(
        size="size", radius="mean", min_radius="min", max_radius="max"
    )
    clusters["edges"] = np.bincount(band_of_edge + 1, minlength=count + 1)[1:]
    clusters["mismatch"], clusters["driver"] = mismatch, clusters.index == driver
    tried = np.arange(1, len(within) + 1)
    return {
        "clusters": clusters.rename(index=str).reset_index(),
        "elbow": pd.DataFrame({"n_clusters": tried, "within": within, "used": tried == count}),
        "edges": pd.DataFrame(
            {end: nodes.index[edges[end]] for end in _ENDS}
            | {"stiffness": stiffness, "cluster": cluster_labels(band_of_edge)}
        ),
    }


def _compare_spectral(nodes: pd.DataFrame, edges: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Add `spectral_cluster` to the nodes, and set the two clusterings side by side."""
    from sklearn.metrics import adjusted_rand_score

    first, second = edges[_ENDS].to_numpy().T
    weights = from_edges(first, second, 1 + edges["stiffness"].to_numpy(), len(nodes))
    found = spectral_clusters(SparseNetwork(weights, nodes.index), "eigengap", rng=seed)
    nodes["spectral_cluster"] = found.labels
    methods = {"radial": nodes["cluster"].to_numpy(), "spectral": found.labels}
    return pd.DataFrame(
        {
            "method": method,
            "n_clusters": labels.max() + 1,
            "radius_explained": radial.explained_share(nodes["radius"].to_numpy(), labels),
            "edges_within": np.mean(labels[first] == labels[second]),
            "adjusted_rand": adjusted_rand_score(*methods.values()),
        }
        for method, labels in methods.items()
    )


def _radius_change(
    radii: list[np.ndarray], constant: np.ndarray, comparison: Comparison
) -> dict[str, np.ndarray]:
    """Return a comparison's columns, or none if its groups share too few embedded nodes."""
    missing = np.isnan([radii[at] for at in comparison.groups])
    shared = ~missing.any(axis=0)
    if shared.sum() < MIN_NODES:
        warn(
            f"{comparison.name!r} is not ranked: the groups' largest components share "
            f"{shared.sum()} nodes. Each group still has its clusters and drivers. To compare "
            "radii, run tl.latent_geometry with more n_neighbors=, or on denser networks."
        )
        return {}
    if lost := np.sum(~shared & ~missing.all(axis=0) & ~constant):
        warn(f"{lost:,} nodes are embedded in only some groups of {comparison.name!r}: not ranked.")
    change = np.where(shared, signed_change(radii, comparison)["change"], np.nan)
    # A denser network shrinks every radius, which says nothing about any one node.
    own = change - np.median(change[shared])
    direction = np.select([own < 0, own > 0], ["inward", "outward"], "none")
    fields = {"score": np.abs(own), "change": change, "direction": direction}
    _place_last(fields, constant)
    return fields


def _place_last(fields: dict[str, np.ndarray], constant: np.ndarray) -> None:
    """Flag the constant genes, which have no radius for lack of data, and score them 0."""
    if constant.any():
        fields |= {"score": np.where(constant, 0, fields["score"]), "constant": constant}


def _columns(nodes: pd.DataFrame) -> dict[str, Any]:
    columns: dict[str, Any] = {name: nodes[name].to_numpy() for name in nodes}
    for name in nodes.filter(like="cluster"):
        columns[name] = cluster_labels(nodes[name].fillna(-1).to_numpy(int))
    return columns | {"driver": nodes["driver"].eq(True).to_numpy()}
