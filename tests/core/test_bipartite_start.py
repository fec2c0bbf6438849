import numpy as np

from genewire.core.bipartite_start import bipartite_start
from genewire.core.network import BipartiteNetwork, DenseNetwork


def test_start_is_the_top_singular_vectors():
    rng = np.random.default_rng(0)
    factors = [rng.normal(size=(300, k)) for k in (20, 25)]
    networks = [BipartiteNetwork(f, range(300), range(f.shape[1])) for f in factors]
    expected = np.linalg.svd(np.hstack([f @ f.T for f in factors]), full_matrices=False)[0][:, :6]
    start = bipartite_start(networks, 6, np.float32)
    np.testing.assert_allclose(abs(start.T @ expected), np.eye(6), atol=1e-3)
    assert bipartite_start([networks[0], DenseNetwork(np.eye(300), range(300))], 6, float) is None
