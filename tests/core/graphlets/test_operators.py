import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse
from sklearn.metrics import adjusted_rand_score

from genewire.core.errors import GenewireWarning
from genewire.core.graphlets import distance
from genewire.core.graphlets.clustering import consensus
from genewire.core.graphlets.components import components
from genewire.core.graphlets.diffusion import diffuse
from genewire.core.graphlets.eigen import lowest_eigenpairs
from genewire.core.graphlets.embedding import eigenmap
from genewire.core.graphlets.operators import OPERATORS, build_operator
from genewire.core.graphlets.vicus import local_diffusion
from genewire.core.network import from_matrix
from tests.core.graphlets.test_counts import T6, enumerated, graph_of, random_matrix

FORMS = pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])


def network_of(matrix):
    return from_matrix(matrix, pd.Index([f"g{k:05}" for k in range(matrix.shape[0])]))


def weighted(matrix, seed=0):
    weights = np.random.default_rng(seed).random(matrix.shape)
    return matrix * (weights + weights.T)


def plain_vicus_steps(weights):
    steps = np.zeros(weights.shape)
    for i, row in enumerate(weights):
        near = np.flatnonzero((row > 0) & (row >= np.sort(row)[-min(10, len(row))]))
        if len(near):
            patch = weights[np.ix_([i, *near], [i, *near])]
            walk = patch / patch.sum(axis=1, keepdims=True)
            b = 0.1 * np.linalg.inv(np.eye(len(patch)) - 0.9 * walk)[0]
            steps[i, near] = b[1:] / (1 - b[0])
    return steps


def plain_laplacian(weights, operator):
    """The textbook matrix, with rows of zeros for the nodes left out."""
    if operator == "vicus":
        error = np.diag(weights.any(axis=1)) - plain_vicus_steps(weights)
        return error.T @ error.copy()
    if operator.startswith("G"):
        weights = enumerated((weights != 0).astype(int))[0][int(operator[1])]
    elif operator.startswith("path"):
        weights = sparse.csgraph.shortest_path(weights != 0) == int(operator[-1])
    return nx.normalized_laplacian_matrix(nx.from_numpy_array(weights * 1.0)).toarray()


def test_vicus_worked_example():
    steps = local_diffusion(network_of(T6)).toarray()
    np.testing.assert_allclose(steps[1], [0.2889, 0, 0.4222, 0.2889, 0, 0], atol=1e-4)
    matrix = build_operator(network_of(T6), "vicus").laplacian().dot(np.eye(6))
    expected = [0, 0.0794, 1.0448, 2.0227, 2.3582, 3.5393]
    np.testing.assert_allclose(linalg.eigvalsh(matrix), expected, atol=1e-4)


@FORMS
def test_vicus_keeps_the_strongest_neighbours_and_ignores_self_loops(form):
    weights = weighted(random_matrix(40, 0.5, 0)).round(1)
    found = local_diffusion(network_of(form(weights + 5 * np.eye(40)))).toarray()
    np.testing.assert_allclose(found, plain_vicus_steps(weights), atol=1e-12)


@FORMS
@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("alpha", [0.01, 1, 300])
def test_diffusion_is_the_matrix_exponential(form, operator, alpha):
    weights = weighted(linalg.block_diag(random_matrix(14, 0.45, 3), T6, [[0]]))
    scores = np.random.default_rng(0).normal(size=len(weights))
    found = diffuse(build_operator(network_of(form(weights)), operator), scores, alpha)
    expected = linalg.expm(-alpha * plain_laplacian(weights, operator)) @ scores
    np.testing.assert_allclose(found, expected, atol=1e-10)


@FORMS
def test_self_loops_do_not_change_the_standard_laplacian(form):
    weights = 1e-20 * weighted(random_matrix(20, 0.4, 0))
    laplacian = build_operator(network_of(form(weights + np.eye(20)))).laplacian()
    expected = plain_laplacian(weights, "standard")
    np.testing.assert_allclose(laplacian.dot(np.eye(20)), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("form", "operator"),
    [(np.asarray, "standard"), (sparse.csr_array, "standard"), (sparse.csr_array, "vicus")],
)
def test_iterative_solvers_find_repeated_eigenvalues(form, operator):
    module = nx.to_numpy_array(nx.barabasi_albert_graph(160, 2, 0))
    weights = linalg.block_diag(*[module] * 4)
    laplacian = build_operator(network_of(form(weights)), operator).laplacian()
    values, vectors = lowest_eigenpairs(laplacian, 12)
    matrix = plain_laplacian(weights, operator)
    np.testing.assert_allclose(values, linalg.eigvalsh(matrix)[4:16], atol=1e-9)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-6)
    np.testing.assert_allclose(vectors.T @ vectors.copy(), np.eye(12), atol=1e-9)


def test_directions_are_averaged():
    weights = np.triu(weighted(T6))
    network = from_matrix(weights, pd.Index(list("abcdef")), directed=True)
    with pytest.warns(GenewireWarning, match="averaged"):
        laplacian = build_operator(network).laplacian()
    expected = plain_laplacian(weights + weights.T, "standard")
    np.testing.assert_allclose(laplacian.dot(np.eye(6)), expected, atol=1e-12)


def test_eigenmap_solves_the_generalised_problem_on_the_largest_component():
    weights = weighted(random_matrix(30, 0.3, 0))
    operator = build_operator(network_of(linalg.block_diag(T6, weights)))
    coordinates, values = eigenmap(operator, 3)
    degrees = np.diag(weights.sum(axis=1))
    expected_values, expected = linalg.eigh(degrees - weights, degrees, subset_by_index=[1, 3])
    expected *= np.sign(expected[np.abs(expected).argmax(axis=0), range(3)])
    assert np.isnan(coordinates[:6]).all()
    np.testing.assert_allclose(coordinates[6:], expected, atol=1e-10)
    np.testing.assert_allclose(values, expected_values)


@given(st.integers(2, 300), st.floats(0, 3), st.integers(0, 2**32))
def test_components_and_diameter_equal_networkx(n, degree, seed):
    matrix = random_matrix(n, degree / n, seed)
    graph = nx.from_numpy_array(matrix)
    parts = sorted(nx.connected_components(graph), key=lambda part: (-len(part), min(part)))
    expected = np.full(n, -1)
    for label, part in enumerate(part for part in parts if len(part) > 1):
        expected[list(part)] = label
    for form in (np.asarray, sparse.csr_array):
        np.testing.assert_array_equal(components(network_of(form(matrix))), expected)
    longest = max(max(lengths.values()) for _, lengths in nx.shortest_path_length(graph))
    assert distance.diameter(graph_of(matrix)) == longest


def test_consensus_is_better_than_any_run():
    rng = np.random.default_rng(0)
    truth = rng.integers(5, size=300)
    noisy = np.where(rng.random((20, 300)) < 0.3, rng.integers(5, size=(20, 300)), truth)
    runs = np.column_stack([rng.permutation(5)[run] for run in noisy])
    labels, stability = consensus(runs)
    assert max(adjusted_rand_score(truth, run) for run in runs.T) < 0.7
    assert adjusted_rand_score(truth, labels) == 1
    together = (runs[:, None] == runs).mean(axis=2)
    expected = [together[node, labels == labels[node]].mean() for node in range(300)]
    np.testing.assert_allclose(stability, expected)
