"""Remove the edge of least weight x effective resistance, again and again, exactly.

Removing an edge adds a rank-one term to the inverse Laplacian and never lowers another edge's
importance. So only a *window* of edges under a ceiling has to be followed from one removal to
the next, and the rank-one terms can wait until it is empty, to be added by one matrix product.
"""

from typing import Any

import numba
import numpy as np
from llvmlite.binding import add_symbol
from numba.core.types import ExternalFunction, void, voidptr
from numba.extending import get_cython_function_address

# Importances this close, relatively, differ by rounding alone. The first pair goes first.
_TIE = 1e-12

_kernel = numba.njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")

# BLAS's update in place is twice as fast as numba's product and sum. Called by name, it can be
# cached. It crashes on matrices far larger than the limit on genes allows here.
add_symbol("genewire_dsyrk", get_cython_function_address("scipy.linalg.cython_blas", "dsyrk"))
_dsyrk: Any = ExternalFunction("genewire_dsyrk", void(*[voidptr] * 10))


@_kernel
def grounded_inverse(weights: np.ndarray) -> tuple[np.ndarray, int]:
    """Return a matrix that gives the pseudoinverse's resistances, and the number of components.

    Each component is tied to the ground at its strongest node. Unlike the pseudoinverse, this
    stays accurate when one gene's weights are many orders of magnitude below the others'.
    """
    n = len(weights)
    matrix, degrees = -weights, np.zeros(n)
    for i in range(n):
        for j in range(n):
            degrees[i] += weights[i, j]
        matrix[i, i] = degrees[i]
    seen, queue = np.zeros(n, np.bool_), np.empty(n, np.int64)
    components = found = visited = 0
    for start in range(n):
        if seen[start]:
            continue
        seen[start], queue[found], strongest = True, start, start
        found += 1
        while visited < found:
            i = queue[visited]
            visited += 1
            strongest = i if degrees[i] > degrees[strongest] else strongest
            for j in range(n):
                if not seen[j] and weights[i, j] > 0:
                    seen[j], queue[found] = True, j
                    found += 1
        matrix[strongest, strongest] += degrees[strongest] if degrees[strongest] > 0 else 1.0
        components += 1
    return np.ascontiguousarray(np.linalg.inv(matrix).T), components


