"""What calling from R adds to a Python call, on sparse cells. Start-up is left out.

Both calls run in one process, in turn, on the same counts. The R package must be installed.
"""

import argparse
import io
import os
import subprocess
import sys

import pandas as pd

from benchmarks.harness import show

VERBS = ["rewiring", "metacells", "coexpression"]

SCRIPT = """
suppressPackageStartupMessages({library(genewire); library(SingleCellExperiment)})
size <- as.integer(commandArgs(TRUE)[1:3])
verbs <- commandArgs(TRUE)[-(1:3)]
python <- reticulate::py_run_string(sprintf("
import numpy as np, scipy.sparse, genewire as gw
a = gw.datasets.simulate_counts(%d, 10, %d // 20)
a.X = scipy.sparse.csr_matrix(a.X, dtype=float)
a.X.data = np.random.default_rng(0).binomial(a.X.data.astype(int), 0.15).astype(float)
a.X.eliminate_zeros()
a.layers['log'] = a.X.log1p()
counts, donor, condition = a.X.T, a.obs['donor'].tolist(), a.obs['condition'].tolist()
genes, cells = a.var_names.tolist(), a.obs_names.tolist()
", size[2], size[1]))
counts <- `dimnames<-`(python$counts, list(python$genes, python$cells))
x <- SingleCellExperiment(list(counts = counts, logcounts = log1p(counts)))
x$donor <- python$donor
x$condition <- python$condition
message(sprintf("%.0f%% of the counts are not zero", 100 * length(counts@x) / length(counts)))
calls <- list(
  rewiring = list(quote(rewiring(x, "condition", "donor")),
                  "gw.tl.rewiring(a, 'condition', sample_key='donor')"),
  metacells = list(quote(metacells(x, "condition")), "gw.pp.metacells(a, 'condition')"),
  coexpression = list(quote(coexpression(x, "condition", power = 4)),
                      "gw.pp.coexpression(a, 'condition', power=4, layer='log')")
)
seconds <- function(code) system.time(code, gcFirst = FALSE)[["elapsed"]]
rows <- lapply(verbs, function(verb) {
  both <- function() c(python = seconds(reticulate::py_run_string(calls[[verb]][[2]])),
                       r = seconds(eval(calls[[verb]][[1]])))
  data.frame(verb, t(apply(replicate(size[3], both()), 1, min)))
})
write.csv(do.call(rbind, rows), row.names = FALSE)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", default="20000")
    parser.add_argument("--genes", default="2000")
    parser.add_argument("--repeats", default="3")
    parser.add_argument("--verbs", nargs="+", choices=VERBS, default=VERBS)
    options = parser.parse_args()
    done = subprocess.run(
        ["Rscript", "-", options.cells, options.genes, options.repeats, *options.verbs],
        input=SCRIPT,
        env=os.environ | {"RETICULATE_PYTHON": sys.executable},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    table = pd.read_csv(io.StringIO(done.stdout))
    table["ratio"] = table["r"] / table["python"]
    show(f"Seconds on {options.cells} cells x {options.genes} genes", table)


if __name__ == "__main__":
    main()
