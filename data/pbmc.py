"""Recover UMI counts from the PBMC data bundled with scanpy. Run from the project's root."""

import anndata as ad
import numpy as np
import pandas as pd
import scanpy as sc
from scipy import sparse

source = sc.datasets.pbmc68k_reduced()
depth = source.obs["n_counts"].to_numpy(float)
# .raw holds log(1 + counts per 10,000), to three decimals.
unscaled = np.expm1(source.raw.X.toarray().astype(float)) * depth[:, None] / 1e4
counts = unscaled.round()
assert np.abs(unscaled - counts).max() < 0.1


def category(values):
    values = np.asarray(values, object)
    return pd.Categorical(values, pd.Index(np.unique(values), dtype=object))


obs = {
    "cell_type": category(source.obs["bulk_labels"]),
    "library": category(source.obs_names.str.split("-").str[1]),
    "total_counts": depth.astype(int),
}
ad.AnnData(
    sparse.csr_matrix(counts, dtype=np.float32),
    pd.DataFrame(obs, pd.Index(source.obs_names.tolist(), dtype=object)),
    pd.DataFrame(index=pd.Index(source.raw.var_names.tolist(), dtype=object)),
).write_h5ad("src/genewire/datasets/files/pbmc.h5ad", compression="gzip", compression_opts=9)
