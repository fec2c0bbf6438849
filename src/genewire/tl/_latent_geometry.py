"""Find the space of constant curvature that fits a network, or a distance matrix."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from genewire import store
from genewire.core.errors import (
    InputError,
    as_list,
    check_between,
    check_choice,
    check_integer,
    warn,
)
from genewire.core.geometry import closed_form, embedding, graphs, latent
from genewire.core.geometry.embedding import MIN_NODES, Embedding
from genewire.core.geometry.space import GEOMETRIES
from genewire.core.geometry.springs import equilibrium
from genewire.core.geometry.verdict import best_fit
from genewire.core.network import Network, is_symmetric
from genewire.core.seeds import draw_seed
from genewire.r import hydra, version
from genewire.tl._springs import add_springs, flag_constant, load_graphs, sorted_nodes

_HYPERBOLIC_BACKENDS: dict[str, embedding.HyperbolicFit] = {
    "native": embedding.fit_hyperbolic,
    "r": hydra.fit_hyperbolic,
}
_MIN_LANDMARKS = 50
_MAX_DIM = 30


def latent_geometry(
    adata: store.Container,
    *,
    network: str = "network",
    dims: int | Sequence[int] = (2, 3, 5),
    dissimilarity: Literal["paths", "hops", "literal"] = "paths",
    curvature: float | None = None,
    n_rewired: int = 3,
    n_neighbors: int | None = None,
    n_landmarks: int | None = None,
    backend: Literal["native", "r"] = "native",
    n_jobs: int | None = None,
    rng: int | np.random.Generator = 0,
    key_added: str = "latent_geometry",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Tell whether a network is flat, spherical or hyperbolic (Lecca et al. 2023).

    The largest component is modelled as in `tl.springs` and embedded in all three geometries,
    each optimised for stress, curvature included. A near-tie goes to Euclidean. Random graphs
    are hyperbolic too, so read the result beside the rewired baseline.

    Parameters
    ----------
    adata
        An object with a network set, or with a graph in `.obsp`.
    network
        The key of a network set, whose groups are each embedded alone, or of `.obsp`.
    dims
        The dimensions to try, cut to what the network allows. Keep 2 among them: the surface of
        a ball also fits flat space of three dimensions.
    dissimilarity
        "paths": shortest paths over edges of length `1 / (1 + stiffness)`. "hops": over edges of
        length 1. "literal": the paper's `1 / (1 + stiffness)` for all pairs, which is nearly
        constant and makes any graph look hyperbolic.
    curvature
        Fix the size of both curved spaces' curvature, instead of optimising it.
    n_rewired
        The number of degree-preserving random copies in the baseline. 0 leaves it out.
    n_neighbors
        Keep only each node's strongest edges. The default keeps all, unless most pairs are
        joined, as in a co-expression network: then 10, or a third of the nodes if that is fewer.
        Such a network needs 18 nodes.
    n_landmarks
        Fit only the distances to this many random nodes. The default is all pairs up to 3,000
        nodes, and 500 landmarks beyond. Stress is then estimated on other pairs.
    backend
        What fits the hyperbolic embedding. "r" is R's hydraPlus, one fit at a time.
    n_jobs
        The number of fits that run at once. The default is all cores.
    rng
        The seed.
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    `get.table` gives `group`, `geometry`, `dim`, `stress`, `relative_stress`, `curvature`, `best`
    (one row in each group) and the baseline's `rewired_relative_stress` and `rewired_sd`. The
    table "networks" counts what was left out, and "edges" lists the springs, which are also stored
    as a network set. Coordinates go to `.varm`, as `hyperbolic_2` and so on, and the best as
    `coordinates`. `embedded`, `vibrational_centrality` and the hyperbolic `radius` in the largest
    dimension go to `.var`. A graph of cells writes to `.obsm` and `.obs`.
    """
    wanted = sorted({_check_dim("dims", dim) for dim in as_list(dims) or [None]})
    check_choice("dissimilarity", dissimilarity, latent.DISSIMILARITIES)
    check_choice("backend", backend, _HYPERBOLIC_BACKENDS)
    curvature, n_landmarks = _check_curvature(curvature), _check_landmarks(n_landmarks)
    n_rewired = check_integer("n_rewired", n_rewired, 0)
    n_neighbors = None if n_neighbors is None else check_integer("n_neighbors", n_neighbors)
    seed = draw_seed(rng)
    data = store.destination(adata, mod, key_added, copy=copy)
    networks = load_graphs(data, network)
    nodes = sorted_nodes(networks)
    parts = {
        group: _largest_component(graphs.thinned(graph, n_neighbors, group), group)
        for group, graph in networks.networks.items()
    }
    fewest = min(len(members) for _, members, _ in parts.values())
    used = sorted({min(dim, fewest - 2) for dim in wanted})
    if backend == "r":
        hydra.require_dim(used[0])
        version("hydra")  # a missing back end stops the call before the other fits
        n_jobs = 1  # an R session that is calling us can be reached only from its own thread
    settings = latent.Settings(used, dissimilarity, curvature, seed, _HYPERBOLIC_BACKENDS[backend])

    params: dict[str, Any] = {"network": network, "dims": used, "dissimilarity": dissimilarity}
    params |= {"curvature": curvature, "n_rewired": n_rewired, "n_neighbors": n_neighbors}
    params |= {"n_landmarks": n_landmarks, "backend": backend, "rng": seed}
    result = store.Result("tl.latent_geometry", networks.nodes, params, networks.axis)
    tables, summaries = [], []
    for group, (weights, members, counts) in parts.items():
        springs = equilibrium(weights, seed).rescaled()
        fits = latent.embed_springs(springs, settings, n_landmarks, n_jobs)
        baseline = latent.rewired_stress(weights, settings, n_rewired, n_jobs)
        best = fits[best_fit(settings.spaces, [fit.relative_stress for fit in fits])]
        add_springs(result, group, springs, nodes[members], radius=fits[-1].points.radii)
        result.columns[group]["embedded"] = result.nodes.isin(nodes[members])
        result.arrays[group] = {
            name: pd.DataFrame(values, nodes[members]).reindex(result.nodes).to_numpy(copy=True)
            for name, values in _arrays(fits, best).items()
        }
        tables.append(_stress_table(group, fits, best, baseline))
        summaries.append({"group": group, "geometry": best.geometry, "dim": best.dim, **counts})
    flag_constant(result, networks)
    stress = pd.concat(tables, ignore_index=True)
    result.tables = {"stress": stress, "networks": pd.DataFrame(summaries), **result.tables}
    return store.save(data, key_added, result, copy=copy)


