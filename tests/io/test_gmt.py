import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire import store
from genewire.io._gene_sets import match_gene_sets

CLEAN = "T cell, activated\tna\tNA\t007\nother\t\tHLA-A\tNA\t1-Mar\n"
SETS = {"T cell, activated": ["NA", "007"], "other": ["HLA-A", "NA", "1-Mar"]}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffMy sets\t\t\r\n\r\n" + CLEAN.replace("\n", "\t\t\r\n"),
        CLEAN.replace("T cell, activated", '"T cell, activated"').replace("007", " 007 \t007"),
        CLEAN.replace("HLA-A", "HLA-A,1.0") * 2,
    ],
)
def test_saved_forms_equal_the_clean_one(tmp_path, text):
    (tmp_path / "x.gmt").write_bytes(text.encode())
    assert gw.io.read_gmt(tmp_path / "x.gmt") == SETS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("\t", ";"), "separated by tabs"),
        (CLEAN + "third na A B\n", "line 3"),
        (CLEAN + "other\tna\tX\n", "line 3: the name 'other'"),
        ("one\tA\tB\tC\ntwo\tB\tA\tD\n", "where the descriptions belong"),
    ],
)
def test_refusals(tmp_path, text, message):
    (tmp_path / "x.gmt").write_text(text)
    with pytest.raises(gw.InputError, match=message):
        gw.io.read_gmt(tmp_path / "x.gmt")


def test_sets_are_matched_by_name_or_symbol(modular):
    data, genes = store.Dataset(modular), modular.var_names
    modular.var["symbol"] = genes.str.upper()
    frame = pd.DataFrame({"source": "s", "target": ["G5", "G2", "absent"]})
    assert match_gene_sets(data, frame, genes, "symbol")["s"].tolist() == [2, 5]
    with pytest.raises(gw.InputError, match=r"Only 0 of 60 genes .* gene_symbols="):
        match_gene_sets(data, frame, genes)


@pytest.mark.parametrize("odd", [[], [7], [None], [np.nan, np.int64(3), np.str_("ä")]], ids=str)
def test_matching_equals_a_search_gene_by_gene(modular, odd):
    rng = np.random.default_rng(0)
    names = [*map(str, range(30)), "ä", "A", "a", "007"]
    symbols = modular.var["symbol"] = rng.choice(names[3:], 60)  # with repeats
    sets = {at: rng.choice(names, at).tolist() for at in range(25)}
    sets |= {"odd": ["A", *odd], "one": "12", "set": {"4", "5"}}
    found = match_gene_sets(store.Dataset(modular), sets, modular.var_names, "symbol")
    assert list(found) == list(map(str, sets))
    for name, members in (sets | {"one": ["12"]}).items():
        expected = [at for at, symbol in enumerate(symbols) if symbol in map(str, members)]
        assert found[str(name)].tolist() == expected


@pytest.mark.parametrize("sets", [{}, {"empty": []}])
def test_sets_without_genes_are_refused(modular, sets):
    with pytest.raises(gw.InputError, match="Only 0 of 60"):
        match_gene_sets(store.Dataset(modular), sets, modular.var_names)
