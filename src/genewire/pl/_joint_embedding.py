"""The joint embedding of node2vec2rank, and its singular values."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from genewire import store
from genewire.core.errors import InputError, as_list, check_integer
from genewire.get._joint_embedding import load_embedded
from genewire.pl._axes import GAINED, LOST, MUTED, finish, literal, new_axes
from genewire.pl._labels import place_labels
from genewire.pl._ranking import shown_names, top_genes


def scree(
    adata: store.Container,
    key: str = "node2vec2rank",
    *,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the singular values of the joint embedding, with the dimensions used marked.

    Parameters
    ----------
    adata, key
        The object that `tl.node2vec2rank` wrote to, and its `key_added`.
    mod, ax, show
        As in `pl.ranking`.
    """
    table = load_embedded(adata, key, mod).tables["scree"]
    values, used = table["singular_value"], table[table["used"]]
    ax = new_axes(ax)
    ax.plot(table["dim"], values, "o-", color=MUTED, ms=4, lw=1)
    ax.plot(used["dim"], used["singular_value"], "o", color=GAINED, ms=5, label="used for ranking")
    ax.set(xlabel="Dimension", ylabel="Singular value")
    ax.set_yscale("log" if values.max() > 20 * values.min() else "linear")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(frameon=False)
    return finish(ax, show)


def joint_embedding(
    adata: store.Container,
    key: str = "node2vec2rank",
    *,
    comparison: str | None = None,
    n_genes: int = 10,
    dims: Sequence[int] | None = None,
    gene_symbols: str | None = None,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot each gene on both sides of a comparison, with arrows for those that moved most.

    Parameters
    ----------
    adata, key
        The object that `tl.node2vec2rank` wrote to, and its `key_added`.
    n_genes
        How many of the top genes get an arrow, which points from the reference to the test group.
    dims
        The two dimensions to draw, counted from 1. The default is the two in which the top genes
        moved most.
    comparison, gene_symbols, mod, ax, show
        As in `pl.ranking`.
    """
    result = load_embedded(adata, key, mod)
    label, top = top_genes(result, comparison, n_genes)
    sides = result.tables["comparisons"]
    sides = sides[sides["comparison"] == label]
    test = sides["test"].iloc[0]
    before = np.mean([result.arrays[group]["embedding"] for group in sides["reference"]], axis=0)
    after = result.arrays[test]["embedding"]
    moved = result.nodes.get_indexer(top.index)
    plane = _plane(after[moved] - before[moved], dims)
    before, after = before[:, plane], after[:, plane]
    names = shown_names(store.Dataset(adata, mod), top.index, gene_symbols)

    ax = new_axes(ax, (6, 5))
    for points, color, name in (before, LOST, label[len(f"{test} vs ") :]), (after, GAINED, test):
        x, y = points.T
        ax.scatter(x, y, s=7, lw=0, alpha=0.4, color=color, label=literal(name))
    arrow = {"arrowstyle": "-|>", "color": "k", "lw": 0.8, "shrinkA": 0, "shrinkB": 0}
    for start, end in zip(before[moved], after[moved], strict=True):
        ax.annotate("", end, start, arrowprops=arrow)
    ax.set(xlabel=f"Dimension {plane[0] + 1}", ylabel=f"Dimension {plane[1] + 1}")
    ax.set_title(literal(label))
    ax.margins(0.1)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, markerscale=2.5)
    outward = np.linalg.norm(after[moved], axis=1) > np.linalg.norm(before[moved], axis=1)
    place_labels(ax, np.where(outward[:, None], after[moved], before[moved]), names)
    return finish(ax, show)


def _plane(moves: np.ndarray, dims: Sequence[int] | None) -> np.ndarray:
    available = moves.shape[1]
    if available < 2:
        raise InputError("The embedding has 1 dimension, and a plot needs 2. Use pl.ranking.")
    if dims is None:
        # Each gene has one vote, or the longest arrow would choose alone.
        shares = moves**2 / (moves**2).sum(axis=1, keepdims=True)
        return np.sort(np.argsort(-shares.sum(axis=0), kind="stable")[:2])
    chosen = [check_integer("dims", dim) for dim in as_list(dims)]
    if len(chosen) != 2 or max(chosen) > available:
        raise InputError(f"dims must be two numbers from 1 to {available}; got {dims!r}.")
    return np.array(chosen) - 1