def embed_distances(
    distances: Any,
    *,
    geometry: Literal["euclidean", "spherical", "hyperbolic"] = "hyperbolic",
    dim: int = 2,
    curvature: float | None = None,
    optimize: bool = True,
    n_landmarks: int | None = None,
    backend: Literal["native", "r"] = "native",
    rng: int | np.random.Generator = 0,
) -> Embedding:
    """Embed a distance matrix in one space, at a fixed curvature or at the best one.

    Parameters
    ----------
    distances
        A symmetric array or frame with a zero diagonal.
    geometry
        The kind of space.
    dim
        Its dimension.
    curvature
        The size of its curvature; `geometry` gives the sign. The default optimises it.
    optimize
        False stops before stress is minimised, with classical scaling, the method of Wilson et
        al. 2014, or hydra (Keller-Ressel and Nargang 2020). The curvature then defaults to
        Wilson's rule on the sphere, and to 1 for hydra.
    n_landmarks, backend, rng
        As in `tl.latent_geometry`.

    Returns
    -------
    An `Embedding` with `coordinates` in the rows' order, `stress`, `relative_stress`, the signed
    `curvature`, and `distances()`.

    Examples
    --------
    >>> star = [[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, 2], [1, 2, 2, 0]]
    >>> fit = embed_distances(star, curvature=1)
    >>> fit.curvature, fit.coordinates.shape
    (-1.0, (4, 2))
    """
    check_choice("geometry", geometry, GEOMETRIES)
    check_choice("optimize", optimize, (False, True))
    check_choice("backend", backend, _HYPERBOLIC_BACKENDS)
    dim, seed = _check_dim("dim", dim), draw_seed(rng)
    if geometry == "hyperbolic" and isinstance(curvature, Real):
        curvature = abs(curvature)  # hydra says 1 where geometers say -1
    curvature, n_landmarks = _check_curvature(curvature), _check_landmarks(n_landmarks)
    if geometry == "euclidean" and curvature is not None:
        raise InputError("Euclidean space has no curvature. Drop curvature=.")
    if backend == "r":
        if geometry != "hyperbolic":
            raise InputError(f"R's hydra is hyperbolic only; got {geometry!r}. Drop backend=.")
        hydra.require_dim(dim)
    values = _check_distances(distances, dim)
    # Sorting by a property of the rows keeps their given order from mattering.
    moments = [np.einsum("ij,ij->i", values, values), values.sum(axis=1)]
    order = np.lexsort(np.array(moments, np.float32))
    order = np.random.default_rng(seed).permutation(order)
    matrix = embedding.read_rows(values.__getitem__, order, n_landmarks if optimize else len(order))
    if not optimize:
        start = hydra.hydra if backend == "r" else closed_form.hydra
        return embedding.embed_closed_form(matrix, geometry, dim, curvature, start)
    return embedding.embed(matrix, geometry, dim, curvature, seed, _HYPERBOLIC_BACKENDS[backend])


