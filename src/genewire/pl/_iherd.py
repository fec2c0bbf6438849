"""iHerd's distances, alignment and hierarchy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from genewire import store
from genewire.core.errors import MissingError, as_list, check_choice, preview
from genewire.core.spectral import fix_signs
from genewire.get._results import load_result, sides_of
from genewire.pl._axes import GAINED, LOST, MUTED, finish, literal, new_axes, side_legend
from genewire.pl._labels import place_labels
from genewire.pl._moves import draw_moves, embeddings_of
from genewire.pl._nodes import shown_names
from genewire.pl._ranking import top_genes

_COLOURS = {"early": GAINED, "late": LOST, "none": "0.3"}


def iherd_distances(
    adata: store.Container,
    genes: str | Sequence[str] | None = None,
    *,
    key: str = "iherd",
    comparison: str | None = None,
    n_genes: int = 5,
    gene_symbols: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the distance of chosen genes from the coarsest level to the finest.

    Parameters
    ----------
    adata, key
        The object that `tl.iherd` wrote to, and its `key_added`.
    genes, n_genes
        The genes to draw, or else how many from the top.
    comparison, gene_symbols, mod, ax, show
        As in `pl.ranking`.
    """
    result = load_result(adata, key, mod, "tl.iherd")
    label, chosen = top_genes(result, comparison, n_genes)
    ranking = store.load_ranking(result, comparison)
    if genes is not None:
        wanted = pd.Index([str(gene) for gene in as_list(genes)])
        if len(unknown := wanted.difference(ranking.index)):
            raise MissingError(f"{key!r} ranks no {preview(unknown)}. Use names from var_names.")
        chosen = ranking.loc[wanted]
    # Coarsening may stop early, and the columns of the further levels then repeat the last.
    levels = range(max(result.tables["levels"]["level"].max(), 1), 0, -1)
    fields, x = [*(f"distance{level}" for level in levels), "score"], np.arange(len(levels) + 1)

    ax = new_axes(ax, (6, 4))
    band = np.quantile(ranking[fields], [0.05, 0.95], axis=0)
    ax.fill_between(x, *band, color=MUTED, alpha=0.4, lw=0, label="90% of genes")
    for call, colour in _COLOURS.items():
        lines = ax.plot(x, chosen.loc[chosen["divergence"] == call, fields].T, "o-", color=colour)
        for line in lines[:1]:
            line.set_label(call)
    ax.set_xticks(x, [*(f"Level {level}" for level in levels), "Genes"])
    ax.set(xlabel="Coarse to fine", ylabel="Distance", title=literal(label))
    ax.set(xlim=(-0.2, 1.4 * x[-1]), ylim=(0, 1.1 * ax.get_ylim()[1]))
    side_legend(ax)
    ends = np.column_stack([np.full(len(chosen), x[-1]), chosen["score"]])
    place_labels(ax, ends, shown_names(store.Dataset(adata, mod), chosen.index, gene_symbols))
    return finish(ax, show)


def iherd_alignment(
    adata: store.Container,
    key: str = "iherd",
    *,
    aligned: bool = True,
    comparison: str | None = None,
    n_genes: int = 5,
    gene_symbols: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot both sides of a comparison on their first two principal components.

    Parameters
    ----------
    adata, key
        The object that `tl.iherd` wrote to, and its `key_added`.
    aligned
        Draw the embeddings after Procrustes alignment, or before it.
    n_genes
        How many of the top genes get an arrow, from the reference to the test group.
    comparison, gene_symbols, mod, ax, show
        As in `pl.ranking`.
    """
    result = load_result(adata, key, mod, "tl.iherd")
    label, top = top_genes(result, comparison, n_genes)
    before, after = embeddings_of(result, label)
    both = np.stack([result.arrays[label]["aligned"] if aligned else before, after])
    both -= both.mean(axis=(0, 1))
    plane = np.linalg.svd(both.reshape(-1, both.shape[2]), full_matrices=False)[2][:2].T
    before, after = both @ fix_signs(plane)

    ax = new_axes(ax, (6, 4.5))
    stage = "after" if aligned else "before"
    ax.set(xlabel="PC 1", ylabel="PC 2", title=f"{literal(label)}, {stage} alignment")
    names = shown_names(store.Dataset(adata, mod), top.index, gene_symbols)
    moved = result.nodes.get_indexer(top.index)
    draw_moves(ax, before, after, sides_of(result, label), moved, names)
    return finish(ax, show)


def iherd_levels(
    adata: store.Container,
    key: str = "iherd",
    *,
    value: Literal["n_nodes", "modularity"] = "n_nodes",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot each network's number of nodes, or its modularity, at each level of coarsening.

    Parameters
    ----------
    adata, key
        The object that `tl.iherd` wrote to, and its `key_added`.
    value
        What to draw.
    mod, ax, show
        As in `pl.ranking`.
    """
    titles = {"n_nodes": "Nodes", "modularity": "Modularity"}
    check_choice("value", value, titles)
    table = load_result(adata, key, mod, "tl.iherd").tables["levels"]
    groups = table.groupby("group", sort=False)
    width = 0.8 / groups.ngroups
    ax = new_axes(ax, (6, 4))
    for k, (group, rows) in enumerate(groups):
        x = rows["level"] - 0.4 + (k + 0.5) * width
        bars = ax.bar(x, rows[value], width, label=literal(group))
        ax.bar_label(bars, fmt="{:,.0f}" if value == "n_nodes" else "{:z.2f}", fontsize=8)
    if value == "n_nodes":
        ax.set(yscale="log", ylim=(0.8, 1.6 * table[value].max()))
    ax.set(xlabel="Level (0 is the genes)", ylabel=titles[value])
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    side_legend(ax)
    return finish(ax, show)
