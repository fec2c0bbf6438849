"""Gather an object's results, and write them as one page."""

from __future__ import annotations

import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import jinja2

import genewire
from genewire import store
from genewire.core.errors import InputError, check_between
from genewire.io._output import check_writable, replacing
from genewire.io._text import File
from genewire.report import _methods
from genewire.report._answers import answers, cautions
from genewire.report._sections import section
from genewire.report._stored import gather

_LIBRARIES = ("anndata", "numpy", "scipy", "pandas", "numba")


def report(
    adata: store.Container,
    path: File,
    *,
    keys: str | Sequence[str] | None = None,
    fdr: float = 0.05,
    gene_symbols: str | None = None,
    title: str = "genewire report",
    overwrite: bool = False,
    mod: str | None = None,
) -> None:
    """Write the stored results as one HTML file, which needs no internet.

    The page opens with the answer in plain words. Then come the design, what was dropped, the
    calibration plot, genes to search and sort, the top genes' partners, gene sets, and the
    parameters, versions and citations for a methods section.

    Parameters
    ----------
    adata
        The object that the tools wrote to. It is not changed.
    path
        The file to write, whole or not at all.
    keys
        The results to show, with those that they were made from. The default is all.
    fdr
        A `padj` below this counts as significant.
    gene_symbols
        A `.var` column of names to show.
    title
        The page's heading.
    overwrite
        Whether to replace a file that exists.
    mod
        One modality of a MuData. The default is all that hold results.
    """
    paths = [Path(path).expanduser()]
    check_writable(paths, overwrite=overwrite)
    if paths[0].suffix.lower() not in (".html", ".htm"):
        raise InputError(f"path must end in .html, such as 'report.html'; got {str(path)!r}.")
    page = render(adata, keys=keys, fdr=fdr, gene_symbols=gene_symbols, title=title, mod=mod)
    with replacing(paths, overwrite=overwrite) as (draft,):
        draft.write_text(page, encoding="utf-8")


def render(
    adata: store.Container,
    *,
    keys: str | Sequence[str] | None = None,
    fdr: float = 0.05,
    gene_symbols: str | None = None,
    title: str = "genewire report",
    mod: str | None = None,
) -> str:
    """Return the page that `report` writes."""
    fdr = check_between("fdr", fdr, 0, 1)
    results, unreadable = gather(adata, keys, gene_symbols, mod)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    versions = {"genewire": genewire.__version__, "Python": platform.python_version()}
    return environment.get_template("page.html").render(
        title=title,
        sections=[section(stored, fdr) for stored in results],
        unreadable=unreadable,
        methods=[_methods.describe(stored) for stored in results],
        citations=_methods.citations(results),
        versions=versions | {name: version(name) for name in _LIBRARIES},
    )


def summary(
    adata: store.Container, key: str, *, fdr: float = 0.05, gene_symbols: str | None = None
) -> list[str]:
    """Return the page's answer for one result, as lines of text."""
    (stored,) = (s for s in gather(adata, key, gene_symbols, None)[0] if s.key == key)
    findings = [f"{label}. {text}" for label, text in answers(stored, fdr)]
    return findings + [f"Note: {caution}" for caution in cautions(stored)]
