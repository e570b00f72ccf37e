"""c-means and fuzzy outliers against their formulas and planted clusters."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from trimwatch.algorithms import InvalidInput, cmeans, fuzzy_outliers, thread_limit
from trimwatch.algorithms.kernels.memberships import alone, fuzzy_discriminants
from trimwatch.algorithms.kernels.quadratics import spheres
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.fuzzy.acceleration import settle
from trimwatch.algorithms.methods.fuzzy.steps import weighted_means

X, TRUTH = planted_clusters(1500, 3, 3, noise=0, apart=5)


def codes(fit):
    return {notice.code for notice in fit.warnings}


def plain_memberships(squares, m):
    shares = (squares.min(1, keepdims=True) / squares) ** (1 / (m - 1))
    return shares / shares.sum(1, keepdims=True)


@pytest.mark.parametrize("m", [1, 1.001, 1.3, 2, 7])
def test_the_kernel_shares_negative_scores_and_leaves_the_others_crisp(m):
    tiles, constants = tile(X), np.array([[1.0, -0.5, -np.inf, -2]])
    models = spheres(X[None, :4])._replace(constants=constants)
    scores = (constants - cdist(X, X[:4], "sqeuclidean") / 2).clip(-1e300)
    expected, is_soft = np.eye(4)[scores.argmax(1)], (scores.max(1) < 0) & (m > 1)
    if m > 1:
        expected[np.ix_(is_soft, [0, 1, 3])] = plain_memberships(-scores[is_soft][:, [0, 1, 3]], m)
    for raised in False, True:
        values, _, shares = alone(fuzzy_discriminants(tiles, models, m, raised=raised), tiles)
        np.testing.assert_allclose(shares.T, expected ** (m if raised else 1), atol=1e-11)
        np.testing.assert_allclose(values, (expected**m * scores).sum(1), rtol=1e-10)


def test_the_weighted_means_are_numpys():
    tiles = tile(X)
    weights = np.random.default_rng(0).random((2, 3, tiles.padded_rows))
    used = weights[..., : len(X)]
    expected = used @ X / used.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(weighted_means(tiles, weights, np.zeros((2, 3, 3))), expected)


def test_leaps_reach_the_fixed_point_of_a_slow_linear_step_in_a_few_steps():
    rates, goal = np.array([0.999, 0.99, 0.5]), np.array([[[1.0, -2, 3]]])

    def step(centers):
        return ((centers - goal) ** 2).sum(axis=(1, 2)), goal + rates * (centers - goal)

    settled = settle(step, np.zeros((1, 1, 3)), 1e-10, 30)
    assert settled.converged
    np.testing.assert_allclose(settled.centers, goal, atol=1e-6)


@pytest.mark.parametrize(
    ("variant", "a", "b"), [("fuzzy", 1, 0), ("possibilistic", 0, 1), ("possibilistic_fuzzy", 1, 1)]
)
def test_each_variant_is_a_fixed_point_of_its_update(variant, a, b):
    fit = cmeans(X, k=3, m=1.7, eta=2.5, variant=variant, scale="none")
    squares, gamma = cdist(X, fit.centers, "sqeuclidean"), fit.details["gamma"]
    typical = 1 / (1 + (squares / gamma) ** (1 / 1.5))
    shares = plain_memberships(squares, 1.7)
    weights = a * shares**1.7 + b * typical**2.5
    np.testing.assert_allclose(fit.centers, weights.T @ X / weights.sum(0)[:, None], atol=1e-7)
    penalty = b * (gamma * (1 - typical) ** 2.5).sum()
    assert fit.objective == pytest.approx((weights * squares).sum() + penalty)
    rows = cmeans.rows(fit, X)
    np.testing.assert_allclose(rows.memberships, shares if a else typical, atol=1e-10)
    np.testing.assert_allclose(rows.score, 1 - typical.max(1) if b else squares.min(1) ** 0.5)
    assert rows.loss.sum() == pytest.approx(fit.objective)
    assert adjusted_rand_score(TRUTH, fit.labels) > 0.95


def test_in_many_columns_m_is_lowered_unless_it_is_given():
    x, truth = planted_clusters(1500, 40, 5, noise=0, apart=6)
    assert "collapsed" in codes(cmeans(x, k=5, m=2))
    fit = cmeans(x, k=5)
    assert codes(fit) == {"m_lowered"}
    assert adjusted_rand_score(truth, fit.labels) > 0.95
    found = cmeans.monitor(x, {"k": [4, 5, 6], "m": [1.2, 2, 3]})
    assert found.points[found.recommended.index].fit.params == fit.params | {"m": 1.2}


def test_by_default_a_small_cluster_keeps_its_centre():
    x, truth = planted_clusters(10_000, 6, 3, seed=202, noise=0, shares=[0.6, 0.38, 0.02])
    assert adjusted_rand_score(truth, cmeans(x, k=3).labels) > 0.95


def test_with_no_k_cmeans_finds_it_and_doubts_one_cloud():
    assert cmeans(planted_clusters(1000, 4, 4, noise=0)[0] * [1, 100, 1, 0.01]).params["k"] == 4
    cloud = np.random.default_rng(1).normal(size=(1000, 2))
    assert not cmeans.monitor(cloud, {}).recommended.is_decisive


def test_a_centre_taken_by_an_outlier_is_named():
    assert "tiny_cluster" in codes(cmeans(np.vstack([X, [1e6, 0, 0]]), k=3, m=2, scale="none"))


@pytest.mark.parametrize("params", [{}, {"k": 3}, {"k": 3, "variant": "possibilistic_fuzzy"}])
@pytest.mark.parametrize("far", [[[1e6, 0, 0]], [[300, 0, 0], [0, -90, 0], [50, 50, 2000]]])
def test_by_default_far_rows_take_no_centre(params, far):
    fit = cmeans(np.vstack([X, far]), **params)
    # The columns' scales come from a pilot fit, which any further row changes a little.
    np.testing.assert_allclose(fit.centers, cmeans(X, **params).centers, atol=0.25)
    assert codes(fit) == {"far_rows"}
    assert fit.sizes.sum() == len(X) + len(far)


def test_threads_change_nothing(thread_tasks):
    x = planted_clusters(50_000, 6, 4, noise=0)[0]
    with thread_limit(1):
        alone_ = cmeans(x, k=4)
    with thread_limit(4):
        np.testing.assert_array_equal(cmeans(x, k=4).centers, alone_.centers)
    assert thread_tasks


@pytest.mark.parametrize("params", [{"k": 2}, {}, {"centers": [[8, 8, 8], [0, 0, 0]]}])
def test_outliers_are_flagged_and_lose_membership(params):
    x = two_clusters_and_ten_outliers()
    fit = fuzzy_outliers(x, **params)
    rows = fuzzy_outliers.rows(fit, x)
    assert len(fit.sizes) == 2
    assert rows.flagged[300:].all()
    assert rows.flagged[:300].mean() <= 0.03
    assert set(rows.score.argsort()[-10:]) == set(range(300, 310))
    np.testing.assert_array_equal(rows.memberships.sum(1) < 1 - 1e-9, rows.flagged)
    for cluster, fence in enumerate(fit.details["fences"]):
        low, high = np.percentile(rows.distance[fit.labels == cluster], [25, 75])
        assert fence == pytest.approx(high + 1.5 * (high - low))


def test_a_constant_column_is_dropped_from_the_table_and_from_given_centres():
    x = two_clusters_and_ten_outliers()
    wider, centers = np.insert(x, 1, 5, axis=1), [[0, 5, 0, 0], [8, 7, 8, 8]]
    fit = fuzzy_outliers(wider, centers=centers)
    expected = cdist(x, np.delete(centers, 1, axis=1)).min(1)
    np.testing.assert_allclose(fuzzy_outliers.rows(fit, wider).distance, expected)
    assert "constant_columns" in {notice.code for notice in fit.warnings}
    np.testing.assert_array_equal(fuzzy_outliers(wider).labels, fuzzy_outliers(x).labels)
    with pytest.raises(InvalidInput, match="No column varies"):
        fuzzy_outliers(np.ones((50, 3)))


def test_a_row_on_equal_centres_is_shared_between_them():
    fit = fuzzy_outliers(X, centers=[X[0], X[0], X[1]])
    shares = fuzzy_outliers.rows(fit, X).extras["fuzzy_memberships"][:2]
    np.testing.assert_allclose(np.sort(shares), [[0, 0.5, 0.5], [0, 0, 1]], atol=1e-12)


def test_a_cluster_of_copies_flags_nothing_and_says_so():
    x = np.vstack([np.zeros((90, 3)), X[:10] / 100])
    fit = fuzzy_outliers(x, centers=[[0, 0, 0]])
    assert "no_fence" in codes(fit)
    assert not fuzzy_outliers.rows(fit, x).flagged.any()
