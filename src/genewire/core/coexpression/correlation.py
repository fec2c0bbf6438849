"""Correlation between genes: Pearson, Spearman and biweight midcorrelation."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.core.errors import InputError, preview
from genewire.core.expression import Expression
from genewire.core.groups import MIN_OBSERVATIONS
from genewire.core.memory import require_square
from genewire.core.network import DenseNetwork, FactoredNetwork, Link, Network
from genewire.core.tiles import dot_rows, fill_symmetric, gram

METHODS = ("pearson", "spearman", "bicor")

# A gene whose spread is below this share of its size differs only by rounding.
_ROUNDING = 1e-12


class Correlation(NamedTuple):
    """Correlations as a network with a zero diagonal, and the genes that do not vary."""

    network: Network
    constant: np.ndarray


def correlate(expression: Expression, genes: pd.Index, method: str) -> Correlation:
    """Correlate the columns, in whichever of the factored and dense forms is smaller."""
    n_rows, n_genes = expression.shape
    tall = n_rows > n_genes
    if tall and method == "pearson" and (streamed := _streamed_pearson(expression, genes)):
        return streamed
    values = expression.to_numpy()
    if (infinite := np.isinf(values).any(axis=0)).any():
        raise InputError(
            f"These genes have infinite values: {preview(genes[infinite])}. "
            "Take logarithms with log1p, or set those values to NaN."
        )
    if (incomplete := np.isnan(values).any(axis=0)).any():
        if method != "pearson":
            raise InputError(
                f"These genes have missing values: {preview(genes[incomplete])}. "
                'Leave them out with mask_var=, or use method="pearson".'
            )
        return _pairwise_pearson(values, genes)
    factor = unit_factor(values, method)
    network = FactoredNetwork(factor, genes, Link())
    return Correlation(DenseNetwork(network.to_numpy(), genes) if tall else network, ~factor.any(1))


def unit_factor(values: np.ndarray, method: str = "pearson") -> np.ndarray:
    """Turn complete samples x genes values into rows whose products are the correlations."""
    rows = np.array(values.T, np.float64, order="C")
    if method == "spearman":
        from scipy.stats import rankdata

        rows = rankdata(rows, axis=1)
    varies = np.ptp(rows, axis=1) > _ROUNDING * np.abs(rows).max(axis=1)
    rows = _biweighted(rows) if method == "bicor" else rows - rows.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=varies[:, None])


def _biweighted(rows: np.ndarray) -> np.ndarray:
    """Down-weight outliers. A gene with no spread round its median falls back on Pearson."""
    centred = rows - np.median(rows, axis=1, keepdims=True)
    spread = 9 * np.median(np.abs(centred), axis=1, keepdims=True)
    weights = np.maximum(1 - (centred / np.where(spread > 0, spread, np.inf)) ** 2, 0) ** 2
    return np.where(spread > 0, centred * weights, rows - rows.mean(axis=1, keepdims=True))


def _streamed_pearson(expression: Expression, genes: pd.Index) -> Correlation | None:
    """Sum cross-products over blocks of rows. Return None if a value is not finite."""
    n_rows, n_genes = expression.shape
    require_square(n_genes, 24, "A correlation matrix")
    products, sums, origin = np.zeros((n_genes, n_genes)), np.zeros(n_genes), None
    for _, block in expression.dense_blocks():
        if not np.isfinite(block).all():
            return None
        origin = block[0].copy() if origin is None else origin  # keeps the sums from cancelling
        block -= origin
        sums += block.sum(axis=0)
        products += gram(block.T)
    products -= np.outer(sums, sums) / n_rows
    spread = np.sqrt(np.maximum(products.diagonal(), 0))
    constant = spread <= _ROUNDING * np.abs(origin) * n_rows**0.5
    scale = 1 / np.where(constant, np.inf, spread)
    products *= np.outer(scale, scale)
    np.fill_diagonal(products, 0)
    return Correlation(DenseNetwork(Link().apply(products), genes), constant)


def _pairwise_pearson(values: np.ndarray, genes: pd.Index) -> Correlation:
    """Correlate each pair over the samples that both genes have; 0 if those are too few."""
    require_square(len(genes), 8, "Correlation with missing values")
    seen = np.ascontiguousarray(~np.isnan(values.T), np.float64)
    means = np.nansum(values, axis=0) / np.maximum(seen.sum(axis=1), 1)
    rows = unit_factor(np.where(np.isnan(values), means, values)) * seen
    squares = rows**2

    def block(a: slice, b: slice) -> np.ndarray:
        shared = np.maximum(dot_rows(seen[a], seen[b]), 1)
        sum_a, sum_b = rows[a] @ seen[b].T, seen[a] @ rows[b].T
        spread_a = squares[a] @ seen[b].T - sum_a**2 / shared
        spread_b = seen[a] @ squares[b].T - sum_b**2 / shared
        known = (np.minimum(spread_a, spread_b) > _ROUNDING) & (shared >= MIN_OBSERVATIONS)
        covariance = dot_rows(rows[a], rows[b]) - sum_a * sum_b / shared
        return Link().apply(covariance / np.sqrt(np.where(known, spread_a * spread_b, np.inf)))

    matrix = fill_symmetric(len(genes), block, np.float64)
    np.fill_diagonal(matrix, 0)
    unknown = ~rows.any(axis=1) | (seen.sum(axis=1) < MIN_OBSERVATIONS)
    return Correlation(DenseNetwork(matrix, genes), unknown)
