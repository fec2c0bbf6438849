"""Eigengenes and module membership, found from correlations so that no cell need be held."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.core.expression import Expression
from genewire.core.network import Network
from genewire.core.spectral import random_start, top_eigenpairs


class Eigengenes(NamedTuple):
    """In each group, the first principal component of each module's standardised genes.

    Attributes
    ----------
    loadings
        Groups x genes x modules, scaled so that an eigengene has variance 1.
    kme
        Groups x genes x modules: each gene's correlation with each eigengene.
    """

    loadings: np.ndarray
    kme: np.ndarray

    @classmethod
    def of(cls, correlations: Sequence[Network], labels: np.ndarray) -> "Eigengenes":
        """Find them for modules numbered from 1. They rise with their genes' mean."""
        loadings = np.zeros((len(correlations), len(labels), labels.max()))
        for at in range(labels.max()):
            genes = np.flatnonzero(labels == at + 1)
            found = np.array([_first_component(network.take(genes)) for network in correlations])
            found[found @ found[0] < 0] *= -1
            loadings[:, genes, at] = found if found.sum() >= 0 else -found
        kme = [network.dot(own) + own for network, own in zip(correlations, loadings, strict=True)]
        return cls(loadings, np.clip(kme, -1, 1))

    def weakest_kme(self, signed: bool) -> np.ndarray:
        """Return the kME in the group where it is lowest, by size unless `signed`."""
        weakest = (self.kme if signed else np.abs(self.kme)).argmin(axis=0)
        return np.take_along_axis(self.kme, weakest[None], axis=0)[0]

    def similarity(self) -> np.ndarray:
        """Return the correlations between eigengenes, each in the group where it is lowest."""
        return (self.loadings.transpose(0, 2, 1) @ self.kme).min(axis=0)


def _first_component(correlation: Network) -> np.ndarray:
    start = random_start(np.arange(len(correlation)), 4, np.float64)
    value, vector, _ = top_eigenpairs(lambda block: correlation.dot(block) + block, start, 1, 1e-9)
    return vector[:, 0] / np.sqrt(value[0])


def project(expression: Expression, loadings: np.ndarray) -> np.ndarray:
    """Return rows x modules scores, each column of length 1, in two passes over the rows.

    A row with missing values is scored by least squares on the genes that it has.
    """
    count, total, square, origin = np.zeros((4, expression.shape[1]))
    for _, block in expression.dense_blocks():
        origin = np.where(count > 0, origin, np.nan_to_num(np.fmax.reduce(block)))
        block -= origin  # keeps the sums from cancelling
        count += len(block) - np.isnan(block).sum(axis=0)
        total += np.nansum(block, axis=0)
        square += np.nansum(block**2, axis=0)
    mean = total / count
    weights = loadings / np.sqrt(square / count - mean**2)[:, None]
    scores = np.empty((expression.shape[0], loadings.shape[1]))
    for rows, block in expression.dense_blocks():
        seen = ~np.isnan(block)
        known = seen @ loadings**2
        sums = np.where(seen, block - (origin + mean), 0) @ weights
        scores[rows] = sums / np.where(known > 0, known, np.nan)
    scores -= np.nanmean(scores, axis=0)
    return scores / np.sqrt(np.nansum(scores**2, axis=0))
