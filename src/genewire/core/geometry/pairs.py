"""The loop over pairs of points, in which an embedding spends its time.

Points come in stereographic coordinates x with conformal weights w. In all three geometries the
chord between two points is then |x_i - x_j| w_i w_j, and their distance is a function of it.

Near the edge of the Poincare ball, x_i - x_j needs double precision. The rest runs in single.
"""

import numba
import numpy as np
from numpy import float32 as single

_compiled = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_inline = numba.njit(inline="always", fastmath=True, error_model="numpy")
_ODD_RECIPROCALS = tuple(single(1 / k) for k in range(15, 0, -2))
_ROOT_HALF_BITS = int(single(0.5**0.5).view(np.int32))
_ZERO, _ONE, _TWO = single(0), single(1), single(2)


# The C library's functions take one number at a time. These series compile to vector instructions.
@_inline
def _odd_series(z: single, square: single, terms: int) -> single:
    """Return artanh(z) if `square` is z * z, and arctan(z) if it is -z * z."""
    total = _ZERO
    for k in range(len(_ODD_RECIPROCALS) - terms, len(_ODD_RECIPROCALS)):
        total = total * square + _ODD_RECIPROCALS[k]
    return z * total


@_inline
def _rapidity(sinh: single, cosh: single) -> single:
    """Return a hyperbolic angle, the logarithm of `sinh + cosh`."""
    bits = single(sinh + cosh).view(np.int32)
    doublings = np.int32(bits - _ROOT_HALF_BITS) >> 23
    mantissa = np.int32(bits - (doublings << 23)).view(single)
    # A small angle would lose its digits in the sum.
    z = (mantissa - _ONE if doublings else sinh) / ((mantissa if doublings else cosh) + _ONE)
    return single(np.int32(doublings)) * single(np.log(2)) + _TWO * _odd_series(z, z * z, 4)


@_inline
def _angle(sine: single, cosine: single) -> single:
    """Return an angle of the first quadrant."""
    z = min(sine, cosine) / (_ONE + max(sine, cosine))
    smaller = _TWO * _odd_series(z, -z * z, 8)
    return smaller if sine < cosine else single(np.pi / 2) - smaller


@_compiled
def _measure(
    x: np.ndarray,
    w: np.ndarray,
    curvature: float,
    i: int,
    rest: int,
    apart: np.ndarray,
    gaps: np.ndarray,
    lengths: np.ndarray,
    slopes: np.ndarray,
) -> None:
    """Compare point i with the last `rest` points, and fill the last four arrays from the front.

    They get the differences of x, their summed squares, the distances, and the derivatives of
    those by the logarithm of the chord.
    """
    dim, start = len(x), len(w) - rest
    half = single(np.sqrt(abs(curvature)) / 2)
    for j in range(rest):
        gaps[j] = 1e-30  # keeps coincident points from dividing by zero
    for k in range(dim):
        own, others = x[k, i], x[k, start:]
        for j in range(rest):
            apart[k, j] = gap = single(own - others[j])
            gaps[j] += gap * gap

    weight, weights = w[i], w[start:]
    if curvature < 0:
        for j in range(rest):
            sinh = min(half * np.sqrt(gaps[j]) * weight * weights[j], single(1e18))
            cosh = np.sqrt(_ONE + sinh * sinh)
            lengths[j], slopes[j] = _rapidity(sinh, cosh) / half, sinh / cosh / half
    elif curvature > 0:
        for j in range(rest):
            sine = half * np.sqrt(gaps[j]) * weight * weights[j]
            cosine = np.sqrt(max(_ONE - sine * sine, single(1e-7)))
            lengths[j], slopes[j] = _angle(sine, cosine) / half, sine / cosine / half
    else:
        for j in range(rest):
            lengths[j] = slopes[j] = np.sqrt(gaps[j])


@_compiled
def pair_lengths(x: np.ndarray, w: np.ndarray, curvature: float, n_rows: int) -> np.ndarray:
    """Return the distances from the first `n_rows` points to all."""
    dim, n = x.shape
    lengths, apart = np.empty((n_rows, n), single), np.empty((dim, n), single)
    gaps, slopes = np.empty(n, single), np.empty(n, single)
    for i in range(n_rows):
        _measure(x, w, curvature, i, n, apart, gaps, lengths[i], slopes)
    return lengths


@_compiled
def pair_sums(
    x: np.ndarray, w: np.ndarray, curvature: float, distances: np.ndarray, first: int, step: int
) -> tuple[np.ndarray, float, float]:
    """Sum over the pairs i < j, for every `step`-th row i of `distances`.

    `w` and `distances` are in single precision, and distances must be of the order of 1.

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
    sums, apart = np.zeros((dim + 2, n), single), np.empty((dim, n), single)
    gaps, lengths, slopes = np.empty(n, single), np.empty(n, single), np.empty(n, single)
    error = stretch = 0.0
    for i in range(first, len(distances), step):
        rest = n - i - 1
        _measure(x, w, curvature, i, rest, apart, gaps, lengths, slopes)
        wanted, pulls, bends = distances[i, i + 1 :], sums[dim, i + 1 :], sums[dim + 1, i + 1 :]
        squares = products = pull = bend = _ZERO
        for j in range(rest):
            residual, slope = lengths[j] - wanted[j], slopes[j]
            ratio = slope / gaps[j]
            squares += residual * residual
            products += residual * lengths[j]
            pull += residual * slope
            pulls[j] += residual * slope
            bend += ratio * slope
            bends[j] += ratio * slope
            gaps[j] = residual * ratio
        error += np.float64(squares)
        stretch += np.float64(products)
        sums[dim, i] += pull
        sums[dim + 1, i] += bend
        for k in range(dim):
            forces, force = sums[k, i + 1 :], _ZERO
            for j in range(rest):
                part = gaps[j] * apart[k, j]
                force += part
                forces[j] -= part
            sums[k, i] += force
    return sums, error, stretch
