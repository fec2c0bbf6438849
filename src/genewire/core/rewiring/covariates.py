"""From a table of annotations to the rows that can be compared."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError, preview
from genewire.core.groups import Groups
from genewire.core.rewiring.codes import count, cross, recode
from genewire.core.rewiring.layout import Rows


def encode_rows(
    conditions: Groups, comparison: Comparison, samples: np.ndarray | None, covariates: pd.DataFrame
) -> tuple[np.ndarray, Rows, list[str]]:
    """Return the rows that take part, what is known of them, and notes on those left out."""
    taking_part = np.isin(conditions.codes, comparison.groups)
    used = np.flatnonzero(taking_part & (True if samples is None else samples >= 0))
    notes = []
    for name in covariates:
        values = covariates[name].iloc[used].replace([np.inf, -np.inf], np.nan)
        if missing := values.isna().sum():
            notes.append(f"{missing:,} observations have no {name!r} and are left out.")
        used = used[values.notna()]
    _require_sizes(conditions, comparison.groups, used)

    numeric = [name for name in covariates if covariates[name].dtype.kind in "iuf"]
    codes = {name: pd.factorize(covariates[name])[0] for name in covariates if name not in numeric}
    while True:  # leaving some rows out can strand others
        rows = _encode(used, conditions, samples, covariates[numeric], list(codes.values()))
        test = rows.groups == comparison.test
        if not (kept := _on_both_sides(rows.strata, test)).all():
            reason = f"their {preview(codes)} occurs on one side only"
        elif not (kept := _exchangeable(rows, test)).all():
            stranded = [conditions.labels[group] for group in np.unique(rows.groups[~kept])]
            reason = (
                f"their samples, of {preview(stranded)}, are unpaired, and the other side has "
                "no unpaired sample to compare them with"
            )
        else:
            break
        if not kept.any():
            raise _confounded(list(codes), comparison)
        notes.append(f"{(~kept).sum():,} observations are left out: {reason}.")
        used = used[kept]
        _require_sizes(conditions, np.unique(conditions.codes[used]).tolist(), used)
    for name in numeric:
        values = covariates[name].iloc[used]
        if values.nunique() > 1 and values.groupby(test).nunique().max() == 1:
            raise _confounded([name], comparison)
    return used, rows, notes


def _encode(
    used: np.ndarray,
    conditions: Groups,
    samples: np.ndarray | None,
    numeric: pd.DataFrame,
    categorical: list[np.ndarray],
) -> Rows:
    numbers = numeric.to_numpy(float)[used] if numeric.shape[1] else np.empty((len(used), 0))
    numbers = (numbers - numbers.mean(axis=0)) / np.maximum(numbers.std(axis=0), 1e-300)
    codes = [pd.factorize(column[used])[0] for column in categorical]
    terms = np.column_stack([numbers, *(c[:, None] == np.arange(1, c.max() + 1) for c in codes)])
    owners = None if samples is None else recode(samples[used])
    whole = [c for c in codes if owners is None or count(cross(owners, c)) == count(owners)]
    strata, fixed = (reduce(cross, some, np.zeros(len(used), int)) for some in (codes, whole))
    return Rows(conditions.codes[used], owners, strata, fixed, terms)


def _on_both_sides(codes: np.ndarray, test: np.ndarray) -> np.ndarray:
    return np.isin(codes, np.intersect1d(codes[test], codes[~test]))


def _exchangeable(rows: Rows, test: np.ndarray) -> np.ndarray:
    """Mark the rows that some permutation moves. The others would say nothing of the change."""
    if rows.samples is None:
        return np.ones(len(test), bool)
    return _on_both_sides(np.where(_on_both_sides(rows.samples, test), -1, rows.fixed), test)


def _require_sizes(conditions: Groups, groups: Sequence[int], used: np.ndarray) -> None:
    codes = np.searchsorted(sorted(groups), conditions.codes[used])
    Groups([conditions.labels[group] for group in sorted(groups)], codes).require_size()


def _confounded(names: list[str], comparison: Comparison) -> InputError:
    return InputError(
        f"The covariate {preview(names)} is identical to the condition in {comparison.name!r}, "
        "so their effects cannot be told apart. Drop it from covariates."
    )
