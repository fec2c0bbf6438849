"""Differential expression between groups of samples."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.comparisons import Comparison, plan_comparisons
from genewire.core.deseq2 import design as model
from genewire.core.deseq2.fit import wald_tests
from genewire.core.deseq2.size_factors import least_base_mean, size_factors
from genewire.core.errors import (
    GenewireWarning,
    InputError,
    TooLargeError,
    as_list,
    check_choice,
    preview,
    warn,
)
from genewire.core.expression import Expression
from genewire.core.groups import Groups
from genewire.core.significance.pvalues import adjust
from genewire.r import BACKENDS
from genewire.r.deseq2 import wald_tests as wald_tests_in_r
from genewire.tl._within import in_subset, load_subsets, report_dropped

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
    within: str | None = None,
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
    within
        An `.obs` column, such as cell types, each of whose values gets a model of its own. The
        comparisons are named as in `tl.rewiring`. A value with too few samples is skipped.
    paired
        Whether each sample gets a term of its own. The default is yes if any sample is in more
        than one group. Where such samples do not link all groups, as with healthy donors beside
        patients before and after treatment, each comparison then gets a model of its own.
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
    without counts are not ranked, nor those too rare for a side that is much shallower than the
    other. `get.table` lists the summed samples, and with `name="dropped"` what was left out.
    """
    check_choice("paired", paired, (None, True, False))
    check_choice("backend", backend, BACKENDS)
    data = store.destination(adata, mod, key_added, copy=copy)
    rows, mask, expression = data.groups(groupby, groups), data.mask(mask_var), data.counts(layer)
    if data.shares_cells:
        raise InputError(
            "These metacells share cells, so they are not independent, and their sums would count "
            "a cell many times. Run gw.tl.deseq2 on the cells, before pp.metacells."
        )
    comparisons = plan_comparisons(rows.labels, strategy, reference)
    subsets, order = load_subsets(data, groupby, within), data.names().argsort()
    each_row = Groups(data.adata.obs_names.tolist(), np.arange(len(rows.codes)))
    owners = each_row if sample_key is None else data.groups(sample_key)
    test = wald_tests_in_r if backend == "r" else wald_tests

    result = store.Result("tl.deseq2", data.names()[order][mask[order]])
    result.info = {"groups": rows.labels, "n_genes": len(result.nodes)}
    summed, sides = [], []
    dropped: list[tuple[str, str]] = []
    remarks: list[str] = []
    for title, chosen, named in _fits(rows, owners, subsets, within, comparisons, paired):
        try:
            made = _model(data, chosen, owners, sample_key, paired, as_list(covariates))
            counts = _sum(expression, made)
        except InputError as error:
            if within is None:
                raise
            dropped += [(c.name, f"Skipped. {error}") for c in named]
            continue
        if counts is None:
            raise data.not_counts(layer)
        contrasts = [model.contrast(c, len(chosen.labels), made.design.shape[1]) for c in named]
        counts = counts[:, order]
        depths, how = size_factors(counts)
        made.samples = made.samples.assign(paired=made.paired, size_factors=how)
        with warnings.catch_warnings(record=True) as caught:  # most cell types give the same ones
            warnings.simplefilter("always", GenewireWarning)
            tables = test(counts, made.design, contrasts, depths)
        remarks += [str(remark.message) for remark in caught]
        for comparison, contrast, table in zip(named, contrasts, tables, strict=True):
            least = least_base_mean(depths, made.design, contrast)
            testable, notes = _testable(table[mask[order]], least)
            result.columns[comparison.name] = _ranking(testable)
            dropped += [(comparison.name, note) for note in made.notes + notes]
        summed.append(pd.DataFrame(title, made.samples.index).join(made.samples))
        sides.append(store.comparison_table(named, chosen.labels))
    for remark in dict.fromkeys(remarks):
        warn(remark)
    report_dropped(dropped, result.columns, within, key_added)

    samples = pd.concat(summed)
    result.params = {"groupby": groupby, "sample_key": sample_key, "reference": reference}
    result.params |= {"strategy": strategy, "within": within, "layer": layer, "backend": backend}
    result.params |= {"covariates": as_list(covariates)}
    for choice in ("paired", "size_factors"):
        used = samples[choice].unique().tolist()
        result.params[choice] = used[0] if len(used) == 1 else "as in the table of samples"
    result.tables["samples"] = samples
    result.tables["comparisons"] = pd.concat(sides)
    result.tables["dropped"] = pd.DataFrame(dropped, columns=["comparison", "note"])
    return store.save(data, key_added, result, copy=copy)


def _fits(
    rows: Groups,
    owners: Groups,
    subsets: Groups,
    within: str | None,
    comparisons: list[Comparison],
    paired: bool | None,
) -> Iterator[tuple[dict[str, str], Groups, list[Comparison]]]:
    """Yield what marks each model in the table of samples, its rows and its comparisons."""
    for at, subset in enumerate(subsets.labels):
        chosen = in_subset(rows, subsets, at)
        title, prefix = ({}, "") if within is None else ({"within": subset}, f"{subset}: ")
        named = [replace(c, name=prefix + c.name) for c in comparisons]
        pairwise = all(len(c.groups) == 2 for c in named)
        if paired is None and pairwise and model.unlinked(chosen, owners):
            for c in named:
                codes = np.select([chosen.codes == group for group in c.groups], [0, 1], -1)
                two = Groups([rows.labels[group] for group in c.groups], codes)
                yield title | {"comparison": c.name}, two, [Comparison(c.name, 1, (0,))]
        else:
            yield title, chosen, named


