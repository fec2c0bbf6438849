"""Figures 3 to 5 of Windels et al. 2019, on two yeast networks with yeast GO.

python -m benchmarks.graphlet_paper [--permutations 100] [--networks PPI GI]
"""

import argparse
from pathlib import Path
from textwrap import shorten

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import genewire as gw
from benchmarks.harness import reference_data, show
from genewire.core.graphlets.operators import OPERATORS
from genewire.io._gene_sets import read_gmt

NETWORKS = {"PPI": "yeast_ppi_krogan2006.tsv.gz", "GI": "yeast_gi_costanzo2016.tsv.gz"}
RESULTS = Path(__file__).parent / "results"
N_PROCESSES = 14


def broad_processes(genes, go):
    """Label genes by 14 large GO terms, each the one that covers most genes not yet labelled.

    They stand in for the 14 processes of Costanzo et al., which the reference data lacks.
    """
    labels = pd.Series(None, genes, dtype=object)
    for _ in range(N_PROCESSES):
        free = set(labels.index[labels.isna()])
        term = max(go, key=lambda name: len(free.intersection(go[name])))
        labels[sorted(free.intersection(go[term]))] = shorten(
            term.split(" (GO")[0], 45, placeholder="..."
        )
    return pd.Categorical(labels)


def neighbour_accuracy(adata, key):
    """Predict a gene's process from its 15 nearest in the plane. Chance is 1 in 14."""
    points, process = adata.varm[f"{key}_coordinates"], adata.var["process"]
    known = process.notna().to_numpy() & ~np.isnan(points[:, 0])
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    model, labels = KNeighborsClassifier(15), process.cat.codes[known]
    return cross_val_score(
        model, points[known], labels, cv=folds, scoring="balanced_accuracy"
    ).mean()


def draw_embeddings(adata, name, go):
    adata.var["process"] = broad_processes(adata.var_names, go)
    figure, axes = plt.subplots(1, 3, figsize=(15, 4.5), layout="constrained")
    rows = []
    for ax, operator in zip(axes, ["standard", "vicus", "G3"], strict=True):
        gw.tl.spectral_embedding(adata, operator=operator, key_added="embedding")
        gw.pl.spectral_embedding(adata, color="process", key="embedding", ax=ax)
        rows.append({"operator": operator, "accuracy": neighbour_accuracy(adata, "embedding")})
    for ax in axes[:-1]:
        ax.get_legend().remove()
    figure.savefig(RESULTS / f"graphlets_{name}_fig3.png", dpi=110)
    show(f"{name}: balanced accuracy of a gene's process from its place (Fig. 3)", rows)


def draw_enrichment(adata, name, go, n_permutations):
    keys = [operator for operator in OPERATORS if operator != "standard"]
    for operator in keys:
        gw.tl.spectral_clustering(adata, operator=operator, key_added=operator)
    gw.tl.compare_clusterings(
        adata, go, keys=keys, background="annotated", n_permutations=n_permutations
    )
    figure, axes = plt.subplots(2, 2, figsize=(13, 8.5), layout="constrained")
    for ax, measure in zip(axes.flat, ["share_enriched", "terms", "unique_terms"], strict=False):
        gw.pl.operator_summary(adata, measure, ax=ax)
    gw.pl.operator_overlap(adata, ax=axes[1, 1])
    figure.savefig(RESULTS / f"graphlets_{name}_figs4_5.png", dpi=110)

    show(f"{name}: enrichment (Figs. 4 and 5)", gw.get.table(adata, "compare_clusterings"))
    overlap = gw.get.table(adata, "compare_clusterings", name="overlap")
    graphlets = overlap[overlap["first"].str.match("G") & overlap["second"].str.match("G")]
    mean = graphlets.query("first != second")["jaccard"].mean()
    print(f"Mean Jaccard index of the terms of two graphlets: {mean:.2f}")

    # The paper lacks this control: two seeds of one operator also find different terms.
    gw.tl.spectral_clustering(adata, operator="G0", rng=1, key_added="again")
    gw.tl.compare_clusterings(
        adata, go, keys=["G0", "again"], background="annotated", n_permutations=1
    )
    again = gw.get.table(adata, "compare_clusterings", name="overlap")["jaccard"].min()
    print(f"The same for two seeds of G0: {again:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--permutations", type=int, default=100)
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    options = parser.parse_args()
    RESULTS.mkdir(exist_ok=True)
    go = read_gmt(reference_data() / "yeast_go_bp_2018_orf.gmt")
    for name in options.networks:
        adata = gw.read_networks({name: reference_data() / NETWORKS[name]})
        gw.pp.transform(adata, binarize=True, key_added="network")
        draw_embeddings(adata, name, go)
        draw_enrichment(adata, name, go, options.permutations)


if __name__ == "__main__":
    main()
