"""iHerd as a whole: as many runs as it takes, and the ranking that they give together."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.core.comparisons import Comparison
from genewire.core.iherd import compare
from genewire.core.iherd.coarsen import symmetric
from genewire.core.iherd.consensus import consensus
from genewire.core.iherd.embed import Embedded, Settings, embed
from genewire.core.iherd.graphs import (
    Graphs,
    has_no_edges,
    mean_graph,
    quotient,
    sorted_graphs,
    strengths,
    subgraph,
)
from genewire.core.iherd.roles import role_embedding
from genewire.core.network import Network
from genewire.core.parallel import thread_map

_SIZES = (8, 16, 32, 64)
# The Spearman's correlation that the two halves of an ensemble must reach. Few runs can all miss a
# rare partition and agree by luck, so more is asked of them.
_AGREEMENT = {8: 0.99, 16: 0.99, 32: 0.97}
_SHARED_LABELS = 0.95


class Run(NamedTuple):
    """Comparisons x levels x genes, networks x levels x genes, networks x genes, and a sum."""

    distances: np.ndarray
    communities: np.ndarray
    outside: np.ndarray
    modularity: float


class Ranking(NamedTuple):
    """A comparison's columns, its runs, and the correlation between the scores of their halves."""

    columns: dict[str, np.ndarray]
    n_runs: int
    agreement: float


class Ensemble:
    """Runs on the genes that have an edge in some network, so that no other can affect them.

    `example` is the first run's embeddings, whose rows `by_gene` puts in order.
    """

    def __init__(
        self,
        graphs: Graphs,
        comparisons: Sequence[Comparison],
        settings: Settings,
        features: np.ndarray | None,
        seed: int,
    ):
        self.graphs, self.comparisons, self.settings = graphs, list(comparisons), settings
        alone = np.all([has_no_edges(matrix) for matrix in graphs.matrices], axis=0)
        self.linked = np.flatnonzero(~alone | alone.all())
        self.matrices = [subgraph(matrix, self.linked) for matrix in graphs.matrices]
        if features is not None:
            features = features[:, np.argsort(graphs.rows)[self.linked]]
        self.seed, self.inputs = seed, _node_features(self.matrices, graphs.directed, features)
        count = len(graphs.matrices)
        self.teams = [slice(None)] if settings.joint else [slice(k, k + 1) for k in range(count)]
        self.pooled = [symmetric(mean_graph(self.matrices[t]), graphs.directed) for t in self.teams]
        self.runs: list[Run] = []
        self.example: list[Embedded] = []

    def grow(self) -> "Ensemble":
        """Double the runs until their halves agree, unless the settings fix their number."""
        for size in [self.settings.n_runs] if self.settings.n_runs else _SIZES:
            self.runs += thread_map(self._run, range(len(self.runs), size))
            if size == (self.settings.n_runs or _SIZES[-1]):
                break
            agreements = map(self._agreement, range(len(self.comparisons)))
            ranked = all(agreement >= _AGREEMENT[size] for agreement in agreements)
            if ranked and self._shared_labels() >= _SHARED_LABELS:
                break
        return self

    def ranking(self, at: int) -> Ranking:
        """Return the genes' mean distance, its spread over runs, and the mean at each level."""
        table = self.by_gene(np.array([run.distances[at] for run in self.runs]))
        score, *coarser = table.mean(axis=0)
        columns = {"score": score, "spread": table[:, 0].std(axis=0)}
        columns |= {f"distance{level}": row for level, row in enumerate(coarser, start=1)}
        return Ranking(columns, len(table), self._agreement(at))

    def communities(self) -> np.ndarray:
        """Return networks x levels x genes, largest community first; -1 for a gene in none.

        A community has one number in all networks, if they were embedded jointly.
        """
        found = self._consensus(self.runs)
        for team in self.teams:
            for labels in found[team].swapaxes(0, 1):
                sizes = np.bincount(labels.ravel())
                labels[:] = np.argsort(np.argsort(-sizes, kind="stable"))[labels]
        outside = np.mean([run.outside for run in self.runs], axis=0) > 0.5
        return self.by_gene(np.where(outside[:, None], -1, found), -1)

    def by_gene(self, values: np.ndarray, blank: int = 0) -> np.ndarray:
        """Put the last axis in the networks' own order, with `blank` for the genes left out."""
        full = np.full((*values.shape[:-1], len(self.graphs.rows)), blank, values.dtype)
        full[..., self.linked] = values
        return full[..., self.graphs.rows]

    def _embed(self, number: int) -> list[Embedded]:
        rng = partial(np.random.default_rng, [self.seed, number])
        matrices, directed = self.matrices, self.graphs.directed
        return [
            embedded
            for team, mean in zip(self.teams, self.pooled, strict=True)
            for embedded in embed(
                matrices[team], mean, self.inputs[team], self.settings, directed, rng()
            )
        ]

    def _run(self, number: int) -> Run:
        run, levels = self._embed(number), range(1, self.settings.levels + 1)
        if number == 0:
            self.example = run
        distances = [compare.distances(run, c, self.settings) for c in self.comparisons]
        reached = [embedded.hierarchy.communities() for embedded in run]
        communities = [[own[min(level, len(own) - 1)] for level in levels] for own in reached]
        modularity = round(sum(embedded.modularity for embedded in run), 5)
        outside = np.array([embedded.outside for embedded in run])
        return Run(np.array(distances), np.array(communities), outside, modularity)

    def _agreement(self, at: int) -> float:
        """Return the lowest of several halvings, as one may share a rare partition out evenly."""
        if len(self.runs) < 2:
            return np.nan
        scores = np.array([run.distances[at, 0] for run in self.runs])
        bits = range(len(scores).bit_length() - 1)
        return np.min([_between_halves(scores, np.arange(len(scores)) >> bit & 1) for bit in bits])

    def _shared_labels(self) -> float:
        return np.mean(
            self._consensus(self.runs[::2])[:, -1] == self._consensus(self.runs[1::2])[:, -1]
        )

    def _consensus(self, voters: list[Run]) -> np.ndarray:
        """Start from the run of highest modularity. Each gene of each network is one node."""
        best = max(self.runs, key=lambda run: run.modularity)
        found = []
        for team in self.teams:
            start, *partitions = (np.hstack(list(run.communities[team])) for run in [best, *voters])
            count, _, genes = best.communities[team].shape
            network = np.arange(count).repeat(genes)
            found += np.hsplit(consensus(np.array(partitions), start, network), count)
        return np.array(found)


