import anndata as ad
import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.core.errors import GenewireWarning, InputError
from tests.support import round_trip


def edges(matrix, sources, targets):
    rows, cols = np.nonzero(matrix)
    ends = {"source": np.array(sources)[rows], "target": np.array(targets)[cols]}
    return pd.DataFrame(ends | {"weight": matrix[rows, cols]})


@pytest.fixture
def motif(modular):
    prior = np.random.default_rng(0).random((6, 60)) < 0.3
    prior[np.arange(60) % 6, np.arange(60)] = True
    return edges(prior * 1.0, modular.var_names[:6], modular.var_names)


def weights(adata, group=None):
    return gw.get.network(adata, group).bipartite()


def plain_panda(w, p, c, tolerance):
    def normalised(x):
        overall = (x - x.mean()) / x.std(ddof=1)
        with np.errstate(invalid="ignore"):
            both = [(x - x.mean(k, keepdims=True)) / x.std(k, keepdims=True) for k in (0, 1)]
        return sum(np.where(np.isnan(z), overall, z) for z in both) / np.sqrt(2)

    def tanimoto(x, y):
        return x @ y / np.sqrt((x**2).sum(1)[:, None] + (y**2).sum(0) - abs(x @ y))

    def fixed(q, step):
        np.fill_diagonal(q, np.nan)
        np.fill_diagonal(q, len(q) * np.exp(0.2 * step) * np.nanstd(q, axis=1))
        return q

    w, p, c = map(normalised, (w, p, c))
    for step in range(200):
        move = (tanimoto(p, w) + tanimoto(w, c)) / 2 - w
        w = w + 0.1 * move
        if abs(move).mean() <= tolerance:
            return w
        p = 0.9 * p + 0.1 * fixed(tanimoto(w, w.T), step)
        c = 0.9 * c + 0.1 * fixed(tanimoto(w.T, w), step)
    raise AssertionError


@pytest.mark.filterwarnings("ignore:.*have no motif")
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_equals_the_matlab_original(reference_data, dtype):
    folder = reference_data / "panda_toy"
    expression, expected = (
        pd.read_csv(folder / f"{name}.tsv.gz", sep="\t", index_col=0)
        for name in ("expression", "expected_matlab")
    )
    adata = ad.AnnData(expression.T)
    gw.pp.panda(adata, motif=folder / "motif.tsv.gz", ppi=folder / "ppi.tsv.gz", dtype=dtype)
    error = abs(weights(adata).loc[expected.index, expected.columns] - expected).to_numpy().max()
    assert error < (1e-10 if dtype == "float64" else 1e-3 * abs(expected).to_numpy().max())


def test_equals_the_plain_formula_with_signs_gaps_and_constant_genes():
    rng = np.random.default_rng(0)
    adata = ad.AnnData(rng.normal(size=(20, 530)))
    adata.X[:, 7] = 1.5
    prior = rng.choice([0, 0, 1, -1, 0.5], (5, 530))
    prior[:, 3] = 0
    c = adata.to_df().corr().fillna(0).to_numpy(copy=True)
    np.fill_diagonal(c, 1)
    motif = edges(prior, list("ABCDE"), adata.var_names)
    with pytest.warns(GenewireWarning, match="have no motif|constant"):
        gw.pp.panda(adata, motif=motif, dtype="float64", tolerance=0.01)
    np.testing.assert_allclose(weights(adata), plain_panda(prior, np.eye(5), c, 0.01), atol=1e-10)
    assert adata.uns["network"]["info"]["genes_without_motif"] == (~prior.any(axis=0)).sum()


def test_order_symbols_and_storage_change_nothing(modular, motif, tmp_path):
    turned = modular[:, ::-1].copy()
    turned.var["symbol"] = turned.var_names
    turned.var_names = "id_" + turned.var_names
    gw.pp.panda(modular, "condition", motif=motif)
    gw.pp.panda(turned, "condition", motif=motif[::-1], gene_symbols="symbol")
    w = weights(round_trip(modular, tmp_path), "stim").to_numpy()
    np.testing.assert_array_equal(weights(turned, "stim").to_numpy()[:, ::-1], w)
    np.testing.assert_allclose(gw.get.network(modular, "stim").to_numpy(), w.T @ w, atol=1e-4)
    gw.pp.transform(modular, project="sources", key_added="tfs")
    tfs = gw.get.network(modular, "stim", key="tfs").to_numpy()
    np.testing.assert_allclose(tfs, w @ w.T, atol=1e-3)


def test_shared_genes_only(modular, motif):
    gw.pp.panda(modular, motif=motif[motif["target"] != "g5"], genes="shared")
    assert weights(modular).columns.tolist() == modular.var_names.drop("g5").tolist()


def test_bad_input_is_refused(modular, motif):
    everything = edges(np.ones((3, 60)), list("ABC"), modular.var_names)
    for message, options in {
        "did not converge": {"max_steps": 3},
        "prior that varies": {"motif": everything},
        "Check the species": {"motif": motif.assign(target=motif["target"].str.upper())},
        "more than one weight": {"motif": pd.concat([motif, motif[:1].assign(weight=2)])},
        "finite weight": {"motif": motif.assign(weight=np.nan)},
        "Rename the weights": {"motif": motif.rename(columns={"weight": "mor"})},
        "Name the proteins": {"ppi": pd.DataFrame({"source": ["x"], "target": ["y"]})},
    }.items():
        with pytest.raises(InputError, match=message):
            gw.pp.panda(modular, **{"motif": motif} | options)
    assert not modular.uns
