"""Merge neighbouring cells into metacells."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from anndata import AnnData

from genewire import store
from genewire.core import memory
from genewire.core.errors import InputError, MissingError, as_list, check_choice, check_integer
from genewire.core.metacells.counts import log_normalise, principal_components, sum_members
from genewire.core.metacells.crossing import Crossing
from genewire.core.metacells.selection import choose_cells, membership, neighbour_graph
from genewire.core.parallel import progress
from genewire.core.seeds import draw_seed
from genewire.store import metacells as slots

# These need single cells, so their results are brought along to stand beside those on networks.
_TESTS_OF_CELLS = ("tl.rewiring", "tl.deseq2")


def metacells(
    adata: store.Container,
    groupby: str | Sequence[str] | None,
    *,
    k: int = 25,
    max_shared: int = 15,
    min_cells: int = 100,
    target_metacells: int = 1000,
    max_iter: int = 5000,
    condition: str | None = None,
    layer: str | None = None,
    use_rep: str | None = None,
    n_pcs: int | None = None,
    n_neighbors: int = 15,
    rng: int | np.random.Generator = 0,
    mod: str | None = None,
) -> AnnData:
    """Sum neighbouring cells of one group into metacells, as hdWGCNA does (Morabito et al. 2023).

    Metacells share cells, so they are not independent samples. They suit `pp.coexpression`;
    give `tl.rewiring` the single cells.

    Parameters
    ----------
    adata
        Raw counts: in memory, backed, or a Dask array. The object is not changed.
    groupby
        One or more `.obs` columns, such as condition and donor. No metacell spans two groups.
    k
        The number of cells in a metacell.
    max_shared
        The most cells that two metacells may share; never all `k`. With 0, each metacell is made
        from the nearest cells that are still unused.
    min_cells
        Smaller groups are skipped with a warning, as are those that give only one metacell.
    target_metacells
        The most metacells in a group.
    max_iter
        The most candidates to try in a group, after the first.
    condition
        The `groupby` column of conditions, none of which may be lost by skipping. A cell type or
        donor that is skipped in one is skipped in all. The default is a column with a name such
        as "treatment", or else with two labels, or else with a name such as "time".
    layer
        The layer to read instead of `.X`.
    use_rep
        The `.obsm` entry in which cells are neighbours. The default is "X_pca", which is computed
        if absent.
    n_pcs
        How many of its dimensions to use. The default is all, or 30 of a computed PCA.
    n_neighbors
        The size of a neighbourhood in the graph between metacells.
    rng
        A seed or a generator.
    mod
        The modality of a MuData.

    Returns
    -------
    A new object: log(1 + counts per 10,000) in `.X`, summed counts in `.layers["counts"]`, the
    `.obs` columns that are constant within every metacell, and a graph in
    `.obsp["connectivities"]`. `.obsm["metacells_membership"]` is the sparse metacells x cells
    matrix, with a column for each row of `adata`. `get.table(result, "metacells")` lists groups.
    Results of `tl.rewiring` and `tl.deseq2` on the cells come along.
    """
    k, n_neighbors = check_integer("k", k, 2), check_integer("n_neighbors", n_neighbors, 2)
    max_shared = min(check_integer("max_shared", max_shared, 0), k - 1)
    min_cells = max(check_integer("min_cells", min_cells, 0), 2 * k - max_shared)
    target = check_integer("target_metacells", target_metacells, 2)
    max_iter = check_integer("max_iter", max_iter)
    n_pcs = None if n_pcs is None else check_integer("n_pcs", n_pcs)
    rng = np.random.default_rng(draw_seed(rng))
    data = store.Dataset(adata, mod)
    genes, counts = data.names(), data.counts(layer)
    columns = {name: data.groups(name) for name in as_list(groupby) or [None]}
    check_choice("condition", condition, dict.fromkeys([None, *columns]))
    crossing = Crossing.of(columns, condition)
    groups = crossing.groups
    large = crossing.keep(groups.sizes >= min_cells, f"fewer than {min_cells} cells")
    # A low estimate, so that a hopeless call stops before the cells are read.
    fewest = np.minimum(groups.sizes[large] // (2 * k), min(target, max_iter // k))
    _require_room(fewest.sum(), len(genes))

    points = slots.stored_coordinates(data, use_rep)
    computed = points is None
    if points is None:
        points = principal_components(counts, genes.argsort(), n_pcs or 30, rng)
    points = points[:, :n_pcs]
    if not np.isfinite(points).all(axis=1)[groups.codes >= 0].all():
        raise InputError(f".obsm[{use_rep or 'X_pca'!r}] has missing values. Remove those cells.")

    chosen = [np.empty((0, k), int)] * len(large)
    for group in progress(np.flatnonzero(large).tolist(), "Groups"):
        rows = groups.rows(group)
        seeds = rng.permutation(len(rows))[: 1 + max_iter]
        found = choose_cells(points[rows].astype(np.float64), seeds, k, max_shared, target)
        chosen[group] = rows[found]
    enough = np.array([len(found) > 1 for found in chosen])
    kept = crossing.keep(enough, "too few cells for 2 metacells")
    crossing.warn_of_skipped(kept, small=(groups.sizes < min_cells) | (large & ~enough))
    chosen = [found if keep else found[:0] for found, keep in zip(chosen, kept, strict=True)]
    table = pd.DataFrame({"group": groups.labels, "n_cells": groups.sizes})
    table["n_metacells"] = [len(found) for found in chosen]
    table["n_cells_used"] = [len(np.unique(found)) for found in chosen]

    cells = np.vstack(chosen)
    _require_room(len(cells), len(genes))
    members = membership(cells, counts.shape[0])
    sums = sum_members(counts, members)
    result = slots.metacell_object(data, cells, log_normalise(sums), sums)
    centres = members @ points / k
    graph = neighbour_graph(centres, min(n_neighbors, len(cells)))
    slots.add_graph(result, use_rep or "X_pca", centres, *graph)
    params = {"groupby": as_list(groupby), "k": k, "max_shared": max_shared, "layer": layer}
    params |= {"min_cells": min_cells, "target_metacells": target, "max_iter": max_iter}
    params |= {"use_rep": use_rep or "X_pca", "n_pcs": points.shape[1], "pca_computed": computed}
    slots.add_record(result, data, members, params, table)
    for key, tool in store.stored_tools(data).items():
        if tool in _TESTS_OF_CELLS:
            with suppress(MissingError):  # the user has dropped its columns
                store.save(result, key, store.load(data, key))
    return result.adata


def _require_room(n_metacells: int, n_genes: int) -> None:
    what, size = f"Holding {n_metacells:,} metacells x {n_genes:,} genes", 12 * n_genes
    fitting = max(memory.free_bytes(), 0) // size
    remedy = f"About {fitting:,} metacells would fit: lower target_metacells=, or drop genes."
    memory.require_memory(float(n_metacells) * size, what, remedy)
