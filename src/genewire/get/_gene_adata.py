"""Genes as observations, for scanpy's clustering and plots."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from genewire import store
from genewire.core.errors import InputError, check_integer
from genewire.core.memory import require_memory
from genewire.core.neighbors import neighbor_graph
from genewire.core.network import SparseNetwork
from genewire.store import turned

if TYPE_CHECKING:
    from anndata import AnnData


def gene_adata(
    adata: store.Container,
    group: Any = None,
    *,
    key: str = "network",
    n_neighbors: int = 15,
    whole_networks: bool = True,
    mod: str | None = None,
) -> AnnData:
    """Return a new object with genes as observations, for `sc.tl.leiden` and `sc.tl.umap`.

    Parameters
    ----------
    adata
        An object with a network set.
    group
        The group whose graph scanpy uses by default. None is the mean of all groups' graphs.
    key
        The key of the network set.
    n_neighbors
        How many of each gene's strongest positive edges make its graph.
    whole_networks
        Include the networks themselves, which takes genes x genes memory unless they are sparse.
    mod
        The modality of a MuData.

    Returns
    -------
    `.var` as `.obs`, `.varm` as `.obsm` and `.X` transposed (if it is in memory). Each network is
    in `.obsp["{key}_{group}"]`, and its graph under `neighbors_key="{key}_{group}"`.
    """
    n_neighbors = check_integer("n_neighbors", n_neighbors)
    data = store.Dataset(adata, mod)
    networks = store.load_networks(data, key)
    if networks.axis != "var":
        raise InputError(f"{key!r} is a network between cells, which are observations already.")
    chosen = networks.groups
    if group is not None:
        chosen = [store.pick_label(networks.groups, group, "group")]
    dense = sum(not isinstance(each, SparseNetwork) for each in networks.networks.values())
    need = 4.0 * whole_networks * dense * len(networks.nodes) ** 2
    require_memory(need, "Holding the networks whole", "Pass whole_networks=False.")

    genes = turned.turned(data, networks.nodes)
    graphs, names = {}, set()
    for label, network in networks.networks.items():
        name = f"{key}_" + re.sub(r"[^\w.+-]+", "_", label)
        while name in names:
            name += "_"
        names.add(name)
        graphs[label] = neighbor_graph(network, n_neighbors)
        turned.put_neighbors(genes, name, graphs[label], n_neighbors)
        if whole_networks:
            is_sparse = isinstance(network, SparseNetwork)
            matrix = network.to_scipy() if is_sparse else network.to_numpy(np.float32)
            turned.put_matrix(genes, name, matrix)
    mean = sum(graphs[label] for label in chosen) / len(chosen)
    turned.put_neighbors(genes, "neighbors", mean, n_neighbors)
    return genes
