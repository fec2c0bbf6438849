from itertools import permutations

import anndata as ad
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.cluster.hierarchy import cophenet, leaves_list
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

import genewire as gw
from genewire.core.errors import InputError
from genewire.core.modules.consensus import Consensus
from genewire.core.modules.tree_cut import average_linkage, leaves
from tests.support import round_trip


def find(adata, groupby=None, **options):
    gw.pp.coexpression(adata, groupby, power=6)
    gw.tl.modules(adata, **{"min_size": 10} | options)
    return adata


@pytest.mark.filterwarnings("ignore:.*constant")
@pytest.mark.parametrize("groupby", [None, "condition"])
def test_genes_that_no_module_could_hold_are_not_background(modular, groupby):
    silent = ad.AnnData(np.zeros((modular.n_obs, 300)), obs=modular.obs[[]])
    padded = ad.concat([modular, silent], axis=1, merge="first")
    tables = []
    for adata in (modular, padded):
        gw.tl.enrich(find(adata, groupby), {"some": modular.var_names[::3]}, key="modules")
        tables.append(gw.get.table(adata, "enrich"))
    pd.testing.assert_frame_equal(*tables)
    if groupby:
        overlaps = (gw.get.table(a, "modules", name="overlap") for a in (modular, padded))
        pd.testing.assert_frame_equal(*overlaps)


@pytest.mark.parametrize("n_rows", [50, 100])
def test_eigengenes_are_first_components(modular, n_rows):
    adata = find(modular[:n_rows].copy(), n_hubs=3)
    genes, eigengenes = gw.get.modules(adata), gw.get.eigengenes(adata)
    assert adjusted_rand_score(adata.var["modules"][1:], adata.var["module"][1:]) == 1
    for module, hubs in gw.get.table(adata, "modules")[["module", "hubs"]].to_numpy():
        values = adata.to_df().loc[:, adata.var["modules"] == module]
        z = stats.zscore(values.to_numpy())
        first = np.linalg.svd(z)[0][:, 0]
        first *= np.sign(first @ z.mean(axis=1))
        np.testing.assert_allclose(eigengenes[module], first, atol=1e-7)
        kme = adata.to_df().corrwith(eigengenes[module])
        np.testing.assert_allclose(genes[f"kme_{module}"], kme[genes.index], atol=1e-7)
        assert hubs.split(";") == kme[values.columns].nlargest(3).index.tolist()


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_groups_and_their_consensus(modular, tmp_path, suffix):
    modular.obs["condition"] = modular.obs["condition"].cat.rename_categories(["G2/M", "consensus"])
    adata = round_trip(find(modular, "condition"), tmp_path, suffix)
    before, after, shared = (
        gw.get.modules(adata, g)["module"] for g in ("G2/M", "consensus", None)
    )
    assert before["g0"] == before["g1"] != before["g59"]
    assert after["g0"] == after["g59"] != after["g1"]
    assert shared["g0"] == adata.var["modules"]["g0"] == "unassigned"
    row = gw.get.table(adata, "modules", name="overlap").iloc[0]
    table = pd.crosstab(before == row["module"], after == row["other_module"])
    assert row["pval"] == pytest.approx(stats.fisher_exact(table, "greater").pvalue)


def test_a_raised_module_rises_whatever_the_order(modular):
    modular.X[50:, 20:40] += 2
    rng = np.random.default_rng(0)
    shuffled = find(modular[rng.permutation(100)][:, rng.permutation(60)].copy(), "condition")
    find(modular, "condition")
    for group in (None, "ctrl", "stim"):
        eigengenes = gw.get.eigengenes(modular, group)
        raised = eigengenes[gw.get.modules(modular, group)["module"]["g25"]]
        assert raised[50:].mean() > raised[:50].mean() + raised.std()
        again = gw.get.eigengenes(shuffled, group).loc[eigengenes.index]
        np.testing.assert_allclose(again, eigengenes, atol=1e-7)


def test_noise_and_one_module(tmp_path):
    rng = np.random.default_rng(0)
    noise = round_trip(find(ad.AnnData(rng.normal(size=(80, 100)))), tmp_path)
    assert set(noise.var["modules"]) == {"unassigned"}
    assert gw.get.eigengenes(noise).shape == (80, 0)
    assert "0 modules" in gw.pl.dendrogram(noise).get_title()
    one = find(ad.AnnData(noise.X + rng.normal(size=(80, 1)) * np.repeat([2, 0], 50)))
    assert one.var["modules"].tolist() == ["M1"] * 50 + ["unassigned"] * 50


@pytest.mark.parametrize("n_rows", [4, 8, 12])
def test_chance_makes_no_modules_in_a_small_group(n_rows):
    noise = ad.AnnData(np.random.default_rng(0).normal(size=(n_rows, 400)))
    with pytest.warns(gw.GenewireWarning, match="no tighter than chance"):
        find(noise)
    assert set(noise.var["modules"]) == {"unassigned"}


def test_a_true_module_survives_in_a_small_group():
    rng = np.random.default_rng(0)
    adata = ad.AnnData(rng.normal(size=(12, 400)))
    adata.X[:, :40] += 3 * rng.normal(size=(12, 1))
    find(adata)
    assert set(adata.var["modules"]) == {"M1", "unassigned"}
    assert (adata.var["modules"][:40] == "M1").mean() > 0.9


