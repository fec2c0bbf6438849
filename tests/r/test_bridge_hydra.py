"""R's hydra beside the native hyperbolic embedding."""

import networkx as nx
import numpy as np
import pytest

import genewire as gw
from genewire import r
from tests.r.support import in_r


@pytest.mark.filterwarnings("ignore:R. hydraPlus stopped")
def test_hydra():
    try:
        r.version("hydra")
    except r.MissingBackendError as error:
        pytest.skip(str(error))  # on CRAN only
    graph = nx.powerlaw_cluster_graph(60, 2, 0.3, seed=0)
    hops = nx.floyd_warshall_numpy(graph)

    def embed(backend="r", **options):
        return gw.tl.embed_distances(hops, backend=backend, **options)

    for dim in (2, 3):
        native, theirs = (embed(b, dim=dim, optimize=False) for b in ("native", "r"))
        np.testing.assert_allclose(native.distances(), theirs.distances(), atol=1e-6)

    in_r("set.seed(3); before <- .Random.seed")
    first, again, other = (embed(curvature=1, rng=seed) for seed in (0, 0, 1))
    assert in_r("identical(before, .Random.seed)")[0]
    assert first.stress == again.stress != other.stress
    assert first.curvature == -1
    assert first.stress == pytest.approx(embed("native", curvature=1).stress, rel=0.1)
    assert embed(curvature=1, n_landmarks=50).stress == pytest.approx(first.stress, rel=0.15)

    adata = gw.from_networks({"a": graph})
    fits = [
        gw.tl.latent_geometry(adata, dims=3, n_rewired=0, backend=b, copy=True) for b in r.BACKENDS
    ]
    native, theirs = (gw.get.table(fit, "latent_geometry") for fit in fits)
    np.testing.assert_allclose(theirs["stress"], native["stress"], rtol=0.1)
    assert theirs["best"].tolist() == native["best"].tolist()
    assert set(fits[0].varm) == set(fits[1].varm)

    with pytest.raises(gw.InputError, match="at least 2 dimensions"):
        embed(dim=1)
    with pytest.raises(gw.InputError, match="hyperbolic only"):
        embed(geometry="spherical")
