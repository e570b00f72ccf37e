"""The kernels of the descent on blocks, against plain NumPy."""

import numpy as np
import pytest

from trimwatch.algorithms.fitting.quality import silhouette
from trimwatch.algorithms.kernels import capped
from trimwatch.algorithms.kernels.tiles import tile
from trimwatch.algorithms.kernels.transfers import transfer


@pytest.fixture
def cells():
    random = np.random.default_rng(0)
    return np.where(random.random((70, 5)) < 0.2, np.nan, random.normal(size=(70, 5)))


def test_capped_passes_match_their_twins(cells):
    centers, tiles = np.random.default_rng(1).normal(size=(3, 5)), tile(cells).values
    errors = (cells[:, None] - centers) ** 2
    twin = np.nan_to_num(np.minimum(errors, 2.0), nan=0.7).sum(axis=2)
    costs, labels, room = np.empty(96), np.empty(96), np.empty(500)
    capped.nearest(tiles, centers, 2.0, 0.7, costs, labels)
    np.testing.assert_allclose(costs[:70], twin.min(axis=1))

    capped.trim(costs, labels, 70, 6, room)
    expected = twin.argmin(axis=1)
    expected[twin.min(axis=1).argsort()[-6:]] = -1
    np.testing.assert_array_equal(labels, [*expected, *[-1] * 26])

    own = errors[np.arange(70), expected][expected >= 0]
    for guess in 0.0, 3.0, 1e9:
        cap = capped.cap_for(cells, labels, centers, 9, guess, room)
        assert cap == pytest.approx(np.sort(own[own == own])[-10])

    sums = np.empty((2, 3, 5))
    cost = capped.kept_sums(cells, labels, centers, 2.0, 0.7, sums)
    assert cost == pytest.approx(twin.min(axis=1)[expected >= 0].sum())
    kept = (errors <= 2) & (expected[:, None] == np.arange(3))[..., None]
    np.testing.assert_allclose(sums, [kept.sum(0), np.where(kept, cells[:, None], 0).sum(0)])


@pytest.mark.parametrize("levels", [1, 3, 1000])
def test_ranking_matches_sorting_even_with_ties(levels):
    values = np.random.default_rng(0).integers(levels, size=60).astype(float)
    assert [capped.ranked(values.copy(), 60, rank) for rank in range(60)] == sorted(values)


def test_of_tied_cells_the_first_are_marked():
    marked, cutoff = capped.largest_cells(np.array([[1, np.nan, 5], [1, 1, 0]]), 3)
    assert (marked.tolist(), cutoff) == ([[True, False, True], [True, False, False]], 1)


def test_after_transfers_no_single_move_lowers_the_sum_of_squares(cells):
    crossing = np.array([0.0, 1, -1, 0, 1])

    def blocks(labels):
        return [cells[labels[:70] == r][:, crossing == c] for r in range(3) for c in range(2)]

    def squares(labels):
        return sum(np.nansum((block - np.nanmean(block)) ** 2) for block in blocks(labels))

    labels = np.append(np.arange(70) % 3, [-1.0] * 26)
    centers = np.reshape([np.nanmean(block) for block in blocks(labels)], (3, 2))
    assert transfer(tile(cells).values, labels, crossing, centers)
    np.testing.assert_allclose(centers.ravel(), [np.nanmean(block) for block in blocks(labels)])
    moved = [np.where(np.arange(96) == row, to, labels) for row in range(70) for to in range(3)]
    assert min(map(squares, moved)) >= squares(labels) - 1e-9


def test_the_silhouette_compares_rows_on_the_cells_that_both_have(cells):
    labels = (np.arange(70) % 2).astype(np.int16)
    cells = cells + 2 * labels[:, None]
    cells[0], cells[2] = [0, 1, *[np.nan] * 3], [*[np.nan] * 3, 1, 0]
    squares = np.ma.masked_invalid((cells[:, None] - cells) ** 2)
    distances = np.ma.masked_where(np.eye(70), np.ma.sqrt(5 * squares.mean(axis=2)))
    together = labels[:, None] == labels
    inside, outside = (np.ma.masked_where(m, distances).mean(axis=1) for m in (~together, together))
    twin = ((outside - inside) / np.maximum(inside, outside)).mean()
    found = silhouette(tile(cells), labels, has_gaps=True)["silhouette"]
    assert found == pytest.approx(twin, abs=1e-3)
