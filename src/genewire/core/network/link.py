"""From a correlation to an edge weight."""

from dataclasses import dataclass

import numba
import numpy as np

KINDS = ("unsigned", "signed", "signed_hybrid", "correlation")


@dataclass(frozen=True)
class Link:
    """The function that turns the product of two factor rows, r, into a weight.

    ================= ==========================
    ``unsigned``      ``|r| ** power``
    ``signed``        ``((1 + r) / 2) ** power``
    ``signed_hybrid`` ``max(r, 0) ** power``
    ``correlation``   ``sign(r) |r| ** power``
    ================= ==========================
    """

    kind: str = "correlation"
    power: float = 1.0

    @property
    def is_identity(self) -> bool:
        """Whether the weights are the products themselves."""
        return self.kind == "correlation" and self.power == 1

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Turn a C-contiguous matrix of correlations into weights, in place."""
        if self.is_identity:
            return np.clip(values, -1, 1, out=values)
        whole = int(self.power)
        _soft_threshold(values, KINDS.index(self.kind), whole, float(self.power - whole))
        return values


@numba.njit(cache=True, nogil=True, fastmath=True)
def _soft_threshold(values: np.ndarray, kind: int, whole: int, fraction: float) -> None:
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
