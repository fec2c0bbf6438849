"""Gene sets, from a file or from memory, matched to the genes at hand."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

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
    places: dict[str, list[int]] = {}
    for position, symbol in enumerate(symbols.tolist()):
        places.setdefault(str(symbol), []).append(position)
    require_overlap(list(places), list({g: None for s in sets.values() for g in s}), "gene sets")
    return {
        name: np.array(sorted({at for gene in members for at in places.get(gene, ())}), int)
        for name, members in sets.items()
    }


def require_overlap(
    genes: list[str],
    others: list[str],
    what: str,
    *,
    remedy: str = "Check the species, or pass gene_symbols=, a .var column with matching names.",
) -> None:
    """Stop if two lists of names seem to come from different species or naming schemes."""
    shared = len(set(genes) & set(others))
    caseless = len({name.upper() for name in genes} & {name.upper() for name in others})
    if shared <= 0.02 * min(len(genes), len(others)) or caseless > 2 * shared:
        raise InputError(
            f"Only {shared:,} of {len(genes):,} genes ({preview(genes, 3)}) are among the "
            f"{len(others):,} of the {what} ({preview(others, 3)}). {remedy}"
        )


def _as_dict(gene_sets: Any) -> dict[str, list[str]]:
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
    return {str(name): [str(gene) for gene in as_list(genes)] for name, genes in gene_sets.items()}
