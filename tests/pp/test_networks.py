import tracemalloc

import anndata as ad
import mudata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import genewire as gw
from genewire.core.network import FactoredNetwork, Link, SparseNetwork, from_matrix
from genewire.core.transform import Steps, transform
from tests.support import round_trip


def plainly(matrix, absolute=False, threshold=None, top=None, binarize=False, directed=False):
    matrix = abs(matrix) if absolute else matrix.copy()
    if threshold is not None:
        matrix[matrix < threshold] = 0
    pairs = matrix[~np.eye(len(matrix), dtype=bool)] if directed else np.triu(matrix, 1)
    weights = sorted(pairs[pairs != 0], reverse=True)
    if top is not None and weights:
        matrix[matrix < weights[-(-len(weights) * top // 100) - 1]] = 0
    return (matrix != 0) * 1.0 if binarize else matrix


def factored(n, seed=0):
    factor = np.random.default_rng(seed).normal(size=(n, 8))
    factor /= np.linalg.norm(factor, axis=1, keepdims=True)
    return FactoredNetwork(factor, pd.Index([f"g{i}" for i in range(n)]), Link("correlation", 3))


STEPS = st.fixed_dictionaries(
    {
        "absolute": st.booleans(),
        "threshold": st.sampled_from([None, -0.3, 0, 0.2]),
        "top": st.sampled_from([None, 1, 30, 90, 100]),
        "binarize": st.booleans(),
    }
)


@settings(max_examples=50)
@given(STEPS, st.integers(0, 99), st.booleans(), st.sampled_from([1, 9]))
def test_every_form_follows_the_plain_formula(steps, seed, directed, digits):
    implicit = factored(23, seed)
    matrix = np.random.default_rng(seed).normal(size=(23, 23)).round(digits)
    matrix = matrix if directed else matrix + matrix.T
    forms = [
        from_matrix(f(matrix), implicit.nodes, directed=directed)
        for f in (np.array, sparse.csr_array)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("genewire.core.transform.TILE", 7)
        for network in (*forms, implicit):
            before = network.to_numpy()
            found = transform(network, Steps(**steps))
            expected = plainly(before, **steps, directed=network.directed)
            np.testing.assert_allclose(found.to_numpy(), expected, atol=1e-12)
            np.testing.assert_array_equal(network.to_numpy(), before)
            assert isinstance(found, SparseNetwork) or not isinstance(network, SparseNetwork)


def test_top_needs_no_square_copy():
    network = factored(4000)
    transform(factored(9), Steps(top=1))
    tracemalloc.start()
    found = transform(network, Steps(top=0.1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found.edges()) == 7998
    assert peak < 4 * 4000**2


def test_top_is_free_of_gene_order_among_ties():
    network = factored(60)
    network.factor[30:] = network.factor[:30]
    order = np.random.default_rng(0).permutation(60)
    first, second = (transform(n, Steps(top=7)) for n in (network, network.take(order)))
    np.testing.assert_array_equal(first.take(order).to_numpy(), second.to_numpy())


@pytest.mark.parametrize("side", ["sources", "targets"])
def test_bipartite_steps_come_in_order(side, tmp_path):
    w = np.random.default_rng(0).normal(size=(5, 9))
    adata = round_trip(gw.from_networks({"a": w}), tmp_path)
    gw.pp.transform(adata, absolute=True, threshold=0.5, project=side)
    gw.pp.transform(adata, project=side, top=40)
    w = np.where(abs(w) < 0.5, 0, abs(w))
    expected = plainly(w @ w.T if side == "sources" else w.T @ w, top=40)
    np.testing.assert_allclose(gw.get.network(round_trip(adata, tmp_path)).to_numpy(), expected)


def test_sources_that_are_not_genes_are_counted(modular):
    w = np.random.default_rng(0).normal(size=(3, 60))
    gw.pp.add_networks(modular, {"a": pd.DataFrame(w, ["g9", "TF", "g2"], modular.var_names)})
    with pytest.warns(gw.GenewireWarning, match="1 of 3 sources .* 'TF'"):
        gw.pp.transform(modular, project="sources")
    np.testing.assert_allclose(gw.get.network(modular).to_numpy(), w[[2, 0]] @ w[[2, 0]].T)


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:The inplace")
def test_add_networks_aligns_a_file_with_a_modality(modular, tmp_path):
    (tmp_path / "n.csv").write_text("g7,g2,0.5\ng7,absent,1\n")
    both = mudata.MuData({"rna": modular, "adt": ad.AnnData(obs=modular.obs[[]])})
    with pytest.warns(gw.GenewireWarning, match="1 of 3 nodes .* 'absent'"):
        gw.pp.add_networks(both, {"a": tmp_path / "n.csv"}, mod="rna")
    assert gw.get.network(both, mod="rna").edges().to_numpy().tolist() == [["g2", "g7", 0.5]]


def test_views_and_failures_leave_the_object_alone(modular):
    gw.pp.coexpression(modular, "condition", power=1)
    before = gw.get.network(modular, "ctrl").to_numpy()
    view = modular[:, :20]
    gw.pp.transform(view, top=10)
    np.testing.assert_allclose(
        gw.get.network(view, "ctrl").to_numpy(), plainly(before[:20, :20], top=10)
    )
    with pytest.raises(gw.InputError, match="No edge would be left"):
        gw.pp.transform(modular, threshold=2)
    with pytest.raises(gw.InputError, match="sources x targets"):
        gw.pp.transform(modular, project="sources")
    np.testing.assert_array_equal(gw.get.network(modular, "ctrl").to_numpy(), before)


def test_a_graph_of_cells_is_never_replaced(modular):
    modular.obsp["graph"] = sparse.csr_matrix(np.full((100, 100), 0.5))
    with pytest.raises(gw.InputError, match="key_added="):
        gw.pp.transform(modular, network="graph", binarize=True)
    gw.pp.transform(modular, network="graph", binarize=True, key_added="binary")
    assert (gw.get.network(modular, key="binary").to_numpy() == 1).all()


@pytest.mark.filterwarnings("ignore:.*constant")
def test_a_network_that_is_taken_out_and_put_back_keeps_its_constant_genes(modular):
    modular.X[:50, 5] = 0
    gw.pp.coexpression(modular, "condition", power=2)
    networks = {group: gw.get.network(modular, group) for group in ("ctrl", "stim")}
    assert [list(network.constant) for network in networks.values()] == [["g5"], []]
    reversed_genes = modular[:, ::-1].copy()
    gw.pp.add_networks(reversed_genes, networks)
    for adata in (reversed_genes, gw.from_networks(networks)):
        gw.tl.degree_difference(adata)
        ranking = gw.get.ranking(adata, "degree_difference")
        assert ranking["score"][ranking["constant"]].to_dict() == {"g5": 0}


def test_a_threshold_may_not_erase_a_bipartite_network():
    weights = np.random.default_rng(0).random((3, 12))
    adata = gw.from_networks({"a": 10 * weights, "b": weights})
    with pytest.raises(gw.InputError, match="No edge would be left in 'b'"):
        gw.pp.transform(adata, threshold=2)
