import html
import json
import re
import subprocess
import sys
from pathlib import Path

import anndata as ad
import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import genewire as gw
from genewire.cli import main
from genewire.report import render
from genewire.report._methods import TOOLS
from genewire.report._tables import MAX_ROWS, text
from tests.support import mudata_of, round_trip


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def answer(page):
    return words(re.search(r'<section id="answer">(.*?)</section>', page, re.S)[1])


def tables(page):
    found = re.findall(r'class="table".*?<h4>(.*?)</h4>(.*?)</details>', page, re.S)
    rows = [re.search(r'application/json">(.*?)</script>', body) for _, body in found]
    return [(t, json.loads(r[1]) if r else []) for (t, _), r in zip(found, rows, strict=True)]


def first_card(page):
    card = re.search(r'<table class="card">(.*?)</table>', page, re.S)[1]
    rows = re.findall(r"<th>(.*?)</th><td[^>]*>(.*?)</td><td[^>]*>(.*?)</td>", card)
    return words(card).split()[0], {name: (float(a), float(b)) for name, a, b in rows}


def test_the_page_says_what_was_found(tested, tmp_path):
    gw.report(tested, tmp_path / "new" / "report.html")
    page = (tmp_path / "new" / "report.html").read_text(encoding="utf-8")
    ranking = gw.get.ranking(tested, "rewiring")
    assert re.search(
        rf"stim vs ctrl\. {(ranking['padj'] < 0.05).sum()} of the 60 .*5%: g0", answer(page)
    )
    assert "not a population" in answer(page)
    genes = dict(tables(page))["Genes"]
    assert [row[0] for row in genes] == ranking.index.tolist()
    np.testing.assert_allclose([float(row[4]) for row in genes], ranking["padj"], rtol=0.005)
    assert "Nothing was dropped" in page
    assert page.count("data:image/png") == 1
    assert not re.search(r"""(src|href)="(?!data:|#)|url\(|@import""", page)
    assert "thinned" not in page
    assert not plt.get_fignums()


@pytest.mark.parametrize("tool", ["rewiring", "edge_difference"])
def test_partners_are_the_plain_correlations(tested, tool):
    gw.pp.coexpression(tested, "condition", kind="correlation")
    gw.tl.edge_difference(tested)
    gene, partners = first_card(render(tested, keys=tool))
    ctrl, stim = (tested.to_df()[rows].corr()["g0"] for rows in (slice(50), slice(50, None)))
    assert (gene, len(partners)) == ("g0", 10)
    expected = [(ctrl[name], stim[name]) for name in partners]
    np.testing.assert_allclose(list(partners.values()), expected, atol=0.02)


def test_no_significant_gene_names_none(modular):
    modular.X[50:] = modular.X[:50]
    gw.tl.rewiring(modular, "condition", sample_key=None, counts=False, n_permutations=19)
    gw.pp.coexpression(modular, "condition", power=2)
    gw.tl.node2vec2rank(modular)
    page = render(modular)
    assert "None of the 60 genes" in answer(page)
    assert "All scores are tied" in answer(page)
    assert not re.search(r"\bg\d", answer(page))
    assert 'class="card"' not in page


def test_rankings_without_pvalues_say_so():
    adata = gw.datasets.myoblasts()[:, :80].copy()
    gw.pp.coexpression(adata, "hours", power=2)
    gw.tl.node2vec2rank(adata, strategy="sequential")
    gw.tl.enrich(adata, {"a": adata.var_names[:9], "b": adata.var_names[9:30]}, key="node2vec2rank")
    page = render(adata, keys="enrich")
    for label in ("24 vs 0", "48 vs 24", "72 vs 48"):
        top = gw.get.ranking(adata, "node2vec2rank", comparison=label).index[0]
        assert f"{label}. 80 genes are ranked, without p-values. At the top: {top}," in answer(page)
    assert "does not show that anything changed" in answer(page)
    assert "not whether it changed" in answer(page)
    assert ["Mandros" in page, "Langfelder" in page, "Duan" in page] == [True, True, False]


