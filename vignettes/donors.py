# %% [markdown]
# # Donors, pairing and cell types
#
# Donors differ in their correlations, so a test must count donors, not cells. The package has no
# real data from several donors, so these counts are simulated. That also gives us the truth.

# %%
import anndata as ad
import numpy as np
import pandas as pd

import genewire as gw


def called(adata, comparison=None):
    ranking = gw.get.ranking(adata, "rewiring", comparison=comparison)
    return ranking.index[ranking["padj"] < 0.05]


# %% [markdown]
# ## Why donors matter
#
# Eight donors are split into two arms, and nothing is rewired. Taking cells as independent finds
# the differences between these donors and reports them as an effect of the condition.

# %%
null = gw.datasets.simulate_counts(200, 8, 300, design="nested", n_rewired=0, donor_effect=0.3)
false_calls = {}
for sample_key in (None, "donor"):
    gw.tl.rewiring(null, "condition", sample_key=sample_key)
    false_calls[sample_key] = len(called(null))
    print(f"sample_key={sample_key}: {false_calls[sample_key]} false calls")

# %% [markdown]
# ## Paired donors
#
# When donors are seen in both conditions, the same call swaps the conditions within each donor.
# The table "design" says what was recognised. Here 15 genes are rewired, and 15 others only change
# their level fourfold.

# %%
paired = gw.datasets.simulate_counts(200)
gw.tl.rewiring(paired, "condition", sample_key="donor", reference="ctrl")
print(gw.get.table(paired, "rewiring", name="design").T)
print(paired.var.loc[called(paired), ["rewired", "shifted"]].value_counts())
gw.pl.rewiring(paired, show=True)

# %% [markdown]
# ## Cell types
#
# We add a second cell type that has its own levels and does not respond. `within=` tests each
# type apart.

# %%
quiet = gw.datasets.simulate_counts(200, n_rewired=0, n_shifted=0, rng=1)
mixed = ad.concat({"responding": paired, "quiet": quiet}, label="cell_type", index_unique="-")
gw.tl.rewiring(mixed, "condition", sample_key="donor", within="cell_type")
by_type = {name: len(called(mixed, name)) for name in gw.get.comparisons(mixed, "rewiring")}
print(pd.Series(by_type, name="genes called"))

# %% [markdown]
# `tl.deseq2` takes the same arguments, and finds the genes that only change their level.

# %%
gw.tl.deseq2(mixed, "condition", sample_key="donor", within="cell_type")
levels = gw.get.ranking(mixed, "deseq2", comparison="responding")
print(paired.var.loc[levels.index[:15], ["rewired", "shifted"]].value_counts())

# %% [markdown]
# In a mixture, a shift in the shares of the types changes correlations, though no cell is wired
# differently. Below, neither type responds, but one of them shrinks in "stim". Naming the type as
# a covariate takes the shift out.

# %%
other = gw.datasets.simulate_counts(200, n_rewired=0, n_shifted=0, rng=2)
shrunk = other[(other.obs["condition"] == "ctrl") | (np.arange(other.n_obs) % 8 == 0)]
shifted = ad.concat({"steady": quiet, "shrinking": shrunk}, label="cell_type", index_unique="-")
by_mixture = {}
for covariates in (None, "cell_type"):
    gw.tl.rewiring(shifted, "condition", sample_key="donor", covariates=covariates)
    by_mixture[covariates] = len(called(shifted))
    print(f"covariates={covariates}: {by_mixture[covariates]} genes called")
