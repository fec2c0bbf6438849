"""Enrichment: time beside gseapy, and false calls on rankings that mean nothing."""

import argparse
import logging

import anndata as ad
import decoupler
import gseapy
import numpy as np
import pandas as pd

import genewire as gw
from benchmarks.harness import best_time, show
from genewire import store


def random_ranking(sets, n_genes, seed):
    """Give random genes skewed, positive scores, as distances are."""
    rng = np.random.default_rng(seed)
    genes = pd.Index(rng.choice(sorted(set().union(*sets.values())), n_genes, replace=False))
    scores = pd.Series(rng.lognormal(size=n_genes), genes)
    adata = ad.AnnData(var=pd.DataFrame(index=genes))
    result = store.Result("random", genes, columns={"b vs a": {"score": scores.to_numpy()}})
    store.save(store.Dataset(adata), "random", result)
    return adata, scores


def enrich(adata, sets, method):
    gw.tl.enrich(adata, sets, key="random", method=method)
    return gw.get.table(adata, "enrich")


def speed(sets, n_genes, methods):
    adata, scores = random_ranking(sets, n_genes, 0)
    top = scores.nlargest(round(0.02 * n_genes)).index.tolist()
    settings = {"weight": 0, "min_size": 5, "max_size": 1500, "permutation_num": 1500}
    peers = {
        "gsea": lambda: gseapy.prerank(scores, sets, no_plot=True, **settings),
        "ora": lambda: gseapy.enrich(top, sets, background=scores.index.tolist(), no_plot=True),
    }
    for method in methods:
        ours, table = best_time(lambda method=method: enrich(adata, sets, method), 5)
        theirs = best_time(peers[method], 1 if method == "gsea" else 5)[0]
        row = {"method": method, "genes": n_genes, "sets": len(table), "seconds": ours}
        yield row | {"gseapy": theirs, "ratio": theirs / ours}


def false_calls(sets, seed):
    adata, scores = random_ranking(sets, 1000, seed)
    calls = {m: (enrich(adata, sets, m)["padj"] < 0.1).sum() for m in ("gsea", "ora", "ulm")}
    net = pd.Series(sets).explode().rename_axis("source").reset_index(name="target")
    calls["ulm on raw scores"] = (
        (decoupler.mt.ulm(scores.to_frame("a").T, net)[1] < 0.1).sum().sum()
    )
    return calls


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "calibration"])
    parser.add_argument("--genes", type=int, nargs="+", default=[1000, 3000])
    parser.add_argument("--methods", nargs="+", choices=["gsea", "ora"], default=["gsea", "ora"])
    args = parser.parse_args()
    logging.getLogger("genewire").setLevel(logging.ERROR)
    sets = gw.datasets.gene_ontology()
    if args.part == "speed":
        show(
            "Gene Ontology sets", [row for n in args.genes for row in speed(sets, n, args.methods)]
        )
    else:
        calls = pd.DataFrame([false_calls(sets, seed) for seed in range(20)])
        summary = {"runs with a call": (calls > 0).sum(), "median calls": calls.median()}
        show("20 random rankings of 1,000 genes, FDR 0.1", pd.DataFrame(summary).reset_index())


if __name__ == "__main__":
    main()
