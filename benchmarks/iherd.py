"""iHerd's repeatability, the simulations of its paper, and its speed."""

import argparse
import warnings
from functools import partial

import anndata as ad
import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import spearmanr

import genewire as gw
from benchmarks import iherd_simulations as simulate
from benchmarks.harness import best_time, measure, reference_data, show

STUDIES = {
    "liver": ("wgcna_mouse_liver", "sex"),
    "Pickrell": ("pickrell_bulk", "sex"),
    "Kang": ("kang_ifnb", "condition"),
    "Buettner": ("buettner_mesc_cellcycle", "phase"),
}
RANKERS = (
    "iherd",
    "degree_difference",
    "clustering_difference",
    "pagerank_difference",
    "contrastive_difference",
    "node2vec2rank",
    "edge_difference",
)


def real_networks(n_genes=435):
    """Yield a name and two groups' networks of the most variable genes, at powers 1 and 6."""
    for study, (file, groupby) in STUDIES.items():
        adata = ad.read_h5ad(reference_data() / f"{file}.h5ad")
        values = adata.X.toarray() if sparse.issparse(adata.X) else adata.X
        if study != "liver":
            depth = values.sum(axis=1, keepdims=True)
            values = np.log1p(values / depth * np.median(depth))
        values = values[:, np.isfinite(values).all(axis=0) & ((values != 0).mean(axis=0) > 0.1)]
        values = values[:, np.argsort(-values.var(axis=0))[:n_genes]].astype(float)
        groups = adata.obs[groupby].to_numpy()
        for power in 1, 6:
            parts = (values[groups == group] for group in np.unique(groups)[:2])
            yield (
                f"{study}, power {power}",
                *(simulate.absolute_correlation(p, power) for p in parts),
            )


def ranked(before, after, tool="iherd", *, nodes=None, directed=False, **options):
    """Return a tool's ranking, in the order of the rows."""
    adata = gw.from_networks({"a": before, "b": after}, nodes=nodes, directed=directed)
    getattr(gw.tl, tool)(adata, **options)
    return gw.get.ranking(adata, tool).loc[adata.var_names].reset_index(drop=True)


def worst_rank(ranking, gene):
    """Return a gene's rank, with ties counted against it."""
    return np.count_nonzero(ranking["score"] >= ranking["score"][gene])


def ensemble(before, after):
    """Return the number of runs that a pair takes, and their seconds."""
    adata = gw.from_networks({"a": before, "b": after})
    seconds, _ = best_time(partial(gw.tl.iherd, adata), 1)
    return {"runs": gw.get.table(adata, "iherd", name="runs")["n_runs"].item(), "seconds": seconds}


def repeatability(_, rng):
    rows = []
    for name, a, b in real_networks():
        score, order = ranked(a, b)["score"], rng.permutation(len(a))
        shuffled = ranked(*(w[np.ix_(order, order)] for w in (a, b)), nodes=order)["score"]
        seeds = [score, *(ranked(a, b, rng=seed)["score"] for seed in range(1, 5))]
        pairs = spearmanr(np.transpose(seeds))[0][np.triu_indices(len(seeds), 1)]
        rows.append(
            {
                "networks": name,
                "identical": ranked(a, a)["score"].max(),
                "shuffled": np.abs(shuffled - score.to_numpy()[order]).max(),
                "two seeds": np.median(pairs),
                "lowest": pairs.min(),
                "renamed": spearmanr(score, ranked(a, b, nodes=order)["score"])[0],
                **ensemble(a, b),
            }
        )
    show("Largest distance or difference, and Spearman's correlation", rows)


def moved(n, rng):
    rows = []
    for kind in simulate.MODULAR:
        row = {"networks": kind, "joint": 0, "joint=False": 0}
        for _ in range(n or 20):
            a, b, gene = simulate.moved_gene(kind, rng)
            for column, joint in ("joint", True), ("joint=False", False):
                ranking = ranked(a, b, joint=joint)
                row[column] += (
                    worst_rank(ranking, gene) <= 3 and ranking.divergence[gene] == "early"
                )
        rows.append(row)
    show(f"The moved gene is in the top 3 and early, of {n or 20}", rows)


