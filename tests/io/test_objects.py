import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genewire as gw
from tests.support import round_trip

GENES = list("abcdef")


def symmetric(seed, n=6):
    half = np.triu(np.random.default_rng(seed).random((n, n)), 1)
    return half + half.T


def labelled(seed):
    return pd.DataFrame(symmetric(seed), GENES, GENES)


def test_every_form_gives_one_network():
    frame = labelled(0)
    graph = nx.from_pandas_adjacency(frame)
    forms = {
        "array": frame.to_numpy(),
        "sparse": sparse.coo_matrix(frame.to_numpy()),
        "frame": frame.iloc[::-1, [2, 0, 1, 5, 4, 3]],
        "graph": graph,
        "edges": nx.to_pandas_edgelist(graph),
        "network": gw.get.network(gw.from_networks({"a": frame})),
    }
    adata = gw.from_networks(forms, nodes=GENES)
    for group in forms:
        np.testing.assert_array_equal(gw.get.network(adata, group).to_numpy(), frame)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_dense_arrays_are_not_copied(dtype):
    matrix = symmetric(0).astype(dtype)
    assert np.shares_memory(gw.get.network(gw.from_networks({"a": matrix})).matrix, matrix)


def test_matrices_keep_shared_nodes():
    with pytest.warns(gw.GenewireWarning, match="2 of 6 nodes .* dropped: 'a', 'f'"):
        adata = gw.from_networks({"x": labelled(0).iloc[1:, 1:], "y": labelled(1).iloc[:5, :5]})
    np.testing.assert_array_equal(gw.get.network(adata, "y").to_numpy(), symmetric(1)[1:5, 1:5])


def test_a_node_that_lost_its_edges_stays_and_ranks_first():
    before = nx.star_graph(["hub", *GENES])
    before.add_edges_from(nx.cycle_graph(GENES).edges)
    graphs = {"before": before, "after": nx.cycle_graph(GENES)}
    with pytest.warns(gw.GenewireWarning, match="1 from 'after'"):
        adata = gw.from_networks(graphs)
    gw.tl.degree_difference(adata)
    assert gw.get.ranking(adata, "degree_difference")["change"].head(1).to_dict() == {"hub": -6}
    with pytest.warns(gw.GenewireWarning, match="dropped: 'hub'"):
        assert list(gw.from_networks(graphs, join="inner").var_names) == GENES


def test_numbered_edge_frames_are_not_matrices():
    edges = pd.DataFrame({"node1": [1, 2, 3], "node2": [2, 3, 4]})
    assert gw.get.network(gw.from_networks({"a": edges})).degrees().tolist() == [1, 2, 2, 1]


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_bipartite_matrices_align_on_both_sides(tmp_path, suffix):
    w = pd.DataFrame(np.random.default_rng(0).normal(size=(3, 6)), ["T1", "a", "T2"], GENES)
    adata = gw.from_networks({"G2/M": w, "Müller": w.iloc[::-1, ::-1]})
    assert list(adata.var_names) == [*GENES, "T1", "T2"]
    network = gw.get.network(round_trip(adata, tmp_path, suffix), "Müller")
    np.testing.assert_allclose(network.to_numpy(), w.T @ w)
    np.testing.assert_array_equal(network.bipartite(), w)


@pytest.mark.parametrize(
    ("networks", "options", "message"),
    [
        ([symmetric(0)], {}, "must be a dict"),
        ({"a": np.triu(symmetric(0))}, {}, "not symmetric. Pass directed=True"),
        ({"a": nx.DiGraph([(0, 1)])}, {}, "directed=True"),
        ({"a": np.full((2, 2), np.nan)}, {}, "missing or infinite"),
        ({"a": np.diag([1, np.inf])}, {}, "missing or infinite"),
        ({"a": np.array([[0, np.inf], [1, 0]])}, {}, "missing or infinite"),
        ({"a": sparse.csr_array([[0, np.nan], [1, 0]])}, {"directed": True}, "in 1 rows"),
        ({"a": nx.Graph([(0, 1, {"weight": 2}), (1, 2)])}, {}, "without a finite weight"),
        ({"a": symmetric(0)}, {"nodes": list("aabcde")}, "duplicate names: 'a'"),
        ({"a": symmetric(0)}, {"nodes": ["a"]}, "6 columns"),
        ({"a": symmetric(0), "b": symmetric(0, 5)}, {}, "differ in shape"),
        ({"a": labelled(0), "b": labelled(0).rename(str.upper).T.rename(str.upper)}, {}, "Only 0"),
        ({"a": labelled(0).reset_index()}, {}, "frame's index"),
        ({"a": "network.csv"}, {}, "read_networks"),
        ({1: symmetric(0), "1": symmetric(1)}, {}, "duplicate"),
    ],
)
def test_refusals(networks, options, message):
    with pytest.raises(gw.InputError, match=message):
        gw.from_networks(networks, **options)
