"""Kinds of input that break comparable tools, each given to every verb that it can reach."""

import inspect
import random
import re
from collections.abc import Mapping
from functools import cache

import anndata as ad
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genewire as gw
from genewire.core.errors import InputError
from tests.support import mudata_of, round_trip
from tests.tools import GENES, TOOLS, assert_same, stored

pytestmark = pytest.mark.filterwarnings("ignore::genewire.core.errors.GenewireWarning")

CONSTANT = "g9"
ODD_CONDITIONS = ["G2/M", "1", "a b", "Müller"]
RANKERS = [name for name in TOOLS if name.endswith("_difference")]
RANKERS += ["node2vec2rank", "iherd", "rewiring", "radial_clusters", "deseq2"]
ON_EXPRESSION = [name for name, tool in TOOLS.items() if "groupby" in tool.options]
IN_PLACE = [name for name in TOOLS if name != "metacells"]


def taking(argument):
    return [name for name in TOOLS if argument in inspect.signature(TOOLS[name].verb).parameters]


def with_counts(adata, counts):
    adata.layers["counts"], adata.X = counts, np.log1p(counts)
    return adata


def plain():
    """30 genes, some oddly named, in 5 donors with 16 cells in each of two conditions."""
    made = gw.datasets.simulate_counts(30, 5, 16, n_modules=3, n_rewired=3, n_shifted=3)
    var = pd.DataFrame({"prior": np.linspace(1, 0, 30)}, GENES)
    return with_counts(ad.AnnData(obs=made.obs, var=var), made.X.toarray())


def twice():
    adata = plain()
    counts, first = adata.layers["counts"], (adata.obs["condition"] == "ctrl").to_numpy()
    counts[~first] = counts[first]
    return with_counts(adata, counts)


def constant():
    adata = plain()
    adata.layers["counts"][adata.obs["condition"] == "stim", GENES.index(CONSTANT)] = 0
    return with_counts(adata, adata.layers["counts"])


def shuffled():
    return plain()[:, np.random.default_rng(0).permutation(len(GENES))].copy()


def ensembl():
    """Ensembl IDs that sort as their symbols do, with the symbols in a column."""
    adata = plain()
    adata.var["symbol"] = GENES
    adata.var_names = [f"ENSG{sorted(GENES).index(gene):011}" for gene in GENES]
    return adata


def odd_conditions():
    """Four odd names, a category that no cell has, and a donor whose cells have no label."""
    adata = plain()
    labels = np.resize(np.array(ODD_CONDITIONS, object), adata.n_obs)
    labels[adata.obs["donor"] == "donor5"] = None
    adata.obs["condition"] = pd.Categorical(labels, ["unused", *ODD_CONDITIONS])
    return adata


def untidy_sparse():
    """Small integers, and indices that fall along each row."""
    adata = plain()

    def backwards(values):
        flipped = sparse.csr_matrix(values[:, ::-1])
        indices = values.shape[1] - 1 - flipped.indices
        return sparse.csr_matrix((flipped.data, indices, flipped.indptr), values.shape)

    adata.X = backwards(adata.X)
    adata.layers["counts"] = backwards(adata.layers["counts"].astype(np.uint8))
    return adata


@cache
def analysed(data, name):
    """The object that holds a tool's result, and those that it rests on. Do not change it."""
    return data() if name is None else run(name, ready(data, name))


def ready(data, name):
    """A new object on which the tool can run."""
    return analysed(data, TOOLS[name].after).copy()


def run(name, adata, **options):
    made = TOOLS[name](adata, **options)
    return adata if made is None else made


def result(name, adata, mod=None):
    return stored(adata, TOOLS[name].key, mod)


def expected(name, data=plain):
    return result(name, analysed(data, name))


def rankings(name, data):
    adata = analysed(data, name)
    between = [label for label in gw.get.comparisons(adata, name) if " vs " in label]
    assert between
    return [gw.get.ranking(adata, name, comparison=label) for label in between]


