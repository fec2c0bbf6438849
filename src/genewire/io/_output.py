"""Output that is written whole or not at all, and tables that are safe in a spreadsheet."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from genewire.core.errors import InputError
from genewire.io._text import shield


def check_writable(paths: Sequence[Path], *, overwrite: bool) -> None:
    """Stop if these files, all in one folder, cannot be written or would replace others unasked."""
    for path in paths:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose another name.")
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists. Choose another name, or pass overwrite=True.")
    folder = next(parent for parent in paths[0].absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"{folder} is not a folder that you can write to. Choose another.")


@contextmanager
def replacing(paths: Sequence[Path], *, overwrite: bool) -> Iterator[list[Path]]:
    """Yield a draft for each path, and put all in place at the end, or none.

    A path whose draft is not written is removed, since it would belong to an earlier result.
    """
    check_writable(paths, overwrite=overwrite)
    folder = paths[0].parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".genewire-", dir=folder) as scratch:
            drafts = [Path(scratch, path.name) for path in paths]
            yield drafts
            for draft in filter(Path.exists, drafts):
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())  # a full disk may only show itself now
            check_writable(paths, overwrite=overwrite)
            _swap(paths, drafts, Path(scratch))
    except OSError as error:
        cause = error.strerror or " ".join(str(error).split())
        raise InputError(f"Cannot write to {folder}: {cause}. Nothing was replaced.") from error


def _swap(paths: Sequence[Path], drafts: Sequence[Path], scratch: Path) -> None:
    moves = [(path, scratch / f"old-{path.name}") for path in paths if path.exists()]
    moves += [(draft, path) for draft, path in zip(drafts, paths, strict=True) if draft.exists()]
    begun = []
    try:
        for origin, destination in moves:
            begun.append((origin, destination))
            origin.replace(destination)
    except BaseException:
        for origin, destination in reversed(begun):
            if not origin.exists():
                destination.replace(origin)
        raise


def write_table(frame: pd.DataFrame, path: Path, delimiter: str = "\t") -> None:
    """Write a frame without its index, gzipped if the name ends in .gz. Floats keep every digit."""
    columns, plain = [], True
    for _, values in frame.items():
        if values.dtype.kind in "biuf":
            columns.append(pa.array(values, from_pandas=True))
            continue
        text = pd.Categorical(values)
        names = [shield(str(name)) for name in text.categories]
        plain &= not any(set(name) & set('\t\r\n",;#') for name in names)
        columns.append(pa.array(names, pa.string()).take(pa.array(text.codes, mask=text.codes < 0)))
    header = pd.DataFrame(columns=[shield(str(name)) for name in frame.columns])
    options = arrow_csv.WriteOptions(
        include_header=False, delimiter=delimiter, quoting_style="none" if plain else "needed"
    )
    with pa.output_stream(path) as stream:
        stream.write(header.to_csv(sep=delimiter, index=False, lineterminator="\n").encode())
        arrow_csv.write_csv(pa.table(columns, names=list(header.columns)), stream, options)
