"""Network sets in the store."""

from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from genewire.core.errors import InputError
from genewire.core.network import NetworkSet, from_matrix, is_symmetric
from genewire.store.dataset import ONE_GROUP, Dataset
from genewire.store.provenance import stored_tools
from genewire.store.result import Result
from genewire.store.slots import load


def new_container(nodes: pd.Index) -> AnnData:
    """Return an AnnData with these genes and no observations."""
    return AnnData(obs=pd.DataFrame(index=pd.Index([], dtype=str)), var=pd.DataFrame(index=nodes))


def network_result(tool: str, networks: NetworkSet, params: dict[str, Any]) -> Result:
    """Wrap a network set for `save`."""
    flags = {group: {"constant": flag} for group, flag in networks.constant.items()}
    columns = flags if any(flag.any() for flag in networks.constant.values()) else {}
    return Result(tool, networks.nodes, params, networks.axis, columns, networks=networks.networks)


def load_networks(data: Dataset, key: str) -> NetworkSet:
    """Read a stored network set, or a plain `.obsp` or `.varp` matrix as a set of one."""
    if key not in stored_tools(data):
        for axis in ("obs", "var"):
            if key in getattr(data.adata, f"{axis}p"):
                matrix = data.matrix(key, f"{axis}p")
                if not np.isfinite(matrix.sum(dtype=np.float64)):
                    raise InputError(
                        f".{axis}p[{key!r}] has missing or infinite weights. Set them to 0."
                    )
                network = from_matrix(matrix, data.names(axis), directed=not is_symmetric(matrix))
                return NetworkSet({ONE_GROUP: network}, axis)  # type: ignore[arg-type]
    result = load(data, key, run_first="pp.coexpression or gw.pp.add_networks")
    if not result.networks:
        raise InputError(f"{key!r} is a result of {result.tool}, which holds no networks.")
    constant = {
        g: fields["constant"] for g, fields in result.columns.items() if "constant" in fields
    }
    return NetworkSet(result.networks, result.axis, constant)
