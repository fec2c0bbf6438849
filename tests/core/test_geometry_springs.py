from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

from genewire.core.geometry import graphs, springs

T6 = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (4, 5)]
seeds = st.integers(0, 10_000)


def matrix(graph):
    return nx.to_scipy_sparse_array(graph, sorted(graph), dtype=float)


def weighted(n, p, seed):
    rng = np.random.default_rng(seed)
    upper = np.triu((rng.random((n, n)) < p) * rng.uniform(0.2, 3, (n, n)), 1)
    upper[0, 1] = 1
    return sparse.csr_array(upper + upper.T)


def incidence(found):
    nodes = np.eye(len(found.vibration))
    return nodes[found.first] - nodes[found.second]


def test_known_values():
    found = springs.equilibrium(matrix(nx.Graph(T6)), 0)
    np.testing.assert_allclose(found.stiffness, [0.375, 0.375, 0.5, 0.375, 0.375, 0, 0])
    expected = [0.7817, 0.6346, 0.6346, 0.5270, 0.7817, 1.1304]
    np.testing.assert_allclose(found.vibration, expected, atol=5e-5)


def test_stiffness_is_the_share_of_spanning_trees_without_the_edge():
    graph = nx.wheel_graph(5)
    graph.add_edge(4, 5)
    trees = [t for t in combinations(sorted(graph.edges), 5) if nx.is_tree(nx.Graph(t))]
    found = springs.equilibrium(matrix(graph), 0)
    edges = zip(found.first, found.second, strict=True)
    omitted = [np.mean([edge not in tree for tree in trees]) for edge in edges]
    np.testing.assert_allclose(found.stiffness, omitted)


@given(seeds, st.floats(0.08, 0.6))
def test_springs_match_the_kernel_and_the_pseudoinverse(seed, density):
    weights = weighted(14, density, seed)
    found = springs.equilibrium(weights, 0)
    scaled = incidence(found) * np.sqrt(weights[found.first, found.second])[:, None]
    kernel = linalg.null_space(scaled.T)
    np.testing.assert_allclose(found.stiffness, (kernel**2).sum(axis=1), atol=1e-9)
    variance = np.linalg.pinv(scaled.T @ scaled, 1e-10).diagonal()
    expected = np.where(weights.sum(axis=1) > 0, variance, np.nan)
    np.testing.assert_allclose(found.vibration**2, expected)


def test_a_tree_with_extreme_weights_has_no_stiffness():
    first, second, _ = graphs.edge_list(matrix(nx.random_labeled_tree(200, seed=0)))
    weights = graphs.from_edges(first, second, np.geomspace(1e-5, 1e4, 199), 200)
    assert not springs.equilibrium(weights, 0).rescaled().stiffness.any()


@pytest.mark.parametrize("graph", [nx.barabasi_albert_graph(300, 2, 0), nx.grid_2d_graph(3, 250)])
def test_estimates_are_as_close_as_promised(graph):
    exact = springs.equilibrium(matrix(graph), 0)
    rough = springs.equilibrium(matrix(graph), 0, exact_nodes=10)
    assert rough.estimated
    assert np.sqrt(np.mean((rough.stiffness - exact.stiffness) ** 2)) < 0.025
    assert np.sqrt(np.mean((rough.vibration / exact.vibration - 1) ** 2)) < 0.06


@given(seeds, st.floats(0.1, 0.6))
def test_forces_give_the_shortest_least_squares_solution(seed, density):
    rng = np.random.default_rng(seed)
    forces, masses = rng.normal(size=12), rng.uniform(1, 4, 12)
    rest = springs.equilibrium(weighted(12, density, seed), 0)
    found, unexplained = springs.under_forces(rest, forces, masses)
    extension = (incidence(rest) @ np.nan_to_num(rest.vibration)).round(13)
    system = -masses[:, None] * incidence(rest).T * extension
    expected = np.linalg.lstsq(system, forces, rcond=1e-10)[0]
    np.testing.assert_allclose(found.stiffness, expected, rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(unexplained, forces - system @ expected, atol=1e-7)


@given(seeds)
def test_rewiring_keeps_degrees_and_little_else(seed):
    before = matrix(nx.powerlaw_cluster_graph(120, 2, 0.8, seed))
    after = graphs.rewired(before, np.random.default_rng(seed))
    np.testing.assert_array_equal(after.sum(axis=1), before.sum(axis=1))
    assert after.max() == 1
    assert not after.diagonal().any()
    assert (after * before).sum() < 0.3 * before.sum()
