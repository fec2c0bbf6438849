from pathlib import Path

import anndata as ad
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genewire as gw
from genewire import store
from genewire.core.network import BipartiteNetwork, FactoredNetwork, Link, from_matrix
from tests.support import mudata_of, round_trip

LABELS = ["G2/M", "G2 M", "g2_m", "1", "Müller", "_index"]
GENES = pd.Index(["HLA-A", "7SK", "NA", "1-Mar", "007", "a/b", "g6", "g7"])


@pytest.fixture
def adata():
    obs = pd.DataFrame(index=list("wxyz"))
    return ad.AnnData(np.ones((4, 8)), obs=obs, var=pd.DataFrame({"own": range(8)}, index=GENES))


def every_kind(nodes):
    """A result with each kind of value, under labels that files dislike."""
    rng, n = np.random.default_rng(0), len(nodes)
    square, factor = rng.random((n, n)), rng.random((n, 2)) / 2
    networks = [
        from_matrix(square, nodes, directed=True),
        from_matrix((square + square.T).astype("f4"), nodes),
        from_matrix(sparse.csr_array(square * (square > 0.5)), nodes, directed=True),
        from_matrix(sparse.coo_array(square + square.T > 1), nodes),
        FactoredNetwork(factor, nodes, Link("signed", 3)),
        BipartiteNetwork(factor, nodes, pd.Index(["NA", "007"])),
    ]
    result = store.Result("tl.probe", nodes, networks=dict(zip(LABELS, networks, strict=True)))
    result.params = {"none": None, "dims": (2, 4), "names": ["NA"], "empty": [], "on": True}
    for label in LABELS:
        result.columns[label] = {
            "score": rng.random(n),
            "count": np.arange(n),
            "flag": np.arange(n) > 1,
            "class": np.array(["NA", None, "007", *"x" * (n - 3)], object),
        }
        result.arrays[label] = {"dense": rng.random((n, 3)), "sparse": sparse.csr_array(square)}
    table = pd.DataFrame({"set": ["NA", None, "1"], "p": [0.1, np.nan, 1], "n": [1, 2, 3]})
    result.tables = {"z": table, "empty": table[:0], "bare": pd.DataFrame()}
    result.info = {"order": LABELS, "nested": {"values": np.arange(3.0)}}
    return result


def assert_holds(adata, expected):
    found = store.load(store.Dataset(adata), "probe")
    assert list(found.nodes) == [gene for gene in adata.var_names if gene in expected.nodes]
    at = expected.nodes.get_indexer(found.nodes)
    assert found.params == expected.params | {"dims": [2, 4]}
    assert found.info["order"] == list(found.networks) == list(found.columns) == LABELS
    np.testing.assert_array_equal(found.info["nested"]["values"], [0, 1, 2])
    assert list(found.tables) == list(expected.tables)
    for name, table in expected.tables.items():
        pd.testing.assert_frame_equal(
            found.tables[name].fillna(np.nan), table.fillna(np.nan), check_dtype=len(table) > 0
        )
    for label, network in expected.networks.items():
        read = found.networks[label]
        assert (type(read), read.directed) == (type(network), network.directed)
        np.testing.assert_allclose(read.to_numpy(), network.to_numpy()[np.ix_(at, at)])
        for field, values in expected.columns[label].items():
            column = found.columns[label][field]
            assert column.dtype == ("category" if field == "class" else values.dtype)
            assert [None if pd.isna(value) else value for value in column] == list(values[at])
        for field, values in expected.arrays[label].items():
            assert not abs(found.arrays[label][field] - values[at]).sum()


@pytest.mark.parametrize("used", [range(8), [7, 0, 2, 3, 4, 5], [6, 2, 1]], ids=len)
def test_results_follow_subsets_and_reordering(adata, used):
    result = every_kind(GENES[list(used)])
    store.save(store.Dataset(adata), "probe", result)
    for changed in (adata, adata[:2], adata[:, ::-1], adata[:, [7, 2, 6, 1]].copy()):
        assert_holds(changed, result)


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_results_survive_files(adata, tmp_path, suffix):
    result = every_kind(GENES[[7, 0, 2, 3]])
    store.save(store.Dataset(adata), "probe", result)
    assert_holds(round_trip(adata, tmp_path, suffix), result)


def test_values_that_files_cannot_hold_are_converted(adata, tmp_path):
    params = {"rng": np.random.default_rng(0), "set": {"b", "a"}, "path": Path("sets.gmt")}
    numbers = pd.DataFrame({"n": pd.array([1, None]), "p": np.array([0.5, None])})
    result = store.Result("tl.probe", GENES, params, tables={"numbers": numbers})
    store.save(store.Dataset(adata), "probe", result)
    found = store.load(store.Dataset(round_trip(adata, tmp_path)), "probe")
    assert found.params == {"rng": "Generator", "set": ["a", "b"], "path": "sets.gmt"}
    np.testing.assert_array_equal(found.tables["numbers"], [[1, 0.5], [np.nan, np.nan]])


