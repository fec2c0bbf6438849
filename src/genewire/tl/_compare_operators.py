"""Compare what different Laplacians find: in their clusters, and by diffusion."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.clusters import UNASSIGNED
from genewire.core.enrichment import incidence, over_representation
from genewire.core.errors import (
    InputError,
    MissingError,
    as_list,
    check_between,
    check_choice,
    check_integer,
)
from genewire.core.graphlets import evaluation
from genewire.core.parallel import progress
from genewire.core.seeds import draw_seed
from genewire.io._gene_sets import match_gene_sets
from genewire.tl._enrich import Collection, in_background


class _Run(NamedTuple):
    """One operator's result for one group, with its nodes in name order."""

    group: str
    operator: str
    fields: pd.DataFrame
    tested: np.ndarray


def compare_clusterings(
    adata: store.Container,
    gene_sets: Any,
    *,
    keys: Sequence[str] | None = None,
    fdr: float = 0.05,
    min_size: int = 5,
    max_size: int = 1500,
    background: Literal["tested", "annotated"] = "tested",
    gene_symbols: str | None = None,
    n_permutations: int = 100,
    rng: int | np.random.Generator = 0,
    key_added: str = "compare_clusterings",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Summarise the enrichment of each operator's clusters (Windels et al. 2019, Figs. 4 and 5).

    The test is that of `tl.enrich`, which lists every cluster and gene set of one clustering.

    Parameters
    ----------
    adata
        An object with results of `tl.spectral_clustering`.
    gene_sets, min_size, max_size, background, gene_symbols
        As in `tl.enrich`. The paper's background is "annotated".
    keys
        The results to compare; by default all. Each is named by its operator, or by its key if
        two have the same operator.
    fdr
        The adjusted p-value up to which a term is enriched.
    n_permutations, rng
        The control: this many times, every gene hands all its annotations to another.
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    `get.table` returns, by `group` and `operator`: the `clusters`, their `share_enriched`, the
    `share_of_genes` that enriched clusters hold, the `terms` found, the `unique_terms` that no
    other operator finds, and the control's means `shuffled_share_enriched` and `shuffled_terms`.
    The table "terms" lists the enriched pairs, and "overlap" the Jaccard index of the terms.
    """
    fdr = check_between("fdr", fdr, 0, 1)
    min_size = check_integer("min_size", min_size)
    max_size = check_integer("max_size", max_size, min_size)
    check_choice("background", background, ("tested", "annotated"))
    n_permutations = check_integer("n_permutations", n_permutations)
    seed = draw_seed(rng)
    data = store.destination(adata, mod, key_added, copy=copy)
    keys, axis, runs = _load_runs(data, keys, "tl.spectral_clustering")
    if axis != "var":
        raise InputError("These are clusters of cells, and gene sets need clusters of genes.")
    genes = runs[0].fields.index
    collection = Collection.matched(data, gene_sets, genes, gene_symbols, min_size, max_size)
    found = [
        _enrich(run, collection, background == "annotated", fdr, n_permutations, seed)
        for run in progress(runs, "Sets")
    ]
    rows, pairs = zip(*found, strict=True)
    terms = [set(table["gene_set"]) for table in pairs]
    finders = Counter((run.group, t) for run, own in zip(runs, terms, strict=True) for t in own)
    for run, row, table in zip(runs, rows, pairs, strict=True):
        table["unique"] = np.array([finders[run.group, t] == 1 for t in table["gene_set"]], bool)
        row["unique_terms"] = table.loc[table["unique"], "gene_set"].nunique()

    params = {"keys": keys, "fdr": fdr, "min_size": min_size, "max_size": max_size}
    params |= {"background": background, "n_permutations": n_permutations}
    result = store.Result("tl.compare_clusterings", data.names(), params)
    result.tables = {"summary": pd.DataFrame(rows), "terms": pd.concat(pairs)}
    result.tables["overlap"] = _overlap(runs, terms)
    return store.save(data, key_added, result, copy=copy)


def compare_diffusions(
    adata: store.Container,
    known: Any = None,
    *,
    keys: Sequence[str] | None = None,
    n_top: int = 100,
    gene_symbols: str | None = None,
    key_added: str = "compare_diffusions",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Score each operator's diffusion against known genes (Windels et al. 2019, Fig. 6).

    Parameters
    ----------
    adata
        An object with results of `tl.diffusion`.
    known
        The genes that should rank high: their names, a Boolean `.var` column or a Boolean array.
        Without them, only the overlap is measured.
    keys, gene_symbols, key_added, mod, copy
        As in `tl.compare_clusterings`.
    n_top
        How many of the best genes are compared between operators.

    Notes
    -----
    `get.table` returns, by `group` and `operator`: the areas `pr_auc` and `roc_auc`, the same
    before diffusion as `initial_pr_auc` and `initial_roc_auc`, and `known_in_top`. The table
    "overlap" holds the Jaccard index of the operators' best genes.
    """
    n_top = check_integer("n_top", n_top)
    data = store.destination(adata, mod, key_added, copy=copy)
    keys, axis, runs = _load_runs(data, keys, "tl.diffusion")
    scores = [run.fields["score"][run.tested] for run in runs]
    best = [own.index[evaluation.on_top(own.to_numpy(), n_top)] for own in scores]
    result = store.Result(
        "tl.compare_diffusions", data.names(axis), {"keys": keys, "n_top": n_top}, axis
    )
    if known is not None:
        truth = _known_nodes(data, known, runs[0].fields.index, axis, gene_symbols)
        rows = [_accuracy(run, truth, chosen) for run, chosen in zip(runs, best, strict=True)]
        result.tables["summary"] = pd.DataFrame(rows)
    result.tables["overlap"] = _overlap(runs, [set(chosen) for chosen in best])
    return store.save(data, key_added, result, copy=copy)


def _load_runs(data: store.Dataset, keys: Any, tool: str) -> tuple[list[str], Any, list[_Run]]:
    stored = sorted(key for key, maker in store.stored_tools(data).items() if maker == tool)
    if not stored:
        raise MissingError(f"Run gw.{tool} first, with its own key_added for each operator.")
    keys = list(dict.fromkeys(as_list(keys))) or stored
    for key in keys:
        check_choice("keys", key, stored)
    results = [store.load(data, key) for key in keys]
    if len({(result.axis, frozenset(result.nodes)) for result in results}) > 1:
        raise InputError(f"The results {keys} cover different nodes. Choose some with keys=.")
    operators = [result.params["operator"] for result in results]
    names = operators if len(set(operators)) == len(keys) else keys
    runs = []
    for name, result in zip(names, results, strict=True):
        for group, columns in result.columns.items():
            fields = pd.DataFrame(columns, result.nodes).sort_index()
            runs.append(_Run(group, name, fields, in_background(fields)))
    return keys, results[0].axis, runs


def _enrich(
    run: _Run,
    collection: Collection,
    annotated_only: bool,
    fdr: float,
    n_permutations: int,
    seed: Any,
) -> tuple[dict[str, Any], pd.DataFrame]:
    """Return a clustering's summary, and its enriched pairs of cluster and term."""
    kept, sets = collection.among(run.tested)
    labels, members = run.fields["cluster"].iloc[kept], list(sets.values())
    background = (incidence(members, len(kept)).sum(axis=0) > 0) | (not annotated_only)
    names = np.array([name for name in labels.unique() if name != UNASSIGNED], object)
    clusters = [np.flatnonzero(labels == name) for name in names]
    tests = over_representation(clusters, members, len(labels), annotated_only=annotated_only)
    at, term = np.nonzero(tests.padj <= fdr)
    shuffled = evaluation.shuffled_enrichment(
        clusters, members, background, n_permutations, fdr, np.random.default_rng(seed)
    ).mean(axis=0)
    who = {"group": run.group, "operator": run.operator}
    pairs = who | {"cluster": names[at], "gene_set": np.array(list(sets), object)[term]}
    summary = who | {
        "clusters": len(names),
        "share_enriched": len(set(at)) / max(len(names), 1),
        "shuffled_share_enriched": shuffled[0] / max(len(names), 1),
        "share_of_genes": labels.isin(names[at]).sum() / max(labels.isin(names).sum(), 1),
        "terms": len(set(term)),
        "shuffled_terms": shuffled[1],
    }
    return summary, pd.DataFrame(pairs | {"padj": tests.padj[at, term]}).sort_values("padj")


def _known_nodes(
    data: store.Dataset, known: Any, nodes: pd.Index, axis: str, gene_symbols: str | None
) -> np.ndarray:
    if isinstance(known, str) and known not in nodes:
        column = data.column(known, axis).reindex(nodes)
        if not column.dropna().isin([0, 1]).all():
            raise InputError(f"known must be gene names or a Boolean column; {known!r} is neither.")
        truth = column.isin([1]).to_numpy()
    elif pd.api.types.infer_dtype(as_list(known)) == "boolean":
        truth = _by_name(known, data.names(axis)).reindex(nodes).isin([1]).to_numpy()
    else:
        members = match_gene_sets(data, {"known": known}, nodes, gene_symbols)["known"]
        truth = np.isin(np.arange(len(nodes)), members)
    return truth


def _by_name(mask: Any, names: pd.Index) -> pd.Series:
    if isinstance(mask, pd.Series) and mask.index.dtype.kind == "O":
        return mask
    if len(flags := as_list(mask)) != len(names):
        raise InputError(
            f"known must have a Boolean for each of the {len(names):,} nodes; got {len(flags):,}."
        )
    return pd.Series(flags, names)


def _accuracy(run: _Run, truth: np.ndarray, best: pd.Index) -> dict[str, Any]:
    fields, truth = run.fields[run.tested], truth[run.tested]
    if truth.all() or not truth.any():
        raise InputError(
            f"known must mark some of the {len(truth):,} nodes that have edges in {run.group!r}; "
            f"it marks {truth.sum()}."
        )
    before = evaluation.curve_areas(fields["initial"].to_numpy(), truth)
    return {
        "group": run.group,
        "operator": run.operator,
        **evaluation.curve_areas(fields["score"].to_numpy(), truth),
        **{f"initial_{name}": area for name, area in before.items()},
        "known": truth.sum(),
        "known_in_top": truth[fields.index.isin(best)].sum(),
    }


def _overlap(runs: list[_Run], sets: list[set]) -> pd.DataFrame:
    shared = evaluation.jaccard(sets)
    rows = [
        (first.group, first.operator, second.operator, shared[i, j])
        for i, first in enumerate(runs)
        for j, second in enumerate(runs)
        if first.group == second.group
    ]
    return pd.DataFrame(rows, columns=["group", "first", "second", "jaccard"])
