import warnings

import mudata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import spearmanr

import genewire as gw
from benchmarks import iherd_simulations as simulate
from benchmarks.iherd import own_clusters, ranked, real_networks, worst_rank
from genewire.core.comparisons import STRATEGIES, plan_comparisons
from genewire.core.errors import GenewireWarning, InputError, TooLargeError
from genewire.core.iherd.embed import Settings
from genewire.core.iherd.ensemble import Ensemble, iherd, scaled_graphs
from genewire.core.network import from_matrix
from tests.support import round_trip


@pytest.fixture
def pair():
    return simulate.moved_gene("correlation", np.random.default_rng(0), 150)


@pytest.fixture
def wired(modular):
    gw.pp.coexpression(modular, "condition", power=2)
    return modular


@pytest.mark.parametrize("kind", simulate.MODULAR)
def test_a_moved_gene_is_early_and_in_the_top_three(kind):
    rng = np.random.default_rng(0)
    for _ in range(2):
        before, after, gene = simulate.moved_gene(kind, rng)
        ranking = ranked(before, after)
        assert worst_rank(ranking, gene) <= 3
        assert ranking["divergence"][gene] == "early"


@pytest.mark.parametrize("refiner", ["graphsage", "gcn"])
@pytest.mark.parametrize("base", ["grarep", "netmf", "deepwalk"])
def test_every_model_finds_the_gene_and_nothing_in_a_copy(pair, base, refiner):
    before, after, gene = pair
    options = {"base": base, "refiner": refiner, "n_runs": 2}
    assert worst_rank(ranked(before, after, **options), gene) == 1
    assert not ranked(before, before, **options)["score"].any()


@pytest.mark.parametrize("joint", [True, False])
def test_scale_and_rounding_are_not_ranked(pair, joint):
    ranking = ranked(pair[0], 3 * pair[0].astype(np.float32), joint=joint)
    assert not ranking[["score", "distance1", "distance2"]].to_numpy().any()
    assert set(ranking["rank"]) == {1}
    assert set(ranking["divergence"]) == {"none"}


def test_order_storage_and_seed(pair):
    before, after, _ = pair
    score, order = ranked(before, after)["score"], np.random.default_rng(0).permutation(150)
    shuffled = ranked(*(w[np.ix_(order, order)] for w in (before, after)), nodes=order)
    np.testing.assert_array_equal(shuffled["score"], score[order])
    thin = ranked(sparse.csr_array(before), sparse.csr_array(after))
    np.testing.assert_allclose(thin["score"], score, atol=1e-3)
    other = ranked(before, after, rng=1)["score"]
    assert not other.equals(score)
    assert spearmanr(score, other)[0] >= 0.95


