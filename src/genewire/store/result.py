"""What a tool found, before it is stored and after it is read back."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from genewire.core.network import Network


@dataclass
class Result:
    """One tool's output. A *label* is a group or a comparison; "" labels what all share.

    Attributes
    ----------
    tool
        The function that made it, such as "tl.rewiring".
    nodes
        The genes (or cells) that the columns, arrays and networks describe, in their order.
    params
        The arguments, as scalars and lists, for a methods section.
    axis
        "var" for genes, "obs" for cells.
    columns
        `columns[label][field]`, one value for each node, kept in `.var` or `.obs`.
    arrays
        `arrays[label][field]`, one row for each node, kept in `.varm` or `.obsm`.
    networks
        `networks[label]`, kept in `.varp` or `.obsp`, or as a factor in `.varm`.
    tables
        Frames kept in `.uns`, without their index. `get.table` returns the first by default.
    info
        Other scalars, arrays and dicts kept in `.uns`. Keys are ours, never users' labels.
        Nothing here or in `tables` follows a subset of the nodes, so refer to nodes by name.
    """

    tool: str
    nodes: pd.Index
    params: dict[str, Any] = field(default_factory=dict)
    axis: Literal["var", "obs"] = "var"
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)
    arrays: dict[str, dict[str, Any]] = field(default_factory=dict)
    networks: dict[str, Network] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    info: dict[str, Any] = field(default_factory=dict)
