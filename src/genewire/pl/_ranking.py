"""The top of a ranking, and those genes along a pseudotime."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from genewire import store
from genewire.core.errors import InputError, check_between, check_integer, warn
from genewire.get._results import load_result, significant
from genewire.pl._axes import GAINED, LOST, MUTED, SWITCHED, finish, literal, new_axes, side_legend
from genewire.pl._nodes import shown_names

_CLASS_COLORS = {"gained": GAINED, "lost": LOST, "none": MUTED, "not significant": MUTED, "": "0.2"}


def ranking(
    adata: store.Container,
    key: str = "rewiring",
    *,
    comparison: str | None = None,
    n_genes: int = 20,
    fdr: float = 0.05,
    gene_symbols: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the scores of the top genes of any ranking.

    Colour shows significance if the tool gives p-values, and otherwise the direction or class of
    the change. Genes with a score of zero are not drawn.

    Parameters
    ----------
    adata, key, comparison, mod
        As in `get.ranking`.
    n_genes
        How many genes to show.
    fdr
        A `padj` below this counts as significant.
    gene_symbols
        A `.var` column of names to show.
    ax
        The axes to draw on. The default is a new figure.
    show
        Whether to call `plt.show()`.
    """
    label, top = top_genes(load_result(adata, key, mod), comparison, n_genes)
    classes = _classes(top, check_between("fdr", fdr, 0, 1))
    names = shown_names(store.Dataset(adata, mod), top.index, gene_symbols)
    ax = new_axes(ax, (5.5, 1.4 + 0.2 * max(len(top), 4)))
    spare = cycle([GAINED, SWITCHED, LOST, "#CC79A7"])
    for name in sorted(set(classes)):
        rows = np.flatnonzero(classes == name)
        color = _CLASS_COLORS.get(name) or next(spare)
        ax.scatter(top["score"].iloc[rows], rows, color=color, label=literal(name), zorder=2)
    if top.empty:
        ax.text(0.5, 0.5, "No gene changed", ha="center", transform=ax.transAxes)
    elif classes.any():
        side_legend(ax, handletextpad=0)
    ax.set_yticks(range(len(top)), [literal(name) for name in names])
    xlabel = literal(f"{key} score" + ("" if "padj" in top else " (no p-values)"))
    ax.set(ylim=(max(len(top), 1) - 0.4, -0.6), xlabel=xlabel, title=literal(label))
    ax.grid(axis="y", color="0.92")
    ax.xaxis.set_major_locator(MaxNLocator(4) if len(top) else NullLocator())
    return finish(ax, show)


def pseudotime(
    adata: store.Container,
    time: str = "dpt_pseudotime",
    *,
    key: str = "node2vec2rank",
    comparison: str | None = None,
    n_genes: int = 20,
    groupby: str | None = None,
    degree: int = 5,
    layer: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the top genes' mean scaled expression along a pseudotime (Mandros et al. 2024, Fig. 4d).

    Parameters
    ----------
    adata, key, comparison, mod
        As in `get.ranking`.
    time
        The `.obs` column of pseudotime. Cells without a finite value are left out.
    n_genes
        How many genes to average, each scaled to mean 0 and variance 1.
    groupby
        An `.obs` column to colour by. A line marks the 0.9 quantile of each group's times.
    degree
        The degree of the fitted polynomial.
    layer
        The layer of normalised expression to read instead of `.X`.
    ax, show
        As in `pl.ranking`.
    """
    data, degree = store.Dataset(adata, mod), check_integer("degree", degree)
    label, top = top_genes(load_result(adata, key, mod), comparison, n_genes)
    if top.empty:
        raise InputError(f"No gene changed in {label!r}, so there are no top genes to draw.")
    times, level = _mean_scaled(data, time, top.index.tolist(), layer)
    groups, timed = data.groups(groupby), np.isfinite(times + level)
    ax = new_axes(ax, (6, 3.6))
    for at, group in enumerate(groups.labels):
        cells = timed & (groups.codes == at)
        color = f"C{at}" if groupby else MUTED
        ax.scatter(times[cells], level[cells], s=10, lw=0, color=color, label=literal(group))
        if groupby and cells.any():
            ax.axvline(np.quantile(times[cells], 0.9), color=color, lw=1, ls=":")
    timed &= groups.codes >= 0
    degree = min(degree, len(np.unique(times[timed])) - 1)
    ax.plot(*np.polynomial.Legendre.fit(times[timed], level[timed], degree).linspace(), "k")
    if groupby:
        ax.plot([], [], ":", color="0.3", lw=1, label="90% of a group")
        side_legend(ax, title=literal(groupby))
    ax.set(xlabel=literal(time), ylabel="Mean scaled expression")
    ax.set_title(literal(f"Top {len(top)} genes, {label}"))
    return finish(ax, show)


def top_genes(result: store.Result, comparison: object, n_genes: int) -> tuple[str, pd.DataFrame]:
    """Return the comparison's name and its best genes, without those that did not change."""
    frame = store.load_ranking(result, comparison)
    label = store.pick_label(store.ranked_labels(result), comparison, "comparison")
    return label, frame[frame["score"] != 0].head(check_integer("n_genes", n_genes))


def _classes(top: pd.DataFrame, fdr: float) -> np.ndarray:
    if "padj" in top:
        classes = np.where(significant(top, fdr), f"FDR < {fdr:g}", "not significant")
    elif "change" in top and "direction" not in top:
        classes = np.where(top["change"] > 0, "gained", "lost")
    else:
        named = top.filter(["divergence", "direction"]).assign(unnamed="")
        classes = np.array([*map(str, named.iloc[:, 0])])
    return classes.astype(object)


def _mean_scaled(
    data: store.Dataset, time: str, genes: Sequence[str], layer: str | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return each cell's time, and the mean of its genes' standard scores."""
    column = data.column(time)
    if column.dtype.kind not in "iuf":
        raise InputError(f"{time!r} must hold numbers; it is of type {column.dtype}.")
    times = column.to_numpy(float, na_value=np.nan)
    if len(np.unique(times[np.isfinite(times)])) < 2:
        raise InputError(f"{time!r} must hold at least 2 different finite times.")
    if untimed := np.count_nonzero(~np.isfinite(times)):
        warn(f"{untimed:,} observations have no finite {time!r} and are left out.")
    expression = data.normalised(layer).take(columns=data.names().get_indexer(genes))
    values = pd.DataFrame(expression.to_numpy())
    return times, ((values - values.mean()) / values.std()).mean(axis=1).to_numpy()
