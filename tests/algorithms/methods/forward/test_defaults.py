"""Small groups, groups that the outlier rule would miss, and long tails, on planted tables."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import trimwatch
from tests.planted import planted_clusters
from trimwatch.algorithms import forward_clusters, forward_search


def groups(sizes, columns, seed=0):
    truth = np.repeat(range(len(sizes)), sizes)
    table = np.random.default_rng(seed).normal(size=(len(truth), columns))
    table[:, :2] += 10 * np.column_stack([truth % 3, truth // 3 + truth % 3 % 2])
    return table, truth


@pytest.mark.parametrize(
    ("sizes", "columns"), [((22, 19, 16, 14), 2), ((15, 15), 2), ((16,) * 8, 2), ((22,) * 3, 4)]
)
def test_small_groups_are_found(sizes, columns):
    table, truth = groups(sizes, columns)
    fit = forward_clusters(table, n_simulations=0)
    assert fit.cluster_count == len(sizes)
    assert adjusted_rand_score(truth, fit.labels) > 0.95


def test_a_clump_beside_a_large_group_or_below_the_given_size_is_no_cluster():
    table, truth = groups((150, 14), 2)
    np.testing.assert_array_equal(forward_clusters(table, n_simulations=0).labels, -truth)
    table, _ = groups((15, 15, 15), 2)
    assert forward_clusters(table, min_cluster_size=25, n_simulations=0).cluster_count == 1


@pytest.mark.parametrize("draw", ["standard_normal", "random", "standard_exponential"])
def test_one_small_population_is_not_cut_up(draw):
    draw = getattr(np.random.default_rng(1), draw)
    fits = [forward_clusters(draw((rows, 2)), n_simulations=0) for rows in (30, 50, 75) * 3]
    assert [fit.cluster_count for fit in fits] == [1] * 9


@pytest.mark.parametrize("start", [None, range(20), range(150, 170)])
def test_two_groups_of_like_size_are_not_one_population_from_any_start(start):
    table, truth = groups((100, 100), 4)
    fit = forward_search(table, start_rows=start, n_simulations=0)
    assert "several_populations" in {notice.code for notice in fit.warnings}
    assert adjusted_rand_score(truth, fit.labels) > 0.95
    published = forward_search(table, start_rows=start, rules="published", n_simulations=0)
    assert published.cluster_count == 1


TAILS = {
    "heavy_tails": lambda random: (
        random.normal(size=(1500, 4)) / np.sqrt(random.chisquare(4, (1500, 1)) / 4)
    ),
    "skewed_columns": lambda random: random.lognormal(size=(1500, 4)),
}


@pytest.mark.parametrize("method", [forward_search, forward_clusters])
@pytest.mark.parametrize("code", TAILS)
def test_a_long_tail_is_kept_and_outliers_beyond_it_are_flagged(method, code, tmp_path):
    random = np.random.default_rng(21)
    table = TAILS[code](random)
    table[:6] = 400 * np.vstack([np.eye(4)[:3] - 0.5, 0.5 - np.eye(4)[:3]])
    fit = method(table, n_simulations=0)
    assert code in {notice.code for notice in fit.warnings}
    assert (fit.cluster_count, fit.labels[:6].max()) == (1, -1)
    assert np.count_nonzero(fit.labels[6:] < 0) <= 3
    np.testing.assert_allclose(fit.centers[0], table[fit.labels == 0].mean(axis=0))
    method.model(fit, table).save(tmp_path / "model")
    model = trimwatch.load(tmp_path / "model")
    np.testing.assert_array_equal(model.score(table).flagged, fit.labels < 0)
    assert model.score(TAILS[code](random)).flagged.mean() < 0.005
    assert forward_search(table, rules="published", n_simulations=0).sizes[0] < 1400


def test_two_groups_and_a_wild_cell_are_no_skewed_column():
    table, truth = groups((200, 120), 3)
    table[0, 0], truth[0] = 60, -1
    fit = forward_clusters(table, n_simulations=0)
    assert not fit.warnings
    np.testing.assert_array_equal(fit.labels, truth)


def test_a_wider_scatter_of_outliers_is_no_tail():
    table = np.random.default_rng(22).normal(size=(1000, 5))
    table[:100] *= 5
    fit = forward_search(table, n_simulations=0)
    assert not fit.warnings
    assert np.mean(fit.labels[:100] < 0) > 0.9


@pytest.mark.parametrize("method", [forward_search, forward_clusters])
@pytest.mark.parametrize("seed", range(3))
def test_stray_values_do_not_split_a_rounded_cloud_into_its_levels(method, seed):
    random = np.random.default_rng(seed)
    table = random.normal(size=(400, 3)).round()
    table[:12] = random.uniform(-8, 8, (12, 3))
    fit = method(table)
    assert fit.cluster_count == 1
    assert np.mean(fit.labels[12:] < 0) < 0.01


@pytest.mark.parametrize("method", [forward_search, forward_clusters])
@pytest.mark.parametrize("seed", range(3))
def test_a_wide_tables_cluster_of_three_rows_a_column_is_no_heap_of_outliers(method, seed):
    table, truth = planted_clusters(400, 40, 2, seed=seed, apart=14, noise=0, shares=[0.67, 0.33])
    fit = method(table)
    assert fit.cluster_count == 2
    assert adjusted_rand_score(truth, fit.labels) > 0.95
