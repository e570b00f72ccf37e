"""What the regressions choose for themselves, on planted tables."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import trimwatch
from tests.algorithms.methods.regression.shapes import planted_lines
from trimwatch.algorithms import InvalidInput, fuzzy_regression, tclustreg
from trimwatch.algorithms.methods.regression.noise import rounding_step

BOTH = pytest.mark.parametrize("method", [tclustreg, fuzzy_regression])


def sales(prices=(10,), power=1.0, rows=600, seed=0):
    """The first 20 rows have an odd price."""
    random = np.random.default_rng(seed)
    quantity = np.exp(random.normal(3, 1.2, rows))
    value = np.resize(prices, rows) * quantity + random.normal(0, 0.5, rows) * quantity**power
    value[:20] *= 2.6
    return {"quantity": quantity, "value": value}


@BOTH
@pytest.mark.parametrize(("rows", "covariates", "k"), [(75, 3, 1), (30, 1, 1), (75, 3, 2)])
def test_a_small_table_gets_no_more_lines_than_it_has(method, rows, covariates, k):
    for seed in range(2):
        random = np.random.default_rng(seed)
        x = random.normal(size=(rows, covariates))
        y = x.sum(axis=1) + random.normal(size=rows) + 12 * (np.arange(rows) % k)
        assert method(np.column_stack([y, x]), response="x0").cluster_count == k


@BOTH
@pytest.mark.parametrize("given", [{}, {"k": 1}])
def test_a_far_clump_off_the_line_is_flagged_and_far_rows_on_it_are_not(method, given):
    random = np.random.default_rng(1)
    x = random.uniform(0, 3, (100, 3))
    x[:13] += [9, 18, 27]
    x[13:17] += random.normal(0, 1, (4, 3)) + np.array([11, 24, 33])
    y = random.normal(0, 0.5, 100)
    y[:13] += 12
    table = np.column_stack([y, x])
    fit = method(table, response="x0", **given)
    assert (fit.labels[:13] == -1).all()
    flagged = method.rows(fit, table).flagged
    assert flagged[:13].all()
    assert not flagged[17:].any()


@BOTH
def test_the_steps_of_a_rounded_response_are_no_lines(method):
    random = np.random.default_rng(2)
    weight = random.normal(70, 12, 400).round()
    table = {"weight": weight, "reported": (weight + random.normal(0, 0.9, 400)).round()}
    fit = method(table, response="reported")
    assert fit.cluster_count == 1
    assert fit.coefficients[0, 1] == pytest.approx(1, abs=0.02)
    assert method.rows(fit, table).flagged.sum() <= 2
    floored, published = (
        method(table, response="reported", k=5, alpha=0.05, scale=scale)
        for scale in ("auto", "none")
    )
    assert floored.details["residual_variances"].min() >= 0.2499
    assert published.details["residual_variances"].min() < 0.2


@pytest.mark.parametrize("step", [1, 0.1, 2.2046, 500])
def test_the_rounding_step_is_found_in_any_unit_despite_a_few_finer_values(step):
    values = np.random.default_rng(0).normal(0, 10, 300)
    assert rounding_step(values) == 0
    values[10:] = values[10:].round()
    assert rounding_step(7 + values * step) == pytest.approx(step)


@BOTH
@pytest.mark.parametrize(("prices", "power"), [((10,), 1), ((10, 18), 1), ((10,), 0.5)])
def test_odd_prices_are_flagged_and_not_big_sales(method, prices, power):
    table = sales(prices, power)
    fit = method(table, response="value")
    assert fit.statistics["noise_power"] == power
    assert "growing_noise" in {notice.code for notice in fit.warnings}
    np.testing.assert_allclose(np.sort(fit.coefficients[:, 1]), prices, rtol=0.02)
    rows = method.rows(fit, table)
    assert rows.flagged[:20].all()
    assert rows.flagged[20:].sum() <= 3
    assert table["value"][20:][fit.labels[20:] < 0].sum() < 0.06 * table["value"].sum()
    predictions = fit.coefficients[:, 0] + np.outer(table["quantity"], fit.coefficients[:, 1])
    np.testing.assert_allclose(rows.extras["predictions"], predictions)
    assert fit.centers[0, 0] == pytest.approx(table["quantity"][fit.labels == 0].mean())


@pytest.mark.parametrize("given", [{"noise_power": 0}, {"scale": "none"}])
def test_constant_noise_is_obeyed(given):
    table = sales()
    fit = tclustreg(table, response="value", k=1, alpha=0, **given)
    line = np.polyfit(table["quantity"], table["value"], 1)
    np.testing.assert_allclose(fit.coefficients[0], line[::-1])


def test_lines_that_fan_out_are_not_growing_noise():
    assert tclustreg(sales((10, 18), 0), response="value").statistics["noise_power"] == 0


@pytest.mark.parametrize("intercept", [True, False])
def test_a_given_power_is_weighted_least_squares_with_its_standard_errors(intercept):
    table = sales(power=0)
    fit = tclustreg(table, response="value", k=1, alpha=0, noise_power=0.8, intercept=intercept)
    x, y = table.values()
    weights = 1 / fit.model.growth.factors(x[:, None])
    design = np.column_stack([np.full(len(x), intercept), x]) * weights[:, None]
    line, *_ = np.linalg.lstsq(design, y * weights)
    np.testing.assert_allclose(fit.coefficients[0], line, atol=1e-9)
    variance = ((y * weights - design @ line) ** 2).sum() / (len(x) - 1 - intercept)
    errors = np.sqrt(variance * np.linalg.pinv(design.T @ design).diagonal())
    np.testing.assert_allclose(fit.details["standard_errors"][0], errors, rtol=1e-6, atol=1e-12)
    with pytest.raises(InvalidInput, match="one of the two"):
        tclustreg(table, response="value", noise_power=1, alpha_x=0.1)


@pytest.mark.parametrize("alpha", [0.05, 0.2])
def test_standard_errors_and_flags_have_their_stated_rates_however_much_is_trimmed(alpha):
    random, scores, flags = np.random.default_rng(3), [], []
    for _ in range(80):
        x = random.normal(5, 2, 400)
        table = {
            "x": x,
            "y": 3 * x + np.where(np.arange(400) < 240, 0, 20) + random.normal(size=400),
        }
        fit = tclustreg(table, response="y", k=2, alpha=alpha, n_starts=8)
        lines = np.argsort(fit.coefficients[:, 0])
        scores.append(
            (fit.coefficients[lines] - [[0, 3], [20, 3]]) / fit.details["standard_errors"][lines]
        )
        flags.append(tclustreg.rows(fit, table).flagged.mean())
    assert 0.8 < np.std(scores) < 1.2
    assert 0.0003 < np.mean(flags) < 0.002


def test_a_saved_model_judges_a_new_sale_by_its_price(tmp_path):
    table = sales()
    tclustreg.model(tclustreg(table, response="value", k=1), table).save(tmp_path / "model")
    new = {"quantity": [5000, 5000, 4, 4], "value": [52_000, 70_000, 41, 70]}
    assert trimwatch.load(tmp_path / "model").score(new).flagged.tolist() == [0, 1, 0, 1]


@BOTH
@pytest.mark.parametrize(
    ("shares", "noise"),
    [([0.5, 0.3, 0.2], 0), ([0.5, 0.3, 0.2], 0.2), ([0.9, 0.1], 0.02), ([1], 0.35)],
)
def test_with_k_alone_the_trimming_follows_the_noise(method, shares, noise):
    table, truth, _ = planted_lines(1000, 2, len(shares), shares=shares, noise=noise, seed=7)
    fit = method(table, response="y", k=len(shares))
    assert 0.7 * noise <= fit.params["alpha"] <= 1.1 * noise + 0.005
    assert adjusted_rand_score(truth[truth >= 0], fit.labels[truth >= 0]) > 0.75 or len(shares) == 1
    assert method.rows(fit, table).flagged[truth >= 0].mean() < 0.005


@BOTH
@pytest.mark.parametrize(("lines", "given"), [(1, {}), (1, {"k": 1}), (2, {"k": 2})])
@pytest.mark.parametrize(("slope", "count", "at"), [(0.5, 40, 20), (0.8, 16, 15), (0.5, 12, 30)])
def test_far_covariates_do_not_pull_a_line_to_themselves(method, lines, given, slope, count, at):
    random = np.random.default_rng(14)
    x = random.normal(size=(600, 2))
    y = slope * x[:, 0] + 12 * (np.arange(600) % lines) + random.normal(size=600)
    x[:count, 0], y[:count] = x[:count, 0] + at, random.normal(0, 0.5, count) - 2
    table = np.column_stack([y, x])
    fit = method(table, response="x0", **given)
    np.testing.assert_allclose(fit.coefficients[:, 1], [slope] * lines, atol=0.15)
    assert method.rows(fit, table).flagged[:count].all()


@pytest.mark.parametrize("lines", [[[0, 1], [3.5, 1]], [[3, 1], [6, 2.5]]])
def test_standard_errors_cover_lines_that_overlap(lines):
    random, lines, scores = np.random.default_rng(15), np.array(lines), []
    for _ in range(20):
        x, (heights, slopes) = random.uniform(-3, 3, 2000), lines[np.arange(2000) % 5 // 3].T
        table = {"x": x, "y": heights + slopes * x + random.normal(size=2000)}
        fit = tclustreg(table, response="y", k=2, alpha=0.05, n_starts=8)
        order = np.argsort(fit.coefficients[:, 0])
        scores.append((fit.coefficients[order] - lines) / fit.details["standard_errors"][order])
    assert 0.7 < np.sqrt(np.mean(np.square(scores))) < 1.35


@BOTH
@pytest.mark.parametrize("seed", range(3))
def test_the_base_fee_of_many_idle_rows_makes_no_further_lines(method, seed):
    random = np.random.default_rng(seed)
    usage = random.gamma(3, 100, 800).round() * (random.random(800) > 0.25)
    bill = (10 + 0.3 * usage * random.normal(1, 0.04, 800)).round(2)
    bill[wrong := np.flatnonzero(usage > 200)[:4]] *= 1.4
    fit = method(table := {"usage": usage, "bill": bill}, response="bill")
    flagged = method.rows(fit, table).flagged
    assert fit.cluster_count == 1
    assert flagged[wrong].all()
    assert flagged.mean() < 0.015
