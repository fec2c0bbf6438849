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
from genewire.pl._nodes import shown_names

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
    comparison: str | None = None,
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
        yellow at `fdr` to red at 0. They are white if not significant, and grey without `padj`.
    comparison
        Which comparison of `color`, such as "B: stim vs ctrl", if it was tested within cell types.
    fdr
        A `padj` below this is coloured.
    gene_symbols, ax, show
        As in `pl.ranking`.
    """
    check_between("n_edges", n_edges, 1, _MAX_EDGES)
    n_labels, fdr = check_integer("n_labels", n_labels, 0), check_between("fdr", fdr, 0, 1)
    data = store.Dataset(adata, mod)
    networks = store.load_networks(data, network)
    compared = pick_comparison(networks, group, reference)
    test = networks.groups[compared.test]
    other = compared.name.removeprefix(f"{test} vs ")
    edges = changed_edges(networks, compared, genes, n_edges)
    chosen = pd.Index([*map(str, as_list(genes))]).unique()
    nodes = chosen.append(pd.Index(edges[["source", "target"]].to_numpy().ravel())).unique()
    fill: dict[str, Any] = {"c": "white"}
    if color is not None:
        palette = colormaps["autumn"].with_extremes(over="white", bad=MUTED)
        label, padj = _padj(load_result(adata, color, mod), comparison, test, other)
        padj = padj.mask(padj >= fdr, 2).reindex(nodes)  # beyond the scale, even at its very end
        fill = {"c": padj, "cmap": palette, "vmin": 0, "vmax": fdr, "plotnonfinite": True}
    (degrees,) = degree_difference(list(networks.networks.values()), [compared])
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
    keys = {
        literal(f"edge higher in {side}"): Line2D([], [], color=colour)
        for side, colour in ((test, GAINED), (other, LOST))
    }
    if color is not None:
        ax.figure.colorbar(dots, ax=ax, shrink=0.35, label=literal(f"{color} padj\n{label}"))
        for name, colour in ("not significant", "white"), ("no padj", MUTED):
            keys[name] = Line2D([], [], ls="", marker="o", mfc=colour, mec="0.2", mew=0.5)
    legend = {"title": "Node size: change in degree", "ncols": 2, "frameon": False}
    ax.legend(keys.values(), keys, loc="upper center", bbox_to_anchor=(0.5, 0), **legend)
    ax.set_title(literal(compared.name + ("" if len(edges) else ": no edge changed")))
    ax.margins(0.08)
    ax.set_axis_off()
    styles = [{"fontsize": 10, "weight": "bold"}] * len(chosen) + [{"fontsize": 7}] * n_labels
    place_labels(ax, points, names, styles)
    return finish(ax, show)


def _padj(
    result: store.Result, comparison: str | None, test: str, other: str
) -> tuple[str, pd.Series]:
    """Return the label and the `padj` of a ranking that compares the same two sides."""
    sides = f"{test} vs {other}", f"{other} vs {test}"
    with_padj = [label for label in store.ranked_labels(result) if "padj" in result.columns[label]]
    endings = tuple(f": {name}" for name in sides)
    matching = [label for label in with_padj if label in sides or label.endswith(endings)]
    if not matching:
        raise InputError(
            f"color must name a ranking with padj for '{test} vs {other}', but {result.tool} has "
            f"padj for: {preview(with_padj)}. Choose group= and reference= to match."
        )
    label = store.pick_label(matching, comparison, "comparison")
    ranking = store.load_ranking(result, label)
    return label, ranking["padj"].mask(ranking.get("constant", pd.Series(False, ranking.index)))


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
