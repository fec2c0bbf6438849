"""The loop over pairs of points, in which an embedding spends its time.

Points come in stereographic coordinates x with conformal weights w. In all three geometries the
chord between two points is then |x_i - x_j| w_i w_j, and their distance is a function of it.
"""

import numba
import numpy as np

_inline = numba.njit(inline="always", fastmath=True, error_model="numpy")
_ODD_RECIPROCALS = tuple(1 / k for k in range(25, 0, -2))
_ROOT_HALF_BITS = int(np.float64(0.5**0.5).view(np.int64))
_TWO_TO_52_BITS = int(np.float64(2.0**52).view(np.int64))


# The C library's log and asin take one number at a time. These series compile to vector
# instructions, and are exact to 1e-11.
@_inline
def _odd_series(z: float, square: float, terms: int) -> float:
    """Return artanh(z) if `square` is z * z, and arctan(z) if it is -z * z."""
    total = 0.0
    for k in range(len(_ODD_RECIPROCALS) - terms, len(_ODD_RECIPROCALS)):
        total = total * square + _ODD_RECIPROCALS[k]
    return z * total


@_inline
def _log(value: float) -> float:
    """Return the logarithm of a value of at least 1."""
    bits = np.float64(value).view(np.int64)
    exponent = (bits - _ROOT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    doublings = np.int64(exponent | _TWO_TO_52_BITS).view(np.float64) - 2.0**52
    z = (mantissa - 1) / (mantissa + 1)
    return max(doublings, 0.0) * np.log(2.0) + 2 * _odd_series(z, z * z, 7)


@_inline
def _angle(sine: float, cosine: float) -> float:
    """Return an angle of the first quadrant."""
    z = min(sine, cosine) / (1 + max(sine, cosine))
    smaller = 2 * _odd_series(z, -z * z, 13)
    return smaller if sine < cosine else np.pi / 2 - smaller


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def pair_sums(
    x: np.ndarray, w: np.ndarray, curvature: float, distances: np.ndarray, first: int, step: int
) -> tuple[np.ndarray, float, float]:
    """Sum over the pairs i < j, for every `step`-th row i of `distances`.

    Returns
    -------
    sums
        For each point, the derivatives of half the squared error by x (one row for each
        dimension) and by log w, and then an estimate of its second derivative by x.
    error
        The sum of squared residuals.
    stretch
        The sum of residual times embedded distance.
    """
    dim, n = x.shape
    sums = np.zeros((dim + 2, n))
    gaps, lengths, slopes = np.empty(n), np.empty(n), np.empty(n)
    half = np.sqrt(abs(curvature)) / 2
    error = stretch = 0.0
    for i in range(first, len(distances), step):
        rest = n - i - 1
        for j in range(rest):
            gaps[j] = 1e-60  # keeps coincident points from dividing by zero
        for k in range(dim):
            own, others = x[k, i], x[k, i + 1 :]
            for j in range(rest):
                gaps[j] += (own - others[j]) ** 2

        own, others = w[i], w[i + 1 :]
        if curvature < 0:
            for j in range(rest):
                chord = np.sqrt(gaps[j]) * own * others[j]
                cosh = np.sqrt(1 + (half * chord) ** 2)
                lengths[j], slopes[j] = _log(half * chord + cosh) / half, chord / cosh
        elif curvature > 0:
            for j in range(rest):
                chord = np.sqrt(gaps[j]) * own * others[j]
                cosine = np.sqrt(max(1 - (half * chord) ** 2, 1e-16))
                lengths[j], slopes[j] = _angle(half * chord, cosine) / half, chord / cosine
        else:
            for j in range(rest):
                lengths[j] = slopes[j] = np.sqrt(gaps[j])

        wanted, pulls, bends = distances[i, i + 1 :], sums[dim, i + 1 :], sums[dim + 1, i + 1 :]
        pull = bend = 0.0
        for j in range(rest):
            residual, slope = lengths[j] - wanted[j], slopes[j]
            ratio = slope / gaps[j]
            error += residual * residual
            stretch += residual * lengths[j]
            pull += residual * slope
            pulls[j] += residual * slope
            bend += ratio * slope
            bends[j] += ratio * slope
            gaps[j] = residual * ratio
        sums[dim, i] += pull
        sums[dim + 1, i] += bend
        for k in range(dim):
            own, others, forces = x[k, i], x[k, i + 1 :], sums[k, i + 1 :]
            force = 0.0
            for j in range(rest):
                part = gaps[j] * (own - others[j])
                force += part
                forces[j] -= part
            sums[k, i] += force
    return sums, error, stretch
