"""The trimming methods on tables whose truth is known, and against their definitions."""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score

from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from trimwatch.algorithms import InvalidInput, mcd, tclust, thread_limit, tkmeans


@pytest.mark.parametrize("likelihood", ["classification", "mixture"])
@pytest.mark.parametrize("restriction", ["eigenvalue", "determinant"])
@pytest.mark.parametrize("equal_weights", [False, True])
def test_the_objective_labels_and_scores_follow_from_the_parameters(
    likelihood, restriction, equal_weights
):
    x = planted_clusters(600, 3, 3, apart=4, stretch=2)[0] * [1, 300, 0.02]
    options = {"likelihood": likelihood, "restriction": restriction, "equal_weights": equal_weights}
    fit = tclust(x, k=3, alpha=0.1, restr_factor=3, **options)
    densities = [
        multivariate_normal(*pair).logpdf(x)
        for pair in zip(fit.centers, fit.covariances, strict=True)
    ]
    joint = np.log(fit.weights)[:, None] + densities
    scores = logsumexp(joint, axis=0) if likelihood == "mixture" else joint.max(axis=0)
    kept = scores >= np.sort(scores)[60]
    assert fit.objective == pytest.approx(scores[kept].sum())
    np.testing.assert_array_equal(fit.labels, np.where(kept, joint.argmax(axis=0), -1))
    rows = tclust.rows(fit, x)
    np.testing.assert_allclose(rows.score, -scores)
    np.testing.assert_allclose(rows.log_density, logsumexp(joint, axis=0))
    spreads = np.linalg.eigvalsh(fit.covariances / np.outer(fit.scales, fit.scales))
    bounded = spreads if restriction == "eigenvalue" else spreads.prod(axis=1)
    assert bounded.max() / bounded.min() <= 3 + 1e-9


def test_equal_round_clusters_of_equal_weight_are_trimmed_k_means():
    x, _ = planted_clusters(500, 3, 3)
    means = tkmeans(x, k=3, alpha=0.1, scale="none")
    same = tclust(x, k=3, alpha=0.1, restr_factor=1, equal_weights=True, scale="none")
    np.testing.assert_array_equal(means.labels, same.labels)
    nearest = ((x[:, None] - means.centers) ** 2).sum(axis=2).min(axis=1)
    assert means.objective == pytest.approx(np.sort(nearest)[:450].mean())
    assert means.statistics["max_d"] == pytest.approx(np.sqrt(np.sort(nearest)[449]))
    assert means.statistics["min_d"] == pytest.approx(np.sqrt(np.sort(nearest)[450]))


@pytest.mark.parametrize("method", [tclust, tkmeans])
@pytest.mark.parametrize(("rows", "columns", "k"), [(400, 2, 3), (5000, 6, 4), (40_000, 10, 5)])
def test_clusters_in_mixed_units_are_recovered(method, rows, columns, k):
    x, truth = planted_clusters(rows, columns, k, seed=rows)
    fit = method(x * np.geomspace(0.01, 1000, columns), k=k, alpha=0.1)
    both = (truth >= 0) & (fit.labels >= 0)
    assert adjusted_rand_score(truth[both], fit.labels[both]) > 0.99


def test_a_cluster_of_two_percent_survives_the_sampling():
    x, truth = planted_clusters(50_000, 5, 3, shares=[0.6, 0.38, 0.02], noise=0.02)
    found = tclust(x, k=3, alpha=0.03).labels == 2
    assert np.mean(truth[found] == 2) > 0.99
    assert found.sum() > 700


def test_scaling_keeps_the_one_column_that_separates_the_clusters():
    random = np.random.default_rng(0)
    truth = random.integers(3, size=900)
    x = random.normal(size=(900, 8))
    x[:, 3] += 7 * truth
    fit = tclust(np.column_stack([x, random.random(900) < 0.4]), k=3)
    assert adjusted_rand_score(truth[fit.labels >= 0], fit.labels[fit.labels >= 0]) > 0.99


@pytest.mark.parametrize("likelihood", ["classification", "mixture"])
def test_a_large_fit_is_the_same_on_any_number_of_threads(likelihood, thread_tasks):
    x, _ = planted_clusters(80_000, 6, 3, apart=4)
    with thread_limit(1):
        alone = tclust(x, k=3, likelihood=likelihood)
    with thread_limit(3):
        shared = tclust(x, k=3, likelihood=likelihood)
    assert (alone.objective, alone.statistics) == (shared.objective, shared.statistics)
    np.testing.assert_array_equal(alone.covariances, shared.covariances)
    assert thread_tasks


def test_mcd_finds_the_subset_that_trying_all_of_them_finds():
    x = np.random.default_rng(1).standard_t(2, (16, 2))
    best = min(combinations(range(16), 12), key=lambda rows: np.linalg.det(np.cov(x[list(rows)].T)))
    for table in x, x @ [[3, 1], [-40, 0.5]] + 9:
        assert tuple(np.flatnonzero(mcd(table, reweight=False).labels == 0)) == best


