import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import genewire as gw
from genewire.core.errors import InputError
from genewire.core.graphlets.models import closest_pairs
from genewire.datasets._random_graphs import MODELS


def draw(model, *args, **options):
    return gw.get.network(gw.datasets.random_graph(model, *args, **options)).to_numpy()


@pytest.mark.parametrize("model", MODELS)
def test_simple_seeded_and_of_the_density_asked(model):
    matrix = draw(model, 200, 0.04)
    assert set(np.unique(matrix)) == {0, 1}
    assert not matrix.diagonal().any()
    assert matrix.sum() / (200 * 199) == pytest.approx(0.04, rel=0.15)
    assert (matrix == draw(model, 200.0, 0.04)).all()
    assert (matrix != draw(model, 200, 0.04, rng=1)).any()


def test_degrees_are_matched_exactly_or_on_average():
    degrees = [0, 25, *[3, 0, 9] * 29, 1]
    matrix = draw("er_dd", degrees=degrees)
    assert matrix.sum(axis=0).tolist() == degrees
    assert (matrix * draw("er_dd", degrees=degrees, rng=1)).sum() < 0.3 * matrix.sum()
    mean = np.mean([draw("sticky", degrees=degrees, rng=seed).sum(axis=0) for seed in range(40)], 0)
    np.testing.assert_allclose(mean, degrees, rtol=0.15, atol=1)


def test_geometric_edges_are_the_closest_pairs():
    points = np.random.default_rng(0).random((80, 3))
    lengths = squareform(pdist(points))[tuple(closest_pairs(points, 200).T)]
    np.testing.assert_allclose(lengths, np.sort(pdist(points))[:200])


def test_pso_loses_clustering_with_temperature_and_hubs_with_gamma():
    graphs = [nx.from_numpy_array(draw("pso", 300, 0.03, temperature=t)) for t in (0, 0.4, 0.9)]
    cold, warm, hot = map(nx.average_clustering, graphs)
    assert cold > 0.7 > warm > hot
    heavy, light = (draw("pso", 300, 0.03, gamma=gamma).sum(axis=0).max() for gamma in (2, 4))
    assert heavy > 2 * light


def test_npso_joins_mostly_within_its_communities():
    adata = gw.datasets.random_graph("npso", 400, 0.02, n_communities=4)
    edges, community = gw.get.network(adata).edges(), adata.var["community"]
    assert np.mean(community[edges["source"]].to_numpy() == community[edges["target"]]) > 0.9


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("ws", {}, "model must be one of"),
        ("er", {"degrees": [1] * 6}, "degrees= is for"),
        ("er_dd", {"degrees": [1] * 5}, "No simple graph"),
        ("er", {"n_nodes": 10**6}, "Lower n_nodes"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(InputError, match=message):
        gw.datasets.random_graph(model, **options)
