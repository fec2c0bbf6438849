"""Plots of spectral embeddings, of operators side by side, and of a network's shape."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from genewire import store
from genewire.core.errors import InputError, check_choice
from genewire.get._results import load_result, rows_of
from genewire.pl._axes import MUTED, finish, literal, new_axes, side_legend
from genewire.pl._nodes import scatter_nodes

_MEASURES = {
    "share_enriched": "Share of clusters enriched",
    "share_of_genes": "Share of genes in enriched clusters",
    "terms": "Terms enriched",
    "unique_terms": "Terms that no other operator finds",
    "pr_auc": "Area under the precision-recall curve",
    "roc_auc": "Area under the ROC curve",
}
_BASELINES = {"shuffled": "shuffled annotations", "initial": "before diffusion"}
_COMPARISONS = ("tl.compare_clusterings", "tl.compare_diffusions")


def spectral_embedding(
    adata: store.Container,
    group: Any = None,
    *,
    color: str | None = None,
    key: str = "spectral_embedding",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw the first two dimensions of `tl.spectral_embedding`.

    Parameters
    ----------
    adata
        The object that the tool wrote to.
    group
        The group. Needed only if there are several.
    color
        A `.var` column (`.obs`, for a graph of cells). Numbers get a colour bar. Of categories, the
        18 largest get a colour; nodes without one are grey.
    key
        The tool's `key_added`.
    mod
        The modality of a MuData.
    ax
        The axes to draw on.
    show
        Show the figure.
    """
    data = store.Dataset(adata, mod)
    result = load_result(adata, key, mod, "tl.spectral_embedding")
    group = store.pick_label(list(result.arrays), group, "group")
    coordinates = result.arrays[group]["coordinates"]
    if coordinates.shape[1] < 2 or np.isnan(coordinates).all():
        raise InputError(f"{key!r} has fewer than 2 dimensions. Raise dim, or change the operator.")
    drawn = ~np.isnan(coordinates[:, 0])
    points = coordinates[drawn, :2]
    values = data.column(color, result.axis)[result.nodes[drawn]] if color else None

    ax = new_axes(ax, (5, 4) if values is None else (6.5, 4.5))
    scatter_nodes(ax, points, values, np.clip(8000 / len(points), 3, 30))
    title = f"{result.params['operator']}: {drawn.sum():,} of {len(drawn):,} nodes"
    ax.set(xlabel="Dimension 1", ylabel="Dimension 2", title=f"{literal(group)}, {title}")
    ax.locator_params(nbins=5)
    return finish(ax, show)


def operator_summary(
    adata: store.Container,
    measure: str | None = None,
    *,
    key: str = "compare_clusterings",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw a bar for each operator and group, with a dash for its control.

    Parameters
    ----------
    adata, mod, ax, show
        As in `pl.spectral_embedding`.
    measure
        "share_enriched" (the default), "share_of_genes", "terms" or "unique_terms"; for
        diffusions, "pr_auc" (the default) or "roc_auc".
    key
        The `key_added` of `tl.compare_clusterings` or `tl.compare_diffusions`.
    """
    tables = load_result(adata, key, mod, *_COMPARISONS).tables
    if "summary" not in tables:
        raise InputError(f"{key!r} holds only overlaps. Pass known= to tl.compare_diffusions.")
    summary = tables["summary"]
    measures = [name for name in _MEASURES if name in summary]
    measure = measure or measures[0]
    check_choice("measure", measure, measures)
    slot, operators = pd.factorize(summary["operator"])
    shade, groups = pd.factorize(summary["group"])
    width = 0.8 / len(groups)
    x = slot + (shade - (len(groups) - 1) / 2) * width

    ax = new_axes(ax, (max(5.5, 3 + 0.4 * len(operators)), 3.5))
    handles: list[Any] = [
        ax.bar(x[shade == at], summary[measure][shade == at], width) for at in range(len(groups))
    ]
    labels = [literal(group) for group in groups]
    for prefix, label in _BASELINES.items():
        if f"{prefix}_{measure}" in summary:
            control, ends = summary[f"{prefix}_{measure}"], (x - width / 2, x + width / 2)
            handles.append(ax.hlines(control, *ends, color="black", linewidth=2, clip_on=False))
            labels.append(label)
    side_legend(ax, handles, labels, fontsize="small")
    ax.set_xticks(range(len(operators)), [literal(name) for name in operators], rotation=90)
    ax.set(ylabel=_MEASURES[measure])
    return finish(ax, show)


def operator_overlap(
    adata: store.Container,
    group: Any = None,
    *,
    key: str = "compare_clusterings",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw the Jaccard index between the operators' enriched terms, or their best genes.

    Parameters
    ----------
    adata, group, mod, ax, show
        As in `pl.spectral_embedding`.
    key
        The `key_added` of `tl.compare_clusterings` or `tl.compare_diffusions`.
    """
    result = load_result(adata, key, mod, *_COMPARISONS)
    group, pairs = rows_of(result.tables["overlap"], "group", group)
    names = list(dict.fromkeys(pairs["first"]))
    matrix = pairs.pivot(index="first", columns="second", values="jaccard").loc[names, names]
    ax = _heat_map(ax, matrix, "Jaccard index", cmap="Blues", vmin=0)
    what = f"top {result.params['n_top']}" if "n_top" in result.params else "enriched terms"
    ax.set(title=f"{literal(group)}: overlap of the {what}")
    ax.tick_params("x", rotation=90)
    return finish(ax, show)


def graphlet_correlations(
    adata: store.Container,
    group: Any = None,
    *,
    key: str = "graphlet_distance",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw the graphlet correlation matrix that `tl.graphlet_distance` compares.

    Parameters
    ----------
    adata, key, group, mod, ax, show
        As in `pl.spectral_embedding`.
    """
    result = load_result(adata, key, mod, "tl.graphlet_distance")
    group, rows = rows_of(result.tables["correlations"], "group", group)
    matrix = rows.set_index("orbit")[rows["orbit"]]
    ax = _heat_map(ax, matrix, "Spearman correlation", cmap="RdBu_r", vmin=-1)
    ax.set(title=f"{literal(group)}: graphlet correlations", xlabel="Orbit", ylabel="Orbit")
    return finish(ax, show)


def _heat_map(ax: Axes | None, matrix: pd.DataFrame, label: str, **style: Any) -> Axes:
    ax = new_axes(ax, (5.2, 4.4))
    image = ax.imshow(matrix.to_numpy(float), vmax=1, **style)
    image.set_cmap(image.get_cmap().with_extremes(bad=MUTED))
    ax.figure.colorbar(image, ax=ax, label=label, shrink=0.8)
    names = [literal(name) for name in matrix.index]
    ax.set_xticks(range(len(names)), names)
    ax.set_yticks(range(len(names)), names)
    return ax
