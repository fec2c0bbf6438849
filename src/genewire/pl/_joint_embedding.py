"""The joint embedding of node2vec2rank, and its singular values."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from genewire import store
from genewire.core.errors import InputError, as_list, check_integer
from genewire.get._results import load_result, sides_of
from genewire.pl._axes import GAINED, MUTED, finish, literal, new_axes
from genewire.pl._moves import draw_moves, embeddings_of
from genewire.pl._nodes import shown_names
from genewire.pl._ranking import top_genes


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
    table = load_result(adata, key, mod, "tl.node2vec2rank").tables["scree"]
    values, used = table["singular_value"], table[table["used"]]
    ax = new_axes(ax)
    ax.plot(table["dim"], values, "o-", color=MUTED, ms=4, lw=1)
    ax.plot(
        used["dim"], used["singular_value"], "o", color=GAINED, ms=5, label="a ranking stops here"
    )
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
    result = load_result(adata, key, mod, "tl.node2vec2rank")
    label, top = top_genes(result, comparison, n_genes)
    before, after = embeddings_of(result, label)
    moved = result.nodes.get_indexer(top.index)
    plane = _plane(after[moved] - before[moved], dims)
    names = shown_names(store.Dataset(adata, mod), top.index, gene_symbols)

    ax = new_axes(ax, (6, 5))
    ax.set(xlabel=f"Dimension {plane[0] + 1}", ylabel=f"Dimension {plane[1] + 1}")
    ax.set_title(literal(label))
    draw_moves(ax, before[:, plane], after[:, plane], sides_of(result, label), moved, names)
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
