"""Calibration, power and speed of `tl.rewiring`.

python -m benchmarks.rewiring [calibration] [power] [rankers] [speed] [--seeds N]
"""

import argparse
import logging
import warnings

import anndata as ad
import joblib
import numpy as np
import pandas as pd
import scanpy as sc
from scipy import stats
from sklearn.metrics import average_precision_score

import genewire as gw
from benchmarks import scenarios
from benchmarks.harness import best_time, measure, reference_data, reset_peak, show


def quiet():
    warnings.simplefilter("ignore")
    logging.getLogger("genewire").setLevel(logging.ERROR)


def each_seed(function, seeds, *args):
    runs = joblib.Parallel(-1)(joblib.delayed(function)(seed, *args) for seed in range(seeds))
    return pd.DataFrame(runs)


def rewiring(cells, seed, **options):
    everything = np.ones(cells.n_vars, bool)
    gw.tl.rewiring(cells, "group", mask_var=everything, rng=seed, n_jobs=1, **options)
    return gw.get.ranking(cells, "rewiring").loc[cells.var_names]


def published_pipeline(cells, seed):
    """Metacells, topological overlap and node2vec2rank, with the paper's settings."""
    metacells = gw.pp.metacells(cells, "group", k=20, max_shared=10, rng=seed)
    gw.pp.coexpression(metacells, "group", kind="signed", power=5, tom=True)
    gw.tl.node2vec2rank(metacells)
    gw.tl.degree_difference(metacells)
    return metacells


def pathways(adata, key):
    symbols = "symbol" if "symbol" in adata.var else None
    reactome = reference_data() / "msigdb_reactome_v7.5.1.gmt"
    gw.tl.enrich(adata, reactome, key=key, gene_symbols=symbols)
    return (gw.get.table(adata, "enrich")["padj"] < 0.1).sum()


def no_change(seed, cells, make, options):
    quiet()
    cells = make(cells, np.random.default_rng(seed))
    genes = rewiring(cells, seed, **options)
    return {
        "genes": (genes["padj"] < 0.05).sum(),
        "share": (genes["pval"] < 0.05).mean(),
        "pairs": (gw.get.table(cells, "rewiring")["padj"] < 0.05).sum(),
        "sets": pathways(cells, "rewiring"),
    }


def published_no_change(seed, cells):
    quiet()
    cells = scenarios.random_split(cells, np.random.default_rng(seed))
    return {"sets": pathways(published_pipeline(cells, seed), "node2vec2rank")}


def calibration(seeds):
    cells = scenarios.control_cells(reference_data())
    cases = {name: (cells, *case) for name, case in scenarios.NO_CHANGE.items()}
    bulk = scenarios.most_detected(ad.read_h5ad(reference_data() / "pickrell_bulk.h5ad"))
    cases["bulk, shuffled labels"] = bulk, scenarios.random_split, {"sample_key": None}
    rows = []
    for name, case in cases.items():
        runs = each_seed(no_change, seeds, *case)
        rows.append(
            {
                "no change": name,
                "runs with a gene": (runs["genes"] > 0).sum(),
                "p < 0.05": runs["share"].mean(),
                "lowest": runs["share"].min(),
                "highest": runs["share"].max(),
                "runs with a pair": (runs["pairs"] > 0).sum(),
                "median sets": runs["sets"].median(),
                "runs with a set": (runs["sets"] > 0).sum(),
            }
        )
    show(f"Calibration, {seeds} seeds", rows)
    found = each_seed(published_no_change, min(seeds, 4), cells)["sets"].tolist()
    print(f"Reactome sets from the published pipeline, between random halves: {found}")


def fisher_z(cells):
    """Sum each gene's squared differences of Fisher's z, and refer them to chi-squared."""
    values = scenarios.log_normalised(cells.X)
    sides = [values[cells.obs["group"] == group] for group in "ab"]
    first, second = (np.arctanh(np.corrcoef(v.T) * (1 - np.eye(cells.n_vars))) for v in sides)
    score = ((first - second) ** 2).sum(axis=1) / sum(1 / (len(v) - 3) for v in sides)
    padj = stats.false_discovery_control(stats.chi2.sf(score, cells.n_vars - 1))
    return pd.DataFrame({"score": score, "padj": padj}, index=cells.var_names)


