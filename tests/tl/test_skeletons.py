import anndata as ad
import mudata
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse

import genewire as gw
from genewire.core.errors import GenewireWarning, InputError, MissingError, TooLargeError
from tests.support import round_trip

SETS = {
    "A/1": [f"g{i}" for i in [*range(8), *range(40, 48)]],
    "Müller": [f"g{i}" for i in range(14, 26)],
}


def matrix(adata, gene_set="A/1", group="stim", **options):
    network = gw.get.skeleton(adata, gene_set, group, **options)
    return network.to_pandas().sort_index().sort_index(axis=1)


def built(adata, sets=SETS, **options):
    return gw.tl.skeletons(adata, sets, **{"groupby": "condition"} | options, copy=True)


@pytest.mark.parametrize("method", ["pearson", "spearman", "mutual_information"])
def test_skeletons_are_sparse_and_connected(modular, method):
    adata = built(modular, method=method)
    for row in gw.get.table(adata, "skeletons").itertuples():
        graph = gw.get.skeleton(adata, row.gene_set, row.group).to_networkx()
        assert set(graph) == set(SETS[row.gene_set])
        assert nx.is_connected(graph)
        assert graph.number_of_edges() == row.n_edges
        assert row.density == pytest.approx(nx.density(graph))
        assert row.density < 0.6


def test_kept_edges_weigh_their_absolute_correlation(modular):
    modular.X[:, 1] *= -1
    found = matrix(built(modular))
    expected = modular[50:].to_df()[found.index].corr().abs()
    np.testing.assert_allclose(found, expected.where(found > 0, 0))


def test_another_density_is_read_from_the_stored_order(modular):
    adata = built(modular)
    assert_frame_equal(matrix(adata, density=0.4), matrix(built(modular, density=0.4)))
    assert (matrix(adata, density=0.4) > 0).to_numpy().sum() == 2 * 48
    assert nx.is_tree(gw.get.skeleton(adata, "A/1", "stim", density=0).to_networkx())


@pytest.mark.parametrize("sparsifier", ["greedy", "sampling", "threshold"])
def test_gene_order_row_order_storage_and_jobs_change_nothing(modular, sparsifier):
    rng = np.random.default_rng(0)
    expected = matrix(built(modular, sparsifier=sparsifier))
    shuffled = modular[rng.permutation(100), rng.permutation(60)].copy()
    shuffled.X = sparse.csr_matrix(shuffled.X)
    sets = {name: genes[::-1] for name, genes in reversed(SETS.items())}
    assert_frame_equal(matrix(built(shuffled, sets, sparsifier=sparsifier, n_jobs=1)), expected)


def test_seeds_repeat_and_differ(modular):
    a, b, c = (matrix(built(modular, sparsifier="sampling", rng=rng)) for rng in (0, 0.0, 1))
    assert a.equals(b)
    assert not a.equals(c)


def test_thresholding_keeps_the_heaviest_edges_and_loses_the_weak_tie(modular):
    adata = built(modular, sparsifier="threshold", density=0.25)
    kept, every = matrix(adata).to_numpy(), matrix(adata, density=1).to_numpy()
    assert kept[kept > 0].min() > every[kept == 0].max()
    assert not nx.is_connected(nx.from_numpy_array(kept))


def test_a_stored_network_gives_the_same_skeleton(modular):
    expected = matrix(built(modular, density=0.3))
    gw.pp.coexpression(modular, "condition", kind="correlation")
    gw.tl.skeletons(modular, SETS, network="network", density=0.3)
    assert_frame_equal(matrix(modular), expected)


def test_a_whole_tom_and_a_graph_of_cells_can_be_made_sparse(modular):
    gw.pp.coexpression(modular, power=12, tom=True)
    gw.tl.skeletons(modular, network="network", density=0.05)
    assert nx.is_connected(gw.get.skeleton(modular).to_networkx())
    assert len(gw.get.skeleton(modular).edges()) == round(0.05 * 1770)
    modular.obsp["ring"] = nx.to_scipy_sparse_array(nx.circulant_graph(100, [1, 2]), dtype=float)
    gw.tl.skeletons(modular, network="ring", density=0)
    assert nx.is_tree(gw.get.skeleton(modular).to_networkx())
    assert gw.get.skeleton(modular).nodes.equals(modular.obs_names)


