"""Networks from files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from genewire.io._align import Join, check_groups
from genewire.io._dense import read_dense
from genewire.io._edge_list import EdgeList
from genewire.io._edges import edge_table, named_ends, names_edges, open_edges
from genewire.io._numbers import is_number, is_value
from genewire.io._objects import from_networks
from genewire.io._table import Table
from genewire.io._text import File

if TYPE_CHECKING:
    from anndata import AnnData


def read_networks(
    paths: Mapping[str, File],
    *,
    nodes: Sequence[str] | None = None,
    directed: bool = False,
    join: Join = None,
) -> AnnData:
    """Read one network file for each group, and align them by node name.

    Parameters
    ----------
    paths
        By group, in order: a labelled matrix, an edge list, SIF, extended SIF or GraphML, each
        plain or gzipped. A rectangular matrix is sources x targets.
    nodes
        The nodes to use. The default follows `join`.
    directed, join
        As in `from_networks`.

    Returns
    -------
    An object with the nodes as `.var`, no observations, and the network set "network".
    """
    check_groups(paths)
    networks = {group: read_network(path) for group, path in paths.items()}
    return from_networks(networks, nodes=nodes, directed=directed, join=join)


def read_network(path: File) -> EdgeList | pd.DataFrame:
    """Read one file, as edges or as a labelled matrix."""
    found = open_edges(path)
    if isinstance(found, EdgeList):
        return found
    return _matrix_table(found) if _is_matrix(found) else edge_table(found)


def _is_matrix(table: Table) -> bool:
    header, rows = table.header(), [row.cells for row in table.head[1:]]
    is_entry = is_number if table.width == 2 else is_value  # in a list of pairs, NA is a gene
    if names_edges(header) or not any(is_entry(cells[1]) for cells in rows[:3] if cells[1:]):
        return False
    if named_ends(header):
        return not is_number(rows[0][0]) or len(rows) == table.width > 3
    if rows[0][0] in header[1:] and not is_number(rows[0][0]):
        return True
    return (not header[0] or table.width > 3) and 2 * sum(map(is_value, rows[0])) >= len(rows[0])


def _matrix_table(table: Table) -> pd.DataFrame:
    header, line = table.header(), table.head[0].line
    if all(map(is_number, header)):
        problem = "there are only numbers. Label a matrix's rows and columns, or an edge list's."
        raise table.error(line, problem)
    names, values = read_dense(table) or _untidy_rows(table)
    if table.width <= 4 and len(names) > table.width and all(map(str.isdecimal, names)):
        problem = "this may be a list of edges. Name its columns source, target and weight."
        raise table.error(line, problem)
    if header[0] and len(names) == table.width and all(map(is_number, names)):  # only a header
        values = table.body(line).numbers(range(table.width))
        return pd.DataFrame(values, index=header, columns=header, copy=False)
    return pd.DataFrame(values, index=names, columns=header[1:], copy=False)


def _untidy_rows(table: Table) -> tuple[list[str], np.ndarray]:
    numeric = range(1, table.width)
    body = table.body(table.head[0].line, numeric, complete=True)
    if "" in (names := list(body.text(0))):
        raise body.error(names.index(""), "the row has no name. Name it, or remove it.")
    return names, body.numbers(numeric)