@dataclass
class _Model:
    """The rows of one fit, the samples that they are summed into, and their design matrix."""

    cells: pd.DataFrame
    samples: pd.DataFrame
    design: np.ndarray
    paired: bool
    notes: list[str]


def _model(
    data: store.Dataset,
    rows: Groups,
    owners: Groups,
    sample_key: str | None,
    paired: bool | None,
    covariates: list[str],
) -> _Model:
    cells, paired, notes = _cells(rows, owners, paired)
    samples = _samples(cells, rows.labels)
    nuisance = {str(sample_key): samples["sample"].to_numpy(object)} if paired else {}
    nuisance |= {name: _covariate(data, name, cells) for name in covariates}
    design = model.design_matrix(samples["group"].cat.codes.to_numpy(), rows.labels, nuisance)
    return _Model(cells, samples, design, paired, notes)


def _sum(expression: Expression, made: _Model) -> np.ndarray | None:
    """Return each sample's counts, and note their totals. None means that they are not counts."""
    cells, samples = made.cells, made.samples
    counts = model.sum_counts(expression.take(cells.index.to_numpy()), cells["unit"].to_numpy())
    if counts is not None:
        samples["counts"] = counts.sum(axis=1)
        if len(empty := samples["sample"][samples["counts"] == 0]):
            raise InputError(
                f"These samples have no counts in a group: {preview(empty)}. Drop them."
            )
    return counts


def _cells(
    rows: Groups, owners: Groups, paired: bool | None
) -> tuple[pd.DataFrame, bool, list[str]]:
    """Return each used row's sample, group and unit; whether to pair; and what was left out."""
    cells = pd.DataFrame({"owner": owners.codes, "group": rows.codes})
    cells = cells[(cells >= 0).all(axis=1)]
    cells = cells.assign(sample=np.array(owners.labels, object)[cells["owner"]])
    _require_replicates(cells, rows.labels)
    in_several = cells.groupby("owner")["group"].transform("nunique") > 1
    paired = bool(in_several.any() if paired is None else paired)
    if paired and cells["owner"][in_several].nunique() < 2:
        shared = preview(cells["sample"][in_several].unique()) or "none"
        raise InputError(
            f"Pairing needs 2 samples that are in several of the groups {preview(rows.labels)}; "
            f"found {shared}. Keep such a sample in one group only, or pass paired=False."
        )
    if paired and (apart := model.unlinked(rows, owners)):
        raise InputError(
            f"Some samples are in several groups, but too few link {preview(apart)} with the other "
            "groups for one paired model. Compare two groups at a time, with reference= and the "
            "default pairing, or choose groups=."
        )
    notes = []
    if paired and len(alone := cells["sample"][~in_several].unique()):
        notes.append(
            f"{len(alone):,} samples are in one group only, so a paired test cannot use them: "
            f"{preview(alone)}. paired=False keeps them."
        )
        cells = cells[in_several]
    return cells.assign(unit=cells.groupby(["group", "owner"]).ngroup()), paired, notes


def _samples(cells: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    if (n := cells["unit"].nunique()) > _MAX_SAMPLES:
        raise TooLargeError(
            f"There are {n:,} samples, but the limit is {_MAX_SAMPLES:,}. "
            "If the rows are cells, name the donor column as sample_key."
        )
    units = cells.groupby("unit")
    samples = units[["sample", "group"]].first().assign(size=units.size())
    samples["group"] = pd.Categorical.from_codes(samples["group"], labels)
    return samples


def _require_replicates(cells: pd.DataFrame, labels: list[str]) -> None:
    sizes = cells.groupby("group")["owner"].nunique()
    for at, group in enumerate(labels):
        if (n := sizes.get(at, 0)) < 2:
            raise InputError(
                f"Group {group!r} has {n} samples, but the minimum is 2. Check sample_key, "
                "or leave the group out with groups=."
            )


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
            "Give each sample one value, or test each of its values apart with within=."
        )
    return units.first().to_numpy(float) if numeric else units.first().map(str).to_numpy(object)


def _testable(table: pd.DataFrame, least: float) -> tuple[pd.DataFrame, list[str]]:
    """Blank all but the mean of genes whose mean is below `least`, and say how many they are."""
    rare = table["base_mean"].between(0, least, inclusive="neither")
    note = (
        f"One side has far fewer counts, so {rare.sum():,} genes with a base_mean below "
        f"{least:.2g} cannot be tested and are not ranked."
    )
    return table.mask(rare, axis=0).assign(base_mean=table["base_mean"]), [note] * int(rare.any())


def _ranking(table: pd.DataFrame) -> dict[str, np.ndarray]:
    columns = {name: table[name].to_numpy(float, copy=True) for name in table}
    unchanged = np.abs(columns["stat"]) < _NOISE
    columns["stat"][unchanged] = columns["log2_fold_change"][unchanged] = 0
    pval = columns["pval"] = np.maximum(columns["pval"], np.finfo(float).tiny)
    # DESeq2's adjustment, among the genes that pass its filter and are reported.
    columns["padj"] = adjust(np.where(np.isnan(columns["padj"]), np.nan, pval))
    return {"score": np.abs(columns["stat"]) * ~np.isnan(pval), **columns}
