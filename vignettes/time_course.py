# %% [markdown]
# # A metacell time course, with node2vec2rank and iHerd
#
# Both methods rank genes by how far they move between networks. Neither gives p-values.

# %%
import anndata as ad

import genewire as gw

# %% [markdown]
# ## From cells to metacells
#
# Metacells are sums of raw counts, and the package's real time course holds FPKM. So this part is
# simulated: the wiring is the same on days 0 and 1, and 15 genes change on day 2.

# %%
cells = gw.datasets.simulate_counts(300, 2, 1000, donor_effect=0)
early = cells[cells.obs["condition"] == "ctrl"]
days = {"day0": early[::2], "day1": early[1::2], "day2": cells[cells.obs["condition"] == "stim"]}
course = ad.concat(days, label="day", merge="same")

metacells = gw.pp.metacells(course, "day", k=10, max_shared=3)
print(gw.get.table(metacells, "metacells"))

# %% [markdown]
# Build one network for each day, and compare each day with the one before. Both steps get a full
# ranking with a top, although nothing happened in the first. iHerd's communities are shared by all
# days, so the genes that change on day 2 can also rise in that first step.

# %%
gw.pp.coexpression(metacells, "day", power=2)
gw.tl.node2vec2rank(metacells, strategy="sequential")
gw.tl.iherd(metacells, strategy="sequential")
recovered = {}
for tool in ("node2vec2rank", "iherd"):
    for step in gw.get.comparisons(metacells, tool):
        top = gw.get.ranking(metacells, tool, comparison=step).index[:15]
        recovered[tool, step] = course.var.loc[top, "rewired"].sum()
        print(f"{tool}, {step}: {recovered[tool, step]} of the top 15 are the rewired genes")

# %% [markdown]
# ## Real myoblasts
#
# These are 271 cells at four times during differentiation (Trapnell et al. 2014). They were
# sequenced deeply, so we correlate the cells themselves.

# %%
adata = gw.datasets.myoblasts()
gw.pp.coexpression(adata, "hours")
gw.tl.node2vec2rank(adata, strategy="sequential")
gw.pl.ranking(adata, "node2vec2rank", comparison="24 vs 0", show=True)
gw.pl.pseudotime(adata, "pseudotime", comparison="24 vs 0", groupby="hours", show=True)

# %% [markdown]
# iHerd adds the level at which a gene moved. An early gene changed community, or its community
# changed. A late one moved within its community.

# %%
gw.tl.iherd(adata, strategy="sequential")
print(gw.get.ranking(adata, "iherd", comparison="24 vs 0").head())
gw.pl.iherd_distances(adata, comparison="24 vs 0", show=True)

# %% [markdown]
# ## Can we believe it?
#
# For p-values, give `tl.rewiring` the cells, not the metacells. There are no replicate cultures
# here, so a difference between times may also be one between plates. These values are not counts
# either, so a gene that only rises or falls can be called too.

# %%
gw.tl.rewiring(adata, "hours", groups=["0", "24"], sample_key=None, counts=False)
top = gw.get.ranking(adata, "node2vec2rank", comparison="24 vs 0").index[:10]
print(gw.get.ranking(adata, "rewiring").loc[top, ["rank", "padj", "direction"]])
