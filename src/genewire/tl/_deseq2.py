"""Differential expression between groups of samples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.comparisons import plan_comparisons
from genewire.core.deseq2 import design as model
from genewire.core.deseq2.fit import wald_tests
from genewire.core.errors import InputError, TooLargeError, as_list, check_choice, preview, warn
from genewire.core.groups import Groups
from genewire.core.significance.pvalues import adjust
from genewire.r import BACKENDS
from genewire.r.deseq2 import wald_tests as wald_tests_in_r

_MAX_SAMPLES = 2000
# A smaller Wald statistic is left over from the fit's tolerance.
_NOISE = 1e-4


def deseq2(
    adata: store.Container,
    groupby: str,
    *,
    sample_key: str | None,
    reference: str | None = None,
    strategy: str | None = None,
    paired: bool | None = None,
    covariates: str | Sequence[str] | None = None,
    groups: Sequence[str] | None = None,
    layer: str | None = None,
    mask_var: Any = None,
    backend: Literal["native", "r"] = "native",
    key_added: str = "deseq2",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Sum counts by sample and group, and test them with DESeq2 (Love, Huber and Anders 2014).

    Parameters
    ----------
    adata
        Raw counts, of cells or of bulk samples.
    groupby
        The `.obs` column of conditions.
    sample_key
        The `.obs` column of donors or replicates. None takes each row as a sample, as in bulk data.
    reference, strategy
        Which groups to compare, as in `tl.node2vec2rank`.
    paired
        Whether each sample gets a term of its own. The default is yes if any sample is in more
        than one group.
    covariates
        `.obs` columns to adjust for. Numbers are slopes; anything else is a factor.
    mask_var
        The genes to report. Size factors and dispersions are still learnt from all genes.
    groups, layer, key_added, mod, copy
        As in `pp.coexpression`.
    backend
        "native" is PyDESeq2, and "r" is R's DESeq2.

    Notes
    -----
    `get.ranking` gives `score` (the size of the Wald statistic), `log2_fold_change`, `pval`,
    `padj`, `stat`, `standard_error` and `base_mean`. As in DESeq2, `pval` is missing for a gene
    with an outlying count, which scores 0, and `padj` also for one with too few counts. Genes
    without counts are not ranked. `get.table` lists the summed samples.
    """
    check_choice("paired", paired, (None, True, False))
    check_choice("backend", backend, BACKENDS)
    data = store.Dataset(adata, mod)
    rows, mask, expression = data.groups(groupby, groups), data.mask(mask_var), data.counts(layer)
    comparisons = plan_comparisons(rows.labels, strategy, reference)
    cells, paired = _cells(data, rows, sample_key, paired)
    samples = _samples(cells, rows.labels)
    nuisance = {str(sample_key): samples["sample"].to_numpy(object)} if paired else {}
    nuisance |= {name: _covariate(data, name, cells) for name in as_list(covariates)}
    codes = samples["group"].cat.codes.to_numpy()
    design = model.design_matrix(codes, rows.labels, nuisance)

    order = data.names().argsort()
    counts = model.sum_counts(expression.take(cells.index.to_numpy()), cells["unit"].to_numpy())
    if counts is None:
        raise data.not_counts(layer)
    samples["counts"] = counts.sum(axis=1)
    if len(empty := samples["sample"][samples["counts"] == 0]):
        raise InputError(f"These samples have no counts in a group: {preview(empty)}. Drop them.")
    contrasts = [model.contrast(c, len(rows.labels), design.shape[1]) for c in comparisons]
    size_factors = model.size_factor_type(counts)
    test = wald_tests_in_r if backend == "r" else wald_tests
    tables = test(counts[:, order], design, contrasts, size_factors)

    params = {"groupby": groupby, "sample_key": sample_key, "reference": reference}
    params |= {"strategy": strategy, "layer": layer, "backend": backend}
    details = {"paired": paired, "covariates": as_list(covariates), "size_factors": size_factors}
    result = store.Result("tl.deseq2", data.names()[order][mask[order]], params | details)
    for comparison, table in zip(comparisons, tables, strict=True):
        result.columns[comparison.name] = _ranking(table[mask[order]])
    sides = [
        (c.name, rows.labels[c.test], rows.labels[k]) for c in comparisons for k in c.reference
    ]
    result.tables["samples"] = samples
    result.tables["comparisons"] = pd.DataFrame(sides, columns=["comparison", "test", "reference"])
    result.info = {"groups": rows.labels}
    return store.save(data, key_added, result, copy=copy)


