"""Genes x samples tables, and the sample sheets that describe them."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData

from genewire import store
from genewire.core.errors import preview, warn
from genewire.io._matrix import as_names
from genewire.io._numbers import MISSING, is_number, is_value
from genewire.io._sample_names import names_rows, sample_column
from genewire.io._table import Table
from genewire.io._text import File

# What featureCounts, HTSeq and spreadsheets write beside the counts.
_GENE_ANNOTATIONS = {"chr", "start", "end", "strand", "length"}
_UNCOUNTED = re.compile(
    r"__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)|(?i:(grand )?total)"
)


class SampleSheet:
    """A sample sheet's cells as they were written, and as values."""

    def __init__(self, text: pd.DataFrame, values: pd.DataFrame, path: File):
        self.text, self.values, self.path = text, values, path

    def describe(self, samples: Sequence[str]) -> pd.DataFrame:
        """Return the rows of those samples that the sheet lists, in the samples' order."""
        match = sample_column(self.text, samples, self.path)
        names = match.names
        rows = self.values.set_axis(as_names(names, f"Column {match.column!r} of {self.path}"))
        listed = pd.Index(list(samples), dtype=object)
        unmatched = {
            f"samples are not in {self.path} and are left out": listed.difference(names),
            f"rows of {self.path} name no sample in the data": names.difference(listed),
        }
        for problem, which in unmatched.items():
            if len(which):
                warn(f"{len(which):,} {problem}: {preview(which)}.")
        return rows.loc[listed[listed.isin(names)]].drop(columns="", errors="ignore")


def read_sample_sheet(path: File) -> SampleSheet:
    """Read a sheet. A column is numeric only if that loses nothing: `007` stays a label."""
    table = Table(path)
    header, body = table.header(), table.body(table.head[0].line)
    table.require_last_heading()
    as_names(filter(None, header), f"The header of {path}")
    text, values = {}, {}
    for at, name in enumerate(header):
        if at and not name:
            continue
        text[name] = cells = body.text(at).astype(object)
        labels = sorted(set(cells) - set(MISSING))
        values[name] = pd.Categorical(np.where(np.isin(cells, labels), cells, None), labels)
        if all(is_number(label) and not re.match(r"0\d", label) for label in labels):
            numbers = pd.Series(body.numbers([at])[:, 0])
            if numbers.nunique() == len(labels):
                whole = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
                values[name] = numbers.astype(int) if whole else numbers
    return SampleSheet(pd.DataFrame(text), pd.DataFrame(values), path)


def annotate(container: store.Container, sheet: SampleSheet) -> None:
    """Add a sheet's columns to `.obs`. Rows that it does not list get no labels."""
    names = as_names(container.obs_names, "The data")
    rows = sheet.describe(list(names)).reindex(names)
    for column, values in rows.items():
        container.obs[column] = values.array


def read_expression_table(path: File, sheet: SampleSheet | None) -> AnnData:
    """Read genes x samples, or samples x genes if the sheet names the rows."""
    table = Table(path)
    header, line = table.header(), table.head[0].line
    rows = [row.cells for row in table.head[1:]]
    numeric = [
        at
        for at in range(1, table.width)
        if 2 * sum(at >= len(cells) or is_value(cells[at]) for cells in rows) > len(rows)
        and header[at].lower() not in _GENE_ANNOTATIONS
    ]
    if not numeric or (sheet is None and header[0] and all(map(is_number, header[1:]))):
        problem = "expected the samples' names, above a row of numbers for each gene."
        raise table.error(line, problem)
    body = table.body(line, complete=True)
    labels = list(body.text(0))
    by_row = sheet is not None and names_rows(sheet.text, labels, header[1:], path)
    if sheet is None or by_row:
        table.require_last_heading()
    else:
        listed = sample_column(sheet.text, header[1:], sheet.path).names
        if header[1] not in listed:  # else the sheet shows that the headings have slipped
            table.require_last_heading()
        if header[0] and header[0] in listed:
            raise table.error(line, "the first column must hold the genes' names. Add them.")
        numeric = sorted({*numeric, *(at for at in range(1, table.width) if header[at] in listed)})
    if "" in labels:
        raise body.error(labels.index(""), "the row has no name. Name it, or remove it.")
    down = as_names(labels, f"The first column of {path}")
    across = as_names((header[at] for at in numeric), f"The header of {path}")
    values = body.numbers(numeric)
    if (infinite := np.isinf(values).any(axis=1)).any():
        raise body.error(infinite.argmax(), "a value is infinite. Take logarithms of 1 + x.")

    samples, genes = (down, across) if by_row else (across, down)
    obs = pd.DataFrame(index=samples) if sheet is None else sheet.describe(list(samples))
    var = pd.DataFrame(index=genes)
    if not by_row:
        for at in sorted(set(range(1, table.width)) - set(numeric)):
            var[header[at] or f"column_{at + 1}"] = body.text(at)
    counted = [not _UNCOUNTED.fullmatch(gene) for gene in genes]
    matrix = (values if by_row else values.T)[np.ix_(samples.get_indexer(obs.index), counted)]
    return AnnData(matrix, obs=obs, var=var[counted])
