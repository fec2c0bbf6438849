# %% [markdown]
# # Bulk data, with WGCNA, PANDA and DESeq2
#
# The package has no real bulk counts or motifs, so both are simulated. There are 400 unrelated
# samples, each one row: that many, because the simulated counts are shallow.
# Of the 300 genes, 15 are rewired and 15 only change their level.

# %%
import numpy as np
import pandas as pd
import scanpy as sc

import genewire as gw

adata = gw.datasets.simulate_counts(300, n_donors=400, n_cells=1, design="nested")
adata.layers["counts"] = adata.X.copy()
sc.pp.normalize_total(adata)
sc.pp.log1p(adata)

# %% [markdown]
# For your own table, start with `gw.read_expression("counts.csv", "samples.csv")`.
#
# ## Level and wiring
#
# DESeq2 tests each gene's level, and `tl.rewiring` its correlations. Each row is a sample of its
# own, so `sample_key=None` is right.

# %%
gw.tl.deseq2(adata, "condition", sample_key=None, layer="counts")
gw.tl.rewiring(adata, "condition", sample_key=None, layer="counts")
calls = adata.var[["rewired", "shifted"]].assign(
    by_deseq2=gw.get.ranking(adata, "deseq2")["padj"] < 0.05,
    by_rewiring=gw.get.ranking(adata, "rewiring")["padj"] < 0.05,
)
print(calls.groupby(["rewired", "shifted"]).sum())

# %% [markdown]
# ## WGCNA
#
# One network for each condition, at one power, then the modules of each and their consensus.

# %%
gw.pp.coexpression(adata, "condition", kind="signed", power=8, tom=True)
gw.tl.modules(adata, min_size=15)
print(gw.get.table(adata, "modules"))
gw.pl.dendrogram(adata, show=True)
gw.pl.module_overlap(adata, show=True)

# %% [markdown]
# Draw the edges that changed most round the top genes, with the nodes coloured by DESeq2.

# %%
top = gw.get.ranking(adata, "rewiring").index[:3]
gw.pl.differential_network(adata, top, n_edges=40, color="deseq2", show=True)

# %% [markdown]
# ## PANDA
#
# PANDA refines a prior of transcription factors and their targets with each condition's
# co-expression. Our prior gives each programme a factor, and gets a twentieth of its entries
# wrong. With real data, pass the path of a motif file.

# %%
truth = pd.get_dummies(adata.var["module"]).drop(columns="unassigned").add_prefix("TF_")
prior = (truth ^ (np.random.default_rng(0).random(truth.shape) < 0.05)).stack()
motif = prior[prior].index.to_frame(index=False, name=["target", "source"])

gw.pp.panda(adata, "condition", motif=motif, key_added="panda")
gw.tl.node2vec2rank(adata, network="panda")
print(gw.get.ranking(adata, "node2vec2rank").join(adata.var["rewired"]).head(10))
