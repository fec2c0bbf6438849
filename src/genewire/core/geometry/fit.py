"""Fit one geometry in one dimension to a distance matrix.

Stress has many local minima. Several starts compete on a core of the nodes, and the other nodes
join the winner. At both stages, nodes that are caught in the wrong place jump. Then all settle.
"""

from collections.abc import Iterator

import numpy as np

from genewire.core.geometry.chart import stereographic
from genewire.core.geometry.closed_form import classical_mds, hydra, wilson
from genewire.core.geometry.pairs import pair_lengths
from genewire.core.geometry.space import Points, centred, unit
from genewire.core.geometry.stress import minimise_stress

CORE = 512
_ROUGH, _NEAR = 1e-2, 4e-3
_JITTER = 0.02
_JUMP_ROUNDS, _SITES = 3, 512


def fit_native(
    distances: np.ndarray, geometry: str, dim: int, curvature: float | None, seed: int
) -> Points:
    """Minimise stress, over the signed curvature too if that is None.

    `distances` is square, or holds the first rows only. Its nodes must be in random order.
    """
    rng, free = np.random.default_rng(seed), curvature is None
    distances, scale = _in_single_precision(distances)
    curvature = curvature and curvature * scale**2
    square = np.ascontiguousarray(distances[:, : len(distances)])
    core = np.ascontiguousarray(square[:CORE, :CORE])

    starts = (_jittered(s, core, rng) for s in _starts(core, geometry, dim, curvature, rng))
    fits = [minimise_stress(core, s, free_curvature=free, tolerance=_NEAR) for s in starts]
    points = _settled(core, *min(fits, key=lambda fit: fit[1]), free, rng)
    points = _polished(core, points, free)
    if len(square) > len(core):
        points = _polished(square, _placed(square[:CORE], points, rng), free)
    if square.shape != distances.shape:
        points = _placed(distances, points, rng)
    return points.scaled(scale)


def placed(rows: np.ndarray, landmarks: Points, rng: np.random.Generator) -> Points:
    """Add the nodes that have no row of their own."""
    rows, scale = _in_single_precision(rows)
    return _placed(rows, landmarks.scaled(1 / scale), rng).scaled(scale)


def _in_single_precision(distances: np.ndarray) -> tuple[np.ndarray, float]:
    """Return distances of the order of 1, and their unit: a power of 2, which adds no rounding."""
    scale = 2.0 ** round(np.log2(distances[0].max() or 1))
    return (distances / scale).astype(np.float32), scale


def _polished(square: np.ndarray, points: Points, free: bool) -> Points:
    # The last steps gain little, and cost more the more pairs there are.
    tolerance = float(np.clip(1e-3 * (len(square) / CORE) ** 2, 5e-4, 6e-3))
    return minimise_stress(square, points, free_curvature=free, tolerance=tolerance)[0]


def _placed(rows: np.ndarray, landmarks: Points, rng: np.random.Generator) -> Points:
    start = _extended(centred(landmarks), rows, rng)
    fit = minimise_stress(rows, start, free_curvature=False, tolerance=_NEAR)
    return _settled(rows, *fit, False, rng)


def _settled(
    rows: np.ndarray, points: Points, error: float, free: bool, rng: np.random.Generator
) -> Points:
    """Let the nodes of a fit jump and descend again, for as long as that pays."""
    for _ in range(_JUMP_ROUNDS):
        start = _jumped(centred(points), rows, rng)
        jumped, after = minimise_stress(rows, start, free_curvature=free, tolerance=_NEAR)
        points = jumped if after < error else points
        if after > (1 - _NEAR) * error:
            break
        error = after
    return points


def _starts(
    core: np.ndarray, geometry: str, dim: int, curvature: float | None, rng: np.random.Generator
) -> Iterator[Points]:
    flat, extent = classical_mds(core, dim), float(core.max())
    if geometry == "euclidean":
        yield flat
    elif geometry == "spherical":
        yield wilson(core, dim, curvature or (np.pi / extent) ** 2)
        flat = _relaxed(flat, core, rng)
        yield Points(flat.normal, curvature or extent**-2)
    else:
        final = curvature or -((8 / extent) ** 2)
        yield hydra(core.astype(np.float64), dim, final)
        # Points pass each other easily in flat space, and hardly at all once it is strongly bent.
        for share in (0.01, 0.06, 0.3):
            flat = _relaxed(Points(flat.normal, share * final), core, rng)
        yield Points(flat.normal, final)


def _relaxed(points: Points, core: np.ndarray, rng: np.random.Generator) -> Points:
    start = _jittered(points, core, rng)
    return minimise_stress(core, start, free_curvature=False, tolerance=_ROUGH)[0]


def _jittered(points: Points, distances: np.ndarray, rng: np.random.Generator) -> Points:
    """Part the points that symmetry has put on one spot, or in one plane."""
    spread = np.full(len(points.normal), _JITTER * distances[0].mean())
    if points.curvature < 0:  # far out, a small turn is a long way
        reach = (-points.curvature) ** 0.5 * points.radii + 1e-9
        spread *= reach / np.sinh(reach)
    noise = spread[:, None] * rng.standard_normal(points.normal.shape)
    return Points(points.normal + noise, points.curvature)


def _extended(core: Points, distances: np.ndarray, rng: np.random.Generator) -> Points:
    """Start each further node at its nearest core node, moved out by its extra distance."""
    nearest = distances.argmin(axis=0)
    normal = core.normal[nearest]
    if core.curvature < 0:
        remoteness, radii = distances.mean(axis=0), core.radii[nearest] + 1e-9
        normal *= np.maximum(1 + (remoteness - remoteness[nearest]) / radii, 0.1)[:, None]
    normal = _jittered(Points(normal, core.curvature), distances, rng).normal
    return Points(np.vstack([core.normal, normal[len(distances) :]]), core.curvature)


def _jumped(points: Points, distances: np.ndarray, rng: np.random.Generator) -> Points:
    """Move each node to the best of many random sites, if that suits it better than its own."""
    landmarks = slice(0 if distances.shape[0] == distances.shape[1] else len(distances))
    distances = distances[:CORE]
    m, n = distances.shape
    directions = unit(rng.standard_normal((_SITES, points.normal.shape[1])))
    sites = directions * rng.choice(points.radii, (_SITES, 1))
    every = Points(np.vstack([points.normal, sites]), points.curvature)
    x, weights, *_ = stereographic(np.ascontiguousarray(every.normal.T), every.curvature)
    offered, wanted = pair_lengths(x, weights, every.curvature, m), distances.copy()
    for matrix in (offered, wanted):  # a node's distance to itself must not hold it in place
        np.fill_diagonal(matrix, distances[:, :m].mean(axis=0))
    outward = np.zeros(n + _SITES), np.zeros(n)
    if points.curvature < 0:  # here a move outward adds about the same to every distance
        outward = offered.mean(axis=0), wanted.mean(axis=0)
    offered -= outward[0]
    wanted -= outward[1]
    squares = np.einsum("ij,ij->j", offered, offered)
    costs = squares[n:] - 2 * wanted.T @ offered[:, n:]
    stays = costs.min(axis=1) >= squares[:n] - 2 * np.einsum("ij,ij->j", wanted, offered[:, :n])
    stays[landmarks] = True
    best = costs.argmin(axis=1)
    radii = np.abs(every.radii[n + best] + outward[1] - outward[0][n + best])
    normal = np.where(stays[:, None], points.normal, directions[best] * radii[:, None])
    return Points(normal, points.curvature)
