import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import genewire as gw
from genewire.core.errors import InputError


def exact_distances(geometry, n, dim, seed, radius=2.5):
    x = np.random.default_rng(seed).normal(size=(n, dim + 1))
    if geometry == "euclidean":
        return cdist(x[:, 1:], x[:, 1:]), 0
    if geometry == "spherical":
        x /= np.linalg.norm(x, axis=1, keepdims=True)
        return radius * 2 * np.arcsin(cdist(x, x) / 2), radius**-2
    y = 3 * x[:, 1:]
    time = np.sqrt(1 + (y**2).sum(axis=1))
    distances = radius * np.arccosh(np.maximum(np.outer(time, time) - y @ y.T, 1))
    return distances * (1 - np.eye(n)), -(radius**-2)


@pytest.mark.parametrize("geometry", ["euclidean", "spherical", "hyperbolic"])
@pytest.mark.parametrize(("n", "dim", "landmarks"), [(50, 2, None), (80, 4, None), (600, 2, 100)])
def test_exact_distances_are_recovered(geometry, n, dim, landmarks):
    distances, curvature = exact_distances(geometry, n, dim, seed=n)
    fit = gw.tl.embed_distances(distances, geometry=geometry, dim=dim, n_landmarks=landmarks)
    assert fit.relative_stress < 1e-4
    assert fit.curvature == pytest.approx(curvature, rel=1e-3)
    np.testing.assert_allclose(fit.distances(), distances, atol=5e-3)


def test_wilson_finds_the_radius():
    distances, _ = exact_distances("spherical", 40, 2, seed=0)
    fit = gw.tl.embed_distances(distances, geometry="spherical", optimize=False)
    np.testing.assert_allclose(np.linalg.norm(fit.coordinates, axis=1), 2.5, rtol=1e-4)
    assert fit.relative_stress < 1e-3


@pytest.mark.parametrize("graph", ["karate", "tree"])
def test_against_r(reference_data, graph):
    distances = np.loadtxt(reference_data / f"expected/{graph}_distances.tsv")
    expected = pd.read_table(reference_data / "expected/embedding_stress.tsv")
    for row in expected[expected["graph"] == graph].itertuples():
        for rng in range(3):
            fit = gw.tl.embed_distances(distances, dim=row.dim, curvature=1, rng=rng)
            assert fit.stress <= 1.01 * row.hydra_plus_best
            assert fit.stress == pytest.approx(np.linalg.norm(fit.distances() - distances))
        flat, curved = (
            gw.tl.embed_distances(distances, geometry=geometry, dim=row.dim, optimize=False)
            for geometry in ("euclidean", "hyperbolic")
        )
        # The tree's eigenvalues 3 to 8 are equal, so part of that eigenspace is an arbitrary
        # choice. So is the direction of its root, whose entries are rounding.
        if graph == "karate" or row.dim == 2:
            assert flat.stress == pytest.approx(row.cmdscale, rel=1e-6)
        if graph == "karate":
            assert curved.stress == pytest.approx(row.hydra, rel=1e-6)


def test_radii_against_r(reference_data):
    distances = np.loadtxt(reference_data / "expected/karate_distances.tsv")
    expected = pd.read_table(reference_data / "expected/karate_hydra_radius_dim3.tsv")
    fit = gw.tl.embed_distances(distances, dim=3, curvature=-1, optimize=False)
    np.testing.assert_allclose(np.linalg.norm(fit.coordinates, axis=1), expected["radius"], 1e-6)


@pytest.mark.parametrize("geometry", ["euclidean", "hyperbolic"])
def test_landmarks_lose_little_and_report_the_stress_of_all_pairs(geometry):
    distances = nx.floyd_warshall_numpy(nx.barabasi_albert_graph(450, 2, 0))
    whole, part = (
        gw.tl.embed_distances(distances, geometry=geometry, dim=3, n_landmarks=count)
        for count in (None, 120)
    )
    assert part.stress == pytest.approx(np.linalg.norm(part.distances() - distances), rel=0.02)
    assert part.stress < 1.1 * whole.stress


def test_row_order_and_units_do_not_matter():
    distances, _ = exact_distances("euclidean", 60, 6, seed=0)
    order = np.random.default_rng(1).permutation(60)
    fit = gw.tl.embed_distances(distances)
    shuffled = gw.tl.embed_distances(pd.DataFrame(distances[order][:, order]))
    np.testing.assert_array_equal(shuffled.coordinates, fit.coordinates[order])
    for unit in (1e-6, 1e6):
        scaled = gw.tl.embed_distances(distances * unit)
        assert scaled.relative_stress == pytest.approx(fit.relative_stress, rel=1e-2)


LINE = np.abs(np.subtract.outer(np.arange(5.0), np.arange(5.0)))


@pytest.mark.parametrize(
    ("distances", "options", "message"),
    [
        (LINE[:4], {}, "square"),
        (LINE + 1, {}, "zero diagonal"),
        (np.triu(LINE), {}, "symmetric"),
        (np.where(LINE > 3, np.inf, LINE), {}, "one component"),
        (LINE, {"dim": 5}, "at least 6 points"),
        (LINE * 100, {"curvature": 1}, "Use at most 0.025"),
        (LINE, {"curvature": 0}, "curvature"),
        (LINE, {"geometry": "euclidean", "curvature": 1}, "no curvature"),
        (LINE, {"backend": "c"}, "'native'"),
    ],
)
def test_bad_input(distances, options, message):
    with pytest.raises(InputError, match=message):
        gw.tl.embed_distances(distances, **options)
