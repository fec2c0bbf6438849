"""Helpers that several test files share."""

import os
import warnings

import anndata as ad
import pytest


def missing(reason):
    """Skip for want of R, a browser or the reference data. CI has them all, so there it fails."""
    if os.environ.get("GENEWIRE_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


def mudata_of(**modalities):
    """Join AnnData objects in a MuData."""
    import mudata

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="mudata")  # its own deprecations
        return mudata.MuData(modalities)


def round_trip(adata, folder, suffix="h5ad"):
    """Write an object as h5ad, zarr or h5mu and read it back."""
    path = folder / f"result.{suffix}"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the libraries announce changes to their formats
        if suffix == "h5mu":
            import mudata

            mudata_of(rna=adata).write_h5mu(path)
            return mudata.read_h5mu(path)["rna"]
        getattr(adata, f"write_{suffix}")(path)
        return getattr(ad, f"read_{suffix}")(path)
