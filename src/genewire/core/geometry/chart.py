"""The work on single points around the loop over pairs: to its coordinates, and back.

Points are columns. A vector holds them row after row, and then one entry for the curvature.
"""

import numba
import numpy as np

# These are too brief to gain from releasing the GIL.
_compiled = numba.njit(cache=True, error_model="numpy")
# A trial step may overshoot, and the product of two weights must fit single precision.
_MAX_ANGLE = 40.0


@_compiled
def stereographic(normal: np.ndarray, curvature: float) -> tuple[np.ndarray, ...]:
    """Return x, the conformal weights, the ratio of x to `normal`, and the outward directions."""
    dim, n = normal.shape
    x, outward = np.empty((dim, n)), np.empty((dim, n))
    weights, shrink = np.empty(n, np.float32), np.empty(n)
    for i in range(n):
        square = 1e-200
        for k in range(dim):
            square += normal[k, i] * normal[k, i]
        radius = np.sqrt(square)
        angle = np.sqrt(abs(curvature)) / 2 * radius
        if curvature < 0:
            angle = min(angle, _MAX_ANGLE)
            weights[i], shrink[i] = np.cosh(angle), np.tanh(angle) / angle
        elif curvature > 0:
            weights[i], shrink[i] = abs(np.cos(angle)), np.tan(angle) / angle
        else:
            weights[i] = shrink[i] = 1
        for k in range(dim):
            x[k, i], outward[k, i] = normal[k, i] * shrink[i], normal[k, i] / radius
    return x, weights, shrink, outward


@_compiled
def pulled_back(
    sums: np.ndarray,
    x: np.ndarray,
    weights: np.ndarray,
    shrink: np.ndarray,
    outward: np.ndarray,
    curvature: float,
    partners: np.ndarray,
    n_fixed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the gradient by normal coordinates, and the ease of turning each point.

    Far out in hyperbolic space, a turn about the origin is stiffer than a radial move by many
    orders of magnitude, and by a different amount for each point.
    """
    dim, n = x.shape
    gradient, ease = np.zeros(dim * n + 1), np.zeros(n)
    for i in range(n_fixed, n):
        along, square = 0.0, np.float64(weights[i]) * weights[i]
        for k in range(dim):
            along += sums[k, i] * outward[k, i]
        for k in range(dim):
            radial = along * outward[k, i]
            by_x = (sums[k, i] - radial) * shrink[i] + radial / square
            gradient[k * n + i] = by_x - x[k, i] * curvature / 4 * sums[dim, i]
        if curvature > 0:
            ease[i] = 1 / (partners[i] * max((shrink[i] * square) ** 2, 1e-3))
        else:
            ease[i] = 1 / (sums[dim + 1, i] * shrink[i] ** 2 + 1e-3 * partners[i])
    return gradient, ease


@_compiled
def scaled(
    outward: np.ndarray, radial: np.ndarray, across: np.ndarray, last: float, vector: np.ndarray
) -> np.ndarray:
    """Scale each point's move by one factor along its radius, and by another across it."""
    dim, n = outward.shape
    found = np.empty(len(vector))
    for i in range(n):
        along = 0.0
        for k in range(dim):
            along += vector[k * n + i] * outward[k, i]
        along *= radial[i] - across[i]
        for k in range(dim):
            found[k * n + i] = vector[k * n + i] * across[i] + along * outward[k, i]
    found[-1] = vector[-1] * last
    return found
