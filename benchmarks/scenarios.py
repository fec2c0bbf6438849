"""Real counts with a known truth: no change, or rewiring planted in chosen genes."""

from functools import partial

import anndata as ad
import numpy as np
import pandas as pd
from scipy import sparse

N_PLANTED = 50
N_CONNECTED = 200


def most_detected(adata, n_genes=1000):
    """Return dense counts of the most often detected genes."""
    detected = np.asarray((adata.X > 0).sum(axis=0)).ravel()
    genes = np.sort(np.argsort(-detected, kind="stable")[:n_genes])
    counts = sparse.csr_array(adata.X)[:, genes].toarray().astype(np.int64)
    return ad.AnnData(counts, obs=adata.obs.copy(), var=adata.var.iloc[genes].copy())


def control_cells(folder, n_genes=1000):
    kang = ad.read_h5ad(folder / "kang_ifnb.h5ad")
    return most_detected(kang[kang.obs["condition"] == "ctrl"], n_genes)


def labelled(cells, second):
    """Return a copy whose `group` is "b" where `second` holds, and "a" elsewhere."""
    cells = cells.copy()
    cells.obs["group"] = pd.Categorical(np.where(second, "b", "a"))
    return cells


def random_split(cells, rng, share=0.5):
    return labelled(cells, rng.permutation(cells.n_obs) < share * cells.n_obs)


def lower_depth(cells, rng):
    cells = random_split(cells, rng)
    second = (cells.obs["group"] == "b").to_numpy()
    cells.X[second] = rng.binomial(cells.X[second], 0.4)
    return cells


def more_cells(cells, rng):
    return random_split(cells, rng, share=5 / 6)


def lower_genes(cells, rng):
    cells = random_split(cells, rng)
    part = np.ix_(cells.obs["group"] == "b", rng.permutation(cells.n_vars) < cells.n_vars // 5)
    cells.X[part] = rng.binomial(cells.X[part], 0.2)
    return cells


def silence_genes(cells, rng):
    """Lower half of the genes, by up to 50 times."""
    cells = random_split(cells, rng)
    second = (cells.obs["group"] == "b").to_numpy()
    rates = np.minimum(50 ** rng.uniform(-1, 1, cells.n_vars), 1)
    cells.X[second] = rng.binomial(cells.X[second], rates)
    return cells


def many_donors(cells, rng):
    """Deal the cells out to 24 donors who do not differ, and lower the depth in one group."""
    cells = lower_depth(cells, rng)
    cells.obs["donor"] = pd.Categorical(rng.integers(24, size=cells.n_obs))
    return cells


def as_reads(cells, rng, make):
    """Amplify each molecule of a scenario to about 20 reads, as protocols without UMIs do."""
    cells = make(cells, rng)
    reads = 20 * rng.lognormal(0, 0.5, cells.n_vars) * rng.lognormal(0, 0.4, (cells.n_obs, 1))
    cells.X = rng.poisson(rng.gamma(cells.X, reads))
    return cells


def split_donors(cells, rng, each=4):
    donors = rng.permutation(np.unique(cells.obs["donor"]))[: 2 * each]
    cells = cells[cells.obs["donor"].isin(donors)]
    return labelled(cells, cells.obs["donor"].isin(donors[:each]))


def shift_cell_types(cells, rng):
    """Send three in four monocytes to one group, and three in four other cells to the other."""
    cells = cells[cells.obs["cell_type"].notna()]
    monocyte = cells.obs["cell_type"].astype(str).str.contains("Mono")
    return labelled(cells, rng.random(cells.n_obs) < np.where(monocyte, 0.75, 0.25))


def unsteady_abundant_genes(cells, rng):
    """Let the five most abundant genes share a new factor in group "b". No other gene changes."""
    cells = random_split(cells, rng)
    rows, genes = np.flatnonzero(cells.obs["group"] == "b"), np.argsort(-cells.X.sum(axis=0))[:5]
    part = np.ix_(rows, genes)
    cells.X[part] = rng.poisson(cells.X[part] * rng.lognormal(-0.25, 0.7, (len(rows), 1)))
    cells.var["planted"] = np.isin(np.arange(cells.n_vars), genes)
    return cells


def log_normalised(counts):
    return np.log1p(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) * 1e4)


def connected_genes(cells, rng):
    """Draw the genes to plant from those with the largest summed |correlation|, depth aside."""
    depth = np.log(cells.X.sum(axis=1))
    terms = np.vander(depth - depth.mean(), 3)
    values = log_normalised(cells.X)
    values -= terms @ np.linalg.lstsq(terms, values)[0]
    strength = np.abs(np.corrcoef(values.T)).sum(axis=1)
    return rng.choice(np.argsort(-strength)[:N_CONNECTED], N_PLANTED, replace=False)


def plant_switch(cells, rng):
    """Let pairs of well-connected genes exchange their counts in group "b"."""
    genes, rows = connected_genes(cells, rng), np.flatnonzero(cells.obs["group"] == "b")
    cells.X[np.ix_(rows, genes)] = cells.X[np.ix_(rows, genes[::-1])]
    cells.var["planted"] = np.isin(np.arange(cells.n_vars), genes)
    return cells


def plant_loss(cells, rng):
    """Shuffle well-connected genes' counts in half of group "b", between cells of like depth."""
    genes, rows = connected_genes(cells, rng), np.flatnonzero(cells.obs["group"] == "b")
    depth = cells.X.sum(axis=1)
    for gene in genes:
        half = rng.choice(rows, len(rows) // 2, replace=False)
        for alike in np.array_split(half[np.argsort(depth[half])], 10):
            cells.X[alike, gene] = cells.X[rng.permutation(alike), gene]
    cells.var["planted"] = np.isin(np.arange(cells.n_vars), genes)
    return cells


_CELLS = {"sample_key": None}
_DONORS = {"sample_key": "donor"}

# How to make each scenario, and the arguments with which a user would test it.
NO_CHANGE = {
    "random split": (random_split, _CELLS),
    "40% depth": (lower_depth, _CELLS),
    "40% depth, 24 paired donors": (many_donors, _DONORS),
    "five times more cells": (more_cells, _CELLS),
    "a fifth of genes lowered": (lower_genes, _CELLS),
    "half of the genes silenced": (silence_genes, _CELLS),
    "half of the genes silenced, paired": (silence_genes, _DONORS),
    "4 against 4 donors": (split_donors, _DONORS),
    "cell-type shift": (shift_cell_types, _CELLS | {"covariates": "cell_type"}),
    "cell-type shift, paired": (shift_cell_types, _DONORS | {"covariates": "cell_type"}),
    "reads, 40% of molecules": (partial(as_reads, make=lower_depth), _CELLS),
    "reads, a fifth of genes lowered": (partial(as_reads, make=lower_genes), _CELLS),
    "3 against 3 donors": (partial(split_donors, each=3), _DONORS),
}
PLANTED = {"switch": plant_switch, "loss": plant_loss}
