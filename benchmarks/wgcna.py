"""Soft threshold, topological overlap and modules, side by side with R's WGCNA.

python -m benchmarks.wgcna [--genes 5000 15000] [--missing 0.005] [--tasks scan tom modules]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import anndata as ad
import numpy as np

import genewire as gw
from benchmarks.harness import measure, show

SAMPLES = 134

PEER = """
suppressMessages(library(WGCNA))
args <- commandArgs(TRUE)
x <- matrix(readBin(args[1], "double", file.size(args[1]) / 8), as.integer(args[2]), byrow = TRUE)
x[is.nan(x)] <- NA
threads <- parallel::detectCores()
if (threads > 1) invisible(capture.output(enableWGCNAThreads(threads)))
seconds <- system.time(capture.output(invisible(switch(args[3],
  pickSoftThreshold = pickSoftThreshold(x),
  TOMsimilarity = TOMsimilarity(adjacency(x, power = 6), verbose = 0),
  TOMsimilarityFromExpr = TOMsimilarityFromExpr(x, power = 6, TOMType = "unsigned", verbose = 0),
  blockwiseModules = blockwiseModules(x, power = 6, TOMType = "unsigned", maxBlockSize = ncol(x))
))))
cat(seconds[["elapsed"]])
"""
ROUTES = {
    "scan": ["pickSoftThreshold"],
    "tom": ["TOMsimilarity", "TOMsimilarityFromExpr"],
    "modules": ["blockwiseModules"],
}


def simulate(n_genes, missing):
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(SAMPLES, 20))[:, rng.integers(20, size=n_genes)]
    values = factors * rng.normal(size=n_genes) + rng.normal(size=factors.shape)
    values[rng.random(values.shape) < missing] = np.nan
    return values


def prepare(task, values):
    warnings.simplefilter("ignore")

    def run(values=values):
        adata = ad.AnnData(values)
        if task == "scan":
            gw.pp.soft_threshold(adata)
        else:
            gw.pp.coexpression(adata, power=6, tom=True)
        if task == "modules":
            gw.tl.modules(adata)

    run(values[:, :600])  # imports and compiled kernels, as R's library() is not timed
    return run


def peer_seconds(route, values):
    with tempfile.TemporaryDirectory() as folder:
        script, path = Path(folder, "peer.R"), Path(folder, "values")
        script.write_text(PEER)
        values.tofile(path)
        command = ["Rscript", script, path, str(SAMPLES), route]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--genes", type=int, nargs="+", default=[5000])
    parser.add_argument("--missing", type=float, default=0, help="the share of missing values")
    parser.add_argument("--tasks", nargs="+", choices=ROUTES, default=["scan", "tom"])
    args = parser.parse_args()
    if not shutil.which("Rscript"):
        sys.exit("Skipped: this needs R with WGCNA.")
    for n_genes in args.genes:
        values, rows = simulate(n_genes, args.missing), []
        for task in args.tasks:
            ours = measure(prepare, task, values)
            for route in ROUTES[task]:
                theirs = peer_seconds(route, values)
                rows.append({"peer": route, "peer_s": theirs, "our_s": ours.seconds})
                rows[-1] |= {"ratio": theirs / ours.seconds, "our_gb": ours.peak_gb}
        show(f"{n_genes:,} genes x {SAMPLES} samples, {args.missing:.1%} missing", rows)


if __name__ == "__main__":
    main()