def _largest_component(
    network: Network, group: str
) -> tuple[sparse.csr_array, np.ndarray, dict[str, int]]:
    weights = graphs.spring_graph(network, group)
    members, *others = graphs.components(weights)
    if len(members) < MIN_NODES:
        raise InputError(
            f"An embedding needs at least {MIN_NODES} connected nodes, but the largest component "
            f"of {group!r} has {len(members)}. Use a denser network."
        )
    left_out = len(network) - len(members)
    if left_out:
        warn(f"{left_out:,} nodes of {group!r} lie outside its largest component: not embedded.")
    weights = weights[members][:, members]
    counts = {"embedded": len(members), "edges": weights.nnz // 2}
    return weights, members, counts | {"left_out": left_out, "other_components": len(others)}


def _arrays(fits: list[Embedding], best: Embedding) -> dict[str, np.ndarray]:
    arrays = {f"{fit.geometry}_{fit.dim}": fit.coordinates for fit in fits}
    # Near the edge of the Poincare ball, coordinates no longer tell radii apart.
    radii = [fit.points.radii for fit in fits if fit.geometry == "hyperbolic"]
    return {"coordinates": best.coordinates, **arrays, "radii": np.column_stack(radii)}


def _stress_table(
    group: str, fits: list[Embedding], best: Embedding, baseline: np.ndarray
) -> pd.DataFrame:
    fields = ("geometry", "dim", "stress", "relative_stress", "curvature")
    table = pd.DataFrame({"group": group} | {f: [getattr(fit, f) for fit in fits] for f in fields})
    copies = pd.DataFrame(baseline)
    return table.assign(
        best=[fit is best for fit in fits],
        rewired_relative_stress=copies.mean(),
        rewired_sd=copies.std(),
    )


def _check_dim(name: str, dim: Any) -> int:
    return int(check_between(name, check_integer(name, dim), 1, _MAX_DIM))


def _check_curvature(curvature: Any) -> float | None:
    if curvature is None:
        return None
    return check_between("curvature, a size without its sign,", curvature, 1e-30, 1e30)


def _check_landmarks(count: Any) -> int | None:
    return None if count is None else check_integer("n_landmarks", count, _MIN_LANDMARKS)


def _check_distances(distances: Any, dim: int) -> np.ndarray:
    values = np.asarray(distances)
    if values.dtype.kind not in "iuf" or values.ndim != 2 or len(values) != values.shape[1]:
        raise InputError(
            "distances must be a dense, square matrix of numbers; "
            f"got shape {values.shape} of type {values.dtype}."
        )
    values = values.astype(np.float64, copy=False)
    if len(values) <= dim:
        raise InputError(f"dim={dim} needs at least {dim + 1} points; got {len(values)}.")
    if not np.isfinite(values).all() or values.min() < 0 or not values.any():
        raise InputError(
            "distances must be finite, not negative and not all zero. "
            "For a disconnected graph, embed one component."
        )
    if values.diagonal().max() > 1e-6 * values.max() or not is_symmetric(values):
        raise InputError(
            "distances must be symmetric, with a zero diagonal. Are they similarities?"
        )
    return values
