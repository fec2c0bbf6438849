import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.metrics import mutual_info_score

from genewire.core.comparisons import Comparison
from genewire.core.expression import Expression
from genewire.core.significance.design import Design
from genewire.core.skeleton import distances, stopping
from genewire.core.skeleton.compare import levelled, upper_pvalues
from genewire.core.skeleton.distances import Graph
from genewire.core.skeleton.exchange import exchangeable
from genewire.core.skeleton.greedy import greedy_removals
from genewire.core.skeleton.model import Skeleton
from genewire.core.skeleton.sparsifiers import edge_resistances, kept_edges, removal_order
from genewire.core.skeleton.values import GeneValues
from genewire.core.skeleton.weights import to_scores, to_weights

seeds = st.integers(0, 2**32 - 1)


def symmetric(upper):
    return np.triu(upper, 1) + np.triu(upper, 1).T


def five_genes():
    upper = np.zeros((5, 5))
    upper[np.triu_indices(5, 1)] = [0.9, 0.8, 0.1, 0.2, 0.7, 0.3, 0.15, 0.25, 0.05, 0.6]
    return symmetric(upper)


def plain_removals(weights):
    """One pseudoinverse for each removal, until only bridges are left."""
    weights, removed = weights.copy(), []
    while True:
        pinv = np.linalg.pinv(np.diag(weights.sum(1)) - weights, 1e-12, hermitian=True)
        resistance = pinv.diagonal()[:, None] + pinv.diagonal() - 2 * pinv
        importance = np.where(np.triu(weights) > 0, weights * resistance, 1)
        if importance.min() > 1 - 1e-9:
            return removed
        removed.append(np.argmax(importance <= importance.min() * (1 + 1e-11)))
        i, j = divmod(removed[-1], len(weights))
        weights[i, j] = weights[j, i] = 0


def modules(rng, n_samples, n_genes, strength):
    factors = rng.normal(size=(n_samples, 4))[:, np.arange(n_genes) % 4]
    return strength * factors + rng.normal(size=(n_samples, n_genes))


def skeleton_of(values, stop):
    genes = [f"g{i:03}" for i in range(values.shape[1])]
    return Skeleton.of_values(genes, values, "pearson", "greedy", stop, (0, 1))


def test_worked_example():
    weights = five_genes()
    edges = np.flatnonzero(np.triu(weights))
    expected = [0.6192, 0.5978, 0.1422, 0.3261, 0.5369, 0.3890, 0.2386, 0.3515, 0.0872, 0.7115]
    importance = weights.ravel()[edges] * edge_resistances(weights, edges)
    np.testing.assert_allclose(importance, expected, atol=5e-5)
    order = [divmod(edge, 5) for edge in greedy_removals(weights, 0)]
    assert order == [(2, 4), (0, 3), (1, 4), (2, 3), (0, 4), (1, 2)]


@given(seeds, st.integers(2, 30), st.sampled_from([1, 0.5, 0.12]), st.sampled_from([0, 1, 3]))
def test_order_is_that_of_recomputing_after_every_removal(seed, n, filled, power):
    """Sparse cases are often disconnected, and power 0 makes every weight tie."""
    rng = np.random.default_rng(seed)
    weights = symmetric(rng.uniform(0.05, 1, (n, n)) ** power * (rng.random((n, n)) < filled))
    assert greedy_removals(weights, 0).tolist() == plain_removals(weights)


