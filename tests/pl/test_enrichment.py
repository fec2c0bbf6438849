import anndata as ad
import numpy as np
import pandas as pd
import pytest

import genewire as gw

GENES = np.array([f"g{at}" for at in range(200)])
SETS = {"cost $\\x$": GENES[:20], "long " * 20: GENES[15:45], "other": GENES[100:150]}


@pytest.fixture
def adata():
    adata = ad.AnnData(var=pd.DataFrame({"wide": np.arange(200) < 30}, index=GENES))
    adata.var["narrow"] = np.arange(200) < 12
    gw.tl.enrich(adata, SETS, key="wide")
    gw.tl.enrich(adata, SETS, key="narrow", key_added="second")
    return adata


def test_dots_show_the_table_and_shared_sets_are_bold(adata):
    ax = gw.pl.enrichment(adata, shared_with="second")
    ax.figure.canvas.draw()
    table, dots = gw.get.table(adata, "enrich")[:2], ax.collections[0]
    np.testing.assert_allclose(dots.get_offsets()[:, 0], table["score"])
    np.testing.assert_allclose(dots.get_array(), -np.log10(table["padj"]))
    assert ax.get_xlim()[0] <= 0
    assert dots.get_sizes()[0] > dots.get_sizes()[1]
    assert [label.get_fontweight() for label in ax.get_yticklabels()] == ["bold", "normal"]
    assert ax.get_yticklabels()[1].get_text().endswith("…")


def test_the_title_counts_what_is_not_shown(adata):
    assert gw.pl.enrichment(adata, n_sets=1).get_title().endswith("1 of 2")
    ax = gw.pl.enrichment(adata, fdr=0)
    assert not ax.collections
    assert ax.get_title().endswith(": 0")


def test_several_clusters_need_a_choice(adata):
    adata.var["half"] = np.repeat(["a", "b"], 100)
    gw.tl.enrich(adata, SETS, key="half")
    with pytest.raises(gw.InputError, match="comparison="):
        gw.pl.enrichment(adata)
    labels = gw.pl.enrichment(adata, comparison="b").get_yticklabels()
    assert [label.get_text() for label in labels] == ["other"]
