from contextlib import nullcontext

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genewire as gw
from genewire.core.errors import GenewireWarning, InputError, TooLargeError
from genewire.core.graphlets import simple
from tests.core.graphlets.test_counts import T6, enumerated, random_matrix
from tests.support import round_trip

A, B = random_matrix(18, 0.25, 0), random_matrix(18, 0.45, 1)


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_results_equal_enumeration_after_a_trip_through_a_file(tmp_path, suffix):
    adata = gw.from_networks({"G2/M": A, "Müller": sparse.csr_array(B)})
    gw.tl.graphlet_network(adata, "G6")
    gw.tl.graphlet_degrees(adata)
    gw.tl.graphlet_distance(adata)
    read = round_trip(adata, tmp_path, suffix)
    for group, matrix in {"G2/M": A, "Müller": B}.items():
        adjacency, orbits = enumerated(matrix)
        found = gw.get.network(read, group, key="graphlet_network").to_numpy()
        np.testing.assert_array_equal(found, adjacency[6])
        np.testing.assert_array_equal(gw.get.graphlet_degrees(read, group), orbits)
    tables = [gw.get.table(each, "graphlet_distance") for each in (read, adata)]
    pd.testing.assert_frame_equal(*tables)


def test_distances_equal_their_definitions():
    adata = gw.from_networks({"a": A, "b": B, "again": A[::-1, ::-1]})
    gw.tl.graphlet_distance(adata)
    table = gw.get.table(adata, "graphlet_distance").set_index(["first", "second"])

    def measures(matrix):
        graph = nx.from_numpy_array(matrix)
        orbits = pd.DataFrame([*enumerated(matrix)[1], [1] * 15]).drop(columns=[3, 12, 13, 14])
        scaled = np.array([np.sum(matrix.sum(axis=0) == k) / k for k in range(1, 18)])
        return [
            orbits.corr("spearman").to_numpy()[np.triu_indices(11, 1)],
            scaled / scaled.sum(),
            max(nx.diameter(graph.subgraph(part)) for part in nx.connected_components(graph)),
            nx.average_clustering(graph),
        ]

    expected = [np.linalg.norm(a - b) for a, b in zip(measures(A), measures(B), strict=True)]
    np.testing.assert_allclose(table.loc["a", "b"], expected)
    assert (table.loc["a", "again"] == 0).all()


def test_a_single_edge_has_finite_distances():
    adata = gw.from_networks({"edge": 1 - np.eye(2), "none": np.zeros((2, 2))})
    gw.tl.graphlet_distance(adata)
    assert np.isfinite(gw.get.table(adata, "graphlet_distance").iloc[0, 2:].astype(float)).all()


def test_node2vec2rank_finds_genes_that_lose_their_triangles_but_keep_their_degree():
    before = nx.to_numpy_array(nx.planted_partition_graph(5, 12, 0.5, 0.03, seed=0))
    after = before.copy()
    before[:12, :12] = np.kron(np.eye(2), np.ones((6, 6))) - np.eye(12)
    after[:12, :12] = np.kron(1 - np.eye(2), 1 - np.eye(6))
    for matrix in (before, after):
        matrix[:12, 12:] = matrix[12:, :12] = 0
    adata = gw.from_networks({"before": before, "after": after})
    gw.tl.graphlet_network(adata, 2.0)
    gw.tl.node2vec2rank(adata, network="graphlet_network")
    assert (before.sum(axis=0) == after.sum(axis=0)).all()
    assert set(gw.get.ranking(adata, "node2vec2rank").index[:12]) == set(adata.var_names[:12])


def test_self_loops_and_repeated_edges_are_dropped_and_counted():
    directed = np.triu(T6) + np.diag([1, 1, 0, 0, 0, 1])
    directed[1, 0] = directed[5, 4] = 1
    adata = gw.from_networks({"a": directed}, directed=True)
    with pytest.warns(GenewireWarning) as caught:
        gw.tl.graphlet_network(adata, 0)
    assert "3 self-loops and 2 repeated" in str(caught[-1].message)
    row = gw.get.table(adata, "graphlet_network").iloc[0]
    assert row[["edges", "self_loops", "repeated_edges"]].tolist() == [7, 3, 2]
    np.testing.assert_array_equal(gw.get.network(adata, key="graphlet_network").to_numpy(), T6)


def test_a_dense_weighted_network_is_refused(modular):
    gw.pp.coexpression(modular, "condition", power=6)
    with pytest.raises(InputError, match=r"dense and weighted.*pp\.transform.*tl\.skeletons"):
        gw.tl.graphlet_network(modular, 2)
    assert "graphlet_network" not in modular.uns
    gw.pp.transform(modular, top=0.1, key_added="thin")
    gw.tl.graphlet_network(modular, 2, network="thin")
    assert gw.get.table(modular, "graphlet_network")["group"].tolist() == ["ctrl", "stim"]


def test_too_many_edges_are_refused(monkeypatch):
    monkeypatch.setattr(simple, "MAX_EDGES", 5)
    with pytest.raises(TooLargeError, match=r"pp\.transform"):
        gw.tl.graphlet_degrees(gw.from_networks({"a": T6}))


@pytest.mark.parametrize("graphlet", [9, -1, 1.5, True, None, "triangle"])
def test_unknown_graphlets_are_refused(graphlet):
    with pytest.raises(InputError, match=r"G2 \(triangle"):
        gw.tl.graphlet_network(gw.from_networks({"a": T6}), graphlet)


def test_a_distance_does_not_depend_on_the_nodes_of_a_third_group():
    tables = []
    for others in ({}, {"larger": nx.path_graph(60)}):
        graphs = {"a": nx.from_numpy_array(A), "b": nx.from_numpy_array(B), **others}
        with pytest.warns(GenewireWarning, match="absent") if others else nullcontext():
            adata = gw.from_networks(graphs)
        gw.tl.graphlet_distance(adata)
        tables.append(gw.get.table(adata, "graphlet_distance").head(1))
    pd.testing.assert_frame_equal(*tables)
