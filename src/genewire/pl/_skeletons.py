"""Skeletons: where pruning stopped, what it kept, and how groups differ."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from genewire import store
from genewire.core.errors import InputError, as_list, check_between
from genewire.core.skeleton.distances import Graph
from genewire.core.skeleton.model import Skeleton, at_one_density, edges_at
from genewire.core.skeleton.sparsifiers import edge_resistances
from genewire.core.skeleton.stopping import edge_counts, elbow_of
from genewire.pl._axes import GAINED, LOST, MUTED, finish, literal, new_axes, wrapped
from genewire.pl._labels import place_labels
from genewire.pl._nodes import shown_names
from genewire.store.skeletons import StoredSkeletons

_REMOVED = "Pairs removed (%)"
_MAX_LABELS = 40
_PANELS_IN_ROW = 4


def skeleton_error(
    adata: store.Container,
    gene_set: str | None = None,
    group: Any = None,
    *,
    key: str = "skeletons",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the error of predicting genes from their neighbours, with its elbow and the stop.

    Parameters
    ----------
    adata
        The object that `tl.skeletons` wrote to.
    gene_set, group
        Which skeleton. Each is needed only if there are several.
    key
        The key of the skeletons.
    mod
        The modality of a MuData.
    ax
        The axes to draw on.
    show
        Show the figure.
    """
    stored = StoredSkeletons.load(store.Dataset(adata, mod), key)
    skeleton, title = _one(stored, gene_set, group)
    if not len(skeleton.errors):
        raise InputError("This skeleton has no error curve. Run tl.skeletons without density=.")
    ax = new_axes(ax)
    removed = _percent_removed(skeleton, skeleton.counts)
    elbow = elbow_of(stored.result.params["stop"], skeleton.counts, skeleton.errors)
    ax.plot(removed, skeleton.errors, color="black")
    ax.plot(removed[elbow], skeleton.errors[elbow], "o", color=LOST, label="Elbow")
    _mark_stop(ax, skeleton)
    ax.set(xlabel=_REMOVED, ylabel="Median prediction error", title=title)
    ax.legend(frameon=False)
    return finish(ax, show)


