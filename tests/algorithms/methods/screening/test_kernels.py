"""Each kernel against plain NumPy."""

from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.stats import multivariate_normal

from trimwatch.algorithms.fitting.ranks import reference_of
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.screening.columns import Standard, scales_about
from trimwatch.algorithms.methods.screening.ensemble import learn_ensemble
from trimwatch.algorithms.methods.screening.groups import ALONE, find_groups
from trimwatch.algorithms.methods.screening.projection import projection
from trimwatch.algorithms.methods.screening.repair import Imputer, Mixture


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("count", [0, 3])
def test_standard_cells_and_the_way_back(random, count):
    values, segments = random.normal(0, 50, (70, 3)), random.integers(-1, count, 70)
    values[3, 0] = values[4, 1] = np.nan
    centers, scales = random.normal(size=(count + 1, 3)), random.uniform(1, 2, (count + 1, 3))
    standard = Standard(np.array([0, 0.5, 0]), centers, scales)
    logged = np.column_stack([values[:, 0], np.arcsinh(values[:, 1] / 0.5), values[:, 2]])
    cells = standard.apply(values, segments).as_rows()
    expected = 3 * np.arcsinh((logged - centers[segments]) / scales[segments] / 3)
    np.testing.assert_allclose(cells, expected, atol=1e-12)
    np.testing.assert_allclose(standard.restore(cells, segments), values, atol=1e-9)


def test_a_scale_is_a_capped_mean_deviation_and_never_below_the_typical_one():
    columns = [[-1, 1, 2, 1e300, np.nan], [0, 0, 0, 0, 1], [0, 0, 0, 0, 0], [np.nan] * 5]
    expected = [1.2533 * (1 + 1 + 2 + 20 * 1.5) / 4, 1, 0, 0]
    np.testing.assert_allclose(scales_about(np.transpose(columns), 0.0), expected)


def test_a_projection_is_a_block_diagonal_product(random):
    centers = [random.normal(size=p) for p in (3, 4, 3)]
    blocks = [random.normal(size=(p, p)) for p in (3, 4, 3)]
    cells, factors = random.normal(size=(70, 10)), random.random((2, 10))
    found, expected = (
        projection(centers, blocks),
        (cells - np.hstack(centers)) @ block_diag(*blocks).T,
    )
    np.testing.assert_allclose(found.of(tile(cells)).as_rows(), expected, atol=1e-12)
    squares = [*factors @ expected.T**2, (expected**2).max(axis=1)]
    np.testing.assert_allclose(found.squares(tile(cells), factors)[:, :70], squares)


def test_the_score_is_the_highest_view(random):
    cells = random.normal(size=(300, 14)) @ random.normal(size=(14, 14))
    ensemble = learn_ensemble(tile(cells), 0, random)
    views = ensemble.views
    major, minor, relations = (
        cells @ each.weights.T + each.offsets
        for each in (views.major, views.minor, views.relations)
    )
    [(centers, whitening, constants)] = views.members
    whitened = np.einsum("mkai,mkri->mkra", whitening, major - centers[:, :, None])
    members = ((whitened**2).sum(axis=3) / 2 - constants[..., None]).min(axis=1)
    means = members.reshape(2, -1, 300).mean(axis=1)
    losses = [*means + views.minor_precisions @ minor.T**2 / 2, (relations**2).max(axis=1) / 2]
    expected = ((losses - ensemble.middles) * ensemble.weights).max(axis=0)
    np.testing.assert_allclose(ensemble.scores(tile(cells)), expected, atol=1e-9)


def mixture(random):
    centers, roots = random.normal(0, 2, (3, 4)), random.normal(size=(3, 4, 8))
    covariances = roots @ roots.swapaxes(1, 2) / 8
    constants = -np.linalg.slogdet(2 * np.pi * covariances)[1] / 2
    return Mixture(centers, np.linalg.inv(covariances), constants), covariances


def test_gaps_get_the_conditional_mean_of_the_likeliest_cluster(random):
    imputer, covariances = mixture(random)
    for count in 1, 2, 3:
        for kept in map(list, combinations(range(4), count)):
            row = np.full(4, np.nan)
            row[kept] = random.normal(0, 2, count)
            best = np.argmax([
                multivariate_normal(center[kept], covariance[kept][:, kept]).logpdf(row[kept])
                for center, covariance in zip(imputer.centers, covariances, strict=True)
            ])  # fmt: skip
            center, across = imputer.centers[best], covariances[best][:, kept]
            expected = center + across @ np.linalg.solve(across[kept], (row - center)[kept])
            np.testing.assert_allclose(
                Imputer((imputer,)).filled(tile(row[None])).as_rows()[0], expected
            )


def test_p_values_are_ranks_to_a_thousandth(random):
    scores, new = np.sort(random.normal(size=100_000)), random.normal(0, 2, 500)
    reference = reference_of(scores, scores[-1000])
    assert len(reference.levels) < 7000
    ranks = 1 + (scores > new[:, None]).sum(axis=1)
    np.testing.assert_allclose(reference.p_values(new), ranks / 100_001, rtol=2e-3)


def test_groups_are_the_planted_clumps_among_more_rows_than_are_remembered(random):
    truth = np.repeat([ALONE, 1, 0], [2000, 5, 30])
    cells = random.normal(0, 20, (len(truth), 5))
    for group in 0, 1:
        cells[truth == group] = 20 + 3 * group + random.normal(0, 0.05, (sum(truth == group), 5))
    np.testing.assert_array_equal(find_groups(cells, np.linalg.norm(cells, axis=1)), truth)
