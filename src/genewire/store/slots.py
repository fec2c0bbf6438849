"""Write a result to an object's slots, and read it back."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import genewire
from genewire.core.errors import InputError, MissingError, preview
from genewire.core.network import BipartiteNetwork, FactoredNetwork
from genewire.store import encoding
from genewire.store.dataset import Container, Dataset
from genewire.store.provenance import digest, sources, stored_tools
from genewire.store.result import Result

FORMAT_VERSION = 1


class _Entry(NamedTuple):
    """One column, array or network of a result, and where it is kept."""

    part: str
    label: str
    field: str
    slot: str
    name: str
    dtype: str


def destination(container: Container, mod: str | None, key: str, *, copy: bool) -> Dataset:
    """Open the object that a tool will write to. What `save` would refuse is refused at once."""
    data = Dataset(container, mod)
    _require_writable(data, key, copy)
    return data


def save(data: Dataset, key: str, result: Result, *, copy: bool = False) -> Container | None:
    """Replace what is under `key`, wholly or not at all. With `copy`, write to a returned copy."""
    _require_writable(data, key, copy)
    old = data.adata.uns.get(key)
    if old and old["networks"] and not result.networks and old["tool"] != result.tool:
        raise InputError(f"{key!r} holds networks, which would be lost. Change key_added.")
    record, writes = _encode(data, key, result)
    if copy:
        data = Dataset(data.container.copy(), data.mod)
    elif data.adata.is_view:
        data.adata._init_as_actual(data.adata.copy())  # as scanpy does; spares the parent
    _commit(data, key, record, writes)
    return data.container if copy else None


def load(data: Dataset, key: str, *tools: str, run_first: str | None = None) -> Result:
    """Read a result for the nodes that the object still has, in their present order.

    If `tools` are given, one of them must have made it.
    """
    _require_stored(data, key, tools, " or gw.".join(tools) or run_first)
    record = data.adata.uns[key]
    if record["format_version"] > FORMAT_VERSION:
        raise InputError(f"{key!r} was stored by genewire {record['version']}. Upgrade to read it.")
    axis = str(record["axis"])
    names = data.names(axis)
    entries = _entries(record)
    values = [_fetch(data, key, entry) for entry in entries]
    members = [value for e, value in zip(entries, values, strict=True) if e.part == "members"]
    positions = np.flatnonzero(members[0]) if members else np.arange(len(names))
    params, info = (
        encoding.restored(record["params"], lists=True),
        encoding.restored(record["info"]),
    )
    result = Result(str(record["tool"]), names[positions], params, axis, info=info)  # type: ignore[arg-type]
    for name in encoding.restored(record["table_order"], lists=True):
        result.tables[name] = encoding.restored(record["tables"][name])
    for entry, value in zip(entries, values, strict=True):
        if entry.part == "columns":
            column = encoding.gather_column(value, positions, entry.dtype)
            result.columns.setdefault(entry.label, {})[entry.field] = column
        elif entry.part == "arrays":
            array = encoding.gather_array(value, positions)
            result.arrays.setdefault(entry.label, {})[entry.field] = array
        elif entry.part == "networks":
            form = encoding.restored(record["networks"][entry.name])
            result.networks[entry.label] = encoding.decode_network(value, form, positions, names)
    return result


def _require_stored(data: Dataset, key: str, tools: Sequence[str], run_first: str | None) -> None:
    stored = stored_tools(data)
    remedy = f"Run gw.{run_first} first." if run_first else "Run the tool first."
    if key not in stored:
        raise MissingError(f"There is no result {key!r}. {remedy} Stored: {preview(stored, 20)}.")
    if tools and stored[key] not in tools:
        if fitting := [name for name, tool in stored.items() if tool in tools]:
            remedy = f"Pass key=, one of {preview(fitting)}."
        raise InputError(
            f"{key!r} is a result of {stored[key]}, not of {' or '.join(tools)}. {remedy}"
        )


def _require_writable(data: Dataset, key: str, copy: bool) -> None:
    if not isinstance(key, str) or not key or re.search(r"[/\\]", key):
        raise InputError(f"key_added must be a name without slashes; got {key!r}.")
    if key in data.adata.uns and key not in stored_tools(data):
        raise InputError(f".uns[{key!r}] holds something else. Choose another key_added.")
    if data.adata.isbacked and (copy or data.adata.is_view):
        raise InputError(
            "A backed object cannot be copied, and a slice of one would be read whole. Pass the "
            "object itself, with groups= and mask_var=, or call .to_memory()."
        )


def _entries(record: Mapping[str, Any]) -> list[_Entry]:
    return [_Entry(*map(str, row)) for row in np.reshape(record["slots"], (-1, 6))]


def _fetch(data: Dataset, key: str, entry: _Entry) -> Any:
    slot = getattr(data.adata, entry.slot)
    if entry.name not in slot:
        raise MissingError(f"{key!r} has lost .{entry.slot}[{entry.name!r}]. Run the tool again.")
    return slot[entry.name]


def _encode(data: Dataset, key: str, result: Result) -> tuple[dict[str, Any], dict[_Entry, Any]]:
    others = (data.adata.uns[other] for other in stored_tools(data) if other != key)
    taken = {(e.slot, e.name.lower()) for record in others for e in _entries(record)}
    writes, forms = {}, {}
    for entry, value, form in _parts(data, key, result):
        while (entry.slot, entry.name.lower()) in taken:  # zarr may sit on a caseless disk
            entry = entry._replace(name=f"{entry.name}_")
        taken.add((entry.slot, entry.name.lower()))
        writes[entry] = value
        if form:
            forms[entry.name] = form
    columns = (value for entry, value in writes.items() if entry.part == "columns")
    record = {
        "format_version": FORMAT_VERSION,
        "version": genewire.__version__,
        "tool": result.tool,
        "axis": result.axis,
        "params": result.params,
        "slots": [text for entry in writes for text in entry],
        "networks": forms,
        "tables": result.tables,
        "table_order": list(result.tables),
        "info": result.info,
        "digest": digest(result, columns),
        "sources": sources(data, key, result),
    }
    return encoding.storable(record), writes


def _parts(data: Dataset, key: str, result: Result) -> Iterator[tuple[_Entry, Any, Any]]:
    axis, names = result.axis, data.names(result.axis)
    positions = np.arange(len(names)) if result.nodes is names else names.get_indexer(result.nodes)
    if (positions < 0).any():
        raise InputError(f"Not in {axis}_names: {preview(result.nodes[positions < 0])}.")

    def entry(part: str, label: str, field: str, slot: str, dtype: str = "") -> _Entry:
        # A label is spelt out only where there are several, or where it names a network.
        labelled = part == "networks" or len(set(getattr(result, part, ())) - {""}) > 1
        words = [key, field, re.sub(r"[^\w.+-]+", "_", label) if labelled else ""]
        return _Entry(part, label, field, slot, "_".join(filter(None, words)), dtype)

    n = len(names)
    if len(positions) < n:
        yield entry("members", "", "used", axis), np.isin(np.arange(n), positions), None
    for label, columns in result.columns.items():
        for field, values in columns.items():
            plain = encoding.storable_column(values)
            column = encoding.spread_column(_one_per_node(plain, positions), positions, n)
            yield entry("columns", label, field, axis, plain.dtype.name), column, None
    for label, arrays in result.arrays.items():
        for field, values in arrays.items():
            array = encoding.spread_array(_one_per_node(values, positions), positions, n)
            yield entry("arrays", label, field, f"{axis}m"), array, None
    for label, network in result.networks.items():
        slot = axis + ("m" if isinstance(network, FactoredNetwork | BipartiteNetwork) else "p")
        yield entry("networks", label, "", slot), *encoding.encode_network(network, positions, n)


def _one_per_node(values: Any, positions: np.ndarray) -> Any:
    if values.shape[0] != len(positions):
        raise ValueError(f"A result has {values.shape[0]} rows for {len(positions)} nodes.")
    return values


def _commit(data: Dataset, key: str, record: dict[str, Any], writes: dict[_Entry, Any]) -> None:
    adata = data.adata
    stale = _entries(adata.uns[key]) if key in adata.uns else []
    before = {entry.slot: getattr(adata, entry.slot) for entry in [*stale, *writes]}
    before = {slot: old if slot in ("obs", "var") else dict(old) for slot, old in before.items()}
    after = {}
    for slot, old in before.items():
        new = {entry.name: value for entry, value in writes.items() if entry.slot == slot}
        gone = {entry.name for entry in stale if entry.slot == slot} | set(new)
        if isinstance(old, dict):
            after[slot] = {name: value for name, value in old.items() if name not in gone} | new
        else:
            kept = old.drop(columns=list(gone), errors="ignore")
            after[slot] = pd.concat([kept, pd.DataFrame(new, index=old.index)], axis=1)
    before["uns"], after["uns"] = adata.uns, {**adata.uns, key: record}
    try:
        for slot, value in after.items():
            setattr(adata, slot, value)
    except BaseException:
        for slot, value in before.items():
            setattr(adata, slot, value)
        raise
