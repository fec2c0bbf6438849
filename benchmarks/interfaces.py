"""Time every verb through Python, R and the command line, at a usual size and at ten times it.

python -m benchmarks.interfaces [--genes 200 2000] [--without-r]

Each size runs in a new process, with numba's disk cache warm, so every figure is a first call.
R needs the package installed: R CMD INSTALL R.
"""

import argparse
import json
import logging
import os
import subprocess
import sys
import tempfile
import warnings
from operator import attrgetter
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import genewire as gw
from benchmarks.harness import best_time, measure, peak_gb, reset_peak, show
from genewire._from_r.words import r_name

CELLS_PER_GENE = 4

R_STEPS = """
suppressMessages({library(genewire); library(SingleCellExperiment)})
plan <- jsonlite::read_json(commandArgs(TRUE), simplifyVector = TRUE, simplifyDataFrame = FALSE)
x <- do.call(simulateCounts, plan$simulation)
logcounts(x) <- log1p(counts(x) %*% Matrix::Diagonal(x = 1000 / Matrix::colSums(counts(x))) |>
  `dimnames<-`(dimnames(x)))
pdf(NULL)
for (step in plan$steps) {
  names(step$options) <- gsub("_(.)", "\\\\U\\\\1", names(step$options), perl = TRUE)
  call <- as.call(c(as.name(step$name), quote(x), step$options))
  cat(system.time(suppressMessages(suppressWarnings(found <- eval(call))))[["elapsed"]], "")
  if (!grepl("^(get|plot|metacells)", step$name)) x <- found
}
"""


def simulation(n_genes):
    return gw.datasets.simulate_counts(n_genes, 8, CELLS_PER_GENE * n_genes // 16, rng=7)


def steps(n_genes, folder):
    """Return a whole study, as verbs with arguments that JSON can carry."""
    rng, genes = np.random.default_rng(0), [f"gene{at}" for at in range(n_genes)]
    sets = {f"set{at}": rng.choice(genes, 20, False).tolist() for at in range(n_genes // 100)}
    motif = {(tf, rng.choice(genes)) for tf in genes[: n_genes // 20] for _ in range(40)}
    pd.DataFrame(sorted(motif), columns=["source", "target"]).to_csv(folder / "m.csv", index=False)
    by, thin = {"groupby": "condition"}, {"network": "thin"}
    donors, stim = by | {"sample_key": "donor", "layer": "counts"}, {"group": "stim"}
    return {
        "tl.rewiring": donors,
        "tl.enrich": {"gene_sets": sets},
        "tl.deseq2": donors,
        "pp.metacells": by | {"layer": "counts"},
        "pp.soft_threshold": by,
        "pp.coexpression": by | {"power": 2, "tom": True},
        "pp.panda": by | {"motif": str(folder / "m.csv"), "key_added": "panda"},
        "pp.transform": {"top": 1000 / n_genes, "binarize": True, "key_added": "thin"},
        "tl.modules": {},
        "tl.node2vec2rank": {},
        "tl.degree_difference": {},
        "tl.edge_difference": {},
        "tl.iherd": {},
        "tl.clustering_difference": {},
        "tl.pagerank_difference": {},
        "tl.contrastive_difference": {},
        "tl.skeletons": by | {"gene_sets": sets},
        "tl.compare_skeletons": {"sample_key": "donor"},
        "tl.skeleton_network": {"gene_set": "set0"},
        "tl.graphlet_network": thin | {"graphlet": 3},
        "tl.graphlet_degrees": thin,
        "tl.graphlet_distance": thin,
        "tl.spectral_embedding": thin,
        "tl.spectral_clustering": thin,
        "tl.compare_clusterings": {"gene_sets": sets},
        "tl.diffusion": thin | {"score": "rewiring_score"},
        "tl.compare_diffusions": {"known": genes[:20], "top": 20},
        "tl.springs": thin,
        "tl.latent_geometry": {},
        "tl.radial_clusters": {},
        "get.ranking": {"key": "rewiring"},
        "get.table": {"key": "rewiring"},
        "get.network": stim,
        "get.gene_adata": stim,
        "pl.rewiring": {},
        "pl.differential_network": {"genes": genes[:5]},
    }


def python_steps(n_genes, plan):
    warnings.simplefilter("ignore")
    logging.getLogger("genewire").setLevel(logging.ERROR)
    adata = simulation(n_genes)
    adata.layers["counts"] = adata.X
    adata.X = adata.X.multiply(1000 / adata.X.sum(axis=1)).tocsr().log1p()

    def step(verb, options):
        found = attrgetter(verb)(gw)(adata, **options)
        if verb.startswith("pl."):
            found.figure.canvas.draw()
            plt.close("all")

    def timed(verb, options):
        reset_peak()
        return best_time(lambda: step(verb, options), 1)[0], peak_gb()

    return lambda: [timed(*entry) for entry in plan.items()]


def r_steps(n_genes, plan, folder):
    simulated = {"nGenes": n_genes, "nCells": CELLS_PER_GENE * n_genes // 16, "rng": 7}
    listed = [{"name": r_name(verb), "options": options} for verb, options in plan.items()]
    (folder / "plan.json").write_text(json.dumps({"simulation": simulated, "steps": listed}))
    (folder / "steps.R").write_text(R_STEPS)
    command = ["Rscript", folder / "steps.R", folder / "plan.json"]
    settings = os.environ | {"RETICULATE_PYTHON": sys.executable}
    return list(map(float, subprocess.check_output(command, env=settings).split()))


def commands(n_genes, folder):
    adata = simulation(n_genes)
    adata.write_h5ad(folder / "cells.h5ad")
    adata.X = adata.X.log1p()
    gw.pp.coexpression(adata, "condition", power=2)
    for group in ("ctrl", "stim"):
        gw.get.network(adata, group).to_pandas().astype("float32").to_csv(folder / f"{group}.csv")
    program = [Path(sys.executable).with_name("genewire")]
    lines = {
        "import scanpy": [sys.executable, "-c", "import scanpy"],
        "import anndata": [sys.executable, "-c", "import anndata"],
        "import genewire": [sys.executable, "-c", "import genewire"],
        "--help": [*program, "--help"],
        "demo": [*program, "demo"],
        "run": [*program, "run", "cells.h5ad", "--groupby=condition", "--sample-key=donor", "-oa"],
        "rank": [*program, "rank", "ctrl.csv", "stim.csv", "-ob"],
    }

    def seconds(line):
        return best_time(
            lambda: subprocess.run(line, cwd=folder, check=True, capture_output=True), 1
        )

    return {name: seconds(line)[0] for name, line in lines.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--genes", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--without-r", action="store_true")
    options = parser.parse_args()
    for n_genes in options.genes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            plan = steps(n_genes, folder)
            found = measure(python_steps, n_genes, plan).value
            table = pd.DataFrame(found, pd.Index(plan, name="verb"), ["Python s", "GB"])
            if not options.without_r:
                table["R s"] = r_steps(n_genes, plan, folder)
            size = f"{n_genes:,} genes x {CELLS_PER_GENE * n_genes:,} cells"
            show(size, table.reset_index())
            show(f"Whole commands in seconds, {size}", [commands(n_genes, folder)])


if __name__ == "__main__":
    main()
