"""Numbers written with a decimal point or a decimal comma."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]

_NUMBER = r"^[+-]?((\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|[Ii]nf)$"


class BadNumberError(ValueError):
    """The cell at `position` is not a number, or could be either of two."""

    def __init__(self, cells: pa.ChunkedArray, marked: pa.ChunkedArray, problem: str):
        self.position = pc.index(marked, True).as_py()
        super().__init__(f"{cells[self.position].as_py()[:40]!r} {problem}")


def is_number(cell: str) -> bool:
    """Whether a cell holds a number."""
    return bool(re.match(_NUMBER, cell, re.ASCII))


def is_value(cell: str) -> bool:
    """Whether a cell holds a number or stands for a missing one."""
    return cell in MISSING or is_number(cell)


def parse_numbers(cells: pa.ChunkedArray, delimiter: str) -> np.ndarray:
    """Convert text to floats, with NaN for what is missing."""
    cells = pc.if_else(pc.is_in(cells, pa.array(MISSING)), pa.scalar(None, pa.string()), cells)
    commas, points = (pc.match_substring(cells, mark) for mark in ",.")
    plain = pc.replace_substring(cells, ",", ".") if pc.any(commas).as_py() else cells
    try:
        values = pc.cast(plain, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        wrong = pc.invert(pc.match_substring_regex(cells, _NUMBER))
        raise BadNumberError(cells, wrong, "is not a plain number. Correct it.") from None
    if plain is not cells and pc.any(points).as_py():
        raise BadNumberError(cells, commas, "has a comma, but other numbers have a point. Use one.")
    # Programs that print three decimals print them for every number, so "2.500" beside "7" is odd.
    odd_points = delimiter == ";" or (
        plain is cells and not pc.all(points).as_py() and _ends_in_zero(cells.filter(points))
    )
    mark, marked = (r"\.", points) if odd_points else (",", commas)
    grouped = pc.match_substring_regex(cells.filter(marked), rf"^[+-]?[1-9]\d{{0,2}}{mark}\d{{3}}$")
    if pc.all(grouped).as_py():
        problem = "may be a decimal or a thousand. Save with tabs, decimal points and no grouping."
        raise BadNumberError(cells, marked, problem)
    return values


def _ends_in_zero(cells: pa.ChunkedArray) -> bool:
    return bool(pc.any(pc.ends_with(cells, "0")).as_py())
