import numpy as np
import pytest

import genewire as gw


@pytest.fixture(scope="module")
def tested():
    adata = gw.datasets.simulate_counts(100, n_rewired=6)
    gw.tl.rewiring(adata, "condition", sample_key="donor")
    return adata


def test_rewiring_draws_every_gene_and_names_the_top_one(tested):
    ax = gw.pl.rewiring(tested)
    assert sum(len(points.get_offsets()) for points in ax.collections) == 100
    assert gw.get.ranking(tested, "rewiring").index[0] in [text.get_text() for text in ax.texts]


def test_partners_are_those_of_the_ranking(tested):
    top = gw.get.ranking(tested, "rewiring").iloc[0]
    ax = gw.pl.partners(tested)
    assert [label.get_text() for label in ax.get_yticklabels()][:5] == top["partners"].split(", ")
    assert [text.get_text() for text in ax.get_legend().texts] == ["ctrl", "stim"]
    with pytest.raises(gw.InputError, match="was not tested"):
        gw.pl.partners(tested, "absent")


def test_qq_shows_the_stored_p_values(tested):
    heights = gw.pl.qq(tested).collections[-1].get_offsets()[:, 1]
    np.testing.assert_allclose(0.1**heights, gw.get.ranking(tested, "rewiring")["pval"])
