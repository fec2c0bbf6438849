"""Networks that users hold in memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genewire import store
from genewire.core.errors import InputError
from genewire.core.network import NetworkSet, from_matrix, is_symmetric


def from_networks(
    networks: Mapping[str, Any], *, nodes: Sequence[str] | None = None, directed: bool = False
) -> AnnData:
    """Make an AnnData of networks, one for each group."""
    first = next(iter(networks.values()))
    names = pd.Index([str(n) for n in (range(first.shape[0]) if nodes is None else nodes)])
    built = {}
    for group, matrix in networks.items():
        matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix)
        if not directed and not is_symmetric(matrix):
            raise InputError(f"Network {group!r} is not symmetric. Pass directed=True.")
        built[str(group)] = from_matrix(matrix, names, directed=directed)
    data = store.Dataset(store.new_container(names))
    result = store.network_result("from_networks", NetworkSet(built), {"directed": directed})
    store.save(data, "network", result)
    return data.adata
