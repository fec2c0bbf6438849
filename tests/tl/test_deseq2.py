import warnings

import anndata as ad
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genewire as gw
from genewire.core.errors import GenewireWarning, InputError
from genewire.core.expression import Expression
from tests.rscript import run_r
from tests.support import round_trip

pytestmark = pytest.mark.filterwarnings("ignore:PyDESeq2")


@pytest.fixture
def cells():
    """Six donors in two conditions, 3 cells each. The first 10 genes rise fourfold in "b"."""
    rng = np.random.default_rng(0)
    donor, treated = np.tile(np.arange(6), 2), np.repeat([0, 1], 6)
    base = rng.lognormal(3, 1, 150)
    means = base * rng.lognormal(0, 0.3, (6, 150))[donor] * rng.lognormal(0, 0.2, (12, 1))
    means[6:, :10] *= 4
    shape = 1 / (0.03 + 1 / base)
    counts = rng.poisson(np.repeat(rng.gamma(shape, means / shape), 3, axis=0))
    obs = pd.DataFrame({"donor": donor, "condition": np.array(["a", "b"])[treated]})
    obs = obs.loc[obs.index.repeat(3)].reset_index(drop=True).rename(index=str)
    return ad.AnnData(sparse.csr_matrix(counts), obs.assign(age=20 + obs["donor"] ** 2))


def rank(adata, comparison=None, **options):
    gw.tl.deseq2(adata, "condition", **{"sample_key": "donor"} | options)
    return gw.get.ranking(adata, "deseq2", comparison=comparison).reindex(adata.var_names)


def summed(adata):
    keys = [adata.obs["donor"], adata.obs["condition"], adata.obs["age"]]
    counts = adata.to_df().groupby(keys, observed=True).sum()
    samples = counts.index.to_frame(index=False).astype({"donor": str}).rename(index=str)
    return counts.set_axis(samples.index), samples


@pytest.mark.parametrize(
    ("formula", "options"), [("~donor + condition", {}), ("~condition", {"paired": False})]
)
def test_equals_stock_pydeseq2(cells, formula, options):
    ours, (counts, samples) = rank(cells, **options), summed(cells)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from pydeseq2.dds import DeseqDataSet
        from pydeseq2.ds import DeseqStats

        model = DeseqDataSet(counts=counts, metadata=samples, design=formula, n_cpus=1, quiet=True)
        model.deseq2()
        test = DeseqStats(model, ["condition", "b", "a"], n_cpus=1, quiet=True)
        test.summary()
    theirs = test.results_df
    np.testing.assert_allclose(ours["log2_fold_change"], theirs["log2FoldChange"], atol=1e-3)
    np.testing.assert_allclose(ours["stat"], theirs["stat"], rtol=0.01, atol=1e-3)
    np.testing.assert_allclose(ours["padj"], theirs["padj"], atol=0.01)
    assert (ours["rank"][:10] <= 10).all()


def test_agrees_with_r_given_a_covariate(cells, tmp_path):
    counts, samples = summed(cells)
    code = """model <- DESeqDataSetFromMatrix(t(counts), samples, ~ age + condition)
    out <- list(found = results(DESeq(model, quiet = TRUE)))"""
    theirs = run_r("DESeq2", code, tmp_path, counts=counts, samples=samples)["found"]
    ours = rank(cells, paired=False, covariates="age")
    np.testing.assert_allclose(ours["log2_fold_change"], theirs["log2FoldChange"], atol=0.01)
    np.testing.assert_allclose(ours["stat"], theirs["stat"], rtol=0.1, atol=0.02)


def test_backed_shuffled_and_masked(cells, tmp_path, monkeypatch):
    expected = rank(cells.copy())
    round_trip(cells[::-1, ::-1].copy(), tmp_path)
    backed = ad.read_h5ad(tmp_path / "result.h5ad", backed="r")
    monkeypatch.delattr(Expression, "to_numpy")
    pd.testing.assert_frame_equal(rank(backed)[::-1], expected)
    backed.file.close()
    rank(cells, mask_var=cells.var_names[:12], reference="b")
    masked = gw.get.ranking(round_trip(cells, tmp_path, "zarr"), "deseq2")
    assert len(masked) == 12
    np.testing.assert_allclose(masked["stat"], -expected["stat"][masked.index])


def test_the_same_data_twice_gives_zeros(cells):
    cells.X = sparse.vstack([cells.X[:18]] * 2, format="csr")
    found = rank(cells, paired=False)
    assert (found["score"] == 0).all()
    assert found["padj"].min() > 0.99


