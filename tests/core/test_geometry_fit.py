from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from genewire.core.geometry import radial, stress
from genewire.core.geometry.paths import path_lengths
from genewire.core.geometry.space import Points, centred, geodesics

seeds = st.integers(0, 10_000)


def textbook_distances(points):
    x, scale = points.coordinates(), abs(points.curvature) ** 0.5
    if points.curvature == 0:
        return cdist(x, x)
    if points.curvature > 0:
        return 2 * np.arcsin(cdist(x, x) * scale / 2) / scale
    room = 1 - (x**2).sum(axis=1)
    return np.arccosh(1 + 2 * cdist(x, x, "sqeuclidean") / np.outer(room, room)) / scale


def problem(seed, curvature, n=20):
    rng = np.random.default_rng(seed)
    return cdist(*[rng.normal(size=(n, 4))] * 2), Points(rng.normal(size=(n, 3)), curvature)


@given(seeds, st.sampled_from([0, 1e-3, 0.3, 2, -1e-3, -1, -9]), st.sampled_from([7, 20]))
def test_error_matches_the_textbook_distances(seed, curvature, rows):
    distances, points = problem(seed, curvature)
    expected = textbook_distances(points)
    np.testing.assert_allclose(points.distances(slice(None), slice(None)), expected, atol=1e-8)
    error = np.triu(expected - distances)[:rows] ** 2
    assert stress.squared_error(distances[:rows], points) == pytest.approx(error.sum(), rel=1e-9)
    objective = stress._Objective(distances[:rows], points, free_curvature=False)
    assert 2 * objective(objective.start).value == pytest.approx(error.sum(), rel=1e-5)


@given(seeds, st.sampled_from([2, 3, 10]))
def test_path_lengths_match_dijkstra(seed, degree):
    rng = np.random.default_rng(seed)
    lengths = rng.uniform(0.3, 1.2, (40, 40)).clip(0.5, 1) * (rng.random((40, 40)) < degree / 40)
    lengths, sources = sparse.csr_array(lengths), rng.permutation(40)[:9]
    np.testing.assert_allclose(path_lengths(lengths, sources), dijkstra(lengths, indices=sources))


@pytest.mark.parametrize("curvature", [0, 0.4, -2])
def test_gradient_matches_finite_differences(curvature):
    distances, points = problem(0, curvature, n=8)
    objective = stress._Objective(distances, points, free_curvature=True)

    def value(point):
        normal, curvature = objective.unpack(point)
        return stress.squared_error(distances, Points(normal.T, curvature)) / 2

    steps = 1e-6 * np.eye(len(objective.start))
    up, down = ([value(objective.start + h) for h in side] for side in (steps, -steps))
    gradient = objective(objective.start).gradient
    np.testing.assert_allclose(gradient, np.subtract(up, down) / 2e-6, atol=1e-5)


@given(seeds)
def test_centring_keeps_distances_and_finds_the_mean(seed):
    points = Points(problem(seed, -1)[1].normal + 2, -1)
    moved = centred(points)
    np.testing.assert_allclose(textbook_distances(moved), textbook_distances(points), atol=1e-7)
    assert (moved.radii**2).sum() <= (textbook_distances(points) ** 2).sum(axis=1).min()
    np.testing.assert_allclose(moved.normal.mean(axis=0), 0, atol=1e-7)


def test_geodesics_are_shortest_paths():
    (curve,) = geodesics(np.array([[0.8, 0.1]]), np.array([[-0.1, 0.7]]), 2000)
    middles = (curve[1:] + curve[:-1]) / 2
    length = (2 * np.linalg.norm(np.diff(curve, axis=0), axis=1) / (1 - (middles**2).sum(1))).sum()
    assert length == pytest.approx(np.arccosh(1 + 2 * 1.17 / (0.35 * 0.5)), rel=1e-4)


@given(seeds, st.integers(1, 5))
def test_kmeans_is_the_best_of_all_partitions(seed, k):
    values = np.random.default_rng(seed).integers(0, 40, 13).astype(float)
    cuts = combinations(range(1, 13), k - 1)
    least = min(sum(p.var() * len(p) for p in np.split(np.sort(values), cut)) for cut in cuts)
    labels, within = radial.kmeans_1d(values, k)
    assert within[k - 1] == pytest.approx(least)
    assert sum(values[labels == c].var() * np.sum(labels == c) for c in range(k)) == pytest.approx(
        least
    )
    assert (np.diff(labels[np.argsort(values)]) >= 0).all()


@pytest.mark.parametrize("k", [2, 3, 5, 8, 12])
def test_elbow_finds_separate_bands(k):
    bands = np.repeat(np.arange(k), 60)
    values = bands + np.random.default_rng(k).normal(0, 0.03, len(bands))
    np.testing.assert_array_equal(radial.kmeans_1d(values).labels, bands)
