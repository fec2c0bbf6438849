"""The eight random graph models with which networks are usually compared."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genewire.core.errors import (
    InputError,
    TooLargeError,
    check_between,
    check_choice,
    check_integer,
)
from genewire.core.graphlets import models
from genewire.core.seeds import draw_seed
from genewire.io._objects import from_networks

MODELS = ("er", "er_dd", "sf", "geo", "geo_gd", "sticky", "pso", "npso")
MAX_NODES, MAX_EDGES = 100_000, 5_000_000

_SWAPS_PER_EDGE = 10


def random_graph(
    model: str,
    n_nodes: int = 2000,
    density: float = 0.015,
    *,
    degrees: Sequence[int] | None = None,
    gamma: float = 3.0,
    temperature: float = 0.1,
    n_communities: int = 8,
    rng: int | np.random.Generator = 0,
) -> AnnData:
    """Draw a network from one of the models of Windels et al. 2019, by default at their size.

    Parameters
    ----------
    model
        "er" (Erdos-Renyi), "er_dd" (random with given degrees), "sf" (Barabasi-Albert), "geo"
        (geometric, in a cube), "geo_gd" (geometric, grown by gene duplication), "sticky" (given
        degrees on average), "pso" (popularity and similarity) or "npso" (that with communities).
    n_nodes
        The number of nodes.
    density
        The share of pairs that are joined. "sf", "pso" and "npso" add a whole number of edges with
        each node, and come as close as that allows.
    degrees
        For "er_dd" and "sticky": each node's degree, in place of `n_nodes` and `density`. The
        default is the degrees of an "sf" graph.
    gamma, temperature
        For "pso" and "npso": the exponent of the degree distribution, and how far links stray from
        the nearest nodes, from 0 to below 1.
    n_communities
        For "npso". Each node's is written to `.var["community"]`.
    rng
        The seed.

    Returns
    -------
    An AnnData with one network, whose group is the model's name.
    """
    check_choice("model", model, MODELS)
    if degrees is not None:
        if model not in ("er_dd", "sticky"):
            raise InputError(f'degrees= is for "er_dd" and "sticky"; got model={model!r}.')
        degrees = [check_integer("Each degree", degree, 0) for degree in degrees]
    n = check_integer("n_nodes", n_nodes if degrees is None else len(degrees), 5)
    density = check_between("density", density, 0, 0.5)
    n_edges = round(density * n * (n - 1) / 2) if degrees is None else sum(degrees) // 2
    if n > MAX_NODES or n_edges > MAX_EDGES:
        raise TooLargeError(
            f"The limits are {MAX_NODES:,} nodes and {MAX_EDGES:,} edges; got {n:,} and "
            f"{n_edges:,}. Lower n_nodes or density."
        )
    rng = np.random.default_rng(draw_seed(rng))
    links = max(round(n_edges / n), 1)
    community = rng.integers(check_integer("n_communities", n_communities), size=n)

    if model in ("geo", "geo_gd"):
        points = rng.random((n, 3)) if model == "geo" else models.duplicated_points(n, rng)
        pairs = models.closest_pairs(points, n_edges)
    elif model in ("pso", "npso"):
        turns = rng.random(n) if model == "pso" else rng.normal(community, 1 / 6) / n_communities
        gamma = check_between("gamma", gamma, 2, 100)
        temperature = check_between("temperature", temperature, 0, 0.999)
        pairs = models.popularity_similarity(2 * np.pi * turns, links, gamma, temperature, rng)
    else:
        graph = _from_networkx(model, n, n_edges, links, degrees, int(rng.integers(2**63)))
        pairs = np.array(graph.edges, int).reshape(-1, 2)

    half = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), (n, n))
    adata = from_networks({model: half + half.T}, nodes=[f"g{node}" for node in range(n)])
    if model == "npso":
        adata.var["community"] = pd.Categorical(community.astype(str))
    return adata


def _from_networkx(
    model: str, n: int, n_edges: int, links: int, degrees: Any, seed: int
) -> nx.Graph:
    if model == "er":
        return nx.gnm_random_graph(n, n_edges, seed)
    if degrees is None:
        scale_free = nx.barabasi_albert_graph(n, links, seed)
        if model == "sf":
            return scale_free
        degrees = [scale_free.degree[node] for node in range(n)]
    if model == "sticky":
        return nx.expected_degree_graph(degrees, seed + 1, selfloops=False)
    if not nx.is_graphical(degrees):
        raise InputError('No simple graph has these degrees. "sticky" matches them on average.')
    joined = np.flatnonzero(degrees)  # networkx numbers only the nodes that have edges
    graph = nx.havel_hakimi_graph([degrees[node] for node in joined])
    tries = _SWAPS_PER_EDGE * sum(degrees) // 2
    if len(graph) >= 4:
        with suppress(nx.NetworkXAlgorithmError):  # raised when the tries are used up
            nx.double_edge_swap(graph, tries, tries, seed + 1)
    return nx.relabel_nodes(graph, dict(enumerate(joined)))
