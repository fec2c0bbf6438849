import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.store import Dataset
from tests.support import mudata_of, round_trip


def test_text_labels_keep_one_order_through_a_file(modular, tmp_path):
    modular.obs["day"] = ["day10", "day2"] * 50
    assert Dataset(modular).groups("day").labels == ["day2", "day10"]
    assert Dataset(round_trip(modular, tmp_path)).groups("day").labels == ["day2", "day10"]


def test_unlabelled_rows_and_unused_categories_are_left_out(modular):
    modular.obs["kind"] = pd.Categorical(["b", None, "a", ""] * 25, ["unused", "b", "a", ""])
    with pytest.warns(gw.GenewireWarning, match="50 observations have no 'kind'"):
        groups = Dataset(modular).groups("kind")
    assert (groups.labels, list(groups.codes[:4])) == (["b", "a"], [0, -1, 1, -1])


def test_chosen_groups_come_in_the_order_given(modular):
    modular.obs["dose"] = [1, 20, 3, 1] * 25
    groups = Dataset(modular).groups("dose", [20.0, "1"])
    assert (groups.labels, list(groups.codes[:4])) == (["20", "1"], [1, 0, -1, 1])
    with pytest.raises(gw.InputError, match="needs groupby"):
        Dataset(modular).groups(None, ["1"])


@pytest.mark.filterwarnings("ignore:.*not unique", "ignore:Cannot join", "ignore:::mudata.*")
def test_a_protein_may_have_the_name_of_a_gene(modular):
    mdata = mudata_of(adt=modular[:, :2].copy(), rna=modular[:, :3].copy())
    mdata.var["symbol"] = list("abcde")
    assert Dataset(mdata, "rna").column("symbol", "var").tolist() == list("cde")


def test_a_column_of_the_mudata_is_aligned_by_name(modular):
    mdata = mudata_of(adt=modular[:, :2].copy(), rna=modular[::-3, 2:].copy())
    mdata.obs["name"] = mdata.obs_names
    assert list(Dataset(mdata, "rna").column("name")) == list(modular.obs_names[::-3])


def test_every_way_to_choose_genes(modular):
    modular.var["chosen"] = chosen = modular.var_names.isin(["g3", "g7"])
    for mask in ("chosen", chosen, list(chosen), modular.var["chosen"][::-1], {"g7", "g3"}):
        np.testing.assert_array_equal(Dataset(modular).mask(mask), chosen)


@pytest.mark.parametrize(
    ("mask", "message"),
    [
        ("module", "must be a Boolean"),
        ("absent", "no column 'absent'"),
        ([True] * 59, "60 Booleans"),
        (["g1", "TP53"], "absent: 'TP53'"),
        (["g1"], "at least 2 genes"),
        (pd.Series(True, [f"other{i}" for i in range(60)]), "lacks these genes"),
    ],
)
def test_bad_masks(modular, mask, message):
    with pytest.raises(gw.InputError, match=message):
        Dataset(modular).mask(mask)


def test_duplicate_genes_are_named(modular):
    modular.var.index = ["g1", *modular.var_names[1:]]
    with pytest.raises(gw.InputError, match=r"duplicates: 'g1'.*make_unique"):
        Dataset(modular).names()


def test_counts_and_normalised_values_are_told_apart(modular):
    modular.layers["raw"] = np.abs(modular.X).round()
    with pytest.raises(gw.InputError, match="layers with counts: 'raw'"):
        Dataset(modular).counts()
    with pytest.raises(gw.InputError, match="normalize_total"):
        Dataset(modular).normalised("raw")
