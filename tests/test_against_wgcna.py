"""The female mice of WGCNA's tutorial, missing values included, against R."""

import anndata as ad
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import genewire as gw
from genewire.core.modules.tree_cut import average_linkage, dynamic_cut
from tests.rscript import run_r

CODE = """
x <- as.matrix(x)
few <- x[, 1:200]
weights <- adjacency(x, power = 6)
tom <- TOMsimilarity(weights, verbose = 0)
tree <- fastcluster::hclust(as.dist(1 - tom[1:1200, 1:1200]), "average")
cut <- function(split, pam) dynamicTreeCut::cutreeHybrid(
  tree, 1 - tom[1:1200, 1:1200], 0.995, 10, split, pamStage = pam, verbose = 0)$labels
found <- blockwiseModules(x, power = 6, TOMType = "unsigned", numericLabels = TRUE)
out <- list(
  adjacency = weights[, 1:40], tom = tom[, 1:40], scan = pickSoftThreshold(x)$fitIndices,
  signed = TOMsimilarityFromExpr(few, power = 5, TOMType = "signed", verbose = 0),
  bicor = bicor(few, use = "p"), spearman = stats::cor(few[, 1:50], method = "s", use = "p"),
  modules = found$colors, eigengenes = found$MEs,
  cuts = mapply(cut, c(0, 2, 4, 2), c(TRUE, TRUE, TRUE, FALSE))
)
"""


@pytest.fixture(scope="module")
def mice(reference_data):
    adata = ad.read_h5ad(reference_data / "wgcna_mouse_liver.h5ad")
    adata = adata[adata.obs["sex"] == "female"].copy()
    gw.pp.coexpression(adata, power=6, key_added="adjacency")
    gw.pp.coexpression(adata, power=6, tom=True, key_added="tom")
    return adata


@pytest.fixture(scope="module")
def wgcna(mice, tmp_path_factory):
    return run_r("WGCNA", CODE, tmp_path_factory.mktemp("wgcna"), x=mice.to_df())


def without_diagonal(table):
    return table.to_numpy() * (1 - np.eye(*table.shape))


@pytest.mark.parametrize("key", ["adjacency", "tom"])
def test_weights(mice, wgcna, key):
    ours = gw.get.network(mice, key=key).to_numpy()[:, :40]
    assert np.abs(ours - without_diagonal(wgcna[key])).max() < 1e-5


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("signed", {"power": 5, "tom": "signed"}),
        ("bicor", {"method": "bicor", "kind": "correlation"}),
        ("spearman", {"method": "spearman", "kind": "correlation"}),
    ],
)
def test_other_weights(mice, wgcna, name, options):
    few = ad.AnnData(mice.X[:, : len(wgcna[name])])
    gw.pp.coexpression(few, **options)
    assert np.abs(gw.get.network(few).to_numpy() - without_diagonal(wgcna[name])).max() < 1e-5


def test_soft_threshold_table(mice, wgcna):
    gw.pp.soft_threshold(mice)
    table = gw.get.table(mice, "soft_threshold").drop(columns=["group", "chosen"])
    np.testing.assert_allclose(table, wgcna["scan"], rtol=1e-4, atol=1e-5)


def test_tree_cut(mice, wgcna):
    overlap = gw.get.network(mice, key="tom").to_numpy()[:1200, :1200]
    tree = average_linkage(overlap)
    for at, (split, pam) in enumerate([(0, True), (2, True), (4, True), (2, False)]):
        ours = dynamic_cut(tree, overlap, min_size=10, deep_split=split, cut_height=0.995, pam=pam)
        assert adjusted_rand_score(ours, wgcna["cuts"].iloc[:, at]) == 1


def test_modules_and_eigengenes(mice, wgcna):
    gw.tl.modules(mice, network="tom")
    theirs = wgcna["modules"].iloc[:, 0].to_numpy()
    assert adjusted_rand_score(mice.var["modules"], theirs) >= 0.95
    for module, values in gw.get.eigengenes(mice).items():
        match = np.bincount(theirs[mice.var["modules"] == module]).argmax()
        assert np.corrcoef(values, wgcna["eigengenes"][f"ME{match}"])[0, 1] > 0.98