def test_a_view_or_a_copy_spares_the_parent(adata):
    store.save(store.Dataset(adata), "probe", every_kind(GENES))
    view, result = adata[:, :5], every_kind(GENES[:4])
    store.save(store.Dataset(view), "probe", result)
    assert_holds(view, result)
    assert_holds(store.save(store.Dataset(adata), "probe", result, copy=True), result)
    assert_holds(adata, every_kind(GENES))


@pytest.mark.filterwarnings("ignore:::mudata.*")
def test_mudata(adata):
    mdata, result = mudata_of(rna=adata, adt=ad.AnnData(obs=adata.obs)), every_kind(GENES)
    view = mdata[:2]
    store.save(store.Dataset(view, "rna"), "probe", result)
    assert_holds(view["rna"], result)
    assert_holds(store.save(store.Dataset(mdata, "rna"), "probe", result, copy=True)["rna"], result)
    assert not mdata["rna"].uns
    store.save(store.Dataset(mdata, "rna"), "probe", result)
    assert_holds(mdata["rna"], result)
    with pytest.raises(gw.InputError, match="mod must be one of 'rna', 'adt'"):
        store.Dataset(mdata)


def test_backed(adata, tmp_path):
    adata.write_h5ad(tmp_path / "backed.h5ad")
    backed, result = ad.read_h5ad(tmp_path / "backed.h5ad", backed="r"), every_kind(GENES)
    store.save(store.Dataset(backed), "probe", result)
    assert_holds(backed, result)
    assert_holds(backed[:, ::2], result)
    np.testing.assert_array_equal(store.Dataset(backed).expression().to_numpy(), adata.X)
    with pytest.raises(gw.InputError, match="to_memory"):
        store.save(store.Dataset(backed), "probe", result, copy=True)
    backed.file.close()


def test_a_new_result_removes_all_of_the_old(adata):
    store.save(store.Dataset(adata), "probe", every_kind(GENES[:4]))
    store.save(store.Dataset(adata), "probe", store.Result("tl.probe", GENES))
    assert (list(adata.var), len(adata.varm), len(adata.varp)) == (["own"], 0, 0)


def test_results_whose_names_collide_keep_their_own_values(adata):
    data = store.Dataset(adata)
    for value, (key, field) in enumerate([("a", "b_score"), ("a_b", "score")]):
        columns = {"": {field: np.full(8, value)}}
        store.save(data, key, store.Result("tl.probe", GENES, columns=columns))
    assert store.load(data, "a").columns[""]["b_score"][0] == 0
    assert store.load(data, "a_b").columns[""]["score"][0] == 1


def test_an_interruption_leaves_the_old_result(adata, monkeypatch):
    store.save(store.Dataset(adata), "probe", every_kind(GENES))
    before, pending = repr(adata), [KeyboardInterrupt()]

    def assign(self, name, value):
        if name == "uns" and pending:
            raise pending.pop()
        object.__setattr__(self, name, value)

    monkeypatch.setattr(ad.AnnData, "__setattr__", assign)
    with pytest.raises(KeyboardInterrupt):
        store.save(store.Dataset(adata), "probe", every_kind(GENES[:4]))
    assert repr(adata) == before
    assert_holds(adata, every_kind(GENES))


@pytest.mark.parametrize(("key", "message"), [("a/b", "slashes"), ("mine", "something else")])
def test_bad_keys(adata, key, message):
    adata.uns["mine"] = {"notes": "keep"}
    with pytest.raises(gw.InputError, match=message):
        store.save(store.Dataset(adata), key, store.Result("tl.probe", GENES))
    assert adata.uns == {"mine": {"notes": "keep"}}


def test_what_cannot_be_read_is_explained(adata):
    with pytest.raises(KeyError, match=r"Run gw\.tl\.node2vec2rank first"):
        gw.get.ranking(adata, "node2vec2rank")
    store.save(store.Dataset(adata), "probe", every_kind(GENES))
    with pytest.raises(gw.InputError, match="Pass comparison=, one of 'G2/M'"):
        gw.get.ranking(adata, "probe")
    del adata.var["probe_score_1"]
    with pytest.raises(gw.InputError, match=r"lost \.var\['probe_score_1'\]"):
        gw.get.ranking(adata, "probe", comparison=1)
    adata.uns["probe"]["format_version"] = 2
    with pytest.raises(gw.InputError, match="Upgrade"):
        gw.get.table(adata, "probe")


def test_a_plain_matrix_is_a_network(adata):
    adata.obsp["graph"] = sparse.csr_matrix(np.triu(np.ones((4, 4))))
    network = gw.get.network(adata, key="graph")
    assert (list(network.nodes), network.directed, len(network.edges())) == (list("wxyz"), True, 10)
    adata.obsp["graph"].data[0] = np.nan
    with pytest.raises(gw.InputError, match="missing or infinite"):
        gw.get.network(adata, key="graph")
