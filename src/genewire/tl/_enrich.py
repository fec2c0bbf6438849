"""Test gene sets on a ranking or on clusters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core import enrichment
from genewire.core.clusters import UNASSIGNED
from genewire.core.errors import (
    InputError,
    MissingError,
    check_between,
    check_choice,
    check_integer,
    logger,
    preview,
    warn,
)
from genewire.core.parallel import progress
from genewire.core.seeds import draw_seed
from genewire.core.significance.pvalues import adjust
from genewire.io._gene_sets import match_gene_sets

METHODS = ("permutation", "gsea", "ora", *enrichment.DECOUPLER_METHODS)

_CLUSTER_FIELDS = ("module", "cluster")
_CHANGED = "Does the set change more than with permuted labels?"
_RANKS_HIGH = "Only whether the set ranks high, not whether it changed"
_IN_CLUSTER = "Is the set over-represented in the cluster?"


def enrich(
    adata: store.Container,
    gene_sets: Any,
    *,
    key: str = "rewiring",
    method: str | None = None,
    min_size: int = 5,
    max_size: int = 1500,
    top_share: float = 0.02,
    background: Literal["tested", "annotated"] = "tested",
    gene_symbols: str | None = None,
    n_permutations: int = 1500,
    rng: int | np.random.Generator = 0,
    key_added: str = "enrich",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Find the gene sets at the top of a ranking, or within clusters. Nothing goes online.

    Only "permutation" tests whether a set changed. The other methods treat genes as independent
    and ask whether a set ranks high, which co-expressed genes can do together by noise alone.

    Parameters
    ----------
    adata
        The object that a tool wrote to.
    gene_sets
        A GMT path, a dict, a frame of `source` and `target`, or a `.var` column.
    key
        A stored ranking, stored clusters or modules, or a `.var` column of clusters. A Boolean
        column is one cluster.
    method
        "permutation" compares each set with the stored label permutations of `tl.rewiring`, and is
        the default where they exist. "gsea", the default for other rankings, is the unweighted
        preranked test of Mandros et al. 2024. "ora" is the hypergeometric test, and the only one
        for clusters. "ulm", "mlm", "zscore", "waggr" and "viper" are decoupler's.
    min_size, max_size
        The sizes of the sets to test, counting only the genes tested.
    top_share
        The share of a ranking that "ora" takes.
    background
        For "ora": all genes tested, or only those in a set that is tested.
    gene_symbols
        A `.var` column to match the sets on, instead of the genes' names. Except by "permutation",
        a symbol with several rows counts once, by the first in name order.
    n_permutations, rng
        For "gsea": the random sets by which gseapy normalises scores. P-values do not use them.
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes one table to `.uns`, which `get.table` returns: `gene_set`, `comparison` (or cluster),
    `score`, one-sided `pval`, `padj`, `size`, `n_leading`, the `leading` genes joined by ";", and
    the `question` that the test asks. The Benjamini-Hochberg correction runs over the sets of one
    comparison, or over all cluster-set pairs of one clustering.
    """
    check_choice("method", method, (None, *METHODS))
    check_choice("background", background, ("tested", "annotated"))
    min_size = check_integer("min_size", min_size)
    max_size = check_integer("max_size", max_size, min_size)
    top_share = check_between("top_share", top_share, 1e-6, 0.5)
    n_permutations = check_integer("n_permutations", n_permutations, 100)
    generator = np.random.default_rng(draw_seed(rng))
    data = store.destination(adata, mod, key_added, copy=copy)
    source = _load_source(data, key)
    rankings = store.ranked_labels(source)
    method = _pick_method(method, source, key)
    collection = Collection.matched(data, gene_sets, source.nodes, gene_symbols, min_size, max_size)
    if method == "permutation":  # whose null already allows for rows that move together
        collection = replace(collection, symbols=None)
    annotated_only = background == "annotated"

    params: dict[str, Any] = {"key": key, "method": method, "gene_symbols": gene_symbols}
    params |= {"min_size": min_size, "max_size": max_size, "background": background}
    if rankings:
        params |= {"n_permutations": n_permutations} if method == "gsea" else {}
        params |= {"top_share": top_share} if method == "ora" else {}
        test = _RankingTest(
            method, top_share, annotated_only, n_permutations, generator.integers(2**31)
        )
        tables = [test.table(source, label, collection) for label in progress(rankings, "Sets")]
        if method != "permutation":
            logger.warning(
                "The %s test only asks whether a set ranks high in %r, which happens by noise "
                "alone. To test for a change, enrich a result of tl.rewiring by permutation.",
                method,
                key,
            )
    else:
        tables = _cluster_tables(_clusterings(source), collection, annotated_only)

    result = store.Result("tl.enrich", data.names(), params)
    result.tables["enrichment"] = pd.concat(tables)
    return store.save(data, key_added, result, copy=copy)


