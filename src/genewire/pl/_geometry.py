"""Plots of the latent geometry and of the radial clusters."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator

from genewire import store
from genewire.core.errors import InputError, check_integer
from genewire.core.geometry.space import from_ball, geodesics
from genewire.get._results import load_result, rows_of
from genewire.pl._axes import GAINED, LOST, MUTED, SWITCHED, finish, literal, new_axes, side_legend
from genewire.pl._labels import place_labels
from genewire.pl._nodes import scatter_nodes, shown_names
from genewire.store.renaming import require_same_names

# A curved fit often ends flat, so the Euclidean line is wide enough to show beneath it.
_STYLES: dict[str, dict[str, Any]] = {
    "euclidean": {"color": LOST, "marker": "s", "markersize": 9, "linewidth": 3.5},
    "spherical": {"color": SWITCHED, "marker": "o", "markeredgecolor": "white"},
    "hyperbolic": {"color": GAINED, "marker": "^"},
}


def stress(
    adata: store.Container,
    group: Any = None,
    *,
    key: str = "latent_geometry",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot relative stress against dimension in each geometry, beside the rewired baseline.

    Parameters
    ----------
    adata
        An object on which `tl.latent_geometry` has run.
    group
        The group. Needed only if there are several.
    key
        The key of the result.
    mod
        The modality of a MuData.
    ax
        The axes to draw on. The default is a new figure.
    show
        Show the figure.
    """
    result = load_result(adata, key, mod, "tl.latent_geometry")
    group, table = rows_of(result.tables["stress"], "group", group)
    ax = new_axes(ax)
    for geometry, fits in table.groupby("geometry", sort=False):
        style = _STYLES[str(geometry)]
        ax.plot(fits["dim"], fits["relative_stress"], label=geometry, **style)
        ax.plot(fits["dim"], fits["rewired_relative_stress"], ":.", color=style["color"])
    if table["rewired_relative_stress"].notna().any():
        ax.plot([], [], ":.", color="grey", label="random copies")
    best = table[table["best"]].iloc[0]
    ax.scatter(best["dim"], best["relative_stress"], 220, "none", edgecolors="black", label="best")
    ax.set(xlabel="Dimension", ylabel="Relative stress", xticks=table["dim"].unique())
    ax.set(title=f"{literal(group)}: {best['geometry']}", ylim=(0, None))
    side_legend(ax)
    return finish(ax, show)


