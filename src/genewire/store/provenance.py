"""Which results an object holds, and whether what they were made from is still there."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any

import numpy as np

from genewire.core.errors import as_list, preview
from genewire.core.network import Network
from genewire.store.dataset import Dataset
from genewire.store.result import Result

_DIGESTED_ROWS = 16
# The arguments by which a tool names the results that it reads.
_SOURCES = ("network", "key", "keys")


def stored_tools(data: Dataset) -> dict[str, str]:
    """Return the key of each stored result, with the tool that made it."""
    return {
        key: str(record["tool"])
        for key, record in data.adata.uns.items()
        if isinstance(record, Mapping) and "format_version" in record and "tool" in record
    }


def stored_version(data: Dataset, key: str) -> str:
    """Return the version of genewire that made a result."""
    return str(data.adata.uns[key]["version"])


def staleness(data: Dataset, key: str, result: Result) -> str | None:
    """Say so if a result that this one describes has since been replaced."""
    if replaced := [name for name in _replaced(data, key) if name != result.params.get("network")]:
        return f"{key!r} describes an earlier {preview(replaced)}. Run {result.tool} again."
    return None


def has_newer_networks(data: Dataset, key: str, result: Result) -> bool:
    """Whether the networks that a result was made from have since been replaced."""
    return result.params.get("network") in _replaced(data, key)


def sources(data: Dataset, key: str, result: Result) -> list[str]:
    """List the stored results that the arguments name, each followed by its digest."""
    named = (name for argument in _SOURCES for name in as_list(result.params.get(argument)))
    stored = [name for name in named if name != key and name in stored_tools(data)]
    return [text for name in stored for text in (name, str(data.adata.uns[name]["digest"]))]


def _replaced(data: Dataset, key: str) -> list[str]:
    uns, stored = data.adata.uns, stored_tools(data)
    pairs = np.reshape(uns[key]["sources"], (-1, 2)).tolist()
    return [name for name, then in pairs if name in stored and uns[name]["digest"] != then]


def digest(result: Result, columns: Iterable[Any]) -> str:
    """Return a mark that changes when a result is replaced by a different one."""
    numbers = (table.select_dtypes("number") for table in list(result.tables.values())[:1])
    parts = [*columns, *numbers, *map(_some_rows, result.networks.values())]
    with np.errstate(over="ignore"):  # single precision, so that rounding is no change
        arrays = [np.asarray(getattr(values, "codes", values), np.float32) for values in parts]
    return sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]


def _some_rows(network: Network) -> np.ndarray:
    return network.block(np.linspace(0, len(network) - 1, _DIGESTED_ROWS).astype(int))
