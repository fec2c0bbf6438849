"""Embeddings of the coarsest graph, with one row for each community."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

import numpy as np

from genewire.core.iherd.adam import minimise
from genewire.core.iherd.graphs import quotient, unit


def grarep(graph: np.ndarray) -> np.ndarray:
    """GraRep (Cao et al. 2015): the log ratios of walks of 1 to 4 steps, each factorised."""
    n = len(graph)
    ratios = (quotient(n * walk, walk.sum(axis=0)) for walk in _walks(graph, 4))
    return np.hstack([_factorise(ratio) for ratio in ratios])


def netmf(graph: np.ndarray) -> np.ndarray:
    """NetMF (Qiu et al. 2018): the mutual information of visits within 10 steps, factorised."""
    visits = np.mean(_walks(graph, 10), axis=0)
    return _factorise(quotient(visits * graph.sum(), graph.sum(axis=0)))


def deepwalk(graph: np.ndarray) -> np.ndarray:
    """DeepWalk (Perozzi et al. 2014): a skip-gram fit to the expected visits within 5 steps."""
    visits = np.mean(_walks(graph, 5), axis=0)
    start = np.tile(0.1 * np.eye(len(graph)), (2, 1))
    return minimise(partial(skip_gram_loss, visits), start, 100, 0.05)[: len(graph)]


def skip_gram_loss(visits: np.ndarray, vectors: np.ndarray) -> tuple[float, np.ndarray]:
    """Return cross-entropy and gradient. The last `vectors` are the contexts."""
    words, contexts = np.split(vectors, [len(visits)])
    logits = words @ contexts.T
    logits -= logits.max(axis=1, keepdims=True)
    logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
    error = np.exp(logits) * visits.sum(axis=1, keepdims=True) - visits
    return -np.vdot(visits, logits), np.vstack([error @ contexts, error.T @ words])


BASES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "grarep": grarep,
    "netmf": netmf,
    "deepwalk": deepwalk,
}


def embed_coarsest(graph: np.ndarray, base: str, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Embed a graph in `dim` dimensions."""
    # The same distances in one column for each community, and free of the SVD's arbitrary signs.
    left, singular, _ = np.linalg.svd(BASES[base](graph), full_matrices=False)
    return unit(project(left * singular @ left.T, dim, rng))


def project(vectors: np.ndarray, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Map to `dim` columns. Distances are kept: exactly if the columns fit, else on average.

    Keeping the leading singular vectors instead would put all lesser communities at one point.
    """
    width = vectors.shape[-1]
    frame = np.linalg.qr(rng.normal(size=(max(width, dim), min(width, dim))))[0]
    return vectors @ (frame.T if width <= dim else frame * np.sqrt(width / dim))


def _walks(graph: np.ndarray, steps: int) -> list[np.ndarray]:
    transitions = quotient(graph, graph.sum(axis=1, keepdims=True))
    return list(accumulate([transitions] * steps, np.matmul))


def _factorise(ratios: np.ndarray) -> np.ndarray:
    """Return `U sqrt(S) V'` of the positive logarithms; `V'` undoes arbitrary signs."""
    logarithms = np.log(np.maximum(ratios, 1))
    left, singular, right = np.linalg.svd(logarithms, full_matrices=False)
    return left * np.sqrt(singular) @ right
