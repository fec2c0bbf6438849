"""An object that changes after a tool has run must not make its result say something else."""

import networkx as nx
import numpy as np
import pytest

import genewire as gw


@pytest.fixture
def ranked(modular):
    gw.pp.coexpression(modular, "condition", power=2)
    gw.tl.edge_difference(modular)
    return modular


def test_renamed_genes_do_not_silently_lose_their_partners(modular, tmp_path):
    gw.tl.rewiring(modular, "condition", sample_key=None, counts=False, n_permutations=99)
    modular.var_names = modular.var_names.str.upper()
    with pytest.raises(gw.InputError, match="var_names have changed"):
        gw.pl.partners(modular)
    gw.report(modular, tmp_path / "report.html")
    assert "Genes were renamed" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_renamed_cells_do_not_silently_lose_their_eigengenes(ranked):
    gw.tl.modules(ranked, min_size=10)
    ranked.obs_names = ranked.obs_names.str.upper()
    with pytest.raises(gw.InputError, match="If they were renamed"):
        gw.get.eigengenes(ranked)


def test_a_ranking_is_not_drawn_with_newer_edges(ranked):
    gw.pp.coexpression(ranked, "condition", power=6)
    with pytest.raises(gw.InputError, match="have been replaced"):
        gw.pl.edge_circle(ranked, "g0", key="edge_difference")


def test_a_comparison_of_replaced_clusterings_says_so():
    graph = nx.planted_partition_graph(3, 20, 0.5, 0.05, seed=0)
    adata = gw.from_networks({"a": graph})
    gw.tl.spectral_clustering(adata, n_clusters=3)
    gw.tl.compare_clusterings(adata, {"first": np.arange(20).astype(str)})
    gw.get.table(adata, "compare_clusterings")
    gw.tl.spectral_clustering(adata, n_clusters=6)
    with pytest.warns(gw.GenewireWarning, match="earlier 'spectral_clustering'"):
        gw.get.table(adata, "compare_clusterings")
