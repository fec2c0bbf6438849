"""Embeddings of the coarsest graphs. Arrays are networks x communities x columns."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

import numpy as np

from genewire.core.iherd.adam import minimise
from genewire.core.iherd.graphs import quotient, unit


def grarep(graphs: np.ndarray) -> np.ndarray:
    """GraRep (Cao et al. 2015): the log ratios of walks of 1 to 4 steps, each factorised."""
    n = graphs.shape[1]
    ratios = (quotient(n * walk, walk.sum(axis=1, keepdims=True)) for walk in _walks(graphs, 4))
    return np.concatenate([_factorise(ratio) for ratio in ratios], axis=2)


def netmf(graphs: np.ndarray) -> np.ndarray:
    """NetMF (Qiu et al. 2018): the mutual information of visits within 10 steps, factorised."""
    incoming = graphs.sum(axis=1, keepdims=True)
    visits = np.mean(_walks(graphs, 10), axis=0)
    return _factorise(quotient(visits * incoming.sum(axis=2, keepdims=True), incoming))


def deepwalk(graphs: np.ndarray) -> np.ndarray:
    """DeepWalk (Perozzi et al. 2014): a skip-gram fit to the expected visits within 5 steps."""
    k, n, _ = graphs.shape
    visits = np.mean(_walks(graphs, 5), axis=0).reshape(k * n, n)
    start = np.tile(0.1 * np.eye(n), (k + 1, 1))
    return minimise(partial(skip_gram_loss, visits), start, 100, 0.05)[:-n].reshape(k, n, n)


def skip_gram_loss(visits: np.ndarray, vectors: np.ndarray) -> tuple[float, np.ndarray]:
    """Return cross-entropy and gradient. The last `vectors` are contexts, which networks share."""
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


def embed_coarsest(graphs: np.ndarray, base: str, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Embed the graphs in one frame of `dim` dimensions."""
    vectors = BASES[base](graphs)
    # Leaving out the directions that no community uses lets more graphs fit without distortion.
    left, singular, _ = np.linalg.svd(np.vstack(list(vectors)), full_matrices=False)
    return unit(project((left * singular).reshape(*graphs.shape[:2], -1), dim, rng))


def project(vectors: np.ndarray, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Map to `dim` columns. Distances are kept: exactly if the columns fit, else on average.

    Keeping the leading singular vectors instead would put all lesser communities at one point.
    """
    width = vectors.shape[-1]
    frame = np.linalg.qr(rng.normal(size=(max(width, dim), min(width, dim))))[0]
    return vectors @ (frame.T if width <= dim else frame * np.sqrt(width / dim))


def _walks(graphs: np.ndarray, steps: int) -> list[np.ndarray]:
    transitions = quotient(graphs, graphs.sum(axis=2, keepdims=True))
    return list(accumulate([transitions] * steps, np.matmul))


def _factorise(ratios: np.ndarray) -> np.ndarray:
    """Return `U sqrt(S) V'` of the stacked positive logarithms; `V'` undoes arbitrary signs."""
    logarithms = np.log(np.maximum(ratios, 1)).reshape(-1, ratios.shape[2])
    left, singular, right = np.linalg.svd(logarithms, full_matrices=False)
    return (left * np.sqrt(singular) @ right).reshape(ratios.shape)
