"""Metacells: memory for a large file, and time beside hdWGCNA.

Set HDWGCNA_LIBRARY to an R library that holds hdWGCNA.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import anndata as ad
import h5py
import numpy as np
import pandas as pd
from scipy import io, sparse

import genewire as gw
from benchmarks.harness import best_time, measure, reference_data, show
from genewire.core.expression import Expression
from genewire.core.metacells.counts import principal_components

PROFILES = 20_000

HDWGCNA = """
folder <- commandArgs(TRUE)
counts <- as(Matrix::readMM(file.path(folder, "counts.mtx")), "CsparseMatrix")
dimnames(counts) <- list(paste0("g", seq_len(nrow(counts))), paste0("c", seq_len(ncol(counts))))
pca <- as.matrix(read.table(file.path(folder, "pca.txt")))
dimnames(pca) <- list(colnames(counts), paste0("PC_", seq_len(ncol(pca))))
cells <- SeuratObject::CreateSeuratObject(counts)
cells[["pca"]] <- SeuratObject::CreateDimReducObject(pca, assay = "RNA", key = "PC_")
construct <- hdWGCNA::ConstructMetacells
time <- system.time(found <- construct(cells, return_metacell = TRUE, wgcna_name = "run"))
cat("\\n", time[["elapsed"]], ncol(found))
"""


def simulate(n_cells, n_genes=2000):
    """Yield blocks of counts, a tenth of them non-zero: thinned copies of a pool of cells."""
    rng = np.random.default_rng(0)
    programs = 0.2 * rng.normal(size=(PROFILES, 10)) @ rng.normal(size=(10, n_genes))
    pool = sparse.csr_matrix(rng.poisson(np.exp(programs + rng.normal(-2.5, 1, n_genes))))
    for start in range(0, n_cells, PROFILES):
        block = pool[: n_cells - start]
        block.data = rng.binomial(block.data, 0.8).astype(np.float32)
        block.eliminate_zeros()
        yield block


def write_file(path, n_cells):
    donor = np.random.default_rng(1).integers(16, size=n_cells)
    obs = pd.DataFrame({"donor": donor, "condition": donor % 2}, np.arange(n_cells).astype(str))
    ad.AnnData(obs=obs, var=pd.DataFrame(index=np.arange(2000).astype(str))).write_h5ad(path)
    blocks = simulate(n_cells)
    with h5py.File(path, "a") as file:
        ad.io.write_elem(file, "X", next(blocks), dataset_kwargs={"indptr_dtype": "int64"})
        for block in blocks:
            ad.io.sparse_dataset(file["X"]).append(block)


def from_disk(path):
    return lambda: gw.pp.metacells(ad.read_h5ad(path, backed="r"), ["condition", "donor"]).n_obs


def large_file(n_cells, folder):
    write_file(folder / "cells.h5ad", n_cells)
    seconds, peak, n_metacells = measure(from_disk, folder / "cells.h5ad")
    row = {"cells": n_cells, "metacells": n_metacells, "seconds": seconds, "peak GB": peak}
    show("2,000 genes and 16 groups, from disk, PCA included", [row])


def beside_hdwgcna(name, counts, folder):
    """Give both programs one group of cells and the same PCA."""
    genes, rng = np.arange(counts.shape[1]), np.random.default_rng(0)
    pca = principal_components(Expression.of(counts), genes, 30, rng)
    adata = ad.AnnData(counts, obsm={"X_pca": pca})
    seconds, result = best_time(lambda: gw.pp.metacells(adata, None))
    io.mmwrite(folder / "counts.mtx", counts.T)
    np.savetxt(folder / "pca.txt", pca)
    (folder / "peer.R").write_text(HDWGCNA)
    output = subprocess.check_output(
        ["Rscript", folder / "peer.R", folder],
        env=os.environ | {"R_LIBS": os.environ["HDWGCNA_LIBRARY"]},
    )
    their_seconds, their_count = map(float, output.split()[-2:])
    row = {"data": name, "cells": adata.n_obs, "genes": adata.n_vars, "seconds": seconds}
    row |= {"hdWGCNA": their_seconds, "ratio": their_seconds / seconds}
    return row | {"metacells": result.n_obs, "hdWGCNA's": int(their_count)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["memory", "speed"])
    parser.add_argument("--cells", type=int, help="the default is 1,000,000, or 10,000 for speed")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if args.part == "memory":
            large_file(args.cells or 1_000_000, folder)
        elif "HDWGCNA_LIBRARY" not in os.environ:
            print("Skipped: set HDWGCNA_LIBRARY to an R library that holds hdWGCNA.")
        else:
            kang = ad.read_h5ad(reference_data() / "kang_ifnb.h5ad")
            cases = {
                "PBMC": gw.datasets.pbmc().X,
                "Kang, control": kang[kang.obs["condition"] == "ctrl"].X.tocsr(),
                "simulated": sparse.vstack(list(simulate(args.cells or 10_000))),
            }
            show("One group", [beside_hdwgcna(*case, folder) for case in cases.items()])


if __name__ == "__main__":
    main()
