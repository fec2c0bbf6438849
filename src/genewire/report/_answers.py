"""What a result says, and what it does not, in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from genewire.report._stored import Stored

_NAMED = 5


class Answer(NamedTuple):
    """What was found in one comparison or group."""

    label: str
    text: str


def answers(stored: Stored, fdr: float) -> list[Answer]:
    """Return one answer for each comparison, or none for a result that only feeds others."""
    tool, tables = stored.result.tool, stored.result.tables
    if stored.rankings:
        return [Answer(label, _of_genes(stored, label, fdr)) for label in stored.rankings]
    if tool == "tl.latent_geometry":
        best = tables["stress"][tables["stress"]["best"]]
        return [
            Answer(group, f"The network is best described as {geometry}, in {dim} dimensions.")
            for group, geometry, dim in best[["group", "geometry", "dim"]].itertuples(index=False)
        ]
    if tool not in ("tl.enrich", "tl.compare_skeletons"):
        return []
    table = next(iter(tables.values()))
    if _on_clusters(stored):
        named = table.assign(gene_set=table["gene_set"] + " in " + table["comparison"])
        claim = "over-representation"
        return [Answer("", _of_sets(named, "pairs of gene set and cluster", claim, fdr))]
    if tool == "tl.compare_skeletons":
        claim = "a different skeleton"
    elif stored.result.params["method"] == "permutation":
        claim = "more rewiring than under permuted labels"
    else:
        claim = f"a high place in the ranking {stored.result.params['key']!r}"
    return [
        Answer(str(label), _of_sets(rows, "gene sets", claim, fdr))
        for label, rows in table.groupby("comparison", sort=False, observed=True)
    ]


def cautions(stored: Stored) -> list[str]:
    """Return what a reader must know before believing the answers."""
    tool, params = stored.result.tool, stored.result.params
    found = []
    if any("padj" not in ranking for ranking in stored.rankings.values()):
        found.append(
            "This ranking has no p-values. Noise alone also gives a ranking with a top, so it does "
            "not show that anything changed. To test that, run tl.rewiring on expression."
        )
    if tool == "tl.compare_skeletons" and params["null"] == "random_graphs":
        found.append("These p-values come from random graphs, and are not calibrated.")
    if params.get("sample_key", "") is None:
        found.append(
            "Rows were taken to be independent, which is right for bulk samples. If they are "
            "cells, the result describes these cells only, not a population of donors."
        )
    if tool == "tl.rewiring":
        found += _rewiring_cautions(stored)
    if tool == "tl.latent_geometry":
        found.append(
            "This has no p-value, and random graphs are hyperbolic too. If rewired_relative_stress "
            "is about as low as relative_stress, the degrees alone explain the fit."
        )
    if tool == "tl.deseq2":
        found.append("This tests the level of each gene, not its wiring.")
    if tool == "tl.enrich" and params["method"] != "permutation" and not _on_clusters(stored):
        found.append(
            "This asks only whether a set ranks high, not whether it changed. Co-expressed genes "
            "rank high together by noise alone."
        )
    return found


def leaders(ranking: pd.DataFrame, fdr: float) -> pd.DataFrame:
    """Return the significant rows or, without p-values, those above the lowest score."""
    if "padj" in ranking:
        return ranking[ranking["padj"] < fdr]
    return ranking[ranking["score"] > ranking["score"].min()]


def lost_genes(stored: Stored, label: str) -> int:
    """Count the genes that `tl.rewiring` tested and the object no longer holds."""
    held = (~stored.rankings[label]["constant"]).sum()
    return int(stored.rows("design", label)["n_genes"].item() - held)


def _rewiring_cautions(stored: Stored) -> list[str]:
    params, found = stored.result.params, []
    if not params["within"] and not params["covariates"]:
        found.append(
            "No covariate was taken into account. A batch, or a mix of cell types that differs "
            "between the groups, also changes correlations."
        )
    if params["method"] != "drivers":
        found.append(f"The {params['method']} score also calls the partners of a rewired gene.")
    if any(lost_genes(stored, label) for label in stored.rankings):
        found.append(
            "Genes were removed from the object after the test. Only those that remain are "
            "counted and listed. Their p-values are adjusted for all that were tested."
        )
    dropped = stored.result.tables["dropped"]["comparison"]
    if skipped := [name for name in dropped.unique() if name not in (*stored.rankings, "all")]:
        found.append(f"Could not be tested: {'; '.join(skipped)}. The design says why.")
    return found


def _of_genes(stored: Stored, label: str, fdr: float) -> str:
    ranking = stored.rankings[label]
    top = stored.shown(leaders(ranking, fdr).index)
    if "padj" not in ranking:
        ranked = f"{len(ranking):,} {stored.unit}s are ranked, without p-values."
        best = f"At the top: {_listed(top[:_NAMED])}." if top else "All scores are tied."
        return f"{ranked} {best}"
    tested = ranking["padj"].notna() & ~ranking.get("constant", pd.Series(False, ranking.index))
    claim = "different wiring" if stored.result.tool == "tl.rewiring" else "a change in expression"
    return _verdict(top, f"{tested.sum():,} genes", claim, fdr)


def _of_sets(table: pd.DataFrame, things: str, claim: str, fdr: float) -> str:
    if not (tested := table["padj"].notna().sum()):
        return f"{len(table):,} {things} are compared, without p-values for a difference."
    top = leaders(table.sort_values("pval", kind="stable"), fdr)["gene_set"].tolist()
    return _verdict(top, f"{tested:,} {things}", claim, fdr)


def _verdict(top: Sequence[str], tested: str, claim: str, fdr: float) -> str:
    level = f"at a false discovery rate of {100 * fdr:g}%"
    if not top:
        return (
            f"None of the {tested} tested shows {claim} {level}. "
            "That does not rule it out: the data may be too few."
        )
    verb = "shows" if len(top) == 1 else "show"
    return f"{len(top):,} of the {tested} tested {verb} {claim} {level}: {_listed(top)}."


def _listed(names: Sequence[str]) -> str:
    separator = "; " if any("," in name for name in names[:_NAMED]) else ", "
    first = separator.join(names[:_NAMED])
    return first if len(names) <= _NAMED else f"{first} and {len(names) - _NAMED:,} more"


def _on_clusters(stored: Stored) -> bool:
    """Only a ranking is cut at a `top` share for over-representation."""
    params = stored.result.params
    return params.get("method") == "ora" and "top" not in params
