"""The positions that node2vec2rank compares."""

from __future__ import annotations

from typing import Any

import pandas as pd

from genewire import store
from genewire.get._results import load_result


def joint_embedding(
    adata: store.Container, group: Any = None, *, key: str = "node2vec2rank", mod: str | None = None
) -> pd.DataFrame:
    """Return one group's positions in the joint embedding, as genes x dimensions from 1.

    Parameters
    ----------
    adata
        The object that `tl.node2vec2rank` wrote to.
    group
        The group.
    key
        That call's `key_added`.
    mod
        The modality of a MuData.
    """
    result = load_result(adata, key, mod, "tl.node2vec2rank")
    positions = result.arrays[store.pick_label(list(result.arrays), group, "group")]["embedding"]
    return pd.DataFrame(positions, result.nodes, range(1, positions.shape[1] + 1), copy=True)
