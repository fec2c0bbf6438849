"""The gene dendrogram, and the overlap of two groups' modules."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch

from genewire import store
from genewire.core.clusters import UNASSIGNED
from genewire.core.errors import InputError, as_list
from genewire.get._modules import load_modules
from genewire.get._results import load_result
from genewire.pl._axes import finish, literal, new_axes, side_legend
from genewire.pl._nodes import PALETTE

_LEGEND_LENGTH = 39
_DARKEST = 50  # -log10 p


def dendrogram(
    adata: store.Container,
    group: Any = None,
    *,
    key: str = "modules",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw the tree of genes above a band of module colours.

    Parameters
    ----------
    adata, group, key, mod
        As in `get.modules`.
    ax
        The axes to draw on.
    show
        Show the figure.
    """
    result, name, _ = load_modules(adata, group, key, mod)
    genes, summary = (result.tables[table] for table in ("dendrogram", "modules"))
    genes, summary = genes[genes["group"] == name], summary[summary["group"] == name]
    heights = genes["height"].to_numpy()[:-1]
    span = max(np.ptp(heights), 1e-3)
    ax = new_axes(ax, (8, 4))
    width = float(np.clip(400 / len(genes), 0.2, 1))
    ax.add_collection(LineCollection(_branches(heights, 0.03 * span), colors="0.15", lw=width))
    palette = _palette(summary["module"].tolist())
    band = heights.min() - 0.16 * span, heights.min() - 0.06 * span
    colours = np.array([[palette[module] for module in genes["module"]]])
    ax.imshow(colours, extent=(-0.5, len(genes) - 0.5, *band), aspect="auto", interpolation="none")
    ax.set(ylim=(band[0], heights.max() + 0.02 * span), xticks=[], ylabel="1 - topological overlap")
    ax.set(xlabel=f"{len(genes):,} genes", title=f"{literal(name)}: {len(summary)} modules")
    shown = [*summary["module"][: _LEGEND_LENGTH - 1], UNASSIGNED]
    patches = [Patch(color=palette[module], label=module) for module in shown]
    side_legend(ax, handles=patches, ncols=1 + (len(shown) - 1) // 16, fontsize=8)
    return finish(ax, show)


def module_overlap(
    adata: store.Container,
    groups: Any = None,
    *,
    key: str = "modules",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw how many genes the modules of two groups share, shaded by Fisher's test.

    Parameters
    ----------
    adata, key, mod, ax, show
        As in `pl.dendrogram`.
    groups
        Two groups, of which one may be "consensus". Needed only if there are more than two.
    """
    result = load_result(adata, key, mod, "tl.modules")
    if "overlap" not in result.tables:
        raise InputError("This needs modules for several groups. Run tl.modules(consensus=None).")
    known = zip(result.info["groups"], result.info["labels"], strict=True)
    wanted = as_list(groups) or [name for name, label in known if label]
    names = [store.pick_label(result.info["groups"], group, "groups") for group in wanted]
    if len(names) != 2 or names[0] == names[1]:
        raise InputError(f"Pass groups=, two of {result.info['groups']}.")
    first, second = sorted(names, key=result.info["groups"].index)
    table = result.tables["overlap"]
    table = table[(table["group"] == first) & (table["other_group"] == second)]
    rows, cols = table["module"].unique(), table["other_module"].unique()
    shared, padj = (table[f].to_numpy().reshape(len(rows), -1) for f in ("shared", "padj"))
    shade = np.minimum(-np.log10(padj), _DARKEST)
    ax = new_axes(ax, (3 + 0.33 * len(cols), 2.2 + 0.25 * len(rows)))
    image = ax.imshow(shade, cmap="Blues", vmin=0, vmax=max(shade.max(), 2), aspect="auto")
    for row, col in np.argwhere(shared):
        colour = "white" if shade[row, col] > 0.6 * image.get_clim()[1] else "black"
        ax.text(col, row, shared[row, col], ha="center", va="center", color=colour, size="x-small")
    ax.set_xticks(range(len(cols)), cols, rotation=90)
    ax.set_yticks(range(len(rows)), rows)
    ax.set(xlabel=literal(second), ylabel=literal(first), title="Shared genes")
    capped = shade.max() == _DARKEST
    ax.figure.colorbar(image, ax=ax, label="-log10 adjusted p", extend="max" if capped else None)
    return finish(ax, show)


def _branches(heights: np.ndarray, hang: float) -> list[list[tuple[float, float]]]:
    """Rebuild the tree from the heights at which neighbouring leaves meet."""
    other_end = list(range(len(heights) + 1))
    roots: dict[int, tuple[float, float]] = {}
    lines = []
    for at in np.argsort(heights, kind="stable").tolist():
        start, stop, height = other_end[at], other_end[at + 1], heights[at]
        left, right = (roots.pop(leaf, (leaf, height - hang)) for leaf in (start, at + 1))
        lines.append([left, (left[0], height), (right[0], height), right])
        roots[start] = (left[0] + right[0]) / 2, height
        other_end[start], other_end[stop] = stop, start
    return lines


def _palette(modules: list[str]) -> dict[str, Any]:
    colours = [*PALETTE, *colormaps["tab20b"](np.arange(20) * 9 % 20)[:, :3]]
    palette = {module: tuple(colours[at % len(colours)]) for at, module in enumerate(modules)}
    return palette | {UNASSIGNED: to_rgb("0.88")}
