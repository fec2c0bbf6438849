"""False calls and power of tl.compare_skeletons, and skeletons against thresholding."""

import argparse
import warnings
from functools import partial
from itertools import product

import anndata as ad
import numpy as np
import pandas as pd
import scanpy as sc
from scipy import sparse, stats

import genewire as gw
from benchmarks.harness import reference_data, show
from genewire.core.laplacian import laplacian
from genewire.io._gene_sets import read_gmt

# "switch" shuffles a set's genes among themselves; "loss" shuffles each gene's samples.
PLANTED = list(product(("switch", "loss"), ("auto", "hamming")))


def normalised(adata):
    adata = adata.copy()
    adata.X = adata.X.astype(np.float64)
    sc.pp.normalize_total(adata)
    sc.pp.log1p(adata)
    return adata


def read(name, min_share):
    """Counts of the genes seen in a share of the rows, named by upper-case symbol."""
    adata = ad.read_h5ad(reference_data() / f"{name}.h5ad")
    symbols = adata.var.get("symbol", adata.var_names.to_series()).astype(str).str.upper()
    seen = np.asarray((adata.X > 0).mean(axis=0)).ravel() >= min_share
    kept = seen & symbols.notna().to_numpy() & ~symbols.duplicated().to_numpy()
    adata = adata[:, kept].copy()
    adata.var_names = symbols[kept].tolist()
    adata.X = sparse.csr_array(adata.X).toarray().astype(int)
    return adata


def pathways(adata, n_sets, rng, sizes=(7, 60)):
    sets = read_gmt(reference_data() / "msigdb_reactome_v7.5.1.gmt")
    genes = set(adata.var_names)
    sets = {name: sorted(genes.intersection(members)) for name, members in sets.items()}
    fitting = [name for name, members in sets.items() if sizes[0] <= len(members) <= sizes[1]]
    return {name: sets[name] for name in rng.permutation(fitting)[:n_sets].tolist()}


def compare(adata, sets, rng, groupby="group", method="pearson", sample_key=None, **options):
    gw.tl.skeletons(adata, sets, groupby=groupby, method=method, rng=rng)
    gw.tl.compare_skeletons(adata, sample_key=sample_key, rng=rng, **options)
    return gw.get.table(adata, "compare_skeletons")


def split(adata, sizes, rng):
    adata = adata[rng.permutation(adata.n_obs)[: sum(sizes)]].copy()
    adata.obs["group"] = np.repeat(["a", "b"], sizes)
    return adata


def shifted(adata, rng):
    """Move and stretch every gene in one group, which leaves its correlations alone."""
    rows = (adata.obs["group"] == "b").to_numpy()
    stretch, shift = 2 ** rng.uniform(-1, 1, adata.n_vars), rng.normal(size=adata.n_vars)
    adata.X[rows] = adata.X[rows] * stretch + shift
    return adata


def shallower(counts, rng):
    adata = split(counts, (29, 40), rng)
    adata.X[29:] = rng.binomial(adata.X[29:], 1 / 3)
    return normalised(adata)


