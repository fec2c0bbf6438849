import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from genewire.core.baselines import degree_difference, edge_difference
from genewire.core.comparisons import plan_comparisons
from genewire.core.network import BipartiteNetwork, FactoredNetwork, Link, from_matrix

N = 600
NODES = pd.RangeIndex(N)


def explicit(rng, form, directed):
    matrix = rng.normal(size=(N, N)) * (rng.random((N, N)) < 0.05)
    return from_matrix(form(matrix if directed else matrix + matrix.T), NODES, directed=directed)


def factored(rng, link):
    factor = rng.normal(size=(N, rng.integers(5, 20)))
    return FactoredNetwork(factor / np.linalg.norm(factor, axis=1, keepdims=True), NODES, link)


FORMS = {
    "dense": lambda rng: explicit(rng, np.asarray, False),
    "dense directed": lambda rng: explicit(rng, np.asarray, True),
    "sparse": lambda rng: explicit(rng, sparse.csr_array, False),
    "sparse directed": lambda rng: explicit(rng, sparse.csr_array, True),
    "correlation": lambda rng: factored(rng, Link()),
    "thresholded": lambda rng: factored(rng, Link("signed", 4)),
    "bipartite": lambda rng: BipartiteNetwork(rng.random((N, 90), "f4"), NODES, NODES[:90]),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_plain_formulas(form):
    rng = np.random.default_rng(0)
    networks = [FORMS[form](rng) for _ in range(3)]
    a, b, c = (network.to_numpy() for network in networks)
    change = a - (b + c) / 2
    loopless = change - np.diag(change.diagonal())
    axes = (0, 1) if networks[0].directed else (1,)
    comparisons = plan_comparisons(list("abc"))[:1]
    (degree,) = degree_difference(networks, comparisons)
    np.testing.assert_allclose(degree["change"], sum(map(loopless.sum, axes)), atol=1e-8)
    (edge,) = edge_difference(networks, comparisons)
    np.testing.assert_allclose(edge["score"], sum(map((change**2).sum, axes)), rtol=1e-9)


@pytest.mark.parametrize("ranker", [degree_difference, edge_difference])
def test_reordered_sources_are_no_change(ranker):
    factor = 3 + np.random.default_rng(0).normal(size=(N, 100))
    networks = [BipartiteNetwork(f, NODES, NODES[:100]) for f in (factor, factor[:, ::-1])]
    assert not ranker(networks, plan_comparisons(["a", "b"]))[0]["score"].any()
