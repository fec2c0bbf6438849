"""The communities on which the runs of an ensemble agree."""

import numpy as np
from scipy import sparse

from genewire.core.iherd.graphs import members

_ROUNDS = 10


def consensus(partitions: np.ndarray, start: np.ndarray, network: np.ndarray) -> np.ndarray:
    """Move each node of `start` to the community whose members it most often shares a run's with.

    `partitions` is runs x levels x nodes, finest level first, and `start` is levels x nodes.
    The nodes of a finer community in one `network` move together, so that the levels stay nested.
    """
    found, blocks = [], np.arange(start.shape[1])
    for runs, labels in zip(partitions.swapaxes(0, 1), start, strict=True):
        met = sparse.vstack([members(run) for run in runs], "csr")
        voters = members(blocks) @ met.T
        for _ in range(_ROUNDS):
            sizes = np.maximum(np.bincount(labels), 1)
            profiles = (met @ members(labels).T).multiply(1 / sizes)
            before, labels = labels, _largest(voters @ profiles)[blocks]
            if np.array_equal(before, labels):
                break
        found.append(labels)
        blocks = labels * (network.max() + 1) + network
    return np.array(found)


def _largest(support: sparse.csr_array) -> np.ndarray:
    """Return the column of each row's largest entry. SciPy's argmax loops over rows in Python."""
    entries = support.tocoo()
    order = np.lexsort([entries.col, -entries.data.round(6), entries.row])
    rows, first = np.unique(entries.row[order], return_index=True)
    columns = np.zeros(support.shape[0], int)
    columns[rows] = entries.col[order[first]]
    return columns
