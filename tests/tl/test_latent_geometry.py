import warnings

import anndata as ad
import mudata
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr, wasserstein_distance

import genewire as gw
from benchmarks.geometry_graphs import complete_network, known_graph
from genewire.core.errors import GenewireWarning, InputError, MissingError
from tests.support import round_trip

T6 = nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (4, 5)])
QUICK = {"dims": 2, "n_rewired": 0}


def scale_free(n=80, seed=0):
    return nx.powerlaw_cluster_graph(n, 2, 0.3, seed)


def embedded(graphs, **options):
    adata = gw.from_networks(graphs if isinstance(graphs, dict) else {"a": graphs})
    gw.tl.latent_geometry(adata, **options)
    return adata


def best(adata):
    return gw.get.table(adata, "latent_geometry").query("best").squeeze()


def test_springs_are_stored_by_name():
    adata = gw.from_networks({"a": nx.Graph(reversed(list(T6.edges)))})
    gw.tl.springs(adata)
    stiffness = gw.get.network(adata, key="springs").to_pandas()
    found = [stiffness.loc[str(j), str(i)] for i, j in T6.edges]
    np.testing.assert_allclose(found, [0.75, 0.75, 1, 0.75, 0.75, 0, 0])
    np.testing.assert_allclose(gw.get.table(adata, "springs")["stiffness"], found)
    assert adata.var.loc["5", "springs_vibrational_centrality"] == pytest.approx(1.1304, abs=1e-4)
    assert adata.var["springs_mass"].sort_index().tolist() == [2, 3, 3, 3, 2, 1]
    gw.tl.springs(adata, rescale=False)
    assert gw.get.table(adata, "springs")["stiffness"].max() == pytest.approx(0.5)


def test_springs_balance_the_forces_that_made_them():
    adata = gw.from_networks({"a": scale_free(15)})
    gw.tl.springs(adata)
    vibration = adata.var["springs_vibrational_centrality"].to_numpy()
    adata.var["weight"] = masses = np.arange(1.0, 16)

    def forces(key):
        stiffness = gw.get.network(adata, key=key).to_numpy()
        return -masses * (stiffness * np.subtract.outer(vibration, vibration)).sum(axis=1)

    adata.var["push"] = forces("network")
    gw.tl.springs(adata, masses="weight", forces="push")
    np.testing.assert_allclose(forces("springs"), adata.var["push"], atol=1e-8)
    np.testing.assert_allclose(adata.var["springs_unexplained_force"], 0, atol=1e-8)
    adata.var.loc["3", "weight"] = 0
    with pytest.raises(InputError, match=r"must be positive.*'3'"):
        gw.tl.springs(adata, masses="weight")


def test_springs_of_a_pathway_commons_file(reference_data):
    adata = gw.read_networks({"a": reference_data / "pathwaycommons_sample.sif"})
    gw.tl.springs(adata, rescale=False)
    graph = gw.get.network(adata).to_networkx()
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    cycles = graph.number_of_edges() - len(graph) + nx.number_connected_components(graph)
    assert gw.get.table(adata, "springs")["stiffness"].sum() == pytest.approx(cycles)


@pytest.mark.parametrize(
    ("family", "n"),
    [
        ("random tree", 50),
        ("balanced tree", 50),
        ("square lattice", 50),
        ("square lattice", 200),
        ("plane, degree 8", 200),
        ("sphere, 8 nearest", 50),
        ("sphere, degree 12", 200),
    ],
)
def test_known_geometry_is_named(family, n):
    geometry, graph = known_graph(family, n, seed=0)
    assert best(embedded(graph, n_rewired=0))["geometry"] == geometry


def test_curvature_does_not_stand_in_for_a_dimension():
    found = best(embedded(nx.grid_graph([5, 5, 5]), n_rewired=0))
    assert (found["geometry"], found["dim"]) == ("euclidean", 3)
    assert best(embedded(nx.path_graph(20), **QUICK))["geometry"] == "euclidean"


