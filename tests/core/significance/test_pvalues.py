import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from genewire.core.significance.pvalues import adjust, level_splits, standardise, tail_share
from genewire.core.significance.sets import permutation_test


@given(st.lists(st.floats(1e-9, 1), min_size=1, max_size=30))
def test_adjustment_equals_scipys(pvalues):
    adjusted = adjust(np.array([*pvalues, np.nan]))
    np.testing.assert_allclose(adjusted[:-1], stats.false_discovery_control(pvalues))
    assert np.isnan(adjusted[-1])


def test_tail_share_counts_ties_and_is_never_zero():
    found = tail_share(np.array([0, 2, 9]), np.array([[1, 2], [2, 3]]))
    np.testing.assert_allclose(found, [1, 4 / 5, 1 / 5])


def test_z_scores_leave_their_own_value_out():
    table = np.random.default_rng(0).normal(size=(9, 4))
    others = np.delete(table, 3, axis=0)
    expected = (table[3] - others.mean(axis=0)) / others.std(axis=0, ddof=1)
    np.testing.assert_allclose(standardise(table)[3], expected)


def test_levelling_removes_chance_but_keeps_a_change_in_every_feature():
    rng = np.random.default_rng(0)
    scores = rng.exponential(size=(100, 2000)) * rng.uniform(0.7, 1.3, (100, 1))
    scores[0] *= 5
    means = level_splits(scores).mean(axis=1)
    assert means[1:].std() < 0.04
    assert means[0] > 2.5


def test_sets_of_correlated_genes_are_calibrated_and_a_changed_set_is_found():
    rng = np.random.default_rng(0)
    members = list(np.arange(2000).reshape(200, 10))
    table = np.repeat(rng.normal(size=(200, 101)), 10, axis=0) + rng.normal(size=(2000, 101))
    table[:10, 0] += 8
    found = permutation_test(table[:, 0], table[:, 1:], members)
    assert np.flatnonzero(adjust(found["pval"]) < 0.1).tolist() == [0]
    assert 0.02 < (found["pval"] < 0.05).mean() < 0.09
    assert found["leading"][0].tolist() == np.argsort(-table[:10, 0]).tolist()


def test_a_set_that_holds_only_its_share_of_many_changed_genes_is_not_found():
    rng = np.random.default_rng(0)
    table = rng.exponential(size=(1000, 31))
    table[:50, :4] += [20, 4, 4, 4]  # splits like the observed one keep part of the change
    members = [np.arange(40), *(rng.choice(1000, 20, replace=False) for _ in range(400))]
    pvalues = permutation_test(table[:, 0], table[:, 1:], members)["pval"]
    assert np.flatnonzero(adjust(pvalues) < 0.05).tolist() == [0]
    assert (pvalues < 0.05).mean() < 0.08