def assert_unchanged(adata, before):
    def content(value):
        if isinstance(value, Mapping | pd.DataFrame):
            return {key: content(value[key]) for key in value}
        return repr(np.asarray(value.toarray() if sparse.issparse(value) else value).tolist())

    for slot in ("X", "layers", "obs", "var", "obsm", "varm", "obsp", "varp", "uns"):
        assert content(getattr(adata, slot)) == content(getattr(before, slot)), slot


def test_the_table_holds_every_verb():
    assert set(TOOLS) == {*gw.pp.__all__, *gw.tl.__all__} - {"embed_distances"}


@pytest.mark.parametrize("name", RANKERS)
def test_the_same_data_twice_ranks_nothing(name):
    (ranking,) = rankings(name, twice)
    assert (set(ranking["score"]), set(ranking["rank"])) == ({0}, {1})
    assert "padj" not in ranking or not (ranking["padj"] < 0.99).any()


def test_the_same_data_twice_calls_no_gene_set():
    for name in ("enrich", "compare_skeletons"):
        assert (gw.get.table(analysed(twice, name), name)["padj"] == 1).all()
    distances = gw.get.table(analysed(twice, "graphlet_distance"), "graphlet_distance")
    assert not distances.select_dtypes("number").to_numpy().any()


@pytest.mark.parametrize("name", sorted({*RANKERS} - {"deseq2"}))
def test_a_constant_gene_is_flagged_and_never_rewired(name):
    (ranking,) = rankings(name, constant)
    # A gene outside the largest component has no radius, with or without a constant gene.
    ranked = {*rankings(name, plain)[0].index, CONSTANT} if name == "radial_clusters" else GENES
    assert sorted(ranking.index) == sorted(ranked)
    assert ranking.index[ranking["constant"]].tolist() == [CONSTANT]
    assert ranking["score"][CONSTANT] == 0 < ranking["score"].max()
    assert ranking.select_dtypes("number").drop(CONSTANT).notna().all(axis=None)


def test_a_constant_gene_is_not_embedded():
    assert not expected("latent_geometry", constant)["columns", "stim"]["embedded"][CONSTANT]


@pytest.mark.parametrize("name", TOOLS)
def test_a_constant_gene_spreads_no_nan(name):
    def gaps(frames):
        parts = {part: f for part, f in frames.items() if part[0] != "table"}
        return {part for part, f in parts.items() if f[f.index != CONSTANT].isna().any(axis=None)}

    assert gaps(expected(name, constant)) <= gaps(expected(name))


@pytest.mark.parametrize("name", TOOLS)
def test_shuffling_genes_changes_nothing(name):
    assert_same(expected(name, shuffled), expected(name))


@pytest.mark.parametrize("name", ON_EXPRESSION)
def test_untidy_sparse_matrices_are_read_and_left_as_they_are(name):
    assert_same(expected(name, untidy_sparse), expected(name))
    adata, fresh = untidy_sparse(), untidy_sparse()
    run(name, adata)
    for used, kept in ((adata.X, fresh.X), (adata.layers["counts"], fresh.layers["counts"])):
        np.testing.assert_array_equal([used.indices, used.data], [kept.indices, kept.data])


@pytest.mark.parametrize("name", TOOLS)
def test_a_view_gives_the_same_and_spares_its_parent_and_the_global_seeds(name):
    def global_state():
        return random.getstate(), str(np.random.get_state())  # noqa: NPY002

    parent, before = ready(plain, name), global_state()
    assert_same(result(name, run(name, parent[:, :])), expected(name), tolerance=0)
    assert_unchanged(parent, ready(plain, name))
    assert global_state() == before


@pytest.mark.parametrize("name", ON_EXPRESSION)
def test_a_slice_gives_the_same_as_its_copy(name):
    parent = plain()
    part = parent[parent.obs["donor"] != "donor1", ::-1]
    assert_same(result(name, run(name, part.copy())), result(name, run(name, part)))
    assert_unchanged(parent, plain())


