import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

import genewire as gw
from genewire.core.errors import InputError
from tests.support import round_trip

OPERATORS = ["G0", "G2", "path3"]
GENES = np.array([f"g{k}" for k in range(120)])
SETS = {f"block {k}": GENES[30 * k : 30 * k + 20] for k in range(4)}
SETS |= {f"spread {k}": GENES[k::7] for k in range(4)}


@pytest.fixture(scope="module")
def operators():
    blocks = nx.to_numpy_array(nx.planted_partition_graph(4, 30, 0.4, 0.02, seed=0), range(120))
    noise = nx.to_numpy_array(nx.gnp_random_graph(120, 0.15, seed=0))
    adata = gw.from_networks({"blocks": blocks, "noise": noise}, nodes=GENES)
    adata.var["seed"] = np.arange(120) < 6
    adata.var["known"] = np.arange(120) < 30
    for name in OPERATORS:
        gw.tl.spectral_clustering(adata, operator=name, n_runs=3, key_added=f"clusters_{name}")
        gw.tl.diffusion(adata, "seed", operator=name, key_added=f"heat_{name}")
    return adata


@pytest.mark.parametrize("background", ["tested", "annotated"])
def test_summaries_follow_from_the_tables_of_enrich(operators, background, tmp_path):
    adata = gw.tl.compare_clusterings(
        operators, SETS, background=background, n_permutations=40, copy=True
    )
    adata = round_trip(adata, tmp_path)
    summary = gw.get.table(adata, "compare_clusterings").set_index(["group", "operator"])
    terms = {}
    for name in OPERATORS:
        gw.tl.enrich(adata, SETS, key=f"clusters_{name}", background=background)
        table = gw.get.table(adata, "enrich").query("group == 'blocks'")
        hits, row = table.query("padj <= 0.05"), summary.loc["blocks", name]
        terms[name] = set(hits["gene_set"])
        assert row["share_enriched"] == hits["cluster"].nunique() / table["cluster"].nunique()
        labels = adata.var[f"clusters_{name}_cluster_blocks"]
        assert row["share_of_genes"] == labels[labels != "unassigned"].isin(hits["cluster"]).mean()
        assert row["terms"] == len(terms[name])
    assert terms["G0"] >= {f"block {k}" for k in range(4)}
    overlap = gw.get.table(adata, "compare_clusterings", name="overlap").query("group == 'blocks'")
    for _, first, second, jaccard in overlap.query("first == 'G0'").itertuples(index=False):
        assert jaccard == len(terms[first] & terms[second]) / len(terms[first] | terms[second])
    for name, own in terms.items():
        others = set().union(*(found for other, found in terms.items() if other != name))
        assert summary.loc[("blocks", name), "unique_terms"] == len(own - others)
    assert (summary["shuffled_share_enriched"] < 0.05).all()
    assert (summary.loc["noise", "terms"] <= 1).all()


def test_unique_terms_are_those_of_one_operator(operators):
    adata = gw.tl.compare_clusterings(operators, SETS, keys="clusters_G2", copy=True)
    row = gw.get.table(adata, "compare_clusterings").iloc[0]
    assert row["unique_terms"] == row["terms"] >= 4


@pytest.mark.parametrize(
    "known",
    [
        "known",
        [*GENES[:30], "absent"],
        np.arange(120) < 30,
        pd.Series(np.arange(120) < 30, GENES)[::-1],
    ],
)
def test_diffusions_against_known_genes(operators, known):
    adata = gw.tl.compare_diffusions(operators, known, n_top=25, copy=True)
    row = gw.get.table(adata, "compare_diffusions").iloc[0]
    rankings = [gw.get.ranking(adata, f"heat_{name}", comparison="blocks") for name in OPERATORS]
    scores, hit = rankings[0]["score"], rankings[0].index.isin(GENES[:30])
    assert (row["group"], row["operator"]) == ("blocks", "G0")
    assert row["roc_auc"] == pytest.approx(mannwhitneyu(scores[hit], scores[~hit])[0] / (30 * 90))
    assert row["pr_auc"] == pytest.approx(pd.Series(hit).expanding().mean()[hit].mean())
    assert row["initial_roc_auc"] == pytest.approx(0.6)
    assert row["known_in_top"] == hit[:25].sum()
    first, second = (set(ranking.index[:25]) for ranking in rankings[:2])
    overlap = gw.get.table(adata, "compare_diffusions", name="overlap").iloc[1]
    assert overlap["jaccard"] == len(first & second) / len(first | second)


def test_refusals(operators):
    with pytest.raises(InputError, match=r"Run gw\.tl\.diffusion first"):
        gw.tl.compare_diffusions(gw.datasets.random_graph("er", 10))
    with pytest.raises(InputError, match="keys must be one of 'heat_G0'"):
        gw.tl.compare_diffusions(operators, keys="clusters_G0")
    with pytest.raises(InputError, match="it marks 120"):
        gw.tl.compare_diffusions(operators, GENES)
    with pytest.raises(InputError, match="each of the 120 nodes; got 2"):
        gw.tl.compare_diffusions(operators, [True, False])
    with pytest.raises(InputError, match="gene_symbols"):
        gw.tl.compare_clusterings(operators, {"upper": np.char.upper(GENES[:20])})


def test_genes_outside_a_groups_network_are_no_background():
    """Otherwise every set of genes that the network holds is enriched in every cluster."""
    noise = nx.to_numpy_array(nx.gnp_random_graph(120, 0.15, seed=0))
    alone = gw.from_networks({"noise": noise}, nodes=GENES)
    wide = {"noise": np.pad(noise, (0, 400)), "empty": np.zeros((520, 520))}
    padded = gw.from_networks(wide, nodes=[*GENES, *(f"x{k}" for k in range(400))])
    tables = []
    for adata in (alone, padded):
        adata.var["seed"] = np.arange(adata.n_vars) < 6
        with warnings.catch_warnings(action="ignore", category=gw.GenewireWarning):
            gw.tl.spectral_clustering(adata, n_runs=3)
            gw.tl.diffusion(adata, "seed")
        gw.tl.compare_clusterings(adata, SETS, n_permutations=2)
        gw.tl.compare_diffusions(adata, GENES[:30])
        tables.append(
            [
                gw.get.table(adata, f"compare_{what}").head(1)
                for what in ("clusterings", "diffusions")
            ]
        )
    for expected, found in zip(*tables, strict=True):
        pd.testing.assert_frame_equal(found, expected)

    def pvals(adata, key):
        gw.tl.enrich(adata, SETS, key=key)
        return gw.get.table(adata, "enrich")["pval"].tolist()

    expected = pvals(alone, "spectral_clustering")
    assert pvals(padded, "spectral_clustering") == expected
    assert pvals(padded, "spectral_clustering_cluster_noise") == expected
    assert pvals(padded, "diffusion")[: len(SETS)] == pvals(alone, "diffusion")
