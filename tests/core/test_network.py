import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genewire.core.network import (
    BipartiteNetwork,
    FactoredNetwork,
    Link,
    component_labels,
    factored,
    from_matrix,
    is_symmetric,
)

N = 530  # more than one tile
NODES = pd.Index([f"g{i}" for i in range(N)])
WEIGHTS = {
    "unsigned": lambda r, power: np.abs(r) ** power,
    "signed": lambda r, power: ((1 + r) / 2) ** power,
    "signed_hybrid": lambda r, power: np.maximum(r, 0) ** power,
    "correlation": lambda r, power: np.sign(r) * np.abs(r) ** power,
}


def correlation_network(kind, power):
    factor = np.random.default_rng(0).normal(size=(N, 6))
    factor /= np.linalg.norm(factor, axis=1, keepdims=True)
    factor[7] = 0
    matrix = WEIGHTS[kind](factor @ factor.T, power)
    matrix[7] = matrix[:, 7] = matrix[np.diag_indices(N)] = 0
    return FactoredNetwork(factor, NODES, Link(kind, power)), matrix


def explicit_network(form, directed, density=0.05):
    matrix = np.random.default_rng(0).integers(1, 60, (N, N))
    matrix *= np.random.default_rng(1).random((N, N)) < density
    matrix = matrix if directed else matrix + matrix.T
    return from_matrix(form(matrix), NODES, directed=directed), matrix


def bipartite_network():
    factor = np.random.default_rng(0).normal(size=(N, 4))
    return BipartiteNetwork(factor, NODES, pd.Index(list("abcd"))), factor @ factor.T


CASES = {
    "dense": lambda: explicit_network(np.float64, False),
    "dense directed": lambda: explicit_network(np.float32, True),
    "dense int8 by column": lambda: explicit_network(lambda a: np.asfortranarray(a, "i1"), True),
    "sparse int8": lambda: explicit_network(lambda a: sparse.csc_matrix(a.astype("i1")), False),
    "sparse directed": lambda: explicit_network(sparse.coo_array, True),
    "bipartite": bipartite_network,
    "plain correlation": lambda: correlation_network("correlation", 1),
    "signed": lambda: correlation_network("signed", 12),
}


@pytest.fixture(params=CASES, scope="module")
def case(request):
    return CASES[request.param]()


def close(found, expected, tolerance=1e-11):
    np.testing.assert_allclose(found, expected, atol=tolerance * np.abs(expected).max())


def test_linked_nodes_have_an_edge_to_another(case):
    network, matrix = case
    edges, among = (matrix != 0) & ~np.eye(N, dtype=bool), np.arange(N) % 3 > 0
    np.testing.assert_array_equal(network.linked(among), among & (edges | edges.T).any(axis=0))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_either_end_of_an_edge_is_linked_and_a_self_loop_is_not(form):
    matrix = np.eye(N)
    matrix[3, N - 1], matrix[200, 100] = 1e-300, -1
    linked = from_matrix(form(matrix), NODES, directed=True).linked(np.ones(N, bool))
    assert np.flatnonzero(linked).tolist() == [3, 100, 200, N - 1]


def test_conversions(case):
    network, matrix = case
    close(network.to_numpy(), matrix)
    close(network.to_scipy().toarray(), matrix)
    close(network.to_pandas().loc["g3", NODES], matrix[3])
    close(np.vstack([block for _, block in network.row_blocks()]), matrix)
    small = network.take(np.arange(60))
    close(nx.to_numpy_array(small.to_networkx(), nodelist=NODES[:60]), matrix[:60, :60])
    once = matrix[:60, :60] if network.directed else np.triu(matrix[:60, :60])
    assert len(small.edges()) == np.count_nonzero(once)


def test_blocks_and_subnetworks(case):
    network, matrix = case
    picked = np.array([520, 7, 3, 100])
    for rows in (picked, slice(2, 110)):
        for cols in (picked[::-1], slice(5, 525)):
            close(network.block(rows, cols), matrix[rows][:, cols])
    close(network.take(picked).to_numpy(), matrix[np.ix_(picked, picked)])
    assert list(network.take(picked).nodes) == ["g520", "g7", "g3", "g100"]


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-11), (np.float32, 1e-5)])
def test_products(case, dtype, tolerance):
    network, matrix = case
    vectors = np.random.default_rng(0).normal(size=(N, 3)).astype(dtype)
    for form in (network, network.for_products(dtype)):
        close(form.dot(vectors), matrix @ vectors, tolerance)
        close(form.dot(vectors, transpose=True), matrix.T @ vectors, tolerance)
        assert form.dot(vectors).dtype == dtype


def test_degrees_leave_out_self_loops(case):
    network, matrix = case
    close(network.degrees(), matrix.sum(axis=1) - matrix.diagonal())
    close(network.degrees(incoming=True), matrix.sum(axis=0) - matrix.diagonal())


def test_copies_do_not_reach_the_network(case):
    network, matrix = case
    network.to_numpy()[:] = 0
    network.to_scipy().data[:] = 0
    close(network.to_numpy(), matrix)


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("power", [0.5, 1, 2.5, 7])
def test_links(kind, power):
    network, matrix = correlation_network(kind, power)
    close(network.to_numpy(), matrix)


def test_large_sparse_products_in_strips():
    matrix = sparse.random_array((3000, 3000), density=0.07, rng=0, format="csr")
    ready = from_matrix(matrix, pd.RangeIndex(3000), directed=True).for_products(np.float64)
    vectors = np.random.default_rng(0).normal(size=(3000, 2))
    close(ready.dot(vectors), matrix @ vectors)
    close(ready.dot(vectors, transpose=True), matrix.T @ vectors)


def test_strips_that_do_not_fit_are_computed_afresh(monkeypatch):
    monkeypatch.setattr(factored, "free_bytes", lambda: 3_000_000)
    network, matrix = correlation_network("unsigned", 6)
    close(network.for_products(np.float64).dot(np.eye(N)[:, ::50]), matrix[:, ::50])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_symmetry(form):
    matrix = explicit_network(np.asarray, False)[1]
    for dtype in (bool, np.uint8, np.float32):
        assert is_symmetric(form(matrix.astype(dtype)))
    assert is_symmetric(form(matrix * (1 + 2e-6 * np.tri(N))))
    for wrong in (np.nan, matrix[500, 3] + 0.01):
        changed = matrix.astype(float)
        changed[500, 3] = wrong
        assert not is_symmetric(form(changed))


@given(st.integers(1, 60), st.sampled_from([np.asarray, sparse.csr_array]), st.integers(0, 999))
def test_components(n, form, seed):
    matrices = np.random.default_rng(seed).random((2, n, n)) < 0.4 / n
    labels = component_labels([from_matrix(form(a), NODES[:n], directed=True) for a in matrices])
    expected = connected_components(matrices.any(axis=0), directed=False)[1]
    np.testing.assert_array_equal(labels[:, None] == labels, expected[:, None] == expected)
