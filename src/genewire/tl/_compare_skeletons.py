"""Test whether gene sets' skeletons differ between groups."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.comparisons import Comparison, plan_comparisons
from genewire.core.errors import (
    InputError,
    MissingError,
    as_list,
    check_between,
    check_choice,
    check_integer,
    preview,
    warn,
)
from genewire.core.network import Network
from genewire.core.parallel import parallel_map, slices
from genewire.core.rewiring.recovery import recover_counts
from genewire.core.seeds import draw_seed
from genewire.core.significance.design import Design
from genewire.core.significance.pvalues import adjust
from genewire.core.skeleton import compare
from genewire.core.skeleton.compare import Outcome, Settings
from genewire.core.skeleton.distances import METRICS
from genewire.core.skeleton.equalise import equalised
from genewire.core.skeleton.model import Skeleton
from genewire.core.skeleton.sparsifiers import require_size
from genewire.core.skeleton.values import GeneValues, network_weights
from genewire.store.skeletons import StoredSkeletons

_Job = tuple[list[str], Comparison, tuple[float, float]]

_COLUMNS = [*METRICS, "null_mean", "n_genes", "n_shared", "n_gained", "n_lost"]
_MIN_ROWS = 5
_FEW_DROPOUTS = 0.01
# Of weights that are computed anew from a factor in single precision.
_ROUNDING = 1e-4


class _Rows(NamedTuple):
    """The rows of some groups: where they are in `values`, and what is known of each."""

    values: GeneValues
    positions: np.ndarray
    groups: np.ndarray
    samples: np.ndarray | None
    oddness: np.ndarray


def compare_skeletons(
    adata: store.Container,
    *,
    sample_key: str | None,
    key: str = "skeletons",
    strategy: str | None = None,
    reference: str | None = None,
    metric: Literal["auto", "hamming", "jaccard", "spectral", "weighted"] = "auto",
    null: Literal["permutation", "random_graphs"] = "permutation",
    density: float | None = None,
    gene_sets: Sequence[str] | None = None,
    max_size: int | None = None,
    n_permutations: int = 99,
    n_jobs: int | None = None,
    rng: int | np.random.Generator = 0,
    key_added: str = "compare_skeletons",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Test which gene sets' skeletons differ between groups (after Duvall and Braun).

    Both sides are pruned to the same number of edges, and so is each permutation of the labels.
    From log-normalised single cells the counts are first recovered and thinned, as in
    `tl.rewiring`, since depth and expression level change skeletons too.

    Parameters
    ----------
    adata
        The object that `tl.skeletons` wrote to, with the same expression.
    sample_key
        The `.obs` column of donors or samples, which are permuted whole, or swapped within a
        donor seen on both sides. None states that the rows are independent, as in bulk data.
    key
        The key of the skeletons.
    strategy
        Which groups to compare: "sequential", "cyclic", "one_vs_rest", "one_vs_before" or
        "reference". The default compares two groups with each other, and each of three or more
        with the rest. Several groups on one side are pooled into one skeleton.
    reference
        The group with which all others are compared.
    metric
        The distance that is tested; all are reported. "weighted" also sees correlations fade, as
        they do with lower depth in single cells. So "auto" takes it for data without dropouts,
        such as bulk samples, and otherwise "hamming".
    null
        "random_graphs" is the paper's null, which samples the edges of the permuted data. Its
        p-values are not calibrated.
    density
        The share of pairs to keep on both sides. The default is the mean of the groups' own.
    gene_sets
        The names of the sets to test. The default is all.
    max_size
        Sets with more genes are left out. A set may have 500.
    n_permutations
        How many other splits are tried, or all if there are fewer.
    n_jobs
        How many sets are tested at once. None is all cores.
    rng
        The seed of the permutations.
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes a table to `.uns[key_added]`, with a row for each `gene_set` and `comparison`:

    - `pval`, `padj`: the skeletons are further apart than those of permuted groups.
    - `pval_conserved`, `padj_conserved`: they are closer than those of permuted groups. Groups
      with the very same wiring are not, so this is no test of equivalence.
    - `pval_shared`, `padj_shared`: they share more edges than skeletons with genes relabelled at
      random, which is evidence that some wiring is kept.
    - `hamming`, `jaccard` (1 minus the index), `spectral` and `weighted` distances; `null_mean`
      of `metric`; and `n_genes`, `n_shared`, `n_gained` and `n_lost`.

    P-values are adjusted across the gene sets of each comparison.
    """
    check_choice("metric", metric, ("auto", *METRICS))
    check_choice("null", null, compare.NULLS)
    density = None if density is None else check_between("density", density, 0, 1)
    n_permutations = check_integer("n_permutations", n_permutations, 19)
    data = store.destination(adata, mod, key_added, copy=copy)
    stored = StoredSkeletons.load(data, key, writing_to=key_added)
    made = stored.result.params
    seed = draw_seed(rng)
    comparisons = plan_comparisons(stored.groups, strategy, reference)
    found = _chosen_sets(stored, gene_sets, max_size)
    sets = {name: next(iter(by_group.values())).genes for name, by_group in found.items()}
    _require_feasible(sets, stored, 2 * len(comparisons) * (n_permutations + 1))

    if made.get("network") is None:
        test = _test_expression
        source, deep = _rows(data, stored, sets, comparisons, sample_key, seed)
    else:
        test, source = _test_networks, _source_networks(data, stored, found)
        deep = False
        warn(
            "These skeletons come from stored networks, which have no samples to permute, so "
            "pval and pval_conserved are NaN. For those, run tl.skeletons on expression."
        )
    if null == "random_graphs":
        warn('null="random_graphs" is not calibrated: it calls too many sets conserved.')
    if metric == "auto":
        metric = "weighted" if deep and null == "permutation" else "hamming"
    method, sparsifier = made.get("method", ""), made["sparsifier"]
    settings = Settings(method, sparsifier, metric, null, n_permutations, seed)
    jobs = [
        (sets[name], comparison, _densities(list(found[name].values()), comparison, density, null))
        for comparison in comparisons
        for name in sets
    ]
    outcomes = list(parallel_map(test, jobs, source, settings, n_jobs=n_jobs, label="Comparisons"))

    tables = [
        _table(list(sets), comparison.name, outcomes[part], metric)
        for part, comparison in zip(slices(len(jobs), len(sets)), comparisons, strict=True)
    ]
    params: dict[str, Any] = {"key": key, "sample_key": sample_key}
    params |= {"strategy": strategy, "reference": reference}
    params |= {"metric": metric, "null": null, "density": density, "n_permutations": n_permutations}
    result = store.Result(
        "tl.compare_skeletons", data.names(stored.result.axis), params, stored.result.axis
    )
    result.tables["comparisons"] = pd.concat(tables, ignore_index=True)
    return store.save(data, key_added, result, copy=copy)


