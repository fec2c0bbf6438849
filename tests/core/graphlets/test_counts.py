from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from genewire.core.errors import TooLargeError
from genewire.core.graphlets import edges
from genewire.core.graphlets.adjacency import graphlet_adjacency
from genewire.core.graphlets.edges import orbit_counts
from genewire.core.graphlets.paths import path_adjacency
from genewire.core.graphlets.simple import simple_graph
from genewire.core.network import from_matrix

# The degrees within a subgraph give its graphlet, and the orbit of each degree.
SHAPES = {
    (1, 1): (0, {1: 0}),
    (1, 1, 2): (1, {1: 1, 2: 2}),
    (2, 2, 2): (2, {2: 3}),
    (1, 1, 2, 2): (3, {1: 4, 2: 5}),
    (1, 1, 1, 3): (4, {1: 6, 3: 7}),
    (2, 2, 2, 2): (5, {2: 8}),
    (1, 2, 2, 3): (6, {1: 9, 2: 10, 3: 11}),
    (2, 2, 3, 3): (7, {2: 12, 3: 13}),
    (3, 3, 3, 3): (8, {3: 14}),
}
T6 = nx.to_numpy_array(nx.Graph(["01", "02", "12", "13", "23", "34", "45"]))


def graph_of(matrix):
    return simple_graph(from_matrix(matrix, pd.Index(map(str, range(matrix.shape[0])))))


def random_matrix(n, density, seed):
    upper = np.triu(np.random.default_rng(seed).random((n, n)) < density, 1)
    return (upper | upper.T).astype(int)


def enumerated(matrix):
    n = len(matrix)
    adjacency, orbits = np.zeros((9, n, n)), np.zeros((n, 15), int)
    for size in range(2, min(n, 4) + 1):
        subsets = np.array(list(combinations(range(n), size)))
        inner = sum(matrix[subsets, subsets[:, [k]]] for k in range(size))
        shapes = np.sort(inner, axis=1)
        for shape, (graphlet, orbit_of) in SHAPES.items():
            if len(shape) == size:
                found = (shapes == shape).all(axis=1)
                copies = subsets[found]
                np.add.at(adjacency[graphlet], (copies[:, :, None], copies[:, None]), 1)
                adjacency[graphlet] *= 1 - np.eye(n)
                adjacency[graphlet] /= size - 1
                for degree, orbit in orbit_of.items():
                    np.add.at(orbits[:, orbit], copies[inner[found] == degree], 1)
    return adjacency, orbits


def assert_equals_enumeration(matrix):
    adjacency, orbits = enumerated(matrix)
    graph = graph_of(matrix)
    np.testing.assert_array_equal(orbit_counts(graph), orbits)
    for graphlet in range(9):
        for dense_above in (0, 1):
            found = graphlet_adjacency(graph, graphlet, dense_above).to_numpy()
            np.testing.assert_array_equal(found, adjacency[graphlet])


@given(st.integers(1, 16), st.floats(0, 1), st.integers(0, 2**32))
def test_counts_equal_enumeration(n, density, seed):
    assert_equals_enumeration(random_matrix(n, density, seed))


def test_hubs_with_more_neighbours_than_bits_in_a_word():
    matrix = random_matrix(70, 0.3, 0)
    matrix[[3, 68], :] = matrix[:, [3, 68]] = 1
    np.fill_diagonal(matrix, 0)
    assert_equals_enumeration(matrix)


def test_many_shuffled_copies_count_like_one():
    one = random_matrix(12, 0.5, 1)
    order = np.random.default_rng(0).permutation(12 * 1500)
    graph = graph_of(sparse.kron(sparse.eye_array(1500), one, "csr")[order][:, order])
    for graphlet, expected in enumerate(enumerated(one)[0]):
        expected = sparse.kron(sparse.eye_array(1500), expected, "csr")[order][:, order]
        found = graphlet_adjacency(graph, graphlet).matrix
        assert found.has_sorted_indices
        assert (found != expected).nnz == 0


def test_worked_example():
    graph = graph_of(T6)
    found = [graphlet_adjacency(graph, k).to_numpy() for k in range(9)]
    degrees = dict.fromkeys((4, 5, 8), (0,) * 6) | {
        1: [2, 2, 2, 5, 3, 1],
        2: [1, 2, 2, 1, 0, 0],
        3: [2, 2, 2, 4, 4, 2],
        6: [0, 1, 1, 1, 1, 0],
        7: [1, 1, 1, 1, 0, 0],
    }
    for graphlet, expected in degrees.items():
        np.testing.assert_allclose(found[graphlet].sum(axis=1), expected)
    np.testing.assert_allclose(3 * found[3][0], [0, 1, 1, 2, 2, 0])
    assert orbit_counts(graph)[3].tolist() == [3, 3, 2, 1, 0, 4, 0, 0, 0, 0, 0, 1, 1, 0, 0]


def test_counts_beyond_32_bits():
    star = nx.to_scipy_sparse_array(nx.star_graph(3000))
    assert orbit_counts(graph_of(star))[0, 7] == 3000 * 2999 * 2998 // 6


@given(st.integers(1, 300), st.floats(0, 6), st.integers(1, 3), st.integers(0, 2**32))
def test_paths_equal_shortest_distances(n, degree, length, seed):
    matrix = random_matrix(n, degree / n, seed)
    found = path_adjacency(graph_of(matrix), length).to_numpy()
    np.testing.assert_array_equal(found, shortest_path(matrix) == length)


def test_work_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(edges, "MAX_STEPS", 10)
    with pytest.raises(TooLargeError, match=r"pp\.transform"):
        orbit_counts(graph_of(T6))
