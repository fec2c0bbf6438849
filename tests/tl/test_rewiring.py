import warnings

import anndata as ad
import mudata
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import genewire as gw
from benchmarks import scenarios
from genewire.core.rewiring.analysis import METHODS
from tests.support import round_trip


def simulate(**options):
    return gw.datasets.simulate_counts(
        **{"n_genes": 120, "n_rewired": 9, "n_shifted": 10} | options
    )


def run(adata, groupby="condition", **options):
    options = {"sample_key": "donor", "n_permutations": 60, "n_jobs": 1} | options
    gw.tl.rewiring(adata, groupby, **options)
    return gw.get.ranking(adata, "rewiring")


def called(ranking):
    return set(ranking.index[ranking["padj"] < 0.05])


def planted(adata):
    return set(adata.var_names[adata.var["rewired"]])


def log_scale(n_rows, rng):
    values = rng.normal(size=(n_rows, 3)) @ rng.normal(size=(3, 12)) + rng.normal(size=(n_rows, 12))
    obs = pd.DataFrame({"condition": np.tile(["a", "b"], n_rows // 2)}).rename(index=str)
    return ad.AnnData(values, obs)


@pytest.mark.parametrize(
    ("design", "sample_key", "kind"),
    [("paired", "donor", "paired"), ("nested", "donor", "nested"), ("paired", None, "independent")],
)
def test_drivers_are_found_without_their_partners_or_shifted_genes(design, sample_key, kind):
    adata = simulate(design=design, n_donors=12)
    ranking = run(adata, sample_key=sample_key)
    assert len(called(ranking) & planted(adata)) >= 8
    assert len(called(ranking) - planted(adata)) <= 2
    truth = adata.var.loc[list(called(ranking) & planted(adata))]
    assert (ranking["direction"][truth.index].to_numpy(str) != truth["direction"]).sum() <= 1
    assert ranking["log2_fold_change"][adata.var["shifted"]].abs().between(1.5, 2.5).all()
    assert gw.get.table(adata, "rewiring", name="design")["design"].tolist() == [kind]


def test_donors_differ_so_only_permuting_them_is_calibrated():
    runs = [simulate(design="nested", n_rewired=0, donor_effect=0.5, rng=s) for s in range(8)]
    by_donor = [run(adata) for adata in runs]
    assert sum(bool(called(ranking)) for ranking in by_donor) <= 1
    assert 0.02 < np.mean([ranking["pval"] < 0.05 for ranking in by_donor]) < 0.08
    assert len(called(run(runs[0], sample_key=None))) > 5


@pytest.mark.parametrize("n_rows", [60, 600])
def test_correlations_equal_those_of_plain_residuals(n_rows):
    rng = np.random.default_rng(0)
    adata = log_scale(n_rows, rng)
    adata.obs["age"] = rng.normal(size=n_rows)
    adata.X += 3 * adata.obs[["age"]].to_numpy() + 50
    run(adata, sample_key=None, counts=False, covariates="age")
    test, age = (adata.obs["condition"] == "b").to_numpy(), adata.obs["age"].to_numpy()
    terms = np.column_stack([test, ~test, *([age] if n_rows == 60 else [age * test, age * ~test])])
    residuals = adata.X - terms @ np.linalg.lstsq(terms, adata.X)[0]
    pairs = gw.get.table(adata, "rewiring", name="partners")
    at = pairs["source"].astype(int), pairs["target"].astype(int)
    for column, rows in (("r_test", test), ("r_reference", ~test)):
        np.testing.assert_allclose(pairs[column], np.corrcoef(residuals[rows].T)[at], atol=1e-4)


def test_a_change_of_mean_and_scale_alone_changes_nothing():
    adata = log_scale(600, np.random.default_rng(0))
    before = run(adata, sample_key=None, counts=False)
    adata.X[1::2] = adata.X[1::2] * np.arange(1, 13) + 5
    after = run(adata, sample_key=None, counts=False)
    np.testing.assert_allclose(after["score"], before["score"][after.index], atol=1e-2)


def test_changed_pairs_involve_a_rewired_gene():
    adata = simulate()
    run(adata)
    edges = gw.get.table(adata, "rewiring").query("padj < 0.05")
    true = edges[["source", "target"]].isin(planted(adata)).any(axis=1)
    assert len(edges) > 50
    assert true.mean() > 0.8
    assert (np.sign(edges["t"]) == np.sign(edges["r_test"] - edges["r_reference"])).all()


@pytest.mark.parametrize("method", METHODS[1:])
def test_every_ranker_can_be_calibrated(method):
    # The contrastive embedding is a weak ranker, whose area runs from 0.3 to 0.9 between seeds.
    n_seeds, least = (5, 0.6) if method == "contrastive_difference" else (1, 0.7)
    areas = []
    for seed in range(n_seeds):
        adata = simulate(n_rewired=6, n_cells=400, donor_effect=0, rng=seed)
        ranking = run(adata, sample_key=None, method=method, n_permutations=20)
        areas.append(roc_auc_score(adata.var["rewired"], ranking["score"][adata.var_names]))
    assert np.mean(areas) > least
    same = run(simulate(n_rewired=0), method=method, n_permutations=20)
    assert not called(same)
    assert 0.3 < same["pval"].mean() < 0.7


@pytest.mark.parametrize("sample_key", ["donor", None])
@pytest.mark.parametrize("method", ["drivers", "node2vec2rank"])
def test_the_same_data_twice_scores_zero(sample_key, method):
    half = simulate(design="nested")
    twice = ad.concat({"a": half, "b": half[::-1]}, label="copy", index_unique="-")
    ranking = run(twice, "copy", sample_key=sample_key, method=method, n_permutations=10)
    assert (ranking[["score", "rank", "padj"]] == [0, 1, 1]).all(axis=None)
    assert gw.get.table(twice, "rewiring").empty


def test_a_gene_constant_in_one_condition_is_flagged_and_not_called():
    adata = simulate()
    adata.X = adata.X.toarray()
    adata.X[adata.obs["condition"] == "stim", 0] = 0
    with pytest.warns(gw.GenewireWarning, match="constant.*gene0"):
        ranking = run(adata)
    assert ranking.loc["gene0", ["constant", "score", "padj"]].tolist() == [True, 0, 1]
    assert ranking["constant"].sum() == 1
    assert ranking.notna().all(axis=None)


def test_results_follow_the_seed_and_nothing_else(tmp_path):
    adata = simulate()
    state, counts = np.random.get_state()[1].copy(), adata.X.copy()  # noqa: NPY002
    expected = run(adata)
    dense = adata.copy()
    dense.X = dense.X.toarray().astype(np.float32)
    adata.write_h5ad(tmp_path / "cells.h5ad")
    backed = ad.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    for other in (dense, backed, adata[:, ::-1]):
        pd.testing.assert_frame_equal(run(other, n_jobs=2), expected)
    backed.file.close()
    assert not run(adata, rng=1)["score"].equals(expected["score"])
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002
    assert (counts != adata.X).nnz == 0


def test_a_shift_in_cell_types_is_rewiring_only_without_the_covariate():
    types = {
        t: simulate(n_rewired=0, n_shifted=0, donor_effect=0, rng=s) for s, t in enumerate("TB")
    }
    types["B"].X = types["B"].X[:, np.random.default_rng(0).permutation(120)]
    adata = ad.concat(types, label="cell_type", index_unique="-")
    common = (adata.obs["cell_type"] == "T") == (adata.obs["condition"] == "ctrl")
    adata = adata[common | (np.arange(adata.n_obs) % 4 == 0)].copy()
    for sample_key in ("donor", None):
        assert len(called(run(adata, sample_key=sample_key))) > 20
        assert len(called(run(adata, sample_key=sample_key, covariates="cell_type"))) <= 1


def test_the_seed_of_the_thinning_hardly_moves_a_paired_ranking():
    adata = simulate(n_rewired=0, n_shifted=60, n_cells=40)
    first, second = (run(adata, rng=seed)["score"] for seed in (1, 2))
    assert first.corr(second, method="spearman") > 0.75


def test_pairs_are_not_scaled_where_rows_are_thinned_once(monkeypatch):
    adata, tables = simulate(n_shifted=60, n_rewired=0, n_cells=12), []
    for thinnings in (4, 1):
        monkeypatch.setattr("genewire.core.rewiring.layout._THINNINGS", thinnings)
        run(adata)
        tables.append(gw.get.table(adata, "rewiring", name="partners"))
    pd.testing.assert_frame_equal(*tables)


def test_lesser_notes_on_many_cell_types_share_one_warning():
    adata = log_scale(120, np.random.default_rng(0))
    adata.obs["type"] = np.repeat(list("wxyz"), 30)
    adata.X[::30, 7] = np.nan
    options = {"sample_key": None, "counts": False, "n_permutations": 9}
    with pytest.warns(gw.GenewireWarning, match="^w: .* x: .* 2 more notes") as caught:
        gw.tl.rewiring(adata, "condition", within="type", **options)
    assert len(caught) == 1
    assert len(gw.get.table(adata, "rewiring", name="dropped")) == 4


def test_within_tests_each_cell_type_and_lists_those_skipped():
    types = {"changed": simulate(), "same": simulate(n_rewired=0), "rare": simulate()[::400]}
    adata = ad.concat(types, label="cell_type", index_unique="-")
    with pytest.warns(gw.GenewireWarning, match="rare.*Skipped"):
        gw.tl.rewiring(adata, "condition", sample_key="donor", within="cell_type")
    changed, same = (
        gw.get.ranking(adata, "rewiring", comparison=f"{name}: stim vs ctrl")
        for name in ("changed", "same")
    )
    assert len(called(changed) & planted(types["changed"])) >= 8
    assert not called(same)
    assert gw.get.ranking(adata, "rewiring", comparison="same").equals(same)
    assert len(gw.get.table(adata, "rewiring", name="dropped")) == 1


@pytest.mark.parametrize("suffix", ["h5ad", "zarr", "h5mu"])
def test_three_oddly_named_conditions_survive_a_file(tmp_path, suffix):
    adata = simulate(n_cells=200)
    control = np.tile(["G2/M", "Müller"], adata.n_obs // 2)
    adata.obs["phase"] = pd.Categorical(np.where(adata.obs["condition"] == "stim", "1", control))
    gw.tl.rewiring(adata, "phase", sample_key="donor", reference="G2/M", n_genes=100)
    back = round_trip(adata, tmp_path, suffix)
    assert gw.get.comparisons(back, "rewiring") == ["1 vs G2/M", "Müller vs G2/M"]
    ranking = gw.get.ranking(back, "rewiring", comparison="1 vs G2/M")
    pd.testing.assert_frame_equal(
        ranking, gw.get.ranking(adata, "rewiring", comparison="1 vs G2/M")
    )
    assert called(ranking) >= planted(adata) & set(ranking.index)
    assert not called(gw.get.ranking(back, "rewiring", comparison="Müller vs G2/M"))


def test_one_against_the_rest_in_a_mudata_with_shared_annotations():
    adata = simulate()
    groups = np.where(adata.obs["condition"] == "stim", "c", np.tile(["a", "b"], adata.n_obs // 2))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        mdata = mudata.MuData({"rna": adata})
    mdata.obs["group"] = groups
    gw.tl.rewiring(mdata, "group", sample_key="donor", mod="rna", n_permutations=60)
    found = called(gw.get.ranking(mdata, "rewiring", comparison="c vs rest"))
    assert len(found & planted(adata)) >= 8


def test_many_paired_samples_of_one_row_each():
    adata = simulate(n_donors=600, n_cells=1)
    assert len(called(run(adata)) & planted(adata)) >= 7
    assert gw.get.table(adata, "rewiring", name="design")["n_samples"].item() == 600


def test_missing_values_are_left_out_or_named():
    adata = log_scale(60, np.random.default_rng(0))
    adata.X[3, 7] = np.nan
    with pytest.warns(gw.GenewireWarning, match="missing values and are not tested: '7'"):
        assert "7" not in run(adata, sample_key=None, counts=False).index
    with pytest.raises(gw.InputError, match="missing values: '7'"):
        run(adata, sample_key=None, counts=False, mask_var=np.ones(12, bool))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariates": "condition"}, "identical to the condition"),
        ({"covariates": "dose"}, "identical to the condition"),
        ({"sample_key": "condition"}, "too small to test"),
        ({"layer": "log"}, r"layers with counts: 'raw'.*counts=False"),
        ({"method": "magic"}, "must be one of"),
        ({"groupby": "few"}, "3 observations, but the minimum is 4"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_stored(options, message):
    adata = simulate(n_cells=20)
    adata.obs["dose"] = (adata.obs["condition"] == "stim") * 10.0
    adata.obs["few"] = np.arange(adata.n_obs) < 3
    adata.layers["log"], adata.layers["raw"] = adata.X.log1p(), adata.X
    with pytest.raises(gw.InputError, match=message):
        run(adata, **options)
    assert not adata.uns


def test_sample_key_has_no_default_and_none_is_refused_for_overlapping_metacells():
    adata = simulate()
    with pytest.raises(TypeError, match="sample_key"):
        gw.tl.rewiring(adata, "condition")
    metacells = gw.pp.metacells(adata, ["condition", "donor"], k=10, max_shared=5)
    with pytest.raises(gw.InputError, match="share cells"):
        run(metacells, sample_key=None, layer="counts")
    assert len(called(run(metacells, layer="counts")) & planted(adata)) >= 6
    fewer = (metacells.obs["condition"] == "ctrl") | (np.arange(metacells.n_obs) % 5 == 0)
    with pytest.raises(gw.InputError, match="Test the single cells instead"):
        run(metacells[fewer].copy(), layer="counts")


@pytest.fixture(scope="module")
def control_cells(reference_data):
    return scenarios.control_cells(reference_data, 400)


@pytest.mark.filterwarnings("ignore:.*occurs on one side only")
@pytest.mark.parametrize("name", scenarios.NO_CHANGE)
def test_real_counts_with_no_change_give_no_calls(control_cells, name):
    make, options = scenarios.NO_CHANGE[name]
    runs = [
        run(make(control_cells, np.random.default_rng(s)), "group", **options) for s in range(3)
    ]
    assert sum(bool(called(ranking)) for ranking in runs) <= 1
    assert 0.02 < np.mean([(ranking["pval"] < 0.05).mean() for ranking in runs]) < 0.08


def test_abundant_genes_do_not_pass_their_change_on_through_depth(control_cells):
    cells = scenarios.unsteady_abundant_genes(control_cells, np.random.default_rng(0))
    assert (
        len(called(run(cells, "group", sample_key=None)) - set(cells.var.query("planted").index))
        < 3
    )


def test_a_ranker_does_not_call_a_change_of_depth(control_cells):
    cells = scenarios.lower_depth(control_cells, np.random.default_rng(0))
    ranking = run(cells, "group", sample_key=None, method="degree_difference")
    assert len(called(ranking)) < 3
    assert (ranking["pval"] < 0.05).mean() < 0.1


@pytest.mark.parametrize(("name", "precision"), [("switch", 0.9), ("loss", 0.8)])
def test_genes_planted_in_real_counts_are_found(control_cells, name, precision):
    rng = np.random.default_rng(0)
    cells = scenarios.PLANTED[name](scenarios.random_split(control_cells, rng), rng)
    ranking = run(cells, "group", sample_key=None).loc[cells.var_names]
    assert average_precision_score(cells.var["planted"], ranking["score"]) > precision
    assert cells.var["planted"][ranking["padj"] < 0.05].mean() > 0.85