def test_directed_partners_keep_their_direction():
    before = np.eye(6, k=1)
    after = before.copy()
    after[2, 5], after[0, 2] = 3, 2
    adata = gw.from_networks({"a": before, "b": after}, nodes=list("uvwxyz"), directed=True)
    gw.tl.edge_difference(adata)
    assert first_card(render(adata)) == ("w", {"→ z": (0, 3), "← u": (0, 2)})


def test_skipped_subsets_and_removed_genes_are_in_the_answer(modular):
    modular.obs["type"] = ["rare", *["common"] * 98, "rare"]
    with pytest.warns(gw.GenewireWarning, match="Skipped"):
        gw.tl.rewiring(
            modular, "condition", sample_key=None, within="type", counts=False, n_permutations=19
        )
    assert "Could not be tested: rare: stim vs ctrl" in answer(render(modular))
    page = render(modular[:, 30:])
    assert "Genes were removed" in answer(page)
    assert "data:image/png" not in page


@pytest.mark.filterwarnings("ignore:PyDESeq2")
def test_a_subset_is_not_called_the_genes_tested(modular):
    modular.X = np.random.default_rng(0).poisson(50, modular.shape)
    gw.tl.deseq2(modular, "condition", sample_key=None)
    assert "of the 60 genes tested" in answer(render(modular))
    said = answer(render(modular[:, :20]))
    assert "of the 20 remaining genes" in said
    assert "Genes were removed" in said


def test_a_ranking_is_not_described_by_networks_built_after_it(modular, tmp_path):
    def page():
        gw.report(modular, tmp_path / "report.html", overwrite=True)
        return words((tmp_path / "report.html").read_text(encoding="utf-8"))

    gw.pp.coexpression(modular, "condition", power=2)
    gw.tl.edge_difference(modular)
    for power in (2, 6):
        gw.pp.coexpression(modular, "condition", power=power)
        found = page()
        assert ("made from earlier networks" in found) == (power == 6)
        assert ("Weights of the top genes" in found) == (power == 2)


def test_other_tools_show_their_tables(modular):
    sets = {f"set {k}": modular.var_names[20 * k : 20 * k + 8] for k in range(3)}
    gw.pp.coexpression(modular, "condition", power=2)
    assert "No result here tests" in answer(render(modular))
    gw.tl.modules(modular, min_size=10)
    gw.tl.enrich(modular, sets, key="modules")
    gw.tl.skeletons(modular, sets, groupby="condition")
    gw.tl.compare_skeletons(modular, sample_key=None, n_permutations=19)
    page = render(modular)
    assert " in : M" not in answer(page)
    # Each of 3 sets fills one of the 3 modules of both groups and of their consensus.
    assert "9 of the 27 pairs of gene set and cluster" in answer(page)
    assert "of the 3 gene sets tested" in answer(page)
    assert len(dict(tables(page))["Modules"]) == len(gw.get.table(modular, "modules"))


def test_a_long_table_is_cut_and_says_so(tested):
    sets = {f"s{k}": tested.var_names[k % 50 :][:6] for k in range(MAX_ROWS + 1)}
    gw.tl.enrich(tested, sets)
    page = render(tested)
    assert len(dict(tables(page))["Enrichment"]) == MAX_ROWS
    assert f"first {MAX_ROWS:,} of {MAX_ROWS + 1:,} rows" in page


def test_every_tool_has_a_heading():
    tools = {f"{name}.{verb}" for name in ("pp", "tl") for verb in getattr(gw, name).__all__}
    assert tools - set(TOOLS) == {"tl.embed_distances"}  # which stores nothing


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_an_object_read_back_gives_the_same_page(tested, tmp_path, suffix):
    assert render(round_trip(tested, tmp_path, suffix)) == render(tested)


