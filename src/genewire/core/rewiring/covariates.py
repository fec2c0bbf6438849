"""From a table of annotations to the rows that can be compared."""

import numpy as np
import pandas as pd

from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError, preview
from genewire.core.groups import Groups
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
    _require_sizes(conditions, comparison, used)

    table = covariates.iloc[used] if len(covariates.columns) else pd.DataFrame(index=used)
    numeric = [name for name in table if table[name].dtype.kind in "iuf"]
    categorical = [name for name in table if name not in numeric]
    test = conditions.codes[used] == comparison.test
    for name in numeric:
        if table[name].nunique() > 1 and table[name].groupby(test).nunique().max() == 1:
            raise _confounded([name], comparison)
    strata = np.zeros(len(used), int)
    if categorical:
        strata = table.groupby(categorical, observed=True).ngroup().to_numpy()
        shared = np.isin(strata, np.intersect1d(strata[test], strata[~test]))
        if not shared.any():
            raise _confounded(categorical, comparison)
        if not shared.all():
            notes.append(
                f"{(~shared).sum():,} observations are left out: their {preview(categorical)} "
                "occurs on one side only."
            )
        used, table, strata = used[shared], table[shared], strata[shared]
        _require_sizes(conditions, comparison, used)

    numbers = table[numeric].to_numpy(float)
    numbers = (numbers - numbers.mean(axis=0)) / np.maximum(numbers.std(axis=0), 1e-300)
    codes = (pd.factorize(table[name])[0] for name in categorical)
    terms = np.column_stack([numbers, *(c[:, None] == np.arange(1, c.max() + 1) for c in codes)])
    owners = None if samples is None else np.unique(samples[used], return_inverse=True)[1]
    strata = np.unique(strata, return_inverse=True)[1]
    return used, Rows(conditions.codes[used], owners, strata, terms), notes


def _require_sizes(conditions: Groups, comparison: Comparison, used: np.ndarray) -> None:
    involved = sorted(comparison.groups)
    codes = np.searchsorted(involved, conditions.codes[used])
    Groups([conditions.labels[group] for group in involved], codes).require_size()


def _confounded(names: list[str], comparison: Comparison) -> InputError:
    return InputError(
        f"The covariate {preview(names)} is identical to the condition in {comparison.name!r}, "
        "so their effects cannot be told apart. Drop it from covariates."
    )
