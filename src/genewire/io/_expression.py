"""Expression from files."""

from __future__ import annotations

from pathlib import Path
from warnings import catch_warnings

import pandas as pd
from anndata import AnnData
from anndata.utils import make_index_unique
from scipy import sparse

from genewire import store
from genewire.core.errors import InputError, check_choice
from genewire.io._on_disk import read_container
from genewire.io._samples import annotate, read_expression_table, read_sample_sheet
from genewire.io._text import File, existing, reading, suffix


def read_expression(
    path: File, sample_sheet: File | None = None, *, backed: bool | None = None
) -> store.Container:
    """Read expression, with genes as `.var`.

    Parameters
    ----------
    path
        An h5ad, h5mu or zarr store; a 10x folder or .h5 file; or a genes x samples table.
    sample_sheet
        A table with one row for each sample (or cell), whose columns go to `.obs`. One of them
        must hold the samples' names. Samples that it does not list are left out and counted.
    backed
        Leave the matrices of an h5ad, h5mu or zarr store on disk, to be read in blocks of rows.
        The default does so above 1 GB, or a quarter of free memory.

    Returns
    -------
    An AnnData, or a MuData for a store with modalities.
    """
    check_choice("backed", backed, (None, False, True))
    path = existing(path)
    sheet = None if sample_sheet is None else read_sample_sheet(sample_sheet)
    is_zarr = any((path / name).exists() for name in ("zarr.json", ".zgroup"))
    if is_zarr or suffix(path) in (".h5ad", ".h5mu"):
        with reading(path, "AnnData or MuData"):
            container = read_container(path, backed)
    elif backed:
        raise InputError(f"backed=True needs h5ad, h5mu or zarr; got {path}.")
    elif path.is_dir() or suffix(path) == ".h5":
        with reading(path, "10x output"):
            container = _read_10x_folder(path) if path.is_dir() else _read_10x_h5(path)
    elif suffix(path) in (".rds", ".rdata", ".loom", ".xlsx", ".xls", ".mtx"):
        raise InputError(f"{path} is not read here. Give h5ad, a 10x folder or a CSV table.")
    else:
        return read_expression_table(path, sheet)
    if sheet is not None:
        annotate(container, sheet)
    return container


def _read_10x_h5(path: Path) -> AnnData:
    import scanpy as sc

    with catch_warnings(action="ignore", category=UserWarning):  # of names that we mend here
        adata = sc.read_10x_h5(path)
    adata.var_names_make_unique()
    return adata


def _read_10x_folder(path: Path) -> AnnData:
    """Read the gene expression features. Before 1.12, scanpy's reader loses the gene NA."""
    from scipy.io import mmread

    def only(*endings: str) -> Path:
        found = [file for ending in endings for file in sorted(path.glob(f"*{ending}*"))]
        if len({file.name.removesuffix(".gz") for file in found}) != 1:
            raise InputError(
                f"{path} is neither a zarr store nor a 10x folder with one {endings[0]} "
                f"(it has {len(found)}). Name the folder of one sample's matrix."
            )
        return found[0]

    matrix = only("matrix.mtx")
    features, barcodes = (
        pd.read_csv(file, sep="\t", header=None, dtype=str, na_filter=False)
        for file in (only("features.tsv", "genes.tsv"), only("barcodes.tsv"))
    )
    symbols = make_index_unique(pd.Index(features[1].tolist()))
    adata = AnnData(
        sparse.csr_matrix(mmread(matrix, spmatrix=False).T, dtype="float32"),
        obs=pd.DataFrame(index=barcodes[0].tolist()),
        var=pd.DataFrame({"gene_ids": features[0].tolist()}, index=symbols),
    )
    if 2 not in features:
        return adata
    return adata[:, (features[2] == "Gene Expression").to_numpy()].copy()