def test_modalities_and_symbols(tested):
    protein = tested.copy()
    protein.var_names = [f"p{at}" for at in range(60)]
    tested.var["symbol"] = ["FIRST", *[None] * 59]
    both = mudata_of(rna=tested, protein=protein, empty=ad.AnnData(obs=tested.obs[[]]))
    said = answer(render(both, gene_symbols="symbol"))
    assert re.search(r"protein: rewiring .*5%: p0.* rna: rewiring .*5%: FIRST", said)
    assert "protein" not in render(both, mod="rna")


def test_a_damaged_result_is_named(tested):
    gw.pp.coexpression(tested, "condition", power=2)
    gw.tl.edge_difference(tested)
    del tested.var["rewiring_score"]
    with pytest.warns(gw.GenewireWarning, match="rewiring_score"):
        assert "Left out of this report: 'rewiring'" in answer(render(tested))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("old.html", {}, "overwrite=True"),
        ("data.h5ad", {"overwrite": True}, "must end in .html"),
        ("old.html", {"overwrite": True, "keys": "absent"}, "Stored: 'rewiring'"),
        ("old.html", {"overwrite": True, "gene_symbols": "absent"}, "gene_symbols"),
        ("old.html", {"overwrite": True, "fdr": 5}, "fdr must be"),
    ],
)
def test_refusals_leave_the_file(tested, tmp_path, name, options, message):
    (tmp_path / name).write_text("mine")
    with pytest.raises(gw.InputError, match=message):
        gw.report(tested, tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failed_write_leaves_the_file(tested, tmp_path, monkeypatch):
    def half(path, page, encoding):
        path.write_bytes(page[:99].encode(encoding))
        raise OSError(28, "No space left on device")

    (tmp_path / "old.html").write_text("mine")
    monkeypatch.setattr(Path, "write_text", half)
    with pytest.raises(gw.InputError, match="No space"):
        gw.report(tested, tmp_path / "old.html", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_no_results(modular):
    with pytest.raises(gw.InputError, match="no results"):
        render(modular)


def test_report_stays_the_function():
    code = "import genewire.report._page, genewire as gw; print(type(gw.report).__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "function"


@given(st.floats(allow_nan=False, min_value=-1e300, max_value=1e300, allow_subnormal=False))
def test_numbers_keep_three_digits(value):
    assert float(text(value)) == pytest.approx(value, rel=0.005, abs=0)


def test_the_command_line_reports_only_its_own_run(tested, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gw.tl.enrich(tested, {"an earlier set": tested.var_names[:9]})
    tested.write_h5ad("data.h5ad")
    for name, rows in (("a", slice(50)), ("b", slice(50, None))):
        tested.to_df()[rows].corr().to_csv(f"{name}.csv")
    run = "run data.h5ad --groupby condition --independent-rows --no-counts --n-permutations 99"
    for command, said in ((run, "5%: g0"), ("rank a.csv b.csv", "without p-values")):
        done = CliRunner().invoke(main, f"{command} -o out --overwrite", catch_exceptions=False)
        page = Path("out/report.html").read_text(encoding="utf-8")
        assert "report.html" in done.output
        assert said in answer(page)
        assert first_card(page)[0] == "g0"
        assert "an earlier set" not in page


def test_a_finding_leads_and_comparisons_without_one_share_a_sentence(modular):
    quiet = {name: modular.copy() for name in ("A", "B")}
    for seed, cells in enumerate(quiet.values()):
        cells.X = np.random.default_rng(seed).normal(size=cells.shape)
    adata = ad.concat(quiet | {"C": modular}, label="type", index_unique="-")
    gw.tl.rewiring(
        adata, "condition", sample_key=None, counts=False, within="type", n_permutations=99
    )
    page = render(adata)
    assert re.search(
        r"C: stim vs ctrl\. \d+ of the 60 .* The other 2 comparisons\. None of the 60 .*"
        r"\(stim vs ctrl in A; B\).* within each of these 3 comparisons",
        answer(page),
    )
    assert re.findall(r'"comparison" open>\s*<summary><h3>(.*?)<', page) == ["C: stim vs ctrl"]
