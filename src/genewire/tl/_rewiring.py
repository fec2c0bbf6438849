"""Test genes for rewiring, with p-values that respect the design."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.comparisons import Comparison, plan_comparisons
from genewire.core.errors import InputError, as_list, check_choice, check_integer, preview
from genewire.core.expression import Expression
from genewire.core.rewiring.analysis import METHODS, MIN_GENES, Outcome, Settings, analyse
from genewire.core.rewiring.covariates import encode_rows
from genewire.core.rewiring.layout import Rows
from genewire.core.rewiring.recovery import recover_counts
from genewire.core.rewiring.survey import NotCountsError
from genewire.core.seeds import draw_seed
from genewire.tl._within import in_subset, load_subsets, report_dropped

_OTHERWISE = "For microarrays, proteomics and log-normalised cells, pass counts=False."
_UNLIKE_METACELLS = 3


def rewiring(
    adata: store.Container,
    groupby: str,
    *,
    sample_key: str | None,
    reference: str | None = None,
    strategy: str | None = None,
    groups: Sequence[str] | None = None,
    within: str | None = None,
    covariates: str | Sequence[str] | None = None,
    counts: bool = True,
    method: str = "drivers",
    layer: str | None = None,
    mask_var: Any = None,
    n_genes: int = 2000,
    n_permutations: int | None = None,
    n_jobs: int | None = None,
    rng: int | np.random.Generator = 0,
    key_added: str = "rewiring",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Find the genes whose correlations with other genes differ between conditions.

    Counts are first thinned to the same mean in every condition, since depth and expression
    level change correlations too. P-values come from permuting whole samples.

    Parameters
    ----------
    adata
        Raw counts of single cells or bulk samples, in memory, backed or as a Dask array.
    groupby
        The `.obs` column of conditions.
    sample_key
        The `.obs` column of donors, or whatever else is replicated. Paired, nested and mixed
        designs are recognised. None declares the rows independent: right for bulk samples, and
        with one sample per condition, where the result then describes those samples only.
    reference, strategy
        Which conditions to compare, as in `tl.node2vec2rank`.
    groups
        The conditions to use, in order. The default is all, in category order.
    within
        An `.obs` column, such as cell type, for each of whose values the test is run apart.
        Values with too little data are skipped, with a warning.
    covariates
        `.obs` columns to adjust for. A categorical one also evens out composition, so that a
        shift in cell-type shares is not taken for rewiring. One that describes samples, such as
        batch or age, may have an effect of its own on the correlations.
    counts
        False for normalised values on a log scale, such as microarrays. From log-normalised
        single cells, the counts are recovered and used. Other values cannot be thinned, so if
        they have dropouts, as FPKM and scaled cells do, a change of depth looks like rewiring.
    method
        "drivers" tells rewired genes from their partners. The name of any ranker of networks,
        such as "node2vec2rank" or "iherd", gives that ranker p-values.
    layer
        The layer to read instead of `.X`.
    mask_var
        The genes to test: a Boolean `.var` column, a Boolean array or names.
    n_genes
        Without `mask_var`, how many genes to pick: the most often detected, in at least 5% of
        the rows, or with `counts=False` the most variable of those with no missing value.
    n_permutations
        At most this many are used. The default is 500, or 100 with another `method`.
    n_jobs
        The number of parallel jobs. The default is all cores. It does not change the result.
    rng
        The seed for thinning and permutations.
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    `get.ranking` gives, from `.var`: `score`; `pval` and `padj` (Benjamini-Hochberg, within a
    comparison); `direction` ("gained", "lost" or "switched" partners); the gene's own
    `log2_fold_change`; its most changed `partners`; and `constant`, for a gene that does not vary
    in some condition and so cannot be tested. The null scores are in `.varm`.

    `get.table` gives the changed pairs. Its `name=` can also be "partners" (ten for each gene),
    "design" (what was tested) or "dropped" (what was not, and why).
    """
    check_choice("method", method, METHODS)
    check_choice("counts", counts, (True, False))
    if n_permutations is None:
        n_permutations = 500 if method == "drivers" else 100
    data = store.destination(adata, mod, key_added, copy=copy)
    names = data.names()
    conditions, samples = data.groups(groupby, groups), data.samples(sample_key)
    expression, thinned = _read(data, layer, counts=counts)
    settings = Settings(
        mask=None if mask_var is None else data.mask(mask_var),
        n_genes=check_integer("n_genes", n_genes, MIN_GENES),
        counts=thinned,
        method=method,
        n_permutations=check_integer("n_permutations", n_permutations, 7),
        n_jobs=n_jobs,
        seed=draw_seed(rng),
    )
    comparisons = plan_comparisons(conditions.labels, strategy, reference)
    known = pd.DataFrame({name: data.column(name) for name in as_list(covariates)})
    subsets = load_subsets(data, groupby, within)

    outcomes: dict[Comparison, Outcome] = {}
    dropped: list[tuple[str, str]] = []
    for subset, comparison in product(range(len(subsets.labels)), comparisons):
        chosen = in_subset(conditions, subsets, subset)
        if within is not None:
            comparison = replace(comparison, name=f"{subsets.labels[subset]}: {comparison.name}")
        notes: list[str] = []
        try:
            used, rows, notes = encode_rows(chosen, comparison, samples, known)
            if data.shares_cells:
                _require_like_metacells(rows, comparison)
            outcomes[comparison] = analyse(expression.take(used), names, rows, comparison, settings)
        except NotCountsError:
            raise data.not_counts(layer, _OTHERWISE) from None
        except InputError as error:
            if isinstance(error, MemoryError):
                raise
            error.args = (" ".join([*notes, str(error)]),)  # rows left out may be the cause
            if within is None:
                raise
            notes = [f"Skipped. {error}"]
        else:
            notes += outcomes[comparison].notes
            notes += _name_aberrant(data.adata.obs_names[used[outcomes[comparison].aberrant]])
        dropped += [(comparison.name, note) for note in notes]
    report_dropped(dropped, {comparison.name for comparison in outcomes}, within, key_added)
    for column, codes in (
        (groupby, conditions.codes),
        (sample_key, samples),
        (within, subsets.codes),
    ):
        if codes is not None and (left_out := (codes < 0).sum()):
            dropped.append(("all", f"{left_out:,} observations are left out by their {column!r}."))

    params: dict[str, Any] = {"groupby": groupby, "sample_key": sample_key, "reference": reference}
    params |= {"strategy": strategy, "within": within, "covariates": as_list(covariates)}
    params |= {"counts": counts, "method": method, "layer": layer, "n_genes": n_genes}
    params |= {"n_permutations": n_permutations, "rng": settings.seed}
    picked = mask_var if mask_var is None or isinstance(mask_var, str) else "a list of genes"
    params |= {"mask_var": picked, "groups": None if groups is None else conditions.labels}
    result = _result(outcomes, names, conditions.labels, params)
    result.info["thinned"] = thinned
    result.tables["dropped"] = pd.DataFrame(dropped, columns=["comparison", "note"])
    return store.save(data, key_added, result, copy=copy)


