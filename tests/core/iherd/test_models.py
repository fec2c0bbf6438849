from functools import partial

import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import approx_fprime
from scipy.spatial.distance import pdist

from genewire.core.iherd import base_embedding, refine
from genewire.core.iherd.baselines import contrastive_loss
from genewire.core.iherd.compare import procrustes
from genewire.core.iherd.graphs import unit


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_gradient(objective, point):
    numeric = approx_fprime(point.ravel(), lambda x: objective(x.reshape(point.shape))[0], 1e-7)
    assert np.abs(numeric).max() > 0.01
    np.testing.assert_allclose(objective(point)[1].ravel(), numeric, atol=1e-5)


@pytest.mark.parametrize("n_sides", [1, 2])
@pytest.mark.parametrize("name", refine.REFINERS)
def test_refiners_have_true_gradients_and_learn(name, n_sides, rng):
    graph, vectors = rng.random((6, 6)), unit(rng.normal(size=(6, 4)))
    sides = [refine.Neighbours(side, 0.3, vectors[0]) for side in (graph, graph.T)[:n_sides]]
    model = refine.REFINERS[name](vectors, sides)
    loss, start = partial(refine.reconstruction_loss, model, vectors), model.start(4, n_sides)
    assert_gradient(loss, start + rng.normal(size=start.shape) / 3)
    assert loss(refine.train(name, vectors, sides, 200))[0] < 0.7 * loss(start)[0]


def test_pooling_is_the_mean_of_random_draws(rng):
    graph, vectors = rng.random((5, 5)), rng.normal(size=(5, 3))
    drawn = [vectors[rng.choice(5, 50_000, p=row / row.sum())].mean(axis=0) for row in graph]
    pooled = refine.Neighbours(graph, 0, np.ones(3)).mean(vectors)
    np.testing.assert_allclose(pooled, drawn, atol=0.02)


def test_skip_gram_gradient(rng):
    loss = partial(base_embedding.skip_gram_loss, rng.random((6, 3)))
    assert_gradient(loss, rng.normal(size=(9, 3)))


def test_contrastive_gradient(rng):
    community = np.array([0, 0, 0, 1, 1, 2])
    members = sparse.csr_array(np.eye(3)[community].T)
    assert_gradient(partial(contrastive_loss, members, community), rng.normal(size=(6, 3)) / 3)


def test_grarep_and_netmf_factorise_the_published_matrices(rng):
    graph = rng.random((5, 5)) ** 4
    graph += graph.T
    degrees = graph.sum(axis=1)
    walks = [np.linalg.matrix_power(graph / degrees[:, None], k) for k in range(1, 11)]

    def gram(ratio):
        left, singular, _ = np.linalg.svd(np.log(np.maximum(ratio, 1)))
        return left * singular @ left.T

    grarep, netmf = base_embedding.grarep(graph), base_embedding.netmf(graph)
    expected = sum(gram(5 * walk / walk.sum(axis=0)) for walk in walks[:4])
    np.testing.assert_allclose(grarep @ grarep.T, expected, atol=1e-10)
    expected = gram(graph.sum() * sum(walks) / 10 / degrees)
    np.testing.assert_allclose(netmf @ netmf.T, expected, atol=1e-10)


def test_projection_keeps_distances(rng):
    vectors = rng.normal(size=(4, 20))
    np.testing.assert_allclose(pdist(base_embedding.project(vectors, 32, rng)), pdist(vectors))
    squares = [pdist(base_embedding.project(vectors, 8, rng)) ** 2 for _ in range(500)]
    np.testing.assert_allclose(np.mean(squares, axis=0), pdist(vectors) ** 2, rtol=0.1)


def test_procrustes_equals_scipy(rng):
    moving, fixed = rng.normal(size=(2, 30, 5))
    np.testing.assert_allclose(
        procrustes(moving, fixed, 0), orthogonal_procrustes(moving, fixed)[0]
    )
    anchored = (np.vstack([side, 3 * np.eye(5)]) for side in (moving, fixed))
    np.testing.assert_allclose(procrustes(moving, fixed, 9), orthogonal_procrustes(*anchored)[0])
