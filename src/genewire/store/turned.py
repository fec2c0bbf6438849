"""An object turned round, with genes as observations, in the slots that scanpy reads."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genewire.store.dataset import Dataset

_SKETCH_DIMS = 16


def turned(data: Dataset, genes: pd.Index) -> AnnData:
    """Return a copy of these genes' annotations and arrays, and expression if it is in memory."""
    adata: Any = data.adata
    at = data.names().get_indexer(genes)
    held = not adata.isbacked and (isinstance(adata.X, np.ndarray) or sparse.issparse(adata.X))
    return AnnData(
        adata.X[:, at].T if held else None,
        obs=_in_memory(adata.var).iloc[at].copy(),
        var=_in_memory(adata.obs).copy(),
        obsm={
            name: deepcopy(array.iloc[at] if isinstance(array, pd.DataFrame) else array[at])
            for name, array in adata.varm.items()
        },
    )


def put_matrix(genes: AnnData, name: str, matrix: Any) -> None:
    """Store a network between the observations."""
    genes.obsp[name] = sparse.csr_matrix(matrix) if sparse.issparse(matrix) else matrix


def put_neighbors(genes: AnnData, key: str, graph: sparse.csr_array, n_neighbors: int) -> None:
    """Store a graph as `sc.pp.neighbors(key_added=key)` would."""
    prefix = "" if key == "neighbors" else f"{key}_"
    distances = graph.copy()
    distances.data = 1 - distances.data
    put_matrix(genes, f"{prefix}connectivities", graph)
    put_matrix(genes, f"{prefix}distances", distances)
    # UMAP wants coordinates, only to place disconnected parts: a random projection of the edges.
    directions = np.random.default_rng(0).normal(size=(genes.n_obs, _SKETCH_DIMS))
    genes.obsm[f"{prefix}sketch"] = graph @ directions
    genes.uns[key] = {
        "connectivities_key": f"{prefix}connectivities",
        "distances_key": f"{prefix}distances",
        "params": {"n_neighbors": n_neighbors, "method": "umap", "use_rep": f"{prefix}sketch"},
    }


def _in_memory(frame: Any) -> pd.DataFrame:
    return frame if isinstance(frame, pd.DataFrame) else frame.to_memory()