def test_order_is_exact_across_many_windows_and_tiles():
    weights = to_weights(to_scores(modules(np.random.default_rng(0), 30, 70, 1), "pearson"))
    expected = plain_removals(weights)
    assert greedy_removals(weights, 0).tolist() == expected
    assert greedy_removals(weights, 500).tolist() == expected[: 70 * 69 // 2 - 500]


@pytest.mark.parametrize("scale", [1e-30, 1e20])
def test_a_gene_with_vanishing_weights_stays_attached_by_its_strongest_edge(scale):
    rng = np.random.default_rng(0)
    weights = rng.random((20, 20))
    weights[0] *= 1e-25
    weights = symmetric(weights) * scale
    kept = kept_edges(weights, "greedy", rng, 0)
    assert nx.is_tree(nx.Graph(list(zip(*np.divmod(kept, 20), strict=True))))
    assert kept[kept < 20].tolist() == [weights[0].argmax()]


def test_sampling_draws_edges_in_proportion_to_importance():
    weights, rng = five_genes(), np.random.default_rng(0)
    graph = nx.from_numpy_array(weights)
    importance = [
        w * nx.resistance_distance(graph, i, j, "weight", invert_weight=False)
        for i, j, w in graph.edges(data="weight")
    ]
    drawn = [kept_edges(weights, "sampling", rng, 1)[0] for _ in range(2000)]
    counts = np.unique(drawn, return_counts=True)[1]
    assert stats.chisquare(counts, 2000 * np.array(importance) / 4).pvalue > 0.001


def test_weights_are_those_of_scipy_and_scikit_learn():
    values = np.random.default_rng(0).poisson(2.0, (64, 6)).astype(float)
    hollow = 1 - np.eye(6)
    for method, r in (("pearson", np.corrcoef(values.T)), ("spearman", stats.spearmanr(values)[0])):
        np.testing.assert_allclose(to_weights(to_scores(values, method)), abs(r) * hollow)
    bins = to_scores(values, "mutual_information")
    expected = [[mutual_info_score(a, b) for a in bins.T] for b in bins.T]
    np.testing.assert_allclose(to_weights(bins), expected * hollow)


def test_mutual_information_sees_a_parabola():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    weights = to_weights(to_scores(np.column_stack([x, x**2, noise]), "mutual_information"))
    assert weights[0, 1] > 10 * weights[0, 2]


@pytest.mark.parametrize(
    ("n_samples", "n"), [(60, 15), (8, 16), (12, 13), (5, 24), (30, 3), (30, 2)]
)
def test_prediction_errors_are_those_of_least_squares(n_samples, n):
    rng = np.random.default_rng(1)
    scores = to_scores(modules(rng, n_samples, n, 1), "pearson")
    weights = to_weights(scores)
    order = removal_order(weights, "greedy", rng)[0]
    counts, expected = stopping.edge_counts(n, len(order)), []
    z = stats.zscore(scores)
    for count in counts:
        linked = Graph(weights, order[-count:]).adjacency()
        fits = [z[:, on] @ np.linalg.lstsq(z[:, on], z[:, g])[0] for g, on in enumerate(linked)]
        expected.append(np.median(((z.T - fits) ** 2).mean(axis=1)))
    assert counts[-1] == n - 1
    found = stopping.prediction_errors(scores, order, counts)
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("n_samples", [16, 24])
def test_with_few_samples_only_the_default_tells_structure_from_noise(n_samples):
    rng = np.random.default_rng(0)
    noise, structure = ([modules(rng, n_samples, 40, k) for _ in range(10)] for k in (0, 2))
    for values in (noise, structure):
        literal = np.mean([skeleton_of(v, "elbow").density for v in values])
        assert literal == pytest.approx((n_samples - 1) / 39, abs=0.08)
    in_noise = [skeleton_of(v, "auto") for v in noise]
    assert {s.n_edges for s in in_noise} == {39}
    assert sum(s.stop == "no structure" for s in in_noise) >= 8
    inside_modules = 4 * 45
    found = np.mean([skeleton_of(v, "auto").n_edges for v in structure])
    assert found == pytest.approx(inside_modules, rel=0.25)


def test_with_many_samples_the_default_stops_at_the_elbow():
    values = modules(np.random.default_rng(0), 400, 40, 1)
    default = skeleton_of(values, "auto")
    assert default.stop == "elbow"
    assert 39 < default.n_edges <= 4 * 45


def test_a_slight_bend_in_the_dense_part_does_not_move_the_default_elbow():
    counts = stopping.edge_counts(142, 10011)
    sharp = 0.12 * np.exp(-(counts - 141) / 150) - 4e-5 * counts
    curves = [sharp + bend * np.maximum(counts - 5000, 0) for bend in (0, 2.5e-5)]
    literal, default = (
        [counts[stopping.elbow_of(rule, counts, errors)] for errors in curves]
        for rule in ("elbow", "auto")
    )
    assert literal[1] > 5 * literal[0]
    assert default[1] == pytest.approx(default[0], rel=0.3)


@given(seeds)
def test_distances_are_their_definitions(seed):
    rng = np.random.default_rng(seed)
    weights = [symmetric(rng.random((9, 9))) for _ in range(2)]
    a, b = (Graph(w, kept_edges(w, "greedy", rng, rng.integers(36))) for w in weights)
    first, second = set(a.edges), set(b.edges)
    graphs = [nx.from_numpy_array(g.weights * g.adjacency()) for g in (a, b)]
    gaps = [np.sort(nx.laplacian_spectrum(graph))[1] for graph in graphs]
    expected = len(first ^ second) / 36, len(first ^ second) / len(first | second), np.ptp(gaps)
    expected += (np.sqrt((np.subtract(*map(nx.to_numpy_array, graphs)) ** 2).sum() / 72),)
    assert [distances.distance(a, b, m) for m in distances.METRICS] == pytest.approx(expected)


@pytest.mark.parametrize("method", ["pearson", "spearman", "mutual_information"])
def test_exchangeable_rows_keep_each_groups_weights(method):
    values, groups = modules(np.random.default_rng(0), 30, 8, 1), np.repeat([0, 1], [12, 18])
    pool = exchangeable(values + 9 * groups[:, None], groups, None, values[:, 0], method)
    for group in (0, 1):
        expected = to_weights(to_scores(values[groups == group], method))
        np.testing.assert_allclose(pool.weights(pool.groups == group), expected, atol=1e-12)


def test_exchangeable_rows_are_uncorrelated_where_centred_rows_are_not():
    values, groups = np.random.default_rng(0).normal(size=(12, 20_000)), np.repeat([0, 1], 6)
    pool = exchangeable(values, groups, None, (values**2).sum(axis=1), "pearson")
    assert abs(np.corrcoef(pool.rows[pool.groups >= 0]) - np.eye(10)).max() < 0.03


def test_paired_samples_stay_paired():
    values = np.random.default_rng(0).normal(size=(16, 5))
    samples = np.tile(np.arange(8), 2)
    pool = exchangeable(values, np.repeat([0, 1], 8), samples, values[:, 0], "pearson")
    assert len(set(samples[pool.groups < 0])) == 1


def test_pvalues_are_exact_and_pooling_only_resolves_those_at_the_floor():
    series = np.random.default_rng(0).normal(size=(50, 20))
    series[0, 0] = 9
    exact = (series >= series[:, :1]).mean(axis=1)
    found = upper_pvalues([*series, np.zeros(20), np.zeros(1)])
    np.testing.assert_allclose(found[:50][exact > 0.05], exact[exact > 0.05])
    assert found[0] == 1 / (1 + 50 * 19)
    np.testing.assert_equal(found[50:], [1, np.nan])


def test_levelling_takes_out_what_sets_share_and_keeps_one_sets_change():
    rng = np.random.default_rng(0)
    shared = rng.normal(size=100)
    shared[0] = np.quantile(shared, 0.97)
    series = list(shared + 0.5 * rng.normal(size=(60, 100)))
    series[0][0] += 5
    raw, level = (upper_pvalues(each) for each in (series, levelled(series)))
    assert (level < 0.05).mean() < 0.12 < 0.3 < (raw < 0.05).mean()
    assert level[0] < 0.001


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_oddness_is_the_summed_squared_z_scores(form):
    values = np.random.default_rng(0).poisson(2, (20, 6)) * 1.5
    values[:, 5], names = 3, pd.Index(list("abcdef"))
    found = GeneValues(Expression.of(form(values)), names, [list(names)]).oddness()
    assert np.ptp(found - (stats.zscore(values[:, :5]) ** 2).sum(axis=1)) < 1e-9


def test_summed_products_give_the_correlations_of_a_splits_rows():
    rng = np.random.default_rng(0)
    values, samples = modules(rng, 480, 8, 1), np.arange(480) % 8
    pool = exchangeable(values, samples % 2, samples, values[:, 0], "pearson")
    design = Design.of(pool.groups, Comparison("", 1, (0,)), samples)
    (split,) = design.permutations(1, rng)
    for found, rows in zip(pool.by_split(design)(split), design.row_sides(split), strict=True):
        expected = np.abs(np.corrcoef(pool.rows[rows].T)) - np.eye(8)
        np.testing.assert_allclose(found, expected, atol=1e-12)
