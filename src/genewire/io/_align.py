"""Networks of any form, checked and put on common nodes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.errors import InputError, as_list, check_choice, preview, warn
from genewire.core.network import BipartiteNetwork, Network, NetworkSet, SparseNetwork
from genewire.io._edge_list import EdgeList
from genewire.io._edges import MAX_COLUMNS, named_ends, names_edges, weight_column
from genewire.io._gene_sets import require_overlap
from genewire.io._matrix import as_matrix, as_names, labelled_network

Join: TypeAlias = Literal["inner", "outer"] | None


def align(
    networks: Mapping[str, Any],
    *,
    nodes: Sequence[str] | None = None,
    array_names: pd.Index | None = None,
    directed: bool = False,
    join: Join = None,
) -> NetworkSet:
    """Make a network set. `array_names` name the columns of arrays if `nodes` does not."""
    check_groups(networks)
    check_choice("directed", directed, (False, True))
    check_choice("join", join, (None, "inner", "outer"))
    wanted = None if nodes is None else as_names(as_list(nodes), "nodes")
    names = array_names if wanted is None else wanted
    built, constant, complete, unnamed = {}, {}, [], set()
    for group, given in zip(as_names(networks, "networks"), networks.values(), strict=True):
        given = _as_edges(given, f"Network {group!r}")
        built[group] = _as_network(given, names, bool(directed), f"Network {group!r}")
        if isinstance(given, Network) and len(given.constant):
            constant[group] = given.constant
        if join == "inner" or (join is None and not isinstance(given, EdgeList)):
            complete.append(group)
        if names is None and not isinstance(given, EdgeList | Network | pd.DataFrame):
            unnamed.add(given.shape if sparse.issparse(given) else np.shape(given))
    if len(unnamed) > 1:
        raise InputError(
            f"The arrays differ in shape ({preview(sorted(unnamed))}) and have no names to align "
            "by. Pass labelled frames."
        )
    common = _common({g: n.nodes for g, n in built.items()}, complete, wanted, "nodes")
    bipartite = {g: n for g, n in built.items() if isinstance(n, BipartiteNetwork)}
    if bipartite and len(bipartite) < len(built):
        raise InputError(
            f"Only some networks are sources x targets matrices: {preview(bipartite)}. "
            "Give all in one form."
        )
    if bipartite:
        sources = _common({g: n.sources for g, n in bipartite.items()}, complete, None, "sources")
        built = {g: _with_sources(n, sources) for g, n in bipartite.items()}
    aligned = {group: on_nodes(network, common) for group, network in built.items()}
    return NetworkSet(aligned, "var", {group: common.isin(c) for group, c in constant.items()})


def check_groups(networks: Any) -> None:
    """Refuse anything but a dict with a network in it."""
    if not isinstance(networks, Mapping) or not networks:
        raise InputError(
            'networks must be a dict from group to network, such as {"ctrl": A, "stim": B}; '
            f"got {'an empty ' * isinstance(networks, Mapping)}{type(networks).__name__}."
        )


def on_nodes(network: Network, nodes: pd.Index) -> Network:
    """Return a network on exactly these nodes. Those that it lacks have no edges."""
    if network.nodes.equals(nodes):
        return network
    positions = network.nodes.get_indexer(nodes)
    if (positions >= 0).all():
        return network.take(positions)
    kept = np.flatnonzero(positions >= 0)
    shape = (len(nodes), len(network))
    place = sparse.csr_array((np.ones(len(kept)), (kept, positions[kept])), shape)
    if isinstance(network, BipartiteNetwork):
        return BipartiteNetwork(place @ network.factor, nodes, network.sources)
    return SparseNetwork(place @ network.to_scipy() @ place.T, nodes, directed=network.directed)


def _with_sources(network: BipartiteNetwork, sources: pd.Index) -> Network:
    return on_nodes(network.flipped(), sources).flipped()  # type: ignore[attr-defined]


def _as_edges(given: Any, what: str) -> Any:
    """Turn a graph or a frame of edges into an `EdgeList`, and leave the rest."""
    if hasattr(given, "is_multigraph"):
        return EdgeList.from_graph(given)
    if not isinstance(given, pd.DataFrame) or given.shape[1] > MAX_COLUMNS:
        return given
    header = list(map(str, given.columns))
    numeric = [at for at, dtype in enumerate(given.dtypes) if dtype.kind in "biuf"]
    labelled = not pd.api.types.is_integer_dtype(given.index) or len(given) == len(header)
    is_matrix = len(numeric) == len(header) and (labelled or len(header) > 2)
    if (ends := named_ends(header)) is None or (is_matrix and not names_edges(header)):
        return given
    names = given.iloc[:, list(ends)]
    if names.isna().any(axis=None) or names.isin([""]).any(axis=None):
        raise InputError(f"{what} has edges whose source or target is missing. Remove them.")
    weight = weight_column(header, [at for at in numeric if at not in ends], what)
    weights = None if weight is None else pd.to_numeric(given.iloc[:, weight], errors="coerce")
    sources, targets = (names.iloc[:, at].astype(str) for at in (0, 1))
    return EdgeList.from_names(sources, targets, weights)


def _as_network(given: Any, names: pd.Index | None, directed: bool, what: str) -> Network:
    if isinstance(given, EdgeList):
        nodes, matrix = as_names(given.nodes, what), given.to_matrix(directed=directed, what=what)
        if given.directed and not directed:
            return labelled_network(matrix, nodes, nodes, directed=False, what=what)
        return SparseNetwork(matrix, nodes, directed=directed)
    if isinstance(given, Network):
        if given.directed == directed or isinstance(given, BipartiteNetwork):
            return given
        matrix = given.matrix if hasattr(given, "matrix") else given.to_numpy()
        return labelled_network(matrix, given.nodes, given.nodes, directed=directed, what=what)
    matrix = as_matrix(given, what)
    n_rows, n_cols = matrix.shape
    if isinstance(given, pd.DataFrame):
        unlabelled = all(axis.equals(pd.RangeIndex(len(axis))) for axis in given.axes)
        if names is None or not unlabelled:
            return labelled_network(matrix, *given.axes, directed=directed, what=what)
    if names is not None and len(names) != n_cols:
        raise InputError(
            f"{what} has {n_cols:,} columns, but there are {len(names):,} names. "
            "Give one for each column in nodes=, or pass a labelled frame."
        )
    cols = range(n_cols) if names is None else names
    rows = cols if n_rows == n_cols else [f"source_{at}" for at in range(n_rows)]
    return labelled_network(matrix, rows, cols, directed=directed, what=what)


def _common(
    named: dict[str, pd.Index], complete: list[str], wanted: pd.Index | None, what: str
) -> pd.Index:
    """Keep the names that every `complete` network has, and report on the others."""
    first, *others = named.values()
    if all(names.equals(first) for names in others) and wanted is None and len(first):
        return first
    if wanted is None and (empty := [group for group, names in named.items() if not len(names)]):
        raise InputError(f"Network {empty[0]!r} is empty. If that is right, list its nodes=.")
    every = reduce(lambda a, b: a.union(b, sort=False), named.values())
    if not len(every):
        raise InputError("The networks have no nodes.")
    largest = max(named, key=lambda group: len(named[group]))
    for group, names in named.items():
        if len(names) and group != largest:
            remedy = f"Name the {what} of {group!r} and {largest!r} alike."
            require_overlap(
                list(names), list(named[largest]), f"network {largest!r}", remedy=remedy
            )
    if wanted is not None:
        require_overlap(list(wanted), list(every), "networks", remedy="Check nodes=.")
    offered = every if wanted is None else wanted
    shared = np.all([offered.isin(named[group]) for group in complete] or [[True]], axis=0)
    kept = offered[np.broadcast_to(shared, len(offered))]
    if not len(kept):
        raise InputError(f"No {what} are in every network. Name them alike.")
    if len(dropped := offered.difference(kept)):
        warn(
            f"{len(dropped):,} of {len(offered):,} {what} are not in every network and are "
            f"dropped: {preview(dropped)}."
        )
    absent = {group: int((~kept.isin(names)).sum()) for group, names in named.items()}
    if wanted is None and any(absent.values()):
        counts = ", ".join(f"{count:,} from {group!r}" for group, count in absent.items() if count)
        warn(
            f"Some of the {len(kept):,} {what} are absent from a network ({counts}) and have no "
            "edges there. If they were not measured, drop them with join='inner'."
        )
    return kept
