import anndata as ad
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist, pdist

import genewire as gw
from genewire import store
from genewire.core import expression
from genewire.core.metacells import counts as passes
from genewire.core.metacells import selection
from tests.support import round_trip


def cells(sizes=(200, 200), n_genes=40, labels=("ctrl", "G2/M", "Müller")):
    rng = np.random.default_rng(0)
    n = sum(sizes)
    rates = np.exp(0.6 * rng.normal(size=(n, 3)) @ rng.normal(size=(3, n_genes)))
    obs = pd.DataFrame(
        {"condition": pd.Categorical(np.repeat(labels[: len(sizes)], sizes), labels)},
        index=[f"c{at}" for at in range(n)],
    )
    var = pd.DataFrame(index=[f"g{at}" for at in range(n_genes)])
    return ad.AnnData(sparse.csr_matrix(rng.poisson(rates).clip(max=100), dtype="f4"), obs, var)


def members(result):
    return result.obsm["metacells_membership"].toarray()


def assert_same(result, expected):
    np.testing.assert_array_equal(members(result), members(expected))
    np.testing.assert_array_equal(result.layers["counts"], expected.layers["counts"])
    np.testing.assert_array_equal(result.X, expected.X)


@given(st.integers(0, 1000), st.integers(1, 9), st.integers(2, 700))
def test_selection_matches_the_plain_loop(seed, max_shared, target):
    rng = np.random.default_rng(seed)
    points, seeds = rng.normal(size=(700, 4)), rng.permutation(700)[:600]
    expected, taken = [], np.zeros((target, 700), bool)
    for offer in cdist(points[seeds], points).argsort(axis=1)[:, :10]:
        if len(expected) < target and taken[:, offer].sum(axis=1).max() <= max_shared:
            taken[len(expected), offer] = True
            expected.append(offer)
    found = selection.choose_cells(points, seeds, 10, max_shared, target)
    np.testing.assert_array_equal(found, expected)


def test_metacells_sum_cells_of_one_group():
    adata = cells((300, 300))
    adata.obs["donor"] = [1, 2] * 150 + [3, 4] * 150
    adata.obs["age"] = adata.obs["donor"].map({1: 30, 2: 41.5, 3: np.nan, 4: 52})
    adata.obs["noise"] = np.arange(600)
    before = adata.copy()
    result = gw.pp.metacells(adata, ["condition", "donor"], k=20.0, max_shared=10)
    inside = members(result)
    assert (inside.sum(axis=1) == 20).all()
    assert np.triu(inside @ inside.T, 1).max() == 10
    assert list(result.obs) == ["condition", "donor", "age"]
    assert result.obs["condition"].cat.categories.tolist() == ["ctrl", "G2/M"]
    metacell, cell = inside.nonzero()
    for name in result.obs:
        np.testing.assert_array_equal(result.obs[name].iloc[metacell], adata.obs[name].iloc[cell])
    sums = inside @ adata.X.toarray()
    np.testing.assert_array_equal(result.layers["counts"], sums)
    np.testing.assert_allclose(result.X, np.log1p(1e4 * sums / sums.sum(axis=1)[:, None]), 1e-6)
    table = gw.get.table(result, "metacells")
    assert table["group"].tolist() == ["ctrl, 1", "ctrl, 2", "G2/M, 3", "G2/M, 4"]
    assert table["n_cells_used"].sum() == inside.any(axis=0).sum()
    assert (adata.X != before.X).nnz == 0
    assert not adata.obsm
    with pytest.raises(gw.InputError, match="share cells"):
        store.Dataset(result).samples(None)


def test_computed_components_are_the_pca_and_a_sample_comes_close(monkeypatch):
    x = cells((1000,)).X.toarray().astype(float)
    normalised = np.log1p(1e4 * x / x.sum(axis=1, keepdims=True))
    u, s, _ = np.linalg.svd(normalised - normalised.mean(axis=0), full_matrices=False)
    arguments = expression.Expression.of(x), np.arange(40), 3, np.random.default_rng(0)
    expected = pdist(u[:, :3] * s[:3])
    np.testing.assert_allclose(pdist(passes.principal_components(*arguments)), expected, atol=0.01)
    monkeypatch.setattr(passes, "_FITTED_CELLS", 500)
    assert np.corrcoef(pdist(passes.principal_components(*arguments)), expected)[0, 1] > 0.98