def _chosen_sets(
    stored: StoredSkeletons, gene_sets: Any, max_size: int | None
) -> dict[str, dict[str, Skeleton]]:
    most = np.inf if max_size is None else check_integer("max_size", max_size)
    sizes = stored.result.tables["genes"]["gene_set"].value_counts()
    names = [store.pick_label(stored.gene_sets, name, "gene_sets") for name in as_list(gene_sets)]
    found = {n: stored.by_group(n) for n in names or stored.gene_sets if sizes[n] <= most}
    if not found:
        raise MissingError(f"No gene set has at most {most} genes. Raise max_size=.")
    return found


def _require_feasible(sets: dict[str, list[str]], stored: StoredSkeletons, repeats: int) -> None:
    made = stored.result.params
    if made.get("network") is None:
        name = max(sets, key=lambda name: len(sets[name]))
        require_size(name, len(sets[name]), made["sparsifier"], compare.MAX_GENES, repeats)
    if gone := sorted(set().union(*sets.values()).difference(stored.result.nodes)):
        raise MissingError(
            f"These genes of the skeletons are no longer in the object: {preview(gone)}. "
            "Run gw.tl.skeletons again."
        )


def _source_networks(
    data: store.Dataset, stored: StoredSkeletons, found: dict[str, dict[str, Skeleton]]
) -> list[Network]:
    """Return each group's network, if it is still the one that its skeletons were made from."""
    key = stored.result.params["network"]
    networks = store.load_networks(data, key).networks
    if not all(
        group in networks and _is_made_from(skeleton, networks[group])
        for by_group in found.values()
        for group, skeleton in by_group.items()
    ):
        raise InputError(
            f"The networks {key!r} have changed since these skeletons were made. "
            "Run gw.tl.skeletons again."
        )
    return [networks[group] for group in stored.groups]


