"""h5ad, h5mu and zarr, with large matrices left on disk."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import anndata as ad
import h5py
import numpy as np

from genewire import store
from genewire.core.memory import free_bytes, require_memory
from genewire.store.dataset import by_row

_LARGE_BYTES = 2**30
_ANNOTATIONS = ("obs", "var", "obsm", "varm", "obsp", "varp", "uns")


def read_container(path: Path, backed: bool | None) -> store.Container:
    """Read an AnnData or a MuData. `backed=None` leaves the matrices on disk if they are large."""
    import mudata
    import zarr

    root: Any = zarr.open_group(path, mode="r") if path.is_dir() else h5py.File(path, "r")
    multimodal = "mod" in root
    groups = {name: root["mod"][name] for name in root["mod"]} if multimodal else {"": root}
    size = sum(
        _bytes(g[key]) for g in groups.values() for key in ("X", "layers", "raw") if key in g
    )
    if backed is None:
        backed = size > min(_LARGE_BYTES, free_bytes() / 4)
    if not backed:
        require_memory(size, f"Reading {path}", "Pass backed=True.")
    if path.is_dir() and not multimodal:
        return _lazy(root) if backed else ad.read_zarr(path)
    if backed and not multimodal:
        return _lazy(root, filename=path, filemode="r")
    if backed:
        order = root["mod"].attrs.get("mod-order", groups)  # which is that of `.obs` and `.var`
        opened = mudata.MuData({name: _lazy(groups[name]) for name in order})
        opened.obs = _read(root["obs"]).reindex(opened.obs_names)
        opened.var = _read(root["var"]).reindex(opened.var_names)
        return opened
    if path.is_dir():
        return mudata.read_zarr(path)
    root.close()
    return mudata.read_h5mu(path) if multimodal else ad.read_h5ad(path)


def write_result(adata: ad.AnnData, path: Path) -> None:
    """Write h5ad, without the matrices that were left on disk."""
    slots = {key: getattr(adata, key) for key in _ANNOTATIONS}
    on_disk = (ad.abc.CSRDataset, h5py.Dataset)
    if adata.isbacked or isinstance(adata.X, on_disk) or hasattr(adata.X, "store_path"):
        adata = ad.AnnData(**slots)
    with ad.settings.override(allow_write_nullable_strings=True):
        adata.write_h5ad(path)


def _lazy(group: Any, **backing: Any) -> ad.AnnData:
    """Open every matrix lazily. anndata's own backed mode would read the layers whole."""
    slots = {key: _read(group[key]) for key in _ANNOTATIONS if key in group}
    slots["layers"] = {name: _matrix(group["layers"][name]) for name in group.get("layers", ())}
    if "X" in group and (not backing or _by_column(group["X"])):
        slots["X"], backing = _matrix(group["X"]), {}
    if "raw/X" in group:
        raw = {"var": _read(group["raw/var"])}
        slots["raw"] = raw if backing else raw | {"X": _matrix(group["raw/X"])}
    return ad.AnnData(**slots, **backing)


def _read(element: Any) -> Any:
    return ad.io.read_elem(element)


def _matrix(element: Any) -> Any:
    return element if hasattr(element, "dtype") else by_row(ad.io.sparse_dataset(element))


def _by_column(element: Any) -> bool:
    return element.attrs.get("encoding-type") == "csc_matrix"


def _bytes(element: Any) -> int:
    if hasattr(element, "dtype"):
        return int(np.prod(element.shape or 0)) * element.dtype.itemsize
    return sum(_bytes(element[name]) for name in element)
