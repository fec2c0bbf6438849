# %% [markdown]
# # Graphlets and geometry
#
# These tools describe the shape of a network. None gives a p-value for a difference between
# conditions. The data are real myoblasts, before and after differentiation (Trapnell et al. 2014).

# %%
import genewire as gw

adata = gw.datasets.myoblasts()[:, :400].copy()

# %% [markdown]
# Graphlets need a sparse network, so keep the strongest 3% of the edges at each time.

# %%
gw.pp.coexpression(adata, "hours", groups=["0", "72"], power=1)
gw.pp.transform(adata, top=3, binarize=True)

# %% [markdown]
# ## Graphlets
#
# How far apart are the two shapes, and which genes change their triangles? A graphlet network
# joins genes by the copies of a graphlet that hold both (Windels et al. 2019).

# %%
gw.tl.graphlet_distance(adata)
print(gw.get.table(adata, "graphlet_distance"))

gw.tl.graphlet_network(adata, "G2")
gw.tl.node2vec2rank(adata, network="graphlet_network")
gw.pl.ranking(adata, "node2vec2rank", n_genes=12, show=True)

# %% [markdown]
# Each graphlet has its own Laplacian, and so its own clusters. Compare the functions that edges
# (G0), triangles (G2) and stars (G4) find.

# %%
for operator in ["G0", "G2", "G4"]:
    gw.tl.spectral_clustering(adata, operator=operator, n_clusters=8, key_added=operator)
gw.tl.compare_clusterings(adata, gw.datasets.gene_ontology(), n_permutations=20)
gw.pl.operator_summary(adata, "terms", show=True)

# %% [markdown]
# ## Geometry
#
# Is the network flat, spherical or hyperbolic (Lecca et al. 2023)? Random graphs are hyperbolic
# too. If `rewired_relative_stress` is about as low as `relative_stress`, the degrees alone explain
# the fit.

# %%
gw.tl.latent_geometry(adata, dims=(2, 3), n_rewired=1)
stress = gw.get.table(adata, "latent_geometry")
print(stress[stress["best"]].T)
gw.pl.stress(adata, "72", show=True)

# %% [markdown]
# In hyperbolic space, hubs lie near the centre. A change of radius ranks the genes that moved in
# or out.

# %%
gw.tl.radial_clusters(adata)
gw.pl.poincare(adata, "72", color="radial_clusters_cluster_72", show=True)
print(gw.get.ranking(adata, "radial_clusters", comparison="72 vs 0").head())