def _between_halves(scores: np.ndarray, side: np.ndarray) -> float:
    """Return Spearman's correlation between the mean scores of the runs on sides 0 and 1."""
    halves = pd.DataFrame({half: scores[side == half].mean(axis=0) for half in (0, 1)})
    return 1.0 if halves.nunique().max() == 1 else halves.corr("spearman").to_numpy()[0, 1]


def iherd(
    networks: Sequence[Network], comparisons: Sequence[Comparison], *, seed: int = 0, **options: Any
) -> list[dict[str, np.ndarray]]:
    """Rank by the distance between aligned embeddings. Keywords are the fields of `Settings`.

    A permutation test allows for the noise of a small ensemble, so `n_runs` defaults to 8 here.
    """
    graphs, settings = scaled_graphs(networks), Settings(**{"n_runs": _SIZES[0], **options})
    return [rank(graphs, c, settings, None, seed).columns for c in comparisons]


def rank(
    graphs: Graphs,
    comparison: Comparison,
    settings: Settings,
    features: np.ndarray | None,
    seed: int,
) -> Ranking:
    """Embed only the networks that are compared, so that no other can change their distances."""
    groups = sorted(comparison.groups)
    *reference, test = map(groups.index, comparison.groups)
    part = graphs._replace(matrices=[graphs.matrices[group] for group in groups])
    local = Comparison(comparison.name, test, tuple(reference))
    features = None if features is None else features[groups]
    return Ensemble(part, [local], settings, features, seed).grow().ranking(0)


def scaled_graphs(networks: Sequence[Network]) -> Graphs:
    """Return the networks' matrices, each with a mean degree of 1."""
    graphs = sorted_graphs(networks, np.float32)
    for matrix in graphs.matrices:
        matrix /= strengths(matrix).mean(dtype=np.float64).astype(np.float32) or 1
    return graphs


def _node_features(graphs: list[Any], directed: bool, features: np.ndarray | None) -> np.ndarray:
    """Join the user's features and the roles, each kind with a mean squared length of 1."""
    kinds = [np.zeros((len(graphs), graphs[0].shape[0], 1))]
    if features is not None:
        kinds.append(features)
    if directed:
        kinds.append(np.array([role_embedding(graph) for graph in graphs], np.float64))
    return np.concatenate([_standardise(kind) for kind in kinds], axis=2)


def _standardise(values: np.ndarray) -> np.ndarray:
    mean, spread = values.mean(axis=(0, 1)), values.std(axis=(0, 1))
    spread[spread <= 1e-6 * np.abs(mean)] = 0  # a constant column, but for rounding
    return quotient(values - mean, spread * np.sqrt(values.shape[2]))