def test_a_tiny_group_of_noise_shares_no_module():
    rng = np.random.default_rng(0)
    adata = ad.AnnData(rng.normal(size=(105, 200)))
    adata.X[5:, :150] += 2 * rng.normal(size=(100, 1))
    adata.obs["condition"] = ["few"] * 5 + ["many"] * 100
    with pytest.warns(gw.GenewireWarning, match="no tighter than chance"):
        find(adata, "condition")
    assert set(adata.var["modules"]) == {"unassigned"}
    assert (adata.var["modules_module_many"] == "M1").sum() == 150


def test_the_consensus_is_the_same_in_any_order_of_groups():
    rng = np.random.default_rng(0)
    pairs = [rng.random(435) ** power for power in (2, 5, 9)]
    levels = [np.quantile(np.r_[each, each], 0.95) for each in pairs]
    powers = np.log(max(levels)) / np.log(levels)
    expected = squareform(np.min(np.power(pairs, powers[:, None]), axis=0))
    for order in permutations(pairs):
        consensus = Consensus()
        for each in order:
            consensus.add(squareform(each))
        np.testing.assert_allclose(consensus.overlap, expected)


@pytest.mark.parametrize("method", ["bicor", "spearman"])
def test_an_outlying_sample_does_not_merge_a_robust_networks_modules(modular, method):
    adata = modular[:50].copy()
    adata.X[0] += 40
    gw.pp.coexpression(adata, method=method, power=6)
    gw.tl.modules(adata, min_size=10)
    assert adjusted_rand_score(adata.var["modules"], adata.var["module"]) == 1


def test_modules_are_gene_sets(modular):
    find(modular, "condition")
    gw.tl.edge_difference(modular)
    gw.tl.enrich(modular, "modules", key="edge_difference")
    assert set(gw.get.table(modular, "enrich")["gene_set"]) == {"M1", "M2", "M3"}


def test_networks_without_expression(modular):
    weights = np.corrcoef(modular.X[:50].T) ** 6
    adata = gw.from_networks({"a": weights, "b": 5 * weights})
    with pytest.raises(InputError, match="from -1 to 1"):
        gw.tl.modules(adata)
    adata = gw.from_networks({"a": weights})
    gw.tl.modules(adata, min_size=10)
    assert adjusted_rand_score(adata.var["modules"], modular.var["module"]) == 1
    with pytest.raises(InputError, match="have eigengenes"):
        gw.get.eigengenes(adata)


@pytest.mark.parametrize("tom", [False, True])
def test_a_transformed_network_is_cut_like_any_other(modular, tom):
    gw.pp.coexpression(modular, power=6, tom=tom)
    gw.pp.transform(modular, top=25, binarize=True)
    bare = gw.from_networks({"all": gw.get.network(modular).to_pandas()})
    for adata in (modular, bare):
        gw.tl.modules(adata, min_size=10)
    found, expected = gw.get.modules(modular), gw.get.modules(bare)
    pd.testing.assert_frame_equal(found, expected, check_index_type=False)
    with pytest.raises(InputError, match="have eigengenes"):
        gw.get.eigengenes(modular)


def test_a_stale_network_is_refused(modular):
    gw.pp.coexpression(modular, power=6)
    with pytest.raises(InputError, match="observations have changed"):
        gw.tl.modules(modular[:70])


@pytest.mark.parametrize("change", ["expression", "labels"])
def test_changed_correlations_are_refused(modular, change):
    gw.pp.coexpression(modular, "condition", power=6, tom=True)
    modular.X = stats.zscore(modular.X).astype(np.float32)
    adata = modular[::-1, :9:-1].copy()
    gw.tl.modules(adata, min_size=5)
    assert adjusted_rand_score(adata.var["modules"], adata.var["module"]) == 1
    if change == "labels":
        adata.obs["condition"] = adata.obs["condition"].values[::-1]
    else:
        adata.X = adata.X - adata.X.mean(axis=1, keepdims=True)
    with pytest.raises(InputError, match="expression or the group labels have changed"):
        gw.tl.modules(adata)


def test_any_few_genes_of_a_network_have_modules(modular):
    gw.pp.coexpression(modular, power=6)
    others = modular[:, ~modular.var_names.isin(modular.uns["network"]["info"]["witnesses"])].copy()
    gw.tl.modules(others, min_size=5)
    assert others.var["modules"].nunique() >= 3


def test_leaves_describe_the_tree():
    tree = average_linkage(squareform(np.random.default_rng(0).random(190)))
    order, heights = leaves(tree)
    np.testing.assert_array_equal(order, leaves_list(tree))
    np.testing.assert_allclose(heights[:-1], squareform(cophenet(tree))[order[:-1], order[1:]])


def test_plots(modular):
    find(modular, "condition")
    assert len(gw.pl.dendrogram(modular, "stim").collections[0].get_segments()) == 59
    ax = gw.pl.module_overlap(modular)
    assert sorted(int(text.get_text()) for text in ax.texts) == [1, 19, 20, 20]
    with pytest.raises(InputError, match="two of"):
        gw.pl.module_overlap(modular, "stim")
