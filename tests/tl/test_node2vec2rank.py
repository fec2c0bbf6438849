import anndata as ad
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.linalg import block_diag
from scipy.spatial import distance
from scipy.stats import rankdata, spearmanr

import genewire as gw

KEY = "node2vec2rank"


def rank(adata, comparison=None, **options):
    gw.tl.node2vec2rank(adata, **options)
    return gw.get.ranking(adata, KEY, comparison=comparison).loc[adata.var_names]


def random_networks(k=2, n=40):
    matrices = np.random.default_rng(0).random((k, n, n)) ** 4
    return {name: a + a.T for name, a in zip("abc", matrices, strict=False)}


def test_the_authors_results(reference_data):
    folder = reference_data / "sbm_pair"
    graphs = {k: pd.read_csv(folder / f"graph_{k}.csv.gz", index_col=0).to_numpy() for k in "12"}
    expected = pd.read_csv(reference_data / "expected/sbm_pair_node2vec2rank.tsv", sep="\t")
    changed = pd.read_csv(folder / "communities.csv")["0"].to_numpy() == 0
    adata = gw.from_networks(graphs)
    found = rank(adata)
    assert spearmanr(found["score"], expected["borda"])[0] > 0.9999
    np.testing.assert_allclose(found["distance"], expected["euclidean_24"], atol=1e-5)
    assert changed[found["rank"] <= changed.sum()].mean() >= 0.67
    gw.tl.degree_difference(adata)
    np.testing.assert_array_equal(
        adata.var["degree_difference_score"], expected["abs_degree_difference"]
    )


def test_the_plain_formula():
    networks = random_networks(3)
    _, singular, right = np.linalg.svd(np.hstack(list(networks.values())))
    a, b, c = np.split(right[:24].T * np.sqrt(singular[:24]), 3)
    points = np.array(
        [
            rankdata(distance.cdist((a + b)[:, :d] / 2, c[:, :d], metric).diagonal()) - 1
            for d in range(4, 25, 2)
            for metric in ("euclidean", "cosine")
        ]
    )
    found = rank(gw.from_networks(networks), "c vs before", strategy="one_vs_before")
    np.testing.assert_array_equal(found["score"], points.sum(axis=0))
    np.testing.assert_allclose(found["agreement"], 1 - 2 * points.std(axis=0) / 39)
    grew = np.linalg.norm(c, axis=1) > np.linalg.norm((a + b) / 2, axis=1)
    np.testing.assert_array_equal(found["direction"], np.where(grew, "gained", "lost"))


@pytest.fixture(params=[200, 1600], ids=["double precision", "single precision"])
def wide(request):
    rng = np.random.default_rng(0)
    loadings = rng.normal(size=(8, request.param)) * (rng.random((8, request.param)) < 0.2)
    adata = ad.AnnData(rng.normal(size=(80, 8)) @ loadings + rng.normal(size=(80, request.param)))
    adata.obs["group"] = np.repeat(["a", "b"], 40)
    return adata


def test_forms_and_gene_order_give_one_ranking(wide):
    gw.pp.coexpression(wide, "group", power=6)
    assert not len(wide.varp)
    expected = rank(wide)["score"]
    dense = {group: gw.get.network(wide, group).to_numpy() for group in "ab"}
    others = [
        gw.from_networks(dense),
        gw.from_networks({group: sparse.csr_array(a) for group, a in dense.items()}),
        wide[:, np.random.default_rng(0).permutation(wide.n_vars)].copy(),
    ]
    for adata in others:
        # In single precision, neighbours in one of the 22 rankings may swap.
        slack = 0 if wide.n_vars == 200 else 10
        np.testing.assert_allclose(rank(adata)["score"][expected.index], expected, atol=slack)


@pytest.mark.parametrize(
    "options", [{"power": 14}, {"power": 6, "tom": True}, {"kind": "correlation"}], ids=str
)
def test_the_same_data_twice_ranks_nothing(wide, options):
    # Mostly zeros, as in single cells, whose many equal terms round in one direction.
    values = np.where(wide.X[:40] > np.sort(wide.X[:40], axis=0)[-5], wide.X[:40], 0)
    wide.X = np.vstack([values, values[::-1]])
    gw.pp.coexpression(wide, "group", **options)
    for tool in (KEY, "degree_difference", "edge_difference"):
        getattr(gw.tl, tool)(wide)
        found = gw.get.ranking(wide, tool)
        assert set(found["score"]) == {0}
        assert set(found["rank"]) == {1}
    assert set(gw.get.ranking(wide, KEY)["direction"]) == {"none"}


