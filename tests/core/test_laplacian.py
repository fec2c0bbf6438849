import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse

from genewire.core.errors import InputError
from genewire.core.laplacian import laplacian, laplacian_pinv, resistances


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_against_networkx(form, scale):
    graph = nx.karate_club_graph()
    weights = form(scale * (nx.to_numpy_array(graph) + np.eye(34)))
    expected = scale * nx.laplacian_matrix(graph).toarray()
    np.testing.assert_allclose(laplacian(weights) @ np.eye(34), expected)
    pinv = laplacian_pinv(weights)
    np.testing.assert_allclose(pinv, np.linalg.pinv(expected, rtol=1e-12), atol=1e-12 / scale)
    resistance = nx.resistance_distance(graph, 0, 33, weight="weight", invert_weight=False)
    assert scale * resistances(pinv, 0, 33) == pytest.approx(resistance)


@pytest.mark.parametrize("seed", range(5))
def test_a_disconnected_graph_is_refused_however_it_rounds(seed):
    weights = linalg.block_diag(*(a + a.T for a in np.random.default_rng(seed).random((2, 9, 9))))
    with pytest.raises(InputError, match="connected"):
        laplacian_pinv(weights)
