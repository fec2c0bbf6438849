"""Co-expression and modules by R's WGCNA, beside the native ones."""

from concurrent.futures import ThreadPoolExecutor

import anndata as ad
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import genewire as gw
from tests.r.support import in_r, require


@pytest.fixture(autouse=True, scope="module")
def _needs_wgcna():
    require("WGCNA")


def both(verb, adata, *arguments, **options):
    return [verb(adata, *arguments, backend=b, copy=True, **options) for b in ("native", "r")]


def assert_same_weights(first, second, group=None):
    ours, theirs = (gw.get.network(adata, group).to_numpy() for adata in (first, second))
    assert ours.any()
    assert np.abs(ours - theirs).max() < 1e-5


@pytest.mark.filterwarnings("ignore:.*genes are constant")
def test_female_mice_with_missing_values(reference_data):
    mice = ad.read_h5ad(reference_data / "wgcna_mouse_liver.h5ad")
    mice = mice[mice.obs["sex"] == "female", :600].copy()
    mice.X[:, 7] = 1
    assert np.isnan(mice.X).any()
    tables = [gw.get.table(a, "soft_threshold") for a in both(gw.pp.soft_threshold, mice)]
    pd.testing.assert_frame_equal(*tables, rtol=1e-4, atol=1e-5, check_dtype=False)
    native, in_wgcna = both(gw.pp.coexpression, mice, power=5, tom=True)
    assert_same_weights(native, in_wgcna)
    gw.tl.modules(native)
    gw.tl.modules(in_wgcna, backend="r")
    assert native.var["modules"].nunique() > 3
    assert adjusted_rand_score(native.var["modules"], in_wgcna.var["modules"]) >= 0.95
    assert in_wgcna.var["modules"].iloc[7] == "unassigned"
    assert list(native.var) == list(in_wgcna.var)


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"method": "spearman", "kind": "signed", "power": 3},
        {"method": "bicor", "kind": "signed_hybrid", "power": 2.5},
        {"kind": "correlation"},
        {"power": 2, "tom": "signed", "tom_denominator": "mean"},
    ],
)
def test_weights_with_a_constant_gene(modular, options, gaps):
    adata = modular[:50].copy()
    adata.X[:, 7] = 0.1
    if gaps:
        adata.X[:25, 1] = adata.X[27:, 2] = adata.X[::9, 30] = np.nan
    with pytest.warns(gw.GenewireWarning, match="constant.*'g7'"):
        assert_same_weights(*both(gw.pp.coexpression, adata, **options))


def test_sparse_small_integers_and_odd_names_from_a_thread(modular):
    modular.X = np.round((modular.X - 5) * 30).clip(-127, 127)
    modular.var_names = ["HLA-A", "7SK", "NA", "1-Mar", "007", *modular.var_names[5:]]
    modular.obs["condition"] = np.repeat(["G2/M", 'Mü"ller'], 50)
    small = modular.copy()
    flipped = sparse.csr_matrix(modular.X[:, ::-1].astype(np.int8))
    small.X = sparse.csr_matrix((flipped.data, 59 - flipped.indices, flipped.indptr))
    options = {"groupby": "condition", "power": 4}
    gw.pp.coexpression(modular, **options)
    with ThreadPoolExecutor() as pool:
        pool.submit(gw.pp.coexpression, small, backend="r", **options).result()
    assert_same_weights(modular, small, 'Mü"ller')
    assert gw.get.network(small, "G2/M").nodes.tolist() == modular.var_names.tolist()


def test_noise_gets_the_fallback_power_and_no_module():
    noise = ad.AnnData(np.random.default_rng(0).normal(size=(900, 50)))
    with pytest.warns(gw.GenewireWarning, match="No power reaches"):
        gw.pp.soft_threshold(noise, min_fit=1, backend="r")
    assert noise.uns["soft_threshold"]["params"]["power"] == 6
    gw.pp.coexpression(noise, power=6, tom=True)
    gw.tl.modules(noise, backend="r")
    assert set(noise.var["modules"]) == {"unassigned"}


@pytest.mark.parametrize("method", ["bicor", "spearman"])
def test_robust_modules_with_an_outlying_sample(modular, method):
    adata = modular[:50].copy()
    adata.X[0] += 40
    gw.pp.coexpression(adata, method=method, power=6)
    gw.tl.modules(adata, min_size=10, backend="r")
    assert adjusted_rand_score(adata.var["modules"], adata.var["module"]) == 1


def test_consensus_and_a_network_without_expression(modular):
    gw.pp.coexpression(modular, "condition", power=6)
    native, in_wgcna = both(gw.tl.modules, modular, consensus=True, min_size=10)
    assert adjusted_rand_score(in_wgcna.var["modules"][1:], modular.var["module"][1:]) == 1
    pd.testing.assert_frame_equal(gw.get.modules(native), gw.get.modules(in_wgcna), atol=1e-5)
    cliques = gw.from_networks({"a": nx.ring_of_cliques(3, 12)})
    gw.tl.modules(cliques, min_size=5, backend="r")
    assert adjusted_rand_score(cliques.var["modules"], cliques.var_names.astype(int) // 12) == 1


@pytest.mark.parametrize("order", [("WGCNA", "DESeq2"), ("DESeq2", "WGCNA")])
def test_packages_attached_in_either_order(modular, order):
    require("DESeq2")
    in_r("attached <- search()")
    try:
        for package in order:
            in_r(f"suppressMessages(library({package}))")
        assert_same_weights(*both(gw.pp.coexpression, modular, power=6))
    finally:
        in_r("for (name in setdiff(search(), attached)) detach(name, character.only = TRUE)")
