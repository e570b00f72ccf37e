"""The parts of the search that leave a local optimum."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.planted import planted_clusters
from trimwatch.algorithms import tclust
from trimwatch.algorithms.fitting.boundary_search import BoundarySteps
from trimwatch.algorithms.fitting.cluster_steps import TclustSteps
from trimwatch.algorithms.fitting.moves import swapped
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.tiles import tile


def test_a_swap_joins_the_halves_of_one_group_and_parts_two_that_share_a_cluster():
    x, truth = planted_clusters(320, 3, 3, noise=0, apart=12)
    wrong = np.where(truth == 0, np.arange(320) % 2, 2).astype(np.int16)
    labels, tiles = np.tile(wrong, (20, 1)), tile(x)
    children = swapped(tiles, labels, moments(tiles, labels, 3), np.random.default_rng(0))
    assert np.median([adjusted_rand_score(truth, child) for child in children]) > 0.95


def test_a_step_on_the_boundary_is_a_step_on_the_whole_table():
    x, truth = planted_clusters(2000, 4, 3, stretch=2)
    whole, tiles = TclustSteps(3, 0.05, 12.0), tile(x)
    state = moments(tiles, truth[None].astype(np.int16), 3)
    assignment = whole.assign(tiles, state)
    is_boundary = (assignment.labels[0, :2000] < 0) | (np.arange(2000) < 300)
    cores = np.where(is_boundary, -1, assignment.labels[:, :2000]).astype(np.int16)
    steps, boundary = (
        BoundarySteps(3, 0.05, whole, 2000, moments(tiles, cores, 3)),
        tile(x[is_boundary]),
    )
    found = steps.assign(boundary, state)
    assert found.objectives == pytest.approx(assignment.objectives, rel=1e-12)
    refits = steps.refit(boundary, state, found), whole.refit(tiles, state, assignment)
    for ours, theirs in zip(*refits, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-10)


@pytest.mark.parametrize("seed", range(3))
def test_a_spare_cluster_finds_a_group_too_small_to_show_in_a_sample(seed):
    x, _ = planted_clusters(30_000, 5, 2, noise=0.003, seed=seed)
    x[:25] = np.random.default_rng(seed).normal(25, 0.4, (25, 5))
    fit = tclust(x, k=3, alpha=0.005, scale="none")
    assert np.count_nonzero(fit.labels[:25] == 2) == fit.sizes[2] > 20


@pytest.mark.parametrize("change", [lambda x: np.round(x / 3), lambda x: x[:60].repeat(70, axis=0)])
@pytest.mark.parametrize("restriction", ["eigenvalue", "determinant"])
def test_a_large_fit_of_repeated_rows_has_true_centres_in_any_row_order(change, restriction):
    x = change(planted_clusters(4200, 3, 3, stretch=2)[0])
    x[5, 0] = 1e300
    fit, turned = (tclust(table, k=5, restriction=restriction) for table in (x, x[::-1]))
    assert fit.objective == turned.objective
    means = [x[fit.labels == cluster].mean(axis=0) for cluster in range(len(fit.sizes))]
    np.testing.assert_allclose(fit.centers, means, atol=1e-9)
