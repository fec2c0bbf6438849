import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from genewire.core.iherd import coarsen
from genewire.core.iherd.consensus import consensus


def random_graph(seed, n=24):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.integers(1, 4, (n, n)) * (rng.random((n, n)) < 0.2), 1)
    return (upper + upper.T).astype(np.float32)


def modularity(graph, labels, resolution=1):
    parts = [np.flatnonzero(labels == label) for label in set(labels)]
    return nx.community.modularity(nx.Graph(graph.astype(float)), parts, resolution=resolution)


@given(st.integers(0, 999), st.sampled_from([0.5, 1, 2]))
def test_every_level_gains_the_modularity_that_networkx_finds(seed, resolution):
    graph = random_graph(seed)
    hierarchy = coarsen.coarsen(graph, 10, resolution)
    expected = [modularity(graph, labels, resolution) for labels in hierarchy.communities()]
    found = [coarsen.modularity(level, resolution) for level in hierarchy.graphs]
    assert found == pytest.approx(expected, abs=1e-6)
    assert (np.diff(expected) > 0).all()
    assert len(expected) < 10


@given(st.integers(0, 999))
def test_sparse_and_dense_agree_despite_ties(seed):
    graph = random_graph(seed) / 7
    dense, thin = (coarsen.coarsen(form, 2, 1) for form in (graph, sparse.csr_array(graph)))
    np.testing.assert_array_equal(dense.communities(), thin.communities())


@pytest.mark.parametrize("seed", range(3))
def test_no_move_to_a_neighbour_improves_the_first_level(seed):
    graph = random_graph(seed)
    labels = coarsen.coarsen(graph, 1, 1).parents[0]
    reached = modularity(graph, labels)
    for node, neighbour in zip(*graph.nonzero(), strict=True):
        moved = labels.copy()
        moved[node] = labels[neighbour]
        assert modularity(graph, moved) <= reached + 1e-6


def test_contraction_keeps_directions():
    graph, parent = np.arange(16.0).reshape(4, 4), np.array([1, 0, 1, 2])
    members = np.eye(3)[parent]
    np.testing.assert_array_equal(coarsen.contract(graph, parent, 3), members.T @ graph @ members)


@given(st.integers(0, 999))
def test_consensus_recovers_nested_communities_that_no_run_has(seed):
    rng, truth = np.random.default_rng(seed), np.arange(80) // np.array([[20], [40]])
    wrong = rng.random((30, 2, 80)) < 0.15
    noisy = np.where(wrong, rng.integers(4, size=wrong.shape), truth)
    runs = np.array([rng.permutation(9)[run] for run in noisy])  # each numbers them its own way
    levels = consensus(runs, noisy[0] % [[4], [2]], np.zeros(80, int))
    for found, expected in zip(levels, truth, strict=True):
        np.testing.assert_array_equal(found[:, None] == found, expected[:, None] == expected)


def test_consensus_lets_networks_merge_a_shared_community_differently():
    run = np.array([[0, 1, 0, 1], [0, 0, 0, 1]])
    np.testing.assert_array_equal(consensus(run[None], run, np.array([0, 0, 1, 1])), run)


def test_a_node_does_not_flee_to_a_community_that_it_has_only_noise_with():
    graph = np.array([[10, 0, 0.01], [0, 30, 0], [0.01, 0, 10]], np.float32)
    labels, _ = coarsen.move_nodes(graph, np.array([0, 0, 1]), np.arange(3), 1, np.zeros(3))
    assert labels.tolist() == [0, 0, 1]
