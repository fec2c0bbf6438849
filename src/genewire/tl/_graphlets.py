"""Count graphlets: by pair, by node, and as the shape of a whole network."""

from __future__ import annotations

from itertools import combinations

import pandas as pd

from genewire import store
from genewire.core.graphlets import distance
from genewire.core.graphlets.adjacency import graphlet_adjacency, graphlet_number
from genewire.core.graphlets.edges import orbit_counts
from genewire.core.graphlets.simple import SimpleGraph, simple_graph
from genewire.core.network import NetworkSet


def graphlet_network(
    adata: store.Container,
    graphlet: int | str,
    *,
    network: str = "network",
    key_added: str = "graphlet_network",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Join genes by the copies of a graphlet that they share (Windels et al. 2019).

    The weight of a pair is the number of induced copies that hold both, over the graphlet's size
    less one. The result is a network set, so `tl.node2vec2rank(adata, network="graphlet_network")`
    ranks genes by the change in their graphlet wiring.

    Parameters
    ----------
    adata
        An object with a network set, or with a graph in `.obsp`.
    graphlet
        0 edge, 1 3-path, 2 triangle, 3 4-path, 4 star, 5 4-cycle, 6 triangle with tail, 7 diamond
        or 8 4-clique. "G3" is the same as 3.
    network
        The key of a network set or of `.obsp`. Every entry that is not zero is one undirected
        edge, so a dense weighted network is refused: thin it with `pp.transform` first.
    key_added
        The key of the new network set.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes one network for each group to `.varp` or `.obsp`. `get.table` counts the edges used, and
    the self-loops and repeated edges dropped.
    """
    number = graphlet_number(graphlet)
    data = store.destination(adata, mod, key_added, copy=copy)
    source, graphs = _simple_graphs(data, network)
    built = {group: graphlet_adjacency(graph, number) for group, graph in graphs.items()}
    networks = source.with_networks(built)
    params = {"network": network, "graphlet": number}
    result = store.network_result("tl.graphlet_network", networks, params)
    result.tables["networks"] = _summary(graphs)
    return store.save(data, key_added, result, copy=copy)


def graphlet_degrees(
    adata: store.Container,
    *,
    network: str = "network",
    key_added: str = "graphlet_degrees",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Count how often each gene touches each of the 15 orbits (Przulj 2007).

    An orbit is a position within a graphlet, such as the end of a 3-path or the centre of a star.

    Parameters
    ----------
    adata, network, key_added, mod, copy
        As in `tl.graphlet_network`.

    Notes
    -----
    Writes `orbits`, 15 exact counts for each node, to `.varm` or `.obsm`. `get.graphlet_degrees`
    returns them as a frame.
    """
    data = store.destination(adata, mod, key_added, copy=copy)
    source, graphs = _simple_graphs(data, network)
    result = store.Result("tl.graphlet_degrees", source.nodes, {"network": network}, source.axis)
    result.arrays = {group: {"orbits": orbit_counts(graph)} for group, graph in graphs.items()}
    result.tables["networks"] = _summary(graphs)
    return store.save(data, key_added, result, copy=copy)


def graphlet_distance(
    adata: store.Container,
    *,
    network: str = "network",
    key_added: str = "graphlet_distance",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Measure how much the groups' networks differ in shape (Yaveroglu et al. 2014).

    The distances ignore which gene is where and the nodes without edges, and have no p-value.

    Parameters
    ----------
    adata, network, key_added, mod, copy
        As in `tl.graphlet_network`.

    Notes
    -----
    `get.table` returns a row for each pair of groups, `first` and `second`: the graphlet
    correlation distance `gcd11`, and the distances in `degree_distribution`, `diameter` and mean
    `clustering` coefficient. The table "networks" describes each network, and "correlations" holds
    its graphlet correlation matrix, which `pl.graphlet_correlations` draws.
    """
    data = store.destination(adata, mod, key_added, copy=copy)
    source, graphs = _simple_graphs(data, network)
    shapes = {group: distance.describe(graph) for group, graph in graphs.items()}
    pairs = [
        {"first": first, "second": second, **distance.distances(shapes[first], shapes[second])}
        for first, second in combinations(shapes, 2)
    ]
    orbits = pd.Index(distance.INDEPENDENT_ORBITS).astype(str)
    matrices = {g: pd.DataFrame(shape.correlations, orbits, orbits) for g, shape in shapes.items()}
    result = store.Result("tl.graphlet_distance", source.nodes, {"network": network}, source.axis)
    result.tables = {
        "distances": pd.DataFrame(pairs, columns=["first", "second", *distance.DISTANCES]),
        "networks": _summary(graphs).assign(
            diameter=[shape.diameter for shape in shapes.values()],
            clustering=[shape.clustering for shape in shapes.values()],
        ),
        "correlations": pd.concat(matrices, names=["group", "orbit"]).reset_index(),
    }
    return store.save(data, key_added, result, copy=copy)


def _simple_graphs(data: store.Dataset, key: str) -> tuple[NetworkSet, dict[str, SimpleGraph]]:
    source = store.load_networks(data, key)
    return source, {group: simple_graph(network) for group, network in source.networks.items()}


def _summary(graphs: dict[str, SimpleGraph]) -> pd.DataFrame:
    return pd.DataFrame([{"group": group, **graph.summary()} for group, graph in graphs.items()])
