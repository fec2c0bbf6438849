"""L-BFGS with a preconditioner that changes at every step, which SciPy's does not accept."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import daxpy, ddot

_MEMORY = 12
# Numbers of steps, each with the share of `enough` that so many steps must gain.
_STALLS = ((10, 1.0), (3, 0.04))
_MAX_STEPS = 1000
_LENGTHS = [0.3**k for k in range(10)]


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
    """Descend for as long as ten steps gain more than `enough(value)`, and three do not stall."""
    here = evaluate(start)
    history: list[tuple[np.ndarray, np.ndarray, float]] = []
    values = [np.inf] * 10 + [here.value]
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
        least = enough(here.value)
        if any(values[-1 - steps] - here.value < share * least for steps, share in _STALLS):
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
    for length in _LENGTHS if slope < 0 else []:
        there = evaluate(here.point + length * direction)
        if there.value < here.value + 1e-4 * length * slope:
            return there
    return None
