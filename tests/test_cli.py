import subprocess
import sys

import anndata as ad
import mudata
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import genewire as gw
from genewire.cli import main

QUICK = ["--groupby", "condition", "--independent-rows", "--no-counts", "--n-permutations", "99"]


@pytest.fixture
def genewire(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, words, catch_exceptions=False)


@pytest.fixture
def files(tmp_path, modular):
    modular.write_h5ad(tmp_path / "data.h5ad")
    for group, rows in modular.to_df().groupby(modular.obs["condition"], observed=True):
        rows.corr().to_csv(tmp_path / f"{group}.csv")
    sets = modular.var.groupby("module").groups
    lines = ["\t".join([f"module {name}", "", *genes]) for name, genes in sets.items()]
    (tmp_path / "sets.gmt").write_text("\n".join(lines))


def ranking(folder="out"):
    return pd.read_csv(f"{folder}/ranking.tsv", sep="\t")


def test_help_imports_nothing_heavy():
    script = "import sys, genewire.cli; print({'scipy', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "method", ["node2vec2rank", "iherd", "degree_difference", "edge_difference"]
)
def test_rank_equals_the_library(genewire, files, method):
    done = genewire(
        "rank", "ctrl.csv", "new=stim.csv", "--method", method, "--absolute", "-o", "out"
    )
    assert done.exit_code == 0, done.output
    adata = gw.read_networks({"ctrl": "ctrl.csv", "new": "stim.csv"})
    gw.pp.transform(adata, absolute=True)
    getattr(gw.tl, method)(adata)
    expected = gw.get.ranking(adata, method)
    assert list(ranking())[:4] == ["gene", "comparison", "score", "rank"]
    assert set(ranking()["comparison"]) == {"new vs ctrl"}
    assert ranking()["gene"].tolist() == expected.index.tolist()
    stored = gw.get.ranking(ad.read_h5ad("out/result.h5ad"), method)
    np.testing.assert_array_equal(stored["score"], expected["score"])


@pytest.mark.filterwarnings(
    "ignore::UserWarning", "ignore::FutureWarning", "ignore::DeprecationWarning"
)
@pytest.mark.parametrize("on_disk", [False, True])
def test_run_uses_and_keeps_the_columns_of_a_mudata(genewire, files, modular, monkeypatch, on_disk):
    rna = ad.AnnData(modular.X, modular.obs[[]], modular.var[[]].rename(index=str.upper))
    mdata = mudata.MuData({"tags": rna[::-1, :2].copy(), "rna": rna})
    mdata.obs["condition"] = modular.obs["condition"]
    mdata.var["symbol"] = ["CD3", "CD4", *modular.var_names]
    mdata.write("data.h5mu")
    if on_disk:
        monkeypatch.setattr("genewire.io._on_disk._LARGE_BYTES", 1000)
    sets = ["--gene-sets", "sets.gmt", "--gene-symbols", "symbol"]
    done = genewire("run", "data.h5mu", "--mod", "rna", *QUICK, *sets, "-o", "out")
    assert done.exit_code == 0, done.output
    result = ad.read_h5ad("out/result.h5ad")
    assert result.obs["condition"].tolist() == modular.obs["condition"].tolist()
    assert result.var["symbol"].tolist() == modular.var_names.tolist()
    assert ranking()["gene"][0] == "G0"


def test_run_finds_the_rewired_gene_from_h5ad_or_a_table(genewire, files, modular):
    done = genewire("run", "data.h5ad", *QUICK, "--gene-sets", "sets.gmt", "-o", "out")
    assert done.exit_code == 0, done.output
    assert ranking()["gene"][0] == "g0"
    called = ranking().query("padj < 0.05")["gene"]
    assert f"5%: {', '.join(called)}." in done.output
    assert "Note: Rows were taken to be independent" in done.output
    assert len(pd.read_csv("out/enrichment.tsv", sep="\t")) == 3
    modular.to_df().T.to_csv("table.csv", sep=";", decimal=",")
    modular.obs.to_csv("sheet.csv")
    genewire("run", "table.csv", "--sample-sheet", "sheet.csv", *QUICK, "-o", "table")
    pd.testing.assert_frame_equal(ranking("table"), ranking())


def test_a_result_is_replaced_only_when_asked(genewire, files, tmp_path):
    genewire("rank", "ctrl.csv", "stim.csv", "--gene-sets", "sets.gmt", "-o", "out")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    for words in (["rank", "absent.csv", "ctrl.csv"], ["demo"]):
        refused = genewire(*words, "-o", "out")
        assert (refused.exit_code, "pass --overwrite." in refused.output) == (1, True)
    assert (
        "is an input"
        in genewire("run", "out/result.h5ad", *QUICK, "-o", "out", "--overwrite").output
    )
    assert {path: path.read_bytes() for path in before} == before
    genewire("rank", "stim.csv", "ctrl.csv", "-o", "out", "--overwrite")
    assert set(ranking()["comparison"]) == {"ctrl vs stim"}
    assert not (tmp_path / "out/enrichment.tsv").exists()


def test_gene_sets_too_small_to_test_do_not_cost_the_ranking(genewire, files, tmp_path):
    (tmp_path / "small.gmt").write_text("few\t\tg1\tg2\tg3")
    done = genewire("rank", "ctrl.csv", "stim.csv", "--gene-sets", "small.gmt", "-o", "out")
    assert (done.exit_code, "no gene set was tested" in done.output) == (1, True)
    assert ranking()["gene"][0] == "g0"


def test_a_mistyped_column_of_symbols_stops_before_the_test(genewire, files, monkeypatch):
    monkeypatch.setattr(gw.tl, "rewiring", None)
    done = genewire("run", "data.h5ad", *QUICK, "--gene-symbols", "symbl", "-o", "out")
    assert "no column 'symbl'" in done.output


def test_the_demo_runs_twice(genewire):
    assert [genewire("demo").exit_code for _ in range(2)] == [0, 0]
    assert ranking("genewire-demo")["pval"].between(0, 1, inclusive="right").all()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "data.h5ad", "--groupby", "condition"], "--independent-rows"),
        (["run", "data.h5ad", "--groupby", "arm", "--independent-rows"], "no column 'arm'"),
        (["run", "absent.h5ad", *QUICK], "no file 'absent.h5ad'"),
        (["run", "data.h5ad", *QUICK, "--gene-sets", "ctrl.csv"], "no gene sets"),
        (["rank", "ctrl.csv"], "at least two"),
        (["rank", "ctrl.csv", "stim.csv", "--method", "best"], "not one of"),
        (["rank", "ctrl.csv", "stim.csv", "--reference", "x"], "'ctrl', 'stim'"),
    ],
)
def test_errors_are_one_line(genewire, files, tmp_path, words, message):
    failed = genewire(*words, "-o", "out")
    (line,) = failed.output.splitlines()
    assert (failed.exit_code > 0, line.startswith("Error: "), message in line) == (True,) * 3, line
    assert not (tmp_path / "out").exists()


def test_warnings_are_plain_lines(genewire, tmp_path):
    (tmp_path / "a.tsv").write_text("A\tB\nB\tC\nC\tD\n")
    (tmp_path / "b.tsv").write_text("A\tB\nB\tC\n")
    done = genewire("rank", "a.tsv", "b.tsv", "--method", "degree_difference", "-o", "out")
    line = done.output.splitlines()[0]
    assert line.startswith("Warning: Some of the 4 nodes")
    assert line.endswith("--join 'inner'.")
