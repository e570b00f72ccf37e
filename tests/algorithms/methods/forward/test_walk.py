"""The search kernel and the rule, each against a slow and obvious twin."""

import numpy as np
import pytest

from trimwatch.algorithms import forward_clusters, forward_search
from trimwatch.algorithms.methods.forward import walk as walking
from trimwatch.algorithms.methods.forward.envelopes import envelope, normal_scores
from trimwatch.algorithms.methods.forward.rule import resuperimpose
from trimwatch.algorithms.methods.forward.starts import random_starts
from trimwatch.algorithms.methods.forward.walk import walk


def two_groups(rows, columns, seed=0):
    table = np.random.default_rng(seed).normal(size=(rows, columns))
    table[: rows // 3, 0] += 7
    return table


def squares_from(table, members):
    gaps = table - table[members].mean(axis=0)
    covariance = np.atleast_2d(np.cov(table[members].T))
    return (gaps * np.linalg.solve(covariance, gaps.T).T).sum(axis=1)


def plain_search(table, start, steps):
    """Each step's subset, its nearest outside distance, and its order statistic m + 1."""
    members = np.sort(start)
    for size in steps[1:]:
        squares = squares_from(table, members)
        yield members, np.delete(squares, members).min(), np.sort(squares)[len(members)]
        is_outside = ~np.isin(np.arange(len(table)), members)
        members = np.sort(np.lexsort((is_outside, squares))[:size])


@pytest.mark.parametrize(("rows", "columns"), [(64, 1), (150, 3), (257, 8)])
def test_merged_and_updated_searches_equal_ones_refitted_at_every_step(rows, columns):
    table = two_groups(rows, columns)
    starts = random_starts(rows, 12, columns + 3, np.random.default_rng(1))
    found = walk(table, starts)
    assert sum(search.joins is not None for search in found.searches) >= 10
    for search, start in enumerate(starts):
        subsets, nearest, _ = zip(*plain_search(table, start, found.steps), strict=True)
        np.testing.assert_allclose(found.min_distances[search, :-1] ** 2, nearest, rtol=1e-8)
        for step, members in zip(found.steps, subsets, strict=False):
            np.testing.assert_array_equal(found.subset(step, search), members)


def test_a_search_in_strides_reports_order_statistics():
    table, steps = two_groups(400, 3), np.array([5, 9, 30, 33, 120, 260, 398, 400])
    found = walk(table, np.arange(5)[None], steps)
    subsets, _, ordered = zip(*plain_search(table, np.arange(5), steps), strict=True)
    np.testing.assert_allclose(found.min_distances[0, 1:-1] ** 2, ordered[1:], rtol=1e-9)
    for step, members in zip(steps, subsets, strict=False):
        np.testing.assert_array_equal(found.subset(step), members)


def test_of_equal_rows_members_stay_and_the_earliest_enters():
    table = np.tile(two_groups(40, 2), (3, 1))
    found = walk(table, np.arange(100, 110)[None])
    for step, (members, _, _) in enumerate(plain_search(table, range(100, 110), found.steps), 10):
        np.testing.assert_array_equal(found.subset(step), members)


def test_a_log_that_overflows_is_written_again(monkeypatch):
    table, start = two_groups(90, 2), np.array([[0, 40, 80]])
    roomy = walk(table, start).searches[0]
    monkeypatch.setattr(walking, "_MOVES_PER_ROW", 1)
    assert len(roomy.moved_rows) > 90
    np.testing.assert_array_equal(walk(table, start).searches[0].moved_rows, roomy.moved_rows)


def test_a_singular_subset_has_no_distance_and_the_search_goes_on():
    table = two_groups(80, 2)
    table[30:50] = 0.1
    found = walk(table, np.array([[30, 31, 32]]))
    assert np.isnan(found.min_distances[0, :18]).all()
    assert np.isfinite(found.min_distances[0, 25:-1]).all()
    assert [len(found.subset(step)) for step in found.steps] == found.steps.tolist()


@pytest.mark.parametrize("seed", range(8))
def test_resuperimposition_by_bisection_equals_trying_every_size(seed):
    table = np.random.default_rng(seed).normal(size=(120, 3))
    table[: 3 * seed] += 2.2
    curve, signal = walk(table, np.arange(100, 110)[None]).by_size(), 70
    expected = None, 0
    for size in range(120, signal - 1, -1):
        steps = np.arange(signal - 1, size)
        over = curve[steps] > envelope(np.where(steps >= size - 3, 0.01, 0.001), steps, size, 3)
        expected = (size, steps[over][0]) if over.any() else expected
    assert resuperimpose(curve, 3, signal) == expected


def test_envelopes_are_level_lines_of_the_normal_score():
    steps = np.arange(7, 200)
    scores = normal_scores(envelope(0.01, steps, 200, 6), steps, 200, 6)
    np.testing.assert_allclose(scores, 2.326347874, rtol=1e-8)


def test_what_is_monitored_is_that_of_the_subsets():
    table = two_groups(100, 3) * [1, 50, 0.01]
    found = forward_search(table, start_rows=range(40, 50), n_simulations=0).trajectories
    subsets = [members for members, *_ in plain_search(table, range(40, 50), range(10, 101))]
    covariances = np.array([np.cov(table[members].T) for members in subsets])
    np.testing.assert_allclose(found.traces, np.trace(covariances, axis1=1, axis2=2))
    np.testing.assert_allclose(found.log_determinants, np.linalg.slogdet(covariances)[1])
    at = found.snapshots.steps.tolist().index(50)
    np.testing.assert_allclose(found.snapshots.covariances[at], covariances[40])
    volume = np.linalg.det(covariances[40]) / np.linalg.det(np.cov(table.T))
    expected = np.sqrt(squares_from(table, subsets[40])) * volume ** (1 / 6)
    np.testing.assert_allclose(found.snapshots.scaled_distances[:, at], expected)
    last_out = [
        max((m for m, s in enumerate(subsets, 10) if row not in s), default=9) for row in range(100)
    ]
    rows, steps = found.entry_order()
    np.testing.assert_array_equal(steps, np.array(last_out)[rows] + 1)


def test_counts_frequencies_and_entry_plots_are_those_of_the_separate_searches():
    table = two_groups(90, 2)
    found = forward_clusters(table, n_starts=25, initial_size=6, n_simulations=0).trajectories
    plain = [
        [
            frozenset(members.tolist())
            for members, *_ in plain_search(table, s.moved_rows[:6], range(6, 91))
        ]
        for s in found.searches
    ]
    assert found.distinct.tolist() == [len(set(subsets)) for subsets in zip(*plain, strict=True)]
    at_25 = [subsets[25 - 6] for subsets in plain]
    searches, counts, _ = found.frequencies(25)
    assert counts.tolist() == [at_25.count(at_25[search]) for search in searches]
    assert counts.sum() == 25
    for search, subsets in enumerate(plain):
        rows, first, end = found.stays(search).T
        for step, members in enumerate(subsets, 6):
            assert sorted(rows[(first <= step) & (step < end)]) == sorted(members)


def test_simulated_envelopes_meet_the_formula_late_and_pass_it_early():
    found = forward_search(two_groups(100, 4), n_simulations=400).trajectories
    simulated, formula = found.simulated_envelopes.values, found.envelopes.values
    np.testing.assert_allclose(simulated[2, -15:], formula[1, -15:], rtol=0.03)
    assert (simulated[4, 5:20] > formula[2, 5:20]).all()
