"""Each kernel against a plain NumPy twin."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.metrics import silhouette_score

from tests.planted import planted_clusters
from trimwatch.algorithms.fitting.quality import silhouette
from trimwatch.algorithms.kernels.cholesky import whiten
from trimwatch.algorithms.kernels.eigen import decompose
from trimwatch.algorithms.kernels.gaussians import Gaussians
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.quadratics import (
    Quadratics,
    discriminate,
    mixture_discriminants,
    squared_distances,
)
from trimwatch.algorithms.kernels.restriction import bound_determinants, bound_ratio
from trimwatch.algorithms.kernels.selection import keep_best, kept_rows
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.kernels.updates import updated

quick = settings(deadline=None, derandomize=True, max_examples=60, database=None)
SHAPES = [(1, 1, 1), (33, 2, 3), (200, 6, 2), (70, 30, 4)]


def random_covariances(random, shape, p):
    roots = random.normal(size=(*shape, p, p + 2))
    return roots @ roots.swapaxes(-1, -2)


@pytest.mark.parametrize(("n", "p", "k"), SHAPES)
def test_gaussian_scores_are_weighted_log_densities(n, p, k):
    random = np.random.default_rng(n)
    x, centers = random.normal(size=(n, p)) * 9, random.normal(size=(2, k, p))
    matrices, weights = random_covariances(random, (2, k), p), random.dirichlet(np.ones(k), 2)
    models = Gaussians(weights, centers, *decompose(matrices)).quadratics
    hard, soft = discriminate(tile(x), models), mixture_discriminants(tile(x), models)
    for model in range(2):
        densities = map(multivariate_normal, centers[model], matrices[model])
        joint = np.array([d.logpdf(x).reshape(n) for d in densities]) + np.log(
            weights[model, :, None]
        )
        np.testing.assert_allclose(hard.values[model, :n], joint.max(axis=0), rtol=1e-10)
        np.testing.assert_array_equal(hard.labels[model, :n], joint.argmax(axis=0))
        np.testing.assert_allclose(soft.values[model, :n], logsumexp(joint, axis=0), rtol=1e-10)
        np.testing.assert_allclose(soft.by_cluster[model, :, :n], softmax(joint, axis=0), atol=1e-9)


def test_a_model_may_have_fewer_directions_than_columns():
    random = np.random.default_rng(0)
    x, center = random.normal(size=(40, 5)), random.normal(size=5)
    rows = np.tril(random.normal(size=(5, 5)))[3:]
    found = discriminate(tile(x), Quadratics(center[None, None], rows[None, None], np.ones((1, 1))))
    np.testing.assert_allclose(found.values[0, :40], 1 - (((x - center) @ rows.T) ** 2).sum(1) / 2)


def test_squared_distances_are_exactly_zero_on_the_point():
    x = np.random.default_rng(0).normal(size=(50, 3))
    found = squared_distances(tile(x), x[:4])
    np.testing.assert_allclose(found, ((x - x[:4, None]) ** 2).sum(axis=2))
    assert not found.diagonal().any()


@pytest.mark.parametrize("n", [40, 3000, 70_000])
@pytest.mark.parametrize("soft", [False, True])
def test_moments_are_weighted_means_and_covariances_even_far_from_zero(n, soft):
    random = np.random.default_rng(n)
    x = random.normal(size=(n, 3)) + 1e7
    labels = random.integers(-1, 2, (1, n)).astype(np.int16)
    shares = random.random((1, 2, n))
    arguments = (tile(x), labels, 2, *([shares] if soft else []))
    found, variances = moments(*arguments), moments(*arguments, diagonal=True).scatters
    for cluster in range(2):
        weights = shares[0, cluster] * (labels[0] >= 0) if soft else labels[0] == cluster
        scatter = np.cov(x.T - 1e7, aweights=weights, bias=True)
        assert found.counts[0, cluster] == pytest.approx(weights.sum())
        np.testing.assert_allclose(found.centers[0, cluster], np.average(x, 0, weights), rtol=1e-13)
        np.testing.assert_allclose(found.scatters[0, cluster], scatter, atol=1e-8)
        np.testing.assert_allclose(variances[0, cluster, :, 0], scatter.diagonal(), atol=1e-8)


@pytest.mark.parametrize("diagonal", [False, True])
def test_updated_moments_equal_fresh_ones_or_are_said_to_have_failed(diagonal):
    random = np.random.default_rng(0)
    x, earlier = random.normal(size=(900, 4)) + 50, random.integers(-1, 3, (4, 900), np.int16)
    x[0], earlier[:, 0] = 1e9, [-1, 0, -1, -1]
    labels = earlier.copy()
    labels[:, 100:160] = random.integers(-1, 3, (4, 60))
    labels[1, 0] = -1  # A far row leaves, and would take the other rows' digits with it.
    labels[2, labels[2] == 1] = 2
    fitted, fresh = (moments(tile(x), each, 3, diagonal=diagonal) for each in (earlier, labels))
    found, failed = updated(tile(x), fitted, earlier, labels)
    assert failed.tolist() == [1, 2]
    for ours, theirs in zip(found, fresh, strict=True):
        np.testing.assert_allclose(ours[[0, 3]], theirs[[0, 3]], rtol=1e-13, atol=1e-13)


@pytest.mark.parametrize("p", [1, 2, 7, 32, 33, 48])
def test_eigenvalues_and_axes_rebuild_the_matrix(p):
    matrices = random_covariances(np.random.default_rng(p), (37,), p)
    matrices[0], matrices[1] = 0, 1
    values, axes = decompose(matrices)
    np.testing.assert_allclose(np.sort(values), np.linalg.eigvalsh(matrices), atol=1e-10)
    np.testing.assert_allclose(
        Gaussians(None, None, values, axes).covariances, matrices, atol=1e-10
    )


@quick
@given(st.lists(st.integers(0, 5), min_size=1, max_size=70), st.data())
def test_exactly_the_best_rows_are_kept_and_ties_go_to_the_first(scores, data):
    kept = data.draw(st.integers(1, len(scores)))
    values, labels = np.array([scores], float), np.zeros((1, len(scores)), np.int16)
    total = keep_best(values, labels, len(scores), kept)
    best = np.argsort(-values[0], kind="stable")[:kept]
    assert set(np.flatnonzero(labels[0] == 0)) == set(best)
    assert total == values[0, best].sum()


def test_kept_rows_survive_rounding():
    assert kept_rows(500, 0.07) == 465


@quick
@given(st.integers(0, 10**6), st.floats(1, 100))
def test_no_range_is_likelier_than_the_bounded_one(seed, ratio):
    random = np.random.default_rng(seed)
    values = random.lognormal(0, 3, (1, 3, 4)) * (random.random((1, 3, 4)) < 0.8)
    values[0, 0, 0] = 1
    weights = np.array([[5.0, random.integers(3), 2]])

    def cost(bounded):
        return (weights[..., None] * (np.log(bounded) + values / bounded)).sum(axis=(1, 2))

    found = bound_ratio(values, weights, ratio)
    floors = np.geomspace(1e-6, 1e6, 4000)[:, None, None]
    assert found.max() <= ratio * found.min() * (1 + 1e-12)
    assert cost(found) <= cost(np.clip(values, floors, floors * ratio)).min() + 1e-9
    np.testing.assert_allclose(bound_ratio(found, weights, ratio), found)


def test_determinants_and_shapes_are_bounded():
    values = np.random.default_rng(0).lognormal(0, 3, (20, 3, 4))
    found = bound_determinants(values, np.ones((20, 3)), 5, 30)
    volumes = found.prod(axis=2)
    assert (volumes.max(axis=1) / volumes.min(axis=1)).max() == pytest.approx(5)
    assert (found.max(axis=2) / found.min(axis=2)).max() == pytest.approx(30)


@pytest.mark.parametrize(
    ("shape", "options", "within"),
    [
        ((700, 4, 3), {}, 1e-12),
        ((9000, 2, 3), {"apart": 2}, 0.01),
        ((9000, 12, 6), {"apart": 3}, 0.01),
        ((9000, 3, 3), {"shares": [0.9, 0.09, 0.01], "stretch": 3}, 0.01),
    ],
)
def test_silhouette_agrees_with_scikit_learn(shape, options, within):
    x, labels = planted_clusters(*shape, **options)
    found = silhouette(tile(x), labels.astype(np.int16))["silhouette"]
    assert found == pytest.approx(silhouette_score(x[labels >= 0], labels[labels >= 0]), abs=within)


@pytest.mark.parametrize("columns", [1, 2, 7])
def test_whitening_inverts_the_cholesky_factor_in_place(columns):
    rows = np.random.default_rng(columns).normal(size=(20, columns))
    matrix = np.tril(scatter := rows.T @ rows)
    log_determinant = whiten(matrix, matrix, np.empty(columns), 20)
    assert log_determinant == pytest.approx(np.linalg.slogdet(scatter)[1])
    np.testing.assert_allclose(matrix, np.linalg.inv(np.linalg.cholesky(scatter)), atol=1e-12)


def test_whitening_a_flat_scatter_gives_it_a_width_or_gives_up():
    flat, inverse = np.ones((2, 2)), np.zeros((2, 2))
    assert whiten(flat, inverse, np.empty(2), 0) == pytest.approx(np.log(1e-12))
    assert np.isnan(whiten(flat, inverse, np.empty(2), 5))
