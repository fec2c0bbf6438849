"""Test gene sets against the permutations that scored the genes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse, special

from genewire.core.significance.pvalues import standardise, tail_share

# One gene, however strong, must not carry a set.
_CAP = 4.0


def permutation_test(
    scores: np.ndarray, null: np.ndarray, members: Sequence[np.ndarray]
) -> dict[str, Any]:
    """Ask whether each set's genes score higher than they do when the labels are permuted.

    Whole permutations keep the correlation between genes, which preranked tests ignore. A set must
    also beat random sets of its size, so it does not stand out by holding its share of many
    changed genes.

    Parameters
    ----------
    scores
        The observed score of each gene.
    null
        Genes x permutations, on the same scale.
    members
        Each set's positions among the genes.

    Returns
    -------
    "score", a z-score against the set's own permutations; "pval", the larger of that from all
    sets' null z-scores together and that from random sets; and "leading", the members that beat
    95% of the null scores, best first.
    """
    table = np.column_stack([scores, null]).astype(np.float64)
    evidence = np.minimum(-np.log10(tail_share(table, null)), _CAP)
    evidence -= evidence.mean(axis=0)
    sizes = np.array([len(genes) for genes in members])
    averages = sparse.csr_array(
        (np.repeat(1 / sizes, sizes), np.concatenate(members), np.cumsum([0, *sizes])),
        shape=(len(members), len(scores)),
    )
    means = (averages @ evidence).T
    z = standardise(means)
    pvalues = np.maximum(tail_share(z[0], z[1:]), _among_random(means[0], sizes, evidence[:, 0]))
    cut = np.quantile(null, 0.95)
    ordered = (genes[np.argsort(-scores[genes], kind="stable")] for genes in members)
    leading = [genes[scores[genes] > cut] for genes in ordered]
    return {"score": z[0], "pval": pvalues, "leading": leading}


def _among_random(means: np.ndarray, sizes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the chance that a random draw of the centred `values` has so high a mean.

    It is taken from the gamma distribution of the same variance and, as if drawn with
    replacement, the same skew.
    """
    variance = max(values.var(), 1e-12)
    shapes = 4 * sizes / max((values**3).mean() / variance**1.5, 0.1) ** 2
    errors = np.sqrt(variance / sizes * np.maximum(1 - sizes / len(values), 1e-6))
    return special.gammaincc(shapes, np.maximum(shapes + means / errors * np.sqrt(shapes), 0))
