"""Run a test for each value of `within`, and tell what it left out."""

from collections.abc import Collection

import numpy as np

from genewire import store
from genewire.core.errors import InputError, warn
from genewire.core.groups import Groups


def load_subsets(data: store.Dataset, groupby: str, within: str | None) -> Groups:
    """Sort the rows by `within`, or into one subset if it is None."""
    if within == groupby:
        raise InputError(f"within and groupby are both {groupby!r}. Name two different columns.")
    return data.groups(within)


def in_subset(conditions: Groups, subsets: Groups, at: int) -> Groups:
    """Return the conditions of one subset's rows, with all other rows left out."""
    return Groups(conditions.labels, np.where(subsets.codes == at, conditions.codes, -1))


def report_dropped(
    dropped: list[tuple[str, str]], tested: Collection[str], within: str | None, key: str
) -> None:
    """Stop if nothing was tested. Else name each skipped comparison; lesser notes share one."""
    if not tested:
        raise InputError(f"No value of {within!r} can be tested. {': '.join(dropped[0])}")
    for name, note in dropped:
        if name not in tested:
            warn(f"{name}: {note}")
    if notes := [f"{name}: {note}" for name, note in dropped if name in tested]:
        more = f' {len(notes) - 2} more notes are in get.table(adata, "{key}", name="dropped").'
        warn(" ".join(notes[:2]) + (more if notes[2:] else ""))
