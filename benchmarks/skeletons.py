"""Speed of skeletons: against the plain algorithm, and on a study as large as the paper's."""

import argparse
import tempfile
import warnings
from pathlib import Path

import anndata as ad
import numpy as np
import pandas as pd

import genewire as gw
from benchmarks.harness import best_time, show
from genewire.core.laplacian import laplacian


def expression(n_samples, n_genes, rng):
    signal = rng.normal(size=(n_samples, 6)) @ rng.normal(size=(6, n_genes))
    return ad.AnnData(0.4 * signal + rng.normal(size=signal.shape))


def complete_weights(adata):
    weights = np.abs(np.corrcoef(adata.X.T))
    return np.triu(weights, 1) + np.triu(weights, 1).T


def plain_removals(weights, n_removals):
    """The paper's algorithm. Every removal costs the same, so a few stand for all."""
    weights = weights.copy()
    for _ in range(n_removals):
        pinv = np.linalg.pinv(laplacian(weights), 1e-12, hermitian=True)
        resistance = pinv.diagonal()[:, None] + pinv.diagonal() - 2 * pinv
        i, j = divmod(np.where(weights > 0, weights * resistance, 2).argmin(), len(weights))
        weights[i, j] = weights[j, i] = 0


def against_plain(rng):
    rows = []
    for n_samples, n in ((100, 50), (24, 200), (500, 200)):
        adata = expression(n_samples, n, rng)
        weights = complete_weights(adata)
        plain = best_time(lambda w=weights: plain_removals(w, 50))[0] / 50 * (n - 1) * (n - 2) / 2
        order = best_time(lambda a=adata: gw.tl.skeletons(a, density=0), 5)[0]
        whole = best_time(lambda a=adata: gw.tl.skeletons(a), 5)[0]
        row = {"genes": n, "samples": n_samples, "plain s": plain, "order s": order}
        rows.append(row | {"speed-up": plain / order, "with stopping rule": whole / order})
    show("The whole order, and the cost of finding where to stop", rows)


def in_inversions(n, rng):
    adata = expression(100, n, rng)
    matrix = laplacian(complete_weights(adata)) + 1 / n
    inversion = best_time(lambda: np.linalg.inv(matrix), 10)[0]
    order = best_time(lambda: gw.tl.skeletons(adata, density=0), 1)[0]
    row = {"genes": n, "order s": order, "inversion s": inversion, "inversions": order / inversion}
    show("The whole order of a large set", [row])


def whole_study(n_sets, rng):
    """Sets of 7 to 192 genes, evenly spread on a log scale, in 10 groups of 20 samples."""
    adata = expression(200, 4000, rng)
    adata.obs["group"] = pd.Categorical(np.arange(200) % 10)
    sizes = rng.permutation(np.geomspace(7, 192, n_sets).round().astype(int))
    sets = {f"set {k}": rng.choice(adata.var_names, n, replace=False) for k, n in enumerate(sizes)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "study.h5ad")
        steps = {
            "skeletons": lambda: gw.tl.skeletons(adata, sets, groupby="group"),
            "write": lambda: adata.write_h5ad(path),
            "read": lambda: gw.get.skeleton(ad.read_h5ad(path), "set 0", 0),
            "tests": lambda: gw.tl.compare_skeletons(adata, sample_key=None),
        }
        row = {f"{name} s": best_time(step, 1)[0] for name, step in steps.items()}
        show(f"{n_sets} sets in 10 groups", [row | {"file MB": path.stat().st_size / 1e6}])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=1000, help="genes in the large set, or 0")
    parser.add_argument("--sets", type=int, default=146, help="sets in the whole study, or 0")
    args = parser.parse_args()
    warnings.simplefilter("ignore", gw.GenewireWarning)
    rng = np.random.default_rng(0)
    against_plain(rng)
    if args.large:
        in_inversions(args.large, rng)
    if args.sets:
        whole_study(args.sets, rng)


if __name__ == "__main__":
    main()
