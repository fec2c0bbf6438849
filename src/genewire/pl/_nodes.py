"""Nodes as coloured dots, and their names."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes

from genewire import store
from genewire.core.clusters import UNASSIGNED
from genewire.pl._axes import LOST, MUTED, literal, side_legend

_PAIRED = colormaps["tab20"](np.r_[0:20:2, 1:20:2])[:, :3]
# Strong colours come first. Grey is kept for nodes without a category.
PALETTE = _PAIRED[np.ptp(_PAIRED, axis=1) > 0]


def shown_names(
    data: store.Dataset, nodes: pd.Index, gene_symbols: str | None, axis: str = "var"
) -> list[str]:
    """Return the genes' symbols, or their own names where they have none."""
    symbols = nodes if gene_symbols is None else data.column(gene_symbols, axis).reindex(nodes)
    return [str(n if pd.isna(symbol) else symbol) for n, symbol in zip(nodes, symbols, strict=True)]


def scatter_nodes(ax: Axes, points: np.ndarray, values: pd.Series | None, size: float) -> None:
    """Draw a dot for each node. Numbers get a colour bar, and the largest categories a legend."""
    style: dict[str, Any] = {"s": size, "linewidths": 0, "zorder": 3, "rasterized": True}
    x, y = points.T
    if values is None:
        ax.scatter(x, y, color=LOST, **style)
    elif values.dtype.kind in "iuf":
        shades = values.to_numpy(float, na_value=np.nan)
        ramp = colormaps["viridis"].with_extremes(bad=MUTED)
        dots = ax.scatter(x, y, c=shades, cmap=ramp, plotnonfinite=True, **style)
        ax.figure.colorbar(dots, ax=ax, shrink=0.7, label=literal(values.name))
    else:
        labels = pd.Series(pd.Categorical(values)).cat.remove_unused_categories()
        sizes = labels.value_counts(sort=False).drop(UNASSIGNED, errors="ignore")
        names = sizes.index[sizes.rank(method="first", ascending=False) <= len(PALETTE)]
        parts = [
            (literal(name), (labels == name).to_numpy(), colour)
            for name, colour in zip(names, PALETTE, strict=False)
        ]
        if (rest := ~labels.isin(names).to_numpy()).any():
            parts.append(("other" if len(names) < len(sizes) else UNASSIGNED, rest, MUTED))
        # Drawn in reverse, so that grey lies beneath.
        handles = [ax.scatter(x[at], y[at], color=colour, **style) for _, at, colour in parts[::-1]]
        legend = {"markerscale": (40 / size) ** 0.5, "fontsize": "small"}
        side_legend(ax, handles[::-1], [name for name, *_ in parts], **legend)
