"""Text files, and names that stay text in a spreadsheet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa

from genewire.core.errors import InputError, MissingError

File: TypeAlias = str | PathLike[str]

NOT_TEXT = "this is not UTF-8 text. Save it as 'CSV UTF-8'."

_FORMULA = re.compile(r"'*\s*[=+\-@]")


def existing(path: File) -> Path:
    """Return the path of a file or folder that is there."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"Expected the path of a file; got {type(path).__name__}.")
    if not (found := Path(path).expanduser()).exists():
        raise MissingError(f"There is no file {str(path)!r}. Check the path.")
    return found


def suffix(path: File) -> str:
    """Return the extension that names a file's format.

    >>> suffix("liver.SIF.gz")
    '.sif'
    """
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_bytes(path: File) -> pa.Buffer:
    """Return a file's content, unpacked if its name ends in .gz."""
    path = existing(path)
    packing = "gzip" if path.suffix.lower() == ".gz" else None
    with reading(path, "a file"), pa.input_stream(pa.memory_map(str(path)), packing) as stream:
        return stream.read_buffer()


def decode(content: pa.Buffer, path: File) -> str:
    """Return the text of a UTF-8 file."""
    try:
        return str(content, "utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise at_line(path, line, NOT_TEXT) from None


def at_line(path: File, line: int, problem: str) -> InputError:
    """Make the error for one line of a file."""
    return InputError(f"{path}, line {line:,}: {problem}")


@contextmanager
def reading(path: File, what: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into our own error."""
    try:
        yield
    except (InputError, Warning):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{path} cannot be read as {what}: {cause}") from error


def shield(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would run as a formula.

    >>> shield("=A1"), shield("HLA-A")
    ("'=A1", 'HLA-A')
    """
    return f"'{name}" if _FORMULA.match(name) else name


def unshield(name: str) -> str:
    """Undo `shield`."""
    return name[1:] if name.startswith("'") and _FORMULA.match(name) else name
