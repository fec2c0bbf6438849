"""iHerd as a whole: several runs, and the ranking that they give together."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.iherd import compare
from genewire.core.iherd.coarsen import symmetric
from genewire.core.iherd.embed import Embedded, Settings, embed
from genewire.core.iherd.graphs import Graphs, has_no_edges, quotient, sorted_graphs, strengths
from genewire.core.iherd.roles import role_embedding
from genewire.core.network import Network
from genewire.core.parallel import thread_map


class Ensemble(NamedTuple):
    """`runs[run][network]`, highest modularity first, with genes in the order of `graphs`."""

    runs: list[list[Embedded]]
    graphs: Graphs
    settings: Settings

    def columns(self, comparison: Comparison) -> dict[str, np.ndarray]:
        """Return the genes' mean distance, its spread over runs, and the mean at each level."""
        settings, rows = self.settings, self.graphs.rows
        table = np.array([compare.distances(run, comparison, settings) for run in self.runs])
        # Better partitions count more, so that distances agree with the communities reported.
        weights = 1 / np.arange(1, len(table) + 1)
        score, *coarser = np.average(table, axis=0, weights=weights)[:, rows]
        columns = {f"distance{level}": row for level, row in enumerate(coarser, start=1)}
        return {"score": score, "spread": table[:, 0].std(axis=0)[rows], **columns}

    def communities(self, network: int) -> list[np.ndarray]:
        """Return the best run's communities from level 1, largest first; -1 for a lone gene.

        A community has one number in all networks, if they were embedded jointly.
        """
        peers = self.runs[0] if self.settings.joint else [self.runs[0][network]]
        own, graph = self.runs[0][network].hierarchy.communities(), self.graphs.matrices[network]
        alone = has_no_edges(graph)
        found = []
        for level in range(1, self.settings.levels + 1):
            reached = min(level, len(own) - 1)
            everywhere = [peer.hierarchy.communities()[reached] for peer in peers]
            sizes = np.bincount(np.concatenate(everywhere))
            numbers = np.argsort(np.argsort(-sizes, kind="stable"))
            found.append(np.where(alone, -1, numbers[own[reached]])[self.graphs.rows])
        return found


def iherd(
    networks: Sequence[Network], comparisons: Sequence[Comparison], *, rng: Any = 0, **settings: Any
) -> list[dict[str, np.ndarray]]:
    """Rank by the distance between aligned embeddings. Keywords are the fields of `Settings`."""
    ensemble = fit(networks, Settings(**settings), rng=rng)
    return [ensemble.columns(comparison) for comparison in comparisons]


def fit(
    networks: Sequence[Network],
    settings: Settings,
    features: np.ndarray | None = None,
    rng: Any = 0,
) -> Ensemble:
    """Embed the networks `n_runs` times. `features` is networks x genes x columns."""
    graphs = sorted_graphs(networks, np.float32)
    matrices, directed = graphs.matrices, graphs.directed
    for matrix in matrices:
        matrix /= strengths(matrix).mean(dtype=np.float64).astype(np.float32) or 1
    inputs = _node_features(graphs, features)
    teams = [slice(None)] if settings.joint else [slice(k, k + 1) for k in range(len(matrices))]
    pooled = [symmetric(_mean(matrices[team]), directed) for team in teams]
    seed = int(np.random.default_rng(rng).integers(2**63))

    def run(order: int) -> list[Embedded]:
        embed_team = partial(embed, settings=settings, directed=directed, order=order, seed=seed)
        return [
            embedded
            for team, mean in zip(teams, pooled, strict=True)
            for embedded in embed_team(matrices[team], mean, inputs[team])
        ]

    runs = thread_map(run, range(settings.n_runs))
    runs.sort(key=lambda run: -round(sum(embedded.modularity[-1] for embedded in run), 5))
    return Ensemble(runs, graphs, settings)


def _mean(matrices: list[Any]) -> Any:
    if len(matrices) == 1:
        return matrices[0]
    total = sum(matrices[1:], matrices[0])
    total /= len(matrices)
    return total


def _node_features(graphs: Graphs, features: np.ndarray | None) -> np.ndarray:
    """Join the user's features and the roles, each kind with a mean squared length of 1."""
    kinds = [np.zeros((len(graphs.matrices), len(graphs.rows), 1))]
    if features is not None:
        kinds.append(features[:, np.argsort(graphs.rows)])
    if graphs.directed:
        kinds.append(np.array([role_embedding(matrix) for matrix in graphs.matrices], np.float64))
    return np.concatenate([_standardise(kind) for kind in kinds], axis=2)


def _standardise(values: np.ndarray) -> np.ndarray:
    mean, spread = values.mean(axis=(0, 1)), values.std(axis=(0, 1))
    spread[spread <= 1e-6 * np.abs(mean)] = 0  # a constant column, but for rounding
    return quotient(values - mean, spread * np.sqrt(values.shape[2]))
