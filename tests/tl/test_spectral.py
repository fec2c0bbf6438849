import anndata as ad
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

import genewire as gw
from genewire.core.errors import GenewireWarning, InputError
from tests.support import mudata_of, round_trip

BLOCKS = np.repeat(range(4), 32)
PLANTED = nx.to_numpy_array(nx.planted_partition_graph(4, 32, 0.5, 0.01, seed=0), range(128))


def scored(networks):
    adata = gw.from_networks(networks)
    adata.var["seed"] = np.arange(adata.n_vars) < 5
    return adata


def run_all(adata, **options):
    gw.tl.spectral_embedding(adata, **options)
    gw.tl.spectral_clustering(adata, n_runs=3, **options)
    gw.tl.diffusion(adata, "seed", **options)


@pytest.mark.parametrize("operator", ["standard", "vicus", *range(9)])
def test_planted_blocks_are_found_by_eigengap(operator):
    adata = scored({"a": PLANTED})
    gw.tl.spectral_clustering(adata, operator=operator, n_clusters="eigengap", n_runs=3)
    assert adjusted_rand_score(BLOCKS, adata.var["spectral_clustering_cluster"]) == 1


def test_eigengap_finds_more_blocks_than_the_default_count():
    graph = nx.planted_partition_graph(20, 10, 0.8, 0.003, seed=0)
    adata = gw.from_networks({"a": nx.to_numpy_array(graph, range(200))})
    gw.tl.spectral_clustering(adata, n_clusters="eigengap", n_runs=3)
    assert adjusted_rand_score(np.arange(200) // 10, adata.var["spectral_clustering_cluster"]) == 1


def test_eigengap_does_not_follow_a_smooth_spectrum_upwards():
    adata = gw.from_networks({"a": nx.to_numpy_array(nx.cycle_graph(200))})
    gw.tl.spectral_clustering(adata, n_clusters="eigengap", n_runs=1)
    assert adata.var["spectral_clustering_cluster"].nunique() <= 10


def test_noise_is_one_cluster_by_eigengap():
    adata = gw.datasets.random_graph("er", 200, 0.1)
    gw.tl.spectral_clustering(adata, n_clusters="eigengap")
    assert gw.get.table(adata, "spectral_clustering")["size"].tolist() == [200]


def test_default_count_and_seeds():
    adata = gw.datasets.random_graph("er", 200, 0.1)
    labels = []
    for seed in (0, 0.0, 1):
        gw.tl.spectral_clustering(adata, rng=seed)
        labels.append(adata.var["spectral_clustering_cluster"].tolist())
    assert len(set(labels[0])) == 10
    assert labels[0] == labels[1] != labels[2]


def test_nodes_without_the_graphlet_are_unassigned():
    graph = nx.from_numpy_array(PLANTED)
    nx.add_path(graph, [0, 128, 129])
    adata = scored({"a": nx.to_scipy_sparse_array(graph)})
    adata.var["seed"] = np.arange(130.0)
    run_all(adata, operator="G2")
    outside = np.array(list(nx.triangles(graph).values())) == 0
    assert outside[-2:].all()
    for column in ("spectral_clustering_cluster", "spectral_embedding_component"):
        np.testing.assert_array_equal(adata.var[column] == "unassigned", outside)
    np.testing.assert_array_equal(
        np.isnan(adata.varm["spectral_embedding_coordinates"][:, 0]), outside
    )
    np.testing.assert_array_equal(adata.var["diffusion_unassigned"], outside)
    assert adata.var["diffusion_score"].tolist()[-2:] == [128, 129]


def test_a_group_without_any_copy_is_all_unassigned():
    adata = scored({"blocks": PLANTED, "ring": nx.to_numpy_array(nx.cycle_graph(128))})
    with pytest.warns(GenewireWarning, match="joins no nodes of 'ring'"):
        run_all(adata, operator=2)
    assert gw.get.table(adata, "diffusion", name="nodes")["unassigned"].tolist() == [0, 128]
    assert set(adata.var["spectral_clustering_cluster_ring"]) == {"unassigned"}


def test_fragments_do_not_leave_the_main_component_whole():
    adata = scored({"a": linalg.block_diag(PLANTED, *[1 - np.eye(2)] * 6)})
    with pytest.warns(GenewireWarning, match="7 components"):
        gw.tl.spectral_clustering(adata, n_clusters=4)
    expected = [*BLOCKS, *np.repeat(range(4, 10), 2)]
    assert adjusted_rand_score(expected, adata.var["spectral_clustering_cluster"]) == 1
    gw.tl.spectral_clustering(adata, n_clusters=10)
    assert adjusted_rand_score(expected, adata.var["spectral_clustering_cluster"]) == 1
    with pytest.warns(GenewireWarning, match="12 nodes of 'a' lie outside"):
        gw.tl.spectral_embedding(adata)


@pytest.mark.parametrize("operator", ["standard", "G3", "path2", "vicus"])
def test_gene_order_and_views_change_nothing(operator):
    adata = scored({"a": sparse.csr_array(PLANTED)})
    shuffled = adata[:, np.random.default_rng(0).permutation(128)]
    run_all(shuffled, operator=operator)
    assert list(adata.uns) == ["network"]
    run_all(adata, operator=operator)
    back = shuffled[:, adata.var_names]
    pd.testing.assert_frame_equal(back.var, adata.var)
    key = "spectral_embedding_coordinates"
    np.testing.assert_allclose(np.asarray(back.varm[key]), adata.varm[key], atol=1e-9)


@pytest.mark.parametrize(
    ("operator", "suffix"), [("standard", "h5ad"), ("G2", "zarr"), ("vicus", "h5mu")]
)
def test_weighted_graph_of_cells(tmp_path, operator, suffix):
    points = np.random.default_rng(0).normal(size=(128, 4)) + 3.5 * np.eye(4)[BLOCKS]
    distances = kneighbors_graph(points, 15, mode="distance").astype(np.float32)
    weights = distances.maximum(distances.T)
    weights.data = np.exp(-weights.data)
    cells = ad.AnnData(points, obsp={"connectivities": weights, "distances": distances})
    cells.obs["seed"] = np.arange(128) < 5
    both = mudata_of(rna=cells, adt=ad.AnnData(obs=cells.obs[[]]))
    options = {"network": "connectivities", "operator": operator, "mod": "rna"}
    run_all(both, **options)
    gw.tl.spectral_clustering(both, n_clusters=4, **options)
    read = round_trip(both["rna"], tmp_path, suffix)
    assert adjusted_rand_score(BLOCKS, read.obs["spectral_clustering_cluster"]) > 0.85
    assert read.obsm["spectral_embedding_coordinates"].shape == (128, 2)
    assert gw.get.ranking(read, "diffusion").index[:15].astype(int).max() < 32
    with pytest.raises(InputError, match="network='connectivities'"):
        gw.tl.spectral_embedding(cells, network="distances")


def test_coexpression_modules_and_a_diffused_ranking(modular):
    gw.pp.coexpression(modular, "condition", power=6)
    gw.tl.spectral_clustering(modular, n_clusters="eigengap")
    labels = modular.var["spectral_clustering_cluster_ctrl"]
    assert adjusted_rand_score(modular.var["module"], labels) == 1
    gw.tl.edge_difference(modular)
    gw.tl.diffusion(modular, "edge_difference", alpha=0)
    scores = gw.get.ranking(modular, "diffusion", comparison="stim")["score"]
    pd.testing.assert_series_equal(scores, gw.get.ranking(modular, "edge_difference")["score"])


def test_genes_wired_alike_tie_and_missing_scores_start_at_zero():
    adata = gw.from_networks({"a": nx.to_numpy_array(nx.circulant_graph(50, [1, 2, 7]))})
    adata.var["frequency"] = [0.3] + [np.nan] * 49
    with pytest.warns(GenewireWarning, match="49 nodes have no 'frequency'"):
        gw.tl.diffusion(adata, "frequency")
    scores = adata.var["diffusion_score"].to_numpy()
    np.testing.assert_array_equal(scores[1:], scores[:0:-1])
    assert scores.sum() == pytest.approx(0.3)


def test_dimensions_are_cut_to_what_the_network_allows():
    adata = gw.from_networks({"a": 1 - np.eye(3)})
    gw.tl.spectral_embedding(adata, dim=10)
    assert adata.varm["spectral_embedding_coordinates"].shape == (3, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: gw.tl.spectral_embedding(a, operator="G9"), "'path2', 'path3', 'vicus'"),
        (lambda a: gw.tl.spectral_embedding(a, network="signed"), "negative.*absolute=True"),
        (lambda a: gw.tl.spectral_clustering(a, n_clusters=129), "only 128 nodes"),
        (lambda a: gw.tl.spectral_clustering(a, n_clusters="elbow"), "eigengap"),
        (lambda a: gw.tl.spectral_clustering(a, n_clusters=1.5), "whole number"),
        (lambda a: gw.tl.diffusion(a, "absent"), "no column 'absent'"),
        (lambda a: gw.tl.diffusion(a, "text"), "holds no numbers"),
        (lambda a: gw.tl.diffusion(a, "infinite"), "infinite values"),
        (lambda a: gw.tl.diffusion(a, "seed", alpha=-1), "alpha must be"),
    ],
)
def test_bad_input_is_refused_and_nothing_written(call, message):
    adata = scored({"a": PLANTED})
    adata.var["text"], adata.var["infinite"], adata.varp["signed"] = "x", np.inf, -PLANTED
    with pytest.raises(InputError, match=message):
        call(adata)
    assert list(adata.uns) == ["network"]
