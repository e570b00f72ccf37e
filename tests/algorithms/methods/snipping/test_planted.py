"""The snipping methods on tables whose bad cells are known."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.bad_cells import f1, planted_cells, removed
from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from trimwatch.algorithms import InvalidInput, sclust, skmeans, snipem, stem, thread_limit
from trimwatch.algorithms.data.table import table_to_assign

BOTH = pytest.mark.parametrize("method", [sclust, skmeans], ids=["sclust", "skmeans"])
BASE = two_clusters_and_ten_outliers()


def gross(rows=400, **options):
    return planted_cells(rows, 6, 2, gross=True, correlation=0, apart=8, **options)


@pytest.mark.parametrize(("rows", "columns", "k"), [(300, 8, 1), (900, 10, 3), (2500, 12, 2)])
def test_cells_that_are_odd_only_beside_their_row_are_found(rows, columns, k):
    table, labels, bad = planted_cells(rows, columns, k, seed=20)
    told, released = sclust(table, k=k, alpha=0.05), sclust(table, k=k)
    assert len(told.snipped_cells) == bad.sum()
    assert f1(told, bad) >= 0.95
    assert f1(released, bad) >= 0.93
    assert adjusted_rand_score(labels, released.labels) > 0.97


@BOTH
@pytest.mark.parametrize("share", [0.01, 0.2])
def test_a_release_finds_the_level_from_either_side(method, share):
    table, labels, bad = gross(share=share)
    fit = method(table, k=2)
    assert f1(fit, bad) > 0.9
    assert adjusted_rand_score(labels, fit.labels) > 0.95


def test_long_parallel_clusters_are_not_cut_across():
    random, labels = np.random.default_rng(0), np.arange(400) % 2
    table = random.normal(0, 5, (400, 1)) + random.normal(0, 0.5, (400, 4))
    table += np.outer(labels, [2, -2, 2, -2])
    assert adjusted_rand_score(labels, sclust(table, k=2).labels) == 1


def test_a_cluster_that_the_budget_could_cover_is_not_snipped_away():
    table, labels = planted_clusters(900, 2, 3, seed=1, noise=0, shares=[0.7, 0.25, 0.05], apart=8)
    assert adjusted_rand_score(labels, sclust(table, k=3).labels) > 0.95


@BOTH
def test_without_k_the_planted_number_is_chosen(method):
    assert method(gross(200)[0]).params["k"] == 2


@BOTH
def test_along_alpha_the_planted_level_is_recommended(method):
    found = method.monitor(gross(200)[0], {"alpha": [0, 0.02, 0.05, 0.1, 0.2]}, k=2)
    assert found.points[found.recommended.index].params["alpha"] == 0.05


@BOTH
def test_the_mask_ignores_units_row_order_and_threads(method, thread_tasks):
    table, order = planted_cells(2500, 6, 2)[0], np.random.default_rng(0).permutation(2500)
    with thread_limit(1):
        plain = method(table, k=2, alpha=0.05)
    with thread_limit(3):
        shuffled = method(table[order], k=2, alpha=0.05)
    assert shuffled.objective == plain.objective
    np.testing.assert_array_equal(removed(shuffled), removed(plain)[order])
    changed = method(table * [1e6, 1, 1e-6, 3, 1, 1] + [0, 1e4, 0, 0, 0, 5], k=2, alpha=0.05)
    np.testing.assert_array_equal(changed.snipped_cells, plain.snipped_cells)
    assert thread_tasks


@BOTH
def test_missing_cells_use_none_of_the_budget(method):
    table, _, bad = gross()
    gaps = np.random.default_rng(0).random(table.shape) < 0.1
    fit = method(np.where(gaps, np.nan, table), k=2, alpha=0.05)
    assert len(fit.snipped_cells) == int(0.05 * (~gaps).sum())
    assert not removed(fit)[gaps].any()
    assert f1(fit, bad & ~gaps) > 0.95


@BOTH
@pytest.mark.parametrize("level", [{}, {"alpha": 0.05}])
def test_a_wild_cell_is_snipped_and_harms_nothing(method, level):
    table, _, bad = gross()
    row, column = np.argwhere(bad)[0]
    plain = method(table, k=2, **level)
    table[row, column] = 1e300
    fit = method(table, k=2, **level)
    np.testing.assert_array_equal(fit.snipped_cells, plain.snipped_cells)
    np.testing.assert_allclose(fit.centers, plain.centers, atol=0.01)
    scores = method.rows(fit, table).score
    assert scores.argmax() == row
    assert np.isfinite(scores).all()


@BOTH
@pytest.mark.parametrize("ties", ["binary", "mostly zero", "copies"])
def test_tied_values_do_not_make_the_others_outlying(method, ties):
    random = np.random.default_rng(0)
    table = {
        "binary": np.c_[BASE, random.random(310) < 0.1],
        "mostly zero": np.c_[BASE, (random.random(310) < 0.3) * random.normal(2, 1, 310)],
        "copies": np.vstack([BASE[[0] * 200], BASE[200:]]),
    }[ties]
    rows = method.rows(method(table, k=2), table)
    assert rows.flagged[300:].all()
    assert rows.flagged[:300].mean() < 0.06


@pytest.mark.parametrize("method", [stem, skmeans], ids=["stem", "skmeans"])
def test_whole_rows_are_trimmed_and_hold_none_of_the_budget(method):
    table, _, bad = planted_cells(200, 8, 1, gross=True, correlation=0)
    table = np.vstack([table, np.random.default_rng(0).choice([-9, 9], (6, 8))])
    fit = method(table, alpha=0.05, trim_rows=6, **({"k": 1} if method is skmeans else {}))
    np.testing.assert_array_equal(removed(fit), np.vstack([bad, np.ones((6, 8))]))


def test_no_round_lowers_the_objective():
    table = planted_cells(200, 6, 1, seed=3)[0]
    fits = [snipem(table, alpha=0.2, max_iterations=n, tolerance=0) for n in range(1, 16)]
    assert all(b.objective >= a.objective - 1e-9 for a, b in pairwise(fits))
    assert fits[-1].objective > fits[0].objective
    assert not fits[0].converged


def test_with_nothing_snipped_snipem_is_the_sample_mean_and_covariance():
    fit = snipem(BASE, alpha=0)
    np.testing.assert_allclose(fit.centers[0], BASE.mean(axis=0))
    np.testing.assert_allclose(fit.covariances[0], np.cov(BASE.T, bias=True))
    assert fit.objective == pytest.approx(snipem.rows(fit, BASE).log_density.sum())


def test_the_objective_of_skmeans_is_the_sum_of_squares_of_its_kept_cells():
    fit = skmeans(BASE, k=2, alpha=0.1, scale="none")
    kept = np.ma.masked_array(BASE, removed(fit))
    np.testing.assert_allclose(fit.centers, [kept[fit.labels == c].mean(axis=0) for c in (0, 1)])
    assert fit.objective == pytest.approx(((kept - fit.centers[fit.labels]) ** 2).sum())


@BOTH
def test_a_starting_mask_sets_the_budget_and_the_trimming(method):
    pairs = [[row, 0] for row in range(20)] + [[50, column] for column in range(3)]
    fit = method(BASE, k=2, initial_snipped_cells=pairs, initial_labels=np.arange(310) % 2)
    assert (len(fit.snipped_cells), (fit.labels == -1).sum()) == (20, 1)
    assert np.count_nonzero(fit.snipped_cells[:, 0] >= 300) >= 18


def test_a_given_centre_and_covariance_are_a_start():
    table, _, bad = planted_cells(300, 8, 1, seed=20)
    clean = table[~bad.any(axis=1)]
    start = {"initial_centers": [clean.mean(axis=0)], "initial_covariances": [np.cov(clean.T)]}
    fit = snipem(table, alpha=0.05, max_iterations=1, **start)
    assert f1(fit, bad) >= 0.95
    assert fit.objective != snipem(table, alpha=0.05, max_iterations=1).objective


@pytest.mark.parametrize(("rows", "columns"), [(100, 25), (1000, 5)])
def test_a_scoring_model_is_released_and_flags_few_clean_cells(rows, columns):
    table, new = np.split(np.random.default_rng(0).normal(size=(rows + 4000, columns)), [rows])
    fit, method = snipem(table, alpha=0.2), snipem.method
    assert snipem.assign(fit, new).flagged is None
    model = method.scoring_model(fit, table_to_assign(table, fit.features, method.accepts))
    new = table_to_assign(new, fit.features, method.accepts)
    assert 0.0003 < len(method.assign_cells(model, new).row) / new.values.size < 0.003
    assert 0.004 < (method.assign(model, new).p_value < 0.01).mean() < 0.025


@BOTH
def test_a_released_fit_judges_its_own_rows_as_it_does_new_ones(method):
    table = gross()[0]
    fit = method(table, k=2)
    own, new = method.rows(fit, table), method.assign(fit, table)
    for field in "label", "score", "flagged", "log_density":
        np.testing.assert_array_equal(getattr(own, field), getattr(new, field))


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"initial_labels": [0, 1]}, "2 labels, but the table has 310 rows"),
        ({"initial_labels": [2] * 310}, "labels run from 0 to 1"),
        ({"initial_snipped_cells": [[0, 3]]}, r"has \[0, 3\]"),
        ({"initial_snipped_cells": [[0, 1, 1]]}, "initial_snipped_cells"),
        ({"initial_snipped_cells": [[row, 0] for row in range(310)]}, "over 25%"),
        ({"initial_centers": [[0, 0, 0], [1]]}, r"shape \(2, 3\)"),
        ({"initial_covariances": [np.eye(3)] * 2}, "needs initial_centers"),
        ({"trim_rows": 200}, "over half"),
        ({"k": 80}, "at least 320 kept rows"),
    ],
)
def test_what_cannot_be_fitted_is_named(params, words):
    with pytest.raises(InvalidInput, match=words):
        sclust(BASE, **{"k": 2} | params)


@pytest.mark.parametrize("seed", [31, 34])
def test_a_cluster_with_few_rows_in_the_sample_is_fitted_as_well_as_the_others(seed):
    planted = planted_cells(30_000, 8, 3, seed=seed)
    is_kept = (planted[1] < 2) | (np.arange(30_000) % 25 == 0)
    table, labels, bad = (part[is_kept][:10_000] for part in planted)
    fit = sclust(table, k=3)
    assert np.mean(fit.labels[labels == 2] == 2) > 0.95
    assert f1(fit, bad) > 0.95


@pytest.mark.parametrize(("rows", "columns", "k"), [(3000, 20, 3), (1000, 8, 3), (600, 6, 1)])
@pytest.mark.parametrize("spare", [0, 1, None])
def test_rows_of_noise_are_flagged_and_take_no_cluster(rows, columns, k, spare):
    table, labels = planted_clusters(rows, columns, k, noise=0.15, seed=2)
    fit = sclust(table, **({} if spare is None else {"k": k + spare}))
    flagged = sclust.rows(fit, table).flagged
    assert flagged[labels < 0].mean() > 0.97
    assert flagged[labels >= 0].mean() < 0.05
    assert spare or adjusted_rand_score(labels[labels >= 0], fit.labels[labels >= 0]) > 0.99


def test_a_cluster_of_noise_under_a_fixed_level_is_named():
    table, _ = planted_clusters(600, 6, 1, noise=0.15)
    assert [notice.code for notice in sclust(table, k=2, alpha=0.01).warnings] == ["noise_cluster"]


@BOTH
@pytest.mark.parametrize(
    ("rows", "columns", "shares"),
    [(1000, 2, [0.95, 0.05]), (1000, 5, [0.9, 0.07, 0.03]), (20_000, 4, [0.7, 0.28, 0.02])],
)
def test_a_small_cluster_is_kept_and_no_large_one_is_halved(method, rows, columns, shares):
    k, random = len(shares), np.random.default_rng(11)
    table, labels = planted_clusters(rows, columns, k, seed=11, noise=0, shares=shares, apart=9)
    table += (random.random(table.shape) < 0.01) * random.choice([-25, 25], table.shape)
    assert adjusted_rand_score(labels, method(table, k=k).labels) > 0.93