def poincare(
    adata: store.Container,
    group: Any = None,
    *,
    color: str | None = None,
    n_labels: int = 5,
    max_edges: int = 10_000,
    gene_symbols: str | None = None,
    key: str = "latent_geometry",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Draw the two-dimensional hyperbolic embedding in the Poincare disc, with geodesic edges.

    A strongly curved embedding lies almost wholly on the rim, so the disc is drawn at a curvature
    that spreads it out. Angles, and distances from the centre, keep their proportions.

    Parameters
    ----------
    adata, group, key, mod, ax, show
        As in `pl.stress`.
    color
        A column of `.var` (`.obs`, for a graph of cells), such as "radial_clusters_cluster".
    n_labels
        The number of nodes to name, from the centre out.
    max_edges
        The most edges to draw. The stiffest are kept.
    gene_symbols
        A `.var` column of names to show.
    """
    n_labels = check_integer("n_labels", n_labels, 0)
    max_edges = check_integer("max_edges", max_edges, 0)
    data, result = store.Dataset(adata, mod), load_result(adata, key, mod, "tl.latent_geometry")
    group, edges = rows_of(result.tables["edges"], "group", group)
    if "hyperbolic_2" not in result.arrays[group]:
        raise InputError("The disc needs 2 dimensions. Run gw.tl.latent_geometry with 2 in dims=.")
    ball = pd.DataFrame(result.arrays[group]["hyperbolic_2"], result.nodes).dropna()
    require_same_names(result, ball.index, edges[["source", "target"]].melt()["value"])
    points = from_ball(ball.to_numpy(), -1)
    shrink = min(1, 3 / np.quantile(points.radii, 0.9))
    disc = points._replace(curvature=-(shrink**2)).coordinates()
    edges = edges.nlargest(max_edges, "stiffness")
    ends = np.array([ball.index.get_indexer(edges[end]) for end in ("source", "target")])
    ends = ends[:, (ends >= 0).all(axis=0)]
    colours = None if color is None else data.column(color, result.axis)[ball.index]
    central = np.argsort(points.radii)[:n_labels]
    names = shown_names(data, ball.index[central], gene_symbols, result.axis)

    ax = new_axes(ax, (6, 5))
    ax.add_patch(Circle((0, 0), 1, fill=False, linewidth=0.8))
    width = float(np.clip(15 / np.sqrt(len(edges) + 1), 0.1, 0.8))
    ax.add_collection(LineCollection(list(geodesics(*disc[ends])), colors="0.8", linewidths=width))
    scatter_nodes(ax, disc, colours, np.clip(8000 / len(disc), 3, 30))
    ax.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), aspect="equal", title=literal(group))
    ax.set_axis_off()
    place_labels(ax, disc[central], names)
    return finish(ax, show)


def radial_elbow(
    adata: store.Container,
    group: Any = None,
    *,
    key: str = "radial_clusters",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the radii's within-cluster sum of squares against the number of clusters.

    Parameters
    ----------
    adata
        An object on which `tl.radial_clusters` has run.
    group, key, mod, ax, show
        As in `pl.stress`.
    """
    result = load_result(adata, key, mod, "tl.radial_clusters")
    group, table = rows_of(result.tables["elbow"], "group", group)
    used = table["n_clusters"][table["used"]].item()
    ax = new_axes(ax)
    ax.plot(table["n_clusters"], table["within"], "o-", color=LOST)
    ax.axvline(used, color=GAINED, linestyle="--", label=f"{used} clusters")
    if (table["within"] > 0).any():
        ax.set_yscale("log", nonpositive="mask")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="Clusters", ylabel="Within-cluster sum of squares", title=literal(group))
    ax.legend(frameon=False)
    return finish(ax, show)


def stiffness(
    adata: store.Container,
    group: Any = None,
    *,
    key: str = "radial_clusters",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot the density of stiffness within each radial cluster, over that of all edges.

    Parameters
    ----------
    adata, group, key, mod, ax, show
        As in `pl.radial_elbow`.
    """
    result = load_result(adata, key, mod, "tl.radial_clusters")
    group, edges = rows_of(result.tables["edges"], "group", group)
    _, clusters = rows_of(result.tables["clusters"], "group", group)
    ax = new_axes(ax)
    ax.fill_between(*_density(edges["stiffness"]), color=MUTED, alpha=0.5, lw=0, label="all edges")
    for row, colour in zip(clusters.itertuples(), _ramp(len(clusters)), strict=True):
        if row.edges:
            label = f"{row.cluster} ({row.edges:,} edges{', driver' if row.driver else ''})"
            curve = _density(edges["stiffness"][edges["cluster"] == row.cluster])
            style = {"color": GAINED, "lw": 2.5} if row.driver else {"color": colour, "lw": 1.2}
            ax.plot(*curve, label=label, **style)
    ax.set(xlabel="Stiffness", ylabel="Density", title=literal(group), xlim=(0, 1), ylim=(0, None))
    ax.legend(frameon=False, title="Cluster")
    return finish(ax, show)


def _ramp(count: int) -> np.ndarray:
    return colormaps["viridis"](np.linspace(0, 0.9, count))


def _density(values: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Smooth with one bandwidth for all curves, reflected at 0 and 1, where bridges pile up."""
    from scipy.ndimage import gaussian_filter1d

    heights, bounds = np.histogram(values, 200, (0, 1), density=True)
    return (bounds[1:] + bounds[:-1]) / 2, gaussian_filter1d(heights, 5)