def test_noise_is_flagged(modular):
    modular.X = np.random.default_rng(0).normal(size=modular.shape)
    with pytest.warns(GenewireWarning, match="may be noise"):
        table = gw.get.table(built(modular[45:55], {"all": modular.var_names}), "skeletons")
    assert table["n_edges"].tolist() == [59, 59]
    assert "no structure" in set(table["stop"])


@pytest.fixture(scope="module")
def metacells():
    """Overlapping metacells of 200 genes. The first 10 go together, and the rest are noise."""
    rng = np.random.default_rng(0)
    means = np.full((500, 200), 3.0)
    means[:, :10] *= rng.lognormal(0, 0.6, (500, 1))
    return gw.pp.metacells(ad.AnnData(rng.poisson(means).astype(np.float32)), None)


@pytest.mark.filterwarnings("ignore:.*may be noise")
@pytest.mark.parametrize("method", ["pearson", "spearman", "mutual_information"])
def test_shared_cells_are_not_taken_for_structure(metacells, method):
    sets = {str(start): metacells.var_names[start : start + 40] for start in range(0, 200, 40)}
    adata = built(metacells, sets, groupby=None, method=method)
    module, *noise = gw.get.table(adata, "skeletons")["n_above_noise"]
    assert 45 / 2 < module < 45 * 2  # it has 45 pairs
    assert np.mean(noise) < 10  # of 780


def test_the_noise_floor_follows_a_subset_of_metacells_and_a_file(metacells, tmp_path):
    adata, sets = metacells.copy(), {"set": metacells.var_names[:30]}
    adata.obs["condition"] = np.where(np.arange(adata.n_obs) % 3, "a", "b")
    expected = gw.get.table(built(adata, sets, groups="a"), "skeletons")
    subset = round_trip(adata[adata.obs["condition"] == "a"][::-1].copy(), tmp_path)
    assert_frame_equal(gw.get.table(built(subset, sets), "skeletons"), expected)


@pytest.mark.filterwarnings("ignore:.*are constant in group")
@pytest.mark.parametrize("options", [{}, {"network": "network", "groupby": None, "density": 0.3}])
def test_a_constant_gene_keeps_its_place_and_is_never_ranked(modular, options):
    modular.X[50:, 3] = 2.5
    gw.pp.coexpression(modular, "condition", power=1)
    with pytest.warns(GenewireWarning, match="constant.*'g3'"):
        adata = built(modular, **options)
    found = matrix(adata)
    assert not found["g3"].any()
    assert nx.is_connected(nx.from_pandas_adjacency(found.drop(index="g3", columns="g3")))
    gw.tl.skeleton_network(adata, "A/1")
    gw.tl.edge_difference(adata, network="skeleton_network")
    assert gw.get.ranking(adata, "edge_difference").loc["g3", "score"] == 0


def test_a_hub_that_loses_every_edge_is_ranked_first():
    before = nx.to_numpy_array(nx.wheel_graph(20))
    adata = gw.from_networks({"a": before, "b": np.pad(before[1:, 1:], (1, 0))})
    with pytest.warns(GenewireWarning, match="unlinked"):
        gw.tl.skeletons(adata, network="network", density=0.2)
    gw.tl.skeleton_network(adata, density=0.2)
    gw.tl.edge_difference(adata, network="skeleton_network")
    ranking = gw.get.ranking(adata, "edge_difference")
    assert ranking["score"]["0"] > 2 * ranking["score"].drop("0").max()


def test_a_set_that_is_all_constant_has_no_edges(modular):
    modular.X[:, 14:26] = 0
    with pytest.warns(GenewireWarning):
        adata = built(modular)
    assert not matrix(adata, "Müller").to_numpy().any()


def test_skeletons_become_a_network_set_for_any_ranker(modular):
    adata = built(modular)
    gw.tl.skeleton_network(adata, "A/1")
    ctrl, stim = (gw.get.network(adata, g, key="skeleton_network") for g in ("ctrl", "stim"))
    assert len(ctrl.edges()) == len(stim.edges())
    gw.tl.edge_difference(adata, network="skeleton_network")
    assert gw.get.ranking(adata, "edge_difference").index[0] == "g0"


