"""Cluster numbers as the labels that users see."""

import numpy as np
import pandas as pd

UNASSIGNED = "unassigned"


def cluster_labels(numbers: np.ndarray) -> pd.Categorical:
    """Name clusters "0", "1", ..., and -1 "unassigned"."""
    names = [*map(str, range(numbers.max() + 1)), UNASSIGNED]
    return pd.Categorical.from_codes(numbers % len(names), names).remove_unused_categories()