def _read(data: store.Dataset, layer: str | None, *, counts: bool) -> tuple[Expression, bool]:
    """Return the values to test, and whether they are counts."""
    if counts:
        return data.counts(layer, otherwise=_OTHERWISE), True
    values = data.expression(layer)
    if values.holds_counts():
        raise InputError(
            "These values are raw counts, whose correlations follow depth unless it is "
            "equalised. Leave out counts=False."
        )
    recovered = recover_counts(values)
    return recovered or values, recovered is not None


def _require_like_metacells(rows: Rows, comparison: Comparison) -> None:
    """Refuse sides whose metacells differ in make: those of a small sample mix unlike cells."""
    test, samples = rows.groups == comparison.test, pd.Series(rows.samples)
    sizes = (samples[side].groupby(rows.groups[side]).value_counts() for side in (test, ~test))
    few, many = sorted(size.median() for size in sizes)
    if many > _UNLIKE_METACELLS * few:
        raise InputError(
            f"In {comparison.name!r} a typical sample has {few:.0f} metacells on one side and "
            f"{many:.0f} on the other. Metacells made from fewer cells have other correlations, "
            "which would be called as rewiring. Test the single cells instead."
        )


def _name_aberrant(names: pd.Index) -> list[str]:
    note = (
        f"{len(names):,} observations lie far from the rest of their group, and count for less: "
        f"{preview(names)}. Check their labels and quality."
    )
    return [note] if len(names) else []


def _result(
    outcomes: dict[Comparison, Outcome], names: pd.Index, groups: list[str], params: dict[str, Any]
) -> store.Result:
    """Put the outcomes on the genes that any of them tested."""
    genes = np.unique(np.concatenate([outcome.genes.index for outcome in outcomes.values()]))
    result = store.Result("tl.rewiring", names[genes], params, info={"groups": groups})
    for comparison, outcome in outcomes.items():
        columns = outcome.genes.reindex(genes)
        columns["constant"] = columns["constant"].eq(True)
        result.columns[comparison.name] = {name: columns[name].to_numpy() for name in columns}
        result.arrays[comparison.name] = {"null": outcome.null.reindex(genes).to_numpy(np.float32)}
    for table in ("edges", "partners", "design"):
        parts = {
            comparison.name: getattr(outcome, table) for comparison, outcome in outcomes.items()
        }
        result.tables[table] = pd.concat(parts, names=["comparison"]).reset_index("comparison")
    result.tables["comparisons"] = store.comparison_table(list(outcomes), groups)
    return result
