"""Run each vignette, and hold it to what its prose says."""

import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import genewire as gw

FOLDER = Path(__file__).parents[1] / "vignettes"


def getting_started(ranking, **_):
    assert ranking["padj"].iloc[0] < 0.05
    assert ranking.index[0] in Path("getting_started.html").read_text(encoding="utf-8")


def donors(false_calls, by_type, by_mixture, **_):
    assert false_calls["donor"] <= 2 < 10 <= false_calls[None]
    assert by_type["quiet: stim vs ctrl"] <= 2 < 10 <= by_type["responding: stim vs ctrl"]
    assert by_mixture["cell_type"] <= 2 < 10 <= by_mixture[None]


def time_course(recovered, **_):
    for tool in ("node2vec2rank", "iherd"):
        assert recovered[tool, "day1 vs day0"] < 10 <= recovered[tool, "day2 vs day1"]


def skeletons(name, table, **_):
    assert "muscle" in name
    assert table["padj"].iloc[0] < 0.05


def graphlets_and_geometry(adata, stress, **_):
    assert stress.loc[stress["best"], "group"].tolist() == ["0", "72"]
    assert "72 vs 0" in gw.get.comparisons(adata, "radial_clusters")


def bulk(calls, **_):
    for test, truth in (("by_deseq2", "shifted"), ("by_rewiring", "rewired")):
        assert calls.loc[calls[test], truth].mean() > 0.7


def multimodal(saved, **_):
    page = Path("multimodal.html").read_text(encoding="utf-8")
    for mod in ("rna", "protein"):
        assert saved[mod].var["rewired"][gw.get.ranking(saved, "rewiring", mod=mod).index[0]]
        assert f"{mod}: rewiring" in page


# Deprecations within mudata and scanpy are not ours to mend.
@pytest.mark.filterwarnings("ignore:::mudata", "ignore:The set_bad function")
@pytest.mark.filterwarnings("ignore::genewire.GenewireWarning")
@pytest.mark.parametrize("script", sorted(FOLDER.glob("*.py")), ids=lambda path: path.stem)
def test_vignette(script, tmp_path, monkeypatch):
    def show():
        plt.gcf().canvas.draw()
        plt.close("all")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", show)
    globals()[script.stem](**runpy.run_path(str(script)))
