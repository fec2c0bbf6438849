"""Get the counts back from single cells that were normalised for depth.

Each row is then its counts times one factor, under a logarithm or not, and its smallest value
stands for a count of 1.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from genewire.core.errors import InputError
from genewire.core.expression import Expression, floor_share

# The natural log of each base that is tried. 0 is no logarithm.
_LOG_BASES = 1.0, np.log(2), np.log(10), 0.0
# Small multiples tell, as rounding blurs the large ones. By chance, a fifth are this near a count.
_SMALL, _NEAR, _SHARE = 10, 0.02, 0.95
# Log intensities have no floor and little skew. Single cells keep one or the other when rescaled.
_AT_FLOOR, _SKEW = 0.1, 1.0


def recover_counts(expression: Expression) -> Expression | None:
    """Return the same choice of rows and columns as counts, or None if there are none behind it."""
    first = sparse.csr_array(next(expression.blocks())[1][:1000])
    if not np.isfinite(first.data).all() or first.data.min(initial=0) < 0:
        return None
    for log_base in _LOG_BASES:
        telling = _telling(_multiples(first, log_base).data)
        if len(telling) >= 100 and _are_whole(telling):
            return replace(expression, decode=partial(_counts, log_base=log_base))
    return None


def has_dropouts(expression: Expression) -> bool:
    """Tell from the first rows whether values are like those of single cells, however scaled."""
    first = expression.take(slice(1000)).to_numpy()
    centred = first - first.mean(axis=0)
    skews = (centred**3).mean(axis=0) / np.maximum(centred.std(axis=0) ** 3, 1e-300)
    return bool(floor_share(first) > _AT_FLOOR or np.median(skews) > _SKEW)


def _counts(block: Any, log_base: float) -> sparse.csr_array:
    counts = _multiples(block, log_base)
    if not _are_whole(_telling(counts.data)) or not np.isfinite(counts.data).all():
        raise InputError(
            "The first rows are normalised counts, but those of later rows cannot be recovered: "
            "they were treated in another way, or too few genes are left. Use the raw counts."
        )
    counts.data = np.rint(counts.data)
    return counts


def _multiples(block: Any, log_base: float) -> sparse.csr_array:
    """Undo the logarithm, and divide each row by its smallest value."""
    block = sparse.csr_array(block, dtype=np.float64, copy=True)
    block.eliminate_zeros()
    filled = np.diff(block.indptr) > 0
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.expm1(log_base * block.data) if log_base else block.data
        units = np.minimum.reduceat(values, block.indptr[:-1][filled])
        block.data = values / np.repeat(units, np.diff(block.indptr)[filled])
    return block


def _telling(multiples: np.ndarray) -> np.ndarray:
    return multiples[(multiples != 1) & (multiples < _SMALL)]


def _are_whole(multiples: np.ndarray) -> bool:
    whole = (np.abs(multiples - np.rint(multiples)) < _NEAR * multiples) & (multiples > 1.5)
    return bool(whole.sum() >= _SHARE * len(multiples))
