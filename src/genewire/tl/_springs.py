"""Model a network as masses on springs."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.errors import InputError, check_choice, preview, warn
from genewire.core.geometry import springs as core
from genewire.core.geometry.graphs import from_edges, spring_graph
from genewire.core.network import NetworkSet, SparseNetwork
from genewire.core.seeds import draw_seed


def springs(
    adata: store.Container,
    *,
    network: str = "network",
    masses: str | None = None,
    forces: str | None = None,
    rescale: bool = True,
    rng: int | np.random.Generator = 0,
    key_added: str = "springs",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Find each edge's stiffness and each node's vibrational centrality (Lecca et al. 2023).

    Vibration is `sqrt(L+[i, i])` within a node's component, and is large on the periphery. At
    equilibrium an edge's stiffness is `1 - weight * effective resistance`: the chance that a
    random spanning tree does without it. A bridge has none.

    Parameters
    ----------
    adata
        An object with a network set, or with a graph in `.obsp`.
    network
        The key of a network set, whose groups are each modelled alone, or of `.obsp`.
    masses
        A column of positive masses in `.var` (`.obs`, for a graph of cells). The default is the
        summed weight of a node's edges. Masses matter only under `forces`.
    forces
        A column of forces on the nodes. Stiffness is then the shortest least-squares solution of
        Hooke's law, which may be negative and is never rescaled.
    rescale
        Divide the stiffness at equilibrium by its largest value.
    rng
        The seed of the estimate that serves components of more than 10,000 nodes.
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes `vibrational_centrality`, `mass` and, under forces, `unexplained_force` to `.var` or
    `.obs`, and the stiffness as a network set. `get.table` lists every edge's stiffness, including
    the zeros that a network leaves out.
    """
    check_choice("rescale", rescale, (False, True))
    seed = draw_seed(rng)
    data = store.destination(adata, mod, key_added, copy=copy)
    networks = load_graphs(data, network)
    nodes = sorted_nodes(networks)
    params = {"network": network, "masses": masses, "forces": forces, "rescale": rescale}
    result = store.Result("tl.springs", networks.nodes, params | {"rng": seed}, networks.axis)
    for group, graph in networks.networks.items():
        weights = spring_graph(graph, group)
        mass = weights.sum(axis=1)
        joined = mass > 0
        if masses is not None:
            mass = _numbers(data.column(masses, networks.axis), nodes, joined, positive=True)
        if forces is not None:
            force = _numbers(data.column(forces, networks.axis), nodes, joined, positive=False)
        found = core.equilibrium(weights, seed)
        columns = {"mass": mass}
        if forces is not None:
            found, columns["unexplained_force"] = core.under_forces(found, force, mass)
        elif rescale:
            found = found.rescaled()
        add_springs(result, group, found, nodes, **columns)
    flag_constant(result, networks)
    return store.save(data, key_added, result, copy=copy)


def load_graphs(data: store.Dataset, key: str) -> NetworkSet:
    """Read networks in which a large weight means a strong tie."""
    networks = store.load_networks(data, key)
    if networks.axis == "obs" and key.endswith("distances"):
        raise InputError(
            f"{key!r} holds distances, but springs read a large weight as a strong tie. "
            f"Use network={key.removesuffix('distances') + 'connectivities'!r}."
        )
    return networks


def sorted_nodes(networks: NetworkSet) -> pd.Index:
    """Return the nodes in the order in which `spring_graph` puts them."""
    return networks.nodes[next(iter(networks.networks.values())).name_order()]


def add_springs(
    result: store.Result, group: str, found: core.Springs, nodes: pd.Index, **columns: Any
) -> None:
    """Add one group's springs, and further columns, which describe `nodes` in that order."""
    if found.estimated:
        warn(
            f"{group!r} has a component of more than {core.EXACT_NODES:,} nodes, so its springs "
            "are estimates: stiffness to about 0.02, vibration to about 3%."
        )
    frame = pd.DataFrame({"vibrational_centrality": found.vibration, **columns}, index=nodes)
    result.columns[group] = {name: c.to_numpy() for name, c in frame.reindex(result.nodes).items()}
    at = result.nodes.get_indexer(nodes)
    matrix = from_edges(at[found.first], at[found.second], found.stiffness, len(result.nodes))
    result.networks[group] = SparseNetwork(matrix, result.nodes)
    ends = {"source": nodes[found.first], "target": nodes[found.second]}
    edges = pd.DataFrame({"group": group, **ends, "stiffness": found.stiffness})
    result.tables["edges"] = pd.concat([result.tables.get("edges"), edges], ignore_index=True)


def flag_constant(result: store.Result, networks: NetworkSet) -> None:
    """Pass on which genes did not vary, so that no ranking calls their lost edges a change."""
    for group, flags in networks.constant.items():
        result.columns[group]["constant"] = flags


def _numbers(
    column: pd.Series, nodes: pd.Index, needed: np.ndarray, *, positive: bool
) -> np.ndarray:
    if column.dtype.kind not in "iuf":
        raise InputError(f"{column.name!r} must hold numbers; it holds {column.dtype}.")
    values = column.reindex(nodes).to_numpy(np.float64, na_value=np.nan)
    if (bad := needed & ~(np.isfinite(values) & (values > (0 if positive else -np.inf)))).any():
        kind = "positive" if positive else "finite"
        raise InputError(
            f"{column.name!r} must be {kind} for every node with an edge. "
            f"Fill it in for {preview(nodes[bad])}."
        )
    return values