def planted(seed, cells, plant, variants, peers):
    quiet()
    rng = np.random.default_rng(seed)
    cells = plant(scenarios.random_split(cells, rng), rng)
    rankings = {name: rewiring(cells, seed, **options) for name, options in variants.items()}
    if peers:
        metacells = published_pipeline(cells, seed)
        rankings["published pipeline"] = gw.get.ranking(metacells, "node2vec2rank")
        rankings["degree difference"] = gw.get.ranking(metacells, "degree_difference")
        rankings["Fisher's z"] = fisher_z(cells)
    truth, found = cells.var["planted"], {}
    for name, ranking in rankings.items():
        found[name, "precision"] = average_precision_score(truth, ranking["score"][truth.index])
        if "padj" in ranking:
            calls = truth[ranking["padj"] < 0.05]
            found[name, "recall"] = calls.sum() / truth.sum()
            found[name, "false share"] = (~calls).sum() / max(len(calls), 1)
    return found


def show_power(title, seeds, variants, peers):
    cells = scenarios.control_cells(reference_data())
    for name, plant in scenarios.PLANTED.items():
        means = each_seed(planted, seeds, cells, plant, variants, peers).mean()
        table = pd.Series(means.to_dict()).unstack(sort=False).reset_index(names="method")
        show(f"{title}: {name}, mean of {seeds} seeds", table)


def power(seeds):
    variants = {"cells": {"sample_key": None}, "8 paired donors": {"sample_key": "donor"}}
    show_power("Power", seeds, variants, peers=True)


def rankers(seeds):
    methods = ("drivers", "node2vec2rank", "iherd", "edge_difference", "degree_difference")
    variants = {m: {"sample_key": None, "method": m, "n_permutations": 30} for m in methods}
    show_power("Calibrated rankers", min(seeds, 4), variants, peers=False)


def simulated(n_genes, n_cells, n_donors=8):
    return gw.datasets.simulate_counts(n_genes, n_donors, n_cells // (2 * n_donors))


def timed_call(adata, sample_key, n_permutations):
    options = {"sample_key": sample_key, "n_genes": adata.n_vars, "n_permutations": n_permutations}
    return lambda: gw.tl.rewiring(adata, "condition", **options)


def plain_loop(adata, n_permutations):
    values = sc.pp.log1p(sc.pp.normalize_total(adata, inplace=False)["X"]).toarray()
    labels, rng = (adata.obs["condition"] == "stim").to_numpy(), np.random.default_rng(0)
    for _ in range(n_permutations):
        sides = rng.permutation(labels)
        ((np.corrcoef(values[sides].T) - np.corrcoef(values[~sides].T)) ** 2).sum(axis=1)


def large_call():
    adata = simulated(5000, 50_000)
    adata.X.data = np.random.default_rng(0).binomial(adata.X.data, 0.12).astype(np.float32)
    adata.X.eliminate_zeros()  # about 16% remain, as in droplet data
    adata.X = adata.X.copy()
    reset_peak()
    return timed_call(adata, "donor", 500)


def speed(_):
    adata = simulated(2000, 3000)
    per_permutation = best_time(lambda: plain_loop(adata, 10), 2)[0] / 10
    rows = []
    for n in (100, 500):
        ours, loop = best_time(timed_call(adata, None, n), 2)[0], n * per_permutation
        rows.append({"permutations": n, "whole call": ours, "loop": loop, "ratio": loop / ours})
    show("2,000 genes x 3,000 cells, seconds; the loop is scaled from 10 permutations", rows)

    rows = []
    for n_cells in (2400, 24_000):
        adata = simulated(1000, n_cells, n_donors=12)
        few, many = (best_time(timed_call(adata, "donor", n), 2)[0] for n in (100, 2000))
        rows.append({"cells": n_cells, "ms a permutation": 1000 * (many - few) / 1900})
    show("1,000 genes, 12 paired donors", rows)
    seconds, peak, _ = measure(large_call)
    show("5,000 genes x 50,000 cells x 16 samples", [{"seconds": seconds, "peak GB": peak}])


def main():
    parts = {part.__name__: part for part in (calibration, power, rankers, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options.seeds)


if __name__ == "__main__":
    main()
