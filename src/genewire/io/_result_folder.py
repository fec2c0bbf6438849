"""The folder that the command line writes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import h5py
import pandas as pd
from anndata import AnnData

from genewire.core.errors import InputError
from genewire.io._on_disk import write_result
from genewire.io._output import check_writable, replacing, write_table
from genewire.io._text import File

_NAMES = ("ranking.tsv", "enrichment.tsv", "report.html", "result.h5ad")
# An attribute of the file itself, which does not survive a user's reading and rewriting it.
_DEMO_MARK = "genewire-demo"


class ResultFolder:
    """A place for results, checked before the work starts. The demo may replace its own."""

    def __init__(
        self, folder: File, *, overwrite: bool, inputs: Sequence[File] = (), demo: bool = False
    ):
        self.paths = [Path(folder).expanduser() / name for name in _NAMES]
        self.demo = demo
        self.overwrite = overwrite or (demo and self._holds_demo())
        for path in self.paths:
            if path.resolve() in (Path(given).expanduser().resolve() for given in inputs):
                raise InputError(f"{path} is an input, and would be replaced. Choose another -o.")
        check_writable(self.paths, overwrite=self.overwrite)

    def write(
        self,
        adata: AnnData,
        rankings: Mapping[str, pd.DataFrame],
        enrichment: pd.DataFrame | None,
        report: str,
    ) -> list[Path]:
        """Write all files or none, and return their paths."""
        ranking = pd.concat(rankings, names=["comparison", "gene"]).swaplevel().reset_index()
        with replacing(self.paths, overwrite=self.overwrite) as (ranks, sets, html, h5ad):
            write_table(ranking, ranks)
            if enrichment is not None:
                write_table(enrichment, sets)
            html.write_text(report, encoding="utf-8")
            write_result(adata, h5ad)
            if self.demo:
                with h5py.File(h5ad, "r+") as file:
                    file.attrs[_DEMO_MARK] = True
        return [path for path in self.paths if path.exists()]

    def _holds_demo(self) -> bool:
        with suppress(OSError), h5py.File(self.paths[-1], "r") as file:
            return _DEMO_MARK in file.attrs
        return False
