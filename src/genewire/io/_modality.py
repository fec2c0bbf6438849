"""One modality of a MuData, as an object that can be analysed and saved alone."""

from anndata import AnnData

from genewire import store


def standalone(data: store.Dataset) -> AnnData:
    """Copy to a modality the columns that only its MuData holds, and return it."""
    if data.container is data.adata:
        return data.adata
    for axis in ("obs", "var"):
        own, shared = getattr(data.adata, axis), data.shared_columns(axis)
        for name, values in shared.dropna(axis=1, how="all").infer_objects().items():
            for spelling in (name, name.removeprefix(f"{data.mod}:")):
                if spelling not in own:
                    own[spelling] = values.array
    return data.adata
