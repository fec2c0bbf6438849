"""Each unit's cross-products of residuals: all that a permutation needs to know."""

from abc import ABC, abstractmethod

import numpy as np

from genewire.core.parallel import thread_map
from genewire.core.rewiring.layout import Layout
from genewire.core.tiles import gram


class Moments(ABC):
    """Weighted products of residuals, scaled so that each gene has variance 1 in each group.

    Attributes
    ----------
    design
        The exchangeable units.
    mass
        Each unit's summed weight, less the share that the regression took.
    precision
        Each unit's effective number of rows.
    pooling
        Weights that turn the units' products into one correlation, by precision and not by side.
    squares
        Units x genes, the diagonal of the products.
    varies
        Whether each gene has residual variance in every group. If not, its products are zero.
    inflation
        How much more the observed split varies than the others, since only its sides were fitted.
    """

    def __init__(self, squares: np.ndarray, sizes: np.ndarray, layout: Layout, ranks: np.ndarray):
        self.design = layout.design
        units = layout.design.units
        groups = layout.groups[np.unique(units, return_index=True)[1]]
        left = np.maximum(1 - ranks / np.bincount(layout.fits), 1e-3)[layout.fits]
        self.mass = np.bincount(units, layout.weights * left)
        self.precision = self.mass**2 / np.bincount(units, layout.weights**2 * left)
        self.pooling = (self.precision / self.mass / self.precision.sum()).astype(np.float32)
        members = np.eye(groups.max() + 1)[groups].T
        variances = members @ squares / (members @ self.mass)[:, None]
        self.varies = (variances > 1e-5 * sizes / self.mass.sum()).all(axis=0)
        scales = 1 / np.sqrt(np.where(self.varies, variances, np.inf))
        self._scales = scales[groups].astype(np.float32)
        self.squares = (squares * self._scales**2).astype(np.float32)
        rows = np.bincount(layout.groups)
        by_group = np.array_equal(layout.fits, layout.groups)
        lost = ranks if by_group else 0 if layout.fits.any() else 1
        self.inflation = float(np.sqrt((1 / (rows - lost)).sum() / (1 / rows).sum()))

    @abstractmethod
    def products(self, gene: int) -> np.ndarray:
        """Return units x genes: one gene's products with every gene."""

    @abstractmethod
    def total(self, units: np.ndarray) -> np.ndarray:
        """Return genes x genes: the products summed over a Boolean choice of units."""

    @abstractmethod
    def pooled_dot(self, vectors: np.ndarray) -> np.ndarray:
        """Multiply the correlation matrix of all units with `vectors`."""


class SummedMoments(Moments):
    """Products held as units x genes x genes. Their size does not grow with the rows."""

    def __init__(self, products: np.ndarray, sizes: np.ndarray, layout: Layout, ranks: np.ndarray):
        super().__init__(np.einsum("uii->ui", products).astype(float), sizes, layout, ranks)

        def rescale(unit: int) -> None:
            products[unit] *= self._scales[unit]
            products[unit] *= self._scales[unit][:, None]

        thread_map(rescale, range(len(products)))
        self._products = products
        self._pooled = np.tensordot(self.pooling, products, 1)

    def products(self, gene: int) -> np.ndarray:
        return self._products[:, gene]

    def total(self, units: np.ndarray) -> np.ndarray:
        return np.tensordot(units.astype(np.float32), self._products, 1)

    def pooled_dot(self, vectors: np.ndarray) -> np.ndarray:
        return self._pooled @ vectors


class RowMoments(Moments):
    """Products formed on demand from a few rows. Their size does not grow with genes squared."""

    def __init__(self, residuals: np.ndarray, sizes: np.ndarray, layout: Layout, ranks: np.ndarray):
        units = layout.design.units
        members = np.eye(units.max() + 1, dtype=np.float32)[units].T
        super().__init__(members @ residuals**2, sizes, layout, ranks)
        order = np.argsort(units, kind="stable")
        self._rows = (residuals * self._scales[units])[order].astype(np.float32)
        self._members = members[:, order]

    def products(self, gene: int) -> np.ndarray:
        if len(self._members) == len(self._rows):
            return self._rows[:, [gene]] * self._rows
        return (self._members * self._rows[:, gene]) @ self._rows

    def total(self, units: np.ndarray) -> np.ndarray:
        return gram(self._rows[units @ self._members > 0].T)

    def pooled_dot(self, vectors: np.ndarray) -> np.ndarray:
        return self._rows.T @ ((self.pooling @ self._members)[:, None] * (self._rows @ vectors))
