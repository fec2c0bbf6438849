import numpy as np
import pandas as pd
import pytest

import genewire as gw


def graphs(adata):
    return [gw.get.network(adata, group).to_numpy() for group in ("before", "after")]


def densities(adata):
    members = pd.get_dummies(adata.var["community"], dtype=float).to_numpy()
    pairs = members.T @ (1 - np.eye(adata.n_vars)) @ members
    return [members.T @ graph @ members / pairs for graph in graphs(adata)]


@pytest.mark.parametrize("seed", range(3))
def test_degree_naive_reverses_the_first_row(seed):
    before, after = densities(gw.datasets.block_model(600, 4, rng=seed))
    np.testing.assert_allclose(after[0], before[0, [0, 3, 2, 1]], atol=0.02)
    assert before.max() < 0.52
    assert np.abs(after - before)[1:, 1:].max() < 0.2


@pytest.mark.parametrize("regime", ["degree_naive", "random"])
def test_the_second_graph_is_the_least_edit_of_the_first(regime):
    adata = gw.datasets.block_model(200, regime=regime)
    before, after = graphs(adata)
    assert set(np.unique([before, after])) == {0, 1}
    assert not after.diagonal().any()
    members = pd.get_dummies(adata.var["community"], dtype=float).to_numpy()
    added, removed = (members.T @ edit @ members for edit in (after > before, after < before))
    assert not (added * removed).any()
    change = pd.Series(np.abs(after - before).sum(axis=1), adata.var_names)
    assert change.groupby(adata.var["community"], observed=True).mean().idxmax() == "0"
    assert adata.var["changed"].equals(adata.var["community"] == "0")


def test_seeds_and_the_smallest_model():
    first, again, other = (graphs(gw.datasets.block_model(50, rng=seed)) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert all(gw.datasets.block_model(3, 3, rng=seed).var["changed"].any() for seed in range(10))


@pytest.mark.parametrize("options", [{"n_communities": 2}, {"regime": "x"}, {"n_nodes": 10**7}])
def test_bad_arguments_are_refused(options):
    with pytest.raises(gw.InputError):
        gw.datasets.block_model(**options)
