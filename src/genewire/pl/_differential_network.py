"""The network of changed edges round chosen genes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from genewire import store
from genewire.core.baselines import degree_difference
from genewire.core.errors import InputError, as_list, check_between, check_integer, preview
from genewire.get._differential_network import changed_edges, pick_comparison
from genewire.get._results import load_result
from genewire.pl._axes import GAINED, LOST, MUTED, finish, literal, new_axes
from genewire.pl._labels import place_labels
from genewire.pl._ranking import shown_names

_MAX_EDGES = 2000


def differential_network(
    adata: store.Container,
    genes: str | Sequence[str],
    *,
    network: str = "network",
    group: Any = None,
    reference: Any = None,
    n_edges: int = 100,
    n_labels: int = 25,
    color: str | None = None,
    fdr: float = 0.1,
    gene_symbols: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw the edges of chosen genes that changed most (Mandros et al. 2024, Fig. 6a).

    An edge's colour tells on which side it is stronger, and its width by how much. A node's size
    is the change of its degree in the whole network.

    Parameters
    ----------
    adata, genes, network, group, reference, mod
        As in `get.differential_network`.
    n_edges
        How many edges to draw, up to 2,000.
    n_labels
        How many other genes to name besides the chosen ones, by their largest change.
    color
        The key of a ranking with `padj` for the same comparison, such as "deseq2". Nodes go from
        yellow at `fdr` to red at 0. They are white if not significant, and grey if not tested.
    fdr
        The largest `padj` that is coloured.
    gene_symbols, ax, show
        As in `pl.ranking`.
    """
    check_between("n_edges", n_edges, 1, _MAX_EDGES)
    n_labels, fdr = check_integer("n_labels", n_labels, 0), check_between("fdr", fdr, 0, 1)
    data = store.Dataset(adata, mod)
    networks = store.load_networks(data, network)
    comparison = pick_comparison(networks, group, reference)
    test = networks.groups[comparison.test]
    other = comparison.name.removeprefix(f"{test} vs ")
    edges = changed_edges(networks, comparison, genes, n_edges)
    chosen = pd.Index([*map(str, as_list(genes))]).unique()
    nodes = chosen.append(pd.Index(edges[["source", "target"]].to_numpy().ravel())).unique()
    fill: dict[str, Any] = {"c": "white"}
    if color is not None:
        palette = colormaps["autumn"].with_extremes(over="white", bad=MUTED)
        padj = _padj(load_result(adata, color, mod), test, other).reindex(nodes)
        fill = {"c": padj, "cmap": palette, "vmin": 0, "vmax": fdr, "plotnonfinite": True}
    (degrees,) = degree_difference(list(networks.networks.values()), [comparison])
    sizes = degrees["score"][networks.nodes.get_indexer(nodes)]
    ends = np.column_stack([nodes.get_indexer(edges[end]) for end in ("source", "target")])
    points = _layout(len(nodes), len(chosen), ends)
    names = shown_names(data, nodes[: len(chosen) + n_labels], gene_symbols)

    ax = new_axes(ax, (7, 6.5))
    directed = any(a.directed for a in networks.networks.values())
    _draw_edges(ax, points[ends], edges["change"].to_numpy(), directed)
    areas = 12 + 110 * sizes / (sizes.max() or 1)
    dots = ax.scatter(
        points[:, 0], points[:, 1], s=areas, edgecolors="0.2", lw=0.5, zorder=3, **fill
    )
    if color is not None:
        ax.figure.colorbar(dots, ax=ax, shrink=0.3, extend="max", label=literal(f"{color} padj"))
    ax.legend(
        [Line2D([], [], color=GAINED), Line2D([], [], color=LOST)],
        [literal(f"higher in {side}") for side in (test, other)],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=2,
        frameon=False,
    )
    ax.set_title(literal(comparison.name + ("" if len(edges) else ": no edge changed")))
    ax.margins(0.08)
    ax.set_axis_off()
    styles = [{"fontsize": 10, "weight": "bold"}] * len(chosen) + [{"fontsize": 7}] * n_labels
    place_labels(ax, points, names, styles)
    return finish(ax, show)


def _padj(result: store.Result, test: str, other: str) -> pd.Series:
    labels = store.ranked_labels(result)
    for label in (f"{test} vs {other}", f"{other} vs {test}"):
        if label in labels and "padj" in result.columns[label]:
            return store.load_ranking(result, label)["padj"]
    with_padj = [label for label in labels if "padj" in result.columns[label]]
    raise InputError(
        f"color must name a ranking with padj for '{test} vs {other}', but {result.tool} has "
        f"padj for: {preview(with_padj)}. Choose group= and reference= to match."
    )


def _layout(n_nodes: int, n_chosen: int, ends: np.ndarray) -> np.ndarray:
    import networkx as nx

    graph = nx.empty_graph(n_nodes)
    graph.add_edges_from(ends.tolist())
    # An unseen hub keeps unconnected parts at a like distance from each other.
    hub = [(n_nodes, node) for node in range(n_chosen)]
    graph.add_edges_from(hub, length=1.5)
    start = nx.spring_layout(graph, seed=0, iterations=30)
    places = nx.kamada_kawai_layout(graph, pos=start, weight="length")
    return np.array([places[node] for node in range(n_nodes)])


def _draw_edges(ax: Axes, segments: np.ndarray, changes: np.ndarray, directed: bool) -> None:
    colors = np.where(changes > 0, GAINED, LOST).tolist()
    widths = 0.2 + 1.6 * np.abs(changes) / np.abs(changes).max(initial=0)
    if not directed:
        ax.add_collection(LineCollection(list(segments), colors=colors, lw=widths, alpha=0.6))
        return
    for (start, end), color, width in zip(segments, colors, widths, strict=True):
        arrow = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=0.08", "shrinkB": 5}
        ax.annotate("", end, start, arrowprops={**arrow, "color": color, "lw": width}, zorder=1)
