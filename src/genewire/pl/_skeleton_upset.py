"""Which comparisons share their significant gene sets."""

from __future__ import annotations

from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from genewire import store
from genewire.core.errors import check_choice, check_integer
from genewire.get._results import load_result, significant
from genewire.pl._axes import finish, literal, new_axes

_COLUMNS = {"differs": "padj", "conserved": "padj_conserved", "shared": "padj_shared"}


def skeleton_upset(
    adata: store.Container,
    *,
    test: Literal["differs", "conserved", "shared"] = "differs",
    fdr: float = 0.05,
    n_bars: int = 20,
    key: str = "compare_skeletons",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw an UpSet plot: the gene sets significant in each combination of comparisons, only.

    Parameters
    ----------
    adata
        The object that `tl.compare_skeletons` wrote to.
    test
        Which of its tests.
    fdr
        An adjusted p-value below this counts.
    n_bars
        How many combinations to draw, largest first.
    key
        The key of the comparison.
    mod
        The modality of a MuData.
    ax
        The axes to draw the bars on. The dots go below them.
    show
        Show the figure.
    """
    check_choice("test", test, _COLUMNS)
    n_bars = check_integer("n_bars", n_bars)
    table = load_result(adata, key, mod, "tl.compare_skeletons").tables["comparisons"]
    names = table["comparison"].unique()
    table = table.assign(called=significant(table, fdr, _COLUMNS[test]))
    called = table.pivot(index="gene_set", columns="comparison", values="called")[names].eq(True)
    members, counts = np.unique(called[called.any(axis=1)], axis=0, return_counts=True)
    largest = np.argsort(-counts, kind="stable")[:n_bars]
    members, counts = members[largest], counts[largest]

    ax = new_axes(ax, (max(5, 2.5 + 0.3 * len(counts)), 3 + 0.25 * len(names)))
    ax.bar_label(ax.bar(range(len(counts)), counts, width=0.6, color="black"))
    ax.set(xticks=[], xlim=(-0.7, max(len(counts), 4) - 0.3), ylabel="Gene sets")
    ax.set(ylim=(0, 1.1 * counts.max(initial=1)), title=f"{test.capitalize()}, FDR {fdr:g}")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    if not len(counts):
        ax.text(0.5, 0.5, "No significant gene set", ha="center", transform=ax.transAxes)

    height = 0.1 * len(names)
    dots = ax.inset_axes((0, -height - 0.02, 1, height), xlim=ax.get_xlim(), frame_on=False)
    for at, inside in enumerate(members):
        dots.plot([at] * len(names), range(len(names)), "o", color="0.88")
        dots.plot([at] * inside.sum(), np.flatnonzero(inside), "o-", color="black")
    labels = [f"{literal(name)} ({called[name].sum()})" for name in names]
    dots.set(xticks=[], ylim=(len(names) - 0.5, -0.5))
    dots.set_yticks(range(len(names)), labels)
    dots.tick_params(length=0)
    return finish(ax, show)
