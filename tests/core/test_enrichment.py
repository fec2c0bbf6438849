from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from genewire.core import enrichment
from genewire.core.errors import InputError


def random_sets(rng, n, sizes):
    return [np.sort(rng.choice(n, size, replace=False)) for size in sizes]


def plain_score(scores, genes):
    """The largest gap between the shares of members and of other genes above a cutoff."""
    inside = np.isin(np.arange(len(scores)), genes)
    above = scores >= np.unique(scores)[:, None]
    return (above[:, inside].mean(axis=1) - above[:, ~inside].mean(axis=1)).max()


@given(st.integers(0, 1000), st.booleans())
def test_over_representation_matches_scipy(seed, annotated_only):
    rng = np.random.default_rng(seed)
    clusters = random_sets(rng, 200, [0, 1, 30, 150, 200])
    members = random_sets(rng, 200, [0, 3, 40, 120])
    found = enrichment.over_representation(clusters, members, 200, annotated_only=annotated_only)
    background = set(np.concatenate(members) if annotated_only else range(200))
    expected = [
        stats.hypergeom.sf(len({*c} & {*m}) - 1, len(background), len(m), len({*c} & background))
        for c in clusters
        for m in members
    ]
    np.testing.assert_allclose(found.pval.ravel(), expected, rtol=1e-9)
    np.testing.assert_allclose(found.padj.ravel(), stats.false_discovery_control(expected))


def test_p_is_never_zero():
    scores, members = -np.arange(5000.0), [np.arange(1000)]
    assert 0 < enrichment.top_share_test(scores, members, 0.2)["pval"][0] < 1e-300
    assert 0 < enrichment.preranked_test(scores, members, 100, 0)["pval"][0] < 1e-300


def test_the_top_takes_whole_runs_of_ties_but_not_the_lowest():
    members = [np.arange(6)]
    found = enrichment.top_share_test(np.array([2, 2, 3, 2, 1, 0, 0, 0, 0, 0]), members, 0.2)
    assert found["leading"][0].tolist() == [2, 0, 1, 3]
    assert found["score"][0] == pytest.approx(10 / 6)
    found = enrichment.top_share_test(np.eye(10)[4], members, 0.3)
    assert found["leading"][0].tolist() == [4]


@given(st.lists(st.integers(0, 8), min_size=5, max_size=9), st.integers(1, 4))
def test_preranked_p_values_match_enumeration_under_ties(scores, size):
    scores = np.array(scores, float)
    every_set = [np.array(genes) for genes in combinations(range(len(scores)), size)]
    found = enrichment.preranked_test(scores, every_set, 100, 0)
    expected = np.array([plain_score(scores, genes) for genes in every_set])
    np.testing.assert_allclose(found["es"], expected, atol=1e-12)
    np.testing.assert_allclose(found["pval"], (expected >= expected[:, None] - 1e-12).mean(axis=1))


@pytest.mark.parametrize(("shift", "levels"), [(0, 10**9), (0.3, 10**9), (-0.1, 10**9), (0.1, 3)])
def test_preranked_p_values_stay_exact_for_large_sets(shift, levels):
    rng = np.random.default_rng(0)
    n, size = 6000, 1500
    scores = np.round(levels * (rng.normal(size=n) + shift * (np.arange(n) < size)))
    found = enrichment.preranked_test(scores, [np.arange(size)], 100, 0)
    # Walk down the ranking with the distribution of hits, removing what reaches the score.
    hits, chance, reached = np.arange(size + 1), np.eye(1, size + 1)[0], 0.0
    ordered = np.append(np.sort(scores)[::-1], -np.inf)
    for depth in range(1, n + 1):
        moving = chance * (size - hits) / (n - depth + 1)
        chance += np.roll(moving, 1) - moving
        if ordered[depth] < ordered[depth - 1]:
            over = hits / size - (depth - hits) / (n - size) >= found["es"][0] - 1e-12
            reached += chance[over].sum()
            chance[over] = 0
    assert found["pval"][0] == pytest.approx(reached, rel=1e-6, abs=0)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # gseapy's use of pandas
def test_preranked_agrees_with_gseapy():
    import gseapy

    rng = np.random.default_rng(1)
    members = random_sets(rng, 500, [7, 11, 27, 27, 61, 301])  # prime to 500: no tied peaks
    scores = rng.normal(size=500) + np.bincount(np.concatenate(members), minlength=500)
    names = np.array([f"G{at}" for at in range(500)])
    sets = {f"s{at}": names[genes].tolist() for at, genes in enumerate(members)}
    theirs = gseapy.prerank(pd.Series(scores, names), sets, weight=0, min_size=5).res2d
    theirs = theirs.sort_values("Term")
    ours = enrichment.preranked_test(scores, members, 1500, 0)
    np.testing.assert_allclose(ours["es"], theirs["ES"].astype(float))
    np.testing.assert_allclose(ours["score"], theirs["NES"].astype(float), rtol=0.06)
    assert [";".join(names[genes]) for genes in ours["leading"]] == theirs["Lead_genes"].tolist()


def test_ulm_is_a_one_sided_t_test_on_normal_scores():
    rng = np.random.default_rng(2)
    scores, members = rng.exponential(size=300), random_sets(rng, 300, range(5, 17))
    normal = stats.norm.ppf((stats.rankdata(scores) - 0.5) / 300)
    tests = [
        stats.ttest_ind(normal[genes], np.delete(normal, genes), alternative="greater")
        for genes in members
    ]
    found = enrichment.decoupler_test(scores, members, "ulm")
    np.testing.assert_allclose(found["score"], [test.statistic for test in tests], atol=1e-4)
    np.testing.assert_allclose(found["pval"], [test.pvalue for test in tests], atol=1e-4)


@pytest.mark.parametrize("method", ["ulm", "zscore"])
def test_random_sets_are_not_called_on_skewed_positive_scores(method):
    rng = np.random.default_rng(3)
    scores, members = rng.lognormal(sigma=2, size=1000), random_sets(rng, 1000, [8] * 1000)
    pval = enrichment.decoupler_test(scores, members, method)["pval"]
    assert stats.kstest(pval, "uniform").pvalue > 0.001
    assert pval.min() > 1e-6


def test_mlm_refuses_sets_that_it_cannot_tell_apart():
    members = [np.arange(5), np.arange(5, 10), np.arange(10)]
    with pytest.raises(InputError, match="combinations of others"):
        enrichment.decoupler_test(np.arange(30.0), members, "mlm")
