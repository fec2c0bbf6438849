"""The scale-free fit at each power."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from genewire import store
from genewire.core.errors import InputError, check_choice
from genewire.pl._axes import MUTED, finish, literal, new_axes, side_legend


def soft_threshold(
    adata: store.Container,
    key: str | None = None,
    *,
    y: str = "fit",
    mod: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Axes:
    """Plot each group's scale-free fit against the power, with the chosen power marked.

    Parameters
    ----------
    adata
        The object that `pp.soft_threshold`, or `pp.coexpression` without a power, wrote to.
    key
        That call's `key_added`. The default is "soft_threshold" if present, or else "network".
    y
        "fit" is R squared, made negative where the slope is positive. "connectivity" is the
        mean summed weight of a gene.
    mod, ax, show
        As in `pl.ranking`.
    """
    check_choice("y", y, ("fit", "connectivity"))
    data = store.Dataset(adata, mod)
    stored = [name for name in ("soft_threshold", "network") if name in store.stored_tools(data)]
    key = key or next(iter(stored), "soft_threshold")
    result = store.load(data, key, run_first="pp.soft_threshold")
    if "soft_threshold" not in result.tables:
        raise InputError(f"{key!r} tried no powers. Run gw.pp.soft_threshold first.")
    ax = new_axes(ax, (6, 4))
    for group, scan in result.tables["soft_threshold"].groupby("group", sort=False):
        fit = -np.sign(scan["slope"]) * scan["r_squared"]
        values = fit if y == "fit" else scan["mean_connectivity"]
        ax.plot(scan["power"], values, "o-", ms=4, lw=1, label=literal(group))
    power = result.params["power"]
    ax.axvline(power, color="k", lw=1, ls=":", label=f"power {power:g}")
    if y == "connectivity":
        ax.set(yscale="log", ylabel="Mean connectivity")
    else:
        ax.set(ylabel="Scale-free fit (signed R²)")
        if "min_fit" in result.params:
            fit = result.params["min_fit"]
            ax.axhline(fit, color=MUTED, lw=1, zorder=0, label=f"fit {fit:g}")
    ax.set_xlabel("Power")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    side_legend(ax)
    return finish(ax, show)
