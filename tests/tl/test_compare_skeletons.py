import warnings

import anndata as ad
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse
from scipy.stats import false_discovery_control, zscore

import genewire as gw
from genewire.core.errors import GenewireWarning, InputError, MissingError, TooLargeError
from genewire.io._gene_sets import read_gmt

pytestmark = pytest.mark.filterwarnings("ignore:.*may be noise")

SIZE = 12


def study(sizes, n_sets, seed=0):
    """Independent sets of 3 modules, wired alike in groups a, b, ..."""
    rng = np.random.default_rng(seed)
    n, genes = sum(sizes), np.arange(n_sets * SIZE)
    values = 1.3 * rng.normal(size=(n, 3 * n_sets))[:, genes // 4] + rng.normal(
        size=(n, len(genes))
    )
    obs = pd.DataFrame({"group": np.repeat(list("abcd")[: len(sizes)], sizes)})
    var = pd.DataFrame({"set": [f"s{g // SIZE}" for g in genes]}, index=[f"g{g}" for g in genes])
    return ad.AnnData(values, obs=obs.rename(index=str), var=var)


def rewire(adata, rows, rng=None, start=0):
    """Deal one set's genes out to other modules, in some rows."""
    order = np.arange(SIZE).reshape(3, 4).T.ravel() if rng is None else rng.permutation(SIZE)
    rows = np.flatnonzero(rows)
    adata.X[rows, start : start + SIZE] = adata.X[np.ix_(rows, start + order)]


def compared(adata, sample_key=None, made=None, **options):
    gw.tl.skeletons(adata, "set", groupby="group", **made or {})
    gw.tl.compare_skeletons(adata, sample_key=sample_key, **options)
    return gw.get.table(adata, "compare_skeletons")


@pytest.mark.parametrize("method", ["pearson", "spearman", "mutual_information"])
def test_a_planted_change_is_found_and_the_rest_share_their_wiring(method):
    adata = study((200, 250), 4)
    rewire(adata, adata.obs["group"] == "b")
    for metric in ("auto", "hamming"):
        table = compared(adata, made={"method": method, "density": 0.27}, metric=metric)
        assert table["gene_set"][table["pval"] < 0.01].tolist() == ["s0"]
    assert table["gene_set"][table["padj_shared"] > 0.05].tolist() == ["s0"]
    np.testing.assert_allclose(table["padj"], false_discovery_control(table["pval"]))


def test_distances_are_those_between_the_stored_skeletons():
    adata = study((20, 30), 1)
    row = compared(adata, made={"density": 0.3}).iloc[0]
    a, b = (gw.get.skeleton(adata, "s0", group).to_numpy() for group in "ab")
    gaps = [np.linalg.eigvalsh(np.diag(w.sum(0)) - w)[1] for w in (a, b)]
    assert row["hamming"] == pytest.approx(((a > 0) != (b > 0)).sum() / (SIZE * (SIZE - 1)))
    assert row["jaccard"] == pytest.approx(1 - (a * b > 0).sum() / (a + b > 0).sum())
    assert row["spectral"] == pytest.approx(np.ptp(gaps))
    assert row["weighted"] == pytest.approx(
        np.sqrt(((a - b)[np.triu_indices(SIZE, 1)] ** 2).mean())
    )
    assert row["n_gained"] == row["n_lost"] == 20 - row["n_shared"]


@pytest.mark.parametrize("metric", ["hamming", "spectral", "weighted"])
def test_calibrated_when_sizes_means_and_spreads_differ(metric):
    adata, rng = study((12, 40), 100), np.random.default_rng(1)
    adata.X[:12] = adata.X[:12] * rng.uniform(0.3, 3, adata.n_vars) + rng.normal(0, 3, adata.n_vars)
    table = compared(adata, metric=metric, n_permutations=39)
    assert (table[["pval", "pval_conserved"]] <= 0.05).mean().max() < 0.11
    assert 0.42 < table["pval"].mean() < 0.7


def test_a_set_whose_correlations_all_vanish_is_found():
    adata = study((60, 70), 6)
    adata.X[:60, :SIZE] = np.random.default_rng(0).permuted(adata.X[:60, :SIZE], axis=0)
    table = compared(adata)
    assert table["gene_set"][table["padj"] < 0.05].tolist() == ["s0"]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, zscore])
