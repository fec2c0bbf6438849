"""One comparison, from raw values to p-values."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError, preview
from genewire.core.expression import Expression
from genewire.core.parallel import parallel_map, slices
from genewire.core.rewiring import drivers, pairs, rankers
from genewire.core.rewiring.influence import Influence
from genewire.core.rewiring.layout import Layout, Rows
from genewire.core.rewiring.moments import Moments
from genewire.core.rewiring.residuals import SCALE, Preparation, collect_moments
from genewire.core.rewiring.survey import Survey
from genewire.core.significance.pvalues import adjust, level_splits, standardise, tail_share

METHODS = ("drivers", *rankers.RANKERS)
MIN_GENES = 5

# Depth is measured on at least this many genes, so that no few genes set it.
_DEPTH_GENES = 500
_MAX_SAMPLES = 128


@dataclass(frozen=True)
class Settings:
    """The choices that all comparisons of one call share. `mask` is None to pick `n_genes`."""

    mask: np.ndarray | None
    n_genes: int
    counts: bool
    method: str
    n_permutations: int
    n_jobs: int | None
    seed: int


@dataclass(frozen=True)
class Outcome:
    """The results for the `genes` tested, which are positions among all genes."""

    genes: np.ndarray
    columns: dict[str, np.ndarray]
    null: np.ndarray
    edges: pd.DataFrame
    partners: pd.DataFrame
    design: pd.DataFrame
    notes: list[str]


def analyse(
    expression: Expression,
    names: pd.Index,
    rows: Rows,
    comparison: Comparison,
    settings: Settings,
) -> Outcome:
    """Test every chosen gene for rewiring. All rows must take part in the comparison."""
    rng = np.random.default_rng(settings.seed)
    wanted = min(settings.n_genes, len(names)) if settings.mask is None else settings.mask.sum()
    # More batches estimate variances better, and each costs genes x genes of memory.
    batches = int(np.clip(1.6e8 / wanted**2, 24, 96))
    layout = Layout.of(rows, comparison, batches if rows.samples is None else _MAX_SAMPLES, rng)
    survey = Survey.of(expression, layout.groups, layout.levels, counts=settings.counts)
    genes = _choose_genes(survey, names, settings)
    varying = genes[~survey.constant[genes]]
    if len(varying) < MIN_GENES:
        raise InputError(
            f"Only {len(varying)} genes are detected and vary in every group of "
            f"{comparison.name!r}, but the minimum is {MIN_GENES}. Choose more with mask_var=."
        )
    columns, preparation = _prepare(survey, varying, names, counts=settings.counts)
    moments = collect_moments(
        expression.take(columns=columns), layout, preparation, settings.seed, settings.n_jobs
    )
    design = layout.design
    splits = np.vstack([design.observed, design.permutations(settings.n_permutations, rng)])
    table, found = _score(moments, splits, settings)
    table = level_splits(table)

    # Rounding noise is never ranked: a gene none of whose correlations moved scores 0.
    moved = np.array([gene.direction != "none" for gene in found])
    pvalues = np.where(moved, tail_share(table[0], table[1:, moments.varies]), 1)
    place = pd.Index(varying).get_indexer(genes)

    def spread(values: Any, absent: Any) -> np.ndarray:
        return np.where(place >= 0, np.asarray(values)[place], absent)

    tested = names[varying]
    test = layout.groups[np.argmax(rows.groups == comparison.test)]
    fields = {
        "score": spread(table[0] * moved, 0.0),
        "pval": spread(pvalues, 1.0),
        "padj": spread(adjust(pvalues, int(moments.varies.sum())), 1.0),
        "direction": spread([gene.direction for gene in found], "none"),
        "log2_fold_change": survey.log2_fold_change(test, counts=settings.counts)[genes],
        "partners": spread([", ".join(tested[g.partners["partner"][:5]]) for g in found], ""),
        "constant": spread(~moments.varies, True),
    }
    n_tested = int(moments.varies.sum())
    edges, edge_p, edge_padj = pairs.changed_pairs(found, math.comb(n_tested, 2), len(splits) - 1)
    summary = {
        "design": layout.kind,
        "n_reference": int((rows.groups != comparison.test).sum()),
        "n_test": int((rows.groups == comparison.test).sum()),
        "n_samples": len(rows.groups) if rows.samples is None else int(rows.samples.max()) + 1,
        "n_genes": n_tested,
        "n_permutations": len(splits) - 1,
        "exhaustive": len(splits) == design.n_splits,
    }
    notes = []
    if len(constant := names[genes[fields["constant"]]]):
        notes.append(f"{len(constant):,} genes are constant in a group: {preview(constant)}.")
    if settings.mask is None and len(incomplete := names[survey.incomplete]):
        notes.append(f"{len(incomplete):,} genes have missing values: {preview(incomplete)}.")
    return Outcome(
        genes,
        fields,
        np.where(place[:, None] >= 0, table[1:].T[place], 0),
        _pair_table(edges, tested).assign(pval=edge_p, padj=edge_padj),
        _pair_table(np.concatenate([gene.partners for gene in found]), tested),
        pd.DataFrame([summary]),
        notes,
    )


def _choose_genes(survey: Survey, names: pd.Index, settings: Settings) -> np.ndarray:
    """Return the genes to test, by name, so that their order in the input changes nothing."""
    if settings.mask is None:
        genes = survey.best_genes(names, settings.n_genes, counts=settings.counts)
    elif (incomplete := survey.incomplete & settings.mask).any():
        raise InputError(
            f"{incomplete.sum():,} genes have missing values: {preview(names[incomplete])}. "
            "Leave them out of mask_var, or impute them."
        )
    else:
        genes = np.flatnonzero(settings.mask)
    return genes[np.argsort(names[genes].to_numpy(dtype=str))]


def _prepare(
    survey: Survey, genes: np.ndarray, names: pd.Index, *, counts: bool
) -> tuple[np.ndarray, Preparation]:
    """Return the columns to read, the tested genes first, and how to prepare them."""
    if not counts:
        return genes, Preparation(len(genes), None, 1, survey.group_means[:, genes].mean(axis=0))
    others = survey.best_genes(names, _DEPTH_GENES, counts=True)
    columns = np.concatenate([genes, others[~np.isin(others, genes)]])
    means = survey.group_means[:, columns].min(axis=0)
    centre = np.log1p(means[: len(genes)] * SCALE)
    return columns, Preparation(len(genes), survey.thinning_rates(columns), means.sum(), centre)


def _score(
    moments: Moments, splits: np.ndarray, settings: Settings
) -> tuple[np.ndarray, list[pairs.GenePairs]]:
    """Return splits x genes scores, and what each gene's edges show."""
    influence, n_jobs = Influence(moments, splits), settings.n_jobs
    programmes = drivers.Programmes.of(moments) if settings.method == "drivers" else None
    parts = slices(len(moments.varies), 128)
    swept = parallel_map(_sweep, parts, influence, programmes, n_jobs=n_jobs, label="Genes")
    found, summaries = zip(*(gene for part in swept for gene in part), strict=True)
    if programmes is None:
        jobs = rankers.score_split, list(splits), moments, settings.method
        raw = np.array(list(parallel_map(*jobs, n_jobs=n_jobs, label="Permutations")))
        return -log_ndtr(-standardise(raw)) / np.log(10), list(found)
    scorer = drivers.Scorer.of(influence, programmes, summaries)
    parts = slices(len(splits), 32)
    scores = parallel_map(_scores, parts, scorer, n_jobs=n_jobs, label="Permutations")
    return np.vstack(list(scores)), list(found)


def _sweep(part: slice, influence: Influence, programmes: drivers.Programmes | None) -> list[Any]:
    found = []
    for gene in range(part.start, part.stop):
        edges = influence.edges(gene)
        summary = programmes and drivers.summarise(edges, influence, programmes)
        found.append((pairs.describe(gene, edges, influence), summary))
    return found


def _scores(splits: slice, scorer: drivers.Scorer) -> np.ndarray:
    return scorer.scores(splits)


def _pair_table(found: np.ndarray, names: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "source": names[found["gene"]],
            "target": names[found["partner"]],
            "r_reference": np.clip(found["before"], -1, 1),
            "r_test": np.clip(found["after"], -1, 1),
            "t": found["t"],
        }
    )
