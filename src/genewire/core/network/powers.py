"""The compiled soft threshold, apart so that networks given as matrices never load numba."""

import numba
import numpy as np


@numba.njit(cache=True, nogil=True, fastmath=True)
def soft_threshold(values: np.ndarray, kind: int, whole: int, fraction: float) -> None:
    """Raise by repeated squaring, a row at a time, so that every inner loop is vectorised."""
    number = values.dtype.type
    zero, half, one = number(0), number(0.5), number(1)
    # Smaller weights would be subnormal numbers in single precision, which stall BLAS.
    least = number(1e-30 ** (1 / (whole + fraction)))
    base = np.empty(values.shape[1], values.dtype)
    for i in range(values.shape[0]):
        row = values[i]
        for j in range(len(row)):
            r = row[j]
            size = half + half * r if kind == 1 else r if kind == 2 else abs(r)
            base[j] = min(size, one) if size > least else zero
            row[j] = -one if kind == 3 and r < 0 else one
        if fraction:
            for j in range(len(row)):
                row[j] *= base[j] ** number(fraction)
        remaining = whole
        while remaining:
            if remaining & 1:
                for j in range(len(row)):
                    row[j] *= base[j]
            remaining >>= 1
            if remaining:
                for j in range(len(row)):
                    base[j] *= base[j]
