"""A tidy labelled matrix, read row by row. CSV readers work by column, which is slow when wide."""

import re
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa

from genewire.core.parallel import thread_map
from genewire.io._table import Table
from genewire.io._text import unshield

_PIECE_BYTES = 2**22
_LINE_END = re.compile(rb"\n")
_PLAIN_NAME = re.compile(r'"([^"\s][^"\r\0]*)(?<!\s)"|([^"#\s][^"\r\0]*)(?<!\s)')
_LF, _CR = b"\n\r"


def read_dense(table: Table) -> tuple[list[str], np.ndarray] | None:
    """Return the row names and numbers below the header, or None unless every row is plain."""
    if table.delimiter == ";":  # where a point may mark thousands
        return None
    content = np.frombuffer(table.content, np.uint8)
    end = len(content)
    while content[end - 1] in (_LF, _CR):
        end -= 1

    def next_line(at: int) -> int:
        found = _LINE_END.search(content.data, at, end)
        return found.end() if found else end + 1

    cuts = [0]
    for _ in range(table.head[0].line):
        cuts = [next_line(cuts[0])]
    if cuts[0] > end or re.search(rb"\r(?!\n)", content[: cuts[0]].data):
        return None
    while cuts[-1] <= end:
        cuts.append(next_line(cuts[-1] + _PIECE_BYTES))
    pieces = [content[start : stop - 1] for start, stop in pairwise(cuts)]
    breaks = thread_map(lambda piece: np.append(np.flatnonzero(piece == _LF), len(piece)), pieces)
    ends = np.cumsum(list(map(len, breaks)))
    if ends[-1] * table.width > end:  # too few bytes for full rows
        return None
    values = np.empty((ends[-1], table.width - 1))
    jobs = list(zip(pieces, breaks, np.split(values, ends[:-1]), strict=True))
    try:
        names = thread_map(lambda job: _parse(*job, ord(table.delimiter)), jobs)
    except ValueError:
        return None
    return list(chain.from_iterable(names)), values


def _parse(piece: np.ndarray, breaks: np.ndarray, out: np.ndarray, delimiter: int) -> list[str]:
    """Fill `out` with the numbers of the lines that end at `breaks`, and return their names.

    Arrow converts the fields where they lie: every other string is a delimiter, marked as null.
    """
    width = out.shape[1] + 1
    is_mark = np.empty(len(piece) + 1, bool)
    np.equal(piece, delimiter, out=is_mark[:-1])
    is_mark[breaks] = True
    marks = np.flatnonzero(is_mark).astype("<i8", copy=False)
    if not np.array_equal(marks[width - 1 :: width], breaks):
        raise ValueError("The rows differ in length.")
    spans = zip([0, *(breaks[:-1] + 1)], marks[::width], strict=True)
    names = [_name(piece[start:stop].tobytes().decode()) for start, stop in spans]
    marks[width - 1 :: width] -= piece[breaks - 1] == _CR
    marks *= 2**32 + 1  # each position m becomes the two 32-bit offsets m and m + 1
    marks += 2**32
    is_number = np.full(len(marks) // 4 + 1, 0b10101010, np.uint8)
    at_names = np.arange(width, len(marks), width) * 2 - 1
    np.bitwise_xor.at(is_number, at_names // 8, (1 << at_names % 8).astype(np.uint8))
    buffers = list(map(pa.py_buffer, (is_number, marks, piece)))
    text = pa.Array.from_buffers(pa.string(), 2 * len(marks) - 2, buffers)
    numbers = text.cast(pa.float64()).buffers()[1]
    out[:] = np.ndarray(out.shape, np.float64, numbers, offset=8, strides=(16 * width, 16))
    return names


def _name(field: str) -> str:
    if not (plain := _PLAIN_NAME.fullmatch(field)):
        raise ValueError("This name needs a CSV reader.")
    return unshield(plain[1] or plain[2])
