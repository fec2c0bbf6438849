import networkx as nx
import numpy as np
import pytest

import genewire as gw
from genewire.core.errors import InputError

GROUP = r"$\bad$"


@pytest.fixture(scope="module")
def adata():
    adata = gw.from_networks({GROUP: nx.powerlaw_cluster_graph(60, 2, 0.3, 0)})
    gw.tl.latent_geometry(adata, dims=[2, 3], n_rewired=1)
    gw.tl.radial_clusters(adata)
    return adata


def drawn(ax):
    ax.figure.canvas.draw()
    return ax


def test_stress(adata):
    lines = {line.get_label(): line.get_ydata() for line in drawn(gw.pl.stress(adata)).lines}
    for geometry, fits in gw.get.table(adata, "latent_geometry").groupby("geometry"):
        np.testing.assert_array_equal(lines[geometry], fits["relative_stress"])


@pytest.mark.parametrize("color", [None, "radial_clusters_cluster", "radial_clusters_radius"])
def test_poincare(adata, color):
    edges, *nodes = drawn(gw.pl.poincare(adata, color=color)).collections
    places = np.vstack([dots.get_offsets() for dots in nodes])
    assert len(places) == 60
    assert np.linalg.norm(places, axis=1).max() < 1
    assert len(edges.get_segments()) == len(gw.get.network(adata).edges())
    for curve in edges.get_segments():
        assert np.abs(places - curve[-1]).sum(axis=1).min() < 1e-9


def test_elbow_and_stiffness(adata):
    clusters = gw.get.table(adata, "radial_clusters")
    assert drawn(gw.pl.radial_elbow(adata)).lines[1].get_xdata()[0] == len(clusters)
    curves = drawn(gw.pl.stiffness(adata)).lines
    assert len(curves) == (clusters["edges"] > 0).sum()
    for curve in curves:
        assert curve.get_ydata().mean() == pytest.approx(1)


def test_wrong_key(adata):
    with pytest.raises(InputError, match=r"not of tl\.radial_clusters. Pass key=, one of 'radial"):
        gw.pl.stiffness(adata, key="latent_geometry")
