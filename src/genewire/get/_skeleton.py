"""One skeleton."""

from __future__ import annotations

from typing import Any

from genewire import store
from genewire.core.errors import check_between
from genewire.core.network import Network
from genewire.store.skeletons import StoredSkeletons


def skeleton(
    adata: store.Container,
    gene_set: str | None = None,
    group: Any = None,
    *,
    density: float | None = None,
    key: str = "skeletons",
    mod: str | None = None,
) -> Network:
    """Return one gene set's skeleton in one group.

    Parameters
    ----------
    adata
        The object that `tl.skeletons` wrote to.
    gene_set, group
        Which skeleton. Each is needed only if there are several.
    density
        The share of pairs to keep instead, read from the stored order. A greedy skeleton stays
        connected however low it is.
    key
        The key of the skeletons.
    mod
        The modality of a MuData.
    """
    density = None if density is None else check_between("density", density, 0, 1)
    stored = StoredSkeletons.load(store.Dataset(adata, mod), key)
    return stored.network(stored.one(gene_set, group).at(density))