@pytest.mark.parametrize("kind", ["paths", "hops", "literal"])
def test_stress_is_that_of_the_stored_coordinates(kind):
    graph = scale_free(30)
    adata = embedded(graph, dissimilarity=kind, curvature=1, **QUICK)
    lengths = 1 / (1 + gw.get.network(adata, key="latent_geometry").to_numpy())
    joined = gw.get.network(adata).to_numpy()
    steps = {"paths": lengths * joined, "hops": joined, "literal": lengths}[kind]
    wanted = nx.floyd_warshall_numpy(nx.from_numpy_array(steps))
    flat, ball = (adata.varm[f"latent_geometry_{name}_2"] for name in ("euclidean", "hyperbolic"))
    room = 1 - (ball**2).sum(axis=1)
    curved = np.arccosh(1 + 2 * cdist(ball, ball) ** 2 / np.outer(room, room))
    table = gw.get.table(adata, "latent_geometry").set_index("geometry")
    assert table["curvature"].tolist() == [0, 1, -1]
    for geometry, distances in {"euclidean": cdist(flat, flat), "hyperbolic": curved}.items():
        error = np.linalg.norm(distances - wanted)
        assert table["stress"][geometry] == pytest.approx(error)
        assert table["relative_stress"][geometry] == pytest.approx(error / np.linalg.norm(wanted))


def test_baseline_tells_structure_from_degrees():
    def ratio(graph):
        found = best(embedded(graph, dims=2))
        return found["rewired_relative_stress"] / found["relative_stress"]

    assert ratio(nx.convert_node_labels_to_integers(nx.grid_2d_graph(10, 10))) > 2.5
    assert ratio(nx.random_regular_graph(4, 100, 0)) == pytest.approx(1, abs=0.1)


def test_node_order_cores_and_seeds():
    first = embedded(scale_free(40), dims=2, n_rewired=1)
    order = np.random.default_rng(0).permutation(40)
    second = gw.from_networks({"a": scale_free(40)})[:, order].copy()
    gw.tl.latent_geometry(second, dims=2.0, n_rewired=1, n_jobs=1)
    for adata in (first, second):
        gw.tl.radial_clusters(adata)
    pd.testing.assert_frame_equal(first.var.sort_index(), second.var.sort_index())
    pd.testing.assert_frame_equal(*(gw.get.table(a, "latent_geometry") for a in (first, second)))
    other = embedded(scale_free(40), rng=1, **QUICK)
    assert not other.var["latent_geometry_radius"].equals(first.var["latent_geometry_radius"])


def test_other_components_are_reported_and_change_nothing():
    graph = scale_free(30)
    alone = embedded(graph, **QUICK)
    graph.add_edges_from([("x", "y"), ("y", "z"), ("x", "z"), ("NA", "NA")])
    with pytest.warns(GenewireWarning, match="4 nodes of 'a' lie outside"):
        adata = embedded(graph, **QUICK)
    gw.tl.radial_clusters(adata)
    summary = gw.get.table(adata, "latent_geometry", name="networks").squeeze()
    assert summary[["embedded", "left_out", "other_components"]].tolist() == [30, 4, 2]
    assert best(adata)["stress"] == best(alone)["stress"]
    outside = adata[:, ["x", "y", "z", "NA"]]
    assert np.isnan(outside.varm["latent_geometry_coordinates"]).all()
    assert (outside.var["radial_clusters_cluster"] == "unassigned").all()
    assert len(gw.get.ranking(adata, "radial_clusters")) == 30
    sets = {"half": [*map(str, range(15)), "x", "y"]}
    gw.tl.enrich(adata, sets, key="radial_clusters_cluster")
    table = gw.get.table(adata, "enrich")
    sizes = adata.var["radial_clusters_cluster"].value_counts()[table["comparison"]]
    np.testing.assert_allclose(table["score"], 2 * table["n_leading"] / sizes.to_numpy())


def test_a_complete_network_is_thinned(modular):
    gw.pp.coexpression(modular, power=2)
    with pytest.warns(GenewireWarning) as caught:
        gw.tl.latent_geometry(modular, **QUICK)
    assert "10 strongest" in str(caught[0].message)
    assert len(gw.get.table(modular, "latent_geometry", name="edges")) <= 600


@pytest.mark.filterwarnings("ignore:Most pairs")
@pytest.mark.parametrize("geometry", ["euclidean", "spherical"])
def test_a_small_complete_network_is_not_hyperbolic_for_being_complete(geometry):
    networks = {str(seed): complete_network(geometry, 21, seed) for seed in range(8)}
    table = gw.get.table(embedded(networks, n_rewired=0), "latent_geometry", name="networks")
    assert (table["geometry"] == geometry).mean() > 0.5


@pytest.mark.filterwarnings("ignore:.*component")
def test_nodes_without_edges_do_not_hide_a_complete_network():
    weights = np.pad(complete_network("euclidean", 40, 0), (0, 30))
    with pytest.warns(GenewireWarning, match="Most pairs"):
        adata = embedded({"a": weights}, n_rewired=0, dims=2)
    assert len(gw.get.table(adata, "latent_geometry", name="edges")) <= 400


