"""Regulatory networks by PANDA."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core import panda as core
from genewire.core.errors import (
    InputError,
    check_between,
    check_choice,
    check_integer,
    preview,
    warn,
)
from genewire.core.memory import require_square
from genewire.core.network import BipartiteNetwork, Network, NetworkSet
from genewire.io._edges import read_edges
from genewire.io._gene_sets import require_overlap
from genewire.pp._coexpression import correlate_group


def panda(
    adata: store.Container,
    groupby: str | None = None,
    *,
    motif: str | PathLike[str] | pd.DataFrame,
    ppi: str | PathLike[str] | pd.DataFrame | None = None,
    genes: Literal["measured", "shared"] = "measured",
    alpha: float = 0.1,
    tolerance: float = 1e-3,
    max_steps: int = 200,
    dtype: Literal["float32", "float64"] = "float32",
    groups: Sequence[str] | None = None,
    layer: str | None = None,
    mask_var: Any = None,
    gene_symbols: str | None = None,
    key_added: str = "network",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Infer one TF x gene network for each group, by PANDA (Glass et al. 2013).

    Parameters
    ----------
    adata, groupby, groups, layer, mask_var, key_added, mod, copy
        As in `pp.coexpression`.
    motif
        The prior: an edge file, or a frame of `source` (TF), `target` (gene) and optionally
        `weight`, such as a decoupler network. Its TFs need not be measured.
    ppi
        Undirected interactions between TFs, in the same forms.
    genes
        "measured" keeps genes that have no motif. "shared" leaves them out.
    alpha
        The share of the update taken at each step.
    tolerance
        The mean change of the weights at which to stop.
    max_steps
        The number of steps after which a failure to converge is an error.
    dtype
        The precision of the computation and of the result.
    gene_symbols
        A `.var` column to match with the prior's targets, instead of the genes' names.

    Notes
    -----
    Writes each matrix W, transposed, to `.varm["{key_added}_{group}"]`. `get.network` and the
    rankers see the projection `W'W`, and `get.network(...).bipartite()` is W. The overlap with
    the prior is in `.uns[key_added]["info"]`, and the steps taken are in `get.table`.
    """
    check_choice("genes", genes, ("measured", "shared"))
    check_choice("dtype", dtype, ("float32", "float64"))
    settings: dict[str, Any] = {
        "alpha": check_between("alpha", alpha, 1e-3, 1),
        "tolerance": check_between("tolerance", tolerance, 1e-12, 1),
        "max_steps": check_integer("max_steps", max_steps),
        "dtype": np.dtype(dtype).name,
    }
    data = store.destination(adata, mod, key_added, copy=copy)
    rows, names, expression = data.groups(groupby, groups), data.names(), data.normalised(layer)
    rows.require_size()
    symbols = names if gene_symbols is None else data.column(gene_symbols, "var")
    symbols = pd.Index(symbols.tolist(), dtype=object).map(str, na_action="ignore")
    edges = _edge_frame(motif, "motif")
    targets = pd.Index(edges["target"].unique())
    require_overlap(symbols.dropna().tolist(), targets.tolist(), "motif prior")
    chosen = np.flatnonzero(data.mask(mask_var) & (symbols.isin(targets) | (genes == "measured")))
    chosen = chosen[names[chosen].argsort()]  # so that rounding does not depend on gene order
    require_square(len(chosen), np.dtype(dtype).itemsize / 2, "PANDA")
    tfs = pd.Index(edges["source"].unique()).sort_values()
    prior = _prior(edges, symbols[chosen], tfs, dtype)
    overlap = _report_overlap(prior, targets, symbols[chosen])
    del edges
    interactions = np.eye(len(tfs)) if ppi is None else _interactions(_edge_frame(ppi, "ppi"), tfs)

    networks: dict[str, Network] = {}
    constant, steps = {}, {}
    for at, group in enumerate(rows.labels):
        part = expression.take(rows.rows(at), chosen)
        correlation, constant[group] = correlate_group(part, names[chosen], "pearson", group)
        weights, steps[group] = core.panda(prior, interactions, correlation, **settings)
        networks[group] = BipartiteNetwork(weights, names[chosen], tfs)

    params = settings | {"groupby": groupby, "genes": genes, "layer": layer}
    params |= {"gene_symbols": gene_symbols, "ppi": ppi is not None}
    result = store.network_result("pp.panda", NetworkSet(networks, "var", constant), params)
    summary = {"group": rows.labels, "size": rows.sizes, "steps": list(steps.values())}
    result.tables["groups"], result.info = pd.DataFrame(summary), overlap
    return store.save(data, key_added, result, copy=copy)