def test_lower_depth_in_single_cells_is_not_taken_for_rewiring(form):
    adata = study((400, 400), 10)
    depth = np.repeat([1, 0.05], 400)[:, None]
    adata.X = form(np.log1p(np.random.default_rng(0).poisson(depth * np.exp(adata.X / 2))))
    assert (compared(adata, n_permutations=39)["pval"] < 0.05).mean() <= 0.2
    faded = (compared(adata, n_permutations=39, metric="weighted")["pval"] < 0.05).mean()
    assert faded > 0.5 if form is zscore else faded <= 0.2  # scaled values cannot be thinned


def test_the_papers_null_calls_unchanged_sets_conserved():
    with pytest.warns(GenewireWarning, match="not calibrated"):
        table = compared(study((40, 40), 10), null="random_graphs")
    assert (table["pval_conserved"] < 0.05).mean() > 0.5


def test_donors_that_differ_are_not_taken_for_conditions():
    adata, rng = study((150, 150), 20), np.random.default_rng(0)
    adata.obs["donor"] = np.arange(300) // 30
    for donor in range(10):
        for start in range(0, adata.n_vars, SIZE):
            rewire(adata, adata.obs["donor"] == donor, rng, start)
        adata.X[adata.obs["donor"] == donor] += rng.normal(size=adata.n_vars)
    assert (compared(adata, None, n_permutations=39)["pval"] <= 0.05).mean() > 0.4
    assert (compared(adata, "donor", n_permutations=39)["pval"] <= 0.05).mean() <= 0.15


@pytest.mark.parametrize("paired", [True, False])
def test_a_side_of_small_samples_is_not_taken_for_a_change(paired):
    adata = study((1600, 48), 12)
    adata.obs["donor"] = np.arange(1648) % 16 + 16 * (not paired) * (adata.obs["group"] == "b")
    table = compared(adata, "donor", n_permutations=19, metric="weighted")
    assert table["weighted"].mean() < 1.07 * table["null_mean"].mean()


@pytest.mark.parametrize("rows_per_donor", [1, 10])
def test_a_change_within_paired_donors_is_found(rows_per_donor):
    adata = study((80, 80), 4)
    adata.obs["donor"] = np.arange(160) % 80 // rows_per_donor
    rewire(adata, adata.obs["group"] == "b")
    table = compared(adata, "donor")
    assert table["gene_set"][table["padj"] <= 0.05].tolist() == ["s0"]


def test_the_same_data_twice_is_at_distance_zero():
    adata = study((30, 30), 3)
    adata.X[30:] = adata.X[:30]
    table = compared(adata)
    assert not table[["hamming", "jaccard", "spectral", "weighted"]].to_numpy().any()
    assert (table["pval"] == 1).all()
    assert (table["pval_conserved"] < 0.05).all()


@pytest.mark.parametrize(
    ("options", "changed", "unchanged"),
    [
        ({"strategy": "sequential"}, ["c vs b"], ["b vs a"]),
        ({"strategy": "cyclic"}, ["c vs b", "a vs c"], ["b vs a"]),
        ({"strategy": "one_vs_before"}, ["c vs before"], ["b vs a"]),
        ({"reference": "a"}, ["c vs a"], ["b vs a"]),
        ({}, ["c vs rest"], []),
    ],
)
def test_every_strategy(options, changed, unchanged):
    adata = study((80, 80, 80), 1)
    rewire(adata, adata.obs["group"] == "c")
    pvalues = compared(adata, density=0.27, **options).set_index("comparison")["pval"]
    assert (pvalues[changed] <= 0.01).all()
    assert (pvalues[unchanged] > 0.01).all()


def test_results_follow_the_seed_but_not_jobs_or_gene_order():
    adata = study((20, 20), 3)
    expected = compared(adata)
    assert_frame_equal(compared(adata[:, ::-1].copy(), n_jobs=1), expected)
    assert not compared(adata, rng=1).equals(expected)