def split_cells(counts, by, rates, rng):
    """Halve the donors, or the cells, keeping each gene's counts at its rate on one side."""
    adata = counts.copy()
    units = adata.obs["donor"] if by == "donors" else adata.obs_names.to_series()
    shuffled = rng.permutation(units.unique().tolist())
    side = units.isin(shuffled[: len(shuffled) // 2]).to_numpy()
    adata.obs["group"] = np.where(side, "b", "a")
    adata.X[side] = rng.binomial(adata.X[side], rng.choice(rates, adata.n_vars))
    return normalised(adata)


def false_calls(n_sets, repeats, rng, only):
    counts = read("pickrell_bulk", 0.9)
    people = normalised(counts)
    cells = read("kang_ifnb", 0.1)
    cells = cells[cells.obs["condition"] == "ctrl"].copy()
    cases = {
        "29 v 40": (lambda: split(people, (29, 40), rng), {}),
        "29 v 40, Hamming": (lambda: split(people, (29, 40), rng), {"metric": "hamming"}),
        "29 v 40, a third of the depth": (lambda: shallower(counts, rng), {}),
        "29 v 40, spectral": (lambda: split(people, (29, 40), rng), {"metric": "spectral"}),
        "29 v 40, Spearman": (lambda: split(people, (29, 40), rng), {"method": "spearman"}),
        "29 v 40, MI": (lambda: split(people, (29, 40), rng), {"method": "mutual_information"}),
        "29 v 40, paper": (lambda: split(people, (29, 40), rng), {"null": "random_graphs"}),
        "29 v 40, shifted": (lambda: shifted(split(people, (29, 40), rng), rng), {}),
        "10 v 10": (lambda: split(people, (10, 10), rng), {}),
        "10 v 59": (lambda: split(people, (10, 59), rng), {}),
    }
    for by, options in (("donors", {"sample_key": "donor"}), ("cells", {})):
        for change, rates in (("", [1]), (", half depth", [0.5]), (", means", [1, 1, 1, 0.25])):
            cases[by + change] = partial(split_cells, cells, by, rates, rng), options
    rows = []
    for case, (make, options) in cases.items():
        if only and case not in only:
            continue
        made = (make() for _ in range(repeats))
        tables = [compare(adata, pathways(adata, n_sets, rng), rng, **options) for adata in made]
        shares = pd.DataFrame([(t[["pval", "pval_conserved"]] < 0.05).mean() for t in tables])
        row = {"case": case, "differs": shares["pval"].mean(), "worst": shares["pval"].max()}
        row["conserved"] = shares["pval_conserved"].mean()
        row["runs with an FDR call"] = sum((t["padj"] <= 0.05).any() for t in tables)
        rows.append(row)
    show(f"Share of {n_sets} sets with p < 0.05 when nothing is rewired, {repeats} runs", rows)


def planted(n_sets, repeats, rng):
    """Change one set in one group, among sets that share no gene with it."""
    people, rows = normalised(read("pickrell_bulk", 0.9)), []
    for (change, metric), _ in product(PLANTED, range(repeats)):
        adata = split(people, (29, 40), rng)
        ((name, genes),) = pathways(adata, 1, rng, (30, 60)).items()
        others = {n: g for n, g in pathways(adata, n_sets, rng).items() if not set(g) & set(genes)}
        at, side = adata.var_names.get_indexer(genes), np.flatnonzero(adata.obs["group"] == "b")
        block = adata.X[np.ix_(side, at)]
        shuffled = (
            rng.permutation(block, axis=1) if change == "switch" else rng.permuted(block, axis=0)
        )
        adata.X[np.ix_(side, at)] = shuffled
        table = compare(adata, {name: genes} | others, rng, metric=metric).set_index("gene_set")
        found = {"p < 0.05": table["pval"] < 0.05, "FDR 0.05": table["padj"] <= 0.05}
        found["first"] = table["pval"] == table["pval"].min()
        rows.append({"change": change, "metric": metric} | {k: v[name] for k, v in found.items()})
    counts = pd.DataFrame(rows).groupby(["change", "metric"], as_index=False).sum()
    show(f"Runs of {repeats} that find a planted change among up to {n_sets} other sets", counts)


def cell_cycle(n_sets, rng):
    adata = normalised(read("buettner_mesc_cellcycle", 0.5))
    sets, rows = pathways(adata, n_sets, rng), []
    adata.obs["shuffled"] = rng.permutation(adata.obs["phase"].to_numpy())
    for labels in ("phase", "shuffled"):
        table = compare(adata, sets, rng, labels, strategy="cyclic")
        above = gw.get.table(adata, "skeletons")["n_above_noise"].median()
        for comparison, part in table.groupby("comparison"):
            calls = (part[["padj", "padj_conserved", "padj_shared"]] <= 0.05).sum().to_dict()
            rows.append({"labels": labels, "comparison": comparison, **calls, "above noise": above})
    show(f"Cell-cycle phases: calls at FDR 0.05 among {len(sets)} sets", rows)


def steadiness(n_sets, rng):
    """Sets are random genes, or one gene's closest partners, in random halves of the mice."""
    mice = ad.read_h5ad(reference_data() / "wgcna_mouse_liver.h5ad")
    adata = split(mice[:, np.isfinite(mice.X).all(axis=0)], (129, 129), rng)
    scores, sets, rows = stats.zscore(adata.X), {}, []
    for at, size in enumerate(rng.integers(20, 101, n_sets)):
        closest = np.argsort(-abs(scores.T @ scores[:, rng.integers(adata.n_vars)]))
        sets[str(at)] = adata.var_names[(closest if at % 2 else rng.permutation(closest))[:size]]
    for stop in ("elbow", "auto"):
        gw.tl.skeletons(adata, sets, groupby="group", stop=stop)
        edges = gw.get.table(adata, "skeletons").groupby("gene_set")["n_edges"]
        ratio = edges.max() / edges.min()
        rows.append({"stop": stop, "median ratio": ratio.median(), "over 2": (ratio > 2).mean()})
    show(f"Edges kept in two halves of one population, {n_sets} sets", rows)


def metacells(n_sets, rng):
    cells, rows = read("kang_ifnb", 0.05), []
    cells = cells[cells.obs["condition"] == "ctrl"].copy()
    sets = pathways(cells, n_sets, rng, (20, 100))
    cases = {
        "real": cells.X,
        "shuffled": rng.permuted(cells.X, axis=0),
        "depth alone": rng.poisson(np.outer(cells.X.sum(1), cells.X.sum(0)) / cells.X.sum()),
    }
    for case, counts in cases.items():
        adata = gw.pp.metacells(ad.AnnData(counts, var=cells.var), None)
        gw.tl.skeletons(adata, sets)
        above = gw.get.table(adata, "skeletons")["n_above_noise"]
        rows.append({"counts": case, "sets with any": (above > 0).sum(), "median": above.median()})
        rows[-1]["most"] = above.max()
    show(f"Pairs above noise in metacells, {len(sets)} sets", rows)


def spectral_gaps(n_sets, rng):
    adata, rows = normalised(read("pickrell_bulk", 0.9)), []
    sets = pathways(adata, n_sets, rng, (20, 100))
    for sparsifier in ("greedy", "threshold"):
        gw.tl.skeletons(adata, sets, sparsifier=sparsifier, density=1, key_added=sparsifier)
    for density in (0.5, 0.25, 0.1):
        greedy, threshold = (
            np.array(
                [
                    np.linalg.eigvalsh(laplacian(network.to_numpy()))[1]
                    for network in (
                        gw.get.skeleton(adata, s, key=key, density=density) for s in sets
                    )
                ]
            )
            for key in ("greedy", "threshold")
        )
        row = {"density": density, "gap is larger": (greedy > threshold).mean()}
        row |= {"connected": (greedy > 1e-9).mean(), "thresholded": (threshold > 1e-9).mean()}
        rows.append(row)
    show(f"Shares of {len(sets)} skeletons, against thresholding", rows)


def main():
    parts = ["false_calls", "planted", "cell_cycle", "steadiness", "metacells", "gaps"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--cases", nargs="+", help="the false-call cases to run")
    parser.add_argument("--sets", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    warnings.simplefilter("ignore", gw.GenewireWarning)
    rng = partial(np.random.default_rng, args.seed)
    if "false_calls" in args.parts:
        false_calls(args.sets, args.repeats, rng(), args.cases)
    if "planted" in args.parts:
        planted(args.sets, args.repeats, rng())
    if "cell_cycle" in args.parts:
        cell_cycle(args.sets, rng())
    if "steadiness" in args.parts:
        steadiness(args.sets, rng())
    if "metacells" in args.parts:
        metacells(args.sets, rng())
    if "gaps" in args.parts:
        spectral_gaps(args.sets, rng())


if __name__ == "__main__":
    main()
