"""A network as a matrix, before it is put on common nodes."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.errors import InputError, preview
from genewire.core.network import BipartiteNetwork, Network, from_matrix, is_symmetric
from genewire.core.parallel import slices, thread_map


def as_names(labels: Any, what: str) -> pd.Index:
    """Return labels as text, refusing missing and repeated ones."""
    labels = list(labels)
    names = pd.Index(list(map(str, labels)), dtype=object)
    if pd.Series(labels, dtype=object).isna().any() or "" in names:
        raise InputError(
            f"{what} has a missing name. Name it; pandas reads the gene NA as missing "
            "unless keep_default_na=False."
        )
    if not names.is_unique:
        raise InputError(
            f"{what} has duplicate names: {preview(names[names.duplicated()].unique())}. "
            "Merge them or make them unique."
        )
    return names


def as_matrix(values: Any, what: str) -> Any:
    """Return a two-dimensional array of floats, copied only if it holds something else."""
    try:
        matrix = sparse.csr_array(values) if sparse.issparse(values) else np.asarray(values)
        if matrix.ndim != 2 or matrix.dtype.kind not in "biufO":
            raise TypeError(f"got {type(values).__name__} of shape {matrix.shape}, {matrix.dtype}")
        return matrix.astype(np.float32 if matrix.dtype == np.float32 else np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{what} must be a matrix of numbers, a frame of source and target, or a networkx "
            f"graph ({error}). Names belong in a frame's index; for files, use gw.read_networks."
        ) from None


def labelled_network(matrix: Any, rows: Any, cols: Any, *, directed: bool, what: str) -> Network:
    """Check a matrix. It is bipartite if its rows and columns are different things."""
    rows, cols = as_names(rows, what), as_names(cols, what)
    if not len(rows) or not len(cols):
        raise InputError(f"{what} has no nodes.")
    if len(rows) == len(cols) and not rows.equals(cols):
        if rows.isin(cols).all():
            matrix, cols = matrix[:, cols.get_indexer(rows)], rows
        elif _is_numbering(cols) or _respelt(rows, cols):
            cols = rows
        elif _is_numbering(rows):
            rows = cols
    _require_finite(matrix, rows, what)
    if rows.equals(cols):
        if not directed and not is_symmetric(matrix):
            raise InputError(
                f"{what} is not symmetric. Pass directed=True, or, if it holds one triangle "
                "of an undirected network, fill in the other."
            )
        return from_matrix(matrix, rows, directed=directed)
    matrix = matrix.toarray() if sparse.issparse(matrix) else matrix
    _require_bipartite(matrix, rows, cols, what)
    return BipartiteNetwork(matrix.T, cols, rows)


def r_name(name: str) -> str:
    """Spell a name as R's `make.names` does in the header of a data frame.

    >>> r_name("HLA-A"), r_name("7SK"), r_name("NA")
    ('HLA.A', 'X7SK', 'NA.')
    """
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return prefix + re.sub(r"[^\w.]", ".", name) + "." * (name == "NA")


def _respelt(rows: pd.Index, cols: pd.Index) -> bool:
    """Whether the header repeats the rows' names in order, but for R's spelling or the case."""
    pairs = zip(rows, map(str.casefold, cols), strict=True)
    return all(col in (row.casefold(), r_name(row).casefold()) for row, col in pairs)


def _is_numbering(names: pd.Index) -> bool:
    """Whether these are the labels that pandas or R give to an unlabelled axis."""
    styles = (("", 0), ("", 1), ("V", 1), ("X", 1))
    return any(
        all(name == f"{prefix}{at}" for at, name in enumerate(names, first))
        for prefix, first in styles
    )


def _require_finite(matrix: Any, rows: pd.Index, what: str) -> None:
    if sparse.issparse(matrix):
        bad = np.unique(matrix.tocoo().row[~np.isfinite(matrix.data)])
    else:
        finite = thread_map(lambda p: np.isfinite(matrix[p]).all(axis=1), slices(len(rows), 256))
        bad = np.flatnonzero(~np.concatenate(finite))
    if len(bad):
        raise InputError(
            f"{what} has missing or infinite weights in {len(bad):,} rows: {preview(rows[bad])}. "
            "Write 0 where there is no edge, or remove those nodes."
        )


def _require_bipartite(matrix: np.ndarray, rows: pd.Index, cols: pd.Index, what: str) -> None:
    """Refuse a square matrix with misspelt names or lost rows, which is no bipartite network."""
    shared = rows[rows.isin(cols)]
    if len(rows) == len(cols) and (2 * len(shared) > len(rows) or is_symmetric(matrix)):
        raise InputError(
            f"{what} is square, but its rows ({preview(rows.difference(cols), 3)}) and columns "
            f"({preview(cols.difference(rows), 3)}) have different names. Spell them alike."
        )
    if len(shared) == min(matrix.shape) > 1:
        core = matrix[np.ix_(rows.get_indexer(shared), cols.get_indexer(shared))]
        telling = len(np.unique(core)) > 1 and (
            len(shared) > 4 or 2 * len(core) > max(matrix.shape)
        )
        if telling and is_symmetric(core):
            raise InputError(
                f"{what} has {len(rows):,} rows and {len(cols):,} columns, and looks like a "
                "symmetric matrix that was cut short. Give it whole."
            )