def test_only_genes_whose_edges_changed_score_and_twins_tie():
    community = np.repeat(np.arange(5), 10)
    before = random_networks(1, 5)["a"]
    after = before.copy()
    after[0, 1] = after[1, 0] = 3
    networks = {"a": before[community][:, community], "b": after[community][:, community]}
    scores = rank(gw.from_networks(networks))["score"].to_numpy().reshape(5, 10)
    assert not np.ptp(scores, axis=1).any()
    assert list(scores[:, 0] > 0) == [True, True, False, False, False]


@pytest.mark.parametrize(("edges", "moved"), [("out", {3}), ("in", {8}), ("both", {3, 8})])
def test_directed_edges(edges, moved):
    before = np.random.default_rng(0).random((30, 30))
    after = before.copy()
    after[3, 8] += 2
    found = rank(gw.from_networks({"a": before, "b": after}, directed=True), edges=edges)
    assert set(np.flatnonzero(found["score"])) == moved


def test_finds_the_gene_that_changed_module(modular):
    gw.pp.coexpression(modular, "condition", power=6)
    assert rank(modular)["score"].idxmax() == "g0"


def test_a_constant_gene_is_flagged_and_not_ranked_high(modular):
    modular.X[50:, 5] = 1
    with pytest.warns(gw.GenewireWarning, match="constant"):
        gw.pp.coexpression(modular, "condition", power=6)
    found = rank(modular)
    assert list(found.index[found["constant"]]) == ["g5"]
    assert found.loc["g5", ["score", "direction"]].tolist() == [0, "none"]
    assert found.notna().all(axis=None)


def test_dimensions_round_the_elbow():
    rng = np.random.default_rng(0)
    community = np.arange(400) % 8
    chance = np.where(community[:, None] == community, 0.8, 0.05)
    graphs = np.triu(rng.random((2, 400, 400)) < chance, 1)
    adata = gw.from_networks({"a": graphs[0] | graphs[0].T, "b": graphs[1] | graphs[1].T})
    rank(adata, dims="elbow")
    used = gw.get.table(adata, KEY).query("used")["dim"]
    assert (used.min(), used.max()) == (4, 16)


@pytest.mark.parametrize("n", [2, 3, 7])
def test_dimensions_are_cut_to_the_network(n):
    adata = gw.from_networks(random_networks(n=n))
    assert rank(adata)["score"].notna().all()
    assert max(adata.uns[KEY]["params"]["dims"]) == n


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dims": 1.5}, "dims must be a whole number"),
        ({"dims": []}, "dims must be a whole number"),
        ({"dims": 1.0, "metrics": "cosine"}, "at least 2 dimensions"),
        ({"metrics": "manhattan"}, "metrics must be one of"),
        ({"network": "absent"}, "pp.coexpression"),
        ({"key_added": "network"}, "key_added"),
    ],
)
def test_refusals_leave_the_object_alone(options, message):
    adata = gw.from_networks(random_networks())
    before = repr(adata)
    with pytest.raises(gw.InputError, match=message):
        gw.tl.node2vec2rank(adata, **options)
    assert repr(adata) == before


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("other", ["a", "b"], ids=["the only change", "beside another"])
def test_a_change_in_a_weak_separate_part_is_reported(form, other):
    strong, path = random_networks(), 1e-3 * (np.eye(3, k=1) + np.eye(3, k=-1))
    parts = {"a": [strong["a"], path], "b": [strong[other], path[[1, 0, 2]][:, [1, 0, 2]]]}
    networks = {name: form(block_diag(*pair)) for name, pair in parts.items()}
    with pytest.warns(UserWarning, match="3 genes score 0.*'40', '41', '42'.*edge_difference"):
        rank(gw.from_networks(networks))
