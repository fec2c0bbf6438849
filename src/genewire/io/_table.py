"""A delimited table as people save it: where it starts, and what its cells hold."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from io import TextIOWrapper
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from genewire.core.errors import InputError
from genewire.io._numbers import MISSING, BadNumberError, is_number, parse_numbers
from genewire.io._text import NOT_TEXT, File, at_line, decode, read_bytes, unshield

_HEAD_LINES = 40
_WIDE_LINE, _WIDE_HEAD_LINES = 10_000, 8  # a few long lines show the layout as well
_BLOCK_BYTES = 2**22
_CODED = pa.dictionary(pa.int32(), pa.string())


class Row(NamedTuple):
    """The trimmed cells of one line, without the empty ones at its end."""

    line: int
    cells: list[str]
    n_fields: int


class Table:
    """A file of rows, separated by tabs, semicolons, commas or spaces.

    It starts at the first row that `is_header` knows, or else the first of the usual width.

    Attributes
    ----------
    head
        The first rows, from the header (or the first row of data) on.
    title
        The rows above them.
    width
        The number of columns.
    """

    def __init__(
        self,
        path: File,
        content: pa.Buffer | None = None,
        is_header: Callable[[list[str]], bool] = lambda cells: False,
    ):
        self.path = path
        self.content = read_bytes(path) if content is None else content
        lines = list(islice(filter(_has_content, self._lines()), _HEAD_LINES))
        while len(lines) > _WIDE_HEAD_LINES and len(lines[-_WIDE_HEAD_LINES - 1]) > _WIDE_LINE:
            lines.pop()
        if not lines:
            raise InputError(f"{path} is empty.")
        self.delimiter = _find_delimiter(lines)
        rows = list(islice(self.rows(), len(lines)))
        if not any(len(row.cells) > 1 for row in rows):
            raise InputError(
                f"{path} has one column. Separate its columns by tabs, commas or semicolons."
            )
        usual = _usual_width([row.cells for row in rows])
        widest = max(usual, *(row.n_fields for row in rows[len(rows) // 2 :]))
        fitting = [
            at for at, row in enumerate(rows) if max(usual - 1, 2) <= len(row.cells) <= widest
        ]
        start = next((at for at in fitting[:5] if is_header(rows[at].cells)), fitting[0])
        self.title, self.head = rows[:start], rows[start:]
        self.width = max(usual, len(self.head[0].cells))
        if self.head[0].cells[0] and all(map(is_number, self.head[0].cells[1:])):
            self.require_plain_title()

    def require_plain_title(self) -> None:
        """Stop if no header follows the title, and the title could be a damaged row."""
        for row in self.title:
            if len(row.cells) > 1 and not row.cells[0].startswith("#"):
                problem = f"{len(row.cells):,} fields, where other lines have {self.width:,}."
                raise self.error(row.line, f"{problem} Correct it, or remove it if it is a title.")

    def require_last_heading(self) -> None:
        """Stop if the header ends in an empty cell. R's short one does too, after a spreadsheet."""
        if len(self.head[0].cells) < self.width <= self.head[0].n_fields:
            problem = "the last column has no heading. Give it one or, if the headings have slipped"
            raise self.error(self.head[0].line, f"{problem}, move them one cell to the right.")

    def error(self, line: int, problem: str) -> InputError:
        """Make the error for one line."""
        return at_line(self.path, line, problem)

    def rows(self, after: int = 0) -> Iterator[Row]:
        """Yield the rows below line `after`, empty ones and comments aside."""
        for number, line in enumerate(islice(self._lines(), after, None), after + 1):
            if not _has_content(line):
                continue
            try:
                cells = _split(line, self.delimiter)
            except csv.Error as error:
                raise self.error(number, f"{error}. Check the quotation marks.") from None
            n_fields = len(cells)
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(number, cells, n_fields)

    def header(self) -> list[str]:
        """Return the first row as column names. R leaves out the one above the row names."""
        cells = [unshield(cell) for cell in self.head[0].cells]
        return ["", *cells] if len(cells) < self.width else cells

    def body(
        self,
        after: int,
        numeric: Iterable[int] = (),
        *,
        repetitive: Sequence[int] = (),
        complete: bool = False,
    ) -> Body:
        """Read the rows below line `after`, which may be short unless they must be `complete`.

        Naming the `numeric` columns, and those of `repetitive` text, only saves time.
        """
        # Beside semicolons, "1.234" may mean a thousand, which only `parse_numbers` looks for.
        for floats in dict.fromkeys([() if self.delimiter == ";" else tuple(numeric), ()]):
            with suppress(pa.ArrowInvalid):
                return Body(self, after, self._regular_columns(after, floats, repetitive))
        return Body(self, after, self._ragged_columns(after, complete))

    def _lines(self) -> Iterator[str]:
        try:
            for number, line in enumerate(
                TextIOWrapper(pa.BufferReader(self.content), "utf-8-sig")
            ):
                if "\0" in line:
                    raise self.error(number + 1, NOT_TEXT)
                yield line
        except UnicodeDecodeError:
            decode(self.content, self.path)  # which names the line
            raise

    def _regular_columns(
        self, after: int, floats: Sequence[int], coded: Sequence[int]
    ) -> list[pa.ChunkedArray]:
        names = [str(column) for column in range(self.width)]
        types = dict.fromkeys(names, pa.string()) | {str(at): _CODED for at in coded}
        types |= {str(at): pa.float64() for at in floats}
        block = min(max(_BLOCK_BYTES, 8192 * self.width), 2**28)
        columns = arrow_csv.read_csv(
            pa.BufferReader(self.content),
            arrow_csv.ReadOptions(skip_rows=after, column_names=names, block_size=block),
            arrow_csv.ParseOptions(delimiter=self.delimiter),
            arrow_csv.ConvertOptions(column_types=types, null_values=MISSING),
        ).columns
        for at in coded:
            columns[at] = columns[at].unify_dictionaries()
        text = [_spellings(column) for column in columns if column.type != pa.float64()]
        cells = _joined(text).unique() if floats else _joined(text)  # numbers as text do not repeat
        if _matches(cells, r'^\s|\s$|["\r\n\x00]') or _matches(text[0], r"^$|^#"):
            raise pa.ArrowInvalid("These rows need reading one by one.")
        return columns

    def _ragged_columns(self, after: int, complete: bool) -> list[pa.ChunkedArray]:
        rows, batches = (self._padded(row, complete) for row in self.rows(after)), []
        while batch := list(islice(rows, 1 + 2**20 // self.width)):
            batches.append([pa.array(column, pa.string()) for column in zip(*batch, strict=True)])
        return [pa.chunked_array([b[at] for b in batches], pa.string()) for at in range(self.width)]

    def _padded(self, row: Row, complete: bool) -> list[str]:
        if len(row.cells) > self.width or (complete and row.n_fields < self.width):
            problem = f"{row.n_fields:,} fields, where other lines have {self.width:,}."
            raise self.error(row.line, f"{problem} Correct or remove the line.")
        return row.cells + [""] * (self.width - len(row.cells))


class Body:
    """The rows of a table below its header, by column."""

    def __init__(self, table: Table, after: int, columns: list[pa.ChunkedArray]):
        self.table, self.after, self.columns = table, after, columns

    def __len__(self) -> int:
        return len(self.columns[0])

    def error(self, row: int | np.integer, problem: str) -> InputError:
        """Make the error for one row, counted from zero."""
        return self.table.error(
            next(islice(self.table.rows(self.after), int(row), None)).line, problem
        )

    def text(self, column: int) -> pd.Categorical:
        """Return a column as text, exactly as written: `NA` and `007` are names."""
        coded = self.columns[column].combine_chunks().dictionary_encode()
        names = np.array([unshield(name) for name in coded.dictionary.to_pylist()], object)
        codes, distinct = pd.factorize(names)
        codes = codes.astype(np.int32).take(coded.indices.to_numpy())
        return pd.Categorical.from_codes(codes, distinct, validate=False)

    def numbers(self, columns: Sequence[int]) -> np.ndarray:
        """Return columns as a rows x columns array, with NaN for what is missing."""
        chosen = [self.columns[at] for at in columns]
        if all(column.type == pa.float64() for column in chosen):
            return np.array([column.to_numpy() for column in chosen]).T
        try:
            values = parse_numbers(_joined(chosen), self.table.delimiter)
        except BadNumberError as error:
            raise self.error(error.position % len(self), str(error)) from None
        return values.reshape(len(chosen), len(self)).T


def _joined(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())


def _spellings(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return all the text of a column: if it is coded, each name once."""
    if column.type == pa.string():
        return column
    return pa.chunked_array([chunk.dictionary for chunk in column.chunks[:1]], pa.string())


def _matches(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _has_content(line: str) -> bool:
    """Whether a line is neither empty nor a comment. `#node1` may be a header, so is kept."""
    return not re.match(r"[\s,;]*$|#[#\s!]", line)


def _split(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line.strip(" \n")], delimiter=delimiter, skipinitialspace=True)
    cells = next(reader)
    if line.count('"') % 2 and re.search(rf'(^|{delimiter}) *"[^"]*$', line):
        raise csv.Error("a quoted name does not end")
    return [cell.strip() for cell in cells]


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    """Return the commonest number of cells above one; in a tie, that of the lower rows."""
    widths = Counter(len(cells) for cells in reversed(rows) if len(cells) > 1)
    return max(widths, key=widths.__getitem__, default=0)


def _find_delimiter(lines: list[str]) -> str:
    def regular_lines(delimiter: str) -> int:
        rows = []
        for line in (line for line in lines if delimiter in line):
            with suppress(csv.Error):
                rows.append(_split(line, delimiter))
        width = _usual_width(rows)
        return sum(max(width - 1, 2) <= len(cells) <= width for cells in rows)

    fit = {delimiter: regular_lines(delimiter) for delimiter in "\t;, "}
    likely = [delimiter for delimiter in fit if 2 * fit[delimiter] >= len(lines)] or list(fit)
    lower_half = "".join(lines[len(lines) // 2 :])
    if len(likely) > 1 and not re.search(r"(?<!\d),|,(?!\d)|\.\d+,|,\d+[.,]", lower_half):
        likely = [delimiter for delimiter in likely if delimiter != ","]  # decimal commas
    marks = [delimiter for delimiter in likely if delimiter != " " and fit[delimiter]]
    return max(marks or [" "], key=fit.__getitem__)
