"""Rankings in the store: for each comparison a `score` column, then the tool's own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from genewire.core.comparisons import Comparison, find_label
from genewire.core.errors import InputError, preview
from genewire.core.network import NetworkSet
from genewire.store.result import Result

_UNCHANGED: dict[str, Any] = {"score": 0, "change": 0, "direction": "none"}


def ranking_result(
    tool: str,
    networks: NetworkSet,
    comparisons: Sequence[Comparison],
    columns: Sequence[dict[str, Any]],
    params: dict[str, Any],
) -> Result:
    """Wrap a ranker's columns, one dict for each comparison, for `save`.

    A gene that is constant in a group loses its edges there for lack of data, not by rewiring.
    One that is isolated in all groups of a comparison has none to change. Both are flagged and
    given a score of zero.
    """
    groups = networks.groups
    result = Result(tool, networks.nodes, params, networks.axis, info={"groups": groups})
    finders = {"constant": networks.constant_in} if networks.constant else {}
    if any(networks.isolated_in(comparison.groups).any() for comparison in comparisons):
        finders["isolated"] = networks.isolated_in
    for comparison, fields in zip(comparisons, columns, strict=True):
        blanks = {name: blank for name, blank in _UNCHANGED.items() if name in fields}
        for flag, find in finders.items():
            flagged = find(comparison.groups)
            fields = fields | {f: np.where(flagged, b, fields[f]) for f, b in blanks.items()}
            fields[flag] = flagged
        result.columns[comparison.name] = fields
    result.tables["comparisons"] = comparison_table(comparisons, groups)
    return result


def comparison_table(comparisons: Sequence[Comparison], groups: Sequence[str]) -> pd.DataFrame:
    """List each comparison's test group beside each of its reference groups."""
    sides = [(c.name, groups[c.test], groups[k]) for c in comparisons for k in c.reference]
    return pd.DataFrame(sides, columns=["comparison", "test", "reference"])


def ranked_labels(result: Result) -> list[str]:
    """Return the comparisons (or groups) for which a result holds a ranking."""
    return [label for label, fields in result.columns.items() if "score" in fields]


def load_ranking(result: Result, comparison: Any = None) -> pd.DataFrame:
    """Return one ranking, best first. Ties share a rank and are listed by name."""
    if not (labels := ranked_labels(result)):
        raise InputError(f"{result.tool} makes no ranking. Try get.table or get.network.")
    fields = result.columns[pick_label(labels, comparison, "comparison")]
    frame = pd.DataFrame(
        fields, index=result.nodes.rename("gene" if result.axis == "var" else "cell")
    )
    frame = frame[frame["score"].notna()].sort_index()
    frame = frame.sort_values("score", ascending=False, kind="stable")
    frame["rank"] = frame["score"].rank(method="min", ascending=False).astype(int)
    return frame[["score", "rank", *(field for field in fields if field != "score")]]


def pick_label(labels: Sequence[str], wanted: Any, argument: str) -> str:
    """Return the label asked for, which may be left unsaid if there is only one.

    "B: stim vs ctrl" also answers to "B", and "stim vs ctrl" to "stim", if no other label does.
    """
    starting = [label for label in labels if label.startswith((f"{wanted}: ", f"{wanted} vs "))]
    if wanted is not None and len(starting) == 1 and str(wanted) not in labels:
        return starting[0]
    if wanted is None and len(labels) > 1:
        raise InputError(f"There are several. Pass {argument}=, one of {preview(labels, 50)}.")
    return labels[0 if wanted is None else find_label(labels, wanted, argument)]
