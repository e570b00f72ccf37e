"""Reweighted TCLUST against a plain loop and planted contamination."""

import numpy as np
import pytest
from scipy.stats import chi2, multivariate_normal
from sklearn.metrics import adjusted_rand_score

from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from trimwatch.algorithms import rtclust, tclust
from trimwatch.algorithms.methods.reweighting import rtclust as module


def plain_reweighting(x, start, alpha, alpha_l, improved):
    (n, p), cutoff = x.shape, chi2.isf(alpha_l, x.shape[1])
    weights, clusters = start.weights, list(zip(start.centers, start.covariances, strict=True))

    def place():
        squares = np.array([((x - c) @ np.linalg.inv(s) * (x - c)).sum(1) for c, s in clusters])
        densities = np.log(weights) + np.transpose(
            [multivariate_normal.logpdf(x, *c) for c in clusters]
        )
        own = densities.argmax(1) if improved else squares.argmin(0)
        return own, squares[own, np.arange(n)]

    for step in range(1, 21):
        own, squares = place()
        nearest = squares.argsort().argsort() < int(
            n * (1 - alpha + step * (alpha - alpha_l) / 20) + 1e-9
        )
        used = nearest & (squares <= cutoff)
        share = used.sum() / (squares <= cutoff).sum() * (1 - alpha_l * improved)
        factor = share / chi2.cdf(chi2.ppf(share, p), p + 2)
        groups = [x[used & (own == cluster)] for cluster in range(len(clusters))]
        weights = [len(group) for group in groups]
        clusters = [(group.mean(0), factor * np.cov(group.T)) for group in groups]
    return place()[1]


@pytest.mark.parametrize("rules", ["improved", "published"])
def test_the_steps_match_a_plain_loop(rules):
    x, _ = planted_clusters(700, 3, 3, apart=4, stretch=1.6)
    start = tclust(x, k=3, alpha=0.25)
    squares = plain_reweighting(x, start, 0.25, 0.02, rules == "improved")
    fit = rtclust(x, k=3, alpha_l=0.02, rules=rules)
    np.testing.assert_allclose(rtclust.rows(fit, x).distance ** 2, squares, rtol=1e-8)
    np.testing.assert_array_equal(fit.labels == -1, squares > chi2.isf(0.02, 3))
    np.testing.assert_array_equal(rtclust.assign(fit, x).label, fit.labels)
    assert fit.weights.sum() + fit.statistics["contamination"] == pytest.approx(1)


@pytest.mark.parametrize("noise", [0, 0.05, 0.15])
def test_the_contamination_and_the_covariances_are_estimated(noise):
    x, _ = planted_clusters(8000, 5, 2, noise=noise, seed=1)
    fit = rtclust(x, k=2, alpha_l=0.01)
    assert fit.statistics["contamination"] == pytest.approx(noise + 0.01, abs=0.006)
    np.testing.assert_allclose(fit.covariances, [np.eye(5)] * 2, atol=0.1)


def test_a_grid_of_alpha_l_has_one_initial_fit(monkeypatch):
    calls, solve = [], module.solve_gaussians
    monkeypatch.setattr(module, "solve_gaussians", lambda *a: calls.append(1) or solve(*a))
    grid = {"alpha_l": np.geomspace(0.05, 1e-6, 40)}
    found = rtclust.monitor(two_clusters_and_ten_outliers(), grid, k=2)
    assert len(calls) == 1
    labels = found.points[found.recommended.index].fit.labels
    assert set(range(300, 310)) <= set(np.flatnonzero(labels == -1))
    assert np.count_nonzero(labels == -1) <= 12


def test_the_recommended_alpha_l_does_not_let_a_near_clump_back_in():
    random = np.random.default_rng(2)
    x = np.vstack([random.normal(size=(5000, 2)), random.normal([4.6, 0], 0.3, (400, 2))])
    found = rtclust.monitor(x, {"alpha_l": [0.025, 0.01, 1e-3, 1e-4, 1e-5, 1e-6]}, k=1)
    assert (found.points[-1].fit.labels[5000:] == -1).mean() < 0.1
    assert (found.points[found.recommended.index].fit.labels[5000:] == -1).mean() > 0.7


@pytest.mark.parametrize("shares", [[1], [0.5, 0.5], [0.5, 0.4, 0.1]])
def test_k_is_found_even_if_heavy_trimming_would_remove_a_cluster(shares):
    x, truth = planted_clusters(1200, 3, len(shares), shares=shares, apart=9, noise=0.04)
    fit = rtclust(x)
    assert fit.params["k"] == len(shares)
    clean = (truth >= 0) & (fit.labels >= 0)
    assert clean.mean() > 0.9
    assert adjusted_rand_score(truth[clean], fit.labels[clean]) > 0.99


def test_a_flat_cluster_keeps_its_initial_covariance():
    x = two_clusters_and_ten_outliers()
    x[:150, 2] = 0
    fit = rtclust(x, k=2)
    assert "singular_cluster" in {notice.code for notice in fit.warnings}
    assert set(rtclust.rows(fit, x).score.argsort()[-10:]) == set(range(300, 310))


@pytest.mark.parametrize("seed", [0, 4])
def test_with_no_parameters_a_small_cluster_is_not_trimmed_away(seed):
    random, sizes = np.random.default_rng(seed), [700, 200, 50]
    clean = [random.normal(10 * at, 1, (size, 3)) for at, size in enumerate(sizes)]
    fit = rtclust(np.vstack([*clean, random.uniform(-40, 60, (30, 3))]))
    np.testing.assert_allclose(fit.sizes, sizes, rtol=0.3)


@pytest.mark.parametrize(("rows", "columns"), [(30, 3), (70, 10)])
def test_a_clean_cluster_of_few_rows_loses_little_more_than_alpha_l(rows, columns):
    truth, lost = np.repeat([0, 1, 2], [570, 250, rows]), []
    for seed in range(8):
        x = np.random.default_rng(seed).normal(12 * truth[:, None], 1, (len(truth), columns))
        lost.append(np.mean(rtclust(x, k=3).labels[truth == 2] < 0))
    assert np.mean(lost) < 0.07
