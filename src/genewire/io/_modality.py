"""One modality of a MuData, as an object that can be analysed and saved alone."""

import numpy as np
from anndata import AnnData

from genewire import store


def standalone(data: store.Dataset) -> AnnData:
    """Copy to a modality the columns that only its MuData holds, and return it."""
    if data.container is data.adata:
        return data.adata
    for axis in ("obs", "var"):
        own, shared = getattr(data.adata, axis), getattr(data.container, axis)
        # By position, since a gene and a protein may have one name. 0 marks another modality's row.
        places = np.ravel(getattr(data.container, f"{axis}map")[data.mod])
        rows = shared.iloc[np.argsort(places)[len(places) - len(own) :]]
        for name, values in rows.dropna(axis=1, how="all").infer_objects().items():
            for spelling in (name, name.removeprefix(f"{data.mod}:")):
                if spelling not in own:
                    own[spelling] = values.array
    return data.adata