@pytest.mark.parametrize(("suffix", "density"), [("h5ad", None), ("zarr", 0.3), ("h5mu", 0.3)])
def test_results_survive_files(modular, tmp_path, suffix, density):
    modular.obs["condition"] = np.repeat(["G2/M", "1"], 50)
    adata = built(modular, density=density)
    gw.tl.compare_skeletons(adata, sample_key=None, n_permutations=19)
    back = round_trip(adata, tmp_path, suffix)
    assert_frame_equal(matrix(back, group=1), matrix(adata, group="1"))
    gw.tl.compare_skeletons(back, sample_key=None, n_permutations=19, key_added="again")
    assert_frame_equal(gw.get.table(back, "again"), gw.get.table(back, "compare_skeletons"))


def test_skeletons_follow_sliced_genes(modular):
    adata = built(modular)
    expected = matrix(adata).drop(index="g0", columns="g0")
    assert_frame_equal(matrix(adata[:, :0:-1]), expected)


def test_renamed_genes_are_refused_unless_they_are_in_no_set(modular):
    adata = built(modular)
    expected = matrix(adata)
    adata.var = adata.var.rename(index={"g59": "in no set"})
    assert_frame_equal(matrix(adata), expected)
    adata.var = adata.var.rename(index={"g1": "G1"})
    with pytest.raises(InputError, match=r"changed since.*'G1'.*run gw\.tl\.skeletons again"):
        matrix(adata)


@pytest.mark.filterwarnings("ignore:::mudata", "ignore:The inplace keyword")
def test_views_and_modalities(modular):
    expected = matrix(built(modular))
    view = modular[:, :50]
    gw.tl.skeletons(view, SETS, groupby="condition")
    assert_frame_equal(matrix(view), expected)
    assert "skeletons" not in modular.uns
    both = mudata.MuData({"rna": modular, "adt": ad.AnnData(obs=modular.obs[[]])})
    gw.tl.skeletons(both, SETS, groupby="condition", mod="rna")
    assert_frame_equal(matrix(both, mod="rna"), expected)


def test_sets_are_chosen_by_size_mask_and_symbol(modular):
    modular.var["symbol"] = modular.var_names.str.upper()
    sets = {name: [g.upper() for g in genes] for name, genes in SETS.items()} | {"tiny": ["G1"]}
    options = {"gene_symbols": "symbol", "max_size": 12, "mask_var": modular.var_names != "g14"}
    table = gw.get.table(built(modular, sets, **options), "skeletons")
    assert set(zip(table["gene_set"], table["n_genes"], strict=True)) == {("Müller", 11)}


def test_a_set_past_the_limit_is_refused_with_its_cost():
    names = pd.DataFrame(index=[f"g{i}" for i in range(2001)])
    adata = ad.AnnData(np.random.default_rng(0).random((5, 2001)), var=names)
    with pytest.raises(TooLargeError, match=r"2,001 genes.*limit is 2,000.*\d+ minutes"):
        gw.tl.skeletons(adata)
    assert not adata.uns


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"density": 30}, "density must be a number from 0 to 1"),
        ({"method": "kendall"}, "method must be one of"),
        ({"min_size": 30}, "No gene set has"),
        ({"layer": "counts"}, "raw counts"),
        ({"layer": "gaps"}, "missing or infinite values: 'g2'"),
        ({"network": "square", "groupby": None}, "Pass density="),
        ({"network": "square", "density": 0.2}, "Drop groupby="),
        ({"network": "arrows", "groupby": None, "density": 0.2}, "directed"),
        ({"groupby": "rare"}, "minimum is 4"),
    ],
)
def test_bad_input_is_named(modular, options, message):
    modular.layers["counts"] = np.ones(modular.shape)
    modular.layers["gaps"] = np.where(np.arange(60) == 2, np.nan, modular.X)
    modular.varp["square"], modular.varp["arrows"] = np.ones((60, 60)), np.tri(60)
    modular.obs["rare"] = np.arange(100) < 3
    with pytest.raises(InputError, match=message):
        built(modular, **options)


def test_a_missing_skeleton_is_named(modular):
    with pytest.raises(MissingError, match=r"Run gw\.tl\.skeletons first"):
        gw.get.skeleton(modular, "A/1")
    with pytest.raises(InputError, match="Pass group="):
        gw.get.skeleton(built(modular), "A/1")
    with pytest.raises(MissingError, match="gene_set must be one of"):
        gw.get.skeleton(built(modular), "B", "ctrl")
