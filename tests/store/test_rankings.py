import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genewire as gw
from benchmarks.iherd import RANKERS

GENES = [f"g{k:03}" for k in range(200)]
LINKED = GENES[::4]


def pair_and_wider_trio(form=np.array):
    """Return two networks, and the same among further genes that only a third network links."""
    pair = {g: nx.to_numpy_array(nx.gnp_random_graph(50, 0.3, k)) for k, g in enumerate("ab")}
    trio = {g: form(np.kron(matrix, np.diag([1, 0, 0, 0]))) for g, matrix in pair.items()}
    trio["c"] = form(nx.to_numpy_array(nx.gnp_random_graph(200, 0.1, 2)))
    return gw.from_networks(pair, nodes=LINKED), gw.from_networks(trio, nodes=GENES)


def rank(adata, tool):
    getattr(gw.tl, tool)(adata, reference="a", **({"n_runs": 2} if tool == "iherd" else {}))
    return gw.get.ranking(adata, tool, comparison="b")


@pytest.mark.parametrize("tool", RANKERS)
def test_isolated_genes_score_nothing_and_are_no_background(tool):
    _, trio = pair_and_wider_trio()
    ranking = rank(trio, tool)
    assert sorted(ranking.index[~ranking["isolated"]]) == LINKED
    assert not ranking.query("isolated")["score"].any()
    assert not gw.get.ranking(trio, tool, comparison="c")["isolated"].any()
    gw.tl.enrich(trio, {"first": GENES[:100]}, key=tool, method="ora")
    sizes = gw.get.table(trio, "enrich").set_index("comparison")["size"]
    assert sizes.to_dict() == {"b vs a": 25, "c vs a": 100}


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_isolated_genes_change_no_iherd_score_or_call(form):
    pair, trio = pair_and_wider_trio(form)
    expected, found = rank(pair, "iherd"), rank(trio, "iherd")
    pd.testing.assert_frame_equal(found.loc[expected.index, expected.columns], expected, atol=1e-3)


@pytest.mark.parametrize("tool", ["node2vec2rank", "contrastive_difference"])
def test_isolated_genes_change_no_other_score(tool):
    pair, _ = pair_and_wider_trio()
    padded = {g: np.pad(gw.get.network(pair, g).to_numpy(), (0, 3)) for g in "ab"}
    wide = gw.from_networks(padded, nodes=[*LINKED, "x", "y", "z"])
    expected, found = rank(pair, tool), rank(wide, tool)
    numbers = expected.select_dtypes("number")
    pd.testing.assert_frame_equal(found.loc[numbers.index, numbers.columns], numbers, atol=1e-4)


def test_a_self_loop_counts_only_if_it_changes():
    before = np.pad(1 - np.eye(3), (0, 2)) + np.eye(5)
    ranking = rank(
        gw.from_networks({"a": before, "b": before * [1, 1, 1, 1, 0]}), "edge_difference"
    )
    assert ranking.index[ranking["isolated"]].tolist() == ["3"]
    assert ranking["score"]["4"] == 1


@pytest.mark.parametrize("tool", ["iherd", "degree_difference", "contrastive_difference"])
def test_two_networks_without_edges_do_not_stop_the_others(tool):
    adata = gw.from_networks({"a": np.zeros((6, 6)), "b": np.zeros((6, 6)), "c": 1 - np.eye(6)})
    assert not rank(adata, tool)["score"].any()
    assert gw.get.ranking(adata, tool, comparison="c")["score"].all()