def _cells(
    data: store.Dataset, rows: Groups, sample_key: str | None, paired: bool | None
) -> tuple[pd.DataFrame, bool]:
    """Return the sample, group and unit of each row that takes part, and whether to pair."""
    if sample_key is None:
        data.samples(None)  # refuses rows that are known not to be independent
        owners = Groups(data.adata.obs_names.tolist(), np.arange(len(rows.codes)))
    else:
        owners = data.groups(sample_key)
    cells = pd.DataFrame({"owner": owners.codes, "group": rows.codes})
    cells = cells[(cells >= 0).all(axis=1)]
    cells = cells.assign(sample=np.array(owners.labels, object)[cells["owner"]])
    in_several = cells.groupby("owner")["group"].transform("nunique") > 1
    paired = bool(in_several.any() if paired is None else paired)
    if paired and cells["owner"][in_several].nunique() < 2:
        raise InputError("Pairing needs 2 samples that are in several groups. Pass paired=False.")
    if paired and len(alone := cells["sample"][~in_several].unique()):
        warn(
            f"{len(alone):,} samples are in one group only, so a paired test cannot use them: "
            f"{preview(alone)}. paired=False keeps them."
        )
        cells = cells[in_several]
    return cells.assign(unit=cells.groupby(["group", "owner"]).ngroup()), paired


def _samples(cells: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    if (n := cells["unit"].nunique()) > _MAX_SAMPLES:
        raise TooLargeError(
            f"There are {n:,} samples, but the limit is {_MAX_SAMPLES:,}. "
            "If the rows are cells, name the donor column as sample_key."
        )
    units = cells.groupby("unit")
    samples = units[["sample", "group"]].first().assign(size=units.size())
    samples["group"] = pd.Categorical.from_codes(samples["group"], labels)
    for group, n in samples["group"].value_counts().items():
        if n < 2:
            raise InputError(
                f"Group {group!r} has {n} samples, but the minimum is 2. Check sample_key, "
                "or leave the group out with groups=."
            )
    return samples


def _covariate(data: store.Dataset, name: str, cells: pd.DataFrame) -> np.ndarray:
    """Return a covariate's one value for each unit."""
    values = data.column(name).iloc[cells.index]
    numeric = values.dtype.kind in "iuf"
    if values.isna().any() or (numeric and np.isinf(values).any()):
        raise InputError(f"The covariate {name!r} has missing or infinite values. Drop those rows.")
    units = values.groupby(cells["unit"].to_numpy())
    if (units.nunique() > 1).any():
        raise InputError(
            f"The covariate {name!r} varies among the rows that are summed for one sample. "
            "Give each sample one value, or test each of its values on a subset."
        )
    return units.first().to_numpy(float) if numeric else units.first().map(str).to_numpy(object)


def _ranking(table: pd.DataFrame) -> dict[str, np.ndarray]:
    columns = {name: table[name].to_numpy(float, copy=True) for name in table}
    unchanged = np.abs(columns["stat"]) < _NOISE
    columns["stat"][unchanged] = columns["log2_fold_change"][unchanged] = 0
    pval = columns["pval"] = np.maximum(columns["pval"], np.finfo(float).tiny)
    # DESeq2's adjustment, among the genes that pass its filter and are reported.
    columns["padj"] = adjust(np.where(np.isnan(columns["padj"]), np.nan, pval))
    return {"score": np.abs(columns["stat"]) * ~np.isnan(pval), **columns}