@_kernel
def greedy_removals(weights: np.ndarray, n_keep: int) -> np.ndarray:
    """Return the removed edges in order, each as `i * n + j` with `i < j`.

    `weights` is symmetric and not negative, with a zero diagonal. Removal stops at `n_keep`
    edges, or at a spanning forest if that has more.
    """
    n = len(weights)
    inverse, components = grounded_inverse(weights)
    first, second = np.empty(n * n // 2, np.uint32), np.empty(n * n // 2, np.uint32)
    alive = 0
    for i in range(n):
        for j in range(i + 1, n):
            first[alive], second[alive] = i, j
            alive += weights[i, j] > 0
    removed = np.empty(max(alive - max(n_keep, n - components), 0), np.int64)
    bound = np.zeros(alive)  # each edge's importance when last computed
    places = np.empty(alive, np.int64)
    target = min(max(n // 3, 24), 112)
    terms = np.empty((target, n))
    done, ceiling, growth = 0, 0.0, 0.1
    while done < len(removed):
        size = _gather(inverse, weights, first, second, bound[:alive], ceiling, places)
        if size == 0:
            lowest = np.inf
            for e in range(alive):
                lowest = min(lowest, bound[e])
            if not lowest < np.inf:
                raise FloatingPointError
            ceiling = lowest * (1 + growth)
            continue
        window = places[:size]
        count = _drain(
            inverse, weights, first, second, bound, window, ceiling, terms, removed[done:]
        )
        _add_terms(inverse, terms[:count])
        for e in window[::-1]:
            if bound[e] == np.inf:
                alive -= 1
                first[e], second[e], bound[e] = first[alive], second[alive], bound[alive]
        done += count
        growth = min(max(growth * min(max(target / size, 0.5), 1.5), 1e-9), 1.0)
        if count < target:
            ceiling *= 1 + growth
    return removed


@_kernel
def _gather(
    inverse: np.ndarray,
    weights: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    bound: np.ndarray,
    ceiling: float,
    places: np.ndarray,
) -> int:
    """Refresh the bounds that are under the ceiling, and list the edges that still are."""
    size = 0
    for start in range(0, len(bound), 64):
        run, under = bound[start : start + 64], 0
        for at in range(len(run)):  # most runs have none, and this loop is vectorised
            under += run[at] <= ceiling
        for e in range(start, start + len(run) if under else start):
            if bound[e] <= ceiling:
                i, j = first[e], second[e]
                bound[e] = weights[i, j] * (inverse[i, i] + inverse[j, j] - 2 * inverse[i, j])
                places[size] = e
                size += bound[e] <= ceiling
    return size


@_kernel
def _drain(
    inverse: np.ndarray,
    weights: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    bound: np.ndarray,
    window: np.ndarray,
    ceiling: float,
    terms: np.ndarray,
    removed: np.ndarray,
) -> int:
    """Remove edges while the least is under the ceiling, noting each one's rank-one term."""
    n, size = len(inverse), len(window)
    left, right = np.empty(size, np.uint32), np.empty(size, np.uint32)
    weight, importance = np.empty(size), np.empty(size)
    for at, e in enumerate(window):
        left[at], right[at], importance[at] = first[e], second[e], bound[e]
        weight[at] = weights[first[e], second[e]]
    count = 0
    while count < min(len(terms), len(removed)):
        least = np.inf
        for at in range(size):
            least = min(least, importance[at])
        if least > ceiling:
            break
        best, pair = 0, n * n
        for at in range(size):
            if importance[at] <= least * (1 + _TIE) and left[at] * n + right[at] < pair:
                best, pair = at, left[at] * n + right[at]
        if not 0 < least < 1:
            raise FloatingPointError
        term = terms[count]
        _potentials(inverse, terms[:count], pair // n, pair % n, term)
        scale = np.sqrt(weight[best] / (1 - least))
        for k in range(n):
            term[k] *= scale
        for at in range(size):
            importance[at] += weight[at] * (term[left[at]] - term[right[at]]) ** 2
        importance[best], removed[count] = np.inf, pair
        count += 1
    for at, e in enumerate(window):
        bound[e] = importance[at]
    return count


@_kernel
def _potentials(inverse: np.ndarray, terms: np.ndarray, i: int, j: int, out: np.ndarray) -> None:
    """Write column i minus column j of the inverse, for i < j, with the waiting terms added."""
    for k in range(i):
        out[k] = inverse[k, i] - inverse[k, j]
    for k in range(i, j):
        out[k] = inverse[i, k] - inverse[k, j]
    tail, upper, lower = out[j:], inverse[i, j:], inverse[j, j:]
    for k in range(len(tail)):
        tail[k] = upper[k] - lower[k]
    whole = len(terms) - len(terms) % 4
    for t in range(0, whole, 4):  # four at a time, to pass over `out` less often
        a, b = terms[t, i] - terms[t, j], terms[t + 1, i] - terms[t + 1, j]
        c, d = terms[t + 2, i] - terms[t + 2, j], terms[t + 3, i] - terms[t + 3, j]
        for k in range(len(out)):
            out[k] += (
                a * terms[t, k] + b * terms[t + 1, k] + c * terms[t + 2, k] + d * terms[t + 3, k]
            )
    for t in range(whole, len(terms)):
        a = terms[t, i] - terms[t, j]
        for k in range(len(out)):
            out[k] += a * terms[t, k]


@_kernel
def _add_terms(inverse: np.ndarray, terms: np.ndarray) -> None:
    """Add the terms' outer products to the upper triangle, the only part that is read."""
    flags, one = np.array([ord("L"), ord("N")], np.uint8), np.ones(1)  # "L": Fortran transposes
    sizes = np.array([len(inverse), len(terms)], np.int32)
    n, k, alpha = sizes.ctypes, sizes[1:].ctypes, one.ctypes
    _dsyrk(flags.ctypes, flags[1:].ctypes, n, k, alpha, terms.ctypes, n, alpha, inverse.ctypes, n)
