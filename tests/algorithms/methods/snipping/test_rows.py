"""One row under one Gaussian, against plain linear algebra."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from trimwatch.algorithms import InvalidInput, log_density
from trimwatch.algorithms.methods.snipping.choice import ANYWHERE, NO_REFERENCES, Snips, choose
from trimwatch.algorithms.methods.snipping.ellipsoids import Ellipsoids
from trimwatch.algorithms.methods.snipping.spheres import Spheres


def model_and_cells(p, k=2):
    random = np.random.default_rng(p)
    roots = random.normal(size=(k, p, p + 2))
    centers, scatters = random.normal(size=(k, p)), roots @ roots.swapaxes(1, 2) / p
    cells = np.where(random.random((40, p)) < 0.15, np.nan, 2 * random.normal(size=(40, p)))
    return Ellipsoids.restricted(np.arange(1.0, k + 1), centers, scatters, 1e9), cells


def density(row, kept, center, covariance):
    if not kept.any():
        return 0.0
    return multivariate_normal(center[kept], covariance[kept][:, kept]).logpdf(row[kept])


@pytest.mark.parametrize("p", [1, 4, 35])
def test_conditionals_match_regression_on_the_kept_cells(p):
    clusters, cells = model_and_cells(p)
    mask = (np.random.default_rng(0).random(cells.shape) < 0.2) & (cells == cells)
    cells[mask] *= 1e50
    labels = (np.arange(40) % 2).astype(np.int16)
    found, hidden = clusters.conditionals(cells, Snips(labels, mask)), np.zeros((2, p, p))
    for at, (row, label) in enumerate(zip(cells, labels, strict=True)):
        center, matrix = clusters.centers[label], clusters.covariances[label]
        kept = ~mask[at] & (row == row)
        assert found.log_densities[at] == pytest.approx(density(row, kept, center, matrix))
        slopes = np.linalg.solve(matrix[kept][:, kept], matrix[kept])
        hidden[label] += matrix - matrix[:, kept] @ slopes
        for column in range(p):
            given = kept & (np.arange(p) != column)
            slope = np.linalg.solve(matrix[given][:, given], matrix[given, column])
            expected = center[column] + slope @ (row - center)[given]
            variance = matrix[column, column] - slope @ matrix[given, column]
            assert found.expected[at, column] == pytest.approx(expected)
            assert found.variances[at, column] == pytest.approx(variance)
    np.testing.assert_allclose(found.hidden.sum(axis=0), hidden, atol=1e-8)


@pytest.mark.parametrize("p", [4, 35])
def test_a_choice_has_its_objective_and_no_switch_of_one_cell_pays(p):
    (clusters, cells), price = model_and_cells(p), 2.0
    references = np.linspace(-1, 1, p)
    terms = clusters.terms(np.log(clusters.weights), np.full(2, price), references)
    found, stand_ins = (
        choose(cells[:12], terms, None, ANYWHERE),
        (references + np.log(2 * np.pi)) / 2,
    )
    assert found.snipped.any()

    def objective(row, label, mask):
        kept, gaps = ~mask & (row == row), np.isnan(row)
        value = density(row, kept, clusters.centers[label], clusters.covariances[label])
        value -= (stand_ins + price)[mask].sum() + (stand_ins + 0.5)[gaps].sum()
        return value + np.log(clusters.weights[label])

    for row, label, value, mask, gains in zip(cells[:12], *found, strict=True):
        assert value == pytest.approx(objective(row, label, mask))
        for column in np.flatnonzero(row == row):
            change = objective(row, label, mask ^ (np.arange(p) == column)) - value
            assert change == pytest.approx(-abs(gains[column] - price), abs=1e-6)


def test_the_log_density_is_that_of_the_present_cells_in_any_units():
    clusters, cells = model_and_cells(4)
    center, matrix, units = clusters.centers[0], clusters.covariances[0], [1e-90, 1, 7, 1e90]
    expected = np.array([density(row, row == row, center, matrix) for row in cells])
    np.testing.assert_allclose(log_density(cells, center, matrix), expected)
    changed = log_density(cells * units, center * units, matrix * np.outer(units, units))
    np.testing.assert_allclose(changed, expected - (cells == cells) @ np.log(units))


def test_the_log_density_takes_one_row_and_has_defaults():
    assert log_density([0, np.nan]) == pytest.approx([-np.log(2 * np.pi) / 2])
    assert log_density([np.nan, np.nan], empty_row=-3) == [-3]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"mean": [0]}, "`mean` has shape"),
        ({"mean": [0, np.nan]}, "`mean` is not finite"),
        ({"covariance": [[1, 0], [0]]}, "equal length"),
        ({"covariance": [[1, 2], [2, 1]]}, "positive definite"),
        ({"covariance": [[1, 0], [0, 0]]}, "positive definite"),
        ({"covariance": [[1, 0.5], [0, 1]]}, "symmetric"),
    ],
)
def test_a_bad_normal_is_named(given, words):
    with pytest.raises(InvalidInput, match=words):
        log_density([[1, 2]], **given)


def test_no_cluster_that_a_row_gives_up_on_would_have_won():
    clusters, cells = model_and_cells(6, k=8)
    cells = np.nan_to_num(cells)

    def objectives(some):
        return choose(
            cells,
            some.terms(np.zeros(len(some.counts)), np.full(len(some.counts), 5.0), NO_REFERENCES),
            None,
            ANYWHERE,
        ).objectives

    alone = np.max([objectives(clusters.take(np.array([at]))) for at in range(8)], axis=0)
    np.testing.assert_allclose(objectives(clusters), alone)


def test_the_kept_moments_of_spheres_match_their_twin():
    clusters, cells = model_and_cells(4)
    labels, mask = (np.arange(40) % 3 - 1).astype(np.int16), cells > 2
    gaps = np.where(mask, np.nan, cells - clusters.centers[labels])
    twin = [
        [np.nansum(part[labels == at], axis=0) for at in range(2)]
        for part in (gaps == gaps, gaps, gaps**2)
    ]
    spheres = Spheres(clusters.counts, clusters.centers, clusters.variances)
    np.testing.assert_allclose(spheres.kept_moments(cells, Snips(labels, mask)), twin)
