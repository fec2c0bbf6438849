"""Frames as text for the page."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

MAX_ROWS = 2_000
MAX_NODES = 70_000  # every annotated gene of a mammal


@dataclass(frozen=True)
class Table:
    """The first `rows` of `total`. `numeric` says which columns sort as numbers."""

    title: str
    note: str
    columns: list[str]
    numeric: list[bool]
    rows: list[tuple[str, ...]]
    total: int
    folded: bool

    @classmethod
    def of(
        cls,
        title: str,
        frame: pd.DataFrame,
        note: str = "",
        *,
        limit: int = MAX_ROWS,
        folded: bool = False,
    ) -> Table:
        """Format a frame, without its index."""
        columns = [values for _, values in frame.head(limit).items()]
        numeric = [values.dtype.kind in "iuf" for values in columns]
        rows = list(zip(*([text(v) for v in values.tolist()] for values in columns), strict=True))
        return cls(title, note, [*map(str, frame.columns)], numeric, rows, len(frame), folded)


def text(value: Any) -> str:
    """Write a value for reading. Numbers keep 3 digits, and all of those before the point.

    >>> [text(value) for value in (0.000012345, 12345.6, True, float("nan"), "007")]
    ['1.23e-05', '12346', 'yes', '', '007']
    """
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if 100 <= abs(float(value)) < 1e12 else f"{value:.3g}"
    return str(value)
