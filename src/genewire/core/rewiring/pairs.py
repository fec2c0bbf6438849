"""Changed gene pairs: each gene's partners and direction, and a test of every pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.core.rewiring.influence import PRIOR_UNITS, Edges, Influence
from genewire.core.significance.pvalues import adjust

N_PARTNERS = 10
# Pooled over all pairs, this many permutations resolve any adjusted p-value down to 0.01.
_PERMUTATIONS = 100
# Only the tail of the squared t statistics is counted, in bins of even width on a log scale.
_TAIL, _BINS_PER_LOG, _BINS = 9.0, 200, 3000
# Correlations in single precision that differ by less than this are equal.
_ROUNDING = 1e-4
_MIN_LISTED, _MAX_LISTED, _LISTED_PADJ = 100, 100_000, 0.1

PAIR = np.dtype([("gene", "i4"), ("partner", "i4"), ("before", "f4"), ("after", "f4"), ("t", "f4")])


class GenePairs(NamedTuple):
    """What one gene's edges show."""

    direction: str
    partners: np.ndarray
    tail: np.ndarray
    null_counts: np.ndarray


def describe(
    gene: int, edges: Edges, influence: Influence, unevenness: np.ndarray | float
) -> GenePairs:
    """Find a gene's most changed partners, and count the tails for its pairs with later genes."""
    before, after = influence.side_means @ edges.products
    changes = influence.contrasts[0] @ edges.scores / influence.moments.inflation
    changes[np.abs(after - before) < _ROUNDING] = 0
    room = edges.total + PRIOR_UNITS * edges.prior
    freedom = len(edges.scores) - 1 + PRIOR_UNITS
    squares = freedom * changes**2 / (room - changes**2) / unevenness**2
    squares /= influence.understatement

    def pairs(others: np.ndarray) -> np.ndarray:
        found = np.empty(len(others), PAIR)
        found["gene"], found["partner"] = gene, others
        found["before"], found["after"] = before[others], after[others]
        found["t"] = np.copysign(np.sqrt(squares[others]), changes[others])
        return found

    top = np.argpartition(-squares, min(N_PARTNERS, len(squares) - 1))[:N_PARTNERS]
    top = top[np.lexsort((top, -squares[top]))]
    top = top[squares[top] > 0]
    later = slice(gene + 1, None)
    null = influence.contrasts[1 : _PERMUTATIONS + 1] @ (
        edges.scores[:, later] / room[later] ** 0.5
    )
    null *= null
    null = null[null > _TAIL / (_TAIL + freedom)]
    return GenePairs(
        _direction(before, after, squares, squares[top[-1]] / 2) if len(top) else "none",
        pairs(top),
        pairs(gene + 1 + np.flatnonzero(squares[later] > _TAIL)),
        np.bincount(_bin(freedom * null / (1 - null)), minlength=_BINS).astype(np.int32),
    )


def _direction(before: np.ndarray, after: np.ndarray, squares: np.ndarray, cut: float) -> str:
    """Let each changed edge vote, from -1 if it weakened to 1 if it grew. A flip of sign is 0."""
    weights = squares - min(cut, _TAIL)
    changed = weights > 0
    before, after = before[changed], after[changed]
    vote = np.average(np.clip((after + before) / (after - before), -1, 1), weights=weights[changed])
    return "gained" if vote > 0.4 else "lost" if vote < -0.4 else "switched"


def _bin(squares: np.ndarray) -> np.ndarray:
    return np.clip(_BINS_PER_LOG * np.log(squares / _TAIL), 0, _BINS - 1).astype(int)


def changed_pairs(
    genes: Sequence[GenePairs], n_pairs: int, n_permutations: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the most changed pairs, their p-values, and those adjusted for all `n_pairs`."""
    tail = np.concatenate([gene.tail for gene in genes])
    tail = tail[np.argsort(-np.abs(tail["t"]), kind="stable")]
    beyond = np.sum([gene.null_counts for gene in genes], axis=0, dtype=int)[::-1].cumsum()[::-1]
    n_null = n_pairs * min(n_permutations, _PERMUTATIONS)
    pvalues = (1 + beyond[_bin(tail["t"] ** 2)]) / (1 + n_null)
    adjusted = adjust(pvalues, n_pairs)
    listed = slice(np.clip((adjusted < _LISTED_PADJ).sum(), _MIN_LISTED, _MAX_LISTED))
    return tail[listed], pvalues[listed], adjusted[listed]
