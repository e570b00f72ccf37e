"""Both methods on tables whose structure is known."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from trimwatch.algorithms import forward_clusters, forward_search, thread_limit
from trimwatch.algorithms.methods.forward import forward_search as search
from trimwatch.algorithms.methods.forward import grouping, strides

both = pytest.mark.parametrize(
    "method", [forward_search, forward_clusters], ids=["search", "clusters"]
)


def normal(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def outliers(fit):
    return np.flatnonzero(fit.labels == -1).tolist()


def codes(fit):
    return [notice.code for notice in fit.warnings]


def test_clean_tables_seldom_raise_an_alarm():
    fits = [forward_search(normal(200, 4, seed), n_simulations=0) for seed in range(200)]
    assert sum(bool(outliers(fit)) for fit in fits) <= 5


def test_with_few_rows_for_each_column_only_the_published_rule_flags_clean_rows_in_bulk():
    def alarms(rules):
        tables = (normal(100, 25, seed) for seed in range(40))
        return sum(
            len(outliers(forward_search(t, rules=rules, n_simulations=0))) > 3 for t in tables
        )

    assert alarms("improved") == 0 < 5 <= alarms("published")


def test_outliers_that_mask_each_other_are_flagged():
    table = normal(300, 5)
    table[:45] = table[:45] * 0.3 + 3.5
    assert outliers(forward_search(table)) == list(range(45))


def test_a_large_second_population_is_a_cluster_and_not_outliers():
    table = normal(400, 3)
    table[:130] += 6
    table[-2:] = [[-9, 9, 0], [20, 0, 0]]
    fit = forward_search(table)
    assert (fit.sizes.tolist(), outliers(fit)) == ([268, 130], [398, 399])
    assert "several_populations" in codes(fit)
    assert len(outliers(forward_search(table, rules="published"))) == 132


@both
def test_much_scattered_noise_is_flagged_and_makes_no_cluster(method):
    table, truth = planted_clusters(600, 3, 1, noise=0.33)
    fit = method(table, n_simulations=0)
    assert len(fit.sizes) == 1
    assert np.mean(fit.labels == truth) > 0.96


@pytest.mark.parametrize(
    ("rows", "columns", "k", "noise"), [(900, 2, 3, 0.25), (900, 10, 3, 0), (1000, 6, 5, 0.05)]
)
def test_the_number_of_clusters_and_their_rows_are_found(rows, columns, k, noise):
    table, truth = planted_clusters(rows, columns, k, noise=noise, apart=8, seed=3)
    fit = forward_clusters(table, n_simulations=0)
    assert len(fit.sizes) == k
    found = [np.bincount(fit.labels[truth == own] + 1).argmax() - 1 for own in range(k)]
    assert sorted(found) == list(range(k))
    assert np.mean(fit.labels == np.array([*found, -1])[truth]) > 0.95


@pytest.mark.parametrize("seed", [50, 63, 97])
def test_a_knot_of_rows_that_peaks_by_chance_is_no_cluster(monkeypatch, seed):
    table = normal(400, 3, [seed, 5])
    assert len(forward_clusters(table, n_simulations=0).sizes) == 1
    monkeypatch.setattr(grouping, "_one_in_truth", lambda *_: None)
    assert len(forward_clusters(table, n_simulations=0).sizes) > 1


@both
@pytest.mark.parametrize("spread", [0.6, 2, 5])
def test_rounding_makes_neither_clusters_nor_outliers(method, spread):
    fit = method((normal(600, 2) * spread).round(), n_simulations=0)
    assert fit.sizes.tolist() == [600]
    assert "coarse_columns" in codes(fit)


def with_copies(table):
    table[:200] = table[0]
    return table


def with_an_indicator(table):
    return np.column_stack([table, np.arange(310) % 10 == 0])


@both
@pytest.mark.parametrize("change", [with_copies, with_an_indicator, lambda table: table + 1e9])
def test_hard_tables_still_show_their_ten_outliers(method, change):
    table = change(two_clusters_and_ten_outliers())
    fit = method(table, n_simulations=0)
    assert set(range(300, 310)) <= set(outliers(fit))
    assert len(outliers(fit)) <= 13
    assert sorted(method.rows(fit, table).score.argsort()[-10:]) == list(range(300, 310))


@both
def test_a_wild_row_ranks_first_and_harms_no_other(method):
    table = two_clusters_and_ten_outliers()
    table[5] = 1e300
    fit = method(table, n_simulations=0)
    scores = method.rows(fit, table).score
    assert outliers(fit) == [5, *range(300, 310)]
    assert np.isfinite(scores).all()
    assert scores.argmax() == 5


@both
def test_new_rows_are_judged_as_the_fitted_ones_were(method):
    table = two_clusters_and_ten_outliers()
    fit = method(table, n_simulations=0)
    np.testing.assert_array_equal(method.assign(fit, table).label, fit.labels)
    new = method.assign(fit, [[8, 8, 8], [0, 30, 0]])
    assert new.flagged.tolist() == [False, True]
    assert new.p_value[0] > 0.1 > 1e-9 > new.p_value[1]


def test_a_stride_that_lands_among_the_outliers_misses_none():
    last = {
        rows: strides._steps(3, rows, rows // 50, 2 * rows)[-2] for rows in range(12_000, 13_000)
    }
    table = normal(next(rows for rows, step in last.items() if 5 <= rows - step <= 10), 2)
    table[:30] += 15
    assert outliers(forward_search(table)) == list(range(30))


@pytest.mark.parametrize(
    ("shifted", "exact_steps"), [(0, 128), (7, 128), (600, 128), (600, 32), (0, 32), (7, 32)]
)
def test_a_search_in_strides_ends_where_the_exact_one_does(monkeypatch, shifted, exact_steps):
    table = normal(12_000, 3)
    table[:shifted] += 6
    monkeypatch.setattr(strides, "_EXACT_STEPS", exact_steps)
    fit = forward_search(table)
    assert fit.trajectories.approximate
    assert "approximate" in codes(fit)
    assert len(fit.trajectories.steps) <= 2000
    assert sorted(fit.trajectories.entry_order()[0]) == list(range(12_000))
    monkeypatch.setattr(search, "MOST_EXACT_ROWS", 12_000)
    exact = forward_search(table)
    assert not exact.trajectories.approximate
    assert outliers(fit) == outliers(exact) == list(range(shifted))


def test_clusters_of_a_sample_extend_to_all_rows_on_any_number_of_threads(thread_tasks):
    table, truth = planted_clusters(45_000, 3, 3, noise=0.02, apart=9, shares=[0.5, 0.3, 0.2])
    with thread_limit(3):
        fit = forward_clusters(table)
    assert fit.trajectories.approximate
    assert np.mean(fit.labels == truth) > 0.99
    with thread_limit(1):
        np.testing.assert_array_equal(forward_clusters(table).labels, fit.labels)
    assert thread_tasks


def test_clusters_of_a_wide_table_show_along_its_axes_or_in_one_column():
    table, truth = planted_clusters(1800, 50, 2, noise=0.04, apart=8)
    is_moved = (truth == 0) & (np.arange(1800) % 2 == 0)
    table[is_moved, 7] += 10
    truth[is_moved] = 2
    fit = forward_clusters(table, n_simulations=0)
    assert adjusted_rand_score(truth, fit.labels) > 0.99
    assert "projected" in codes(fit)
    assert fit.trajectories.columns == 8


def test_a_cluster_too_small_for_the_sample_is_found_among_the_outliers():
    table, truth = planted_clusters(12_000, 4, 2, noise=0.04, shares=[0.993, 0.007], apart=9)
    assert np.mean(forward_clusters(table).labels[truth == 1] == 1) > 0.95
    assert len(forward_clusters(table, min_cluster_size=150).sizes) == 1


@both
def test_copied_rows_are_judged_as_their_originals_are(method):
    table = two_clusters_and_ten_outliers()
    counts = np.random.default_rng(0).integers(5, 30, len(table))
    copied = table.repeat(counts, axis=0)
    fit, plain = method(copied, n_simulations=0), method(table, n_simulations=0)
    assert adjusted_rand_score(fit.labels, plain.labels.repeat(counts)) == 1
    assert "copied_rows" in codes(fit)
    assert method.rows(fit, copied).extras.get("entry_step", counts).min() > 0
