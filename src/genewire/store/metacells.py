"""The new object that holds metacells."""

from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genewire.store.dataset import METACELLS, Dataset
from genewire.store.result import Result
from genewire.store.slots import load, save


def stored_coordinates(data: Dataset, use_rep: str | None) -> np.ndarray | None:
    """Return the cells' `.obsm` entry, by default their PCA if they have one."""
    if use_rep is None and "X_pca" not in data.adata.obsm:
        return None
    points = data.matrix(use_rep or "X_pca", "obsm")
    return points.toarray() if sparse.issparse(points) else np.asarray(points)


def stored_membership(data: Dataset) -> sparse.csr_array:
    """Return the metacells x cells matrix of the metacells that the object still has."""
    return sparse.csr_array(load(data, METACELLS).arrays[""]["membership"])


def metacell_object(
    source: Dataset, cells: np.ndarray, values: np.ndarray, counts: np.ndarray
) -> Dataset:
    """Make an object with a row for each row of `cells`, and the annotations that they share."""
    names = pd.Index([f"metacell{at}" for at in range(len(cells))])
    prefixes = tuple(f"{mod}:" for mod in getattr(source.container, "mod", ()))
    shared = [name for name in source.container.obs if not str(name).startswith(prefixes)]
    obs = {}
    for name in dict.fromkeys([*source.adata.obs, *shared]):
        column = source.adata.obs[name] if name in source.adata.obs else source.column(str(name))
        codes = pd.factorize(column.iloc[cells.ravel()])[0].reshape(cells.shape)
        if (codes == codes[:, :1]).all():
            obs[name] = column.iloc[cells[:, 0]].set_axis(names)
            if isinstance(column.dtype, pd.CategoricalDtype):
                obs[name] = obs[name].cat.remove_unused_categories()
    var = source.adata.var.copy()
    return Dataset(AnnData(values, pd.DataFrame(obs, names), var, layers={"counts": counts}))


def add_graph(
    data: Dataset, use_rep: str, points: np.ndarray, distances: Any, weights: Any
) -> None:
    """Store coordinates and their neighbour graph where scanpy looks for them."""
    data.adata.obsm[use_rep] = points
    data.adata.obsp["distances"] = sparse.csr_matrix(distances)
    data.adata.obsp["connectivities"] = sparse.csr_matrix(weights)
    params = {"n_neighbors": int(distances.indptr[1]) + 1, "method": "knn", "use_rep": use_rep}
    keys = {"connectivities_key": "connectivities", "distances_key": "distances"}
    data.adata.uns["neighbors"] = {**keys, "params": params | {"metric": "euclidean"}}


def add_record(
    data: Dataset, source: Dataset, membership: Any, params: dict[str, Any], groups: pd.DataFrame
) -> None:
    """Store how the metacells were made, and from which of the source's cells."""
    result = Result("pp.metacells", data.names("obs"), params, "obs", tables={"groups": groups})
    result.arrays[""] = {"membership": membership}
    result.info["overlapping"] = bool(membership.sum(axis=0).max() > 1)
    result.info["cells"] = source.adata.obs_names.to_numpy(object)
    save(data, METACELLS, result)
