import numpy as np
import pytest

import genewire as gw
from genewire.core.errors import InputError


@pytest.fixture
def adata(modular):
    gw.pp.coexpression(modular, "condition", power=1)
    gw.tl.iherd(modular, n_runs=1)
    return modular


def test_distances_run_from_coarse_to_fine(adata):
    (line,) = gw.pl.iherd_distances(adata, "g0").lines
    assert gw.get.table(adata, "iherd")["level"].max() == 1  # coarsening stopped early
    expected = gw.get.ranking(adata, "iherd").loc["g0", ["distance1", "score"]]
    assert line.get_ydata().tolist() == expected.tolist()
    with pytest.raises(InputError, match="ranks no 'absent'"):
        gw.pl.iherd_distances(adata, "absent")


def test_alignment_brings_the_groups_together(adata):
    gw.tl.iherd(adata, n_runs=1, joint=False)
    gaps = []
    for aligned in False, True:
        before, after = gw.pl.iherd_alignment(adata, aligned=aligned).collections
        gaps.append(np.abs(before.get_offsets() - after.get_offsets()).mean())
    assert gaps[1] < gaps[0]


@pytest.mark.parametrize("value", ["n_nodes", "modularity"])
def test_levels_show_the_table(adata, value):
    heights = [bar.get_height() for bar in gw.pl.iherd_levels(adata, value=value).patches]
    assert heights == pytest.approx(gw.get.table(adata, "iherd")[value].tolist())


def test_circle_shows_the_largest_changes_in_correlation(adata):
    before, after = (np.abs(np.corrcoef(x.T))[0, 1:] for x in np.split(adata.X, 2))
    change = after - before
    (spokes,) = gw.pl.edge_circle(adata, "g0", n_genes=30).collections
    expected = np.sort(change[np.argsort(-np.abs(change))[:30]])
    np.testing.assert_allclose(spokes.get_array(), expected, atol=1e-5)


@pytest.mark.parametrize(("edges", "expected"), [("out", [0, 1]), ("in", [0, 0])])
def test_circle_follows_directions(edges, expected):
    adata = gw.from_networks({"a": np.zeros((3, 3)), "b": np.eye(3, k=1)}, directed=True)
    gw.tl.degree_difference(adata)
    ax = gw.pl.edge_circle(adata, "0", key="degree_difference", edges=edges)
    assert ax.collections[0].get_array().tolist() == expected


def test_circle_leaves_out_genes_that_are_constant_on_one_side(modular):
    modular.X[modular.obs["condition"] == "stim", 1] = 0
    with pytest.warns(gw.GenewireWarning, match="constant"):
        gw.pp.coexpression(modular, "condition", power=1)
    gw.tl.edge_difference(modular)
    ax = gw.pl.edge_circle(modular, "g2", key="edge_difference")
    assert {text.get_text() for text in ax.texts} == set(modular.var_names) - {"g1"}
    with pytest.raises(InputError, match="'g1' is constant"):
        gw.pl.edge_circle(modular, "g1", key="edge_difference")
