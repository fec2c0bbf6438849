import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse

from genewire.core.errors import InputError
from genewire.core.joint_embedding import embed
from genewire.core.network import BipartiteNetwork, from_matrix

N = 240


def wrap(matrices, directed=False):
    nodes = pd.Index([f"g{i}" for i in range(matrices[0].shape[0])])
    return [from_matrix(matrix, nodes, directed=directed) for matrix in matrices]


def by_svd(matrices, dim):
    _, singular, right = np.linalg.svd(np.hstack(matrices), full_matrices=False)
    positions = (right[:dim].T * np.sqrt(singular[:dim])).reshape(len(matrices), -1, dim)
    return positions, singular[:dim]


def assert_matches_svd(found, matrices, dim, tolerance):
    """Compare each node's move, which no choice of signs or of a tied basis affects."""
    positions, singular = by_svd(matrices, dim)
    np.testing.assert_allclose(found.singular_values, singular, rtol=tolerance)
    moves = [np.linalg.norm(p[1] - p[0], axis=1) for p in (found.positions, positions)]
    np.testing.assert_allclose(*moves, atol=10 * tolerance * moves[1].max())


def correlations(rng):
    loadings = rng.normal(size=(8, N)) * (rng.random((8, N)) < 0.2)
    values = rng.normal(size=(2, 60, 8)) @ loadings + rng.normal(size=(2, 60, N))
    return np.array([np.corrcoef(group.T) - np.eye(N) for group in values])


def offset(rng, size):
    """Two networks whose first singular value is about `size` times the others."""
    return correlations(rng) + size * 5 / N


FAMILIES = {
    "unsigned": lambda rng: np.abs(correlations(rng)) ** 6,
    "signed": lambda rng: ((1 + correlations(rng)) / 2) ** 2,
    "noise": lambda rng: [a + a.T for a in rng.normal(size=(2, N, N))],
    "huge": lambda rng: 1e25 * correlations(rng),
    "minute": lambda rng: 1e-25 * correlations(rng),
    "below single precision": lambda rng: 1e-60 * correlations(rng),
    "offset 1e2": lambda rng: offset(rng, 1e2),
    "offset 1e3": lambda rng: offset(rng, 1e3),
    "offset 1e4": lambda rng: offset(rng, 1e4),
    "offset 1e6": lambda rng: offset(rng, 1e6),
}


@pytest.mark.parametrize(("exact", "tolerance"), [(True, 1e-5), (False, 2e-3)])
@pytest.mark.parametrize("family", FAMILIES)
def test_matches_dense_svd(family, exact, tolerance):
    matrices = list(FAMILIES[family](np.random.default_rng(1)))
    assert_matches_svd(embed(wrap(matrices), 24, exact=exact), matrices, 24, tolerance)


@pytest.mark.parametrize("mean", [0, 1, 10, 100])
@pytest.mark.parametrize("n", [N, 480], ids=["random start", "head start"])
def test_projection_with_a_dominant_value(mean, n):
    factors = mean + np.random.default_rng(0).normal(size=(2, n, 60))
    networks = [BipartiteNetwork(f, pd.RangeIndex(n), pd.RangeIndex(60)) for f in factors]
    assert_matches_svd(embed(networks, 24, exact=False), [f @ f.T for f in factors], 24, 2e-3)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_cut_to_the_rank(exact, dtype):
    factors = np.random.default_rng(0).random((2, N, 3))
    matrices = [f @ f.T for f in factors]
    found = embed(wrap([a.astype(dtype) for a in matrices]), 24, exact=exact)
    assert_matches_svd(found, matrices, 6, 1e-4)


@pytest.mark.parametrize("exact", [True, False])
def test_finds_every_copy_of_a_repeated_value(exact):
    rng = np.random.default_rng(0)
    rest = [a + a.T for a in rng.normal(size=(2, 200, 200)) / 8]
    matrices = [linalg.block_diag(*[np.ones((5, 5))] * 22, a) for a in rest]
    assert_matches_svd(embed(wrap(matrices), 24, exact=exact), matrices, 24, 2e-3)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("edges", ["in", "out", "both"])
def test_directed(edges, form):
    matrices = (np.random.default_rng(0).random((2, 80, 80)) < 0.1) * 1.0
    sides = {"in": lambda a: a, "out": lambda a: a.T, "both": lambda a: np.vstack([a, a.T])}
    found = embed(wrap([form(a) for a in matrices], directed=True), 6, edges=edges)
    assert_matches_svd(found, [sides[edges](a) for a in matrices], 6, 1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_parts_outside_the_leading_dimensions_sit_at_the_origin(form):
    rng = np.random.default_rng(0)
    parts = zip(rng.normal(size=(2, N, N)), rng.normal(size=(2, 100, 100)), strict=True)
    matrices = [linalg.block_diag(a + a.T, b + b.T, np.zeros((3, 3))) for a, b in parts]
    found = embed(wrap([form(a) for a in matrices]), 8, exact=False)
    assert not found.positions[:, N:].any()
    assert_matches_svd(found, matrices, 8, 2e-3)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_unchanged_nodes_near_the_origin_do_not_move(form):
    rng = np.random.default_rng(0)
    chain = np.eye(N + 101, k=1)
    matrices = [linalg.block_diag(a, np.zeros((101, 101))) + chain for a in rng.random((2, N, N))]
    matrices[1] *= 1 + 1e-7 * rng.normal(size=chain.shape)
    positions = embed(wrap([form(a + a.T) for a in matrices]), 8, exact=False).positions
    assert (positions[0] != positions[1]).any(axis=1).tolist() == [True] * N + [False] * 101


@pytest.mark.parametrize(("weight", "message"), [(0, "no edges"), (np.nan, "missing or infinite")])
def test_refuses_networks_without_usable_weights(weight, message):
    with pytest.raises(InputError, match=message):
        embed(wrap([np.full((30, 30), weight)] * 2), 4)
