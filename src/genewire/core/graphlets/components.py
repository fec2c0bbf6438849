"""Connected components of a network in any form, numbered by size."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from genewire.core.network import Network, SparseNetwork
from genewire.core.parallel import slices

NONE = -1


def components(network: Network) -> np.ndarray:
    """Label each node's component: 0 for the largest, and -1 for a node without neighbours."""
    if isinstance(network, SparseNetwork):
        labels = connected_components(network.matrix != 0, directed=False)[1]
    else:
        labels = _search(network)
    labels[np.bincount(labels)[labels] == 1] = NONE
    return number_by_size(labels, network.name_order())


def number_by_size(labels: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Renumber groups from the largest down, ties by their first node in `order`. -1 stays."""
    members = order[labels[order] != NONE]
    codes = pd.factorize(labels[members])[0]
    numbered = np.full(len(labels), NONE)
    numbered[members] = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]
    return numbered


def _search(network: Network) -> np.ndarray:
    labels = np.full(len(network), NONE)
    for seed in range(len(network)):
        frontier = np.array([seed] if labels[seed] == NONE else [], int)
        while len(frontier):
            labels[frontier] = seed
            unseen = labels == NONE
            joined = np.zeros_like(unseen)
            for part in slices(len(frontier), 64):
                if not unseen.any():
                    break
                joined |= network.block(frontier[part]).any(axis=0) & unseen
                unseen &= ~joined
            frontier = np.flatnonzero(joined)
    return labels
