"""A parameter that is given is obeyed, and one that is left out is chosen from the data."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.bad_cells import planted_cells
from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from trimwatch.algorithms import (
    cmeans,
    double_kmeans,
    forward_search,
    fuzzy_outliers,
    mcd,
    rtclust,
    sclust,
    skmeans,
    snipem,
    tclust,
    tkmeans,
)
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.monitoring.evidence import rounding_variances


def agreement(fit, truth):
    return adjusted_rand_score(truth[truth >= 0], fit.labels[truth >= 0])


def codes(fit):
    return [warning.code for warning in fit.warnings]


def recommended(found):
    return found.points[found.recommended.index].fit


def with_wide_noise(share):
    table, truth = planted_clusters(600, 2, 3, seed=1, apart=9, noise=share)
    table[truth < 0] = np.random.default_rng(1).uniform(-80, 80, table[truth < 0].shape)
    return table, truth


@pytest.mark.parametrize("estimator", [tclust, tkmeans, cmeans])
def test_ten_clusters_extend_the_range_of_k(estimator):
    table, truth = planted_clusters(500, 3, 10, apart=10, noise=0)
    found = estimator.monitor(table, {})
    assert (found.axes["k"][-1], recommended(found).params["k"]) == (12, 10)
    assert agreement(recommended(found), truth) > 0.97


@pytest.mark.parametrize("estimator", [tkmeans, skmeans])
def test_a_lattice_is_found_though_four_clusters_fit_it_better_than_six(estimator):
    truth = np.arange(640) % 16
    table = 9 * np.column_stack(divmod(truth, 4)) + np.random.default_rng(0).normal(size=(640, 2))
    assert agreement(estimator(table), truth) > 0.97


def test_a_cluster_that_even_the_lightest_trimming_hides_is_counted():
    table, _ = planted_clusters(400, 3, 3, apart=10, noise=0, shares=[0.5, 0.455, 0.045])
    assert rtclust(table).params["k"] == 3


@pytest.mark.parametrize("estimator", [forward_search, snipem])
def test_a_notice_of_few_rows_names_a_method_that_copes(estimator):
    fit = estimator(np.random.default_rng(0).normal(size=(40, 10)))
    assert any(note.code == "few_rows" and "`screen`" in note.message for note in fit.warnings)


def test_heavy_noise_extends_the_range_of_alpha():
    table, truth = with_wide_noise(0.3)
    fit = tclust(table)
    assert fit.params["alpha"] == 0.3
    assert agreement(fit, truth) > 0.97


@pytest.mark.parametrize("counts", [[2, 3], [12, 13, 14]])
def test_an_explicit_grid_keeps_its_axes_and_is_not_decisive_at_its_edge(counts):
    table, _ = planted_clusters(500, 3, 10, apart=10, noise=0)
    found = tkmeans.monitor(table, {"k": counts})
    assert (found.axes, found.recommended.is_decisive) == ({"k": counts}, False)
    assert len({point.params["alpha"] for point in found.points}) == 1


def test_double_kmeans_finds_eight_groups_and_is_not_decisive_where_there_are_none():
    random = np.random.default_rng(0)
    blocks = 10 * random.normal(size=(8, 2)).repeat(20, axis=0).repeat(2, axis=1)
    assert double_kmeans(blocks + random.normal(0, 0.3, blocks.shape)).params["k_rows"] == 8
    one_large_column = random.uniform(size=(300, 3)) * [1, 1, 10_000]
    assert not double_kmeans.monitor(one_large_column, {}).recommended.is_decisive


@pytest.mark.parametrize("estimator", [tclust, tkmeans, fuzzy_outliers])
@pytest.mark.parametrize("share", [0, 0.15, 0.35])
def test_with_k_given_alpha_is_the_share_of_outliers(estimator, share):
    table, truth = with_wide_noise(share)
    fit = estimator(table, k=3)
    assert fit.params["alpha"] == pytest.approx(share, abs=0.015)
    assert agreement(fit, truth) > 0.98
    assert f"alpha = {fit.params['alpha']:g}" in estimator.summary(fit, table).choice


@pytest.mark.parametrize("estimator", [tclust, tkmeans])
def test_the_chosen_alpha_trims_every_outlier_and_no_other_row(estimator):
    labels = estimator(two_clusters_and_ten_outliers(), k=2).labels
    assert np.flatnonzero(labels < 0).tolist() == list(range(300, 310))


def test_rtclust_starts_beyond_the_outliers():
    table, truth = with_wide_noise(0.35)
    fit = rtclust(table, k=3)
    assert fit.params["alpha"] > 0.35
    assert agreement(fit, truth) > 0.9


def test_given_parameters_are_obeyed():
    fit = tclust(with_wide_noise(0.15)[0], k=3, alpha=0.05, restr_factor=12)
    assert (fit.params["alpha"], fit.params["restr_factor"]) == (0.05, 12)
    assert np.count_nonzero(fit.labels == -1) == 30
    assert "chosen_params" not in fit.details


def test_correlated_measurements_keep_their_correlation_unless_a_bound_is_given():
    table = np.random.default_rng(0).multivariate_normal([0] * 4, 0.995 + 0.005 * np.eye(4), 200)
    chosen, bound = tclust(table, k=1), tclust(table, k=1, restr_factor=12)
    np.testing.assert_allclose(chosen.covariances[0], np.cov(table.T, bias=True), rtol=1e-6)
    assert (codes(chosen), codes(bound)) == ([], ["restriction_binds"])


@pytest.mark.parametrize("params", [{}, {"k": 2}, {"k": 2, "alpha": 0.01}])
def test_thin_parallel_clusters_get_a_loose_bound(params):
    random, truth = np.random.default_rng(0), np.arange(400) % 2
    along, across = random.normal(0, 10, 400), random.normal(2 * truth, 0.2)
    table = np.column_stack([along + across, along - across])
    fit = tclust(table, **params)
    assert fit.params["restr_factor"] > 1000
    assert agreement(fit, truth) > 0.97
    assert agreement(rtclust(table, k=2), truth) > 0.9


def test_unequal_spreads_are_three_clusters():
    truth = np.arange(600) % 3
    noise = np.random.default_rng(0).normal(size=(600, 3)) * np.array([0.1, 1, 5])[truth, None]
    assert agreement(tclust(noise + np.array([0, 6, 30])[truth, None]), truth) > 0.97


def test_round_clusters_keep_the_tight_bound_beside_a_binary_column():
    table, truth = planted_clusters(400, 2, 2, noise=0)
    fit = tclust(np.column_stack([table, np.arange(400) % 2]), k=2, alpha=0)
    assert fit.params["restr_factor"] == 12
    assert agreement(fit, truth) > 0.98


@pytest.mark.parametrize(("clump", "spread"), [(70, 1), (45, 0.05)])
def test_mcd_is_not_masked_by_a_clump(clump, spread):
    table = np.random.default_rng(0).normal(size=(200, 5))
    table[:clump] = spread * table[:clump] + [10, 0, 0, 0, 0]
    assert (mcd(table, alpha=0.25).labels[:clump] == 0).mean() > 0.5
    labels = mcd(table).labels
    assert (labels[:clump] == -1).all()
    assert (labels[clump:] == 0).mean() > 0.9


@pytest.mark.parametrize("estimator", [tclust, tkmeans, rtclust, fuzzy_outliers])
@pytest.mark.parametrize("small", [30, 65])
def test_a_small_cluster_is_not_discarded(estimator, small):
    truth = np.repeat([0, 1, 2], [600, 260, small])
    noise = np.random.default_rng(0).normal(size=(len(truth), 3))
    table = noise * np.array([1.5, 0.7, 1])[truth, None] + np.array([0, 15, 8])[truth, None]
    assert (estimator(table, k=3).labels[truth == 2] == 2).mean() > 0.75


@pytest.mark.parametrize("kind", ["round", "common factors", "own correlations"])
def test_a_wide_table_gets_its_clusters_with_k_open(kind):
    random = np.random.default_rng(0)
    table, truth = planted_clusters(500, 50, 3, seed=3, apart=8, noise=0.05)
    if kind == "common factors":
        table += random.normal(size=(500, 2)) @ random.normal(0, 1.5, (2, 50))
    if kind == "own correlations":
        table, truth, _ = planted_cells(1500, 50, 4, seed=5, share=0, apart=2)
    fit = tclust(table, alpha=0.05)
    assert fit.cluster_count == truth.max() + 1
    assert agreement(fit, np.where(fit.labels < 0, -1, truth)) > 0.98


def test_a_cluster_that_is_thin_only_by_its_ties_keeps_the_rows_a_level_away():
    random, truth = np.random.default_rng(0), np.repeat([0, 1], [450, 250])
    usual = 1 + random.poisson([1.5, 0.4, 0.4, 0.3, 1, 0.05], (450, 6))
    fit = tclust(np.vstack([usual, random.normal(7, 2.5, (250, 6)).round()]))
    assert fit.params["restr_factor"] <= 50
    assert agreement(fit, truth) > 0.9


def test_stray_values_do_not_hide_a_columns_rounding():
    random = np.random.default_rng(0)
    column = np.append(2.0 * random.integers(5, size=450), random.uniform(0, 8, 50))
    assert rounding_variances(tile(column[:, None])).tolist() == [1]


def test_few_resamples_are_set_beside_as_sure_a_reference_as_many():
    table = planted_clusters(300, 3, 3, noise=0)[0]
    few, many = (tkmeans(table, k=3, alpha=0, stability={"resamples": n}) for n in (2, 50))
    assert few.statistics["max_reference_jaccard"] == many.statistics["max_reference_jaccard"] < 1


@pytest.mark.parametrize("estimator", [tkmeans, tclust])
def test_stability_is_set_beside_that_of_tables_with_no_clusters(estimator):
    def finding(table):
        fit = estimator(table, k=4, stability={"resamples": 10})
        return fit.statistics, estimator.summary(fit, table).finding

    found, words = finding(np.random.default_rng(0).uniform(size=(300, 3)))
    assert found["max_reference_jaccard"] == pytest.approx(found["mean_jaccard"], abs=0.15)
    assert "no evidence of clusters" in words
    assert "more stable than chance" in finding(planted_clusters(300, 5, 4, noise=0)[0])[1]


def test_a_method_that_cannot_cope_names_one_that_can():
    table = np.random.default_rng(0).normal(size=(60, 20))
    assert "`tkmeans`" in tclust(table, k=2).warnings[0].message
    with pytest.raises(InvalidInput, match="`screen`"):
        mcd(table[:15])
    table[:20, 0] = np.nan
    assert "`cluster`" in tkmeans(table, k=2).warnings[0].message


def test_with_k_open_the_bound_suits_the_recommended_clusters():
    random = np.random.default_rng(0)
    groups = [(600, 0, 1), (500, 40, 4), (400, 160, 15)]
    table = np.vstack([random.normal(at, spread, (rows, 3)) for rows, at, spread in groups])
    fit = tclust(table)
    assert fit.params["k"] == 3
    spreads = np.sqrt(fit.covariances.diagonal(axis1=1, axis2=2)).mean(axis=1)
    np.testing.assert_allclose(spreads, [1, 4, 15], rtol=0.15)
    assert "restriction_binds" not in [notice.code for notice in fit.warnings]


def test_the_example_payments_keep_their_own_spreads():
    table = pd.read_csv(Path(__file__).parents[3] / "examples/payments.csv")
    fit = tclust(table)
    own = table.groupby(fit.labels)["amount"].std(ddof=0).drop(-1, errors="ignore")
    np.testing.assert_allclose(np.sqrt(fit.covariances[:, 0, 0]), own, rtol=0.1)


@pytest.mark.parametrize("k", [1, 3])
def test_sclust_counts_the_clusters_of_a_wide_table(k):
    table, truth, _ = planted_cells(500, 50, k, seed=3, apart=2)
    assert agreement(sclust(table), truth) > 0.98


@pytest.mark.parametrize("method", [skmeans, cmeans])
@pytest.mark.parametrize(("rows", "columns", "k"), [(150, 4, 3), (80, 6, 2), (1000, 8, 4)])
def test_a_few_outliers_do_not_sway_k(method, rows, columns, k):
    tables = [planted_clusters(rows, columns, k, seed=s, apart=10, noise=0.03) for s in range(6)]
    found = [adjusted_rand_score(z[z >= 0], method(x).labels[z >= 0]) for x, z in tables]
    assert min(found) > 0.95


@pytest.mark.parametrize("seed", range(6))
def test_snipped_k_means_leaves_one_rounded_cloud_whole(seed):
    assert skmeans(np.random.default_rng(seed).normal(size=(400, 3)).round()).cluster_count == 1


@pytest.mark.parametrize("size", [20, 40])
@pytest.mark.parametrize("columns", [2, 6])
def test_c_means_takes_no_small_cluster_for_outliers(size, columns):
    centers = 12 * np.eye(3, columns).repeat([480, 480, size], axis=0)
    table = centers + np.random.default_rng(size).normal(size=centers.shape)
    assert cmeans(table).sizes.tolist() == [480, 480, size]
