"""The hyperbolic embeddings of the R package hydra."""

from typing import Any

import numpy as np

from genewire.core.errors import InputError
from genewire.core.geometry.fit import placed
from genewire.core.geometry.space import Points, from_ball
from genewire.core.memory import require_square
from genewire.r._call import call


def fit_hyperbolic(distances: np.ndarray, dim: int, curvature: float | None, seed: int) -> Points:
    """Run hydraPlus. It knows no landmarks, so nodes without a row are placed natively."""
    square = distances[:, : len(distances)]
    points = _fit("hydra_plus", square, dim, curvature, seed=seed % 2**31)
    if square.shape == distances.shape:
        return points
    return placed(distances, points, np.random.default_rng(seed))


def hydra(distances: np.ndarray, dim: int, curvature: float) -> Points:
    """Run hydra, without its equiangular adjustment."""
    return _fit("hydra_closed_form", distances, dim, curvature)


def require_dim(dim: int) -> None:
    """Refuse what hydra cannot embed in."""
    if dim < 2:
        raise InputError(f'hydra needs at least 2 dimensions; got {dim}. Use backend="native".')


def _fit(name: str, square: np.ndarray, dim: int, curvature: float | None, **more: Any) -> Points:
    require_square(len(square), 96, "hydra's embedding")
    size = None if curvature is None else -curvature
    found = call(name, distances=(square + square.T) / 2, dim=dim, curvature=size, **more)
    return from_ball(found["ball"], -found["curvature"].item())
