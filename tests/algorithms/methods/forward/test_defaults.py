"""Small groups, and groups that the outlier rule alone would miss, on planted tables."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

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
