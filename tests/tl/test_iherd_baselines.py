from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import genewire as gw
from benchmarks import iherd_simulations as simulate
from benchmarks.iherd import ranked, worst_rank

TOOLS = ["clustering_difference", "pagerank_difference", "contrastive_difference"]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("directed", [False, True])
def test_clustering_and_pagerank_equal_networkx(form, directed):
    graphs = [nx.gnp_random_graph(30, 0.12, seed, directed) for seed in (0, 1)]
    graphs[0].add_edge(3, 3)
    pair = [form(nx.to_numpy_array(graph)) for graph in graphs]
    for tool, statistic in {
        "clustering_difference": lambda graph: nx.clustering(nx.Graph(graph)),
        "pagerank_difference": lambda graph: nx.pagerank(graph, tol=1e-13, max_iter=1000),
    }.items():
        before, after = (np.array([*statistic(graph).values()]) for graph in graphs)
        found = ranked(*pair, tool, directed=directed)
        np.testing.assert_allclose(found["change"], after - before, atol=1e-8)


def test_weighted_clustering_equals_enumeration():
    weights = simulate.absolute_correlation(np.random.default_rng(0).normal(size=(9, 6)))
    expected = []
    for i in range(6):
        pairs = list(permutations(set(range(6)) - {i}, 2))
        reach = [weights[i, j] * weights[i, k] for j, k in pairs]
        expected.append(np.average([weights[pair] for pair in pairs], weights=reach))
    found = ranked(np.zeros((6, 6)), weights, "clustering_difference")["change"]
    np.testing.assert_allclose(found, expected / weights.max())


def test_contrastive_embedding_finds_a_moved_gene():
    modules = np.arange(90) // 30
    before = (modules[:, None] == modules) - np.eye(90)
    after = simulate.with_template(before, 0, 89)
    assert worst_rank(ranked(before, after, "contrastive_difference"), 0) == 1


@pytest.mark.parametrize("tool", TOOLS)
def test_same_networks_tie_and_order_does_not_matter(tool):
    rng = np.random.default_rng(1)
    before, after, _ = simulate.moved_gene("correlation", rng, 60)
    assert not ranked(before, before, tool)["score"].any()
    order = rng.permutation(60)
    shuffled = ranked(*(w[np.ix_(order, order)] for w in (before, after)), tool, nodes=order)
    np.testing.assert_array_equal(shuffled["score"], ranked(before, after, tool)["score"][order])


def test_damping_must_let_pagerank_converge():
    with pytest.raises(ValueError, match="damping must be"):
        gw.tl.pagerank_difference(gw.from_networks({"a": np.eye(3), "b": np.eye(3)}), damping=1)