def regrouped(n, rng):
    rows = []
    for change in simulate.REGROUPINGS:
        row = {"change": change, "correlation": 0, "power 6": 0}
        for kind in ["correlation", "power 6"] * (n or 20):
            a, b, before, after = simulate.regrouped(change, kind, rng, rng.integers(6, 13))
            row[kind] += calls_are_right(ranked(a, b), before, after)
        rows.append(row)
    show(f"At least 10 genes are early, and none that kept most of its module, of {n or 20}", rows)


def calls_are_right(ranking, before, after):
    """Tell whether 10 genes are early, and each has left at least half of its module behind."""
    together = before[:, None] == before
    kept = (together & (after[:, None] == after)).sum(axis=1) / together.sum(axis=1)
    early = ranking["divergence"] == "early"
    return early.sum() >= 10 and (kept[early] <= 0.5).all()


def own_clusters(weights):
    adata = gw.from_networks({"a": weights, "b": weights})
    gw.tl.iherd(adata)
    return adata.var["iherd_level2_a"].cat.codes.to_numpy(int)


def networkx_clusters(weights):
    clusters = np.empty(len(weights), int)
    for k, genes in enumerate(nx.community.louvain_communities(nx.Graph(weights), seed=0)):
        clusters[list(genes)] = k
    return clusters


def early_late(n, rng, cluster=own_clusters):
    rows = []
    for name, weights, _ in real_networks():
        clusters, correct = cluster(weights), []
        for _ in range(n or 200):
            gene, *changed = simulate.early_and_late(weights, clusters, rng)
            early, late = (ranked(weights, network)["score"][gene] for network in changed)
            correct.append(early > late)
        rows.append({"network": name, "clusters": clusters.max() + 1, "correct": np.mean(correct)})
    show(f"The early change is the larger, share of {n or 200}", rows)


def regulators(n, rng):
    files = {k: reference_data() / f"tf_neph2012_{k}.tsv.gz" for k in ("GM12865", "K562")}
    with warnings.catch_warnings(action="ignore"):  # a few TFs are in one cell line only
        adata = gw.read_networks(files, directed=True, join="inner")
    lines, ranks = [gw.get.network(adata, line).to_numpy() for line in files], []
    for case in range(n or 100):
        edges, other = lines if case % 2 else lines[::-1]
        tf, changed = simulate.swapped_regulator(edges, other, rng)
        pair = sparse.csr_array(edges), sparse.csr_array(changed)
        ranks.append({tool: worst_rank(ranked(*pair, tool, directed=True), tf) for tool in RANKERS})
    recall = pd.DataFrame({f"at {k}": (pd.DataFrame(ranks) <= k).mean() for k in (1, 3, 5, 10)})
    recall = recall.sort_values(list(recall), ascending=False).rename_axis("ranker")
    show(f"Recall of the changed TF among {adata.n_vars}, {len(ranks)} cases", recall.reset_index())


def dense_pair(n):
    """Return two dense networks with 10 modules, made in place to spare memory."""
    rng, networks = np.random.default_rng(0), {}
    for group in "ab":
        values = rng.normal(size=(10, 100))[np.arange(n) % 10] + rng.normal(size=(n, 100))
        values /= np.linalg.norm(values, axis=1, keepdims=True)
        weights = values @ values.T.copy()
        networks[group] = np.abs(weights, out=weights)
    return gw.from_networks(networks)


def prepare_speed(n):
    small, adata = dense_pair(100), dense_pair(n)
    gw.tl.iherd(small)
    gw.tl.node2vec2rank(small)
    tools, repeats = (gw.tl.iherd, gw.tl.node2vec2rank), 5 if n <= 1000 else 1
    return lambda: [best_time(partial(tool, adata), repeats)[0] for tool in tools]


def speed(n, _):
    rows = []
    for size in [n] if n else [435, 2500, 10000]:
        _, peak, (seconds, other) = measure(prepare_speed, size)
        rows.append({"genes": size, "seconds": seconds, "x node2vec2rank": seconds / other})
        rows[-1] |= {"ns per edge": 1e9 * seconds / (size * (size - 1)), "peak GB": peak}
    show("tl.iherd on two dense networks", rows)


PARTS = {
    "repeatability": repeatability,
    "moved": moved,
    "regrouped": regrouped,
    "early-late": early_late,
    "early-late-networkx": partial(early_late, cluster=networkx_clusters),
    "regulators": regulators,
    "speed": speed,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("-n", type=int, help="the number of cases, or of genes for speed")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for part in args.parts:
        PARTS[part](args.n, np.random.default_rng(args.seed))


if __name__ == "__main__":
    main()
