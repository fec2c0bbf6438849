"""Labels as whole numbers from 0."""

import numpy as np


def count(codes: np.ndarray) -> int:
    """Return how many codes there are."""
    return int(codes.max()) + 1


def recode(codes: np.ndarray) -> np.ndarray:
    """Close the gaps between the codes that occur."""
    return np.unique(codes, return_inverse=True)[1]


def cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Give a code to each pair of codes that occurs."""
    return recode(first.astype(np.int64) * count(second) + second)
