"""Three ways to choose which edges go first. An edge is the number `i * n + j`, with `i < j`."""

import numpy as np

from genewire.core.errors import InputError, TooLargeError
from genewire.core.laplacian import resistances
from genewire.core.skeleton.greedy import greedy_removals, grounded_inverse

MAX_GENES = {"greedy": 2000, "sampling": 5000, "threshold": 5000}


def removal_order(
    weights: np.ndarray, sparsifier: str, rng: np.random.Generator, n_keep: int = 0
) -> tuple[np.ndarray, int]:
    """Return every edge, first removed first, and the fewest that may be kept.

    The greedy order is followed down to `n_keep` edges, or to a spanning forest.
    """
    if sparsifier == "greedy":
        return _greedy_order(weights, n_keep)
    edges = np.flatnonzero(np.triu(weights))
    keys = weights.ravel()[edges]
    if sparsifier == "sampling":
        # Keeping the largest keys is drawing without replacement, in proportion to importance.
        keys = keys * edge_resistances(weights, edges) / rng.exponential(size=len(edges))
    return edges[np.argsort(keys, kind="stable")], 0


def kept_edges(
    weights: np.ndarray, sparsifier: str, rng: np.random.Generator, n_keep: int
) -> np.ndarray:
    """Return the edges left when `n_keep` remain, or as near to that as is allowed."""
    order, fewest = removal_order(weights, sparsifier, rng, n_keep)
    return order[max(len(order) - max(n_keep, fewest), 0) :]


def edge_resistances(weights: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return the effective resistance across each edge."""
    return resistances(grounded_inverse(weights)[0], *np.divmod(edges, len(weights)))


def require_size(name: str, n: int, sparsifier: str, limit: int, repeats: int) -> None:
    """Refuse a set of more than `limit` genes, with an estimate of what it would cost."""
    if n <= limit:
        return
    # The greedy order takes about n^4 / 2 operations, and the others one inversion at most.
    operations = repeats * (float(n) ** 4 / 2 if sparsifier == "greedy" else 3 * float(n) ** 3)
    raise TooLargeError(
        f"Gene set {name!r} has {n:,} genes, but the limit is {limit:,}. Its {repeats:,} "
        f"skeletons would take roughly {operations / 2e10 / 60:,.0f} minutes of one core, and "
        f"{56 * n**2 / 1e9:.2g} GB each. Pass max_size={limit} to leave such sets out, "
        "or split them."
    )


def _greedy_order(weights: np.ndarray, n_keep: int) -> tuple[np.ndarray, int]:
    try:
        removed = greedy_removals(weights, n_keep)
    except (FloatingPointError, np.linalg.LinAlgError):
        raise InputError(
            "Parts of this network are joined only by weights too small to compute resistances "
            "from. Use a lower power, or drop those edges with pp.transform(threshold=)."
        ) from None
    remaining = np.triu(weights).ravel()
    remaining[removed] = 0
    rest = np.flatnonzero(remaining)
    return np.concatenate([removed, rest]), len(rest)
