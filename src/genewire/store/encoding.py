"""Values in the forms that h5ad, zarr and h5mu can all hold, and back."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.memory import require_square
from genewire.core.network import (
    BipartiteNetwork,
    DenseNetwork,
    FactoredNetwork,
    Link,
    Network,
    from_matrix,
)


def storable(value: Any) -> Any:
    """Return a value that `.uns` can write."""
    if isinstance(value, Mapping):
        return {str(key): storable(item) for key, item in value.items()}
    if isinstance(value, pd.DataFrame):
        columns = {name: storable_column(value[name]) for name in value}
        return pd.DataFrame(columns, index=pd.RangeIndex(len(value)))
    if isinstance(value, list | tuple | range | set | pd.Index | pd.Series | pd.Categorical):
        array = np.asarray(sorted(value) if isinstance(value, set) else list(value))
        return array.astype(str).astype(object) if array.dtype.kind in "UO" else array
    if isinstance(value, np.random.Generator):
        return "Generator"
    return str(value) if isinstance(value, PathLike) else value


def restored(value: Any, *, lists: bool = False) -> Any:
    """Undo `storable`, and what a trip through a file does. Text arrays become lists."""
    if isinstance(value, Mapping):
        return {key: restored(item, lists=lists) for key, item in value.items()}
    if isinstance(value, pd.DataFrame):
        columns = {name: _plain_column(value[name]) for name in value}
        return pd.DataFrame(columns, index=pd.RangeIndex(len(value)))
    if isinstance(value, np.generic | np.ndarray | pd.api.extensions.ExtensionArray):
        plain = lists or not value.shape or value.dtype.kind in "OUT"
        return value.tolist() if plain else value
    return value


def storable_column(values: Any) -> Any:
    """Text becomes categorical, the one text type that holds missing values in every format."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return values
    series = pd.Series(values)
    if pd.api.types.infer_dtype(series) in (
        "integer",
        "floating",
        "mixed-integer-float",
        "boolean",
    ):
        return (
            series.astype(float).to_numpy() if series.hasnans else series.infer_objects().to_numpy()
        )
    text = pd.Categorical(series)
    return pd.Categorical.from_codes(text.codes, pd.Index(map(str, text.categories), dtype=object))


def _plain_column(series: pd.Series) -> np.ndarray:
    return series.to_numpy(dtype=None if series.dtype.kind in "biuf" else object, copy=True)


def spread_column(values: Any, positions: np.ndarray, n: int) -> Any:
    """Place a storable column among all `n` rows. Other rows are missing, or False."""
    sources = np.full(n, -1)
    sources[positions] = np.arange(len(positions))
    fill = False if values.dtype == bool else None
    return pd.api.extensions.take(values, sources, allow_fill=True, fill_value=fill)


def gather_column(values: pd.Series, positions: np.ndarray, dtype: str) -> Any:
    """Undo `spread_column`."""
    if dtype != "category":
        return values.to_numpy()[positions].astype(dtype)
    text = pd.Categorical(values)
    return pd.Categorical.from_codes(text.codes[positions], text.categories.tolist())


def spread_array(values: Any, positions: np.ndarray, n: int) -> Any:
    """Place the nodes' rows among all `n` rows. Other rows are NaN, or zero."""
    if sparse.issparse(values):
        return sparse.csr_matrix(_selector(positions, n, values.dtype) @ values)
    if _is_whole(positions, n):
        return values
    out = np.full((n, *values.shape[1:]), np.nan if values.dtype.kind == "f" else 0, values.dtype)
    out[positions] = values
    return out


def gather_array(values: Any, positions: np.ndarray) -> Any:
    """Undo `spread_array`."""
    values = values if sparse.issparse(values) else np.asarray(values)
    return values if _is_whole(positions, values.shape[0]) else values[positions]


def encode_network(network: Network, positions: np.ndarray, n: int) -> tuple[Any, dict[str, Any]]:
    """Return a network's matrix or factor among all `n` rows, and how to read it."""
    if isinstance(network, FactoredNetwork):
        form = {"form": "factored", "kind": network.link.kind, "power": network.link.power}
        return spread_array(network.factor, positions, n), form
    if isinstance(network, BipartiteNetwork):
        form = {"form": "bipartite", "sources": network.sources}
        return spread_array(network.factor, positions, n), form
    dense = isinstance(network, DenseNetwork)
    matrix = network.matrix  # type: ignore[attr-defined]
    if dense and not _is_whole(positions, n) and 2 * len(positions) ** 2 > n**2:
        require_square(n, matrix.itemsize, "A dense network")
        matrix, inner = np.zeros((n, n), matrix.dtype), matrix
        matrix[np.ix_(positions, positions)] = inner
    elif not _is_whole(positions, n):
        require_square(len(positions), 32 * dense, "Storing a network")
        entries = sparse.coo_matrix(matrix)
        at = positions.astype(entries.row.dtype)
        matrix = sparse.coo_matrix((entries.data, (at[entries.row], at[entries.col])), (n, n))
    matrix = sparse.csr_matrix(matrix) if sparse.issparse(matrix) else matrix
    return matrix, {"form": "dense" if dense else "sparse", "directed": network.directed}


def decode_network(
    stored: Any, form: dict[str, Any], positions: np.ndarray, names: pd.Index
) -> Network:
    """Undo `encode_network`."""
    nodes = names[positions]
    if form["form"] == "factored":
        link = Link(form["kind"], form["power"])
        return FactoredNetwork(gather_array(stored, positions), nodes, link)
    if form["form"] == "bipartite":
        return BipartiteNetwork(gather_array(stored, positions), nodes, pd.Index(form["sources"]))
    network = from_matrix(stored, names, directed=form["directed"])
    network = network if _is_whole(positions, len(names)) else network.take(positions)
    if form["form"] == "dense" and sparse.issparse(stored):
        return DenseNetwork(network.to_numpy(stored.dtype), nodes, directed=form["directed"])
    return network


def _selector(positions: np.ndarray, n: int, dtype: Any) -> sparse.csr_matrix:
    k = len(positions)
    return sparse.csr_matrix((np.ones(k, dtype), (positions, np.arange(k))), (n, k))


def _is_whole(positions: np.ndarray, n: int) -> bool:
    return np.array_equal(positions, np.arange(n))