# On 30 genes springs are solved exactly, and the radial clusters have one best answer.
SETTLED = {"radial_clusters", "springs"}


@pytest.mark.parametrize("name", [name for name in taking("rng") if name not in SETTLED])
def test_another_seed_gives_another_result(name):
    found = result(name, run(name, ready(plain, name), rng=1))
    with pytest.raises(AssertionError):
        assert_same(found, expected(name), tolerance=0)


@pytest.mark.parametrize("name", taking("rng"))
@pytest.mark.parametrize("rng", [1.5, -1, "0"])
def test_a_bad_seed_is_refused(name, rng):
    with pytest.raises(InputError, match="rng must be a whole number"):
        run(name, ready(plain, name), rng=rng)


@pytest.mark.parametrize("name", TOOLS)
def test_mudata_and_numbers_as_r_sends_them(name):
    adata = ready(plain, name)
    other = ad.AnnData(np.ones((3, 2)), pd.DataFrame(index=[*adata.obs_names[:2], "other"]))
    mdata = mudata_of(protein=other, rna=adata)
    mdata.obs["condition"] = adata.obs.pop("condition")
    options = TOOLS[name].options | ({"rng": 0} if name in taking("rng") else {})
    floats = {key: float(value) for key, value in options.items() if type(value) is int}
    made = run(name, mdata, mod="rna", **floats)
    assert_same(result(name, made, "rna" if made is mdata else None), expected(name), tolerance=0)
    assert not other.uns


@pytest.mark.parametrize("name", TOOLS)
def test_duplicate_names_are_refused_with_the_remedy(name):
    adata = ready(plain, name)
    adata.var_names = ["7SK", *GENES[1:]]
    with pytest.raises(InputError, match=r"'7SK'.*var_names_make_unique"):
        run(name, adata)


@pytest.mark.parametrize("name", ON_EXPRESSION)
def test_three_observations_are_refused_with_the_minimum(name):
    adata = plain()
    adata.obs.loc[adata.obs.index[adata.obs["condition"] == "stim"][3:], "condition"] = None
    before = adata.copy()
    with pytest.raises(InputError, match=r"(minimum is|fewer than|at least|needs) \d"):
        run(name, adata)
    assert_unchanged(adata, before)


@pytest.mark.parametrize("name", ON_EXPRESSION)
def test_a_missing_value_is_passed_over_or_refused(name):
    adata = plain()
    adata.X[7, 1] = np.nan
    adata.layers["counts"] = np.where(np.isnan(adata.X), np.nan, adata.layers["counts"])
    if name in ("coexpression", "panda", "soft_threshold"):
        numbers = [
            frame.select_dtypes("number") for frame in result(name, run(name, adata)).values()
        ]
        assert all(np.isfinite(frame).all(axis=None) for frame in numbers)
    else:
        with pytest.raises(InputError, match=r"'7SK'|none negative or missing"):
            run(name, adata)


@pytest.mark.parametrize("name", taking("gene_symbols"))
def test_ensembl_ids_stop_against_symbols_until_a_column_is_named(name):
    with pytest.raises(InputError, match=r"(?s)(?=.*'ENSG\d+')(?=.*'(HLA-A|007)').*gene_symbols="):
        run(name, ready(ensembl, name))
    adata = run(name, ready(ensembl, name), gene_symbols="symbol")
    for part, frame in result(name, adata).items():
        numbers = (f.select_dtypes("number") for f in (frame, expected(name)[part]))
        np.testing.assert_allclose(*numbers, atol=1e-6)


ON_NETWORKS = [name for name in taking("network") if TOOLS[name].after]


