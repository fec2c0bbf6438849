from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire import store
from genewire.core.errors import InputError

NAME = "$x_$"


@pytest.fixture
def adata(modular):
    genes = [f"g{i}" for i in [*range(8), *range(40, 48)]]
    gw.tl.skeletons(modular, {NAME: genes}, groupby="condition")
    return modular


def edges(adata, group, **options):
    found = gw.get.skeleton(adata, NAME, group, **options).edges()
    return set(zip(found["source"], found["target"], strict=True))


def test_error_curve_marks_the_stop(adata):
    ax = gw.pl.skeleton_error(adata, NAME, "stim")
    ax.figure.canvas.draw()
    curve, _, stop = ax.lines
    assert (np.diff(curve.get_ydata()) > -1e-9).all()
    assert stop.get_xdata()[0] == pytest.approx(100 * (1 - len(edges(adata, "stim")) / 120))


def test_a_fixed_density_has_no_error_curve(modular):
    gw.tl.skeletons(modular, density=0.1)
    with pytest.raises(InputError, match="without density="):
        gw.pl.skeleton_error(modular)


def test_edges_are_drawn_by_weight_and_resistance(adata):
    removed, kept = (c.get_offsets() for c in gw.pl.skeleton_edges(adata, NAME, "stim").collections)
    assert len(kept) == len(edges(adata, "stim")) == 120 - len(removed)
    assert np.vstack([removed, kept]).prod(axis=1).sum() == pytest.approx(15)  # Foster's theorem


def test_gap_starts_at_the_whole_graphs_and_outlasts_thresholding(adata):
    skeleton, threshold, _ = gw.pl.skeleton_gap(adata, NAME, "stim").lines
    whole = gw.get.skeleton(adata, NAME, "stim", density=1).to_networkx()
    assert skeleton.get_ydata()[0] == pytest.approx(np.sort(nx.laplacian_spectrum(whole))[1])
    assert skeleton.get_ydata()[-1] > threshold.get_ydata()[-1] == 0


def test_panels_share_a_layout_and_mark_changed_edges(adata):
    left, right = gw.pl.skeletons(adata, NAME, density=0.3)
    left.figure.canvas.draw()
    ctrl, stim = (edges(adata, group, density=0.3) for group in ("ctrl", "stim"))
    counts = [len(c.get_segments()) for ax in (left, right) for c in ax.collections[:2]]
    assert counts == [len(ctrl & stim), len(ctrl - stim), len(ctrl & stim), len(stim - ctrl)]
    np.testing.assert_array_equal(*(ax.collections[2].get_offsets() for ax in (left, right)))
    with pytest.raises(InputError, match="2 axes"):
        gw.pl.skeletons(adata, NAME, ax=left)


def test_a_gene_that_was_dropped_keeps_its_own_name(adata):
    rest = adata[:, 1:].copy()
    rest.var["symbol"] = rest.var_names.str.upper()
    left, _ = gw.pl.skeletons(rest, gene_symbols="symbol")
    assert {"g0", "G1", "G47"} < {text.get_text() for text in left.texts}


def test_upset_counts_each_combination_of_comparisons(modular):
    table = pd.DataFrame(
        {
            "gene_set": list("pqrs") * 2,
            "comparison": np.repeat(["b vs a", NAME], 4),
            "padj": [0.01, 0.01, 0.01, 0.5, 0.01, 0.5, np.nan, 0.5],
        }
    )
    result = store.Result("tl.compare_skeletons", modular.var_names, tables={"comparisons": table})
    store.save(store.Dataset(modular), "compare_skeletons", result)
    ax = gw.pl.skeleton_upset(modular)
    ax.figure.canvas.draw()
    assert [bar.get_height() for bar in ax.patches] == [2, 1]
    assert [line.get_ydata().tolist() for line in ax.child_axes[0].lines[1::2]] == [[0], [0, 1]]
    assert not gw.pl.skeleton_upset(modular, fdr=0).patches


def test_names_stay_apart_and_a_long_title_fits(modular):
    name = "REACTOME_" + "A_RATHER_LONG_PATHWAY_" * 4
    modular.var["symbol"] = "HLA-" + modular.var_names
    gw.tl.skeletons(modular, {name: modular.var_names[:25]}, groupby="condition", groups="ctrl")
    (ax,) = gw.pl.skeletons(modular, gene_symbols="symbol")
    ax.figure.canvas.draw()
    assert {text.get_text() for text in ax.texts} == set(modular.var["symbol"][:25])
    boxes = [text.get_bbox_patch().get_window_extent() for text in ax.texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert ax.figure.texts[0].get_window_extent().width < ax.figure.bbox.width
