"""Studies in which a careless test gives a confident wrong answer."""

import anndata as ad
import numpy as np
import pandas as pd
import pytest

import genewire as gw

N_GENES, N_MOVED = 200, 14
MOVED = {f"g{at}" for at in range(N_MOVED)}


def study(samples, n_cells=120, donor_effect=0.0):
    """Simulate a frame of samples. The first genes change module by its `shift`, 0 to 1."""
    rng = np.random.default_rng(0)
    before = 0.7 * np.eye(5)[np.arange(N_GENES) % 5]
    after = np.vstack([np.roll(before[:N_MOVED], 1, axis=1), before[N_MOVED:]])
    levels, samples = rng.normal(1, 0.5, N_GENES), pd.DataFrame(samples)
    own = {d: rng.lognormal(0, donor_effect, (N_GENES, 1)) for d in samples["donor"].unique()}
    counts = []
    for donor, shift in zip(samples["donor"], samples["shift"] * 1.0, strict=True):
        loadings = own[donor] * (np.sqrt(1 - shift) * before + np.sqrt(shift) * after)
        counts.append(rng.poisson(np.exp(levels + rng.normal(size=(n_cells, 5)) @ loadings.T)))
    obs = samples.loc[samples.index.repeat(n_cells)].reset_index(drop=True).rename(index=str)
    obs["type"] = rng.choice(["B", "T"], len(obs))
    var = pd.DataFrame(index=[f"g{at}" for at in range(N_GENES)])
    return ad.AnnData(np.vstack(counts).astype("f4"), obs, var)


def calls(adata, sample_key="donor", **options):
    gw.tl.rewiring(adata, "arm", sample_key=sample_key, n_permutations=60, n_jobs=1, **options)
    return set(gw.get.ranking(adata, "rewiring").query("padj < 0.05").index)


def test_many_cells_do_not_turn_bystanders_into_drivers():
    arm = np.arange(16) >= 8
    adata = study({"donor": range(16), "arm": arm, "shift": arm}, 500, donor_effect=0.25)
    assert (found := calls(adata)) >= MOVED
    assert len(found - MOVED) <= 4
    assert set(gw.get.ranking(adata, "rewiring").index[:N_MOVED]) == MOVED


ARM = np.arange(24) >= 12
BATCH = ARM ^ (np.arange(24) % 12 < 2)
AGE = 0.6 * ARM + 0.4 * np.resize(np.linspace(0, 1, 12), 24)


@pytest.mark.parametrize(
    ("donors", "trait", "covariates"),
    [
        (np.arange(24), BATCH, ["trait", "type"]),
        (np.arange(24) % 12, ARM ^ (np.arange(24) % 12 == 0), ["trait"]),
        (np.arange(24), AGE, ["trait"]),
    ],
    ids=["batch beside cell type", "batch within pairs", "age"],
)
def test_a_trait_of_the_samples_that_changes_wiring_is_taken_out(donors, trait, covariates):
    adata = study({"donor": donors, "arm": ARM, "trait": trait, "shift": trait})
    assert len(calls(adata) & MOVED) > N_MOVED / 2
    assert len(calls(adata, covariates=covariates)) <= 2


def changed_pairs(adata):
    return (gw.get.table(adata, "rewiring")["padj"] < 0.05).sum()


def test_age_is_taken_out_of_independent_samples_too():
    arm = np.arange(1200) >= 600
    age = np.resize(np.linspace(0, 0.4, 600), 1200) + 0.6 * arm
    adata = study({"donor": range(1200), "arm": arm, "age": age, "shift": age}, 1)
    assert len(calls(adata, None) & MOVED) > N_MOVED / 2
    assert len(calls(adata, None, covariates="age")) <= 2


def test_a_covariate_of_cells_that_leans_to_one_side_does_not_hide_a_change():
    arm = np.arange(6000) >= 3000
    adata = study({"donor": 0, "arm": arm, "shift": 0.3 * arm}, 1)
    adata.obs["stress"] = np.random.default_rng(1).normal(1.5 * arm)
    assert len(calls(adata, None, covariates="stress") & MOVED) >= N_MOVED - 2