@pytest.mark.parametrize("reweight", [False, True])
def test_mcd_is_consistent_for_a_gaussian(reweight):
    truth = np.array([[4, 1.5], [1.5, 1]])
    x = np.random.default_rng(0).multivariate_normal([5, -5], truth, 100_000)
    fit = mcd(x, reweight=reweight)
    np.testing.assert_allclose(fit.covariances[0], truth, rtol=0.03)
    assert fit.sizes[0] / len(x) == pytest.approx(0.975 if reweight else 0.75, abs=0.003)


def _hard_tables():
    base = two_clusters_and_ten_outliers()
    copies, wild = base.copy(), base.copy()
    copies[:200], wild[5, 1] = base[0], 1e300
    flags = np.random.default_rng(1).random(310) < 0.1
    return {
        "copies": copies,
        "constant": np.column_stack([base, np.full(310, 3.0)]),
        "flags": np.column_stack([base, flags]),
        "wild": wild,
        "offset": base + 1e9,
        "tiny": base * 1e-9,
        "mixed units": base * [1e6, 1, 1e-6],
    }


@pytest.mark.parametrize("method", [tclust, tkmeans])
@pytest.mark.parametrize("name", _hard_tables())
def test_the_planted_outliers_score_highest_in_a_hard_table(method, name):
    x = _hard_tables()[name]
    scores = method.rows(method(x, k=2), x).score
    expected = {*range(300, 310), *([5] if name == "wild" else [])}
    assert np.isfinite(scores).all()
    assert set(np.argsort(-scores)[: len(expected)]) == expected


@pytest.mark.parametrize("change", [lambda x: x + 1e9, lambda x: x * 1e-9, lambda x: x * 1e150])
def test_unscaled_tclust_ignores_a_shift_or_a_common_factor(change):
    x = two_clusters_and_ten_outliers()
    np.testing.assert_array_equal(*(tclust(t, k=2, scale="none").labels for t in (x, change(x))))


@pytest.mark.parametrize("method", [tclust, tkmeans])
def test_every_seed_numbers_the_clusters_alike(method):
    x = two_clusters_and_ten_outliers()[:300]
    for seed in range(10):
        assert method(x, k=2, alpha=0, seed=seed).labels.tolist() == [0] * 150 + [1] * 150


@pytest.mark.parametrize(
    ("method", "params"),
    [
        (tkmeans, {"k": 2}),
        (tclust, {"k": 2}),
        (tclust, {"k": 2, "restriction": "determinant"}),
        (mcd, {}),
    ],
)
def test_stacks_of_equal_rows_are_a_finite_exact_fit(method, params):
    x = np.repeat([[0.1, 7], [0.3, 2]], 20, axis=0)
    fit = method(x, alpha=0, **params)
    assert (fit.labels >= 0).all()
    assert np.isfinite([fit.objective, *method.rows(fit, x).score]).all()
    assert {"exact_fit", "duplicate_rows"} <= {notice.code for notice in fit.warnings}


@pytest.mark.parametrize(("method", "params"), [(tkmeans, {"k": 2}), (tclust, {"k": 2}), (mcd, {})])
def test_a_wild_cell_that_cannot_be_trimmed_leaves_a_finite_fit(method, params):
    fit = method(_hard_tables()["wild"], alpha=0, **params)
    assert np.isfinite([fit.objective, *fit.centers.ravel()]).all()
    assert fit.converged


def test_more_columns_than_rows_is_refused_or_warned_of():
    x = np.random.default_rng(0).normal(size=(20, 50))
    with pytest.raises(InvalidInput, match="at least 102 kept rows"):
        tclust(x, k=2)
    [notice] = tkmeans(x, k=2).warnings
    assert "n = 20 rows and p = 50" in notice.message


@pytest.mark.parametrize("seed", range(5))
def test_no_single_exchange_improves_a_small_mcd_even_from_one_start(seed):
    x = np.random.default_rng(seed).normal(size=(40, 3))
    kept = mcd(x, reweight=False, n_starts=1).labels >= 0

    def volume(rows):
        return np.linalg.slogdet(np.cov(x[rows].T))[1]

    inside = np.flatnonzero(kept)
    swapped = [np.where(inside == i, j, inside) for i in inside for j in np.flatnonzero(~kept)]
    assert min(map(volume, swapped)) >= volume(inside) - 1e-9


@pytest.mark.parametrize("reweight", [False, True])
def test_a_column_of_flags_does_not_hide_the_outliers_from_mcd(reweight):
    x = _hard_tables()["flags"]
    scores = mcd.rows(mcd(x, reweight=reweight), x).score
    assert set(np.argsort(-scores)[:10]) == set(range(300, 310))