def test_stored_coordinates_decide_the_neighbours_and_the_graph():
    adata = cells((200,))
    adata.obsm["X_pca"] = np.column_stack([np.arange(200.0) ** 1.1, np.full(200, np.nan)])
    with pytest.raises(gw.InputError, match="missing values"):
        gw.pp.metacells(adata, None)
    result = gw.pp.metacells(adata, None, n_pcs=1, n_neighbors=4)
    assert all(np.ptp(row.nonzero()) == 24 for row in members(result))
    centres = members(result) @ adata.obsm["X_pca"][:, :1] / 25
    distances = cdist(centres, centres)
    near = np.isin(distances.argsort().argsort(), [1, 2, 3]).astype(float)
    np.testing.assert_allclose(result.obsp["distances"].toarray(), near * distances, 1e-6)
    np.testing.assert_array_equal(
        gw.get.network(result, key="connectivities").to_numpy() * 2, near + near.T
    )


def test_with_no_sharing_each_cell_is_used_once():
    result = gw.pp.metacells(cells((200,)), "condition", k=50, max_shared=0)
    assert result.n_obs == 4
    assert (members(result).sum(axis=0) == 1).all()
    assert store.Dataset(result).samples(None) is None


def test_identical_cells_and_small_k_give_distinct_metacells():
    adata = cells((120,))
    adata.obsm["X_pca"] = np.repeat(np.eye(3), 40, axis=0)
    inside = members(gw.pp.metacells(adata, None, k=5))
    assert inside.max() == 1
    assert len(np.unique(inside, axis=0)) == len(inside) > 3


def test_small_groups_are_skipped_and_listed():
    with pytest.warns(gw.GenewireWarning, match=r"G2/M \(30 cells\).*Müller \(3 cells\)"):
        result = gw.pp.metacells(cells((200, 30, 3)), "condition")
    assert set(result.obs["condition"]) == {"ctrl"}
    assert gw.get.table(result, "metacells")["n_metacells"].tolist() == [result.n_obs, 0, 0]


@pytest.mark.parametrize("groupby", [["condition", "type"], ["type", "condition"]])
def test_a_cell_type_may_be_lost_but_not_a_condition(groupby):
    adata = cells((233, 233))
    adata.obs["type"] = np.tile(np.repeat(["T", "B", "NK"], [200, 30, 3]), 2)
    with pytest.warns(gw.GenewireWarning, match="Skipped 4 groups"):
        gw.pp.metacells(adata, groupby)
    with pytest.raises(gw.InputError, match="'B', 'NK' in 'type'"):
        gw.pp.metacells(adata, groupby, condition="type")
    for columns in (groupby, "condition"):
        with pytest.raises(gw.InputError, match="'G2/M' in 'condition' would be lost"):
            gw.pp.metacells(adata[:300], columns)


def test_unlabelled_cells_are_left_out():
    adata = cells()
    adata.obs.loc[adata.obs_names[:50], "condition"] = np.nan
    with pytest.warns(gw.GenewireWarning, match="50 observations"):
        assert not members(gw.pp.metacells(adata, "condition"))[:, :50].any()


@pytest.mark.filterwarnings("ignore:::anndata", "ignore:::zarr")
@pytest.mark.parametrize(
    "form", ["dense", "int8", "csc", "backed", "zarr", "dask", "view", "genes"]
)
def test_storage_and_gene_order_change_nothing(form, tmp_path, monkeypatch):
    monkeypatch.setattr(expression, "_BLOCK_ENTRIES", 1)  # several blocks
    monkeypatch.setattr(passes, "_FITTED_CELLS", 1000)
    adata = cells((2500, 2000))
    options = {"groupby": "condition", "target_metacells": 50}
    expected = gw.pp.metacells(adata, **options)
    if form == "backed":
        round_trip(adata, tmp_path)
        adata = ad.read_h5ad(tmp_path / "result.h5ad", backed="r")
    elif form == "zarr":
        import zarr

        round_trip(adata, tmp_path, "zarr")
        matrix = ad.io.sparse_dataset(zarr.open(tmp_path / "result.zarr")["X"])
        adata = ad.AnnData(matrix, adata.obs, adata.var)
    elif form == "dask":
        import dask.array

        adata.X = dask.array.from_array(adata.X.toarray(), chunks=(700, 15))
    elif form in ("view", "genes"):
        adata = adata[:, :: 1 if form == "view" else -1]
    else:
        forms = {"dense": adata.X.toarray(), "int8": adata.X.astype("i1"), "csc": adata.X.tocsc()}
        adata = ad.AnnData(forms[form], adata.obs, adata.var)
    assert_same(gw.pp.metacells(adata, **options)[:, expected.var_names], expected)


