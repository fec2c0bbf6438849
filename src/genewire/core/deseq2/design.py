"""Summed counts, and the design matrix and contrasts that test them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError, preview
from genewire.core.expression import Expression, are_counts
from genewire.core.groups import Groups


def sum_counts(expression: Expression, units: np.ndarray) -> np.ndarray | None:
    """Sum the rows of each unit. Return None if a value is not a count."""
    totals = np.zeros((units.max() + 1, expression.shape[1]))
    for rows, block in expression.blocks():
        if not are_counts(block.data if sparse.issparse(block) else block):
            return None
        n = block.shape[0]
        members = sparse.csr_array((np.ones(n), (units[rows], np.arange(n))), (len(totals), n))
        sums = members @ block
        totals += sums.toarray() if sparse.issparse(sums) else sums
    return totals.astype(np.int64)


def unlinked(groups: Groups, samples: Groups) -> list[str]:
    """Return the groups that a term for each sample would cut off from the others.

    Of three or more groups, each needs 2 samples that are in another too, and a chain of such
    samples to all the rest. If no sample is in two groups, nothing is paired or cut off.
    """
    used = (groups.codes >= 0) & (samples.codes >= 0)
    present = np.zeros((len(samples.labels), len(groups.labels)), int)
    present[samples.codes[used], groups.codes[used]] = 1
    shared = present[present.sum(axis=1) > 1]
    if len(groups.labels) < 3 or not len(shared):
        return []
    part = connected_components(sparse.csr_array(shared).T @ sparse.csr_array(shared))[1]
    apart = (shared.sum(axis=0) < 2) | (part != np.bincount(part).argmax())
    return [label for label, cut in zip(groups.labels, apart, strict=True) if cut]


def design_matrix(
    groups: np.ndarray, labels: Sequence[str], nuisance: dict[str, np.ndarray]
) -> np.ndarray:
    """Return an intercept, the nuisance terms that add anything, and each later group's effect."""
    columns = [np.ones(len(groups))]

    def extends(column: np.ndarray) -> bool:
        known = np.column_stack(columns)
        return np.abs(column - known @ np.linalg.lstsq(known, column)[0]).max() > 1e-8

    for values in nuisance.values():
        if values.dtype.kind in "iuf":
            terms = ((values - values.mean()) / (values.std() or 1))[None]
        else:
            terms = pd.get_dummies(values, dtype=float).to_numpy().T[1:]
        for term in terms:
            if extends(term):
                columns.append(term)
    for at in range(1, len(labels)):
        if not extends(effect := (groups == at) * 1.0):
            raise InputError(
                f"The effect of {labels[at]!r} cannot be told apart from {preview(nuisance)}. "
                "Drop the covariate that follows the groups, or choose other groups=."
            )
        columns.append(effect)
    if len(columns) >= len(groups):
        raise InputError(
            f"{len(groups)} samples leave no replicates for a design of {len(columns)} terms. "
            "Drop a covariate, or pass paired=False."
        )
    return np.column_stack(columns)


def contrast(comparison: Comparison, n_groups: int, n_terms: int) -> np.ndarray:
    """Weigh `design_matrix`'s terms: the test group minus the mean of the reference groups."""
    reference, test = comparison.sides(np.eye(n_groups))
    return np.r_[np.zeros(n_terms - n_groups + 1), (test - reference)[1:]]