@pytest.mark.parametrize("name", ON_NETWORKS)
@pytest.mark.parametrize("n_genes", [2, 4])
def test_a_tiny_network_gives_a_result_or_the_minimum(name, n_genes):
    """Dimensions and numbers of clusters are left at their defaults, which exceed the genes."""
    path = np.eye(n_genes, k=1) + np.eye(n_genes, k=-1)
    adata = gw.from_networks({"a": path, "b": (1 - np.eye(n_genes)) / 2})
    adata.var["prior"] = np.arange(n_genes, dtype=float)
    needed = {
        key: TOOLS[name].options[key]
        for key in {"graphlet", "score", "top", "n_top"} & {*TOOLS[name].options}
    }
    try:
        TOOLS[name].verb(adata, key_added="found", **needed)
    except InputError as error:
        assert re.search(r"at least (4|18)", str(error))  # noqa: PT017
    else:
        for (kind, *_), frame in stored(adata, "found").items():
            placed = frame[frame["module"] != "unassigned"] if "module" in frame else frame
            assert kind == "table" or placed.notna().all(axis=None), placed


@pytest.mark.parametrize("name", [name for name in TOOLS if TOOLS[name].after])
def test_genes_reordered_between_two_steps_change_nothing(name):
    assert_same(result(name, run(name, ready(plain, name)[:, ::-1])), expected(name))


@pytest.mark.parametrize("name", IN_PLACE)
def test_an_interrupted_call_leaves_the_object_as_it_was(name):
    class Interrupted(ad.AnnData):
        def __setattr__(self, slot, value):
            if slot == "uns" and TOOLS[name].key in value:  # the last thing to be written
                raise KeyboardInterrupt
            super().__setattr__(slot, value)

    adata = ready(plain, name)
    adata.__class__ = Interrupted
    with pytest.raises(KeyboardInterrupt):
        run(name, adata)
    adata.__class__ = ad.AnnData
    assert_unchanged(adata, ready(plain, name))


@pytest.mark.parametrize("name", ON_EXPRESSION)
def test_unlabelled_cells_are_counted(name):
    with pytest.warns(UserWarning, match="32 observations have no 'condition'"):
        run(name, odd_conditions())


@cache
def everything(*conditions):
    """One object with the result of every verb, on some of the odd conditions."""
    adata = odd_conditions()
    adata.obs["condition"] = adata.obs["condition"].cat.set_categories(["unused", *conditions])

    def ensure(name):
        if name is not None and TOOLS[name].key not in adata.uns:
            ensure(TOOLS[name].after)
            run(name, adata)

    for name in IN_PLACE:
        ensure(name)
    return adata


def test_odd_conditions_keep_their_names_and_order():
    adata = everything(*ODD_CONDITIONS)
    for name in RANKERS:
        names = [label for label in gw.get.comparisons(adata, name) if " vs " in label]
        assert names == [f"{condition} vs rest" for condition in ODD_CONDITIONS]
    np.testing.assert_array_equal(adata.X, plain().X)


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_every_result_survives_a_file(suffix, tmp_path):
    # zarr takes milliseconds for each column, so it gets the two names that are hardest on a disk.
    adata = everything(*ODD_CONDITIONS[:: 1 if suffix == "h5ad" else 3])
    back = round_trip(adata.copy(), tmp_path, suffix)
    for name in IN_PLACE:
        assert_same(result(name, back), result(name, adata), tolerance=0)
    metacells = run("metacells", odd_conditions())
    back = round_trip(metacells.copy(), tmp_path, suffix)
    assert_same(result("metacells", back), result("metacells", metacells), tolerance=0)


@pytest.fixture(scope="module")
def from_disk(tmp_path_factory):
    return cache(
        lambda name: round_trip(analysed(plain, name).copy(), tmp_path_factory.mktemp("f"))
    )


@pytest.mark.parametrize("name", TOOLS)
def test_an_object_from_disk_gives_the_same(name, from_disk):
    adata = from_disk(TOOLS[name].after).copy()
    assert_same(result(name, run(name, adata)), expected(name), tolerance=0)


@pytest.mark.parametrize("name", IN_PLACE)
def test_a_key_that_cannot_be_written_is_refused_before_anything_is_read(name):
    empty = plain()[:0, :0].copy()
    with pytest.raises(InputError, match="without slashes"):
        run(name, empty, key_added="a/b")