def test_seeds():
    first, again, other = (gw.pp.metacells(cells(), "condition", rng=seed) for seed in (0, 0, 1))
    assert_same(again, first)
    assert not np.array_equal(members(other), members(first))


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")  # mudata's own
def test_mudata_annotations_are_carried_over():
    import mudata

    adata = cells()
    expected = gw.pp.metacells(adata, "condition")
    labels = adata.obs.pop("condition")
    mdata = mudata.MuData({"rna": adata})
    mdata.obs["condition"] = labels
    result = gw.pp.metacells(mdata, "condition", mod="rna")
    assert_same(result, expected)
    pd.testing.assert_frame_equal(result.obs, expected.obs)


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_round_trip_then_coexpression(tmp_path, suffix):
    adata = cells()
    expected = gw.pp.metacells(adata, "condition")
    result = round_trip(expected, tmp_path, suffix)
    assert_same(result, expected)
    info = store.load(store.Dataset(result), "metacells").info
    assert info == {"overlapping": True, "cells": adata.obs_names.tolist()}
    gw.pp.coexpression(result, "condition", kind="correlation")
    pair = np.corrcoef(result[result.obs["condition"] == "ctrl"].X[:, :2].T)[0, 1]
    assert gw.get.network(result, "ctrl").to_numpy()[0, 1] == pytest.approx(pair, abs=1e-4)


def test_values_that_are_not_counts_are_refused_wherever_they_are(monkeypatch):
    monkeypatch.setattr(expression, "_BLOCK_ENTRIES", 1)
    adata = cells((2500,))
    adata.layers["umi"] = adata.X.copy()
    adata.X.data[-1] = np.nan
    with pytest.raises(gw.InputError, match="Rows 2,048 to 2,499"):
        gw.pp.metacells(adata, None)
    adata.X.data[0] = 0.5
    with pytest.raises(gw.InputError, match="layers with counts: 'umi'"):
        gw.pp.metacells(adata, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 1.5}, "whole number"),
        ({"k": 150}, "Every group"),
        ({"use_rep": "X_scvi"}, "no 'X_scvi'"),
        ({"condition": "donor"}, "condition must be"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(gw.InputError, match=message):
        gw.pp.metacells(cells(), "condition", **options)


@pytest.mark.parametrize(
    ("n_conditions", "column", "condition"),
    [(2, "arm", None), (3, "arm", "arm"), (3, "condition", None)],
)
def test_a_type_that_one_condition_loses_is_skipped_in_all(n_conditions, column, condition):
    adata = cells((300,) * n_conditions)
    adata.obs[column] = adata.obs["condition"]
    types = np.tile(np.repeat(["T", "B"], 150), n_conditions).astype(object)
    types[:220], types[-150:] = "T", "B"
    adata.obs["type"] = types
    with pytest.warns(gw.GenewireWarning, match=r"skipped too: 'G2/M, B \(150 cells\)'"):
        result = gw.pp.metacells(adata, [column, "type"], condition=condition)
    assert set(result.obs["type"]) == {"T"}
    assert result.obs["condition"].nunique() == n_conditions
    assert gw.get.table(result, "metacells")["n_metacells"].sum() == result.n_obs


def test_a_time_course_is_told_by_its_name():
    adata = cells((450,) * 3)
    adata.obs["Time_point"] = adata.obs["condition"]
    adata.obs["type"] = np.tile(np.repeat(["T", "B", "NK"], 150), 3)
    adata.obs.loc[adata.obs_names[150:220], "type"] = "T"
    with pytest.warns(gw.GenewireWarning, match="each 'Time_point' holds the same groups"):
        result = gw.pp.metacells(adata, ["type", "Time_point"])
    assert set(result.obs["type"]) == {"T", "NK"}
    # Two labels might be the conditions, but evening them out must not cost a time point.
    with pytest.raises(gw.InputError, match="'ctrl' in 'Time_point' would be lost"):
        gw.pp.metacells(adata[adata.obs["type"] != "NK"], ["type", "Time_point"])


def test_a_small_donor_of_a_nested_design_goes_alone():
    adata = cells()
    adata.obs["donor"] = np.repeat(["a", "b", "c"], [170, 30, 200])
    with pytest.warns(gw.GenewireWarning, match="Skipped 1 groups"):
        result = gw.pp.metacells(adata, ["condition", "donor"])
    assert set(result.obs["donor"]) == {"a", "c"}


@pytest.mark.filterwarnings("ignore:PyDESeq2")
def test_a_test_of_the_cells_comes_along_and_is_not_redone_on_shared_cells():
    adata = cells()
    adata.obs["donor"] = np.tile(list("abcd"), 100)
    gw.tl.deseq2(adata, "condition", sample_key="donor", key_added="level")
    result = gw.pp.metacells(adata, ["condition", "donor"], min_cells=0, k=10, max_shared=5)
    pd.testing.assert_frame_equal(gw.get.ranking(result, "level"), gw.get.ranking(adata, "level"))
    assert list(result.var) == list(adata.var)
    with pytest.raises(gw.InputError, match="count a cell many times"):
        gw.tl.deseq2(result, "condition", sample_key="donor", layer="counts")
