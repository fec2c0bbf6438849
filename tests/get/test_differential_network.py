import numpy as np
import pytest
from scipy import sparse

import genewire as gw
from genewire.core import changed_edges


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("n_edges", [15, 1000])
def test_against_enumeration(form, directed, n_edges, monkeypatch):
    monkeypatch.setattr(changed_edges, "_BLOCK_ENTRIES", 40)
    matrices = np.random.default_rng(0).integers(0, 3, (3, 20, 20))
    a, b, c = matrices if directed else matrices + matrices.transpose(0, 2, 1)
    names = list("tsrqponmlkjihgfedcba")
    adata = gw.from_networks(
        {"a": form(a), "b": form(b), "c": form(c)}, nodes=names, directed=directed
    )
    chosen, change = {"t", "k", "c"}, b - (a + c) / 2
    expected = sorted(
        (-abs(change[i, j]), source, target, change[i, j])
        for i, source in enumerate(names)
        for j, target in enumerate(names)
        if i != j and change[i, j] and {source, target} & chosen
        if directed or (source in chosen and (target not in chosen or source < target))
    )
    found = gw.get.differential_network(adata, chosen, group="b", n_edges=n_edges)
    rows = found[["source", "target", "change"]].itertuples(index=False, name=None)
    assert list(rows) == [row[1:] for row in expected[:n_edges]]


def test_edges_lost_for_lack_of_data_are_left_out(modular):
    modular.X[50:, 5] = 1
    with pytest.warns(gw.GenewireWarning, match="constant"):
        gw.pp.coexpression(modular, "condition", power=6)
    found = gw.get.differential_network(modular, "g0").set_index("target")["change"]
    assert "g5" not in found
    assert found["g1"] < 0 < found["g50"]
    swapped = gw.get.differential_network(modular, "g0", reference="stim")
    np.testing.assert_array_equal(swapped["change"], -found)


def test_refusals():
    adata = gw.from_networks({group: np.ones((3, 3)) for group in "abc"})
    with pytest.raises(gw.InputError, match="Pass group="):
        gw.get.differential_network(adata, "0")
    with pytest.raises(gw.InputError, match="not in the networks: 'TP53'"):
        gw.get.differential_network(adata, ["0", "TP53"], group="a")
