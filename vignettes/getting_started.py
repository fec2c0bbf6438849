# %% [markdown]
# # Getting started in a scanpy workflow
#
# Which genes are wired differently in dendritic cells and in monocytes? The data are real: 700
# blood cells of one donor, from 10x Genomics (Zheng et al. 2017).

# %%
import scanpy as sc

import genewire as gw

adata = gw.datasets.pbmc()

# %% [markdown]
# Prepare the data as usual, but keep the raw counts in a layer. The test needs them.

# %%
adata.layers["counts"] = adata.X.copy()
sc.pp.normalize_total(adata)
sc.pp.log1p(adata)
sc.pp.pca(adata, n_comps=20)
sc.pl.pca(adata, color="cell_type")

# %% [markdown]
# `sample_key` names the column of donors, and has no default. Here there is one donor, so we pass
# `None`. The result then describes these cells, not people in general.

# %%
groups = ["CD14+ Monocyte", "Dendritic"]
gw.tl.rewiring(adata, "cell_type", groups=groups, sample_key=None, layer="counts")
ranking = gw.get.ranking(adata, "rewiring")
print(ranking.head(10))

# %% [markdown]
# `padj` is the evidence, and `direction` says whether a gene gained, lost or switched partners.
# Before reading the list, look at the p-values. With no rewiring they stay in the grey band.

# %%
gw.pl.qq(adata, show=True)

# %% [markdown]
# Wiring is not level. Genes high up in the middle of the first plot are those that a test of
# expression would miss. The second shows what changed round the top gene.
#
# Read the partners before you name a mechanism. FCGR3A, a marker of CD16 monocytes, runs against
# the HLA class II genes among the "Dendritic" cells. That suggests that this label holds two kinds
# of cell, and a mixture has correlations of its own. The vignette on donors deals with mixtures.

# %%
gw.pl.rewiring(adata, show=True)
gw.pl.partners(adata, show=True)

# %% [markdown]
# Gene sets are tested against the same permutations. Sets that share their top genes are called
# together, so read the `leading` genes before counting them as separate findings.

# %%
gw.tl.enrich(adata, gw.datasets.gene_ontology())
print(gw.get.table(adata, "enrich")[["gene_set", "padj", "leading"]].head())

# %% [markdown]
# The results are in `.var` and `.uns`, so they are saved with the object. The report is one file
# to send to a colleague.

# %%
gw.report(adata, "getting_started.html", title="Dendritic cells and monocytes", overwrite=True)
