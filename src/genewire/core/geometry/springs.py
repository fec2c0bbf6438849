"""A network as masses on springs (Estrada and Hatano 2010; Lecca et al. 2023)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg, splu

from genewire.core.geometry.graphs import components, edge_list, from_edges
from genewire.core.laplacian import laplacian, laplacian_pinv, resistances
from genewire.core.parallel import thread_map

EXACT_NODES = 10_000
PROBES = 512
_BATCH = 16
_ROUNDING = 1e-9


class Springs(NamedTuple):
    """Each edge's ends and stiffness, and each node's vibrational centrality."""

    first: np.ndarray
    second: np.ndarray
    stiffness: np.ndarray
    vibration: np.ndarray
    estimated: bool

    def rescaled(self) -> "Springs":
        """Return the same springs with the stiffest at 1."""
        return self._replace(stiffness=self.stiffness / (self.stiffness.max(initial=0) or 1))

    def matrix(self, values: np.ndarray | None = None) -> sparse.csr_array:
        """Return the stiffness, or other values of the edges, as a symmetric matrix."""
        values = self.stiffness if values is None else values
        return from_edges(self.first, self.second, values, len(self.vibration))


def equilibrium(
    weights: sparse.csr_array, seed: int, *, exact_nodes: int = EXACT_NODES, probes: int = PROBES
) -> Springs:
    """Return stiffness `1 - w R` and vibration `sqrt(diag(L+))`, component by component.

    Components of more than `exact_nodes` are estimated. A node without edges has no vibration.
    """
    first, second, _ = edge_list(weights)
    stiffness, vibration = np.zeros(len(first)), np.full(weights.shape[0], np.nan)
    edge_numbers = sparse.csr_array((np.arange(1, len(first) + 1), (first, second)), weights.shape)
    parts = components(weights)
    for nodes in parts:
        if len(nodes) == 1:
            break
        part = weights[nodes][:, nodes]
        found = _exact(part) if len(nodes) <= exact_nodes else _estimated(part, probes, seed)
        edges = edge_list(edge_numbers[nodes][:, nodes])[2] - 1
        stiffness[edges], vibration[nodes] = found[0], np.sqrt(found[1])
    stiffness[_bridges(first, second)] = 0  # exactly, or rescaling would magnify their rounding
    stiffness[stiffness < _ROUNDING] = 0
    return Springs(first, second, stiffness, vibration, len(parts[0]) > exact_nodes)


def under_forces(
    springs: Springs, forces: np.ndarray, masses: np.ndarray
) -> tuple[Springs, np.ndarray]:
    """Solve `F = -M B' diag(B dx) k` for the shortest least-squares `k`.

    `B` is the incidence matrix and `dx` the vibration, so `B dx` is each spring's extension.
    Also returns the force on each node that no stiffness can explain.
    """
    first, second, vibration = springs.first, springs.second, springs.vibration
    extension = vibration[first] - vibration[second]
    extension[np.abs(extension) < 1e-7 * vibration[first]] = 0
    # The normal equations are a Laplacian system with the squared extensions as weights.
    weights = springs.matrix(extension**2)
    potential, unexplained = np.zeros(len(forces)), forces.copy()
    for nodes in components(weights):
        if len(nodes) == 1:
            break
        light = 1 / masses[nodes]
        unexplained[nodes] = light * (light @ forces[nodes]) / (light @ light)
        solve = _solver(weights[nodes][:, nodes], 1e-12)
        potential[nodes] = solve(((unexplained - forces)[nodes] * light)[:, None])[:, 0]
    stiffness = extension * (potential[first] - potential[second])
    return springs._replace(stiffness=stiffness), unexplained


def _bridges(first: np.ndarray, second: np.ndarray) -> list[int]:
    import igraph

    return igraph.Graph(edges=np.column_stack([first, second])).bridges()


def _exact(weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    first, second, values = edge_list(weights)
    pinv = laplacian_pinv(weights)
    return 1 - values * resistances(pinv, first, second), pinv.diagonal().copy()


def _estimated(weights: sparse.csr_array, probes: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Split random edge flows into a cyclic part and a gradient (Spielman and Srivastava 2011).

    An edge's stiffness is its expected share in the cyclic part.
    """
    first, second, values = edge_list(weights)
    nodes = sparse.eye_array(weights.shape[0], format="csr")
    incidence = sparse.diags_array(np.sqrt(values)) @ (nodes[first] - nodes[second])
    solve = _solver(weights, 1e-5)

    def squares(batch: int) -> list[np.ndarray]:
        flows = np.random.default_rng([seed, batch]).choice([-1.0, 1.0], (len(values), _BATCH))
        potentials = solve(incidence.T @ flows)
        gradient = incidence @ potentials
        return [np.square(part).sum(axis=1) for part in (flows - gradient, gradient, potentials)]

    batches = thread_map(squares, range(probes // _BATCH))
    cyclic, gradient, variance = (np.sum(part, axis=0) for part in zip(*batches, strict=True))
    return cyclic / (cyclic + gradient), variance / probes


def _solver(weights: sparse.csr_array, tolerance: float) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function that multiplies balanced columns by a connected graph's `L+`.

    Well-mixed graphs suit conjugate gradients, and fill a factorisation. Meshes and trees are the
    other way round, so one trial decides.
    """
    matrix = laplacian(weights)
    jacobi = sparse.diags_array(1 / matrix.diagonal())
    trial = np.random.default_rng(0).standard_normal(matrix.shape[0])
    slow = cg(matrix, trial - trial.mean(), rtol=tolerance, maxiter=200, M=jacobi)[1]
    if slow:
        symmetric = {"permc_spec": "MMD_AT_PLUS_A", "options": {"SymmetricMode": True}}
        grounded = splu(matrix[1:, 1:].tocsc(), diag_pivot_thresh=0, **symmetric)

    def solve(columns: np.ndarray) -> np.ndarray:
        if slow:
            found = np.pad(grounded.solve(columns[1:]), ((1, 0), (0, 0)))
        else:
            columns = columns - columns.mean(axis=0)
            found = np.column_stack([cg(matrix, b, rtol=tolerance, M=jacobi)[0] for b in columns.T])
        return found - found.mean(axis=0)

    return solve