def test_a_gene_that_is_switched_off_is_not_rewiring():
    adata = study((30, 30), 2)
    adata.X[30:] = adata.X[:30]
    adata.X[30:, 0] = adata.X[30:, SIZE:] = 0
    with pytest.warns(GenewireWarning, match="constant"):
        table = compared(adata).set_index("gene_set")
    assert table.loc["s0", ["n_genes", "hamming", "pval"]].tolist() == [SIZE - 1, 0, 1]
    assert np.isnan(table.loc["s1", "pval"])


def test_stored_networks_give_distances_but_no_permutation_test():
    adata = study((30, 30), 2)
    expected = compared(adata, made={"density": 0.3}).set_index("gene_set").sort_index()
    gw.pp.coexpression(adata, "group", power=1)
    gw.tl.skeletons(adata, "set", network="network", density=0.3)
    with pytest.warns(GenewireWarning, match="no samples to permute"):
        gw.tl.compare_skeletons(adata, sample_key=None)
    table = gw.get.table(adata, "compare_skeletons").set_index("gene_set")
    assert_frame_equal(table[["hamming", "spectral"]], expected[["hamming", "spectral"]])
    assert table["pval"].isna().all()


def of_networks(adata, density, gene_sets=None):
    with warnings.catch_warnings(action="ignore", category=GenewireWarning):
        gw.tl.skeletons(adata, gene_sets, network="network", density=density)
        gw.tl.compare_skeletons(adata, sample_key=None, density=density)
    return gw.get.table(adata, "compare_skeletons")


def test_a_hub_that_loses_every_edge_is_compared():
    before = nx.to_numpy_array(nx.wheel_graph(20))
    adata = gw.from_networks({"a": before, "b": np.pad(before[1:, 1:], (1, 0))})
    row = of_networks(adata, density=1).iloc[0]
    assert row[["n_genes", "n_shared", "n_lost", "n_gained"]].tolist() == [20, 19, 19, 0]
    assert row["hamming"] == pytest.approx(19 / 190)


def test_a_gene_that_was_constant_in_a_stored_network_is_left_out():
    adata = study((30, 30), 2)
    adata.X[30:] = adata.X[:30]
    adata.X[30:, 0] = adata.X[30:, SIZE:] = 0
    with pytest.warns(GenewireWarning, match="constant"):
        gw.pp.coexpression(adata, "group", power=1)
    table = of_networks(adata, gene_sets="set", density=0.3).set_index("gene_set")
    assert table.loc["s0", ["n_genes", "hamming"]].tolist() == [SIZE - 1, 0]
    assert np.isnan(table.loc["s1", "hamming"])


def test_genes_without_edges_on_both_sides_are_no_evidence_of_shared_wiring():
    ring = nx.to_numpy_array(nx.circulant_graph(12, [1, 2, 3]))
    other = nx.to_numpy_array(nx.circulant_graph(12, [3, 4, 5]))
    adata = gw.from_networks({"a": np.pad(ring, (0, 50)), "b": np.pad(other, (0, 50))})
    assert of_networks(adata, density=1)["pval_shared"].item() > 0.5


@pytest.mark.parametrize(
    "change", [{"mask_var": np.arange(24) < 20}, {"groupby": "batch"}, {"power": 3}]
)
def test_skeletons_of_networks_that_have_since_changed_are_refused(change):
    adata, first = study((30, 30), 2), {"groupby": "group", "power": 2}
    adata.obs["batch"] = ["x", "y"] * 30
    gw.pp.coexpression(adata, **first)
    expected = of_networks(adata, 0.3)
    gw.pp.coexpression(adata, **first | change)
    with pytest.raises(InputError, match=r"have changed.*Run gw\.tl\.skeletons again"):
        gw.tl.compare_skeletons(adata, sample_key=None)
    adata = adata[::-1, ::-1].copy()
    gw.pp.coexpression(adata, **first)
    with pytest.warns(GenewireWarning, match="no samples to permute"):
        gw.tl.compare_skeletons(adata, sample_key=None, density=0.3)
    assert_frame_equal(gw.get.table(adata, "compare_skeletons"), expected)


