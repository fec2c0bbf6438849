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
from genewire.pl._axes import GAINED, LOST, MUTED, SWITCHED, finish, literal, new_axes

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
    result, group = _load(adata, "tl.latent_geometry", key, group, mod)
    table = _table(result, "stress", group)
    ax = new_axes(ax)
    for geometry, fits in table.groupby("geometry", sort=False):
        style = _STYLES[str(geometry)]
        ax.plot(fits["dim"], fits["relative_stress"], label=geometry, **style)
        ax.plot(fits["dim"], fits["rewired_relative_stress"], ":.", color=style["color"])
    if table["rewired_relative_stress"].notna().any():
        ax.plot([], [], ":.", color="grey", label="rewired")
    best = table[table["best"]].iloc[0]
    ax.scatter(best["dim"], best["relative_stress"], 220, "none", edgecolors="black", label="best")
    ax.set(xlabel="Dimension", ylabel="Relative stress", xticks=table["dim"].unique())
    ax.set(title=f"{literal(group)}: {best['geometry']}", ylim=(0, None))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return finish(ax, show)


def poincare(
    adata: store.Container,
    group: Any = None,
    *,
    color: str | None = None,
    n_labels: int = 5,
    max_edges: int = 10_000,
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
    """
    n_labels = check_integer("n_labels", n_labels, 0)
    max_edges = check_integer("max_edges", max_edges, 0)
    result, group = _load(adata, "tl.latent_geometry", key, group, mod)
    if "hyperbolic_2" not in result.arrays[group]:
        raise InputError("The disc needs 2 dimensions. Run gw.tl.latent_geometry with 2 in dims=.")
    ball = pd.DataFrame(result.arrays[group]["hyperbolic_2"], result.nodes).dropna()
    points = from_ball(ball.to_numpy(), -1)
    shrink = min(1, 3 / np.quantile(points.radii, 0.9))
    disc = points._replace(curvature=-(shrink**2)).coordinates()
    edges = _table(result, "edges", group).nlargest(max_edges, "stiffness")
    ends = np.array([ball.index.get_indexer(edges[end]) for end in ("source", "target")])
    ends = ends[:, (ends >= 0).all(axis=0)]
    colours = None if color is None else store.Dataset(adata, mod).column(color, result.axis)

    ax = new_axes(ax, (6, 5))
    ax.add_patch(Circle((0, 0), 1, fill=False, linewidth=0.8))
    width = float(np.clip(15 / np.sqrt(len(edges) + 1), 0.1, 0.8))
    ax.add_collection(LineCollection(list(geodesics(*disc[ends])), colors=MUTED, linewidths=width))
    _scatter(ax, disc, None if colours is None else colours.reindex(ball.index))
    _name_nodes(ax, pd.DataFrame(disc, ball.index).iloc[np.argsort(points.radii)[:n_labels]])
    ax.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), aspect="equal", title=literal(group))
    ax.set_axis_off()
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
    result, group = _load(adata, "tl.radial_clusters", key, group, mod)
    table = _table(result, "elbow", group)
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
    result, group = _load(adata, "tl.radial_clusters", key, group, mod)
    edges, clusters = (_table(result, name, group) for name in ("edges", "clusters"))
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


def _load(
    adata: store.Container, tool: str, key: str, group: Any, mod: str | None
) -> tuple[store.Result, str]:
    result = store.load(store.Dataset(adata, mod), key, run_first=tool)
    if result.tool != tool:
        raise InputError(f"key must name a result of {tool}; {key!r} is {result.tool}.")
    return result, store.pick_label(list(result.tables["edges"]["group"].unique()), group, "group")


def _table(result: store.Result, name: str, group: str) -> pd.DataFrame:
    return result.tables[name][result.tables[name]["group"] == group]


def _ramp(count: int) -> np.ndarray:
    return colormaps["viridis"](np.linspace(0, 0.9, count))


def _density(values: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Smooth with one bandwidth for all curves, reflected at 0 and 1, where bridges pile up."""
    from scipy.ndimage import gaussian_filter1d

    heights, bounds = np.histogram(values, 200, (0, 1), density=True)
    return (bounds[1:] + bounds[:-1]) / 2, gaussian_filter1d(heights, 5)


def _scatter(ax: Axes, disc: np.ndarray, values: pd.Series | None) -> None:
    style: dict[str, Any] = {"s": np.clip(8000 / len(disc), 3, 30), "linewidths": 0, "zorder": 3}
    if values is None:
        ax.scatter(*disc.T, color=LOST, **style)
    elif values.dtype.kind in "iuf":
        dots = ax.scatter(disc[:, 0], disc[:, 1], c=values.astype(float), **style)
        ax.figure.colorbar(dots, ax=ax, shrink=0.6, label=literal(values.name))
    else:
        labels = pd.Categorical(values).remove_unused_categories()
        if labels.isna().any():
            ax.scatter(*disc[labels.isna()].T, color=MUTED, **style)
        ramp = enumerate(_ramp(len(labels.categories)))
        handles = [ax.scatter(*disc[labels.codes == k].T, color=c, **style) for k, c in ramp]
        names = [literal(label) for label in labels.categories]
        scale = (30 / style["s"]) ** 0.5
        ax.legend(handles, names, frameon=False, loc=(1, 0.3), markerscale=scale)


def _name_nodes(ax: Axes, places: pd.DataFrame) -> None:
    """Central nodes crowd together, so their names stand in a column outside the disc."""
    places = places.sort_values(1, ascending=False)
    for row, (name, place) in enumerate(places.iterrows()):
        height = ((len(places) - 1) / 2 - row) * min(0.12, 2 / len(places))
        line = {"arrowstyle": "-", "linewidth": 0.6, "linestyle": ":", "relpos": (1, 0.5)}
        at = tuple(place), (-1.08, height)
        ax.annotate(literal(name), *at, ha="right", va="center", size=8, arrowprops=line)
