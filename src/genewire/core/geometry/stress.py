"""Stress, and its minimisation over positions and curvature, alike in all three geometries.

`distances` holds the rows of the first nodes, the landmarks, against all nodes. Only those pairs
count, so a square matrix means all pairs. Otherwise the landmarks stay put: left free, they would
draw together in the middle with all other nodes on a shell, which suits those pairs and no others.
"""

from functools import partial

import numpy as np

from genewire.core.geometry import chart
from genewire.core.geometry.lbfgs import Evaluation, minimise
from genewire.core.geometry.pairs import pair_sums
from genewire.core.geometry.space import Points
from genewire.core.parallel import slices, thread_map

# Bounds on sqrt(|curvature|) times the largest distance. A tree would bend without limit, and
# past MAX_BEND its points round to the edge of the Poincare ball.
FLAT_BEND, MAX_BEND = 0.01, 64.0
_FREE_BEND = {1: 2 * np.pi, -1: 40.0}
_PAIRS_PER_THREAD = 750_000


def squared_error(distances: np.ndarray, points: Points) -> float:
    """Return the sum of squared residuals, each pair counted once, in double precision."""
    total = 0.0
    for rows in slices(len(distances), 64):
        cols = slice(rows.start, None)
        residuals = np.triu(points.distances(rows, cols) - distances[rows, cols], 1)
        total += float(np.vdot(residuals, residuals))
    return total


def minimise_stress(
    distances: np.ndarray, start: Points, *, free_curvature: bool, tolerance: float
) -> tuple[Points, float]:
    """Return the local minimum below `start`, and its squared error. Curvature keeps its sign.

    `distances` must be of the order of 1.
    """
    objective = _Objective(distances, start, free_curvature)

    def enough(value: float) -> float:
        # A close fit may stop when it only creeps, but an exact one is followed to the end.
        creeping = min(1e-4 * tolerance * objective.size, 0.05 * value)
        return max(tolerance * value, creeping, 1e-14 * objective.size)

    found = minimise(objective, objective.start, enough)
    normal, curvature = objective.unpack(found.point)
    return Points(normal.T, curvature), 2 * found.value


class _Objective:
    """Half the squared error, as a function of the coordinates and then one curvature parameter.

    That parameter is linear in the curvature near flat space, and logarithmic far from it.
    """

    def __init__(self, distances: np.ndarray, start: Points, free_curvature: bool):
        self.distances = distances.astype(np.float32, copy=False)
        # The split depends on the size alone, so that rounding is the same on any number of cores.
        self.n_parts = 2 ** int(np.clip(np.log2(distances.size / _PAIRS_PER_THREAD), 0, 3))
        rows, n = distances.shape
        self.partners = np.where(np.arange(n) < rows, n - 1.0, rows)
        self.radial = 1 / self.partners
        self.n_fixed = rows if rows < n else 0
        sample = distances[:256]
        mean_square = float(np.vdot(sample, sample)) / sample.size
        self.size = mean_square * self.partners.sum() / 2
        self.sign = int(np.sign(start.curvature))
        self.unit = 4 / mean_square
        self.fixed = None if free_curvature and self.sign else start.curvature
        # A start fitted to fewer nodes may be past the bound, and unbending it would undo that fit.
        extent = float(sample.max())
        reached = min(abs(start.curvature) ** 0.5 * extent, MAX_BEND)
        bends = np.array([FLAT_BEND, max(_FREE_BEND.get(self.sign, FLAT_BEND), reached)])
        self.low, self.high = np.log1p((bends / extent) ** 2 / self.unit)
        self.start = np.append(start.normal.T, np.log1p(abs(start.curvature) / self.unit))

    def unpack(self, point: np.ndarray) -> tuple[np.ndarray, float]:
        free = self.sign * self.unit * float(np.expm1(point[-1]))
        normal = point[:-1].reshape(-1, len(self.partners))
        return normal, free if self.fixed is None else float(self.fixed)

    def __call__(self, point: np.ndarray) -> Evaluation:
        point[-1] = min(max(point[-1], self.low), self.high)
        normal, curvature = self.unpack(point)
        x, weights, shrink, outward = chart.stereographic(normal, curvature)
        parts = thread_map(
            lambda part: pair_sums(x, weights, curvature, self.distances, part, self.n_parts),
            range(self.n_parts),
        )
        sums, error, stretch = (sum(terms[1:], terms[0]) for terms in zip(*parts, strict=True))
        gradient, across = chart.pulled_back(
            sums, x, weights, shrink, outward, curvature, self.partners, self.n_fixed
        )
        free = self.fixed is None
        if free:
            # Scaling the space is the same as scaling the points and shrinking the result.
            slope = (point @ gradient - stretch) / 2 * (1 + self.unit / abs(curvature))
            free = point[-1] != (self.low if slope > 0 else self.high)
            gradient[-1] = slope * free
        bending = free * 30 / self.size
        precondition = partial(chart.scaled, outward, self.radial, across, bending)
        return Evaluation(point, error / 2, gradient, precondition)
