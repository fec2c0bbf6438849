"""Test gene sets against the permutations that scored the genes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from genewire.core.significance.pvalues import standardise, tail_share

# One gene, however strong, must not carry a set.
_CAP = 4.0


def permutation_test(
    scores: np.ndarray, null: np.ndarray, members: Sequence[np.ndarray]
) -> dict[str, Any]:
    """Ask whether each set's genes score higher than they do when the labels are permuted.

    Whole permutations keep the correlation between genes, which preranked tests ignore. A set's
    genes are measured against the mean and spread of all genes in the same split (Efron and
    Tibshirani 2007), so a set does not stand out by holding its share of many changed genes.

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
    "score", a z-score against the set's own permutations; "pval", from the null z-scores of all
    sets together; and "leading", the members that beat 95% of the null scores, best first.
    """
    table = np.column_stack([scores, null]).astype(np.float64)
    evidence = np.minimum(-np.log10(tail_share(table, null)), _CAP)
    evidence -= evidence.mean(axis=0)
    evidence /= np.maximum(evidence.std(axis=0), 1e-12)
    sizes = np.array([len(genes) for genes in members])
    averages = sparse.csr_array(
        (np.repeat(1 / sizes, sizes), np.concatenate(members), np.cumsum([0, *sizes])),
        shape=(len(members), len(scores)),
    )
    z = standardise((averages @ evidence).T)
    cut = np.quantile(null, 0.95)
    ordered = (genes[np.argsort(-scores[genes], kind="stable")] for genes in members)
    leading = [genes[scores[genes] > cut] for genes in ordered]
    return {"score": z[0], "pval": tail_share(z[0], z[1:]), "leading": leading}
