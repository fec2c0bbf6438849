"""One result however the matrix is stored, and never the whole matrix in memory."""

import tracemalloc
import warnings

import anndata as ad
import dask.array
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import sparse

import genewire as gw
from genewire.cli import main
from genewire.core import expression, memory
from genewire.core.errors import TooLargeError
from genewire.core.rewiring import residuals
from genewire.io import _on_disk
from tests.tools import assert_same, stored

pytestmark = pytest.mark.filterwarnings("ignore:PyDESeq2")  # of the trend in so few genes

N_CELLS, N_GENES = 24_000, 200
LAYOUTS = {"csr": sparse.csr_matrix, "csc": sparse.csc_matrix, "dense": np.asarray}


def lazily(path):
    """Open a store as a Dask array, in chunks that do not line up with our blocks."""
    adata = gw.read_expression(path, backed=True)
    if isinstance(adata.X, ad.abc.CSRDataset):
        with warnings.catch_warnings(action="ignore"):
            element = adata.X.group
            adata.X = ad.experimental.read_elem_lazy(element, chunks=(3000, adata.n_vars))
    else:
        adata.X = dask.array.from_array(adata.X, (1500, 120))
    return adata


FORMS = {
    "backed CSR": ("csr.h5ad", lambda path: ad.read_h5ad(path, backed="r")),
    "backed CSC": ("csc.h5ad", lambda path: ad.read_h5ad(path, backed="r")),
    "backed dense": ("dense.h5ad", lambda path: ad.read_h5ad(path, backed="r")),
    "zarr CSR": ("csr.zarr", lambda path: gw.read_expression(path, backed=True)),
    "zarr dense": ("dense.zarr", lambda path: gw.read_expression(path, backed=True)),
    "Dask CSR": ("csr.zarr", lazily),
    "Dask dense": ("dense.zarr", lazily),
}


def rewiring(adata):
    gw.tl.rewiring(adata, "condition", sample_key="donor", n_genes=20, n_jobs=1)
    return stored(adata, "rewiring")


def metacells(adata):
    made = gw.pp.metacells(adata, "condition", target_metacells=10, max_iter=20)
    return stored(made, "metacells") | {"counts": pd.DataFrame(made.layers["counts"])}


def coexpression(adata):
    gw.pp.coexpression(adata, "condition", power=2)
    return stored(adata, "network")


def deseq2(adata):
    gw.tl.deseq2(adata, "condition", sample_key="donor")
    return stored(adata, "deseq2")


VALUES = {rewiring: "counts", metacells: "counts", deseq2: "counts", coexpression: "logs"}


@pytest.fixture(scope="module", autouse=True)
def _small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(expression, "_BLOCK_ENTRIES", 1)
        patch.setattr(residuals, "_GATHERED_VALUES", 2**16)
        yield


@pytest.fixture(scope="module")
def cells():
    """Counts and their logarithms, nine in ten of them zero, with the donors' cells mixed."""
    rng = np.random.default_rng(0)
    made = gw.datasets.simulate_counts(N_GENES, 4, N_CELLS // 8)
    obs = made.obs.iloc[order := rng.permutation(N_CELLS)]
    counts = rng.binomial(made.X[order].toarray(), 0.06).astype(float)
    shared = {"var": made.var[[]], "obsm": {"X_pca": rng.normal(size=(N_CELLS, 2))}}
    matrices = {"counts": counts, "logs": np.log1p(counts)}
    return {name: ad.AnnData(matrix, obs, **shared) for name, matrix in matrices.items()}


@pytest.fixture(scope="module")
def folder(cells, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cells")
    for values, adata in cells.items():
        for name in {name for name, _ in FORMS.values()}:
            layout, suffix = name.split(".")
            saved = adata.copy()
            saved.X = LAYOUTS[layout](adata.X)
            with warnings.catch_warnings(action="ignore"):  # announcements about the formats
                options = {"chunks": (1000, N_GENES)} if suffix == "zarr" else {}
                getattr(saved, f"write_{suffix}")(folder / f"{values}.{name}", **options)
    return folder


@pytest.fixture(scope="module")
def in_memory(cells):
    return {tool: tool(cells[values].copy()) for tool, values in VALUES.items()}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("tool", VALUES, ids=lambda tool: tool.__name__)
def test_one_result_and_no_dense_copy(tool, form, folder, in_memory):
    name, read = FORMS[form]
    adata = read(folder / f"{VALUES[tool]}.{name}")
    tracemalloc.start()
    try:
        found = tool(adata)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert_same(found, in_memory[tool], tolerance=0)
    assert peak < 0.75 * 8 * N_CELLS * N_GENES


@pytest.mark.parametrize("name", ["csr.h5ad", "csc.h5ad", "dense.h5ad", "csr.zarr", "dense.zarr"])
def test_the_command_line_leaves_a_large_file_on_disk(
    name, folder, in_memory, tmp_path, monkeypatch
):
    monkeypatch.setattr(_on_disk, "_LARGE_BYTES", 1000)
    design = ["--groupby", "condition", "--sample-key", "donor", "--n-genes", "20", "--n-jobs", "1"]
    words = ["run", str(folder / f"counts.{name}"), *design, "-o", str(tmp_path / "out")]
    done = CliRunner().invoke(main, words, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    result = ad.read_h5ad(tmp_path / "out/result.h5ad")
    assert_same(stored(result, "rewiring"), in_memory[rewiring], tolerance=0)
    assert result.X is None or name == "csc.h5ad"


def test_a_file_by_column_is_refused_if_it_cannot_be_loaded(tmp_path, monkeypatch):
    ad.AnnData(sparse.csc_matrix(np.ones((1000, 400)))).write_h5ad(tmp_path / "cells.h5ad")
    monkeypatch.setattr(memory, "free_bytes", lambda: 10**6)
    with pytest.raises(TooLargeError, match=r"Save it by row \(CSR\)"):
        gw.pp.metacells(ad.read_h5ad(tmp_path / "cells.h5ad", backed="r"), None)


@pytest.mark.parametrize("tool", VALUES, ids=lambda tool: tool.__name__)
def test_a_slice_of_a_backed_object_is_refused_before_it_is_read(tool, folder):
    adata = ad.read_h5ad(folder / f"{VALUES[tool]}.dense.h5ad", backed="r")
    with pytest.raises(ValueError, match="would be read whole"):
        tool(adata[100:])
