"""The groups within which metacells are made, and which of them may be skipped."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.core.errors import InputError, preview, warn
from genewire.core.groups import Groups

_REMEDY = "Lower min_cells= or k=, raise max_shared=, or group by fewer columns."
_NAME_THE_COLUMN = "If the wrong column was taken for the conditions, name theirs in condition=."
_CONDITION_WORDS = {"condition", "treatment", "stim", "perturbation", "genotype", "disease"}
_COURSE_WORDS = {"time", "timepoint", "day", "week", "hour", "stage", "dose"}


class _Signs(NamedTuple):
    """What suggests that a column holds conditions, the strongest sign first."""

    condition: bool
    two_labels: bool
    course: bool

    @classmethod
    def of(cls, name: str, n_labels: int) -> _Signs:
        words = set(re.findall("[a-z]+", name.lower()))
        return cls(bool(words & _CONDITION_WORDS), n_labels == 2, bool(words & _COURSE_WORDS))


@dataclass(frozen=True)
class Crossing:
    """The combinations of several columns' labels that occur.

    Attributes
    ----------
    groups
        The combinations, as groups of cells.
    labels
        Each combination's label in each column.
    condition
        The column of conditions, if there seems to be one.
    certain
        Whether the user, its name or its two labels say so. Any other may hold cell types.
    guarded
        The columns that may lose no label: that one and, if it was guessed, any named as one.
    """

    groups: Groups
    labels: pd.DataFrame
    condition: str | None
    certain: bool
    guarded: list[str]

    @classmethod
    def of(cls, columns: dict[str | None, Groups], condition: str | None) -> Crossing:
        """Cross the columns. Unless named, the conditions are in the likeliest one."""
        codes = pd.DataFrame({at: column.codes for at, column in enumerate(columns.values())})
        crossed = codes[(codes >= 0).all(axis=1)].groupby(list(codes))
        rows = [
            [column.labels[code] for column, code in zip(columns.values(), key, strict=True)]
            for key, _ in crossed
        ]
        members = crossed.ngroup().reindex(codes.index, fill_value=-1).to_numpy()
        sizes = {name: len(column.labels) for name, column in columns.items() if column.labels[1:]}
        signs = {name: _Signs.of(str(name), size) for name, size in sizes.items()}
        certain = condition is not None or any(map(any, signs.values()))
        rivals = []
        if condition is None and sizes and (2 in sizes.values() or len(columns) > 1):
            condition = max(sizes, key=lambda name: (signs[name], -sizes[name]))
            rivals = [name for name, sign in signs.items() if sign.condition or sign.course]
        guarded = [name for name in dict.fromkeys([condition, *rivals]) if name is not None]
        groups = Groups([", ".join(row) for row in rows], members)
        return cls(groups, pd.DataFrame(rows, columns=list(columns)), condition, certain, guarded)

    def keep(self, usable: np.ndarray, reason: str) -> np.ndarray:
        """Return the groups to keep, of the usable ones. Stop if a condition would be lost.

        A cell type that only some conditions kept would make its markers look rewired.
        """
        self._require_conditions(usable, reason)
        if not self.certain or self.labels.shape[1] == 1:
            return usable
        others = [labels for name, labels in self.labels.items() if name != self.condition]
        matched = pd.Series(usable).groupby(others).transform("all").to_numpy(bool)
        self._require_conditions(matched, f"{reason}, itself or in another condition")
        return matched

    def warn_of_skipped(self, kept: np.ndarray, small: np.ndarray) -> None:
        """Name the groups that were too small, and those that went with them."""
        if kept.all():
            return
        sizes = zip(self.groups.labels, self.groups.sizes, strict=True)
        names = np.array([f"{label} ({size} cells)" for label, size in sizes], object)
        notes = [f"Skipped {small.sum()} groups as too small: {preview(names[small], 20)}."]
        if len(matching := names[~kept & ~small]):
            notes += [
                f"So that each {self.condition!r} holds the same groups, these are skipped too: "
                f"{preview(matching, 20)}."
            ]
        elif self.condition is not None and not self.certain:
            notes += ["To skip the same groups in every condition, name its column in condition=."]
        warn(" ".join([*notes, _REMEDY]))

    def _require_conditions(self, kept: np.ndarray, reason: str) -> None:
        if not kept.any():
            raise InputError(f"Every group has {reason}. {_REMEDY}")
        for name, labels in self.labels[self.guarded].items():
            if len(lost := labels[~labels.isin(labels[kept])].unique()):
                raise InputError(
                    f"All of {preview(lost)} in {name!r} would be lost: each group there "
                    f"has {reason}. {_REMEDY} {_NAME_THE_COLUMN}"
                )
