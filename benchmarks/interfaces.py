"""Time every public function through Python, R and the command line, at several sizes.

python -m benchmarks.interfaces [--sizes 200x800 2000x8000] [--without-r]

Each size runs in a new process, with numba's disk cache warm, so every figure is a first call.
R needs the package installed: R CMD INSTALL R.
"""

import argparse
import inspect
import json
import logging
import os
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from operator import attrgetter
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import genewire as gw
from benchmarks.harness import best_time, measure, peak_gb, reset_peak, show
from genewire._from_r.words import r_name

N_SAMPLES = 16

R_STEPS = """
suppressMessages({library(genewire); library(SingleCellExperiment)})
plan <- jsonlite::read_json(commandArgs(TRUE), simplifyVector = TRUE, simplifyDataFrame = FALSE)
x <- do.call(simulateCounts, plan$simulation)
logcounts(x) <- log1p(counts(x) %*% Matrix::Diagonal(x = 1000 / Matrix::colSums(counts(x))) |>
  `dimnames<-`(dimnames(x)))
x$time <- seq_len(ncol(x))
pdf(NULL)
for (step in plan$steps) {
  names(step$options) <- gsub("_(.)", "\\\\U\\\\1", names(step$options), perl = TRUE)
  call <- as.call(c(as.name(step$name), quote(x), step$options))
  cat(system.time(suppressMessages(suppressWarnings(found <- eval(call))))[["elapsed"]], "")
  if (!grepl("^(get|plot|metacells|report)", step$name)) x <- found
}
"""


def simulation(n_genes, n_cells):
    adata = gw.datasets.simulate_counts(n_genes, n_cells=n_cells // N_SAMPLES, rng=7)
    adata.obs["time"] = np.arange(adata.n_obs)
    return adata


def steps(n_genes, folder):
    """Return a whole study, as verbs with arguments that JSON can carry."""
    rng, genes = np.random.default_rng(0), [f"gene{at}" for at in range(n_genes)]
    sets = {f"set{at}": rng.choice(genes, 20, False).tolist() for at in range(n_genes // 100)}
    motif = {(tf, rng.choice(genes)) for tf in genes[: n_genes // 20] for _ in range(40)}
    pd.DataFrame(sorted(motif), columns=["source", "target"]).to_csv(folder / "m.csv", index=False)
    by, thin = {"groupby": "condition"}, {"network": "thin"}
    donors, stim = by | {"sample_key": "donor", "layer": "counts"}, {"group": "stim"}
    one_set = {"gene_set": "set0"} | stim
    study = {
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
        "tl.compare_diffusions": {"known": genes[:20], "n_top": 20},
        "tl.springs": thin,
        "tl.latent_geometry": {},
        "tl.radial_clusters": {},
    }
    views = [f"{part}.{name}" for part in ("get", "pl") for name in getattr(gw, part).__all__]
    needs = {
        "get.comparisons get.ranking get.table": {"key": "rewiring"},
        "get.differential_network pl.differential_network": {"genes": genes[:5]},
        "get.skeleton pl.skeleton_edges pl.skeleton_error pl.skeleton_gap": one_set,
        "pl.skeletons": {"gene_set": "set0"},
        "pl.skeleton_upset": {"fdr": 1},
        "pl.edge_circle": {"gene": "gene0"},
        "pl.pseudotime": {"time": "time"},
    }
    for verb in views:
        takes_group = "group" in inspect.signature(attrgetter(verb)(gw)).parameters
        given = (options for verbs, options in needs.items() if verb in verbs.split())
        study[verb] = next(given, stim if takes_group else {})
    return study | {"report": {"path": str(folder / "report.html"), "overwrite": True}}


def standalone(adata, folder):
    """Return the calls that start from networks, files or distances. They run in Python only."""
    networks = {g: gw.get.network(adata, g, key="thin") for g in ("ctrl", "stim")}
    matrices = {group: network.to_scipy() for group, network in networks.items()}
    genes, path = adata.var_names, folder / "edges.tsv"
    points = np.random.default_rng(0).random((len(genes), 3))
    return {
        "from_networks": lambda: gw.from_networks(matrices, nodes=genes),
        "pp.add_networks": lambda: gw.pp.add_networks(adata, matrices, nodes=genes, key_added="a"),
        "write_network": lambda: gw.write_network(networks["stim"], path),
        "read_networks": lambda: gw.read_networks({"a": path, "b": path}),
        "tl.embed_distances": partial(gw.tl.embed_distances, cdist(points, points)),
    }


def python_steps(size, plan, folder):
    warnings.simplefilter("ignore")
    logging.getLogger("genewire").setLevel(logging.ERROR)
    adata = simulation(*size)
    adata.layers["counts"] = adata.X
    adata.X = adata.X.multiply(1000 / adata.X.sum(axis=1)).tocsr().log1p()

    def step(verb, options):
        found = attrgetter(verb)(gw)(adata, **options)
        if verb.startswith("pl."):
            np.ravel(found)[0].figure.canvas.draw()
            plt.close("all")

    def timed(call):
        reset_peak()
        return best_time(call, 1)[0], peak_gb()

    def run():
        found = {verb: timed(partial(step, verb, options)) for verb, options in plan.items()}
        return found | {name: timed(call) for name, call in standalone(adata, folder).items()}

    return run


def r_steps(size, plan, folder):
    simulated = {"nGenes": size[0], "nCells": size[1] // N_SAMPLES, "rng": 7}
    listed = [{"name": r_name(verb), "options": options} for verb, options in plan.items()]
    (folder / "plan.json").write_text(json.dumps({"simulation": simulated, "steps": listed}))
    (folder / "steps.R").write_text(R_STEPS)
    command = ["Rscript", folder / "steps.R", folder / "plan.json"]
    settings = os.environ | {"RETICULATE_PYTHON": sys.executable}
    return pd.Series(map(float, subprocess.check_output(command, env=settings).split()), list(plan))


def commands(size, folder):
    adata = simulation(*size)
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
    parser.add_argument(
        "--sizes", nargs="+", default=["200x800", "2000x8000"], help="genes x cells"
    )
    parser.add_argument("--without-r", action="store_true")
    options = parser.parse_args()
    for size in (tuple(map(int, size.split("x"))) for size in options.sizes):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            plan = steps(size[0], folder)
            found = measure(python_steps, size, plan, folder).value
            table = pd.DataFrame(found, ["Python s", "GB"]).T
            if not options.without_r:
                table["R s"] = r_steps(size, plan, folder)
            title = f"{size[0]:,} genes x {size[1]:,} cells"
            show(title, table.reset_index(names="function"))
            show(f"Whole commands in seconds, {title}", [commands(size, folder)])


if __name__ == "__main__":
    main()
