import numpy as np
import pytest

import genewire as gw
from genewire.core.errors import InputError


@pytest.fixture(scope="module")
def adata():
    adata = gw.datasets.random_graph("npso", 150, 0.06, n_communities=3, temperature=0.5)
    adata.var["label"] = adata.var["community"].cat.rename_categories(["$a^$", "_b", "c"])
    adata.var["seed"] = np.arange(150.0)
    gw.tl.spectral_embedding(adata)
    gw.tl.graphlet_distance(adata)
    for operator in ("G0", "G4"):
        gw.tl.spectral_clustering(adata, operator=operator, n_runs=2, key_added=operator)
        gw.tl.diffusion(adata, "seed", operator=operator, key_added=f"heat_{operator}")
    gw.tl.compare_clusterings(adata, "community", n_permutations=3)
    gw.tl.compare_diffusions(adata, adata.var_names[100:], n_top=20)
    return adata


def test_embedding_draws_each_category_at_its_coordinates(adata):
    ax = gw.pl.spectral_embedding(adata, color="label")
    ax.figure.canvas.draw()
    names = [text.get_text().replace("\\", "") for text in ax.get_legend().get_texts()]
    assert sorted(names) == ["$a^$", "_b", "c"]
    for name, dots in zip(names, ax.collections[::-1], strict=True):
        expected = adata.varm["spectral_embedding_coordinates"][adata.var["label"] == name]
        np.testing.assert_array_equal(dots.get_offsets(), expected)
    dots = gw.pl.spectral_embedding(adata, color="seed").collections[-1]
    np.testing.assert_array_equal(dots.get_array(), adata.var["seed"])


@pytest.mark.parametrize(
    ("key", "measure"),
    [("compare_clusterings", "share_enriched"), ("compare_diffusions", "pr_auc")],
)
def test_bars_and_heat_map_show_the_tables(adata, key, measure):
    bars = gw.pl.operator_summary(adata, key=key).patches
    assert [bar.get_height() for bar in bars] == gw.get.table(adata, key)[measure].tolist()
    image = gw.pl.operator_overlap(adata, key=key).images[0].get_array()
    assert image.ravel().tolist() == gw.get.table(adata, key, name="overlap")["jaccard"].tolist()


@pytest.mark.parametrize(
    ("key", "what"), [("compare_clusterings", "enriched terms"), ("compare_diffusions", "top 20")]
)
def test_the_title_says_what_overlaps(adata, key, what):
    assert gw.pl.operator_overlap(adata, key=key).get_title().endswith(f"overlap of the {what}")


def test_correlation_matrix(adata):
    image = gw.pl.graphlet_correlations(adata).images[0].get_array()
    stored = gw.get.table(adata, "graphlet_distance", name="correlations").iloc[:, 2:]
    np.testing.assert_array_equal(image, stored)
    with pytest.raises(InputError, match=r"not of tl\.graphlet_distance"):
        gw.pl.graphlet_correlations(adata, key="G0")
