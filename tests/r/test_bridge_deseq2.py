"""R's DESeq2 beside PyDESeq2."""

import anndata as ad
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genewire as gw
from tests.r.support import require

pytestmark = pytest.mark.filterwarnings("ignore:PyDESeq2")


@pytest.fixture(autouse=True, scope="module")
def _needs_deseq2():
    require("DESeq2")


def rankings(adata, groupby, comparison=None, **options):
    for backend in ("native", "r"):
        gw.tl.deseq2(adata, groupby, backend=backend, **options)
        yield gw.get.ranking(adata, "deseq2", comparison=comparison).reindex(adata.var_names)


def test_fold_changes_between_the_sexes(reference_data):
    people = ad.read_h5ad(reference_data / "pickrell_bulk.h5ad")[:, ::10].copy()
    native, in_deseq2 = rankings(people, "sex", sample_key=None)
    assert list(native) == list(in_deseq2)
    assert native.corrwith(in_deseq2)["log2_fold_change"] >= 0.999


def test_paired_sparse_cells_in_three_groups():
    rng = np.random.default_rng(0)
    obs = pd.DataFrame({"donor": np.tile(np.arange(4), 9), "group": np.repeat(list("abc"), 12)})
    means = rng.lognormal(2, 1, 200).clip(2, 40) * rng.gamma(8, 1 / 8, (36, 200))
    means[12:24, 1:11] *= 3
    means[:12, 0], means[12:, 0] = 100, 0
    counts = sparse.csr_matrix(rng.poisson(means).clip(0, 255).astype(np.uint8))
    cells = ad.AnnData(counts, obs.rename(index=str))
    native, in_deseq2 = rankings(cells, "group", "b vs rest", sample_key="donor")
    changes = in_deseq2["log2_fold_change"].to_numpy()
    np.testing.assert_allclose(changes[1:], native["log2_fold_change"][1:], atol=0.02)
    assert changes[1:11].min() > 0.5
    assert changes[0] < -2  # counted in the first group alone
    cells.X = counts / 3
    with pytest.raises(gw.InputError, match="raw counts"):
        gw.tl.deseq2(cells, "group", sample_key="donor", backend="r")
