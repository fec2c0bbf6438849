"""L-BFGS with a preconditioner that changes at every step, which SciPy's does not accept."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import daxpy, ddot

_MEMORY = 8
_WINDOW = 10
_MAX_STEPS = 1000


class Evaluation(NamedTuple):
    """The objective at the feasible point nearest the one asked for."""

    point: np.ndarray
    value: float
    gradient: np.ndarray
    precondition: Callable[[np.ndarray], np.ndarray]


def minimise(
    evaluate: Callable[[np.ndarray], Evaluation],
    start: np.ndarray,
    enough: Callable[[float], float],
) -> Evaluation:
    """Descend for as long as ten steps gain more than `enough(value)`."""
    here = evaluate(start)
    history: list[tuple[np.ndarray, np.ndarray, float]] = []
    values = [here.value]
    for _ in range(_MAX_STEPS):
        there = _line_search(evaluate, here, _direction(here, history))
        if there is None:
            if not history:
                break
            history = []
            continue
        step, change = there.point - here.point, there.gradient - here.gradient
        if (overlap := ddot(step, change)) > 0:
            history = [*history[1 - _MEMORY :], (step, change, overlap)]
        here = there
        values.append(here.value)
        if len(values) > _WINDOW and values[-1 - _WINDOW] - here.value < enough(here.value):
            break
    return here


def _direction(here: Evaluation, history: list[tuple[np.ndarray, np.ndarray, float]]) -> np.ndarray:
    direction, weights = -here.gradient, []
    for step, change, overlap in reversed(history):
        weights.append(ddot(step, direction) / overlap)
        direction = daxpy(change, direction, a=-weights[-1])
    direction = here.precondition(direction)
    if history:
        _, change, overlap = history[-1]
        direction *= overlap / ddot(change, here.precondition(change))
    for (step, change, overlap), weight in zip(history, reversed(weights), strict=True):
        direction = daxpy(step, direction, a=weight - ddot(change, direction) / overlap)
    return direction


def _line_search(
    evaluate: Callable[[np.ndarray], Evaluation], here: Evaluation, direction: np.ndarray
) -> Evaluation | None:
    slope = ddot(here.gradient, direction)
    for length in 0.3 ** np.arange(10 if slope < 0 else 0):
        there = evaluate(here.point + length * direction)
        if there.value < here.value + 1e-4 * length * slope:
            return there
    return None
