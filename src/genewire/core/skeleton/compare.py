"""Compare one gene set's skeletons between two sides, against permuted sides."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import log_ndtr

from genewire.core.comparisons import Comparison
from genewire.core.parallel import thread_map
from genewire.core.significance.design import Design
from genewire.core.significance.pvalues import level_splits, standardise, tail_share
from genewire.core.skeleton import distances
from genewire.core.skeleton.distances import Graph
from genewire.core.skeleton.exchange import evenly_sized, exchangeable
from genewire.core.skeleton.model import edges_at
from genewire.core.skeleton.sparsifiers import kept_edges
from genewire.core.skeleton.weights import to_scores

NULLS = ("permutation", "random_graphs")
MAX_GENES = 500
MIN_GENES = 3

# A null with fewer distinct values than this has no tail to lend to other sets.
_MIN_DISTINCT = 5
# With fewer sets, what they share cannot be told from a change in one.
_MIN_LEVELLED = 20


@dataclass(frozen=True)
class Settings:
    """What all sets and comparisons of one call share."""

    method: str
    sparsifier: str
    metric: str
    null: str
    n_permutations: int
    seed: int


@dataclass(frozen=True)
class Outcome:
    """One set in one comparison. Each series holds the observed value, then the null ones."""

    summary: dict[str, float]
    distances: np.ndarray = field(default_factory=lambda: np.empty(0))
    overlaps: np.ndarray = field(default_factory=lambda: np.empty(0))


def compare_values(
    values: np.ndarray,
    groups: np.ndarray,
    samples: np.ndarray | None,
    oddness: np.ndarray,
    comparison: Comparison,
    densities: tuple[float, float],
    settings: Settings,
) -> Outcome:
    """Compare the skeletons of the reference and test rows, leaving out genes constant in one."""
    if samples is not None:
        design = Design.of(groups, comparison, samples)
        rows = evenly_sized(design, np.random.default_rng(settings.seed))
        values, groups, samples, oddness = values[rows], groups[rows], samples[rows], oddness[rows]
    varies = np.all(
        [to_scores(values[groups == g], settings.method).any(axis=0) for g in comparison.groups], 0
    )
    if varies.sum() < MIN_GENES:
        return Outcome({"n_genes": int(varies.sum())})
    pool = exchangeable(values[:, varies], groups, samples, oddness, settings.method)
    design = Design.of(pool.groups, comparison, samples)
    rng, weights_of = np.random.default_rng(settings.seed), pool.by_split(design)

    def graphs(split: np.ndarray, sparsifier: str, rng: np.random.Generator) -> list[Graph]:
        return _sparsify(weights_of(split), densities, sparsifier, rng)

    def null_distance(draw: tuple[np.ndarray, np.random.Generator]) -> float:
        sparsifier = "sampling" if settings.null == "random_graphs" else settings.sparsifier
        a, b = graphs(draw[0], sparsifier, draw[1])
        return distances.distance(a, b, settings.metric)

    splits = design.permutations(settings.n_permutations, rng)
    null = thread_map(null_distance, list(zip(splits, rng.spawn(len(splits)), strict=True)))
    return _outcome(graphs(design.observed, settings.sparsifier, rng), null, settings, rng)


def compare_weights(
    sides: list[np.ndarray], densities: tuple[float, float], settings: Settings
) -> Outcome:
    """Compare the skeletons of two given networks, which have no rows to permute."""
    if len(sides[0]) < MIN_GENES:
        return Outcome({"n_genes": len(sides[0])})
    rng = np.random.default_rng(settings.seed)
    return _outcome(_sparsify(sides, densities, settings.sparsifier, rng), [], settings, rng)


def levelled(series: list[np.ndarray]) -> list[np.ndarray]:
    """Take out of each split what all sets share by chance, as when one sample is an outlier."""
    varying = [at for at, values in enumerate(series) if len(set(values)) >= _MIN_DISTINCT]
    if len(varying) < _MIN_LEVELLED:
        return series
    scores = standardise(np.column_stack([series[at] for at in varying]))
    changed = dict(zip(varying, level_splits(-log_ndtr(-scores)).T, strict=True))
    return [changed.get(at, values) for at, values in enumerate(series)]


def upper_pvalues(series: list[np.ndarray]) -> np.ndarray:
    """Return each set's p-value for its first value being large, or NaN without null values.

    It is the exact permutation p-value, unless no null value reaches the observed one. Then the
    null z-scores of all sets together say how much lower it is.
    """
    series = [np.round(values, 12) for values in series]
    pvalues = np.array([tail_share(v[:1], v[1:])[0] if len(v) > 1 else np.nan for v in series])
    smooth = [at for at, values in enumerate(series) if len(set(values)) >= _MIN_DISTINCT]
    if smooth:
        scores = [standardise(series[at][:, None])[:, 0] for at in smooth]
        pooled = tail_share(
            np.array([z[0] for z in scores]), np.concatenate([z[1:] for z in scores])
        )
        beyond = [series[at][0] > series[at][1:].max() for at in smooth]
        pvalues[smooth] = np.minimum(pvalues[smooth], np.where(beyond, pooled, 1))
    return pvalues


def _sparsify(
    sides: list[np.ndarray],
    densities: tuple[float, float],
    sparsifier: str,
    rng: np.random.Generator,
) -> list[Graph]:
    return [
        Graph(weights, kept_edges(weights, sparsifier, rng, edges_at(density, len(weights))))
        for weights, density in zip(sides, densities, strict=True)
    ]


def _outcome(
    graphs: list[Graph], null: list[float], settings: Settings, rng: np.random.Generator
) -> Outcome:
    a, b = graphs
    shared = distances.shared_edges(a, b)
    found = {metric: distances.distance(a, b, metric) for metric in distances.METRICS}
    summary = {"n_genes": len(a.weights), "n_shared": shared}
    summary |= {"n_gained": len(b.edges) - shared, "n_lost": len(a.edges) - shared}
    chance = distances.shared_by_chance(a, b, settings.n_permutations, rng)
    return Outcome(
        {**found, "null_mean": float(np.mean(null)) if null else np.nan, **summary},
        np.array([found[settings.metric], *null]),
        np.array([shared, *chance], float),
    )
