"""Find the samples' names in a sheet and in a table. Numbers can meet there by chance."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from genewire.core.errors import InputError, preview
from genewire.io._matrix import r_name
from genewire.io._text import File

_SAMPLE_HEADING = re.compile(r"samples?[\W_]?(id|name)?", re.IGNORECASE)


@dataclass(frozen=True)
class Match:
    """A sheet's column in the data's spelling, and the `share` of the data's names that it has."""

    column: str
    cells: list[str]
    names: pd.Index
    share: float

    @classmethod
    def of(cls, column: str, cells: list[str], samples: pd.Index) -> Match:
        """Take the spelling that names most samples: as written, as R's, or in another case."""
        spelt = {sample.casefold(): sample for sample in samples}
        recased = [spelt.get(cell.casefold(), cell) for cell in cells]
        spellings = [pd.Index(each, object) for each in (cells, [*map(r_name, cells)], recased)]
        options = (cls(column, cells, names, samples.isin(names).mean()) for names in spellings)
        return max(options, key=lambda option: option.share)

    @property
    def headed(self) -> bool:
        """Whether the heading says that these are the samples."""
        return bool(_SAMPLE_HEADING.fullmatch(self.column))

    @property
    def numeric(self) -> bool:
        """Whether the cells are whole numbers."""
        return all(map(str.isdecimal, self.cells))

    @property
    def counts_rows(self) -> bool:
        """Whether these may be row numbers. R's and pandas' have no heading, and survive a sort."""
        in_order = self.cells == [str(at + 1) for at in range(len(self.cells))]
        return not self.headed and (in_order or (self.numeric and not self.column))

    @property
    def standing(self) -> tuple[float, bool, bool]:
        """What makes one column likelier than another to hold the samples' names."""
        return self.share, self.headed, bool(self.column) or not self.numeric


def sample_column(sheet: pd.DataFrame, samples: Sequence[str], path: File) -> Match:
    """Return the column that names the samples, unless another may do so in a different way."""
    best, *others = _matches(sheet, samples)
    if not best.share:
        raise InputError(
            f"No column of {path} holds the samples' names ({preview(samples, 3)}). "
            f"Its first column has {preview(sheet.iloc[:, 0], 3)}."
        )
    for other in others:
        named = other.headed or (other.column and other.share and other.names.is_unique)
        rival = other.standing == best.standing or (best.counts_rows and named)
        if rival and not other.names.equals(best.names):
            raise InputError(
                f"Two columns of {path} could hold the samples' names ({preview(samples, 3)}): "
                f"{_described(best)} and {_described(other)}. Write the names as in the data, "
                "and give that column alone the heading 'sample'."
            )
    return best


def names_rows(sheet: pd.DataFrame, down: Sequence[str], across: Sequence[str], path: File) -> bool:
    """Whether the samples are a table's rows, although genes are expected there."""
    rows, columns = (_matches(sheet, names)[0] for names in (down, across))
    by_chance = rows.counts_rows and not columns.counts_rows and columns.share > 1 / 2
    if by_chance or 2 * rows.share <= columns.share:
        return False
    if rows.share > 2 * columns.share and (rows.share > 1 / 2 or not rows.numeric):
        return True
    raise InputError(
        f"The samples of {path} could be its rows or its columns. The sample sheet names "
        f"{rows.share:.0%} of the rows, in {_described(rows)}, and {columns.share:.0%} of the "
        f"columns ({preview(across, 3)}). List every sample in the sheet as the table spells it, "
        "by a name that no gene has, such as S1 for 1."
    )


def _matches(sheet: pd.DataFrame, samples: Sequence[str]) -> list[Match]:
    """Match each column, the likeliest first."""
    wanted = pd.Index(list(samples), object)
    found = [Match.of(str(column), list(cells), wanted) for column, cells in sheet.items()]
    if any(match.headed and match.share for match in found):
        found = [match for match in found if not match.counts_rows]
    return sorted(found, key=lambda match: match.standing, reverse=True)


def _described(match: Match) -> str:
    column = repr(match.column) if match.column else "the column without a heading"
    return f"{column} ({preview(match.cells, 3)})"
