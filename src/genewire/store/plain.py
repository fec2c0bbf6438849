"""An object as a dict of its slots, for callers that hold the slots in containers of their own."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from anndata import AnnData

from genewire.store.dataset import Dataset
from genewire.store.provenance import stored_tools
from genewire.store.slots import _entries

_MATRICES = ("obsm", "varm", "obsp", "varp")


def assemble(slots: Mapping[str, Any]) -> AnnData:
    """Make an object from its slots, with expression as genes x observations."""
    layers = {name: matrix.T for name, matrix in slots["layers"].items()}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*names are not unique")  # `Dataset.names` refuses them
        return AnnData(
            None if slots["X"] is None else layers[slots["X"]],
            slots["obs"],
            slots["var"],
            slots["uns"],
            layers=layers,
            **{slot: slots[slot] for slot in _MATRICES},
        )


def records(adata: AnnData) -> dict[str, Any]:
    """Return each result's record. A tool that writes to a key replaces its record."""
    return {key: adata.uns[key] for key in stored_tools(Dataset(adata))}


def results(adata: AnnData, keys: Iterable[str]) -> dict[str, Any]:
    """Return the record under each key, with the values that it lists, by slot and name."""
    found: dict[str, Any] = {}
    for key in keys:
        values: dict[str, dict[str, Any]] = {}
        for entry in _entries(adata.uns[key]):
            values.setdefault(entry.slot, {})[entry.name] = getattr(adata, entry.slot)[entry.name]
        found[key] = {"record": adata.uns[key], "values": values}
    return found


def dismantle(adata: Any) -> dict[str, Any]:
    """Return the results, and by slot all else, with expression as genes x observations."""
    found = results(adata, records(adata))
    owned = {(e.slot, e.name) for key in found for e in _entries(adata.uns[key])}
    slots = {
        slot: {n: value for n, value in getattr(adata, slot).items() if (slot, n) not in owned}
        for slot in ("obs", "var", *_MATRICES)
    }
    layers = {name: matrix.T for name, matrix in adata.layers.items() if name is not None}
    if adata.X is not None and adata.n_obs:
        is_counts = "counts" not in layers and Dataset(adata).expression().holds_counts()
        layers = {"counts" if is_counts else "logcounts": adata.X.T} | layers
    names = {"cells": adata.obs_names.to_numpy(object), "genes": adata.var_names.to_numpy(object)}
    uns = {key: value for key, value in adata.uns.items() if key not in found}
    return slots | names | {"layers": layers, "uns": uns, "results": found}