def _is_made_from(skeleton: Skeleton, network: Network) -> bool:
    if network.directed or not set(skeleton.genes).issubset(network.nodes):
        return False
    before, now = skeleton.complete(), network_weights(network, skeleton.genes)
    return np.allclose(now, before, rtol=0, atol=_ROUNDING * before.max())


def _rows(
    data: store.Dataset,
    stored: StoredSkeletons,
    sets: dict[str, list[str]],
    comparisons: list[Comparison],
    sample_key: str | None,
    seed: int,
) -> tuple[Any, bool]:
    """Return the rows of each choice of groups, and whether the values are free of dropouts."""
    made = stored.result.params
    groups, samples = data.groups(made["groupby"], stored.groups), data.samples(sample_key)
    if samples is not None:
        groups.codes[samples < 0] = -1
    groups.require_size(_MIN_ROWS)
    for comparison in comparisons:
        Design.of(groups.codes, comparison, samples)
    expression, names = data.normalised(made.get("layer")), data.names()
    values = GeneValues(expression, names, sets.values())
    deep = not data.is_metacells and values.dropouts() <= _FEW_DROPOUTS
    names, order = names.sort_values(return_indexer=True)
    counts = None if deep else recover_counts(expression.take(columns=order))
    used = names.isin(values.positions)
    source, oddness = {}, values.oddness()
    for chosen in {frozenset(comparison.groups) for comparison in comparisons}:
        rows = np.flatnonzero(np.isin(groups.codes, list(chosen)))
        known = groups.codes[rows], None if samples is None else samples[rows], oddness[rows]
        if counts is None:
            source[chosen] = _Rows(values, rows, *known)
        else:
            thinned = equalised(counts.take(rows), groups.codes[rows], used, seed)
            own = GeneValues(thinned, names[used], sets.values())
            source[chosen] = _Rows(own, np.arange(len(rows)), *known)
    return source, deep


def _densities(
    skeletons: list[Skeleton], comparison: Comparison, density: float | None, null: str
) -> tuple[float, float]:
    if density is not None:
        return density, density
    own = comparison.sides([skeleton.density for skeleton in skeletons])
    return own if null == "random_graphs" else (sum(own) / 2, sum(own) / 2)


def _test_expression(job: _Job, source: Any, settings: Settings) -> Outcome:
    genes, comparison, densities = job
    rows: _Rows = source[frozenset(comparison.groups)]
    known = rows.values.take(genes, rows.positions), rows.groups, rows.samples, rows.oddness
    return compare.compare_values(*known, comparison, densities, settings)


def _test_networks(job: _Job, source: Any, settings: Settings) -> Outcome:
    genes, comparison, densities = job
    constant = {gene for group in comparison.groups for gene in source[group].constant}
    varying = [gene for gene in genes if gene not in constant]
    weights = {group: network_weights(source[group], varying) for group in comparison.groups}
    return compare.compare_weights(list(comparison.sides(weights)), densities, settings)


def _table(names: list[str], comparison: str, outcomes: list[Outcome], metric: str) -> pd.DataFrame:
    table = pd.DataFrame({"gene_set": names, "comparison": comparison})
    level = compare.levelled if metric in ("weighted", "spectral") else list
    tests = {
        "": level([outcome.distances for outcome in outcomes]),
        "_conserved": level([-outcome.distances for outcome in outcomes]),
        "_shared": [outcome.overlaps for outcome in outcomes],
    }
    for suffix, series in tests.items():
        pvalues = compare.upper_pvalues(series)
        table[f"pval{suffix}"], table[f"padj{suffix}"] = pvalues, adjust(pvalues)
    table = table.join(pd.DataFrame([outcome.summary for outcome in outcomes], columns=_COLUMNS))
    return table.sort_values(["pval", "gene_set"], kind="stable")