def test_small_matched_sets_are_not_thinned_to_their_own_noise():
    sets = (np.arange(400) // 4).astype(str)
    adata = study({"donor": range(400), "arm": np.arange(400) % 4 == 0, "set": sets, "shift": 0}, 1)
    adata.X = np.random.default_rng(1).poisson(50 * adata.X + 50).astype("f4")
    assert len(calls(adata, None, covariates="set")) <= 2
    assert changed_pairs(adata) <= 10


def test_few_patients_who_differ_among_themselves_give_no_pairs():
    healthy = study({"donor": range(12), "arm": False, "shift": 0}, 200)
    patients = study({"donor": range(12, 16), "arm": True, "shift": 0}, 200, donor_effect=0.25)
    adata = ad.concat([healthy, patients], index_unique="-")
    calls(adata)
    assert changed_pairs(adata) <= 10


def test_a_change_is_still_found_beside_a_trait():
    age = np.resize(np.arange(12.0), 24)[::-1] + 3 * ARM
    adata = study({"donor": range(24), "arm": ARM, "age": age, "shift": ARM})
    assert calls(adata, covariates="age") >= MOVED


def test_traits_that_together_give_the_condition_are_refused():
    start = np.arange(24.0) % 7
    adata = study({"donor": range(24), "arm": ARM, "a": start, "b": start + ARM, "shift": 0}, 30)
    with pytest.raises(gw.InputError, match="Drop a covariate that describes samples"):
        calls(adata, covariates=["a", "b"])


def test_donors_that_no_permutation_moves_are_left_out_and_counted():
    arms = np.repeat(["healthy", "post", "pre"], 6)
    adata = study({"donor": np.r_[:12, 6:12], "arm": arms, "shift": 0}, 30)
    with pytest.warns(gw.GenewireWarning, match="180 observations.*of 'healthy', are unpaired"):
        gw.tl.rewiring(adata, "arm", sample_key="donor", strategy="one_vs_rest", n_permutations=20)
    design = gw.get.table(adata, "rewiring", name="design").set_index("comparison")
    assert design["n_reference"].tolist() == [360, 180, 180]
    assert design["design"].tolist() == ["nested", "paired", "paired"]


def test_a_design_that_a_covariate_made_too_small_says_so():
    batch = ARM & (np.arange(24) < 21)
    adata = study({"donor": np.arange(24) % 12, "arm": ARM, "batch": batch, "shift": 0}, 30)
    with pytest.raises(gw.InputError, match=r"'batch' occurs on one side only.*too small to test"):
        calls(adata, covariates="batch")


@pytest.fixture
def small():
    return study({"donor": range(8), "arm": np.arange(8) >= 4, "shift": 0}, 30)


def test_counts_are_not_tested_without_thinning(small):
    with pytest.raises(gw.InputError, match="These values are raw counts"):
        calls(small, counts=False)
    small.raw, small.X = small.copy(), np.log1p(small.X)
    with pytest.raises(gw.InputError, match=r"adata\.raw\.to_adata"):
        calls(small)
    small.X = (small.X - small.X.mean(axis=0)) / small.X.std(axis=0)
    with pytest.warns(gw.GenewireWarning, match="no counts can be recovered"):
        calls(small, counts=False)


@pytest.mark.parametrize(
    "log", [lambda x: np.log1p(x).round(4), lambda x: np.log2(1 + x), np.asarray]
)
def test_normalised_cells_give_the_result_of_their_counts(small, log):
    calls(small)
    expected = gw.get.ranking(small, "rewiring")
    small.X = log(1e4 * small.X / small.X.sum(axis=1, keepdims=True))
    calls(small, counts=False)
    pd.testing.assert_frame_equal(gw.get.ranking(small, "rewiring"), expected)


@pytest.mark.parametrize("n_samples", [160, 400])
def test_one_aberrant_sample_is_named_and_neither_makes_nor_hides_calls(n_samples):
    arm = np.arange(n_samples) >= n_samples - 70
    adata = study({"donor": range(n_samples), "arm": arm, "shift": arm}, 1)
    rng = np.random.default_rng(1)
    adata.X = np.log1p(adata.X) + rng.normal(0, 0.1, adata.shape)
    clean = calls(adata, None, counts=False)
    adata.X[-1] += rng.normal(0, 5, N_GENES)
    with pytest.warns(gw.GenewireWarning, match=f"count for less: '{n_samples - 1}'"):
        spoiled = calls(adata, None, counts=False)
    assert len(clean & MOVED) >= N_MOVED - 2
    assert len(spoiled ^ clean) <= 2


@pytest.mark.filterwarnings("ignore:.*log scale")
def test_the_fold_change_of_intensities_is_a_ratio(small):
    small.X = 100 * small.X + 0.5
    calls(small, counts=False)
    means = small.to_df().groupby(small.obs["arm"]).mean()
    found = gw.get.ranking(small, "rewiring")["log2_fold_change"][small.var_names]
    np.testing.assert_allclose(found, np.log2(means.iloc[1] / means.iloc[0]), atol=0.01)


def test_sets_are_not_tested_among_genes_picked_by_their_result(small):
    calls(small)
    top = small[:, gw.get.ranking(small, "rewiring").index[:50]].copy()
    with pytest.raises(gw.InputError, match="only 50 of the 200 genes"):
        gw.tl.enrich(top, {"best": top.var_names[:10]})
