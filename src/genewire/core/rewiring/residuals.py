"""The second pass over the data: from counts to each unit's cross-products of residuals."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import linalg, sparse

from genewire.core.expression import Expression
from genewire.core.memory import require_square
from genewire.core.parallel import parallel_map, slices, thread_map
from genewire.core.rewiring.aberrant import shrinkage
from genewire.core.rewiring.layout import FEW_ROWS, Layout
from genewire.core.rewiring.moments import Moments, RowMoments, SummedMoments
from genewire.core.rewiring.preparation import Job, Preparation
from genewire.core.tiles import gram

# Rows are gathered up to this many non-zero values before they are sorted by piece.
_GATHERED_VALUES = 2**24
_ENTRIES_PER_JOB = 2**22


def require_room(layout: Layout, n_genes: int) -> None:
    """Stop, before any data is read, if the products would not fit in memory."""
    if not keeps_rows(layout, n_genes):
        n_units = len(layout.design.observed)
        require_square(n_genes, 4 * n_units + 40, f"Testing {n_units} samples")


def keeps_rows(layout: Layout, n_genes: int) -> bool:
    """Tell whether the rows are so few that they are held, thinned once, instead of summed."""
    return len(layout.groups) <= max(FEW_ROWS, n_genes // 4)


def shrink_aberrant(
    expression: Expression, layout: Layout, preparation: Preparation, seed: int
) -> Layout:
    """Read all rows at once, and plan to draw in those that lie far from their group."""
    job = _one_job(expression, layout, seed)._replace(weights=np.ones(expression.shape[0]))
    terms, values = preparation.apply(job, np.random.default_rng(job.seed))
    return replace(layout, shrinkage=shrinkage(terms, values, layout.groups, layout.weights))


def collect_moments(
    expression: Expression, layout: Layout, preparation: Preparation, seed: int, n_jobs: int | None
) -> Moments:
    """Thin, normalise and residualise the rows, and sum their products by unit."""
    if keeps_rows(layout, preparation.n_tested):
        job = _one_job(expression, layout, seed)
        return _row_moments(*preparation.apply(job, np.random.default_rng(job.seed)), layout)
    n, n_units = preparation.n_tested, len(layout.design.observed)
    products = np.zeros((n_units, n, n), np.float32)
    terms: dict[int, np.ndarray] = {}
    crosses: dict[int, np.ndarray] = {}
    jobs = _jobs(expression, layout, preparation.detected, seed)
    sums = parallel_map(_sums, jobs, preparation, n_jobs=n_jobs, label="Reading cells")
    for row, term_products, cross_products, value_products in sums:
        piece = layout.pieces[row]
        terms[piece] = terms.get(piece, 0) + term_products
        crosses[piece] = crosses.get(piece, 0) + cross_products
        products[layout.design.units[row]] += value_products
    order = range(len(terms))
    stacked = np.array([terms[p] for p in order]), np.array([crosses[p] for p in order])
    return _summed_moments(*stacked, products, layout, preparation.thinnings)


def _job(rows: np.ndarray, block: sparse.csr_array, layout: Layout, seed: int) -> Job:
    weights = layout.weights[rows] * layout.shrinkage[rows] ** 2
    known = layout.groups[rows], layout.levels[rows], weights, layout.covariates[rows]
    return Job(rows, block, *known, (seed, int(rows[0])))


def _one_job(expression: Expression, layout: Layout, seed: int) -> Job:
    everything = np.arange(expression.shape[0])
    return _job(everything, sparse.csr_array(expression.to_numpy()), layout, seed)


def _jobs(expression: Expression, layout: Layout, detected: float, seed: int) -> Iterator[Job]:
    """Yield runs of rows from one piece each, long enough for BLAS to be efficient."""
    n_rows, n_columns = expression.shape
    for span in slices(n_rows, math.ceil(_GATHERED_VALUES / detected)):
        blocks = [sparse.csr_array(block) for _, block in expression.take(span).blocks()]
        gathered = sparse.vstack(blocks, format="csr")
        del blocks
        order = np.argsort(layout.pieces[span], kind="stable")
        for members in np.split(order, np.flatnonzero(np.diff(layout.pieces[span][order])) + 1):
            for run in slices(len(members), max(512, _ENTRIES_PER_JOB // n_columns)):
                yield _job(span.start + members[run], gathered[members[run]], layout, seed)
        del gathered


def _sums(job: Job, preparation: Preparation) -> tuple[int, np.ndarray, np.ndarray, np.ndarray]:
    """Average over thinned copies. Each is fitted apart, to lose as much as unthinned rows do."""
    rng, n = np.random.default_rng(job.seed), preparation.thinnings
    terms, crosses, copies = [], [], []
    for own, values in (preparation.apply(job, rng) for _ in range(n)):
        terms.append(own.T @ own / n)
        crosses.append(own.T @ values / n)
        copies.append(np.multiply(values, n**-0.5, dtype=np.float32))
    return job.rows[0], linalg.block_diag(*terms), np.vstack(crosses), gram(np.vstack(copies).T)


def _solve(term_products: np.ndarray, cross_products: np.ndarray) -> tuple[np.ndarray, int]:
    """Return least-squares coefficients, and how many terms are independent."""
    coefficients, _, rank, _ = np.linalg.lstsq(term_products, cross_products, rcond=1e-10)
    return coefficients, int(rank)


def _row_moments(terms: np.ndarray, values: np.ndarray, layout: Layout) -> Moments:
    sizes, ranks = (values**2).sum(axis=0), []
    for fit in range(layout.fits.max() + 1):
        own = layout.fits == fit
        coefficients, rank = _solve(terms[own].T @ terms[own], terms[own].T @ values[own])
        values[own] -= terms[own] @ coefficients
        ranks.append(rank)
    return RowMoments(values, sizes, layout, np.array(ranks))


def _summed_moments(
    terms: np.ndarray, crosses: np.ndarray, products: np.ndarray, layout: Layout, thinnings: int
) -> Moments:
    """Regress the terms out of products that are already summed, which saves a pass.

    With coefficients B, the residuals' product is `Z'Z - B'M - M'B`, for `M = X'Z - X'X B / 2`.
    """
    first = np.unique(layout.pieces, return_index=True)[1]
    fits, units = layout.fits[first], layout.design.units[first]
    solved = [
        _solve(terms[fits == f].sum(0), crosses[fits == f].sum(0)) for f in range(fits.max() + 1)
    ]
    coefficients = np.array([found for found, _ in solved])[fits]
    halves = crosses - terms @ coefficients / 2
    sizes = np.einsum("uii->i", products, dtype=np.float64)

    def subtract(unit: int) -> None:
        b, m = (np.vstack(part[units == unit]) for part in (coefficients, halves))
        products[unit] -= np.vstack([b, m]).T.astype(np.float32) @ np.vstack([m, b]).astype(
            np.float32
        )

    thread_map(subtract, range(len(products)))
    return SummedMoments(
        products, sizes, layout, np.array([rank / thinnings for _, rank in solved])
    )
