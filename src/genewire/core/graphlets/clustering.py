"""Normalised spectral clustering (Ng et al. 2002), with many runs merged into one."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from genewire.core.errors import InputError, check_choice, check_integer, warn
from genewire.core.graphlets.components import NONE, number_by_size
from genewire.core.graphlets.eigen import lowest_eigenpairs, null_space
from genewire.core.graphlets.operators import Laplacian, build_operator
from genewire.core.network import Network
from genewire.core.parallel import progress

_FEWEST_GAPS, _MOST_GAPS = 10, 100
_ROUGH_TOLERANCE = 5e-3
_CLEAR_RISE = 1.5  # past its tenth eigenvalue, even a ring's normalised spectrum rises by less


class Clustering(NamedTuple):
    """What `spectral_clusters` found.

    Attributes
    ----------
    labels
        Each node's cluster: 0 for the largest, and -1 for a node that the operator leaves out.
    stability
        The mean share of a node's cluster that one run puts with it; NaN if left out.
    eigenvalues
        The smallest ones, rising.
    """

    labels: np.ndarray
    stability: np.ndarray
    eigenvalues: np.ndarray


def spectral_clusters(
    network: Network,
    n_clusters: int | str | None = None,
    *,
    operator: Any = "standard",
    n_runs: int = 20,
    rng: Any = 0,
) -> Clustering:
    """Cluster a network into `n_clusters`, by default sqrt(n / 2), or by "eigengap"."""
    n_runs = check_integer("n_runs", n_runs)
    by_gap = isinstance(n_clusters, str)
    if by_gap:
        check_choice("n_clusters, if not a number,", n_clusters, ["eigengap"])
    asked = None if by_gap or n_clusters is None else check_integer("n_clusters", n_clusters)
    prepared = build_operator(network, operator)
    component = prepared.component
    used = component != NONE
    labels, stability = component.copy(), np.where(used, 1.0, np.nan)
    if not used.any():
        return Clustering(labels, stability, np.empty(0))
    if asked and asked > used.sum():
        raise InputError(f"n_clusters is {asked}, but only {used.sum():,} nodes can be clustered.")

    count = asked or max(round((used.sum() / 2) ** 0.5), 1)
    sizes = np.bincount(component[used])
    if not by_gap and len(sizes) > (asked or max(2 * count / 3, 1)):
        cut, count = _share_out(sizes, count)
        used &= component < cut
    laplacian = prepared.laplacian(used)
    null = null_space(laplacian)
    parts = null.shape[1]
    usual = max(count, _FEWEST_GAPS)
    wanted = _worth_solving(laplacian, parts, usual) if by_gap else count - parts
    values, vectors = lowest_eigenpairs(laplacian, wanted)
    values = np.concatenate([np.zeros(parts), values])
    if by_gap:
        count = eigengap(values[: max(len(laplacian) // 2, parts) + 1], parts + usual - 1)
    if count > parts:
        runs = _runs(laplacian, vectors[:, : count - parts], n_runs, np.random.default_rng(rng))
        merged, stability[laplacian.positions] = consensus(runs)
        labels[laplacian.positions] = len(sizes) + merged
    return Clustering(number_by_size(labels, network.name_order()), stability, values)


def _worth_solving(laplacian: Laplacian, parts: int, usual: int) -> int:
    """Count the eigenvalues to find exactly. Those further on are crowded, so look roughly."""
    if (most := min(len(laplacian) // 4, _MOST_GAPS)) <= usual:
        return usual
    rough = np.r_[np.zeros(parts), lowest_eigenpairs(laplacian, most, _ROUGH_TOLERANCE)[0]]
    return max(usual, eigengap(rough, parts + usual - 1) - parts + 1)


def eigengap(values: np.ndarray, usual: int) -> int:
    """Count the rising eigenvalues before their widest gap.

    Gaps widen along a smooth spectrum too, so a count above `usual` needs a clear rise.

    >>> eigengap(np.array([0, 0.02, 0.05, 0.6, 0.7]), 2)
    3
    """
    gaps = np.diff(values).round(9)
    clear = values[1:] > _CLEAR_RISE * values[:-1]
    return int(np.argmax(gaps * (clear | (np.arange(len(gaps)) < usual)))) + 1


def _share_out(sizes: np.ndarray, count: int) -> tuple[int, int]:
    """Return how many of the largest components to cut, and into how many clusters.

    Each component takes one eigenvector. Left among the others, a crowd of fragments would use
    them all up and leave the main component whole.
    """
    large = max(int(np.sum(sizes * count >= sizes.sum())), 1)
    share = max(round(count * sizes[:large].sum() / sizes.sum()), large)
    if (total := share + len(sizes) - large) != count:
        warn(
            f"The operator splits the network into {len(sizes):,} components, and no cluster "
            f"spans two. Each small one is a cluster, which makes {total:,} instead of {count:,}."
        )
    return large, share


def _runs(
    laplacian: Laplacian, vectors: np.ndarray, n_runs: int, rng: np.random.Generator
) -> np.ndarray:
    from sklearn.cluster import KMeans

    points = np.hstack([null_space(laplacian).toarray(), vectors])
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    seeds = progress(rng.integers(2**32, size=n_runs), "k-means")
    models = (KMeans(points.shape[1], n_init=1, random_state=seed) for seed in seeds)
    return np.column_stack([model.fit_predict(points) for model in models])


def consensus(runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Merge clusterings, one in each column, into their median partition. Add its stability.

    This is k-means on the nodes' memberships, started from the run that agrees best with the
    others. It groups nodes by how often they met, without a nodes x nodes matrix.
    """
    from sklearn.cluster import KMeans

    (n, n_runs), count = runs.shape, runs.max() + 1
    columns = (runs + count * np.arange(n_runs)).ravel().astype(np.int32)
    starts = np.arange(0, runs.size + 1, n_runs, dtype=np.int32)
    memberships = sparse.csr_array((np.ones(runs.size), columns, starts))

    def centres(labels: np.ndarray) -> np.ndarray:
        shares = sparse.csr_array((1 / np.bincount(labels)[labels], (labels, np.arange(n))))
        return (shares @ memberships).toarray()

    def stability(labels: np.ndarray) -> np.ndarray:
        return centres(labels)[labels[:, None], columns.reshape(n, n_runs)].mean(axis=1)

    start = centres(max(runs.T, key=lambda labels: stability(labels).sum().round(6)))
    labels = KMeans(len(start), init=start, n_init=1, tol=0).fit_predict(memberships)
    return labels, stability(labels)
