"""Trimmed and fuzzy regression against their formulas and planted lines."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score

from tests.algorithms.methods.regression.shapes import planted_lines
from trimwatch.algorithms import InvalidInput, fuzzy_regression, tclustreg, thread_limit

TABLE, TRUTH, LINES = planted_lines(900, 2, 3, seed=3)
DESIGN = np.column_stack([np.ones(900), TABLE["x0"], TABLE["x1"]])
K3 = {"response": "y", "k": 3, "alpha": 0.08}


def codes(fit):
    return {notice.code for notice in fit.warnings}


def log_densities(fit, weighted=True):
    deviations = np.sqrt(fit.details["residual_variances"])
    logs = norm.logpdf(TABLE["y"][:, None], DESIGN @ fit.coefficients.T, deviations)
    return logs + weighted * np.log(fit.weights)


def least_squares(design, y, weights):
    return np.linalg.lstsq(design * weights[:, None] ** 0.5, y * weights**0.5)[0]


@pytest.mark.parametrize("equal_weights", [False, True])
def test_tclustreg_is_a_fixed_point_of_its_step_at_the_planted_lines(equal_weights):
    fit = tclustreg(TABLE, **K3, equal_weights=equal_weights)
    logs = log_densities(fit)
    is_kept = logs.max(1).argsort().argsort() >= 72
    np.testing.assert_array_equal(fit.labels, np.where(is_kept, logs.argmax(1), -1))
    assert fit.objective == pytest.approx(logs.max(1)[is_kept].sum())
    parameters = 9 + 2 * (not equal_weights) + 2 * 0.8 + 1
    assert fit.statistics["bic"] == pytest.approx(parameters * np.log(828) - 2 * fit.objective)
    for cluster, line in enumerate(fit.coefficients):
        np.testing.assert_allclose(line, least_squares(DESIGN, TABLE["y"], fit.labels == cluster))
    np.testing.assert_allclose(fit.coefficients[fit.coefficients[:, 0].argsort()], LINES, atol=0.2)
    rows = tclustreg.assign(fit, TABLE)
    np.testing.assert_array_equal(rows.label, fit.labels)
    np.testing.assert_allclose(rows.loss, -logs.max(1))
    np.testing.assert_allclose(rows.extras["predictions"], DESIGN @ fit.coefficients.T)


@pytest.mark.parametrize("intercept", [True, False])
def test_one_untrimmed_line_is_ordinary_least_squares(intercept):
    fit = tclustreg(TABLE, response="y", k=1, alpha=0, intercept=intercept)
    expected = np.linalg.lstsq(DESIGN * [intercept, 1, 1], TABLE["y"])[0]
    np.testing.assert_allclose(fit.coefficients[0], expected, atol=1e-10)


def test_the_variance_ratio_is_bounded():
    variances = tclustreg(TABLE, **K3, restr_factor=1.1).details["residual_variances"]
    assert variances.max() / variances.min() == pytest.approx(1.1)


@pytest.mark.parametrize("covariates", [1, 3])
def test_the_second_cut_removes_far_rows_that_steer_the_line(covariates):
    random = np.random.default_rng(4)
    x = np.column_stack([random.normal(size=(400, covariates)), random.random(400) < 0.3])
    y = 0.8 * x[:, 0] + random.normal(size=400)
    x[:20, 0], y[:20] = random.normal(40, 1, 20), random.normal(size=20)
    table, params = np.column_stack([y, x]), {"response": "x0", "k": 1, "alpha": 0.02}
    assert abs(tclustreg(table, **params).coefficients[0, 1]) < 0.1
    fit = tclustreg(table, **params, alpha_x=0.1)
    assert fit.coefficients[0, 1] == pytest.approx(0.8, abs=0.15)
    assert (fit.labels[:20] == -1).all()
    assert np.bincount(tclustreg.rows(fit, table).extras["trim_level"]).tolist() == [352, 8, 40]
    np.testing.assert_array_equal(tclustreg.assign(fit, table).label, fit.labels)


def test_the_second_cut_of_a_large_table_counts_every_row():
    table, _, lines = planted_lines(20_000, 2, 2)
    fit = tclustreg(table, response="y", k=2, alpha=0.1, alpha_x=0.1)
    assert fit.sizes.sum() == pytest.approx(20_000 * 0.9 * 0.9, abs=2)
    np.testing.assert_allclose(fit.coefficients[fit.coefficients[:, 0].argsort()], lines, atol=0.1)


@pytest.mark.parametrize("weighted", [True, False])
def test_fuzzy_regression_is_a_fixed_point_of_its_step(weighted):
    fit = fuzzy_regression(TABLE, **K3, m=1.25, scale="none", cluster_weights=weighted, tolerance=0)
    logs = log_densities(fit, weighted)
    shares = (-logs) ** -4 / ((-logs) ** -4).sum(1, keepdims=True)
    shares *= ((shares**1.25 * logs).sum(1).argsort().argsort() >= 72)[:, None]
    np.testing.assert_allclose(fuzzy_regression.rows(fit, TABLE).memberships, shares, atol=1e-10)
    weights = shares**1.25
    assert fit.objective == pytest.approx((weights * logs).sum())
    for line, column in zip(fit.coefficients, weights.T, strict=True):
        np.testing.assert_allclose(line, least_squares(DESIGN, TABLE["y"], column), atol=1e-4)
    sums = (weights * (TABLE["y"][:, None] - DESIGN @ fit.coefficients.T) ** 2).sum(0)
    assert fit.statistics["awcd"] == pytest.approx((sums / weights.sum(0)).mean(), rel=1e-4)
    assert fit.statistics["pooled_awcd"] == pytest.approx(sums.sum() / weights.sum(), rel=1e-4)


def test_m_of_one_is_tclustreg():
    crisp, fuzzy = tclustreg(TABLE, **K3), fuzzy_regression(TABLE, **K3, m=1)
    np.testing.assert_array_equal(crisp.labels, fuzzy.labels)
    assert crisp.objective == pytest.approx(fuzzy.objective)


def test_the_unit_of_the_response_matters_only_when_unscaled():
    def memberships(factor, scale):
        table = TABLE | {"y": TABLE["y"] * factor}
        fit = fuzzy_regression(table, **K3, m=1.3, scale=scale)
        return fuzzy_regression.rows(fit, table).memberships

    for factor in 1e-6, -1e4:
        np.testing.assert_allclose(memberships(factor, "auto"), memberships(1, "auto"), atol=1e-6)
    assert set(memberships(1e-6, "none").ravel()) == {0, 1}


def test_a_collapse_is_named_if_m_is_given_and_avoided_if_not():
    random = np.random.default_rng(5)
    x = random.normal(size=600)
    table = {"x": x, "y": x + 4.5 * (np.arange(600) % 3) + random.normal(size=600)}
    assert "collapsed" in codes(fuzzy_regression(table, **K3, m=2))
    for k in 3, 5:
        fit = fuzzy_regression(table, response="y", k=k, alpha=0.05)
        assert "collapsed" not in codes(fit)
        assert np.diff(np.sort(fit.coefficients[:, 0])).max() > 3
    assert "m_lowered" in codes(fit)


@pytest.mark.parametrize(
    ("method", "shares", "noise"),
    [
        (tclustreg, [1], 0),
        (tclustreg, [0.3, 0.3, 0.2, 0.2], 0.12),
        (tclustreg, [0.55, 0.35, 0.1], 0.02),
        (fuzzy_regression, [0.6, 0.4], 0.04),
    ],
)
def test_with_no_k_the_lines_and_the_trimming_are_found(method, shares, noise):
    table, truth, _ = planted_lines(1000, 1, len(shares), shares=shares, noise=noise, seed=6)
    fit = method(table, response="y")
    assert fit.params["k"] == len(shares)
    assert 0.6 * noise <= fit.params["alpha"] <= noise + 0.05
    assert adjusted_rand_score(truth[truth >= 0], fit.labels[truth >= 0]) > 0.8


@pytest.mark.parametrize(
    ("method", "covariates", "k", "crossing"),
    [(tclustreg, 5, 20, False), (tclustreg, 8, 5, True), (fuzzy_regression, 30, 3, True)],
)
def test_many_lines_or_covariates_are_found(method, covariates, k, crossing):
    table, truth, _ = planted_lines(4000, covariates, k, noise=0.04, crossing=crossing)
    labels = method(table, response="y", k=k).labels
    assert adjusted_rand_score(truth[truth >= 0], labels[truth >= 0]) > 0.65


def test_rows_exactly_on_lines_are_an_exact_fit():
    x = np.arange(100.0)
    y = np.where(x % 2, 3 * x, 500 - x)
    y[:3] += 7
    fit = fuzzy_regression({"x": x, "y": y}, response="y", k=2, alpha=0.03)
    assert codes(fit) == {"exact_fit"}
    assert np.flatnonzero(fit.labels == -1).tolist() == [0, 1, 2]


def test_a_wild_row_is_trimmed_and_is_not_taken_for_a_lack_of_rank():
    table = {name: np.append(column, 1e300) for name, column in TABLE.items()}
    fit = tclustreg(table, response="y")
    assert (fit.params["k"], fit.labels[-1]) == (3, -1)


def test_an_infinite_response_is_named():
    with pytest.raises(InvalidInput, match="Row 0, column 'y'"):
        tclustreg(TABLE | {"y": np.append(np.inf, TABLE["y"][1:])}, **K3)


def test_threads_change_nothing(thread_tasks):
    table = planted_lines(40_000, 3, 2)[0]
    with thread_limit(1):
        alone = fuzzy_regression(table, response="y", k=2)
    with thread_limit(4):
        assert fuzzy_regression(table, response="y", k=2).objective == alone.objective
    assert thread_tasks
