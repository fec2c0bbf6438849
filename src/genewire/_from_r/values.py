"""Values in the few forms that reticulate converts faithfully. R/R/values.R is the other half.

A packed value is a scalar, None, or a dict whose "kind" says what it stands for.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.io._edge_list import EdgeList
from genewire.io._matrix import labelled_network

_R_INTEGERS = 2**31 - 1


@dataclass
class Typed:
    """A value whose arrays remember their NumPy type in R, so that it comes back as it was."""

    value: Any


def pack(value: Any) -> Any:
    """Make a value ready for R."""
    if isinstance(value, Typed):
        return {"kind": "typed", "value": pack(value.value)}
    if isinstance(value, Mapping):
        items = [pack(item) for item in value.values()]
        return {"kind": "dict", "names": _texts(value), "values": items}
    if isinstance(value, pd.DataFrame):
        names = None if pd.api.types.is_integer_dtype(value.index) else _texts(value.index)
        columns = pack(dict(value.items()))
        return {"kind": "frame", "columns": columns, "names": names, "n": len(value)}
    if sparse.issparse(value):
        matrix = sparse.csc_matrix(value, copy=True)
        matrix.sum_duplicates()  # also sorts the indices, as R requires
        parts = {"i": matrix.indices, "p": matrix.indptr, "x": matrix.data}
        return {"kind": "sparse", "shape": list(matrix.shape), "dtype": matrix.dtype.name} | parts
    if isinstance(value, np.generic | np.ndarray) and not value.shape:
        value = value.item()
    if isinstance(value, str) or not np.iterable(value):
        return float(value) if isinstance(value, int) and abs(value) > _R_INTEGERS else value
    return _pack_array(value if hasattr(value, "dtype") else np.array(list(value)))


def unpack(packed: Any, *, directed: bool = False) -> Any:
    """Rebuild what R sent. `directed` says whether a labelled sparse matrix may be asymmetric."""
    if not isinstance(packed, dict):
        return packed
    match packed["kind"]:
        case "list":
            return list(packed["values"])
        case "record":
            return packed
        case "dict":
            items = (unpack(item, directed=directed) for item in packed["values"])
            return dict(zip(packed["names"], items, strict=True))
        case "array":
            return _unpack_array(packed["values"], packed["dtype"])
        case "text" if packed["factor"]:
            return pd.Categorical.from_codes(packed["codes"], packed["levels"], packed["ordered"])
        case "text":
            return np.array([*packed["levels"], np.nan], object)[packed["codes"]]
        case "frame":
            index = pd.RangeIndex(packed["n"]) if packed["names"] is None else packed["names"]
            return pd.DataFrame(unpack(packed["columns"]), index=index)
        case "series":
            return pd.Series(unpack(packed["values"]), index=packed["names"])
        case "sparse":
            values, rows, starts = (_only_column(packed[part]) for part in "xip")
            values = values.astype(packed["dtype"], copy=False)
            return sparse.csc_matrix((values, rows, starts), tuple(packed["shape"]))
        case "labelled":
            matrix, rows, columns = unpack(packed["values"]), packed["rows"], packed["columns"]
            if not sparse.issparse(matrix):
                return pd.DataFrame(matrix, rows, columns, copy=False)
            matrix = sparse.csr_array(matrix)
            return labelled_network(matrix, rows, columns, directed=directed, what="A network")
        case "graph":
            ends = (np.array(packed[end], int) for end in ("sources", "targets"))
            weights, nodes = np.array(packed["weights"]), pd.Index(packed["nodes"], dtype=object)
            return EdgeList(nodes, next(ends), next(ends), weights, packed["directed"])
    raise TypeError(f"R sent an unknown kind of value: {packed['kind']!r}.")


def _pack_array(values: Any) -> dict[str, Any]:
    if values.dtype.kind not in "biuf":
        text = pd.Categorical(values)
        return {
            "kind": "text",
            "codes": text.codes.astype(np.int32),
            "levels": _texts(text.categories),
            "ordered": bool(text.ordered),
            "factor": isinstance(values.dtype, pd.CategoricalDtype),
        }
    dtype = values.dtype.name
    if isinstance(values.dtype, np.dtype):
        values = np.asarray(values)
    else:  # pandas' nullable types
        values = values.to_numpy(float, na_value=np.nan)
    if values.dtype.kind in "iu":
        fits = values.min(initial=0) >= -_R_INTEGERS and values.max(initial=0) <= _R_INTEGERS
        values = values.astype(np.int32 if fits else float, copy=False)
    return {"kind": "array", "values": values, "dtype": dtype}


def _unpack_array(values: np.ndarray, dtype: str | None) -> Any:
    """Without a type, share R's memory, which is read-only. With one, copy into Python's layout."""
    if dtype in ("Int64", "boolean"):
        return pd.array(values, dtype)
    return values if dtype is None else np.array(values, dtype, order="C")


def _only_column(frame: pd.DataFrame) -> np.ndarray:
    values = frame.iloc[:, 0].to_numpy()
    values.flags.writeable = True  # pandas has copied it from R, and only guards its own view
    return values


def _texts(names: Any) -> list[str]:
    return list(map(str, names.tolist() if isinstance(names, pd.Index) else names))
