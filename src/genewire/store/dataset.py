"""Read a user's annotations and expression, from an AnnData or one modality of a MuData."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.abc import CSCDataset
from natsort import natsorted

from genewire.core.comparisons import find_label
from genewire.core.errors import InputError, MissingError, as_list, preview, warn
from genewire.core.expression import Expression
from genewire.core.groups import Groups
from genewire.core.memory import require_memory

if TYPE_CHECKING:
    from mudata import MuData

Container: TypeAlias = "AnnData | MuData"

ONE_GROUP = "all"
METACELLS = "metacells"


class Dataset:
    """One AnnData, with the MuData that it came from, if any."""

    def __init__(self, container: Container, mod: str | None = None):
        self.container = container
        self.mod = mod
        if isinstance(container, AnnData):
            if mod is not None:
                raise InputError(f"mod={mod!r} needs a MuData, but this is an AnnData. Drop it.")
            self.adata = container
            return
        if not hasattr(container, "mod"):
            raise InputError(
                f"adata must be an AnnData or a MuData; got {type(container).__name__}. "
                "For networks, start with gw.from_networks."
            )
        if mod is None and len(container.mod) == 1:
            (self.mod,) = container.mod
        if self.mod not in container.mod:
            raise MissingError(f"mod must be one of {preview(container.mod, 20)}; got {mod!r}.")
        self.adata = container.mod[self.mod]

    @property
    def is_metacells(self) -> bool:
        """Whether the rows were made by `pp.metacells`."""
        record = self.adata.uns.get(METACELLS)
        return isinstance(record, Mapping) and "overlapping" in record.get("info", ())

    @property
    def shares_cells(self) -> bool:
        """Whether the rows are metacells that overlap."""
        return self.is_metacells and bool(self.adata.uns[METACELLS]["info"]["overlapping"])

    def names(self, axis: str = "var") -> pd.Index:
        """Return the names of the genes, or of the cells, which must be unique."""
        names = getattr(self.adata, f"{axis}_names")
        if not names.is_unique:
            raise InputError(
                f"{axis}_names has duplicates: {preview(names[names.duplicated()].unique())}. "
                f"Merge them, or call adata.{axis}_names_make_unique()."
            )
        return names

    def column(self, name: str, axis: str = "obs") -> pd.Series:
        """Return an annotation. A modality falls back on its MuData's, aligned by name."""
        own, shared = getattr(self.adata, axis), getattr(self.container, axis)
        if isinstance(name, str):
            if name in own:
                return own[name]
            for spelling in (name, f"{self.mod}:{name}"):
                if spelling in shared:
                    return self.shared_columns(axis)[spelling]
        known = preview(dict.fromkeys([*own.columns, *shared.columns]), 20)
        raise MissingError(f"There is no column {name!r} in .{axis}. Its columns: {known}.")

    def shared_columns(self, axis: str) -> pd.DataFrame:
        """Return a MuData's annotations, for the rows of this modality."""
        shared = getattr(self.container, axis)
        if not shared.index.is_unique:  # a gene and a protein may have one name
            shared = shared[np.ravel(getattr(self.container, f"{axis}map")[self.mod]) > 0]
        return shared.reindex(getattr(self.adata, axis).index)

    def groups(self, groupby: str | None, groups: Any = None) -> Groups:
        """Sort the rows by a column, in category order, or only into `groups`, in that order."""
        if groupby is None:
            if groups is not None:
                raise InputError("groups= needs groupby=, the column that holds those groups.")
            return Groups([ONE_GROUP], np.zeros(self.adata.n_obs, int))
        values = _as_categories(self.column(groupby))
        if not len(values.categories):
            raise InputError(f"No observation has a label in {groupby!r}. Name another column.")
        if unlabelled := int(values.isna().sum()):
            warn(f"{unlabelled:,} observations have no {groupby!r} and are left out.")
        labels = [str(label) for label in values.categories]
        wanted = [find_label(labels, group, "groups") for group in as_list(groups)]
        kept = list(dict.fromkeys(wanted)) or list(range(len(labels)))
        codes = np.full(len(labels) + 1, -1)
        codes[kept] = np.arange(len(kept))
        return Groups([labels[k] for k in kept], codes[values.codes])

    def samples(self, sample_key: str | None) -> np.ndarray | None:
        """Return each row's sample code, or None for rows that may be called independent."""
        if sample_key is not None:
            return self.groups(sample_key).codes
        if self.shares_cells:
            raise InputError(
                "These metacells share cells, so they are not independent and sample_key=None "
                "would give false calls. Name the donor column, or test the single cells."
            )
        return None

    def mask(self, mask_var: Any) -> np.ndarray:
        """Choose genes by a Boolean `.var` column, a Boolean array or a list of names."""
        genes = self.names()
        if mask_var is None:
            return np.ones(len(genes), bool)
        values = self.column(mask_var, "var") if isinstance(mask_var, str) else mask_var
        if isinstance(values, pd.Series) and genes.isin(values.index).all():
            values = values.reindex(genes)
        elif (
            isinstance(values, pd.Series)
            and values.dtype == bool
            and values.index.dtype.kind == "O"
        ):
            absent = preview(genes.difference(values.index))
            raise MissingError(f"The index of mask_var lacks these genes: {absent}.")
        values = pd.Series(np.asarray(as_list(values)).ravel()).infer_objects()
        if not isinstance(mask_var, str) and pd.api.types.infer_dtype(values) == "string":
            if len(unknown := values[~values.isin(genes)]):
                raise MissingError(f"mask_var names genes that are absent: {preview(unknown)}.")
            values = pd.Series(genes.isin(values))
        if values.dtype != bool or len(values) != len(genes):
            raise InputError(
                f"mask_var must be a Boolean .var column, {len(genes):,} Booleans or gene names; "
                f"got {len(values):,} values of type {values.dtype}."
            )
        if values.sum() < 2:
            raise InputError(f"mask_var must choose at least 2 genes; it chose {values.sum()}.")
        return values.to_numpy(copy=True)

    def matrix(self, key: str, slot: str) -> Any:
        """Return an entry of `.obsm`, `.varm`, `.obsp`, `.varp` or `.layers`."""
        entries = getattr(self.adata, slot)
        if key not in entries:
            known = preview((name for name in entries if name is not None), 20)
            raise MissingError(f"There is no {key!r} in .{slot}. It holds: {known}.")
        return entries[key]

    def expression(self, layer: str | None = None) -> Expression:
        """Return `.X` or a layer, unread."""
        if self.adata.isbacked and self.adata.is_view:
            raise InputError(
                "A slice of a backed object would be read whole. Pass the object itself with "
                "groups= and mask_var=, or call .to_memory() on the slice."
            )
        matrix = self.adata.X if layer is None else self.matrix(layer, "layers")
        if matrix is None or not self.adata.n_obs:
            raise InputError(
                "This object holds no expression in .X. Name a layer, or, if it holds only "
                "networks, rank them with tl.node2vec2rank."
            )
        return Expression.of(by_row(matrix))

    def counts(self, layer: str | None = None, *, otherwise: str = "") -> Expression:
        """Return raw counts, or refuse and name the layers that hold some."""
        expression = self.expression(layer)
        if not expression.holds_counts():
            raise self.not_counts(layer, otherwise)
        return expression

    def not_counts(self, layer: str | None, otherwise: str = "") -> InputError:
        """Make the error for a matrix that should hold counts."""
        others = sorted(set(self.adata.layers) - {None, layer}, key=str)
        holding = [name for name in others if self.expression(name).holds_counts()]
        where = ".X" if layer is None else f"Layer {layer!r}"
        if (raw := self.adata.raw) is not None and Expression.of(raw.X).holds_counts():
            otherwise = "They are in .raw: pass adata.raw.to_adata()."
        return InputError(
            f"{where} does not hold raw counts (whole numbers, none negative or missing). "
            f"Pass layer=; layers with counts: {preview(holding, 20)}. {otherwise}".strip()
        )

    def normalised(self, layer: str | None = None) -> Expression:
        """Return expression fit for correlation, which raw counts are not."""
        expression = self.expression(layer)
        if expression.holds_counts():
            raise InputError(
                f"{'.X' if layer is None else f'Layer {layer!r}'} holds raw counts, whose "
                "correlations mostly reflect depth. Normalise first, with sc.pp.normalize_total "
                "and sc.pp.log1p or with gw.pp.metacells, or name a normalised layer=."
            )
        return expression


def by_row(matrix: Any) -> Any:
    """Load a matrix that is on disk by column, of which each block of rows would read all."""
    if not isinstance(matrix, CSCDataset):
        return matrix
    what = "A matrix stored by column (CSC) cannot be read in blocks of rows, and"
    n_values = matrix.group["data"].shape[0]  # type: ignore[attr-defined]
    require_memory(2 * n_values * (matrix.dtype.itemsize + 8), what, "Save it by row (CSR).")
    return matrix.to_memory().tocsr()


def _as_categories(column: pd.Series) -> pd.Categorical:
    """Order text as anndata does when it writes a file: "day2" before "day10". "" is no label."""
    values = pd.Categorical(column).remove_unused_categories()
    labels = [label for label in values.categories if label != ""]
    if not isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.kind == "O":
        labels = natsorted(labels)
    if len(set(map(str, labels))) < len(labels):
        raise InputError(f"{column.name!r} mixes numbers and text. Convert it with .astype(str).")
    return values.set_categories(labels)
