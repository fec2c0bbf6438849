import anndata as ad
import dask.array as da
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import genewire as gw
from genewire.core import memory
from genewire.core.coexpression.adjacency import topological_overlap
from genewire.core.coexpression.correlation import METHODS, correlate
from genewire.core.coexpression.soft_threshold import scale_free_fit
from genewire.core.errors import GenewireWarning, InputError, TooLargeError
from genewire.core.expression import Expression
from genewire.core.network import DenseNetwork
from tests.support import mudata_of, round_trip


def correlations(values, method):
    genes = pd.RangeIndex(values.shape[1])
    return correlate(Expression.of(values), genes, method).network.to_numpy()


def plain_correlation(a, b, method):
    both = ~np.isnan(a + b)
    if both.sum() < 4 or not np.ptp(a[both]) or not np.ptp(b[both]):
        return 0

    def score(x):
        x = pd.Series(x).rank().to_numpy() if method == "spearman" else x
        gap = x - np.median(x)
        if method == "bicor" and (mad := np.median(abs(gap))):
            return gap * np.maximum(1 - (gap / 9 / mad) ** 2, 0) ** 2
        return x - x.mean()

    a, b = score(a[both]), score(b[both])
    return a @ b / np.sqrt((a @ a) * (b @ b))


@pytest.mark.parametrize("method", METHODS)
@given(st.integers(0, 999), st.sampled_from([5, 6, 31]), st.sampled_from([0, 0.2]))
def test_correlation_is_the_plain_formula(method, seed, n_rows, missing):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n_rows, 7)).round(1) * (rng.random((n_rows, 7)) < rng.random(7) * 2)
    values[:, 0] += 1e4
    values[rng.random(values.shape) < missing] = np.nan
    expected = np.array([[plain_correlation(a, b, method) for a in values.T] for b in values.T])
    np.fill_diagonal(expected, 0)
    for form in (values, sparse.csr_array(values)):
        np.testing.assert_allclose(correlations(form, method), expected, atol=1e-8)


def test_known_values():
    values = np.array([[1, 2, 3, 4, 5, 100], [2, 1, 4, 3, 6, 5.0]]).T
    assert correlations(values, "bicor")[0, 1] == pytest.approx(0.7700843)
    assert scale_free_fit(100 / np.arange(1, 51))[:2] == pytest.approx((0.392126, -5.976399), 1e-5)


@pytest.mark.parametrize(
    ("sign", "denominator", "expected"),
    [
        (1, "min", [0.6375, 0.463158, 0.311111, 0.46, 0.305882, 0.561538]),
        (1, "mean", [0.6375, 0.451282, 0.273171, 0.44878, 0.266667, 0.45625]),
        (-1, "min", [0.3875, 0.126316, 0.311111, 0.06, 0.023529, 0.438462]),
    ],
)
def test_known_overlap(sign, denominator, expected):
    upper, weights = np.triu_indices(4, 1), np.zeros((4, 4))
    weights[upper] = [0.8, 0.5, 0.1, sign * 0.4, 0.2, 0.6]
    overlap = topological_overlap(DenseNetwork(weights + weights.T, range(4)), denominator)
    np.testing.assert_allclose(overlap.to_numpy()[upper], expected, atol=1e-6)


@pytest.mark.parametrize("groupby", [None, "condition"])
@pytest.mark.parametrize("kind", ["unsigned", "signed", "signed hybrid"])
def test_weights_and_connectivity(modular, groupby, kind):
    r = np.corrcoef(modular.X[: 50 if groupby else 100].T)
    base = {"unsigned": abs(r), "signed": (1 + r) / 2, "signed hybrid": r.clip(0)}[kind]
    expected = base**3 * (1 - np.eye(60))
    gw.pp.coexpression(modular, groupby, kind=kind, power=3.0)
    ours = gw.get.network(modular, "ctrl" if groupby else None).to_numpy()
    np.testing.assert_allclose(ours, expected, atol=1e-12)
    with pytest.warns(GenewireWarning, match="No power reaches"):
        gw.pp.soft_threshold(modular, groupby, kind=kind, powers=3, min_fit=1)
    table = gw.get.table(modular, "soft_threshold")
    assert table["mean_connectivity"][0] == pytest.approx(expected.sum(axis=0).mean(), 1e-5)
    assert modular.uns["soft_threshold"]["params"]["power"] == (12 if kind == "signed" else 6)


