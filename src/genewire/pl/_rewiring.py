"""Plots of a rewiring test."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from genewire import store
from genewire.core.errors import MissingError, check_integer
from genewire.core.significance.pvalues import tail_share
from genewire.get._results import load_result, rows_of, sides_of, significant
from genewire.pl._axes import GAINED, LOST, MUTED, SWITCHED, finish, literal, new_axes, side_legend
from genewire.pl._labels import place_labels
from genewire.pl._nodes import shown_names
from genewire.store.renaming import require_same_names

_DIRECTIONS = {"gained": GAINED, "lost": LOST, "switched": SWITCHED}


def rewiring(
    adata: store.Container,
    key: str = "rewiring",
    *,
    comparison: str | None = None,
    n_genes: int = 10,
    fdr: float = 0.05,
    gene_symbols: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot each gene's rewiring against its change in expression.

    Genes high up near the middle are those that a test of expression would miss. Those that are
    constant on one side were not tested, and are not drawn.

    Parameters
    ----------
    adata, key, comparison, fdr, gene_symbols, mod, ax, show
        As in `pl.ranking`.
    n_genes
        How many of the significant genes to name.
    """
    _, label, genes = _tested(adata, key, comparison, mod)
    called = significant(genes, fdr)
    ax = new_axes(ax, (6.2, 4.2))
    x, y = "log2_fold_change", "score"
    rest = genes[~called & ~genes["constant"]]
    ax.scatter(rest[x], rest[y], s=7, lw=0, c=MUTED, label="not significant")
    for direction, color in _DIRECTIONS.items():
        if len(part := genes[called & (genes["direction"] == direction)]):
            ax.scatter(part[x], part[y], s=16, lw=0, c=color, label=f"{direction} ({len(part)})")
    ax.axvline(0, color="0.85", lw=1, zorder=0)
    ax.set(xlabel="Expression (log2 fold change)", ylabel="Rewiring score", title=literal(label))
    side_legend(ax, title=f"FDR < {fdr:g}")
    named = genes[called].head(check_integer("n_genes", n_genes, 0))
    names = shown_names(store.Dataset(adata, mod), named.index, gene_symbols)
    place_labels(ax, named[[x, y]].to_numpy(), names)
    return finish(ax, show)


def partners(
    adata: store.Container,
    gene: str | None = None,
    *,
    key: str = "rewiring",
    comparison: str | None = None,
    gene_symbols: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot a gene's correlation with its ten most changed partners, in each condition.

    Parameters
    ----------
    adata, key, comparison, gene_symbols, mod, ax, show
        As in `pl.ranking`.
    gene
        The gene. The default is the top one.
    """
    result, label, genes = _tested(adata, key, comparison, mod)
    gene = genes.index[0] if gene is None else str(gene)
    if gene not in genes.index:
        raise MissingError(f"{gene!r} was not tested in {label!r}. Include it with mask_var=.")
    if genes.loc[gene, "constant"]:
        raise MissingError(f"{gene!r} is constant on one side of {label!r}, so it has no partners.")
    _, table = rows_of(result.tables["partners"], "comparison", label)
    require_same_names(result, genes.index[genes["partners"] != ""], table["source"])
    table = table[(table["source"] == gene) & table["target"].isin(result.nodes)]
    shown = pd.Index([gene, *table["target"]])
    title, *names = shown_names(store.Dataset(adata, mod), shown, gene_symbols)
    rows = np.arange(len(table))
    ax = new_axes(ax, (5.5, 3.6))
    ax.axvline(0, color="0.85", lw=1)
    ax.hlines(rows, table["r_reference"], table["r_test"], color=MUTED)
    references, test = sides_of(result, label)
    for column, groups, color in ("r_reference", references, LOST), ("r_test", [test], GAINED):
        ax.scatter(table[column], rows, color=color, label=literal(", ".join(groups)), zorder=2)
    ax.set_yticks(rows, [literal(name) for name in names])
    ax.set(ylim=(max(len(rows), 1) - 0.4, -0.6), xlabel=literal(f"Correlation with {title}"))
    ax.locator_params(axis="x", nbins=5)
    ax.set_title(literal(f"{title}, {label}"))
    side_legend(ax, handletextpad=0)
    return finish(ax, show)


def qq(
    adata: store.Container,
    key: str = "rewiring",
    *,
    comparison: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the p-values against those expected with no rewiring.

    The band holds 95% of the permutations. It is wider than independent genes would give.

    Parameters
    ----------
    adata, key, comparison, mod, ax, show
        As in `pl.ranking`.
    """
    result, label, genes = _tested(adata, key, comparison, mod)
    genes = genes[~genes["constant"]]
    null = result.arrays[label]["null"][result.nodes.get_indexer(genes.index)]
    permuted = -np.log10(np.sort(tail_share(null, null), axis=0))
    expected = -np.log10((np.arange(len(genes)) + 0.5) / len(genes))
    ax = new_axes(ax, (4.4, 4))
    band = np.quantile(permuted, [0.025, 0.975], axis=1)
    ax.fill_between(expected, *band, color="0.88", lw=0, label="permuted labels")
    ax.plot(expected, expected, color=MUTED, lw=1)
    ax.scatter(expected, -np.log10(np.sort(genes["pval"])), s=9, lw=0, c=LOST, label="observed")
    ax.set(xlabel="Expected -log10 p", ylabel="Observed -log10 p", title=literal(label))
    ax.legend(loc="best", frameon=False)
    return finish(ax, show)


def _tested(
    adata: store.Container, key: str, comparison: str | None, mod: str | None
) -> tuple[store.Result, str, pd.DataFrame]:
    result = load_result(adata, key, mod, "tl.rewiring")
    label = store.pick_label(store.ranked_labels(result), comparison, "comparison")
    return result, label, store.load_ranking(result, label)
