"""What a result says, and what it does not, in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from genewire.get._results import significant
from genewire.report._stored import Stored

_NAMED = 5
_NOT_RULED_OUT = "That does not rule it out: the data may be too few."


class Answer(NamedTuple):
    """What was found in one comparison or group."""

    label: str
    text: str


class _Test(NamedTuple):
    """What passed in one comparison, and out of how many."""

    label: str
    passed: list[str]
    n_tested: int


def answers(stored: Stored, fdr: float) -> list[Answer]:
    """Return the findings, then what showed nothing. A result that only feeds others has none."""
    tool, tables = stored.result.tool, stored.result.tables
    if stored.only_ranks:
        return [Answer(label, _top_of(stored, label)) for label in stored.rankings]
    if stored.rankings:
        claim = "different wiring" if tool == "tl.rewiring" else "a change in expression"
        tests = [_of_genes(stored, label, fdr) for label in stored.rankings]
        things = "remaining genes" if _is_subset(stored) else "genes tested"
        return _verdicts(tests, things, claim, fdr)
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
        things = "pairs of gene set and cluster tested"
        return _verdicts([_of_sets("", named, fdr)], things, "over-representation", fdr)
    if tool == "tl.compare_skeletons":
        claim = "a different skeleton"
    elif stored.result.params["method"] == "permutation":
        claim = "more rewiring than under permuted labels"
    else:
        claim = f"a high place in the ranking {stored.result.params['key']!r}"
    parts = table.groupby("comparison", sort=False, observed=True)
    if table["padj"].isna().all():
        untested = "gene sets are compared, without p-values for a difference."
        return [Answer(str(label), f"{len(rows):,} {untested}") for label, rows in parts]
    tests = [_of_sets(str(label), rows, fdr) for label, rows in parts]
    return _verdicts(tests, "gene sets tested", claim, fdr)


def cautions(stored: Stored) -> list[str]:
    """Return what a reader must know before believing the answers."""
    tool, params = stored.result.tool, stored.result.params
    found = []
    if (n_tests := _count_tests(stored)) > 1:
        found.append(
            f"The false discovery rate holds within each of these {n_tests} "
            "comparisons. The more there are, the likelier it is that one has a call by chance."
        )
    if (dropped := stored.result.tables.get("dropped")) is not None and (
        skipped := [c for c in dropped["comparison"].unique() if c not in (*stored.rankings, "all")]
    ):
        found.append(
            f"Could not be tested: {'; '.join(skipped)}. The table of what was dropped says why."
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
    if _is_subset(stored):
        found.append(
            "Genes were removed from the object after the test. Only those that remain are "
            "counted and listed. Their p-values are adjusted for all that were tested."
        )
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
        return ranking[significant(ranking, fdr)]
    return ranking[ranking["score"] > ranking["score"].min()]


def lost_genes(stored: Stored, label: str) -> int:
    """Count the genes that were tested and that the object no longer holds."""
    if stored.result.tool != "tl.rewiring":
        n_held = len(stored.result.nodes)
        return int(stored.result.info.get("n_genes", n_held) - n_held)
    held = (~stored.rankings[label]["constant"]).sum()
    return int(stored.rows("design", label)["n_genes"].item() - held)


def _count_tests(stored: Stored) -> int:
    """Count the comparisons whose p-values were adjusted apart."""
    if stored.result.tool in ("tl.enrich", "tl.compare_skeletons") and not _on_clusters(stored):
        table = next(iter(stored.result.tables.values()))
        return table.dropna(subset="padj")["comparison"].nunique()
    return 0 if stored.only_ranks else len(stored.rankings)


def _is_subset(stored: Stored) -> bool:
    return any(lost_genes(stored, label) for label in stored.rankings)


def _rewiring_cautions(stored: Stored) -> list[str]:
    params, found = stored.result.params, []
    if not params["within"] and not params["covariates"]:
        found.append(
            "No covariate was taken into account. A batch, or a mix of cell types that differs "
            "between the groups, also changes correlations."
        )
    if params["method"] != "drivers":
        found.append(f"The {params['method']} score also calls the partners of a rewired gene.")
    linked = (ranking.index[ranking["partners"] != ""] for ranking in stored.rankings.values())
    if not all(genes.isin(stored.result.tables["partners"]["source"]).all() for genes in linked):
        found.append(
            "Genes were renamed after the test. Pairs and partners keep the old names, and "
            "renamed genes' partners are not drawn."
        )
    return found


def _top_of(stored: Stored, label: str) -> str:
    ranking = stored.rankings[label]
    top = stored.shown(leaders(ranking, 0).index[:_NAMED])
    best = f"At the top: {_listed(top)}." if top else "All scores are tied."
    return f"{len(ranking):,} {stored.unit}s are ranked, without p-values. {best}"


def _of_genes(stored: Stored, label: str, fdr: float) -> _Test:
    ranking = stored.rankings[label]
    tested = ranking["padj"].notna() & ~ranking.get("constant", pd.Series(False, ranking.index))
    return _Test(label, stored.shown(leaders(ranking, fdr).index), tested.sum())


def _of_sets(label: str, table: pd.DataFrame, fdr: float) -> _Test:
    passed = leaders(table.sort_values("pval", kind="stable"), fdr)["gene_set"].tolist()
    return _Test(label, passed, table["padj"].notna().sum())


def _verdicts(tests: Sequence[_Test], things: str, claim: str, fdr: float) -> list[Answer]:
    """Give each finding a sentence. Comparisons without one share theirs, or they would bury it."""
    claim += f" at a false discovery rate of {100 * fdr:g}%"
    found = []
    for label, passed, n in tests:
        if passed:
            verb = "shows" if len(passed) == 1 else "show"
            text = f"{len(passed):,} of the {n:,} {things} {verb} {claim}: {_listed(passed)}."
            found.append(Answer(label, text))
    if empty := [test for test in tests if not test.passed]:
        sizes = sorted(test.n_tested for test in empty)
        n_tested = " to ".join(f"{n:,}" for n in dict.fromkeys([sizes[0], sizes[-1]]))
        text = f"None of the {n_tested} {things} shows {claim}"
        if len(empty) == 1:
            found.append(Answer(empty[0].label, f"{text}. {_NOT_RULED_OUT}"))
        else:
            label = f"{'The other' if found else 'All'} {len(empty)} comparisons"
            names = _comparisons([test.label for test in empty])
            found.append(Answer(label, f"{text} ({names}). {_NOT_RULED_OUT}"))
    return found


def _comparisons(labels: Sequence[str]) -> str:
    """Name comparisons, and the same one in several cell types only once.

    >>> _comparisons(["B: y vs x", "T: y vs x"]), _comparisons(["y vs x", "z vs x"])
    ('y vs x in B; T', 'y vs x; z vs x')
    """
    subsets, _, names = zip(*(label.rpartition(": ") for label in labels), strict=True)
    if all(subsets) and len(set(names)) == 1:
        return f"{names[0]} in {'; '.join(subsets)}"
    return "; ".join(labels)


def _listed(names: Sequence[str]) -> str:
    separator = "; " if any("," in name for name in names[:_NAMED]) else ", "
    first = separator.join(names[:_NAMED])
    return first if len(names) <= _NAMED else f"{first} and {len(names) - _NAMED:,} more"


def _on_clusters(stored: Stored) -> bool:
    """Only a ranking is cut at a `top_share` for over-representation."""
    params = stored.result.params
    return params.get("method") == "ora" and "top_share" not in params