@pytest.mark.parametrize("method", METHODS)
def test_stored_data_is_streamed(method, tmp_path, monkeypatch):
    matrix = sparse.random(4500, 9, 0.6, "csr", rng=0)
    expected = [
        [plain_correlation(a, b, method) for a in matrix.T.toarray()] for b in matrix.T.toarray()
    ]
    round_trip(ad.AnnData(matrix), tmp_path)
    backed = ad.read_h5ad(tmp_path / "result.h5ad", backed="r")
    monkeypatch.setattr("genewire.core.expression._BLOCK_ENTRIES", 1)
    monkeypatch.delattr(Expression, "to_numpy")
    for adata in (backed, ad.AnnData(da.from_array(matrix.toarray(), chunks=(1000, 9)))):
        gw.pp.coexpression(adata, method=method, kind="correlation")
        ours = gw.get.network(adata).to_numpy()
        np.testing.assert_allclose(ours + np.eye(9), expected, atol=1e-12)
    backed.file.close()


def test_streaming_keeps_its_digits_when_the_first_rows_are_unlike_the_rest(monkeypatch):
    values = 1e6 + np.random.default_rng(0).normal(size=(9000, 5))
    values[:2048] += [50, -50, 0, 0, 5]
    adata = ad.AnnData(values, obs={"arm": ["a"] * 2047 + ["b"] * 6953})  # one row in b's first
    monkeypatch.setattr("genewire.core.expression._BLOCK_ENTRIES", 1)
    gw.pp.coexpression(adata, "arm", kind="correlation")
    ours = gw.get.network(adata, "b").to_numpy() + np.eye(5)
    np.testing.assert_allclose(ours, np.corrcoef(values[2047:].T), atol=1e-10)


def test_ranks_that_cannot_fit_are_refused(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 10**7)
    with pytest.raises(TooLargeError, match="pearson"):
        correlations(np.ones((10**5, 20)), "spearman")


@pytest.mark.parametrize("n_genes", [30, 60])
def test_a_constant_gene_has_no_edges(modular, n_genes):
    modular.X[50:, 3] = 0.1
    adata = modular[:, :n_genes].copy()
    with pytest.warns(GenewireWarning, match="constant in group 'stim'.*'g3'"):
        gw.pp.coexpression(adata, "condition", kind="signed", power=2, tom=True)
    weights = gw.get.network(adata, "stim").to_numpy()
    assert np.isfinite(weights).all()
    assert np.flatnonzero(~weights.any(axis=0)).tolist() == [3]


def test_bad_input_is_refused(modular):
    with pytest.raises(InputError, match="minimum is 4"):
        gw.pp.coexpression(modular[47:], "condition")
    with pytest.raises(InputError, match="raw counts"):
        gw.pp.coexpression(ad.AnnData(abs(modular.X).round()))
    modular.X[0, 5] = -np.inf
    with pytest.raises(InputError, match=r"infinite.*'g5'"):
        gw.pp.coexpression(modular)


def test_views_and_mudata(modular):
    view, mdata = modular[::-1, ::-1], mudata_of(rna=modular.copy())
    gw.pp.coexpression(view, "condition", power=2)
    gw.pp.coexpression(mdata, "condition", power=2, mod="rna")
    assert "network" not in modular.uns
    expected = gw.get.network(mdata, "stim", mod="rna").to_numpy()[::-1, ::-1]
    np.testing.assert_allclose(gw.get.network(view, "stim").to_numpy(), expected, atol=1e-12)


def test_overlap_in_large_tiles(modular, monkeypatch):
    monkeypatch.setattr("genewire.core.coexpression.adjacency.TILE", 2)
    gw.pp.coexpression(modular, power=2, tom=True)
    a = np.corrcoef(modular.X.T) ** 2 - np.eye(60)
    expected = (a @ a + a) / (np.minimum.outer(a.sum(0), a.sum(0)) + 1 - a) * (1 - np.eye(60))
    np.testing.assert_allclose(gw.get.network(modular).to_numpy(), expected, atol=1e-6)
