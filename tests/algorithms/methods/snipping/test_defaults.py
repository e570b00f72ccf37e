"""Skew and whole groups are no bad cells, on planted tables."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score

import trimwatch
from trimwatch.algorithms import sclust, skmeans, snipem, stem
from trimwatch.algorithms.fitting.skew import _mixture_likelihood


def correlated(rows=600, seed=0):
    random = np.random.default_rng(seed)
    return (random.normal(size=(rows, 1)) + random.normal(size=(rows, 4))) / np.sqrt(2)


def skewed():
    """Two long right tails, a long left one and none. Rows 0 to 9 have a bad first cell."""
    table = correlated()
    table[:10, 0] = 6
    table[:, :3] = np.exp(table[:, :3] * [1.5, 0.6, 1]) * [1, 30, -1] + [0, -50, 100]
    table[20:40, 1] = np.nan
    return table


@pytest.mark.parametrize("method", [snipem, stem, sclust, skmeans])
def test_long_tails_are_kept_and_bad_cells_among_them_are_flagged(method):
    table = skewed()
    fit = method(table, **({"trim_rows": 0} if method is stem else {}))
    assert fit.details["logged_columns"] == ["x0", "x1", "x2"]
    flagged = method.rows(fit, table).flagged
    assert flagged[:10].all()
    assert flagged[10:].mean() < 0.02


@pytest.mark.parametrize("given", [{"logarithms": False}, {"scale": "none"}])
def test_no_logarithms_is_obeyed(given):
    fit = snipem(skewed(), **given)
    assert "logged_columns" not in fit.details
    assert len(fit.snipped_cells) > 100


def test_a_fixed_level_takes_logarithms_only_if_asked():
    assert "logged_columns" not in snipem(skewed(), alpha=0.02).details
    assert len(snipem(skewed(), alpha=0.02, logarithms=True).details["logged_columns"]) == 3


def test_logged_columns_are_reported_in_the_callers_units(tmp_path):
    table = skewed()
    fit = snipem(table)
    np.testing.assert_allclose(fit.centers[0, :3], [1, -20, 99], rtol=0.15)
    cells = snipem.cells(fit, table)
    np.testing.assert_array_equal(cells.observed[:3], table[:3, 0])
    assert ((cells.expected[:3] > 0) & (cells.expected[:3] < 20) & (cells.z[:3] > 4)).all()
    other = snipem(table * [-3, 1e6, 2, 1] + 17)
    np.testing.assert_array_equal(other.snipped_cells, fit.snipped_cells)
    snipem.model(fit, table).save(tmp_path / "model")
    scores = trimwatch.load(tmp_path / "model").score(table)
    np.testing.assert_array_equal(scores.flagged, snipem.rows(fit, table).flagged)
    grid = np.full((20_000, 4), np.nan)
    grid[:, 1] = np.linspace(-60, 200, len(grid))
    mass = np.trapezoid(
        np.exp(snipem.assign(fit, grid).log_density) * ~snipem.assign(fit, grid).flagged, grid[:, 1]
    )
    assert mass == pytest.approx(1, abs=0.01)


def test_many_bad_cells_on_one_side_are_not_skew():
    table, random = correlated(), np.random.default_rng(1)
    is_bad = random.random(table.shape) < 0.15
    table[is_bad] = random.uniform(5, 10, is_bad.sum())
    fit = snipem(table)
    assert not fit.warnings
    assert len(fit.snipped_cells) == pytest.approx(is_bad.sum(), rel=0.05)


def test_the_mixture_likelihood_is_that_of_two_plain_normals():
    parts = np.sort(np.random.default_rng(0).normal([[0], [9]], 1, (2, 50)))
    expected = sum(norm.logpdf(x, x.mean(), x.std()).sum() for x in parts) + 100 * np.log(0.5)
    found = _mixture_likelihood(parts.ravel(), 2) - 50 * np.log(2 * np.pi)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("method", [snipem, stem])
@pytest.mark.parametrize("sizes", [(450, 150), (380, 160, 60)])
def test_a_whole_group_gets_a_cluster(method, sizes):
    truth = np.repeat(range(len(sizes)), sizes)
    table = correlated() + np.array([[0, 0, 0, 0], [9, 9, 3, 0], [-8, 0, 0, 9]])[truth]
    fit = method(table)
    assert [notice.code for notice in fit.warnings] == ["several_populations"]
    assert adjusted_rand_score(truth[fit.labels >= 0], fit.labels[fit.labels >= 0]) > 0.98
    assert len(fit.snipped_cells) < 12
    assert method(table, max_clusters=1).cluster_count == 1


def test_a_wrong_unit_in_many_rows_is_still_bad_cells():
    table = correlated() + 10
    table[:130, 2] *= 2.54
    fit = snipem(table)
    assert fit.cluster_count == 1
    assert snipem.rows(fit, table).flagged[:130].all()


def test_seeds_agree_on_thin_overlapping_clusters():
    random = np.random.default_rng(4)
    shapes = 1 + random.normal(0, 0.05, (4, 5))
    table = random.normal(30, 7, (200, 1)) * shapes.repeat(50, 0) + random.normal(0, 0.5, (200, 5))
    assert np.ptp([sclust(table, k=4, seed=seed).objective for seed in range(8)]) < 5


@pytest.mark.parametrize("seed", range(4))
def test_the_amounts_of_a_column_that_is_mostly_zero_are_no_bad_cells(seed):
    random = np.random.default_rng(seed)
    table = random.normal(50, 5, (800, 4))
    table[:, 0] = (random.lognormal(4, 0.8, 800) * (random.random(800) < 0.3)).round(2)
    table[7, 0] = 1e6
    flagged = snipem.rows(snipem(table), table).flagged
    assert flagged[7]
    assert flagged.mean() < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_gaps_that_were_filled_with_the_mean_are_no_cluster(seed):
    random = np.random.default_rng(seed)
    table = random.normal((50, 140, 90), (5, 8, 10), (800, 3)).round(1)
    table[:100, 1] = table[100:, 1].mean()
    assert sclust(table).cluster_count == 1


def test_a_centre_of_zero_is_said_as_zero():
    random = np.random.default_rng(0)
    spends = random.normal(50, 5, 600).round(2) * (np.arange(600) % 3 == 0)
    table = {"spend": spends, "age": random.normal(40, 5, 600)}
    fit = sclust(table, k=2)
    fit.centers[0, 0] = -7.6e-15  # As undoing the scaling can leave it.
    assert "lower spend (0 against" in repr(sclust.summary(fit, table))
