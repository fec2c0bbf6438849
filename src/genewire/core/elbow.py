"""Where a curve bends."""

import numpy as np


def find_elbow(x: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None) -> int:
    """Return the index of the joint of the best fit by two lines. A tie goes to the first.

    >>> find_elbow(np.arange(7), np.array([9, 6, 3, 2.9, 2.8, 2.7, 2.6]))
    2
    """
    roots = np.ones(len(x)) if weights is None else np.sqrt(weights)
    x, y = np.asarray(x, float), np.asarray(y, float) * roots
    if len(x) < 3:
        return 0
    line = np.linalg.qr(np.column_stack([roots, roots * x]))[0]
    hinges = np.maximum(x[:, None] - x[1:-1], 0) * roots[:, None]
    hinges -= line @ (line.T @ hinges)
    gain = (y @ hinges) ** 2 / np.maximum((hinges**2).sum(axis=0), np.finfo(float).tiny)
    return 1 + int(np.argmax(gain >= gain.max() - 1e-12 * np.var(y) * len(y)))
