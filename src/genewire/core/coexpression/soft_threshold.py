"""Choose the power at which a network's degrees look scale-free."""

from collections.abc import Sequence

import numba
import numpy as np
import pandas as pd

from genewire.core.coexpression.correlation import Correlation
from genewire.core.network import Link
from genewire.core.parallel import thread_map
from genewire.core.tiles import Tile, upper_tiles

POWERS = (*range(1, 11), *range(12, 21, 2))
_BINS = 10


def scan(correlation: Correlation, kind: str, powers: Sequence[int] = POWERS) -> pd.DataFrame:
    """Return the scale-free fit and the connectivity at each of the rising, whole `powers`."""
    degrees = _connectivity(correlation, kind, np.array(powers))[:, ~correlation.constant]
    fits = np.array([scale_free_fit(row) for row in degrees])
    return pd.DataFrame(
        {
            "power": powers,
            "r_squared": fits[:, 0],
            "slope": fits[:, 1],
            "truncated_r_squared": fits[:, 2],
            "mean_connectivity": degrees.mean(axis=1),
            "median_connectivity": np.median(degrees, axis=1),
            "max_connectivity": degrees.max(axis=1),
        }
    )


def scale_free_fit(degrees: np.ndarray) -> tuple[float, float, float]:
    """Regress log share on log degree, in WGCNA's ten equal bins.

    Return R squared, the slope, and the adjusted R squared of a truncated power law.
    """
    if np.ptp(degrees) <= 1e-6 * degrees.max():
        return 0.0, 0.0, 0.0
    edges = np.linspace(degrees.min(), degrees.max(), _BINS + 1)
    bins = np.searchsorted(edges[1:-1], degrees)
    counts = np.bincount(bins, minlength=_BINS)
    means = np.bincount(bins, degrees, _BINS) / np.maximum(counts, 1)
    x = np.log10(np.where(means > 0, means, (edges[:-1] + edges[1:]) / 2))
    y = np.log10(counts / len(degrees) + 1e-9)
    (var_x, covariance), (_, var_y) = np.cov(x, y)
    if var_y <= 1e-20:
        return 0.0, 0.0, 0.0
    terms = np.column_stack([np.ones(_BINS), x, 10 ** (x - x.max())])
    residuals = y - terms @ np.linalg.lstsq(terms, y)[0]
    truncated = 1 - residuals @ residuals / (_BINS - 3) / var_y
    return covariance**2 / (var_x * var_y), covariance / var_x, truncated


def common_power(scans: Sequence[pd.DataFrame], min_fit: float) -> int | None:
    """Return the lowest power that fits in every group, with a falling slope."""
    fits = np.all([(s["r_squared"] > min_fit) & (s["slope"] < 0) for s in scans], axis=0)
    return int(scans[0]["power"][fits.argmax()]) if fits.any() else None


def fallback_power(kind: str, n_observations: int) -> int:
    """Return the power that WGCNA's authors advise for this sample size when none fits."""
    power = 9 - int(np.searchsorted([20, 31, 41], n_observations, side="right"))
    return 2 * power if kind == "signed" else power


def _connectivity(correlation: Correlation, kind: str, powers: np.ndarray) -> np.ndarray:
    network, constant = correlation

    def tile_sums(tile: Tile) -> tuple[np.ndarray, np.ndarray]:
        rows, cols = tile
        base = Link(kind).apply(np.array(network.block(rows, cols, np.float32), order="C"))
        base[constant[rows]] = base[:, constant[cols]] = 0
        return _power_sums(np.triu(base, 1) if rows == cols else base, powers)

    degrees = np.zeros((len(powers), len(network)))
    tiles = upper_tiles(len(network))
    for (rows, cols), (by_row, by_col) in zip(tiles, thread_map(tile_sums, tiles), strict=True):
        degrees[:, rows] += by_row
        degrees[:, cols] += by_col
    return degrees


@numba.njit(cache=True, nogil=True, fastmath=True)
def _power_sums(base: np.ndarray, powers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    by_row = np.zeros((len(powers), base.shape[0]), np.float32)
    by_col = np.zeros((len(powers), base.shape[1]), np.float32)
    raised = np.empty(base.shape[1], np.float32)
    zero, least = np.float32(0), np.float32(1e-30)
    for i in range(base.shape[0]):
        row = base[i]
        raised[:] = 1
        reached = 0
        for at in range(len(powers)):
            for _ in range(powers[at] - reached):
                for j in range(len(row)):
                    value = raised[j] * row[j]
                    raised[j] = value if value > least else zero
            reached = powers[at]
            total, sums = zero, by_col[at]
            for j in range(len(row)):
                total += raised[j]
                sums[j] += raised[j]
            by_row[at, i] = total
    return by_row, by_col
