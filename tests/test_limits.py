"""Input that is too large is refused before the work starts."""

import anndata as ad
import dask.array
import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.core import memory
from genewire.core.errors import TooLargeError

N_CELLS, N_GENES, CHUNK = 100_000, 20_000, 2048
BY = {"groupby": "condition"}
COUNTS = {**BY, "layer": "counts"}
MOTIF = pd.DataFrame({"source": np.resize(["g0", "g1", "g2"], N_GENES)})
MOTIF["target"] = [f"g{at}" for at in range(N_GENES)]

CALLS = {
    "rewiring": (gw.tl.rewiring, {**COUNTS, "sample_key": "donor", "n_genes": N_GENES}),
    "metacells": (gw.pp.metacells, {"groupby": "donor", "layer": "counts"}),
    "deseq2": (gw.tl.deseq2, {**COUNTS, "sample_key": None}),
    "coexpression": (gw.pp.coexpression, BY),
    "overlap": (gw.pp.coexpression, {**BY, "tom": True}),
    "soft_threshold": (gw.pp.soft_threshold, BY),
    "panda": (gw.pp.panda, {**BY, "motif": MOTIF}),
    "skeletons": (gw.tl.skeletons, BY),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_refusal_comes_before_the_matrix_is_read(name, monkeypatch):
    def matrix(value):
        def chunk(block_id):
            assert block_id[0] == 0, "Only the first rows may be read, to see what they hold."
            return np.broadcast_to(np.float32(value), (CHUNK, N_GENES))

        chunks = (CHUNK,) * (N_CELLS // CHUNK), (N_GENES,)
        return dask.array.map_blocks(chunk, chunks=chunks, meta=np.empty((0, 0), np.float32))

    donor = np.arange(matrix(1).shape[0]) % 40
    obs = pd.DataFrame({"donor": donor, "condition": donor % 2}).rename(index=str)
    var = pd.DataFrame(index=MOTIF["target"].tolist())
    adata = ad.AnnData(matrix(0.5), obs, var, layers={"counts": matrix(1)})
    monkeypatch.setattr(memory, "free_bytes", lambda: 4 * 10**8)
    verb, options = CALLS[name]
    with pytest.raises(TooLargeError, match=r"would fit|the limit is"):
        verb(adata, **options)