def test_a_graph_of_cells():
    geometry, graph = known_graph("sphere, 8 nearest", 100, 0)
    adata = ad.AnnData(np.zeros((100, 2)))
    adata.obsp["connectivities"] = adata.obsp["distances"] = nx.to_scipy_sparse_array(graph)
    gw.tl.latent_geometry(adata, network="connectivities", **QUICK)
    assert best(adata)["geometry"] == geometry
    assert adata.obsm["latent_geometry_coordinates"].shape == (100, 3)
    with pytest.warns(GenewireWarning, match="is spherical"):
        gw.tl.radial_clusters(adata)
    assert "radial_clusters_cluster" in adata.obs
    with pytest.raises(InputError, match="connectivities"):
        gw.tl.latent_geometry(adata, network="distances")


def test_dimensions_are_cut_and_directions_dropped():
    adata = gw.from_networks({"a": nx.DiGraph(list(T6.edges))}, directed=True)
    with pytest.warns(GenewireWarning, match="no direction"):
        gw.tl.latent_geometry(adata, dims=[2, 9], n_rewired=1)
    assert set(gw.get.table(adata, "latent_geometry")["dim"]) == {2, 4}


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        (-nx.to_numpy_array(T6), {}, "absolute=True"),
        (np.eye(6), {}, "no edges"),
        (np.ones((3, 3)), {}, "at least 4 connected"),
        (complete_network("euclidean", 17, 0), {}, "17 nodes are too few.*at least 18"),
        (np.ones((5, 5)), {"dims": 1.5}, "dims must be"),
        (np.ones((5, 5)), {"dissimilarity": "x"}, "'paths'"),
    ],
)
def test_bad_input_leaves_nothing(matrix, options, message):
    adata = gw.from_networks({"a": matrix})
    with pytest.raises(InputError, match=message):
        gw.tl.latent_geometry(adata, **options)
    with pytest.raises(MissingError, match=r"tl\.latent_geometry first"):
        gw.tl.radial_clusters(adata)


@pytest.fixture(scope="module")
def clustered():
    adata = embedded(scale_free(200), dims=[2, 3], n_rewired=0)
    gw.tl.radial_clusters(adata)
    return adata


def test_hubs_are_central_and_the_driver_matches_best(clustered):
    var = clustered.var
    assert spearmanr(var["radial_clusters_radius"], gw.get.network(clustered).degrees())[0] < -0.6
    np.testing.assert_allclose(var["radial_clusters_radius"], var["latent_geometry_radius"], 1e-5)
    edges = gw.get.table(clustered, "latent_geometry", name="edges")
    first, second = (edges[end].map(var["radial_clusters_cluster"]) for end in ("source", "target"))
    same = first.astype(str) == second.astype(str)
    inside = edges["stiffness"][same].groupby(first[same], observed=True)
    driver = inside.apply(wasserstein_distance, edges["stiffness"]).idxmin()
    assert gw.get.table(clustered, "radial_clusters").query("driver")["cluster"].item() == driver
    drivers = var.index[var["radial_clusters_cluster"] == driver]
    top = gw.get.ranking(clustered, "radial_clusters").head(len(drivers))
    assert set(top.index) == set(drivers) == set(var.index[var["radial_clusters_driver"]])
    assert top["radius"].is_monotonic_increasing

    sets = {"drivers": list(drivers[:20]), "others": list(var.index.difference(drivers)[:20])}
    for key in ("radial_clusters", "radial_clusters_cluster"):
        enriched = gw.tl.enrich(clustered, sets, key=key, copy=True)
        table = gw.get.table(enriched, "enrich")
        assert table.query("gene_set == 'drivers'")["padj"].min() < 1e-3