@dataclass(frozen=True)
class Collection:
    """Gene sets, as positions among all of a result's genes."""

    genes: pd.Index
    members: dict[str, np.ndarray]
    min_size: int
    max_size: int
    symbols: pd.Series | None

    @classmethod
    def matched(
        cls,
        data: store.Dataset,
        gene_sets: Any,
        genes: pd.Index,
        gene_symbols: str | None,
        min_size: int,
        max_size: int,
    ) -> Collection:
        """Read the sets and match them to the genes' names, or to a column of symbols."""
        members = match_gene_sets(data, gene_sets, genes, gene_symbols)
        symbols = None if gene_symbols is None else data.column(gene_symbols, "var").reindex(genes)
        return cls(genes, members, min_size, max_size, symbols)

    def among(self, tested: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Return the tested genes in name order, and the sets of fitting size among them."""
        kept = np.flatnonzero(tested)[self.genes[tested].argsort()]
        if self.symbols is not None:
            kept = kept[~_repeats(self.symbols.iloc[kept])]
        names = sorted(self.members)
        sets = enrichment.incidence([self.members[name] for name in names], len(tested))
        rows = enrichment.rows_of(sets[:, kept].sorted_indices(), np.arange(len(kept)))
        largest = min(self.max_size, len(kept) - 1)
        fitting = {
            name: genes
            for name, genes in zip(names, rows, strict=True)
            if self.min_size <= len(genes) <= largest
        }
        if not fitting:
            raise InputError(
                f"None of the {len(names):,} gene sets has {self.min_size} to {largest} of the "
                f"{len(kept):,} genes tested. Change min_size= or max_size=, or test more genes."
            )
        logger.info("Testing %d of %d gene sets, on %d genes.", len(fitting), len(names), len(kept))
        return kept, fitting


def _repeats(symbols: pd.Series) -> np.ndarray:
    """Mark each symbol's later rows. Probes of one gene agree, and would count as several hits."""
    repeats = symbols.duplicated() & symbols.notna() & (symbols != "")
    if repeats.any():
        warn(
            f"Each symbol counts once, by its first row in name order, so {repeats.sum():,} rows "
            f"are left out ({preview(symbols[repeats].unique(), 3)}). To choose the rows yourself, "
            "subset the genes."
        )
    return repeats.to_numpy(bool)


def in_background(fields: Mapping[str, Any] | pd.DataFrame) -> np.ndarray:
    """Mark the genes that a ranking or clustering could have picked."""
    values = next(fields[name] for name in ("score", *_CLUSTER_FIELDS) if name in fields)
    flagged = fields.get("constant", np.False_) | fields.get("isolated", np.False_)
    return np.asarray(pd.notna(values) & ~flagged)


@dataclass(frozen=True)
class _RankingTest:
    """A method with its settings."""

    method: str
    top_share: float
    annotated_only: bool
    n_permutations: int
    seed: Any

    def table(self, source: store.Result, label: str, collection: Collection) -> pd.DataFrame:
        """Test the sets on one comparison."""
        fields = source.columns[label]
        scores = np.asarray(fields["score"], float)
        kept, sets = collection.among(in_background(fields))
        scores, members = scores[kept], list(sets.values())
        if self.method == "permutation":
            from genewire.core.significance.sets import permutation_test

            _require_all_genes(source, label, len(kept))
            found = permutation_test(scores, source.arrays[label]["null"][kept], members)
        elif self.method == "gsea":
            found = enrichment.preranked_test(scores, members, self.n_permutations, int(self.seed))
        elif self.method == "ora":
            found = enrichment.top_share_test(
                scores, members, self.top_share, annotated_only=self.annotated_only
            )
        else:
            found = enrichment.decoupler_test(scores, members, self.method)
        question = _CHANGED if self.method == "permutation" else _RANKS_HIGH
        found |= {"padj": adjust(found["pval"]), "question": question}
        return _table(label, sets, source.nodes[kept], found)


def _require_all_genes(source: store.Result, label: str, n_kept: int) -> None:
    """Genes that were picked by their result would beat their own permutations."""
    n_tested = source.tables["design"].set_index("comparison")["n_genes"][label]
    if n_kept < n_tested:
        raise InputError(
            f"The object has only {n_kept:,} of the {n_tested:,} genes that were tested, which "
            "are the background. Use the whole object."
        )


def _cluster_tables(
    clusterings: dict[str, pd.Categorical], collection: Collection, annotated_only: bool
) -> list[pd.DataFrame]:
    tables = []
    for group, labels in clusterings.items():
        kept, sets = collection.among(labels.codes >= 0)
        codes, members, genes = labels.codes[kept], list(sets.values()), collection.genes[kept]
        used = [code for code in np.unique(codes) if labels.categories[code] != UNASSIGNED]
        clusters = [np.flatnonzero(codes == code) for code in used]
        tests = enrichment.over_representation(
            clusters, members, len(kept), annotated_only=annotated_only
        )
        for at, code in enumerate(used):
            cluster = str(labels.categories[code])
            found = {"score": tests.fold[at], "pval": tests.pval[at], "padj": tests.padj[at]}
            leading = enrichment.shared_genes(clusters[at], members, len(kept))
            found |= {"leading": leading, "question": _IN_CLUSTER}
            if len(clusterings) > 1:
                found |= {"group": group, "cluster": cluster}
                cluster = f"{group}: {cluster}" if group else cluster  # a consensus has no group
            tables.append(_table(cluster, sets, genes, found))
    if not tables:
        raise InputError(f"Every gene is {UNASSIGNED!r}, so there is no cluster to test.")
    return tables


def _table(
    comparison: str, sets: dict[str, np.ndarray], genes: pd.Index, found: dict[str, Any]
) -> pd.DataFrame:
    """Tabulate the sets, best first. They come in name order, which settles ties."""
    order = np.lexsort([-found["score"], found["pval"]])
    names = genes.tolist()
    leading = [[names[at] for at in members.tolist()] for members in found["leading"]]
    columns: dict[str, Any] = {"gene_set": np.array(list(sets), object), "comparison": comparison}
    columns |= {field: found[field] for field in ("score", "pval", "padj")}
    columns["size"] = np.fromiter(map(len, sets.values()), int)
    columns["n_leading"] = np.fromiter(map(len, leading), int)
    columns["leading"] = np.fromiter(map(";".join, leading), object)
    columns |= {field: values for field, values in found.items() if field not in columns}

    def in_order(values: Any) -> Any:
        if isinstance(values, str):
            return pd.Categorical.from_codes(np.zeros(len(sets), int), pd.Index([values]))
        return values[order]

    return pd.DataFrame({field: in_order(values) for field, values in columns.items()}, copy=False)


def _load_source(data: store.Dataset, key: str) -> store.Result:
    """Read a stored result, or present a `.var` column as one."""
    if key in store.stored_tools(data):
        source = store.load(data, key)
        if source.axis != "var" or not (store.ranked_labels(source) or _clusterings(source)):
            raise InputError(
                f"{key!r} ({source.tool}) holds no ranking or clusters of genes. Name another key=."
            )
        return source
    try:
        column = data.column(key, "var")
    except MissingError:
        raise MissingError(
            f"key={key!r} is neither a stored result nor a .var column. Run gw.tl.rewiring or "
            f"another ranking first. Stored: {preview(store.stored_tools(data), 20)}."
        ) from None
    if (labels := _stored_clusters(data, key, column)) is not None:
        column = labels
    elif pd.api.types.infer_dtype(column) == "boolean":
        column = column.map({True: key, False: UNASSIGNED})
    elif column.dtype.kind == "f":
        if (column.dropna() % 1 != 0).any():
            raise InputError(
                f".var[{key!r}] holds fractions, not clusters. For a ranking, name the tool's key: "
                f"{preview(store.stored_tools(data), 20)}."
            )
        column = column.astype("Int64")
    return store.Result("", data.names(), columns={"": {"cluster": column}})


def _stored_clusters(data: store.Dataset, name: str, column: pd.Series) -> pd.Series | None:
    """Return a column of clusters that a tool wrote, with that tool's background."""
    for key in filter(name.startswith, store.stored_tools(data)):
        source = store.load(data, key)
        own = column.reindex(source.nodes).astype(object)
        for label, labels in _clusterings(source).items():
            if any(own.eq(source.columns[label].get(field)).all() for field in _CLUSTER_FIELDS):
                return pd.Series(labels, source.nodes).reindex(column.index)
    return None


def _clusterings(source: store.Result) -> dict[str, pd.Categorical]:
    """Return each group's clusters. Genes outside its background have no label."""
    return {
        label: pd.Categorical(pd.Series(fields[field]).where(in_background(fields)))
        for label, fields in source.columns.items()
        for field in _CLUSTER_FIELDS
        if field in fields
    }


def _pick_method(method: str | None, source: store.Result, key: str) -> str:
    rankings = store.ranked_labels(source)
    if not rankings:
        if method not in (None, "ora"):
            raise InputError(f'{key!r} holds clusters, which need method="ora"; got {method!r}.')
        return "ora"
    permuted = all("null" in source.arrays.get(label, ()) for label in rankings)
    if method == "permutation" and not permuted:
        raise InputError(
            f'{key!r} holds no permutations. Run gw.tl.rewiring, or use method="gsea".'
        )
    return method or ("permutation" if permuted else "gsea")
