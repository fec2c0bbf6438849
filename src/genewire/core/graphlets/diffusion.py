"""Heat diffusion of node scores along any operator."""

import numpy as np
from scipy.special import ive

from genewire.core.graphlets.components import NONE
from genewire.core.graphlets.operators import Operator

_DIGITS = 12


def diffuse(operator: Operator, scores: np.ndarray, alpha: float) -> np.ndarray:
    """Return `exp(-alpha L) scores`. Nodes that the operator leaves out keep their score.

    The exponential is a Chebyshev series, which needs 15 products for a normalised L and an
    alpha of 1, and grows only with the root of alpha.
    """
    diffused = scores.astype(np.float64)
    moving = operator.component != NONE
    if not alpha or not diffused[moving].any():
        return diffused
    laplacian = operator.laplacian()
    radius = laplacian.bound / 2
    weights = ive(np.arange(20 + 9 * np.sqrt(alpha * radius)), alpha * radius)

    before = diffused[laplacian.positions, None]
    now = before - laplacian.dot(before) / radius
    total = weights[0] * before + 2 * weights[1] * now
    for weight in weights[weights > 1e-16][2:]:
        before, now = now, 2 * (now - laplacian.dot(now) / radius) - before
        total += 2 * weight * now

    # Nodes that are wired alike must tie, and rounding noise must not be ranked.
    unit = 10 ** (np.floor(np.log10(np.abs(diffused[moving]).max())) - _DIGITS)
    diffused[laplacian.positions] = np.round(total[:, 0] / unit) * unit + 0.0
    return diffused