def test_bad_input_is_named():
    adata = study((20, 20), 2)
    with pytest.raises(MissingError, match=r"Run gw\.tl\.skeletons first"):
        gw.tl.compare_skeletons(adata, sample_key=None)
    with pytest.raises(InputError, match="too small to test"):
        compared(adata, "group")
    with pytest.raises(TypeError, match="sample_key"):
        gw.tl.compare_skeletons(adata)
    with pytest.raises(MissingError, match="no longer in the object: 'g0'"):
        gw.tl.compare_skeletons(adata[:, 1:], sample_key=None)
    with pytest.raises(InputError, match="would replace the skeletons"):
        gw.tl.compare_skeletons(adata, sample_key=None, key_added="skeletons")
    assert "compare_skeletons" not in adata.uns


def test_a_set_past_the_limit_is_refused_or_left_out():
    adata = study((10, 10), 44)
    adata.var["set"] = np.where(np.arange(adata.n_vars) < 501, "large", "small")
    made = {"sparsifier": "threshold", "density": 0.1}
    with pytest.raises(TooLargeError, match=r"'large' has 501 genes.*max_size=500"):
        compared(adata, made=made)
    assert compared(adata, made=made, max_size=500)["gene_set"].tolist() == ["small"]


@pytest.fixture(scope="module")
def people(reference_data):
    adata = ad.read_h5ad(reference_data / "pickrell_bulk.h5ad")
    counts = adata.to_df().to_numpy(float)
    adata.X = np.log1p(1e6 * counts / counts.sum(axis=1, keepdims=True))
    adata = adata[:, (counts > 0).mean(axis=0) > 0.9].copy()
    sets = read_gmt(reference_data / "msigdb_reactome_v7.5.1.gmt")
    return adata, [(name, genes) for name, genes in sets.items() if 15 <= len(genes) <= 30]


def test_shuffled_labels_of_real_people_give_few_small_pvalues(people):
    (adata, sets), rng, tables = people, np.random.default_rng(0), []
    for shuffle in range(12):
        adata.obs["shuffled"] = rng.permutation(adata.obs["sex"].to_numpy())
        chosen = dict(sets[shuffle::36])
        gw.tl.skeletons(adata, chosen, groupby="shuffled", gene_symbols="symbol")
        gw.tl.compare_skeletons(adata, sample_key=None, n_permutations=49, rng=shuffle)
        tables.append(gw.get.table(adata, "compare_skeletons"))
    assert (pd.concat(tables)[["pval", "pval_conserved"]] < 0.05).mean().max() <= 0.08


def test_the_spectral_gap_outlasts_thresholdings_in_real_data(people):
    adata, sets = people
    gaps = {}
    for sparsifier in ("greedy", "threshold"):
        options = {"gene_symbols": "symbol", "density": 0.25, "min_size": 12}
        gw.tl.skeletons(adata, dict(sets[:30]), sparsifier=sparsifier, **options)
        names = gw.get.table(adata, "skeletons")["gene_set"]
        weights = (gw.get.skeleton(adata, name).to_numpy() for name in names)
        gaps[sparsifier] = np.array([np.linalg.eigvalsh(np.diag(w.sum(0)) - w)[1] for w in weights])
    assert (gaps["greedy"] > 1e-6).all()
    assert (gaps["greedy"] > gaps["threshold"]).mean() > 0.9


def test_a_module_that_is_only_lowered_in_single_cells_does_not_differ():
    rng = np.random.default_rng(0)
    loadings = np.r_[np.linspace(0.3, 0.9, 20), np.zeros(100)]
    counts = rng.poisson(np.exp(rng.normal(size=(3000, 1)) * loadings))
    counts[1500:, 10:20] = rng.binomial(counts[1500:, 10:20], 0.02)
    adata = ad.AnnData(np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True)))
    adata.obs["group"] = np.repeat(["a", "b"], 1500)

    def pvalue():
        gw.tl.skeletons(adata, {"module": adata.var_names[:20]}, groupby="group", density=0.3)
        gw.tl.compare_skeletons(adata, sample_key=None)
        return gw.get.table(adata, "compare_skeletons")["pval"].item()

    assert pvalue() > 0.05
    adata.X *= rng.uniform(0.5, 2, adata.n_vars)  # which hides the counts, so nothing is thinned
    assert pvalue() < 0.05
