import gzip
from io import BytesIO

import anndata as ad
import mudata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import mmwrite

import genewire as gw
from genewire import store
from genewire.io._on_disk import write_result

GENES = ["HLA-A", "7SK", "NA", "1-Mar", "007"]
COUNTS = pd.DataFrame(np.arange(20).reshape(5, 4), GENES, ["s-1", "2b", "s3", "s4"])
SHEET = "Study 4\ncondition;Sample;donor;age\nb;s4;02;1,5\na;s-1;01;40\nb;2b;01;NA\na;s3;02;7\n"


def save(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        COUNTS.to_csv(),
        "\ufeffCounts\r\n\r\n" + COUNTS.to_csv(sep=";", index_label="Gene", lineterminator="\r\n"),
        COUNTS.to_csv(sep=" ", index_label=False, quoting=2),
        COUNTS.set_axis(["s.1", "X2b", "s3", "s4"], axis=1).to_csv(index_label=False),
        COUNTS.T.to_csv(),
        COUNTS.to_csv(index_label=False).replace("s4", "s4,"),
        COUNTS.rename(columns=str.upper).to_csv() + "Total,40,45,50,55\n",
        "# Program:featureCounts\n" + COUNTS.assign(Chr="1;1", Length=9).to_csv(sep="\t"),
        COUNTS.to_csv() + "__no_feature,9,9,9,9\n",
    ],
)
def test_a_table_and_its_sheet(tmp_path, text):
    adata = gw.read_expression(save(tmp_path, "x.txt", text), save(tmp_path, "s.csv", SHEET))
    assert list(adata.var_names) == GENES
    np.testing.assert_array_equal(adata.X, COUNTS.T)
    assert adata.obs["condition"].tolist() == list("abab")
    assert adata.obs["donor"].tolist() == ["01", "01", "02", "02"]
    np.testing.assert_array_equal(adata.obs["age"], [40, np.nan, 7, 1.5])


def test_samples_that_the_sheet_lacks_are_counted(tmp_path):
    table = save(tmp_path, "x.csv", COUNTS.assign(s5=1, symbol="x").to_csv())
    with pytest.warns(gw.GenewireWarning, match="1 samples are not in .* 's5'"):
        adata = gw.read_expression(table, save(tmp_path, "s.csv", SHEET))
    assert (adata.n_obs, list(adata.var)) == (4, ["symbol"])


def numbered(tmp_path, sheet, genes=GENES, samples=range(1, 5), turned=False):
    table = pd.DataFrame(np.arange(4 * len(genes)).reshape(-1, 4), genes, samples)
    text = (table.T if turned else table).to_csv()
    return gw.read_expression(save(tmp_path, "x.csv", text), save(tmp_path, "s.csv", sheet))


@pytest.mark.filterwarnings("ignore:.*name no sample")
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("genes", [GENES, range(1, 31)])
@pytest.mark.parametrize(
    "sheet",
    [
        ",mouse,group\n1,1,a\n2,3,a\n3,2,b\n4,4,b\n",
        "mouse,group\n4,1,a\n2,3,a\n3,2,b\n1,4,b\n",
        "No,Sample ID,group\n1,1,a\n2,3,a\n3,2,b\n4,4,b\n5,9,b\n",
        ",replicate,group\n1,1,a\n3,2,a\n2,1,b\n4,2,b\n",
    ],
)
def test_numbered_samples_are_not_matched_on_row_numbers(tmp_path, sheet, genes, turned):
    adata = numbered(tmp_path, sheet, genes, turned=turned)
    assert adata.obs["group"].to_dict() == {"1": "a", "2": "b", "3": "a", "4": "b"}


@pytest.mark.parametrize("n_genes", [6, 300])
def test_numbered_genes_are_not_samples(tmp_path, n_genes):
    sheet = pd.DataFrame({"id": [f"S{at}" for at in range(9)]}, range(1, 10)).to_csv()
    with pytest.warns(gw.GenewireWarning, match="5 rows .* name no sample"):
        adata = numbered(tmp_path, sheet, range(1, n_genes + 1), ["S0", "S1", "S2", "S3"])
    assert adata.shape == (4, n_genes)


@pytest.mark.parametrize(
    ("sheet", "genes", "message"),
    [
        ("run,mouse\n1,1\n2,3\n3,2\n4,4\n", GENES, "Two columns.*'run'.*'mouse'"),
        (",mouse\n1,1\n2,3\n3,2\n4,7\n", GENES, "Two columns.*without a heading.*'mouse'"),
        (",sample\n1,01\n2,03\n3,02\n4,04\n", GENES, "Two columns.*'sample'"),
        ("sample,group\n1,a\n2,a\n3,b\n4,b\n", range(1, 6), "its rows or its columns"),
        (",sample\n5,A\n6,B\n7,C\n8,D\n", range(1, 31), "its rows or its columns"),
    ],
)
def test_ambiguous_numbers_are_refused(tmp_path, sheet, genes, message):
    with pytest.raises(gw.InputError, match=message):
        numbered(tmp_path, sheet, genes)


