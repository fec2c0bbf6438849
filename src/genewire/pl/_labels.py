"""Name points without the names piling up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from genewire.pl._axes import literal

_ANGLES = np.deg2rad([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_GAPS = np.array([6, 10, 16, 23, 33, 45, 60, 80])  # between a point and its name, in points


def place_labels(
    ax: Axes, points: np.ndarray, names: Sequence[Any], styles: Sequence[dict] | None = None
) -> None:
    """Put each name at the nearest free place to its point. A name with none is left out.

    Earlier names choose first. Call this last, once limits and legends are settled.
    """
    ax.figure.canvas.figure.draw_without_rendering()
    per_point = ax.figure.dpi / 72
    anchors = ax.transData.transform(np.reshape(points, (-1, 2))) / per_point
    low, high = ax.bbox.get_points() / per_point
    centres, halves = anchors, np.full(anchors.shape, 3.5)
    if legend := ax.get_legend():
        corners = legend.get_window_extent().get_points() / per_point
        centres = np.vstack([centres, corners.mean(axis=0)])
        halves = np.vstack([halves, np.ptp(corners, axis=0) / 2])
    ways = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    for at, name in enumerate(names):
        style: dict[str, Any] = {"fontsize": 8, "ha": "center", "va": "center"}
        style |= styles[at] if styles else {}
        probe = ax.text(0, 0, literal(name), **style)
        half = np.array(probe.get_window_extent().size) / per_point / 2 + 1
        probe.remove()
        edge = ways / np.abs(ways).max(axis=1, keepdims=True) * half
        places = anchors[at] + (edge + _GAPS[:, None, None] * ways).reshape(-1, 2)
        covered = (np.abs(places[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
        free = ~covered & ((places - half >= low) & (places + half <= high)).all(axis=1)
        if not free.any():
            continue
        best = free.argmax()
        line = {"arrowstyle": "-", "lw": 0.5, "color": "0.45", "shrinkA": 0, "shrinkB": 2}
        ax.annotate(
            literal(name),
            points[at],
            places[best] - anchors[at],
            textcoords="offset points",
            arrowprops=line,
            bbox={"boxstyle": "round,pad=0.1", "fc": "white", "ec": "none", "alpha": 0.7},
            in_layout=False,
            zorder=5,
            **style,
        )
        centres, halves = np.vstack([centres, places[best]]), np.vstack([halves, half])
