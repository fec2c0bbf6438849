from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

import genewire as gw
from genewire import store
from genewire.pl._axes import GAINED, LOST, MUTED
from genewire.pl._labels import place_labels

KEY = "node2vec2rank"


@pytest.fixture
def ranked(modular):
    modular.var_names = [r"$\bad$", *modular.var_names[1:]]
    gw.pp.coexpression(modular, "condition", power=6)
    gw.tl.node2vec2rank(modular)
    return modular


def add_pvalues(adata, label):
    padj = np.r_[0, np.nan, np.ones(adata.n_vars - 2)]
    columns = {label: {"score": np.arange(adata.n_vars, 0, -1.0), "padj": padj}}
    store.save(store.Dataset(adata), "de", store.Result("tl.de", adata.var_names, columns=columns))


def test_ranking(ranked):
    top = gw.get.ranking(ranked, KEY).head(8)
    ranked.var["symbol"] = [None, *ranked.var_names[1:].str.upper()]
    ax = gw.pl.ranking(ranked, KEY, n_genes=8, gene_symbols="symbol")
    ax.figure.draw_without_rendering()
    assert [t.get_text() for t in ax.get_yticklabels()] == [r"\$\bad\$", *top.index[1:].str.upper()]
    for dots in ax.collections:
        scores, rows = dots.get_offsets().T
        assert list(scores) == list(top["score"].iloc[rows.astype(int)])
        assert set(top["direction"].iloc[rows.astype(int)]) == {dots.get_label()}


def test_ranking_marks_only_significant_genes(ranked):
    add_pvalues(ranked, "stim vs ctrl")
    dots = gw.pl.ranking(ranked, "de", n_genes=5).collections
    counts = {d.get_label(): len(d.get_offsets()) for d in dots}
    assert counts == {"FDR < 0.05": 1, "not significant": 4}


def test_identical_networks_show_no_top_genes():
    matrix = np.random.default_rng(0).random((9, 9))
    adata = gw.from_networks({"a": matrix + matrix.T, "b": matrix + matrix.T})
    gw.tl.node2vec2rank(adata)
    assert [t.get_text() for t in gw.pl.ranking(adata, KEY).texts] == ["No gene changed"]
    assert not gw.pl.joint_embedding(adata).texts
    assert "no edge changed" in gw.pl.differential_network(adata, "0").get_title()


@pytest.mark.filterwarnings("ignore:No power reaches")
def test_soft_threshold(ranked):
    with pytest.raises(gw.InputError, match="tried no powers"):
        gw.pl.soft_threshold(ranked)
    gw.pp.soft_threshold(ranked, "condition")
    scan = gw.get.table(ranked, "soft_threshold").query("group == 'stim'")
    _, stim, chosen, _ = gw.pl.soft_threshold(ranked).lines
    np.testing.assert_allclose(stim.get_ydata(), -np.sign(scan["slope"]) * scan["r_squared"])
    assert chosen.get_xdata()[0] == scan.query("chosen")["power"].item()
    stim = gw.pl.soft_threshold(ranked, y="connectivity").lines[1]
    np.testing.assert_allclose(stim.get_ydata(), scan["mean_connectivity"])


def test_scree(ranked):
    joined = np.hstack([gw.get.network(ranked, group).to_numpy() for group in ("ctrl", "stim")])
    values, used = gw.pl.scree(ranked).lines
    np.testing.assert_allclose(values.get_ydata(), np.linalg.svdvals(joined)[:24], rtol=1e-5)
    assert list(used.get_xdata()) == list(range(4, 25, 2))
    with pytest.raises(gw.InputError, match=r"not of tl\.node2vec2rank"):
        gw.pl.scree(ranked, "network")


def test_arrows_run_from_the_reference_to_the_test_group(ranked):
    arrow, name = gw.pl.joint_embedding(ranked, n_genes=1, dims=(3, 1)).texts
    for end, group in (arrow.xyann, "ctrl"), (arrow.xy, "stim"):
        np.testing.assert_allclose(end, gw.get.joint_embedding(ranked, group).iloc[0][[3, 1]])
    assert name.get_text() == r"\$\bad\$"


def test_differential_network(ranked):
    add_pvalues(ranked, "stim vs ctrl")
    genes = ranked.var_names[:3]
    ax = gw.pl.differential_network(ranked, genes, n_edges=30, color="de")
    lines, dots = ax.collections
    changes = gw.get.differential_network(ranked, genes, n_edges=30)["change"]
    expected = np.where(changes > 0, GAINED, LOST)
    assert [to_hex(color).upper() for color in lines.get_colors()] == list(expected)
    fills = [to_hex(color).upper() for color in dots.get_facecolors()[:3]]
    assert fills == ["#FF0000", MUTED, "#FFFFFF"]
    add_pvalues(ranked, "B: ctrl vs stim")
    dots = gw.pl.differential_network(ranked, genes, color="de", comparison="B").collections[1]
    assert [to_hex(color).upper() for color in dots.get_facecolors()[:3]] == fills
    add_pvalues(ranked, "male vs female")
    with pytest.raises(gw.InputError, match="padj for 'stim vs ctrl'"):
        gw.pl.differential_network(ranked, genes, color="de")


def test_directed_edges_are_arrows():
    after = np.zeros((4, 4))
    after[2, 0] = 1
    adata = gw.from_networks({"a": np.eye(4), "b": after}, directed=True)
    ax = gw.pl.differential_network(adata, "0")
    np.testing.assert_allclose([ax.texts[0].xy, ax.texts[0].xyann], ax.collections[0].get_offsets())


def test_pseudotime(ranked):
    ranked.obs["time"] = times = np.r_[np.inf, np.arange(99.0)]
    values = ranked[:, gw.get.ranking(ranked, KEY).index[:5]].X
    level = ((values - values.mean(axis=0)) / values.std(axis=0, ddof=1)).mean(axis=1)
    with pytest.warns(gw.GenewireWarning, match="1 observations have no finite"):
        ax = gw.pl.pseudotime(ranked, "time", n_genes=5, groupby="condition")
    np.testing.assert_allclose(ax.collections[1].get_offsets(), np.c_[times, level][50:])
    assert ax.lines[1].get_xdata()[0] == np.quantile(times[50:], 0.9)
    x, y = ax.lines[2].get_data()
    np.testing.assert_allclose(y, np.polyval(np.polyfit(times[1:], level[1:], 5), x), atol=1e-8)


def test_labels_never_overlap():
    ax = plt.subplots(layout="constrained")[1]
    ax.set(xlim=(-1, 1), ylim=(-1, 1))
    points = np.random.default_rng(0).normal(scale=0.05, size=(20, 2))
    place_labels(ax, points, [f"GENE{i}" for i in range(20)])
    ax.figure.draw_without_rendering()
    boxes = [Text.get_window_extent(text) for text in ax.texts]
    assert len(boxes) == 20
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