def test_spectral_comparison_finds_communities_that_radii_cut_across():
    adata = embedded(nx.planted_partition_graph(3, 25, 0.4, 0.01, 0), **QUICK)
    with pytest.warns(GenewireWarning, match="is euclidean"):
        gw.tl.radial_clusters(adata)
    labels = adata.var["radial_clusters_spectral_cluster"]
    assert labels.groupby(labels.index.astype(int) // 25).nunique().tolist() == [1, 1, 1]
    table = gw.get.table(adata, "radial_clusters", name="spectral").set_index("method")
    assert table["n_clusters"]["spectral"] == 3
    assert table["edges_within"].idxmax() == "spectral"
    assert table["radius_explained"].idxmax() == "radial"


def test_a_tree_has_no_driver_cluster():
    adata = embedded(nx.balanced_tree(3, 3), dims=3, n_rewired=0)
    with pytest.warns(GenewireWarning, match="no driver cluster"):
        gw.tl.radial_clusters(adata)
    ranking = gw.get.ranking(adata, "radial_clusters")
    assert ranking.index[0] == "0"
    assert not ranking["driver"].any()


def test_change_of_radius():
    before = scale_free(100)
    after = before.copy()
    after.add_edges_from((99, node) for node in range(0, 99, 4))
    adata = embedded({"G2/M": before, "a b": before, "Müller": after}, dims=3, n_rewired=0)
    gw.tl.radial_clusters(adata, reference="G2/M", spectral=False)
    assert not gw.get.ranking(adata, "radial_clusters", comparison="a b vs G2/M")["score"].any()
    top = gw.get.ranking(adata, "radial_clusters", comparison="Müller vs G2/M").iloc[0]
    assert top.name == "99"
    assert top["change"] < 0


@pytest.mark.filterwarnings("ignore::genewire.core.errors.GenewireWarning")
def test_a_constant_gene_is_flagged_and_last(modular):
    modular.X[50:, 30] = 1
    gw.pp.coexpression(modular, "condition", power=2)
    gw.tl.latent_geometry(modular, n_neighbors=25, **QUICK)
    gw.tl.radial_clusters(modular, spectral=False)
    for label in "stim", "stim vs ctrl":
        ranking = gw.get.ranking(modular, "radial_clusters", comparison=label)
        assert len(ranking) == 60
        assert ranking.query("constant")["score"].to_dict() == {"g30": 0}
    assert gw.get.ranking(modular, "radial_clusters", comparison="ctrl")["score"]["g30"] > 0


def test_disjoint_components_have_drivers_but_no_change():
    first = scale_free(40)
    second = nx.relabel_nodes(first, lambda node: node + 40)
    first.add_nodes_from(second)
    second.add_nodes_from(first)
    with pytest.warns(GenewireWarning, match="lie outside"):
        adata = embedded({"a": first, "b": second}, **QUICK)
    with pytest.warns(GenewireWarning, match="'b vs a' is not ranked.*share 0 nodes"):
        gw.tl.radial_clusters(adata, spectral=False)
    assert gw.get.comparisons(adata, "radial_clusters") == ["a", "b"]
    assert gw.get.ranking(adata, "radial_clusters", comparison="b").index.astype(int).min() == 40


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_round_trip(clustered, tmp_path, suffix):
    again = round_trip(clustered.copy(), tmp_path, suffix)
    gw.tl.radial_clusters(again, key_added="again")
    for read in (gw.get.ranking, gw.get.table):
        for key in ("radial_clusters", "again"):
            expected = read(clustered, "radial_clusters")
            pd.testing.assert_frame_equal(read(again, key), expected, check_index_type=False)


@pytest.mark.parametrize("read", [gw.tl.radial_clusters, gw.pl.poincare])
def test_renamed_genes_are_not_taken_for_dropped_ones(clustered, read):
    adata = clustered.copy()
    adata.var = adata.var.rename(index={"7": "seven"})
    with pytest.raises(InputError, match=r"'seven'.*run gw\.tl\.latent_geometry again"):
        read(adata)


@pytest.mark.filterwarnings("ignore:::mudata")
def test_views_and_mudata(clustered):
    view = clustered[:, :150]
    gw.tl.radial_clusters(view, n_clusters=3, key_added="three")
    assert gw.get.table(view, "three")["size"].sum() == 150
    assert "three" not in clustered.uns
    mdata = mudata.MuData({"rna": gw.from_networks({"a": scale_free(30)})})
    gw.tl.springs(mdata, mod="rna")
    gw.tl.latent_geometry(mdata, mod="rna", **QUICK)
    assert best(mdata["rna"])["stress"] == best(embedded(scale_free(30), **QUICK))["stress"]


def test_a_hub_that_loses_its_edges_moves_outward():
    before = nx.barabasi_albert_graph(80, 2, seed=0)
    hub, after = max(before, key=before.degree), before.copy()
    after.remove_edges_from(list(before.edges(hub))[1:])
    after.add_edges_from((node, node - 1) for node in range(1, 80) if hub not in (node, node - 1))
    adata = embedded({"a": before, "b": after}, n_rewired=0, dims=2)
    with warnings.catch_warnings(action="ignore", category=GenewireWarning):
        gw.tl.radial_clusters(adata)
    ranking = gw.get.ranking(adata, "radial_clusters", comparison="b vs a")
    assert ranking.loc[str(hub), "direction"] == "outward"
    legend = gw.pl.ranking(adata, "radial_clusters", comparison="b vs a").get_legend()
    assert {text.get_text() for text in legend.get_texts()} <= {"inward", "outward"}