@pytest.mark.parametrize(("template", "call"), [(25, "late"), (100, "early")])
def test_a_change_within_a_community_is_late(template, call):
    part = np.arange(120) // 20
    before = 0.5 * (part[:, None] // 2 == part // 2) + 0.3 * (part[:, None] == part)
    np.fill_diagonal(before, 0)
    ranking = ranked(before, simulate.with_template(before, 0, template))
    assert ranking.loc[0, ["rank", "divergence"]].tolist() == [1, call]
    assert "early" not in set(ranking["divergence"][1:])


@pytest.mark.parametrize("kind", ["correlation", "power 6"])
@pytest.mark.parametrize("change", ["no edges", "noise"])
def test_a_gene_that_leaves_for_no_community_is_early(kind, change):
    rng, modules = np.random.default_rng(0), np.arange(120) // 30
    loadings = np.full(120, 0.85)
    before = simulate.modular_network(kind, modules, loadings, rng)
    after = simulate.modular_network(kind, modules, np.r_[0, loadings[1:]], rng)
    if change == "no edges":
        after[0] = after[:, 0] = 0
    adata = gw.from_networks({"a": before, "b": after, "c": before})
    gw.tl.iherd(adata, strategy="sequential")
    for comparison in "b vs a", "c vs b":
        ranking = gw.get.ranking(adata, "iherd", comparison=comparison)
        assert ranking.query("divergence == 'early'").index.tolist() == ["0"]
    unassigned = adata.var.filter(like="iherd_level2") == "unassigned"
    assert np.argwhere(unassigned).tolist() == [[0, 1]]


def test_a_gene_that_becomes_as_weak_as_another_member_is_late():
    part, strength = np.arange(120) // 30, np.r_[1, 0.002, 0.001, np.ones(117)]
    before = ((part[:, None] == part) - np.eye(120)) * np.outer(strength, strength)
    ranking = ranked(before, simulate.with_template(before, 0, 1))
    assert ranking["divergence"][0] == "late"


@pytest.mark.parametrize("change", ["dissolves", "splits"])
def test_a_module_that_changes_as_a_whole_is_not_aligned_away(change):
    rng, modules = np.random.default_rng(0), np.arange(200) // 40
    changed = modules.copy()
    changed[:40] = 5 + (np.arange(40) if change == "dissolves" else np.arange(40) % 2)
    loadings = np.full(200, 0.8)
    networks = [simulate.modular_network("power 6", m, loadings, rng) for m in (modules, changed)]
    assert (ranked(*networks)["rank"][:40] <= 40).mean() > 0.9


def assert_same_partition(found, expected):
    found = np.asarray(found)
    np.testing.assert_array_equal(found[:, None] == found, expected[:, None] == expected)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("change", simulate.REGROUPINGS)
def test_genes_that_regroup_together_are_early_and_no_others(change, form):
    a, b, before, after = simulate.regrouped(change, "power 6", np.random.default_rng(0))
    adata = gw.from_networks({"a": form(a), "b": form(b)})
    gw.tl.iherd(adata, n_runs=4)
    assert_same_partition(adata.var["iherd_level2_a"], before)
    assert_same_partition(adata.var["iherd_level2_b"], after)
    early = gw.get.ranking(adata, "iherd").query("divergence == 'early'").index.astype(int)
    moved = np.flatnonzero(before != after)
    if change == "a module halves":  # either half can be said to have left
        assert len(early) >= 20
        assert early.max() < 40
    else:
        assert sorted(early) == moved.tolist()


@pytest.mark.parametrize("density", [0.2, 0.3])
def test_a_sparse_module_that_splits_is_early(density):
    rng, modules = np.random.default_rng(0), np.arange(300) // 50
    edges = np.triu(
        rng.random((300, 300)) < np.where(modules[:, None] == modules, density, 0.005), 1
    )
    before, after = edges * 1.0, edges * 1.0
    after[:20, 20:50] = 0
    calls = ranked(*(sparse.csr_array(w + w.T) for w in (before, after)), n_runs=4)["divergence"]
    assert calls[:20].eq("early").sum() == 15  # all of the top 5%
    assert set(calls[20:]) == {"none"}


def test_groups_with_the_same_new_module_share_it():
    rng, modules = np.random.default_rng(0), np.arange(160) // 40
    changed = np.where(np.arange(160) < 8, 4, modules)
    truth = {"a": modules, "b": changed, "c": changed}
    adata = gw.from_networks(
        {
            g: simulate.modular_network("correlation", m, np.full(160, 0.9), rng)
            for g, m in truth.items()
        }
    )
    gw.tl.iherd(adata, levels=1, n_runs=4)
    found = np.concatenate([adata.var[f"iherd_level1_{group}"] for group in truth])
    assert_same_partition(found, np.concatenate(list(truth.values())))
    assert "unassigned" not in found


@pytest.mark.usefixtures("reference_data")
def test_early_changes_exceed_late_ones_in_a_real_network():
    _, weights, _ = next(real_networks(200))
    clusters, rng, correct = own_clusters(weights), np.random.default_rng(0), 0
    for _ in range(10):
        gene, *changed = simulate.early_and_late(weights, clusters, rng)
        correct += np.greater(*(ranked(weights, network)["score"][gene] for network in changed))
    assert correct >= 9


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_strategies_and_the_core_ranker(pair, strategy):
    before, after, gene = pair
    adata = gw.from_networks({"G2/M": before, "1": before, "a b": after})
    gw.tl.iherd(adata, strategy=strategy, n_runs=2)
    comparisons = plan_comparisons(["G2/M", "1", "a b"], strategy)
    networks = [gw.get.network(adata, group) for group in ("G2/M", "1", "a b")]
    for comparison, core in zip(comparisons, iherd(networks, comparisons, n_runs=2), strict=True):
        score = gw.get.ranking(adata, "iherd", comparison=comparison.name)["score"]
        np.testing.assert_array_equal(score[adata.var_names], core["score"])
        assert score.idxmax() == str(gene) if 2 in comparison.groups else not score.any()


def test_a_third_group_changes_no_distance(pair):
    before, after, _ = pair
    other = simulate.moved_gene("power 6", np.random.default_rng(1), 150)[0]
    adata = gw.from_networks({"c": other, "a": before, "b": after, "copy": before})
    gw.tl.iherd(adata, reference="a", n_runs=2)
    assert not gw.get.ranking(adata, "iherd", comparison="copy")["score"].any()
    found = gw.get.ranking(adata, "iherd", comparison="b").loc[adata.var_names]
    pd.testing.assert_frame_equal(found.reset_index(drop=True), ranked(before, after, n_runs=2))


def test_names_and_seed_hardly_matter_for_weak_modules():
    rng, modules = np.random.default_rng(0), np.arange(90) % 3
    weak = [simulate.modular_network("correlation", modules, np.full(90, 0.3), rng) for _ in "ab"]
    renamed = ranked(*weak, nodes=rng.permutation(90), rng=1)
    assert spearmanr(ranked(*weak)["score"], renamed["score"])[0] >= 0.95


def test_networks_without_modules_get_more_runs():
    rng, found = np.random.default_rng(0), []
    noise = {group: simulate.absolute_correlation(rng.normal(size=(100, 60))) for group in "ab"}
    for n_runs in 8, None:
        adata = gw.tl.iherd(gw.from_networks(noise), n_runs=n_runs, copy=True)
        found.append(gw.get.table(adata, "iherd", name="runs").squeeze())
    assert found[0]["n_runs"] == 8 < found[1]["n_runs"]
    assert found[0]["agreement"] < found[1]["agreement"]


def test_agreement_is_that_of_the_worst_halving(pair):
    graphs = scaled_graphs([from_matrix(w, pd.RangeIndex(150)) for w in pair[:2]])
    ensemble = Ensemble(graphs, plan_comparisons(["a", "b"]), Settings(n_runs=2), None, 0).grow()
    first, second = ensemble.runs
    expected = spearmanr(first.distances[0, 0], second.distances[0, 0])[0]
    ensemble.runs = [first, first, second, second]  # odd and even runs agree perfectly
    assert ensemble.ranking(0).agreement == pytest.approx(expected)
    assert expected < 0.999


def test_communities_are_the_modules_and_can_be_enriched(wired):
    gw.tl.iherd(wired, levels=4)
    before, after = wired.var["iherd_level4_ctrl"], wired.var["iherd_level4_stim"]
    assert np.count_nonzero(pd.crosstab(before, wired.var["module"])) == 3
    assert wired.var_names[before != after].tolist() == ["g0"]
    assert gw.get.table(wired, "iherd")["n_nodes"].tolist() == [60, 3, 60, 3]
    gw.tl.enrich(wired, {"second": wired.var_names[20:40].tolist()}, key="iherd_level1_ctrl")
    assert gw.get.table(wired, "enrich")["padj"].min() < 1e-10


def test_features(wired):
    wired.varm["first"] = np.random.default_rng(0).normal(size=(60, 3))
    wired.varm["second"] = pd.DataFrame(wired.varm["first"].copy(), wired.var_names)
    wired.varm["second"].loc["g30"] += 5
    gw.tl.iherd(wired, features={"ctrl": "first", "stim": "second"})
    assert set(gw.get.ranking(wired, "iherd").index[:2]) == {"g0", "g30"}
    wired.varm["first"][7] = np.nan
    with pytest.raises(InputError, match="missing values for 'g7'"):
        gw.tl.iherd(wired, features="first")
    with pytest.raises(InputError, match="a key for each"):
        gw.tl.iherd(wired, features={"ctrl": "second"})


def test_roles_and_switches(tmp_path):
    layer = np.array([0, 0, 0, 1, 1, 1, 2, 2, 2, 9])
    before = (layer[:, None] + 1 == layer) * 1.0
    layer[8] = 0
    after = (layer[:, None] + 1 == layer) * 1.0
    after[3:6, 3:6] = 1 - np.eye(3)
    adata = gw.from_networks({"a": before, "b": after}, directed=True)
    gw.tl.iherd(adata)
    adata = round_trip(adata, tmp_path)
    roles = np.repeat(["commander", "messenger", "soldier", "unassigned"], [3, 3, 3, 1])
    assert adata.var["iherd_role_a"].tolist() == roles.tolist()
    assert adata.var["iherd_level1_a"].iloc[9] == "unassigned"
    assert len(np.unique(adata.varm["iherd_role_embedding_a"].round(5), axis=0)) == 4
    switches = gw.get.table(adata, "iherd", name="switches")
    assert switches[["gene", "before", "after"]].to_numpy().tolist() == [
        ["8", "soldier", "commander"]
    ]
    assert gw.get.ranking(adata, "iherd").index[0] == "8"


def test_a_constant_gene_is_never_called(modular):
    modular.X[50:, 30] = 1
    with pytest.warns(GenewireWarning):
        gw.pp.coexpression(modular, "condition", power=2)
    gw.tl.iherd(modular)
    ranking = gw.get.ranking(modular, "iherd")
    assert ranking.loc["g30", ["score", "divergence", "constant"]].tolist() == [0, "none", True]
    assert ranking.index[0] == "g0"


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("n", [2, 12])
def test_one_community_against_no_edges(form, n):
    ranking = ranked(form(1 - np.eye(n)), form(np.zeros((n, n))))
    assert (ranking["score"] > 0.3).all()


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_files_views_and_mudata(wired, tmp_path, suffix):
    expected = gw.get.ranking(gw.tl.iherd(wired, n_runs=1, copy=True), "iherd")
    view = wired[:, ::-1]
    gw.tl.iherd(view, n_runs=1)
    assert "iherd" not in wired.uns
    found = gw.get.ranking(round_trip(view, tmp_path, suffix), "iherd")
    pd.testing.assert_frame_equal(found, expected, check_index_type=False)
    with warnings.catch_warnings(action="ignore"):  # mudata announces new defaults
        container = mudata.MuData({"rna": wired})
    gw.tl.iherd(container, n_runs=1, mod="rna")
    assert gw.get.ranking(container, "iherd")["score"].tolist() == expected["score"].tolist()


@pytest.mark.parametrize(
    "option", [{"levels": 0}, {"dim": 9.5}, {"base": "svd"}, {"refiner": "gat"}, {"top_share": 5}]
)
def test_bad_options_are_named(wired, option):
    with pytest.raises(InputError, match=f"{next(iter(option))} must be"):
        gw.tl.iherd(wired, **option)


def test_unusable_networks(pair):
    with pytest.warns(GenewireWarning, match="Negative weights"):
        assert not ranked(pair[0], -pair[0], n_runs=1)["score"].any()
    with pytest.raises(InputError, match="no edges"):
        ranked(np.zeros((4, 4)), np.zeros((4, 4)))
    couples = sparse.kron(sparse.eye_array(1100), 1 - np.eye(2), format="csr")
    with pytest.raises(TooLargeError, match="1,100 communities"):
        ranked(couples, couples)
