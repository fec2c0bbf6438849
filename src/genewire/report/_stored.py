"""Choose and read the results that a report shows."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from genewire import store
from genewire.core.errors import MissingError, as_list, preview, warn


@dataclass(frozen=True)
class Stored:
    """A result, with where it came from and the symbols to show for its genes."""

    data: store.Dataset
    key: str
    result: store.Result
    symbols: dict[str, str]

    @property
    def name(self) -> str:
        """The key, after its modality."""
        return f"{self.data.mod}: {self.key}" if self.data.mod else self.key

    @property
    def unit(self) -> str:
        """What the result's nodes are."""
        return "gene" if self.result.axis == "var" else "cell"

    @cached_property
    def rankings(self) -> dict[str, pd.DataFrame]:
        """The ranking of each comparison."""
        labels = store.ranked_labels(self.result)
        return {label: store.load_ranking(self.result, label) for label in labels}

    @property
    def only_ranks(self) -> bool:
        """Whether this is a ranking without p-values."""
        return any("padj" not in ranking for ranking in self.rankings.values())

    @property
    def outlived_networks(self) -> bool:
        """Whether the networks now stored are not those that this was made from."""
        return store.has_newer_networks(self.data, self.key, self.result)

    def rows(self, table: str, comparison: str) -> pd.DataFrame:
        """Return one comparison's part of a table."""
        frame = self.result.tables[table]
        return frame[frame["comparison"] == comparison].drop(columns="comparison")

    def shown(self, genes: Iterable[str]) -> list[str]:
        """Return the genes' symbols, or their own names where they have none."""
        return [self.symbols.get(gene, gene) for gene in genes]


def gather(
    adata: store.Container, keys: Any, gene_symbols: str | None, mod: str | None
) -> tuple[list[Stored], list[str]]:
    """Return the results, the most telling first, and a sentence for each that is damaged."""
    mods = list(getattr(adata, "mod", [None])) if mod is None else [mod]
    datasets = [store.Dataset(adata, name) for name in mods]
    known = [key for data in datasets for key in store.stored_tools(data)]
    wanted = as_list(keys) or known
    if not known:
        raise MissingError("This object holds no results to report. Run gw.tl.rewiring first.")
    if absent := [key for key in wanted if key not in known]:
        raise MissingError(f"There is no result {preview(absent)}. Stored: {preview(known, 20)}.")

    found, unreadable = [], []
    for data, symbols in zip(datasets, _symbols(datasets, gene_symbols), strict=True):
        tools = store.stored_tools(data)
        queue = [key for key in tools if key in wanted]
        for key in queue:  # grows by the results that these were made from
            try:
                result = store.load(data, key)
            except MissingError as error:
                unreadable.append(f"Left out of this report: {error}")
                continue
            if stale := store.staleness(data, key, result):
                unreadable.append(f"Left out of this report: {stale}")
                continue
            found.append(Stored(data, key, result, symbols if result.axis == "var" else {}))
            sources = {result.params.get("network"), result.params.get("key")}
            queue += [source for source in tools if source in sources and source not in queue]
    if not found:
        raise MissingError(unreadable[0])
    for sentence in unreadable:
        warn(sentence)
    return sorted(found, key=_precedence), unreadable


def _symbols(datasets: list[store.Dataset], column: str | None) -> list[dict[str, str]]:
    """Read the column in each modality that has it. One must."""
    found: list[dict[str, str]] = [{} for _ in datasets]
    if column is not None:
        for symbols, data in zip(found, datasets, strict=True):
            with suppress(MissingError):
                names = data.column(column, "var").dropna().astype(str)
                symbols.update(names[names != ""].to_dict())
        if not any(found):
            raise MissingError(f"gene_symbols must name a column of .var; got {column!r}.")
    return found


def _precedence(stored: Stored) -> tuple[int, bool, str]:
    tool = stored.result.tool
    kinds = [
        tool == "tl.rewiring",
        tool == "tl.compare_skeletons",
        bool(stored.rankings) and not stored.only_ranks,
        tool == "tl.enrich" and stored.result.params["method"] == "permutation",
        stored.only_ranks,
        tool == "tl.enrich",
        tool.startswith("tl."),
        True,
    ]
    return kinds.index(True), tool != f"tl.{stored.key}", stored.name
