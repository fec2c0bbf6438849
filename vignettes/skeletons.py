# %% [markdown]
# # Pathway skeletons
#
# A skeleton is a sparse, connected network of one gene set (Duvall and Braun). Which pathways are
# wired differently once myoblasts start to differentiate? The data are real (Trapnell et al. 2014).

# %%
import genewire as gw

adata = gw.datasets.myoblasts()

# %% [markdown]
# Choose the sets before looking at any result. We take the Gene Ontology processes that name
# muscle or mitosis, and that have 15 to 40 of the measured genes.

# %%
ontology = gw.datasets.gene_ontology()
sets = {name: genes for name, genes in ontology.items() if "muscle" in name or "mitotic" in name}
gw.tl.skeletons(adata, sets, groupby="hours", groups=["0", "72"], min_size=15, max_size=40)
print(gw.get.table(adata, "skeletons").head(6))

# %% [markdown]
# The column `stop` says what decided the number of edges. Now test each set against skeletons of
# permuted cells. With no replicate cultures, the result describes these two plates. A pathway
# that is silent at first gains its correlations by being switched on, and that counts here.

# %%
gw.tl.compare_skeletons(adata, sample_key=None)
table = gw.get.table(adata, "compare_skeletons")
print(table[["gene_set", "n_genes", "jaccard", "pval", "padj"]].head())

# %% [markdown]
# Look at the top set: both skeletons on one layout, where pruning stopped, and how much better the
# skeleton holds together than a network cut at a threshold.

# %%
name = table["gene_set"].iloc[0]
gw.pl.skeletons(adata, name, density=0.12, show=True)
gw.pl.skeleton_error(adata, name, "0", show=True)
gw.pl.skeleton_gap(adata, name, "0", show=True)

# %% [markdown]
# The whole order of pruning is stored, so any density costs nothing. Skeletons are also networks
# that any ranker takes.

# %%
skeleton = gw.get.skeleton(adata, name, "0", density=0.12)
print(skeleton.edges().head())

gw.tl.skeleton_network(adata, name)
gw.tl.edge_difference(adata, network="skeleton_network")
print(gw.get.ranking(adata, "edge_difference").head())
