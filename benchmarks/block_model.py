"""Reproduce Fig. 2 of Mandros et al. 2024: recall of the community that changed."""

import argparse
from itertools import product
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import genewire as gw
from benchmarks.harness import show

REGIMES = ("degree_naive", "random")
RANKERS = {
    "Borda": (gw.tl.node2vec2rank, {}),
    "d = 1": (gw.tl.node2vec2rank, {"dims": 1, "metrics": "euclidean"}),
    "Degree": (gw.tl.degree_difference, {}),
    "Edges": (gw.tl.edge_difference, {}),
}


def recall(adata, ranker, options):
    """The changed nodes' share of as many top places. Tied nodes share the last places."""
    ranker(adata, key_added="ranking", **options)
    scores = gw.get.ranking(adata, "ranking")["score"]
    changed = adata.var["changed"][scores.index]
    return changed.groupby(scores).transform("mean").head(changed.sum()).mean()


def simulate(regime, n_nodes, pairs, seed):
    rng = np.random.default_rng(seed)
    models = (gw.datasets.block_model(n_nodes, regime=regime, rng=rng) for _ in range(pairs))
    return pd.DataFrame(
        {name: recall(adata, *ranker) for name, ranker in RANKERS.items()} for adata in models
    )


def draw(results, sizes, path):
    figure, axes = plt.subplots(
        2, len(sizes), figsize=(3.2 * len(sizes), 5), sharey=True, layout="constrained"
    )
    for ax, ((regime, n_nodes), recalls) in zip(axes.flat, results.items(), strict=True):
        ax.violinplot(recalls.to_numpy(), showmeans=True, showextrema=False)
        ax.set_xticks(range(1, len(RANKERS) + 1), RANKERS)
        ax.set_title(f"{regime}, {n_nodes} nodes")
    figure.supylabel("Recall")
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=120)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[100, 500])
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    results = {
        case: simulate(*case, args.pairs, args.seed) for case in product(REGIMES, args.nodes)
    }
    rows = [
        {"regime": regime, "nodes": n_nodes, **recalls.mean(), "largest s.e.": recalls.sem().max()}
        for (regime, n_nodes), recalls in results.items()
    ]
    show(f"Mean recall over {args.pairs} pairs of graphs with 6 communities", rows)
    draw(results, args.nodes, Path(__file__).parent / "results" / "block_model.png")


if __name__ == "__main__":
    main()