def test_nested_donors_and_a_zero_in_every_gene(cells):
    adata = cells[(cells.obs["donor"] < 3) == (cells.obs["condition"] == "a")].copy()
    adata.X = adata.X.toarray() * (np.arange(150) % 6 != adata.obs["donor"].to_numpy()[:, None])
    adata.X[:, -1] = 0
    found = rank(adata)
    assert gw.get.table(adata, "deseq2")["size"].tolist() == [3] * 6
    assert adata.uns["deseq2"]["params"]["size_factors"] == "pooled"
    assert found["score"].isna().tolist() == [False] * 149 + [True]


def test_shallow_samples_in_one_group_change_no_gene():
    rng = np.random.default_rng(0)
    means = np.repeat([1, 0.04], 15)[:, None] * rng.lognormal(0.5, 1.5, 600)
    means[15:, :5] = 10
    adata = ad.AnnData(rng.poisson(rng.gamma(8, means / 8)))
    adata.obs["condition"] = np.repeat(["a", "b"], 15)
    with pytest.warns(GenewireWarning, match="cannot be tested"):
        found = rank(adata, sample_key=None)
    assert adata.uns["deseq2"]["params"]["size_factors"] == "pooled"
    assert found.index[found["padj"] < 0.05].tolist() == list("01234")
    assert found["log2_fold_change"][5:].count() > 20
    assert abs(found["log2_fold_change"][5:].median()) < 0.3


def test_three_groups(cells):
    cells.obs["condition"] = np.repeat(["a", "c", "b"], [9, 9, 18])
    options = {"paired": False}
    b, c = (rank(cells, f"{g} vs a", reference="a", **options)["log2_fold_change"] for g in "bc")
    rest = rank(cells, "b vs rest", **options)["log2_fold_change"]
    np.testing.assert_allclose(rest, b - c / 2, atol=1e-3)


@pytest.mark.parametrize("others", [("healthy", "healthy"), ("sham", "sham later")])
def test_groups_that_share_no_donor_are_compared_two_at_a_time(cells, others):
    later, patient = cells.obs["condition"] == "b", cells.obs["donor"] > 2
    cells.obs["condition"] = np.where(
        patient, np.where(later, "post", "pre"), np.where(later, others[1], others[0])
    )
    for other in ("post", others[0]):
        expected = rank(cells[cells.obs["condition"].isin(["pre", other])].copy(), reference="pre")
        found = rank(cells, f"{other} vs pre", reference="pre")
        np.testing.assert_allclose(found["stat"], expected["stat"], rtol=1e-3, atol=1e-3)
    paired = gw.get.table(cells, "deseq2").groupby("comparison")["paired"].all()
    assert paired.index[paired].tolist() == ["post vs pre"]
    for options in ({}, {"reference": "pre", "paired": True}):
        with pytest.raises(InputError, match=f"too few link '{others[0]}'.*reference="):
            rank(cells, **options)


def test_an_unpaired_donor_is_reported(cells):
    with pytest.warns(GenewireWarning, match="one group only.*'0'"):
        rank(cells[3:].copy())


def test_bad_input_is_refused(cells):
    cells.obs["batch"], cells.obs["cell"] = cells.obs["condition"], np.arange(36)
    cells.layers["mean"] = cells.X / 3
    for message, options in {
        "cannot be told apart": {"covariates": "batch"},
        "'cell' varies": {"covariates": "cell"},
        "minimum is 2": {"sample_key": "condition"},
        "'mean' does not hold raw counts": {"layer": "mean"},
    }.items():
        with pytest.raises(InputError, match=message):
            rank(cells, **options)


def test_within_equals_subsetting_and_skips_what_it_cannot_test(cells, tmp_path):
    types = np.tile(["T", "B", "T"], 12).astype(object)
    types[0] = "rare"
    cells.obs["type"] = types
    with pytest.warns(GenewireWarning, match="rare: b vs a: Skipped"):
        gw.tl.deseq2(cells, "condition", sample_key="donor", within="type")
    cells.write_h5ad(tmp_path / "cells.h5ad")
    cells = ad.read_h5ad(tmp_path / "cells.h5ad")
    assert gw.get.comparisons(cells, "deseq2") == ["B: b vs a", "T: b vs a"]
    assert gw.get.table(cells, "deseq2").groupby("within")["size"].sum().tolist() == [12, 23]
    found = gw.get.ranking(cells, "deseq2", comparison="T").reindex(cells.var_names)
    pd.testing.assert_frame_equal(found, rank(cells[types == "T"].copy()))


def test_one_sample_that_links_two_groups_is_named():
    obs = {"donor": [*"abcabc", *"axy"], "stage": np.repeat(["pre", "post", "relapse"], 3)}
    adata = ad.AnnData(np.random.default_rng(0).poisson(50, (9, 30)), obs)
    with pytest.raises(gw.InputError, match="groups 'pre', 'relapse'; found 'a'"):
        gw.tl.deseq2(adata, "stage", sample_key="donor", groups=["pre", "relapse"])
