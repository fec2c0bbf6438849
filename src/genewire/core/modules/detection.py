"""From topological overlap to modules: cut the tree, then trim, reassign, merge and test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genewire.core.errors import warn
from genewire.core.modules.chance import beats_chance
from genewire.core.modules.eigengenes import Eigengenes
from genewire.core.modules.tree_cut import average_linkage, by_size, dynamic_cut
from genewire.core.network import Network

_CORE_KME = 0.5
_REASSIGN_RATIO = 1e-6


@dataclass(frozen=True)
class Settings:
    """The arguments of `tl.modules`, and whether the network tells positive r from negative."""

    min_size: int
    deep_split: int
    cut_height: float
    pam: bool
    min_kme: float
    merge_height: float
    signed: bool


def detect(
    overlap: np.ndarray, correlations: Sequence[Network], sizes: Sequence[int], settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Return each gene's module (0 for none) and the tree.

    `correlations` and `sizes` describe the groups. With none, the tree cut is the last step.
    """
    tree = average_linkage(overlap)
    labels = dynamic_cut(
        tree,
        overlap,
        min_size=settings.min_size,
        deep_split=settings.deep_split,
        cut_height=settings.cut_height,
        pam=settings.pam,
    )
    return refine(labels, correlations, sizes, settings), tree


def refine(
    labels: np.ndarray, correlations: Sequence[Network], sizes: Sequence[int], settings: Settings
) -> np.ndarray:
    """Trim, reassign, merge and test the branches of a tree cut, by their eigengenes."""
    if correlations and labels.any():
        kme = Eigengenes.of(correlations, labels).kme
        kme = kme if settings.signed else np.abs(kme)
        labels = _trim(labels, kme.min(axis=0), settings)
        labels = _drop_small(_reassign(labels, kme, sizes), settings.min_size)
        labels = _merge(by_size(labels), correlations, settings.merge_height)
        labels = _drop_chance(labels, correlations, sizes)
    return labels


def own_column(table: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Pick from a genes x modules table each gene's own module, or NaN if it has none."""
    return np.column_stack([np.full(len(labels), np.nan), table])[np.arange(len(labels)), labels]


def connectivity(overlap: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return each gene's summed overlap with the rest of its module."""
    members = labels[:, None] == np.arange(1, labels.max() + 1)
    return own_column(overlap @ members.astype(overlap.dtype), labels)


def _trim(labels: np.ndarray, kme: np.ndarray, settings: Settings) -> np.ndarray:
    own = own_column(kme, labels)
    has_core = np.bincount(labels, own > _CORE_KME) >= settings.min_size / 3
    return _drop_small(labels * (has_core[labels] & (own >= settings.min_kme)), settings.min_size)


def _drop_small(labels: np.ndarray, min_size: int) -> np.ndarray:
    return labels * (np.bincount(labels)[labels] >= min_size)


def _reassign(labels: np.ndarray, kme: np.ndarray, sizes: Sequence[int]) -> np.ndarray:
    """Move a gene whose correlation with another eigengene is far more significant."""
    from scipy.special import log_ndtr

    alive = np.isin(np.arange(1, kme.shape[2] + 1), labels)
    best = np.where(alive, kme.min(axis=0), -np.inf).argmax(axis=1) + 1
    moves = labels > 0
    for table, size in zip(kme, sizes, strict=True):
        z = np.arctanh(table * (1 - 1e-12)) * np.sqrt(size - 3)
        gain = log_ndtr(-own_column(z, best)) - log_ndtr(-own_column(z, labels))
        moves &= gain < np.log(_REASSIGN_RATIO)
    return np.where(moves, best, labels)


def _merge(labels: np.ndarray, correlations: Sequence[Network], height: float) -> np.ndarray:
    from scipy.cluster.hierarchy import fcluster

    while labels.max() > 1 and height > 0:
        tree = average_linkage(Eigengenes.of(correlations, labels).similarity())
        merged = fcluster(tree, height, "distance")
        if merged.max() == labels.max():
            break
        labels = by_size(np.r_[0, merged][labels])
    return labels


def _drop_chance(
    labels: np.ndarray, correlations: Sequence[Network], sizes: Sequence[int]
) -> np.ndarray:
    """Keep the modules for which every group has evidence of its own."""
    loose = {
        at + 1
        for kme, size in zip(Eigengenes.of(correlations, labels).kme, sizes, strict=True)
        for at in range(labels.max())
        if not beats_chance(kme[labels == at + 1, at], size, len(labels))
    }
    if loose:
        warn(
            f"{len(loose):,} of {labels.max():,} modules are no tighter than chance allows among "
            f"{len(labels):,} genes in {' and '.join(map(str, sizes))} observations. "
            "Their genes are left unassigned."
        )
    return by_size(labels * ~np.isin(labels, list(loose)))
