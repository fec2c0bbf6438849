"""The connected parts of networks on the same nodes."""

from collections.abc import Sequence

import numpy as np

from genewire.core.network.base import Network
from genewire.core.network.explicit import SparseNetwork

_BATCH = 256


def component_labels(networks: Sequence[Network], *, among: np.ndarray | None = None) -> np.ndarray:
    """Give nodes one number if edges of any network, in either direction, connect them.

    `among` may mask out nodes known to have no edges, which spares searching from each.
    """
    if all(isinstance(network, SparseNetwork) for network in networks):
        from scipy.sparse.csgraph import connected_components

        first, *others = (a.matrix != 0 for a in networks if isinstance(a, SparseNetwork))
        return connected_components(sum(others, first), directed=False)[1]
    # A search that reads only the columns not yet reached: one row, for a complete network.
    labels = np.arange(len(networks[0]))
    unreached = labels.copy() if among is None else np.flatnonzero(among)
    frontier = unreached[:0]
    while len(unreached):
        if not len(frontier):
            frontier, unreached = unreached[:1], unreached[1:]
        batch, frontier = frontier[:_BATCH], frontier[_BATCH:]
        for network in networks:
            touched = network.block(batch, unreached).any(axis=0)
            if network.directed:
                touched |= network.block(unreached, batch).any(axis=1)
            labels[unreached[touched]] = labels[batch[0]]
            frontier, unreached = np.append(frontier, unreached[touched]), unreached[~touched]
    return np.unique(labels, return_inverse=True)[1]
