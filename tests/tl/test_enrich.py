import anndata as ad
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genewire as gw
from genewire import store
from tests.support import round_trip

GENES = pd.Index([f"g{at:03}" for at in range(300)])
SETS = {
    "top $1$/a b": GENES[:20].tolist(),
    "middle": GENES[100:130].tolist(),
    "bottom": GENES[280:].tolist(),
    "tiny": GENES[:3].tolist(),
    "half absent": [*GENES[140:150], *(f"x{at}" for at in range(10))],
}
FALLING = np.linspace(3, 0, 300)


def ranked(scores=FALLING, arrays=None, **others):
    adata = ad.AnnData(var=pd.DataFrame(index=GENES))
    columns = {"b vs a": {"score": scores}, **others}
    result = store.Result("tl.test", GENES, columns=columns, arrays=arrays or {})
    result.tables["design"] = pd.DataFrame({"comparison": ["b vs a"], "n_genes": len(GENES)})
    store.save(store.Dataset(adata), "rewiring", result)
    return adata


def enriched(adata, sets=SETS, **options):
    gw.tl.enrich(adata, sets, **options)
    return gw.get.table(adata, "enrich", mod=options.get("mod"))


@pytest.mark.parametrize("method", ["gsea", "ora", "ulm", "mlm", "zscore", "waggr", "viper"])
def test_only_the_top_of_a_ranking_counts(method, caplog):
    table = enriched(ranked(), method=method).set_index("gene_set")
    assert table["padj"].idxmin() == "top $1$/a b"
    assert table["padj"].min() < 1e-5
    assert table["leading"].iloc[0].startswith("g000;g001;")
    assert table.loc["bottom", "pval"] > 0.99
    assert table.loc["half absent", "size"] == 10
    assert "tiny" not in table.index
    assert table["question"].str.contains("ranks high").all()
    assert "only asks whether a set ranks high" in caplog.text


@pytest.mark.parametrize("method", ["gsea", "ora", "ulm"])
def test_tied_scores_call_nothing(method):
    table = enriched(ranked(np.zeros(300)), method=method)
    assert (table["pval"] == 1).all()
    assert (table["leading"] == "").all()


@pytest.mark.parametrize("method", ["gsea", "ora", "ulm", "viper"])
def test_gene_order_and_names_do_not_break_ties(method):
    adata = ranked(np.round(FALLING))
    expected = enriched(adata, method=method)
    view = adata[:, np.random.default_rng(0).permutation(300)]
    pd.testing.assert_frame_equal(enriched(view, method=method), expected)
    same_run = {"early": GENES[:10].tolist(), "late": GENES[40:50].tolist()}
    first, second = enriched(adata, same_run, method=method)["pval"]
    assert first == pytest.approx(second, rel=1e-4)


def test_permutations_excuse_a_set_that_moves_together_by_noise(caplog):
    rng = np.random.default_rng(0)
    null = rng.normal(size=(300, 400)).astype(np.float32)
    null[100:130] = rng.normal(size=400)
    scores = rng.normal(size=300)
    scores[:20] += 2
    scores[100:130] = 1
    adata = ranked(scores, {"b vs a": {"null": null}})
    table = enriched(adata)
    assert table.loc[table["padj"] < 0.05, "gene_set"].tolist() == ["top $1$/a b"]
    assert table["leading"][0].split(";")[0] == GENES[scores[:20].argmax()]
    assert table["question"].str.contains("permuted labels").all()
    assert "ranks high" not in caplog.text
    pd.testing.assert_frame_equal(enriched(adata[:, ::-1]), table)
    assert enriched(adata, method="gsea").set_index("gene_set").loc["middle", "padj"] < 0.05


def test_each_comparison_has_its_own_background_and_correction():
    partial = {"score": np.where(np.arange(300) < 200, FALLING, np.nan)}
    partial["constant"] = np.arange(300) >= 150
    table = enriched(ranked(**{"c vs a": partial}), method="ora")
    assert table["comparison"].tolist() == ["b vs a"] * 4 + ["c vs a"] * 3
    best = [stats.hypergeom.sf(5, 300, 20, 6), stats.hypergeom.sf(2, 150, 20, 3)]
    np.testing.assert_allclose(table["pval"][[0, 4]], best)
    np.testing.assert_allclose(table["padj"][[0, 4]], np.multiply(best, [4, 3]))


