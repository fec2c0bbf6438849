"""Gene sets, from a file or from memory, matched to the genes at hand."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from genewire import store
from genewire.core.clusters import UNASSIGNED
from genewire.core.errors import InputError, MissingError, as_list, preview
from genewire.io._gmt import read_gmt


def match_gene_sets(
    data: store.Dataset, gene_sets: Any, genes: pd.Index, gene_symbols: str | None = None
) -> dict[str, np.ndarray]:
    """Return each set's members as rising positions in `genes`. A set may come back empty.

    `gene_sets` is a GMT path, a dict, a frame of `source` and `target`, or a `.var` column.
    `gene_symbols` is a `.var` column to match on instead of the genes' names.
    """
    if isinstance(gene_sets, str) and gene_sets in data.adata.var:
        labels = pd.Categorical(data.column(gene_sets, "var").reindex(genes))
        members = ((str(name), labels.codes == k) for k, name in enumerate(labels.categories))
        return {name: np.flatnonzero(mask) for name, mask in members if name != UNASSIGNED}
    sets = _as_dict(gene_sets)
    symbols = genes if gene_symbols is None else data.column(gene_symbols, "var").reindex(genes)
    wanted = list(map(str, symbols.tolist()))
    listed = _as_text(list(sets.values()))
    members = listed.values.dictionary_encode()
    names = members.dictionary
    require_overlap(list(dict.fromkeys(wanted)), names.to_pylist(), "gene sets")
    # Each gene takes its symbol's column of a sets x names matrix, or the empty one at its end.
    columns = pc.index_in(pa.array(wanted, pa.string()), names).fill_null(len(names))
    entries = np.ones(len(members), bool), members.indices.to_numpy(), listed.offsets.to_numpy()
    by_gene = sparse.csr_array(entries, (len(sets), len(names) + 1))[:, columns.to_numpy()]
    by_gene.sum_duplicates()  # which also sorts
    positions, spans = by_gene.indices.astype(int), pairwise(by_gene.indptr.tolist())
    return {name: positions[start:stop] for name, (start, stop) in zip(sets, spans, strict=True)}


def require_overlap(
    genes: list[str],
    others: list[str],
    what: str,
    *,
    remedy: str = "Check the species, or pass gene_symbols=, a .var column with matching names.",
) -> None:
    """Stop if two lists of names seem to come from different species or naming schemes."""
    shared = len(set(genes).intersection(others))
    if 2 * shared > len(genes):  # too many for either doubt below
        return
    caseless = len({name.upper() for name in genes} & {name.upper() for name in others})
    if shared <= 0.02 * min(len(genes), len(others)) or caseless > 2 * shared:
        raise InputError(
            f"Only {shared:,} of {len(genes):,} genes ({preview(genes, 3)}) are among the "
            f"{len(others):,} of the {what} ({preview(others, 3)}). {remedy}"
        )


def _as_dict(gene_sets: Any) -> dict[str, list[Any]]:
    if isinstance(gene_sets, str | PathLike):
        if not Path(gene_sets).expanduser().is_file():
            raise MissingError(f"gene_sets={str(gene_sets)!r} is neither a file nor a .var column.")
        return read_gmt(gene_sets)
    if isinstance(gene_sets, pd.DataFrame) and {"source", "target"} <= set(gene_sets.columns):
        gene_sets = dict(list(gene_sets.groupby("source", observed=True, sort=False)["target"]))
    if not isinstance(gene_sets, Mapping):
        raise InputError(
            "gene_sets must be a GMT path, a dict, a frame with the columns source and target, "
            f"or a .var column; got {type(gene_sets).__name__}."
        )
    return {
        str(name): genes if isinstance(genes, list) else as_list(genes)
        for name, genes in gene_sets.items()
    }


def _as_text(sets: list[list[Any]]) -> pa.ListArray:
    """Spell every member as text. Most are text already, and `str` on each would take longest."""
    with suppress(pa.ArrowTypeError):
        if not (listed := pa.array(sets, pa.list_(pa.string()))).values.null_count:
            return listed
    return pa.array([list(map(str, genes)) for genes in sets], pa.list_(pa.string()))
