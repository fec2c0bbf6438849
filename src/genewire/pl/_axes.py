"""What all plots share: axes, colours and the way they end."""

import re
from typing import Any, TypeVar

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

T = TypeVar("T")

# Colours that stay apart for colour-blind readers (Okabe and Ito).
GAINED, LOST, SWITCHED, MUTED = "#D55E00", "#0072B2", "#009E73", "#B0B0B0"


def new_axes(ax: Axes | None, size: tuple[float, float] = (5, 4)) -> Axes:
    """Return the caller's axes, or those of a new figure."""
    if ax is None:
        ax = plt.subplots(figsize=size, layout="constrained")[1]
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def side_legend(ax: Axes, *entries: Any, **style: Any) -> None:
    """Put the legend to the right of the axes, where it hides no point."""
    ax.legend(*entries, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, **style)


def finish(axes: T, show: bool) -> T:
    """Show the figure if asked, and return the axes."""
    if show:
        plt.show()
    return axes


def wrapped(name: object, width: int = 38) -> str:
    """Break a long name, such as a pathway's, after its spaces or underscores."""
    lines = [""]
    for word in re.split(r"(?<=[ _])", str(name)):
        if lines[-1] and len(lines[-1] + word) > width:
            lines.append("")
        lines[-1] += word
    return literal("\n".join(lines))


def literal(text: object) -> str:
    """Keep a user's label from being read as mathematics."""
    return str(text).replace("$", r"\$")
