# %% [markdown]
# # MuData
#
# Every tool takes `mod=`, and writes to that modality. The package has no real multimodal data, so
# both modalities are simulated, for the same cells of 8 paired donors.

# %%
import mudata

import genewire as gw

rna = gw.datasets.simulate_counts(200)
protein = gw.datasets.simulate_counts(40, n_modules=3, n_rewired=3, n_shifted=0, rng=1)
protein.var_names = [f"protein{at}" for at in range(protein.n_vars)]

# %% [markdown]
# The design often sits in the `.obs` of the MuData alone. Tools look there when a modality lacks a
# column, and match the cells by name.

# %%
design = rna.obs.copy()
rna.obs, protein.obs = rna.obs[[]], protein.obs[[]]
mdata = mudata.MuData({"rna": rna, "protein": protein})
mdata.obs = mdata.obs.join(design)

for mod in mdata.mod:
    gw.tl.rewiring(mdata, "condition", sample_key="donor", mod=mod)
    print(gw.get.ranking(mdata, "rewiring", mod=mod)[["score", "padj", "direction"]].head())

# %% [markdown]
# Each modality is tested, and adjusted, on its own. Edges between modalities are not tested. For
# values that are already on a log scale, such as CLR-normalised protein, pass `counts=False`.

# %%
gw.pl.partners(mdata, mod="protein", show=True)

# %% [markdown]
# Results survive the file, and one report covers all modalities.

# %%
mdata.write_h5mu("multimodal.h5mu")
saved = mudata.read_h5mu("multimodal.h5mu")
gw.report(saved, "multimodal.html", overwrite=True)
