"""Stored results that stay in R until they are read. R/R/slots.R is the other half."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from anndata import AnnData

from genewire._from_r.values import unpack
from genewire.core.errors import MissingError


class LazyRecord(Mapping[str, Any], dict[str, Any]):  # type: ignore[misc, metaclass]
    """A result's record, each field of which crosses when it is first read.

    Whoever reads a result checks its format first, and that brings its matrices into their slots.
    The store takes records for dicts, so this is one, but with the methods of `Mapping`.
    """

    def __init__(self, adata: AnnData, key: str, outline: dict[str, Any]):
        self._key, self._repeated = key, outline["repeated"]
        self._adata = weakref.proxy(adata)  # a cycle would keep R's object alive after the call
        self._fields: list[str] = outline["fields"]
        self._known: dict[str, Any] = outline["known"]
        self._read_field: Callable[[str], Any] = outline["field"]
        self._read_matrices: Callable[[], Any] = outline["matrices"]

    def __getitem__(self, field: str) -> Any:
        if field not in self:
            raise KeyError(field)
        if field not in self._known:
            if self._repeated and field != "networks":  # which a tool reads before it overwrites
                raise MissingError(
                    f"x holds several different results called {self._key!r}, as after cbind(), "
                    "and none describes the whole of it. Run "
                    f"gw.{self['tool']} again, or join the objects before you analyse them."
                )
            if field == "format_version":
                for slot, matrices in unpack(self._read_matrices()).items():
                    getattr(self._adata, slot).update(matrices)
            self._known[field] = unpack(self._read_field(field))
        return self._known[field]

    def __contains__(self, field: object) -> bool:
        return field in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)


def add_records(adata: AnnData, outlines: Mapping[str, dict[str, Any]]) -> None:
    """Put R's records in the places that `.uns` keeps for them."""
    adata.uns.update({key: LazyRecord(adata, key, outline) for key, outline in outlines.items()})
