"""Networks that users hold in memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from genewire import store
from genewire.io._align import Join, align

if TYPE_CHECKING:
    from anndata import AnnData


def from_networks(
    networks: Mapping[str, Any],
    *,
    nodes: Sequence[str] | None = None,
    directed: bool = False,
    join: Join = None,
) -> AnnData:
    """Make an AnnData of networks, one for each group, aligned by node name.

    Parameters
    ----------
    networks
        By group, in order: an array, a sparse matrix, a labelled frame, a frame of `source`,
        `target` and optionally `weight`, a networkx graph or a `Network`. A rectangular matrix is
        sources x targets, and is seen as its projection onto the targets.
    nodes
        The names of an array's columns. For inputs that carry names, the nodes to use.
    directed
        Entry (i, j) is the edge from i to j. If False, matrices must be symmetric.
    join
        What to do with a node that some network lacks: "inner" drops it, and "outer" keeps it,
        without edges there. By default it is dropped if a matrix lacks it, since it was not
        measured, and kept if an edge list or graph does, since it lost its edges.

    Returns
    -------
    An object with the nodes as `.var`, no observations, and the network set "network".
    Arrays of floats that need no aligning are shared with it, not copied.
    """
    aligned = align(networks, nodes=nodes, directed=directed, join=join)
    names = aligned.nodes
    for network in aligned.networks.values():
        names = names.union(getattr(network, "sources", names), sort=False)
    data = store.Dataset(store.new_container(names))
    params = {"directed": bool(directed), "join": join}
    store.save(data, "network", store.network_result("from_networks", aligned, params))
    return data.adata
