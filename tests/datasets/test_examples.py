import subprocess
import sys

import numpy as np
import pytest

import genewire as gw


@pytest.mark.filterwarnings("ignore")  # scanpy's file is in an old format
def test_pbmc_counts_normalise_back_to_scanpys_values():
    import scanpy as sc

    adata, source = gw.datasets.pbmc(), sc.datasets.pbmc68k_reduced()
    counts = adata.X.toarray()
    assert (counts == counts.round()).all()
    normalised = np.log1p(1e4 * counts / adata.obs["total_counts"].to_numpy()[:, None])
    np.testing.assert_allclose(normalised, source.raw.X.toarray(), atol=1e-3)
    assert adata.obs["cell_type"].tolist() == source.obs["bulk_labels"].tolist()
    assert adata.var_names.tolist() == source.raw.var_names.tolist()


def test_pbmc_does_not_import_scanpy():
    code = "import sys, genewire; genewire.datasets.pbmc(); sys.exit('scanpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_myoblasts_differentiate_over_time():
    adata = gw.datasets.myoblasts()
    assert adata.shape == (271, 1000)
    assert adata.var_names.is_unique
    sizes = adata.obs["hours"].value_counts(sort=False)
    assert list(sizes.items()) == [("0", 69), ("24", 74), ("48", 79), ("72", 49)]
    by_time = adata.to_df().groupby(adata.obs["hours"], observed=True)
    assert (by_time.std() > 0).all(axis=None)
    change = by_time.mean().loc["72"] - by_time.mean().loc["0"]
    assert change["MEF2C"] > 0 > change["CDK1"]
    assert adata.obs["pseudotime"].groupby(adata.obs["hours"], observed=True).mean().idxmin() == "0"


def test_gene_ontology_finds_mitosis_among_kinesins_and_centromere_proteins():
    sets = gw.datasets.gene_ontology()
    assert all(50 <= len(genes) == len(set(genes)) <= 500 for genes in sets.values())
    adata = gw.datasets.myoblasts()
    adata.var["chosen"] = adata.var_names.str.match("KIF|CENP")
    gw.tl.enrich(adata, sets, key="chosen")
    best = gw.get.table(adata, "enrich").query("padj < 0.01")["gene_set"]
    assert best.str.contains("chromosome segregation").any()
