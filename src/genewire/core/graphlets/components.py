"""Connected components of a network in any form, numbered by size."""

import numpy as np
import pandas as pd

from genewire.core.network import Network, component_labels

NONE = -1


def components(network: Network) -> np.ndarray:
    """Label each node's component: 0 for the largest, and -1 for a node without neighbours."""
    labels = component_labels([network])
    labels[np.bincount(labels)[labels] == 1] = NONE
    return number_by_size(labels, network.name_order())


def number_by_size(labels: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Renumber groups from the largest down, ties by their first node in `order`. -1 stays."""
    members = order[labels[order] != NONE]
    codes = pd.factorize(labels[members])[0]
    numbered = np.full(len(labels), NONE)
    numbered[members] = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]
    return numbered