def _edge_frame(edges: Any, argument: str) -> pd.DataFrame:
    if isinstance(edges, str | PathLike):
        edges = read_edges(edges)
    if not isinstance(edges, pd.DataFrame):
        raise InputError(f"{argument} must be a path or a frame; got {type(edges).__name__}.")
    if not {"source", "target"} <= set(edges.columns):
        raise InputError(
            f"{argument} has the columns {preview(edges.columns)}. "
            "Name them source, target and, if there are weights, weight."
        )
    others = edges.select_dtypes("number").columns.difference(["source", "target"])
    if "weight" not in edges and len(others):
        raise InputError(
            f"{argument} has no weight column, but has numbers in {preview(others)}. "
            "Rename the weights to weight, or keep only source and target."
        )
    weights = pd.to_numeric(edges["weight"], errors="coerce") if "weight" in edges else 1.0
    frame = edges[["source", "target"]].assign(weight=weights).astype({"weight": float})
    if (bad := frame.isna().any(axis=1) | np.isinf(frame["weight"])).any():
        raise InputError(
            f"{argument} lacks a name or a finite weight in rows {preview(frame.index[bad])}. "
            "Complete or remove them."
        )
    return frame.astype({"source": str, "target": str})


def _place(
    edges: pd.DataFrame, rows: np.ndarray, cols: np.ndarray, matrix: np.ndarray, argument: str
) -> None:
    """Write the weights of the edges whose ends are known. Repeats must agree."""
    known = (rows >= 0) & (cols >= 0)
    weights = edges["weight"].to_numpy(matrix.dtype)[known]
    matrix[rows[known], cols[known]] = weights
    if (differs := matrix[rows[known], cols[known]] != weights).any():
        pairs = edges[known][differs].head(6)
        raise InputError(
            f"{argument} gives these edges more than one weight: "
            f"{preview(pairs['source'] + ' - ' + pairs['target'])}. Keep one weight for each."
        )


def _prior(edges: pd.DataFrame, symbols: pd.Index, tfs: pd.Index, dtype: str) -> np.ndarray:
    """Return the genes x TFs prior. Genes that share a symbol share its motifs."""
    distinct = symbols.unique()
    prior = np.zeros((len(distinct), len(tfs)), dtype)
    ends = distinct.get_indexer(edges["target"]), tfs.get_indexer(edges["source"])
    _place(edges, *ends, prior, "motif")
    if min(prior.shape) < 3 or prior.min() == prior.max():
        raise InputError(
            f"PANDA needs at least 3 TFs and 3 genes, and a prior that varies among them; got "
            f"{len(tfs):,} TFs, {len(distinct):,} genes and {np.count_nonzero(prior):,} edges."
        )
    return prior[distinct.get_indexer(symbols)]


def _report_overlap(prior: np.ndarray, targets: pd.Index, symbols: pd.Index) -> dict[str, int]:
    without_motif, unused = int((~prior.any(axis=1)).sum()), int((~targets.isin(symbols)).sum())
    if without_motif:
        warn(f"{without_motif:,} of {len(prior):,} genes have no motif. They stay in the network.")
    if unused:
        warn(f"{unused:,} of the prior's {len(targets):,} targets are not among the genes used.")
    return {"n_tfs": prior.shape[1], "genes_without_motif": without_motif, "targets_unused": unused}


def _interactions(edges: pd.DataFrame, tfs: pd.Index) -> np.ndarray:
    proteins = pd.Index(edges["source"].unique()).union(edges["target"].unique())
    remedy = "Name the proteins as the motif prior names its TFs."
    require_overlap(tfs.tolist(), proteins.tolist(), "protein interactions", remedy=remedy)
    if unused := int((~proteins.isin(tfs)).sum()):
        warn(f"{unused:,} of {len(proteins):,} proteins are not TFs of the prior and are left out.")
    ends = np.sort([tfs.get_indexer(edges[end]) for end in ("source", "target")], axis=0)
    upper = np.zeros((len(tfs), len(tfs)))
    _place(edges, ends[0], ends[1], upper, "ppi")
    matrix = upper + upper.T
    np.fill_diagonal(matrix, 1)
    return matrix
