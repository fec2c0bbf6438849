"""One comparison, from raw values to p-values."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError, preview
from genewire.core.expression import Expression
from genewire.core.parallel import parallel_map, slices
from genewire.core.rewiring import drivers, pairs, rankers
from genewire.core.rewiring.influence import Influence
from genewire.core.rewiring.layout import FEW_ROWS, Layout, Rows
from genewire.core.rewiring.preparation import Preparation
from genewire.core.rewiring.recovery import has_dropouts
from genewire.core.rewiring.residuals import (
    collect_moments,
    keeps_rows,
    require_room,
    shrink_aberrant,
)
from genewire.core.rewiring.survey import Survey
from genewire.core.significance.pvalues import adjust, level_splits, tail_share

METHODS = ("drivers", *rankers.RANKERS)
MIN_GENES = 5

# Depth is measured on at least this many genes, so that no few genes set it.
_DEPTH_GENES = 500
_MAX_SAMPLES = 128
# Aberrant samples are looked for in bulk studies: up to this share of zeros, and this many values.
_BULK_ZEROS, _SCREENED_VALUES = 0.1, 2**25
_UNTESTED = {
    "score": 0.0,
    "pval": 1.0,
    "padj": 1.0,
    "direction": "none",
    "partners": "",
    "constant": True,
}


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
    """One comparison's results. `genes` and `null` are indexed by position among all genes.

    `aberrant` marks the rows that were drawn in by more than half.
    """

    genes: pd.DataFrame
    null: pd.DataFrame
    edges: pd.DataFrame
    partners: pd.DataFrame
    design: pd.DataFrame
    notes: list[str]
    aberrant: np.ndarray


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
    require_room(layout, wanted)
    survey = Survey.of(expression, layout.groups, layout.levels, counts=settings.counts)
    genes = _choose_genes(survey, names, settings)
    varying = genes[~survey.constant[genes]]
    if len(varying) < MIN_GENES:
        raise InputError(
            f"Only {len(varying)} genes are detected and vary in every group of "
            f"{comparison.name!r}, but the minimum is {MIN_GENES}. Choose more with mask_var=."
        )
    columns = _columns(survey, varying, names, counts=settings.counts)
    expression, zeros = expression.take(columns=columns), survey.take(varying).zero_share
    thinnings = _thinnings(layout, len(varying), settings)
    preparation = Preparation.of(expression, survey.take(columns), layout, len(varying), thinnings)
    bulk = zeros <= _BULK_ZEROS and math.prod(expression.shape) <= _SCREENED_VALUES
    if bulk or len(rows.groups) <= FEW_ROWS:
        layout = shrink_aberrant(expression, layout, preparation, settings.seed)
    moments = collect_moments(expression, layout, preparation, settings.seed, settings.n_jobs)
    design = layout.design
    splits = np.vstack([design.observed, design.permutations(settings.n_permutations, rng)])
    exhaustive, splits = len(splits) == design.n_splits, splits[layout.tells(splits)]
    scores, found = _score(Influence(moments, layout, splits), splits, preparation, settings)

    tested, n_tested = names[varying], int(moments.varies.sum())
    test = rows.groups == comparison.test
    table = _gene_table(scores, found, moments.varies, tested).set_axis(varying)
    table = pd.DataFrame({f: table[f].reindex(genes, fill_value=v) for f, v in _UNTESTED.items()})
    change = survey.log2_fold_change(layout.groups[test.argmax()], counts=settings.counts)
    table.insert(4, "log2_fold_change", change[genes])
    edges, pval, padj = pairs.changed_pairs(found, math.comb(n_tested, 2), len(splits) - 1)
    summary = {
        "design": layout.kind,
        "n_reference": (~test).sum(),
        "n_test": test.sum(),
        "n_samples": len(test) if rows.samples is None else rows.samples.max() + 1,
        "n_genes": n_tested,
        "n_permutations": len(splits) - 1,
        "exhaustive": exhaustive,
    }
    untested = {"are constant in a group": names[table.index[table["constant"]]]}
    if settings.mask is None:
        untested["have missing values"] = names[survey.incomplete]
    notes = [
        f"{len(out):,} genes {why} and are not tested: {preview(out)}."
        for why, out in untested.items()
        if len(out)
    ]
    if not settings.counts and has_dropouts(expression):
        notes.append(
            "The values have a floor or a long tail, as those of single cells do, and no counts "
            "can be recovered from them. Depth and expression level cannot then be equalised, and "
            "a change in either is called as rewiring. For single cells use counts, raw or "
            "log-normalised but not scaled. Put other values on a log scale."
        )
    return Outcome(
        table,
        pd.DataFrame(scores[1:].T, index=varying).reindex(genes, fill_value=0),
        _pair_table(edges, tested).assign(pval=pval, padj=padj),
        _pair_table(np.concatenate([gene.partners for gene in found]), tested),
        pd.DataFrame([summary]),
        notes,
        layout.shrinkage < 0.5,
    )


def _gene_table(
    scores: np.ndarray, found: list[pairs.GenePairs], varies: np.ndarray, names: pd.Index
) -> pd.DataFrame:
    direction = np.array([gene.direction for gene in found], object)
    moved = direction != "none"  # rounding noise is never ranked
    pvalues = np.where(moved, tail_share(scores[0], scores[1:, varies]), 1)
    symbols = names.to_numpy(object)
    return pd.DataFrame(
        {
            "score": scores[0] * moved,
            "pval": pvalues,
            "padj": adjust(pvalues, int(varies.sum())),
            "direction": direction,
            "partners": [", ".join(symbols[gene.partners["partner"][:5]]) for gene in found],
            "constant": ~varies,
        }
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


def _columns(survey: Survey, genes: np.ndarray, names: pd.Index, *, counts: bool) -> np.ndarray:
    """Return the columns to read: the tested genes, then others that help to measure depth."""
    others = survey.best_genes(names, _DEPTH_GENES if counts else 0, counts=counts)
    return np.concatenate([genes, others[~np.isin(others, genes)]])


def _thinnings(layout: Layout, n_genes: int, settings: Settings) -> int:
    """Average no thinnings for a ranker, to which a less noisy side is a weaker network."""
    if not settings.counts:
        return 0
    return 1 if keeps_rows(layout, n_genes) or settings.method != "drivers" else layout.thinnings


def _score(
    influence: Influence, splits: np.ndarray, preparation: Preparation, settings: Settings
) -> tuple[np.ndarray, list[pairs.GenePairs]]:
    """Return splits x genes scores, and what each gene's edges show."""
    moments, n_jobs = influence.moments, settings.n_jobs
    programmes = drivers.Programmes.of(moments) if settings.method == "drivers" else None
    parts = slices(len(moments.varies), 128)
    shared = influence, programmes, preparation
    swept = parallel_map(_sweep, parts, *shared, n_jobs=n_jobs, label="Genes")
    found, summaries = zip(*(gene for part in swept for gene in part), strict=True)
    if programmes is None:
        jobs = rankers.score_split, list(splits), moments, settings.method
        raw = np.array(list(parallel_map(*jobs, n_jobs=n_jobs, label="Permutations")))
        return level_splits(rankers.surprise(raw)), list(found)
    scorer = drivers.Scorer(influence, programmes, summaries)
    parts = slices(len(splits), 32)
    scores = parallel_map(_scores, parts, scorer, n_jobs=n_jobs, label="Permutations")
    return level_splits(np.vstack(list(scores))), list(found)


def _sweep(
    part: slice,
    influence: Influence,
    programmes: drivers.Programmes | None,
    preparation: Preparation,
) -> list[Any]:
    found = []
    for gene in range(part.start, part.stop):
        edges = influence.edges(gene)
        summary = programmes and drivers.summarise(gene, edges, influence, programmes)
        own = pairs.describe(gene, edges, influence, preparation.unevenness(gene))
        found.append((own, summary))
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
