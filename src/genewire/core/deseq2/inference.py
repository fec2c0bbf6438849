"""PyDESeq2's fits of single genes, done for many genes at once."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from pydeseq2 import utils
from pydeseq2.dds import DeseqDataSet
from pydeseq2.default_inference import DefaultInference
from scipy.optimize.elementwise import find_root
from scipy.special import digamma, gammaln, ndtr

from genewire.core.parallel import slices, thread_map

_RIDGE = 1e-6
_MAX_STEPS = 250
_MAX_COEFFICIENT = 30
# The slope of the log likelihood that PyDESeq2's optimiser takes for zero.
_FLAT = 1e-5


class Model(DeseqDataSet):
    """PyDESeq2's model, which by itself fails if no gene varies more than Poisson counts do."""

    def fit_size_factors(self, *_: Any, **__: Any) -> None:
        """Normalise by the factors that are already in `.obs`."""
        self.layers["normed_counts"] = self.X / self.obs["size_factors"].to_numpy()[:, None]
        self.var["_normed_means"] = self.layers["normed_counts"].mean(axis=0)

    def fit_MAP_dispersions(self) -> None:
        """Without a trend to shrink towards, keep each gene's own estimate, as DESeq2 advises."""
        super().fit_MAP_dispersions()
        own = self.var["genewise_dispersions"]
        if not (own >= 100 * self.min_disp).any():
            self.var["dispersions"] = own
            message = "No gene varies more than by sampling. Are the samples true replicates?"
            warnings.warn(message, stacklevel=2)


class BatchedInference(DefaultInference):
    """The same estimators as PyDESeq2's own. Arrays are samples x genes, as it expects."""

    def lin_reg_mu(
        self, counts: np.ndarray, size_factors: np.ndarray, design_matrix: np.ndarray, min_mu: float
    ) -> np.ndarray:
        """Fit the means by least squares."""
        sizes = size_factors[:, None]
        fitted = design_matrix @ np.linalg.lstsq(design_matrix, counts / sizes)[0]
        return np.maximum(sizes * fitted, min_mu)

    def irls(
        self,
        counts: np.ndarray,
        size_factors: np.ndarray,
        design_matrix: np.ndarray,
        disp: np.ndarray,
        min_mu: float,
        beta_tol: float,
    ) -> tuple[np.ndarray, ...]:
        """Return the coefficients, means, leverages and convergence of each gene's model."""
        shared = size_factors, design_matrix, min_mu, beta_tol
        beta, mu, leverage, converged = _in_batches(
            lambda y, alpha: _fit_means(y, alpha, *shared), design_matrix, counts.T, disp
        )
        return beta, mu.T, leverage.T, converged

    def alpha_mle(
        self,
        counts: np.ndarray,
        design_matrix: np.ndarray,
        mu: np.ndarray,
        alpha_hat: np.ndarray,
        min_disp: float,
        max_disp: float,
        prior_disp_var: float | None = None,
        cr_reg: bool = True,
        prior_reg: bool = False,
    ) -> tuple[np.ndarray, ...]:
        """Return the dispersions of greatest Cox-Reid adjusted likelihood, and convergence."""
        precision = 1 / prior_disp_var if prior_reg and prior_disp_var else 0.0
        bounds = np.log([min_disp, max_disp])
        fit = partial(_fit_dispersions, design=design_matrix, bounds=bounds, precision=precision)
        return _in_batches(fit, design_matrix, counts.T, mu.T, alpha_hat)

    def wald_test(
        self,
        design_matrix: np.ndarray,
        disp: np.ndarray,
        lfc: np.ndarray,
        mu: np.ndarray,
        ridge_factor: np.ndarray,
        contrast: np.ndarray,
        **_: Any,
    ) -> tuple[np.ndarray, ...]:
        """Return two-sided p-values against no change, the statistics and standard errors."""

        def errors(means: np.ndarray, alpha: np.ndarray) -> tuple[np.ndarray]:
            weights = means / (1 + means * alpha[:, None])
            information = _information(design_matrix, np.nan_to_num(weights))
            solved = np.linalg.solve(information + ridge_factor, contrast)
            return (np.sqrt(((solved @ design_matrix.T) ** 2 * weights).sum(axis=1)),)

        (error,) = _in_batches(errors, design_matrix, mu.T, disp)
        statistic = lfc @ contrast / error
        return 2 * ndtr(-np.abs(statistic)), statistic, error


