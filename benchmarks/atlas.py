"""tl.rewiring on an atlas on disk: its peak memory, and how its time grows with the cells."""

import argparse
import tempfile
from pathlib import Path

import anndata as ad
import h5py
import numpy as np
import pandas as pd
from scipy import sparse

import genewire as gw
from benchmarks.harness import measure, show

N_DONORS, N_PROGRAMMES, N_REWIRED = 40, 10, 20
POOL, BLOCK = 4000, 20_000


def pools(n_genes, density, rng):
    """Return cells of both conditions. In the second, the first genes follow another programme."""
    programme = np.arange(n_genes) % N_PROGRAMMES
    moved = np.where(np.arange(n_genes) < N_REWIRED, (programme + 1) % N_PROGRAMMES, programme)
    level = -np.log1p(-density) * rng.uniform(0.75, 1.25, n_genes)
    activity = np.exp(0.6 * rng.normal(size=(POOL, N_PROGRAMMES)) - 0.18)
    counts = rng.poisson(activity[:, programme] * level)
    changed = counts.copy()
    changed[:, :N_REWIRED] = rng.poisson((activity[:, moved] * level)[:, :N_REWIRED])
    return sparse.csr_matrix(np.vstack([counts, changed]), dtype=np.float32)


def write_atlas(path, n_cells, n_genes, density, design):
    """Draw the cells from a pool, which is quick. The donors' cells are mixed through the file."""
    rng = np.random.default_rng(0)
    pool, donor = pools(n_genes, density, rng), rng.integers(N_DONORS, size=n_cells)
    condition = rng.integers(2, size=n_cells) if design == "paired" else donor % 2
    obs = pd.DataFrame({"donor": donor, "condition": condition}).rename(index="cell{}".format)
    var = pd.DataFrame(index=[f"gene{at}" for at in range(n_genes)])
    unfinished = path.with_suffix(".part")
    ad.AnnData(obs=obs, var=var).write_h5ad(unfinished)
    rows = condition * POOL + rng.integers(POOL, size=n_cells)
    with h5py.File(unfinished, "a") as file:
        ad.io.write_elem(file, "X", pool[rows[:BLOCK]], dataset_kwargs={"indptr_dtype": "int64"})
        for start in range(BLOCK, n_cells, BLOCK):
            ad.io.sparse_dataset(file["X"]).append(pool[rows[start : start + BLOCK]])
    unfinished.rename(path)


def from_disk(path):
    gw.tl.rewiring(gw.datasets.simulate_counts(60), "condition", sample_key="donor")  # compiles

    def run():
        adata = gw.read_expression(path, backed=True)
        gw.tl.rewiring(adata, "condition", sample_key="donor", n_genes=adata.n_vars)
        ranking = gw.get.ranking(adata, "rewiring")
        return len(ranking), ranking.index[:N_REWIRED].isin(adata.var_names[:N_REWIRED]).sum()

    return run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--genes", type=int, default=2000)
    parser.add_argument("--density", type=float, default=0.15, help="the share that is not zero")
    parser.add_argument("--design", choices=["paired", "nested"], default="paired")
    parser.add_argument("--folder", type=Path, help="keep the files here, and reuse those it has")
    args = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.folder or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for n_cells in args.cells:
            path = folder / f"atlas-{n_cells}-{args.genes}-{args.density}-{args.design}.h5ad"
            if not path.exists():
                write_atlas(path, n_cells, args.genes, args.density, args.design)
            seconds, peak, (tested, found) = measure(from_disk, path)
            row = {"cells": n_cells, "file GB": path.stat().st_size / 1e9, "genes tested": tested}
            row |= {f"planted in top {N_REWIRED}": found, "peak GB": peak, "seconds": seconds}
            rows.append(row | {"times the first": seconds / (rows or [row])[0]["seconds"]})
    show(f"tl.rewiring from disk, {N_DONORS} donors, {args.design}", rows)


if __name__ == "__main__":
    main()
