"""Robust linear grouping against plain projections and planted subspaces."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import trimwatch
from tests.algorithms.methods.regression.shapes import planted_subspaces
from trimwatch.algorithms import rlg, tkmeans
from trimwatch.algorithms.kernels.moments import moments
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.methods.regression.subspace_steps import SubspaceSteps


def squared_residuals(x, fit):
    found = []
    for center, basis in zip(fit.centers, fit.details["bases"], strict=True):
        basis = np.array(basis)
        found.append((((x - center) - (x - center) @ basis @ basis.T) ** 2).sum(1))
    return np.array(found)


@pytest.mark.parametrize(
    ("columns", "dimensions"), [(2, [1, 1]), (5, [0, 3, 1]), (8, [2, 0, 3, 1, 3]), (30, [2, 4])]
)
def test_planted_subspaces_are_found_and_distances_are_projections(columns, dimensions):
    x, truth = planted_subspaces(1000, columns, dimensions, seed=7)
    fit = rlg(x, dimensions=dimensions, alpha=0.06, scale="none")
    clean = (truth >= 0) & (fit.labels >= 0)
    assert adjusted_rand_score(truth[clean], fit.labels[clean]) > 0.9
    for cluster, dimension in enumerate(fit.details["dimensions"]):
        assert dimensions[np.bincount(truth[clean & (fit.labels == cluster)]).argmax()] == dimension
    squares = squared_residuals(x, fit).min(axis=0)
    np.testing.assert_allclose(rlg.rows(fit, x).loss, squares, atol=1e-9)
    assert fit.objective == pytest.approx(np.sort(squares)[:940].sum())


def test_thin_subspaces_assign_rows_by_their_projections():
    x, truth = planted_subspaces(300, 12, [2, 0, 1], noise=0)
    tiles, squares = tile(x), []
    for cluster, dimension in enumerate([2, 0, 1]):
        gaps = x - x[truth == cluster].mean(axis=0)
        squares.append(
            ((gaps @ np.linalg.svd(gaps[truth == cluster]).Vh[dimension:].T) ** 2).sum(1)
        )
    steps = SubspaceSteps(3, 0.0, np.array([0, 1, 2]))
    objectives, labels, _ = steps.assign(tiles, moments(tiles, truth[None].astype(np.int16), 3))
    np.testing.assert_array_equal(labels[0, :300], np.argmin(squares, axis=0))
    np.testing.assert_allclose(
        objectives, steps.objectives(-np.min(squares, axis=0).sum() / 2, tiles)
    )


def test_points_alone_are_trimmed_k_means():
    x, _ = planted_subspaces(500, 3, [0, 0, 0])
    fit, means = rlg(x, dimensions=[0, 0, 0], alpha=0.05), tkmeans(x, k=3, alpha=0.05)
    np.testing.assert_array_equal(fit.labels, means.labels)
    assert fit.objective == pytest.approx(475 * means.objective)


def test_a_line_that_is_flat_in_a_column_survives_mixed_units():
    random = np.random.default_rng(8)
    x, is_sloped = random.uniform(-5, 5, 600), np.arange(600) % 3 == 0
    y = is_sloped * (x + 8) + random.normal(0, 0.05, 600)
    fit = rlg(np.column_stack([x * 1e-3, y * 1e4]), dimensions=[1, 1], alpha=0)
    np.testing.assert_array_equal(fit.labels, is_sloped)
    [across], [up] = fit.details["bases"][1]
    assert up / across == pytest.approx(1e7, rel=0.01)


@pytest.mark.parametrize(
    ("rows", "columns", "dimensions", "noise"),
    [(1000, 4, [1, 2], 0), (1000, 5, [0, 3, 1], 0.2), (500, 3, [1], 0.35), (60, 100, [1, 1], 0.05)],
)
def test_the_trimming_follows_the_noise(rows, columns, dimensions, noise):
    x, truth = planted_subspaces(rows, columns, dimensions, seed=12, noise=noise)
    fit = rlg(x, dimensions=dimensions)
    assert fit.params["alpha"] == pytest.approx(noise, abs=0.015)
    assert adjusted_rand_score(truth, fit.labels) > 0.95


def on_a_line():
    """Rows 0 to 4 lie on the line, but far beyond the others. Row 5 is off it in one column."""
    random = np.random.default_rng(13)
    along = np.append(random.uniform(60, 70, 5), [4.5, *random.uniform(-5, 5, 394)])
    x = np.outer(along, [1, 2, -1, 3]) + random.normal(0, 0.1, (400, 4))
    x[5, 2] += 3
    return x


def test_rows_far_along_a_subspace_are_trimmed_unless_it_is_unscaled(tmp_path):
    x = on_a_line()
    fit = rlg(x, dimensions=[1])
    assert fit.labels[:6].max() == -1
    assert fit.params["alpha"] <= 0.02
    assert sorted(rlg.rows(fit, x).score.argsort()[-5:]) == list(range(5))
    rlg.model(fit, x).save(tmp_path / "model")
    new = np.outer([4, 100], [1, 2, -1, 3])
    assert trimwatch.load(tmp_path / "model").score(new).flagged.tolist() == [False, True]
    assert (rlg(x, dimensions=[1], alpha=0.015, scale="none").labels[:5] == 0).all()


def test_a_reason_compares_a_row_with_its_subspace():
    x = on_a_line()
    first = rlg.model(rlg(x, dimensions=[1]), x).score(x[5:6], alert_rate=0.02).reasons[0][0]
    assert first["column"] == "x2"
    assert first["expected"] == pytest.approx(-4.5, abs=1)
