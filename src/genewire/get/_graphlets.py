"""Orbit counts as a frame."""

from __future__ import annotations

from typing import Any

import pandas as pd

from genewire import store
from genewire.get._results import load_result


def graphlet_degrees(
    adata: store.Container,
    group: Any = None,
    *,
    key: str = "graphlet_degrees",
    mod: str | None = None,
) -> pd.DataFrame:
    """Return the counts of `tl.graphlet_degrees`: a row for each node, a column for each orbit.

    Parameters
    ----------
    adata
        The object that the tool wrote to.
    group
        The group. Needed only if there are several.
    key
        The tool's `key_added`.
    mod
        The modality of a MuData.
    """
    result = load_result(adata, key, mod, "tl.graphlet_degrees")
    orbits = result.arrays[store.pick_label(list(result.arrays), group, "group")]["orbits"]
    return pd.DataFrame(orbits, result.nodes, copy=True).rename_axis(columns="orbit")
