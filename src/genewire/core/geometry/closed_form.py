"""The embeddings that need only eigenvectors. Stress minimisation starts from them."""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import eigsh

from genewire.core.geometry.space import Points, from_ball, from_sphere, unit
from genewire.core.spectral import fix_signs

_HYDRA_ALPHA = 1.1


def classical_mds(distances: np.ndarray, dim: int) -> Points:
    """Embed in flat space (Gower 1966)."""
    products = -0.5 * distances**2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    lengths, vectors = _top_axes(products, dim)
    return Points(vectors * lengths, 0.0)


def wilson(distances: np.ndarray, dim: int, curvature: float) -> Points:
    """Embed on a sphere (Wilson et al. 2014)."""
    lengths, vectors = _top_axes(np.cos(curvature**0.5 * distances), dim + 1)
    return from_sphere(vectors * lengths, curvature)


def wilson_curvature(distances: np.ndarray) -> float:
    """Return the curvature at which the points' inner products are nearest to semidefinite."""
    from scipy.optimize import minimize_scalar

    def defect(radius: float) -> float:
        products = radius**2 * np.cos(distances / radius)
        return abs(np.linalg.eigvalsh(products)[0])

    radii = np.geomspace(1 / np.pi, 3, 15) * distances.max()
    best = int(np.argmin([defect(radius) for radius in radii]))
    around = radii[np.clip([best - 1, best + 1], 0, len(radii) - 1)]
    return minimize_scalar(defect, bounds=around, options={"xatol": 1e-5 * radii[0]}).x ** -2


def hydra(distances: np.ndarray, dim: int, curvature: float) -> Points:
    """Embed in hyperbolic space (Keller-Ressel and Nargang 2020). `curvature` is negative."""
    products = np.cosh((-curvature) ** 0.5 * distances)
    time = np.abs(_top_axes(products, 1)[1])
    lengths, vectors = _top_axes(-products, dim)
    directions = unit(vectors if dim == 2 else vectors * lengths)
    radii = np.sqrt((_HYDRA_ALPHA * time - time.min()) / (_HYDRA_ALPHA * time + time.min()))
    return from_ball(directions * radii, curvature)


def _top_axes(matrix: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the roots of the `k` largest eigenvalues, or 0, and their eigenvectors."""
    n = len(matrix)
    if n <= max(300, 10 * k):
        values, vectors = linalg.eigh(matrix, driver="evd")
    else:  # the matrix is indefinite, which rules out core.spectral
        values, vectors = eigsh(matrix, k, which="LA", v0=np.random.default_rng(0).random(n))
    top = np.argsort(values)[::-1][:k]
    return np.sqrt(np.maximum(values[top], 0)), fix_signs(vectors[:, top])
