import errno
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import genewire as gw
from genewire.core.network import from_matrix

ODD = ["NA", "007", "1-Mar", "=A1", "'=A1", "-1", "@x", "a b", "a,b", "1,5", 'a"b', "#", "source"]
NAME = st.sampled_from(ODD) | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1)


@st.composite
def networks(draw, weights):
    nodes = draw(st.lists(NAME, min_size=1, max_size=6, unique=True))
    matrix = draw(arrays(float, (len(nodes), len(nodes)), elements=st.just(0.0) | weights))
    directed = draw(st.booleans())
    matrix = matrix if directed else np.triu(matrix) + np.triu(matrix, 1).T
    form = draw(st.sampled_from([np.asarray, sparse.csr_array]))
    return from_matrix(form(matrix), pd.Index(nodes), directed=directed)


@pytest.mark.parametrize("extension", ["tsv", "csv.gz", "graphml", "graphml.gz", "sif"])
@settings(max_examples=25)
@given(data=st.data())
def test_any_network_survives_writing_and_reading(tmp_path_factory, extension, data):
    finite = st.floats(allow_nan=False, allow_infinity=False)
    network = data.draw(networks(st.just(1.0) if extension == "sif" else finite))
    path = tmp_path_factory.mktemp("written") / f"network.{extension}"
    gw.write_network(network, path)
    back = gw.get.network(gw.read_networks({"a": path}, directed=network.directed)).to_pandas()
    assert len(back) == len(network)
    np.testing.assert_array_equal(back.loc[network.nodes, network.nodes], network.to_numpy())


@pytest.fixture
def ranked(modular):
    modular.var_names = ["=1+1", *modular.var_names[1:]]
    gw.pp.coexpression(modular, "condition", power=2)
    gw.tl.node2vec2rank(modular)
    both = (gw.get.network(modular, group) for group in ("stim", "ctrl"))
    return *both, gw.get.ranking(modular, "node2vec2rank")


@pytest.mark.filterwarnings("ignore:Could not add vertex ids")
def test_igraph_reads_a_differential_network_with_its_ranking(ranked, tmp_path):
    stim, ctrl, ranking = ranked
    path = tmp_path / "change.graphml"
    gw.write_network(stim, path, reference=ctrl, ranking=ranking, max_edges=30)
    graph = igraph.Graph.Read_GraphML(str(path))
    change = (stim.to_numpy() - ctrl.to_numpy())[np.triu_indices(60)]
    largest = change[np.argsort(-abs(change))[:30]]
    np.testing.assert_allclose(sorted(graph.es["weight"]), sorted(largest))
    np.testing.assert_allclose(
        np.subtract(graph.es["test"], graph.es["reference"]), graph.es["weight"]
    )
    assert graph.vs["rank"] == ranking.loc[graph.vs["name"], "rank"].tolist()
    assert min(graph.degree()) > 0


def test_tables_hold_no_formulas(ranked, tmp_path):
    stim, _, ranking = ranked
    gw.write_network(stim, tmp_path / "n.csv", ranking=ranking.iloc[:2], genes=["g1", "=1+1"])
    edges = pd.read_csv(tmp_path / "n.csv")
    assert edges[["source", "target"]].to_numpy().tolist() == [["g1", "'=1+1"]]
    nodes = pd.read_csv(tmp_path / "n.nodes.tsv", sep="\t", index_col="name")
    assert nodes.loc["'=1+1", "rank"] == ranking.loc["=1+1", "rank"]


def test_sif_says_that_it_drops_weights(ranked, tmp_path):
    stim, ctrl, _ = ranked
    with pytest.warns(gw.GenewireWarning, match="no weights"):
        gw.write_network(stim, tmp_path / "n.sif", reference=ctrl, genes=["=1+1", "g1", "g59"])
    lines = (tmp_path / "n.sif").read_text().splitlines()
    assert {"'=1+1\tlost\tg1", "'=1+1\tgained\tg59"} <= set(lines)


@pytest.mark.parametrize("failure", ["exists", "full disk", "interrupt"])
def test_a_failed_write_loses_nothing(ranked, tmp_path, monkeypatch, failure):
    before = {"n.tsv": "old edges", "n.nodes.tsv": "old nodes"}
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    moves, replace = [], Path.replace

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def interrupted(origin, destination):
        moves.append(replace(origin, destination))
        if len(moves) == 3:
            raise KeyboardInterrupt

    if failure == "full disk":
        monkeypatch.setattr("os.fsync", full)
    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt if failure == "interrupt" else gw.InputError):
        gw.write_network(
            ranked[0], tmp_path / "n.tsv", ranking=ranked[2], overwrite=failure != "exists"
        )
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


def test_too_many_edges_are_refused_with_a_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr("genewire.core.memory.free_bytes", lambda: 10**7)
    network = from_matrix(np.ones((500, 500)), pd.RangeIndex(500).astype(str))
    with pytest.raises(gw.InputError, match="max_edges="):
        gw.write_network(network, tmp_path / "n.tsv")
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore:.*constant")
def test_a_constant_gene_is_no_change_of_wiring(modular, tmp_path):
    modular.X[:50, 5] = 0
    gw.pp.coexpression(modular, "condition", power=2)
    ctrl, stim = (gw.get.network(modular, group) for group in ("ctrl", "stim"))
    with pytest.raises(gw.InputError, match="constant in one of the groups"):
        gw.write_network(stim, tmp_path / "d.tsv", reference=ctrl, genes=["g5"])
    gw.write_network(stim, tmp_path / "d.tsv", reference=ctrl, max_edges=30)
    written = pd.read_csv(tmp_path / "d.tsv", sep="\t")
    change = (stim.to_pandas() - ctrl.to_pandas()).drop(index="g5", columns="g5")
    largest = np.sort(abs(np.triu(change)), axis=None)[::-1][:30]
    np.testing.assert_allclose(written["weight"].abs(), largest, rtol=1e-5)