def skeleton_edges(
    adata: store.Container,
    gene_set: str | None = None,
    group: Any = None,
    *,
    key: str = "skeletons",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot kept and removed edges by their weight and their resistance before any removal.

    Parameters
    ----------
    adata, gene_set, group, key, mod, ax, show
        As in `pl.skeleton_error`.
    """
    stored = StoredSkeletons.load(store.Dataset(adata, mod), key)
    skeleton, title = _one(stored, gene_set, group)
    resistance = edge_resistances(skeleton.complete(), skeleton.order)
    kept = np.isin(skeleton.order, skeleton.kept)
    ax = new_axes(ax)
    for label, colour, chosen in (("Removed", MUTED, ~kept), ("Kept", GAINED, kept)):
        points = skeleton.weights[chosen], resistance[chosen]
        label = f"{label} ({chosen.sum():,})"
        ax.scatter(*points, s=9, color=colour, lw=0, label=label, rasterized=len(kept) > 5000)
    ax.set(xlabel="Weight", ylabel="Effective resistance", title=title)
    ax.legend(frameon=False)
    return finish(ax, show)


def skeleton_gap(
    adata: store.Container,
    gene_set: str | None = None,
    group: Any = None,
    *,
    key: str = "skeletons",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the spectral gap as edges are removed, beside that of thresholding. 0 is disconnected.

    Parameters
    ----------
    adata, gene_set, group, key, mod, ax, show
        As in `pl.skeleton_error`.
    """
    stored = StoredSkeletons.load(store.Dataset(adata, mod), key)
    skeleton, title = _one(stored, gene_set, group)
    weights = skeleton.complete()
    counts = edge_counts(len(weights), len(skeleton.order))
    by_weight = skeleton.order[np.argsort(skeleton.weights, kind="stable")]
    ax = new_axes(ax)
    for label, colour, order in (
        ("Skeleton", "black", skeleton.order),
        ("Threshold", LOST, by_weight),
    ):
        gaps = [Graph(weights, order[len(order) - count :]).spectral_gap() for count in counts]
        ax.plot(_percent_removed(skeleton, counts), gaps, color=colour, label=label)
    _mark_stop(ax, skeleton)
    ax.set(xlabel=_REMOVED, ylabel="Spectral gap", title=title)
    ax.legend(frameon=False)
    return finish(ax, show)


def skeletons(
    adata: store.Container,
    gene_set: str | None = None,
    *,
    groups: Sequence[str] | None = None,
    density: float | None = None,
    labels: bool | None = None,
    gene_symbols: str | None = None,
    key: str = "skeletons",
    mod: str | None = None,
    ax: Sequence[Axes] | Axes | None = None,
    show: bool = False,
) -> list[Axes]:
    """Draw a gene set's skeletons side by side on one layout, with changed edges marked.

    Later panels mark the edges that the first lacks. The first marks those that a later one
    lacks. Single edges change by chance too: `tl.compare_skeletons` tests the set as a whole.

    Parameters
    ----------
    adata, gene_set, key, mod, show
        As in `pl.skeleton_error`.
    groups
        The groups to draw, in order. The default is all.
    density
        The share of pairs to draw in every panel. The default is the mean of the groups' own.
    labels
        Name the genes. By default they are named if there are at most 40.
    gene_symbols
        A `.var` column of names to show.
    ax
        Axes to draw on, one for each group.
    """
    density = None if density is None else check_between("density", density, 0, 1)
    data = store.Dataset(adata, mod)
    stored = StoredSkeletons.load(data, key)
    chosen = [store.pick_label(stored.groups, group, "groups") for group in as_list(groups)]
    by_group = stored.by_group(gene_set)
    found = at_one_density({g: by_group[g] for g in chosen or by_group}, density)
    axes = _panels(len(found), ax)
    (base, first), *others = found.items()
    positions = _layout(list(found.values()))
    for panel, (group, skeleton) in zip(axes, found.items(), strict=True):
        against = [other for _, other in others] if group == base else [first]
        changed = np.zeros(skeleton.n_edges, bool)
        for other in against:
            changed |= ~np.isin(skeleton.kept, other.kept)
        colour, change = (LOST, "Lost") if group == base else (GAINED, f"Not in {literal(base)}")
        _draw(panel, skeleton, positions, changed, colour)
        panel.set_title(literal(group))
        if others:
            mark = Line2D(
                [], [], color=colour, label=f"{change}: {changed.sum():,} of {len(changed):,}"
            )
            panel.legend(handles=[mark], frameon=False, loc="upper center", bbox_to_anchor=(0.5, 0))
    if ax is None:
        axes[0].figure.suptitle(
            wrapped(
                store.pick_label(stored.gene_sets, gene_set, "gene_set"), 38 * min(len(axes), 2)
            )
        )
    if labels or (labels is None and len(positions) <= _MAX_LABELS):
        names = shown_names(data, pd.Index(first.genes), gene_symbols)
        for panel in axes:
            place_labels(panel, positions, names, [{"fontsize": 7}] * len(names))
    return finish(axes, show)


def _one(stored: StoredSkeletons, gene_set: Any, group: Any) -> tuple[Skeleton, str]:
    name = store.pick_label(stored.gene_sets, gene_set, "gene_set")
    group = store.pick_label(stored.groups, group, "group")
    return stored.one(name, group), wrapped(name) + literal(
        f"\n{group}" if stored.groups[1:] else ""
    )


def _percent_removed(skeleton: Skeleton, counts: Any) -> Any:
    return 100 * (1 - counts / edges_at(1, len(skeleton.genes)))


def _mark_stop(ax: Axes, skeleton: Skeleton) -> None:
    at = _percent_removed(skeleton, skeleton.n_edges)
    ax.axvline(at, color=GAINED, ls="--", lw=1, label=f"Stopped: {skeleton.stop}")


def _panels(n: int, ax: Any) -> list[Axes]:
    if ax is not None:
        if len(axes := list(np.ravel(ax))) != n:
            raise InputError(f"ax must hold {n} axes, one for each group; got {len(axes)}.")
        return axes
    columns = min(n, _PANELS_IN_ROW)
    rows = -(-n // columns)
    figure = plt.figure(figsize=(4.2 * columns, 4.6 * rows), layout="constrained")
    return [figure.add_subplot(rows, columns, at + 1) for at in range(n)]


def _layout(found: list[Skeleton]) -> np.ndarray:
    import networkx as nx

    union = nx.from_scipy_sparse_array(sum(skeleton.network().matrix for skeleton in found))
    union.remove_nodes_from(isolated := list(nx.isolates(union)))
    places = nx.spring_layout(union, k=2.5 / np.sqrt(len(union) or 1), iterations=200, seed=0)
    places |= {
        node: (x, -1.2) for node, x in zip(isolated, np.linspace(-1, 1, len(isolated)), strict=True)
    }
    return np.array([places[node] for node in range(len(places))])


def _draw(
    ax: Axes, skeleton: Skeleton, positions: np.ndarray, changed: np.ndarray, colour: str
) -> None:
    n = len(skeleton.genes)
    lines = positions[np.column_stack(np.divmod(skeleton.kept, n))]
    width = float(np.clip(12 / np.sqrt(len(lines) or 1), 0.15, 1.5))
    alpha = float(np.clip(20 / np.sqrt(len(lines) or 1), 0.2, 1))  # so that crowding shows as depth
    for chosen, shade in ((~changed, MUTED), (changed, colour)):
        ax.add_collection(LineCollection(list(lines[chosen]), colors=shade, lw=width, alpha=alpha))
    ax.scatter(positions[:, 0], positions[:, 1], s=min(25, 1000 / n), color="black", zorder=3)
    ax.margins(0.12)
    ax.set_axis_off()
