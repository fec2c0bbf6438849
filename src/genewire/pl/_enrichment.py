"""The dot plot of enriched gene sets."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from genewire import store
from genewire.core.errors import check_integer
from genewire.get._results import load_result, rows_of, significant
from genewire.pl._axes import finish, literal, new_axes

_SCORES = {
    "permutation": "Set score against permuted labels",
    "gsea": "Normalised enrichment score",
    "ora": "Fold enrichment",
}
_LONGEST_NAME = 55
_SMALLEST_DOT, _DOT_RANGE = 15, 165


def enrichment(
    adata: store.Container,
    key: str = "enrich",
    *,
    comparison: str | None = None,
    shared_with: str | None = None,
    n_sets: int = 30,
    fdr: float = 0.1,
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the most significant gene sets, as in Figs. 3 to 5 of Mandros et al. 2024.

    Position is the set's score, colour its adjusted p-value, and size the share of its genes
    that lead.

    Parameters
    ----------
    adata
        An object that `tl.enrich` wrote to.
    key
        Its `key_added`.
    comparison
        Which comparison or cluster. Needed only if there are several.
    shared_with
        The key of a second `tl.enrich` result. Sets that pass `fdr` there too are named in bold.
    n_sets
        The most sets to show.
    fdr
        Sets with a `padj` below this are shown.
    mod
        The modality of a MuData.
    ax
        The axes to draw on.
    show
        Show the figure.
    """
    n_sets = check_integer("n_sets", n_sets)
    result = load_result(adata, key, mod, "tl.enrich")
    comparison, passing = _passing(result, comparison, fdr)
    shown = passing.head(n_sets)
    shared: set[str] = set()
    if shared_with is not None:
        other = load_result(adata, shared_with, mod, "tl.enrich")
        alone = other.tables["enrichment"]["comparison"].nunique() == 1
        shared = set(_passing(other, None if alone else comparison, fdr)[1]["gene_set"])

    ax = new_axes(ax, (8.5, max(3.6, 1.6 + 0.22 * len(shown))))
    method = result.params["method"]
    notes = [_SCORES.get(method, f"{method} statistic")]
    notes += [result.tables["enrichment"]["question"].iloc[0]]
    if shared_with is not None:
        notes += [f"Bold: also found in {literal(other.params['key'])}"]
    ax.set_xlabel(notes[0])
    ax.annotate(
        "\n".join(notes[1:]),
        (0.5, -0.3),
        xycoords=ax.xaxis.label,
        ha="center",
        va="top",
        fontsize="small",
        color="dimgray",
    )
    counts = f"{len(shown)} of {len(passing)}" if len(shown) < len(passing) else len(passing)
    ax.set_title(f"{literal(comparison)}\nSets at FDR {fdr:g}: {counts}", fontsize="medium")
    if shown.empty:
        ax.text(0.5, 0.5, "No gene set passes", ha="center", transform=ax.transAxes)
        ax.set(xticks=[], yticks=[])
    else:
        _draw_dots(ax, shown, shared)
    return finish(ax, show)


def _passing(result: store.Result, comparison: str | None, fdr: float) -> tuple[str, pd.DataFrame]:
    label, rows = rows_of(result.tables["enrichment"], "comparison", comparison)
    return label, rows[significant(rows, fdr)]


def _draw_dots(ax: Axes, shown: pd.DataFrame, shared: set[str]) -> None:
    rows, strength = np.arange(len(shown)), -np.log10(shown["padj"])
    sizes = _SMALLEST_DOT + _DOT_RANGE * shown["n_leading"] / shown["size"]
    dots = ax.scatter(
        shown["score"], rows, sizes, strength, vmin=0, vmax=max(strength.max(), 2), zorder=2
    )
    names = [
        name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        for name in shown["gene_set"]
    ]
    ax.set_yticks(rows, map(literal, names), fontsize="small")
    for label, name in zip(ax.get_yticklabels(), shown["gene_set"], strict=True):
        label.set_fontweight("bold" if name in shared else "normal")
    ax.set_ylim(len(shown) - 0.3, -0.7)
    # From zero, or scores that hardly differ would span the whole axis.
    ax.update_datalim([(0, 0)])
    ax.margins(x=0.08)
    ax.grid(axis="y", color="0.92")
    scale = ax.inset_axes((1.08, 0.6, 0.04, 0.4))
    ax.figure.colorbar(dots, cax=scale, label=r"$-\log_{10}$ padj")
    keys = [
        ax.scatter([], [], _SMALLEST_DOT + _DOT_RANGE * share, "gray", label=f"{share:.0%}")
        for share in (0.1, 0.5, 1)
    ]
    ax.legend(
        handles=keys,
        title="Leading\ngenes",
        loc="upper left",
        bbox_to_anchor=(1.02, 0.55),
        frameon=False,
        labelspacing=0.8,
    )
