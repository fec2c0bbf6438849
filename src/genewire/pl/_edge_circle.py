"""The changes in one gene's edges, round a circle."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize

from genewire import store
from genewire.core.errors import (
    InputError,
    MissingError,
    check_between,
    check_choice,
    check_integer,
)
from genewire.get._differential_network import stored_comparison
from genewire.get._results import load_result
from genewire.pl._axes import GAINED, LOST, finish, literal, new_axes
from genewire.pl._nodes import shown_names

_COLOURS = LinearSegmentedColormap.from_list("change", [LOST, "0.92", GAINED])


def edge_circle(
    adata: store.Container,
    gene: str,
    *,
    key: str = "iherd",
    comparison: str | None = None,
    n_genes: int = 60,
    edges: Literal["out", "in"] = "out",
    vmax: float | None = None,
    gene_symbols: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot one gene's changes in correlation, or other edge weight, as spokes to its partners.

    Genes that are constant in a compared group lack edges there for want of data, and are left out.

    Parameters
    ----------
    adata, key
        The object that a ranker of networks wrote to, and its `key_added`.
    gene
        The gene at the centre.
    n_genes
        How many partners to draw: those whose edge changed most.
    edges
        In a directed network, whether to draw the gene's targets or its regulators.
    vmax
        The change with the deepest colour. The default is the largest weight of the gene's edges,
        so a gene that keeps its edges looks pale.
    comparison, gene_symbols, mod, ax, show
        As in `pl.ranking`.
    """
    check_choice("edges", edges, ("out", "in"))
    data, result = store.Dataset(adata, mod), load_result(adata, key, mod)
    if store.has_newer_networks(data, key, result):
        raise InputError(f"The networks of {key!r} have been replaced. Run gw.{result.tool} again.")
    label = store.pick_label(store.ranked_labels(result), comparison, "comparison")
    if "network" not in result.params or "comparisons" not in result.tables:
        raise MissingError(f"{result.tool} compares no stored networks. Name a result of tl.iherd.")
    before, after = _edges_of(data, result, label, str(gene), edges)
    largest = max(before.abs().max(), after.abs().max()) or 1
    limit = largest if vmax is None else check_between("vmax", vmax, 1e-300, np.inf)
    change = (after - before).sort_index().sort_values(key=abs, ascending=False, kind="stable")
    change = change.head(check_integer("n_genes", n_genes)).sort_values(kind="stable")
    centre, *names = shown_names(data, change.index.insert(0, str(gene)), gene_symbols)

    ax = new_axes(ax, (6, 5))
    angles = np.pi / 2 + np.linspace(0, 2 * np.pi, len(change), endpoint=False)
    rim = np.column_stack([np.cos(angles), np.sin(angles)])
    spokes = LineCollection(
        list(np.stack([0.15 * rim, rim], axis=1)),
        array=change.to_numpy(),
        cmap=_COLOURS,
        norm=Normalize(-limit, limit),
        linewidths=2,
    )
    ax.add_collection(spokes)
    for name, point, angle in zip(names, 1.03 * rim, np.rad2deg(angles), strict=True):
        side, turn = ("right", angle - 180) if point[0] < 0 else ("left", angle)
        style: dict[str, Any] = {"fontsize": 7, "va": "center", "rotation_mode": "anchor"}
        ax.text(point[0], point[1], literal(name), ha=side, rotation=turn, **style)
    ax.text(0, 0, literal(centre), ha="center", va="center", bbox={"fc": "white", "ec": "none"})
    ax.set(xlim=(-1.45, 1.45), ylim=(-1.45, 1.45), aspect="equal", title=literal(label))
    ax.set_axis_off()
    ax.figure.colorbar(spokes, ax=ax, shrink=0.6, label="Change in edge weight")
    return finish(ax, show)


def _edges_of(
    data: store.Dataset, result: store.Result, label: str, gene: str, edges: str
) -> tuple[pd.Series, pd.Series]:
    """Return a gene's weights to all others, in the reference and in the test group."""
    networks = store.load_networks(data, result.params["network"])
    if gene not in networks.nodes:
        raise MissingError(f"The networks have no gene {gene!r}. Use a name from var_names.")
    comparison = stored_comparison(networks, result, label)
    varying = networks.nodes[~networks.constant_in(comparison.groups)]
    if gene not in varying:
        raise InputError(f"{gene!r} is constant on one side of {label!r}. Choose another gene.")
    indicator = (networks.nodes == gene).astype(np.float64)[:, None]
    rows = [a.dot(indicator, transpose=edges == "out")[:, 0] for a in networks.networks.values()]
    before, after = (pd.Series(side, networks.nodes)[varying] for side in comparison.sides(rows))
    return before.drop(gene), after.drop(gene)