def test_a_cluster_column_is_corrected_over_all_pairs():
    adata = ranked()
    labels = np.repeat(["G2/M", "1", "unassigned", None], [25, 100, 125, 50])
    adata.var["kind"] = pd.Categorical(labels, ["G2/M", "unused", "1", "unassigned"])
    table = enriched(adata, key="kind")
    assert table["comparison"].tolist() == ["G2/M"] * 3 + ["1"] * 3
    expected = [stats.hypergeom.sf(19, 250, 20, 25), stats.hypergeom.sf(24, 250, 30, 100)]
    np.testing.assert_allclose(table["pval"][[0, 3]], expected)
    np.testing.assert_allclose(table["padj"], stats.false_discovery_control(table["pval"]))
    assert table["leading"][3] == ";".join(GENES[100:125])
    annotated = enriched(adata, key="kind", background="annotated")
    np.testing.assert_allclose(annotated["pval"][0], stats.hypergeom.sf(19, 60, 20, 20))


def test_stored_modules_and_boolean_columns():
    adata = ranked()
    adata.var["hit"] = np.arange(300) < 20
    assert set(enriched(adata, key="hit")["comparison"]) == {"hit"}
    columns = {
        "ctrl": {"module": np.where(adata.var["hit"], "M1", "unassigned")},
        "stim": {"module": np.where(np.arange(300) < 280, "unassigned", "M1")},
    }
    store.save(store.Dataset(adata), "modules", store.Result("tl.modules", GENES, columns=columns))
    best = enriched(adata, key="modules").groupby("comparison")["gene_set"].first()
    assert best.to_dict() == {"ctrl: M1": "top $1$/a b", "stim: M1": "bottom"}


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")  # mudata's own
def test_symbols_and_mudata():
    import mudata

    adata = ranked()
    expected = enriched(adata)
    upper = {name: [gene.upper() for gene in genes] for name, genes in SETS.items()}
    with pytest.raises(gw.InputError, match="gene_symbols"):
        gw.tl.enrich(adata, upper)
    adata.var["symbol"] = GENES.str.upper()
    mdata = mudata.MuData({"rna": adata})
    table = enriched(mdata, upper, gene_symbols="symbol", mod="rna")
    pd.testing.assert_frame_equal(table, expected)


def test_probes_of_one_gene_are_one_hit():
    adata = ranked()
    adata.var["symbol"] = [*["A"] * 6, *GENES[6:290], *[None] * 5, *[""] * 5]
    adata.var["hit"] = np.arange(300) < 20
    sets = {"one hit": ["A", *GENES[100:109]], "most": GENES[6:200].tolist()}
    with pytest.warns(gw.GenewireWarning, match="5 rows are left out"):
        table = enriched(adata[:, ::-1], sets, key="hit", gene_symbols="symbol")
    row = table.set_index("gene_set").loc["one hit"]
    assert row["pval"] == pytest.approx(stats.hypergeom.sf(0, 295, 10, 15))
    assert row["leading"] == "g000"


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_round_trip(tmp_path, suffix):
    adata = ranked()
    expected = enriched(adata)
    table = gw.get.table(round_trip(adata, tmp_path, suffix), "enrich")
    pd.testing.assert_frame_equal(table, expected)


def test_the_seed_moves_the_score_but_not_the_p_value():
    first, again, other = (enriched(ranked(), rng=seed) for seed in (0, 0.0, 1))
    assert first["score"][0] == again["score"][0] != other["score"][0]
    assert first["pval"].equals(other["pval"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"key": "iherd"}, "neither a stored result"),
        ({"key": "rewiring_score"}, "fractions"),
        ({"key": "none"}, "no cluster to test"),
        ({"key": "none", "method": "gsea"}, "holds clusters"),
        ({"method": "permutation"}, "holds no permutations"),
        ({"method": "fisher"}, "method must be one of"),
        ({"min_size": 100}, "None of the 5 gene sets"),
    ],
)
def test_bad_input_is_named(options, message):
    adata = ranked()
    adata.var["none"] = "unassigned"
    with pytest.raises(gw.InputError, match=message):
        gw.tl.enrich(adata, SETS, **options)
    assert "enrich" not in adata.uns


def test_an_enrichment_of_a_replaced_ranking_is_not_passed_off_as_current(modular, tmp_path):
    gw.pp.coexpression(modular, "condition", power=2)
    gw.tl.node2vec2rank(modular)
    gw.tl.enrich(modular, "module", key="node2vec2rank", method="ora")
    gw.tl.node2vec2rank(modular)
    assert len(gw.get.table(modular[:, ::-1], "enrich")) == 3
    gw.tl.node2vec2rank(modular, dims=2)
    with pytest.warns(gw.GenewireWarning, match="describes an earlier 'node2vec2rank'"):
        gw.get.table(modular, "enrich")
    with pytest.warns(gw.GenewireWarning, match="Left out of this report: 'enrich'"):
        gw.report(modular, tmp_path / "report.html")