def test_missing_values_stay_missing(tmp_path):
    adata = gw.read_expression(save(tmp_path, "x.csv", ",a,b,c\ng,1.5,NA,2\nh,,3,\n"))
    np.testing.assert_array_equal(adata.X.T, [[1.5, np.nan, 2], [np.nan, 3, np.nan]])


@pytest.mark.parametrize(
    ("table", "sheet", "message"),
    [
        (COUNTS.rename(index={"NA": "1-Mar"}).to_csv(), SHEET, "duplicate names: '1-Mar'"),
        (COUNTS.to_csv()[:-4], SHEET, "line 6: 4 fields"),
        (COUNTS.to_csv().replace(",9,", ",nine,"), SHEET, "line 4: 'nine'"),
        (COUNTS.to_csv(index=False), SHEET, "genes' names"),
        (COUNTS.to_csv(), "id,group\nx,a\ny,b\n", "No column"),
        (COUNTS.to_csv(), "id,group,\ns3,a,good\ns4,b,poor\n", "line 1: the last column has no"),
        (COUNTS.assign(**{"": 1}).to_csv(index_label="gene"), SHEET, "line 1: the last column"),
        (COUNTS.to_csv(), SHEET + "b;s3;02;7\n", "duplicate names: 's3'"),
        (COUNTS.to_csv(sep="\t").replace("19", "2.500"), SHEET, "decimal or a thousand"),
        (COUNTS.to_csv(sep=";").replace("19", "1.019"), SHEET, "decimal or a thousand"),
    ],
)
def test_refusals(tmp_path, table, sheet, message):
    with pytest.raises(gw.InputError, match=message):
        gw.read_expression(save(tmp_path, "x.csv", table), save(tmp_path, "s.csv", sheet))


@pytest.mark.parametrize(("prefix", "ending"), [("", ".gz"), ("GSM1_", "")])
def test_a_10x_folder(tmp_path, prefix, ending):
    mmwrite(matrix := BytesIO(), sparse.coo_array(COUNTS.to_numpy()))
    files = {
        "matrix.mtx": matrix.getvalue(),
        "features.tsv": "".join(f"E{g}\t{g}\tGene Expression\n" for g in GENES).encode(),
        "barcodes.tsv": "\n".join(COUNTS.columns).encode(),
    }
    (folder := tmp_path / "10x").mkdir()
    for name, content in files.items():
        (folder / f"{prefix}{name}{ending}").write_bytes(
            gzip.compress(content) if ending else content
        )
    adata = gw.read_expression(folder, save(tmp_path, "s.csv", SHEET))
    assert (list(adata.var_names), list(adata.obs["condition"])) == (GENES, list("abab"))
    np.testing.assert_array_equal(adata.X.toarray(), COUNTS.T)


@pytest.mark.filterwarnings(
    "ignore::UserWarning", "ignore::FutureWarning", "ignore::DeprecationWarning"
)
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("x.h5ad", np.asarray),
        ("x.h5ad", sparse.csr_matrix),
        ("x.h5ad", sparse.csc_matrix),
        ("x.zarr", np.asarray),
        ("x.h5mu", sparse.csr_matrix),
        ("multi.zarr", sparse.csr_matrix),
    ],
)
def test_large_stores_stay_on_disk_and_give_one_result(modular, tmp_path, monkeypatch, name, form):
    modular.X = form(modular.X)
    modular.layers["other"] = modular.X.copy()
    modular.raw = modular
    container = modular if name in ("x.h5ad", "x.zarr") else mudata.MuData({"rna": modular})
    container.obs["arm"] = modular.obs["condition"]
    getattr(container, f"write_{name[-4:]}")(tmp_path / name)
    small = gw.read_expression(tmp_path / name)
    monkeypatch.setattr("genewire.io._on_disk._LARGE_BYTES", 1000)
    large = gw.read_expression(tmp_path / name)
    for opened, held in ((small, True), (large, form is sparse.csc_matrix)):
        adata = store.Dataset(opened).adata
        for matrix in (adata.X, adata.layers["other"]):
            assert (isinstance(matrix, np.ndarray) or sparse.issparse(matrix)) == held
        gw.pp.coexpression(opened, "arm", power=2, layer="other")
        gw.pp.coexpression(opened, "arm", power=2)
    write_result(store.Dataset(large).adata, tmp_path / "result.h5ad")
    found, expected = (
        gw.get.network(x, "stim") for x in (ad.read_h5ad(tmp_path / "result.h5ad"), small)
    )
    np.testing.assert_array_equal(found.to_numpy(), expected.to_numpy())
