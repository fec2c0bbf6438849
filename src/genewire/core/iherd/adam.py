"""The optimiser."""

from collections.abc import Callable

import numpy as np

# From the parameters to the loss and its gradient.
Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]


def minimise(objective: Objective, start: np.ndarray, epochs: int, rate: float) -> np.ndarray:
    """Take `epochs` full-batch steps of Adam (Kingma and Ba 2015)."""
    parameters, mean, square = start.copy(), np.zeros_like(start), np.zeros_like(start)
    for step in range(1, epochs + 1):
        gradient = objective(parameters)[1]
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient * gradient - square)
        # The usual 1e-8 would blow up gradients that are only rounding into whole steps.
        scale = np.sqrt(square / (1 - 0.999**step)) + 1e-3
        parameters -= rate / (1 - 0.9**step) * mean / scale
    return parameters
