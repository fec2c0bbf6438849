import numpy as np
import pandas as pd
import pytest
import scanpy as sc
from scipy import sparse

import genewire as gw
from tests.support import round_trip


@pytest.fixture
def genes(modular):
    gw.pp.coexpression(modular, "condition", power=6)
    gw.tl.node2vec2rank(modular)
    return gw.get.gene_adata(modular, "ctrl")


def test_the_object_is_turned_round(modular, genes, tmp_path):
    genes = round_trip(genes, tmp_path)
    np.testing.assert_array_equal(genes.X, modular.X.T)
    np.testing.assert_array_equal(
        genes.obs["node2vec2rank_score"], modular.var["node2vec2rank_score"]
    )
    expected = gw.get.network(modular, "stim").to_numpy()
    np.testing.assert_allclose(genes.obsp["network_stim"], expected, atol=1e-6)


def test_leiden_finds_each_groups_modules(genes):
    for key, home in ((None, "g1"), ("network_stim", "g59")):
        sc.tl.leiden(genes, flavor="igraph", n_iterations=2, neighbors_key=key)
        clusters = genes.obs["leiden"]
        assert np.count_nonzero(pd.crosstab(clusters[1:], genes.obs["module"][1:])) == 3
        assert clusters["g0"] == clusters[home]


@pytest.mark.filterwarnings("ignore::ImportWarning", "ignore::PendingDeprecationWarning")
def test_umap_separates_modules_and_plots(genes):
    sc.tl.umap(genes)
    points = genes.obsm["X_umap"]
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1]
    assert (nearest // 20 == np.arange(60) // 20).all()
    ax = sc.pl.embedding(genes, "umap", color="node2vec2rank_score", show=False)
    assert len(ax.collections[0].get_offsets()) == 60


def test_dense_and_sparse_networks_give_one_graph():
    half = np.random.default_rng(0).normal(size=(30, 30)).round(1)
    adata = gw.from_networks({"a/b": half + half.T, "a b": sparse.csr_array(half + half.T)})
    graphs = gw.get.gene_adata(adata, n_neighbors=3, whole_networks=False).obsp
    first, second = (graphs[f"network_{name}_connectivities"] for name in ("a_b", "a_b_"))
    np.testing.assert_array_equal(first.toarray(), second.toarray())
    assert first.min() == 0
    assert first.getnnz(axis=1).min() >= 3