def _in_batches(fit: Callable[..., tuple], design: np.ndarray, *by_gene: np.ndarray) -> tuple:
    def run(genes: slice) -> tuple:
        with np.errstate(all="ignore"):
            return fit(*(np.array(values[genes], np.float64, order="C") for values in by_gene))

    found = thread_map(run, slices(len(by_gene[0]), int(np.clip(2**21 // design.size, 1, 2048))))
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def _information(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (design.T * weights[:, None, :]) @ design


def _leverage(design: np.ndarray, weights: np.ndarray, ridge: float) -> np.ndarray:
    inverse = np.linalg.inv(_information(design, weights) + ridge * np.eye(design.shape[1]))
    return weights * np.einsum("gnp,np->gn", design @ inverse, design)


def _fit_means(
    counts: np.ndarray,
    alpha: np.ndarray,
    sizes: np.ndarray,
    design: np.ndarray,
    min_mu: float,
    tolerance: float,
) -> tuple[np.ndarray, ...]:
    """Reweight least squares until the deviance settles. PyDESeq2 takes the genes that diverge."""
    beta = np.log(counts / sizes + 0.1) @ np.linalg.pinv(design).T
    shape, ridge = 1 / alpha[:, None], _RIDGE * np.eye(design.shape[1])
    constant = gammaln(counts + shape) - gammaln(counts + 1) - gammaln(shape)
    mu = np.maximum(sizes * np.exp(beta @ design.T), min_mu)
    deviance, converged = np.full(len(counts), np.inf), np.zeros(len(counts), bool)
    active = np.arange(len(counts))
    for _ in range(_MAX_STEPS):
        y, means, k = counts[active], mu[active], shape[active]
        weights = means / (1 + means / k)
        pull = (weights * (np.log(means / sizes) + y / means - 1)) @ design
        step = np.linalg.solve(_information(design, weights) + ridge, pull[..., None])[..., 0]
        means = np.maximum(sizes * np.exp(step @ design.T), min_mu)
        terms = constant[active] - k * np.log1p(means / k) + y * np.log(means / (means + k))
        new, bounded = -2 * terms.sum(axis=1), np.abs(step).max(axis=1) <= _MAX_COEFFICIENT
        converged[active] = bounded & (np.abs(new - deviance[active]) <= tolerance * (new + 0.1))
        beta[active], deviance[active], mu[active[bounded]] = step, new, means[bounded]
        if not len(active := active[bounded & ~converged[active]]):
            break
    leverage = _leverage(design, mu / (1 + mu / shape), _RIDGE)
    for gene in np.flatnonzero(~converged):
        found = utils.irls_solver(counts[gene], sizes, design, alpha[gene], min_mu, tolerance)
        beta[gene], _, leverage[gene], converged[gene] = found
    return beta, sizes * np.exp(beta @ design.T), leverage, converged


def _fit_dispersions(
    counts: np.ndarray,
    mu: np.ndarray,
    guess: np.ndarray,
    design: np.ndarray,
    bounds: np.ndarray,
    precision: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Walk downhill from the guess until the slope turns, then find where it is zero."""
    centre = np.log(guess)

    def slope(log_alpha: np.ndarray, genes: np.ndarray) -> np.ndarray:
        y, means, k = counts[genes], mu[genes], np.exp(-log_alpha)[:, None]
        weights = means / (1 + means / k)
        fit = k * (digamma(y + k) - digamma(k) - np.log1p(means / k) + (means - y) / (means + k))
        adjustment = _leverage(design, weights, 0) * weights / (2 * k)
        return (fit - adjustment).sum(axis=1) + precision * (log_alpha - centre[genes])

    near = np.clip(centre, *bounds)
    first = slope(near, np.arange(len(near)))
    far, turned = near.copy(), np.zeros(len(near), bool)
    active, stride = np.flatnonzero(np.abs(first) > _FLAT), 0.5
    while len(active):
        near[active] = far[active]
        far[active] = np.clip(far[active] - stride * np.sign(first[active]), *bounds)
        ahead = slope(far[active], active) * np.sign(first[active])
        turned[active] = ahead < 0
        active = active[(ahead > _FLAT) & (far[active] > bounds[0]) & (far[active] < bounds[1])]
        stride = min(2 * stride, 2)
    if len(genes := np.flatnonzero(turned)):
        bracket = tuple(np.sort([near[genes], far[genes]], axis=0))
        root = find_root(slope, bracket, args=(genes,), tolerances={"xatol": 1e-5, "fatol": 1e-6})
        far[genes] = np.where(root.success, root.x, far[genes])
        turned[genes] = ~root.success
    return np.exp(far), ~turned
