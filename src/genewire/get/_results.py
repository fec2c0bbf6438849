"""Rankings, tables and networks."""

from __future__ import annotations

from typing import Any

import pandas as pd

from genewire import store
from genewire.core.errors import InputError, check_between, check_choice, warn
from genewire.core.network import Network


def ranking(
    adata: store.Container, key: str, *, comparison: str | None = None, mod: str | None = None
) -> pd.DataFrame:
    """Return a ranking of genes, best first.

    Parameters
    ----------
    adata
        The object that a tool wrote to.
    key
        The tool's `key_added`, such as "rewiring".
    comparison
        Which comparison, such as "stim vs ctrl". Needed only if there are several;
        `get.comparisons` lists them.
    mod
        The modality of a MuData.

    Returns
    -------
    A frame indexed by gene: `score`, `rank` (1 is best, ties share one), then the tool's own
    columns. Genes that were not ranked are left out.
    """
    return store.load_ranking(load_result(adata, key, mod), comparison)


def comparisons(adata: store.Container, key: str, *, mod: str | None = None) -> list[str]:
    """List the comparisons that `get.ranking` can return for `key`."""
    return store.ranked_labels(load_result(adata, key, mod))


def table(
    adata: store.Container, key: str, *, name: str | None = None, mod: str | None = None
) -> pd.DataFrame:
    """Return a tool's table.

    Parameters
    ----------
    adata
        The object that a tool wrote to.
    key
        The tool's `key_added`, such as "enrich".
    name
        Which table, for a tool that stores several. The default is its main one.
    mod
        The modality of a MuData.
    """
    result = load_result(adata, key, mod)
    if not result.tables:
        raise InputError(f"{result.tool} makes no table. Try get.ranking or get.network.")
    name = next(iter(result.tables)) if name is None else name
    check_choice("name", name, result.tables)
    return result.tables[name]


def network(
    adata: store.Container, group: Any = None, *, key: str = "network", mod: str | None = None
) -> Network:
    """Return one group's network.

    Parameters
    ----------
    adata
        The object that holds the network set.
    group
        The group. Needed only if there are several.
    key
        The key of a network set, or of a matrix in `.obsp` or `.varp`.
    mod
        The modality of a MuData.
    """
    networks = store.load_networks(store.Dataset(adata, mod), key)
    return networks.networks[store.pick_label(networks.groups, group, "group")]


def load_result(adata: store.Container, key: str, mod: str | None, *tools: str) -> store.Result:
    """Read a result, which must come from one of `tools` if any are given."""
    from genewire import tl

    likely = f"tl.{key}" if key in tl.__all__ else None  # type: ignore[attr-defined]
    data = store.Dataset(adata, mod)
    result = store.load(data, key, *tools, run_first=likely)
    if stale := store.staleness(data, key, result):
        warn(stale)
    return result


def rows_of(table: pd.DataFrame, column: str, wanted: Any) -> tuple[str, pd.DataFrame]:
    """Return the group or comparison that the user means, and its rows of a table."""
    label = store.pick_label(table[column].unique().tolist(), wanted, column)
    return label, table[table[column] == label]


def sides_of(result: store.Result, label: str) -> tuple[list[str], str]:
    """Return a comparison's reference groups and its test group."""
    _, sides = rows_of(result.tables["comparisons"], "comparison", label)
    return sides["reference"].tolist(), sides["test"].iloc[0]


def significant(frame: Any, fdr: float, column: str = "padj") -> Any:
    """Mark the rows that pass, by one rule, so that plots, report and command line agree."""
    return frame[column] < check_between("fdr", fdr, 0, 1)
