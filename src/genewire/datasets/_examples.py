"""Small real data sets, installed with the package."""

from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData, read_h5ad

_FILES = Path(__file__).parent / "files"


def pbmc() -> AnnData:
    """Return UMI counts of 700 blood cells and 765 variable genes, from one donor.

    They are the subset of 10x Genomics' 68k PBMC (Zheng et al. 2017) that scanpy bundles. For two
    groups, compare "Dendritic" (240 cells) with "CD14+ Monocyte" (129) in `cell_type`, with
    `sample_key=None`. With one donor, a result describes these cells and not a population.

    Returns
    -------
    Counts in `.X`. In `.obs`: the authors' `cell_type`, the 10x `library`, and `total_counts`
    over all genes, including those left out.

    Examples
    --------
    >>> adata = pbmc()
    >>> adata[adata.obs["cell_type"].isin(["CD14+ Monocyte", "Dendritic"])].shape
    (369, 765)
    """
    return read_h5ad(_FILES / "pbmc.h5ad")


def myoblasts() -> AnnData:
    """Return 271 human myoblasts and 1,000 genes, at four times during differentiation.

    The data are those of Trapnell et al. 2014, from Bioconductor's HSMMSingleCell.

    Returns
    -------
    log(1 + FPKM) in `.X`, so `tl.rewiring` needs `counts=False`. In `.obs`: `hours` since the
    switch of `medium` ("0", "24", "48", "72", in order), and the authors' `pseudotime` and `state`.
    """
    labels = dict.fromkeys(["hours", "medium", "state"], str)
    table = pd.read_csv(_FILES / "myoblasts.csv.xz", index_col="cell", dtype=labels)
    obs = table[[*labels, "pseudotime"]].astype(dict.fromkeys(labels, "category"))
    fpkm = table.drop(columns=obs.columns)
    values = np.ascontiguousarray(np.log1p(fpkm.to_numpy(np.float32)))
    return AnnData(values, obs.rename_axis(None), pd.DataFrame(index=fpkm.columns))


def gene_ontology() -> dict[str, list[str]]:
    """Return human Gene Ontology biological processes of 50 to 500 genes, by gene symbol.

    The release is that of 2022-07-01 (Gene Ontology Consortium, CC BY 4.0), from Bioconductor's
    GO.db and org.Hs.eg.db 3.16, without electronic annotations. Use a current one for a study.

    Examples
    --------
    >>> "CD3E" in gene_ontology()["T cell activation (GO:0042110)"]
    True
    """
    table = pd.read_csv(_FILES / "gene_ontology.csv.xz")
    return {term: genes.split() for term, genes in table.itertuples(index=False)}
