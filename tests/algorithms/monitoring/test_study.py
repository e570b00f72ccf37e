import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.planted import planted_clusters
from trimwatch.algorithms import InvalidInput, skmeans, tclust, tkmeans
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.methods.trimming.tclust import Tclust
from trimwatch.algorithms.monitoring.plan import plan
from trimwatch.algorithms.monitoring.study import Study


def test_a_range_includes_its_stop_and_has_round_values():
    x, _ = planted_clusters(100, 2, 2)
    grid = {
        "k": {"start": 1, "stop": 2, "step": 1},
        "alpha": {"start": 0, "stop": 0.3, "step": 0.1},
    }
    found = tkmeans.monitor(x, grid)
    assert found.axes == {"k": [1, 2], "alpha": [0, 0.1, 0.2, 0.3]}
    assert [point.params["k"] for point in found.points] == [1] * 4 + [2] * 4


def test_no_point_is_much_worse_than_its_own_cold_fit_and_more_clusters_never_lose():
    x, _ = planted_clusters(10_000, 3, 3, stretch=2)
    grid = {"k": [1, 2, 3], "restr_factor": [2, 50], "alpha": [0.05, 0.08, 0.1, 0.15, 0.2]}
    found = tclust.monitor(x, grid, scale="none")
    for point in found.points:
        assert point.fit.objective >= tclust(x, **point.params).objective - 1e-3 * len(x)
    objectives = np.array([point.fit.objective for point in found.points]).reshape(3, 2, 5)
    assert np.diff(objectives, axis=0).min() > -1e-3
    assert np.diff(objectives, axis=1).min() > -1e-3


def test_a_cluster_keeps_its_number_when_it_stops_being_the_largest():
    random = np.random.default_rng(0)
    x = np.vstack([random.normal(0, 3, (220, 2)), random.normal(40, 1, (180, 2))])
    first, last = tkmeans.monitor(x, {"alpha": [0, 0.3]}, k=2, scale="none").points
    assert first.fit.centers[0, 0] < 20 < last.fit.centers[0, 0]
    assert (first.cluster_map, last.cluster_map) == ((0, 1), (1, 0))
    statistics = last.fit.statistics
    assert statistics["kept_ari_alpha"] == 1
    assert statistics["ari_alpha"] == pytest.approx(
        adjusted_rand_score(first.fit.labels, last.fit.labels)
    )
    shift = ((first.fit.centers - last.fit.centers[::-1]) ** 2).sum()
    assert statistics["center_shift_alpha"] == pytest.approx(shift)


def test_the_scales_are_the_same_at_every_point():
    x, _ = planted_clusters(300, 3, 3)
    first, *others = tclust.monitor(x, {"k": [1, 3], "alpha": [0, 0.2]}).points
    for point in others:
        np.testing.assert_array_equal(point.fit.scales, first.fit.scales)


def test_a_large_grid_spares_searches_and_still_follows_a_change_of_solution(monkeypatch):
    x, _ = planted_clusters(5000, 3, 3, shares=[0.5, 0.38, 0.12])
    efforts, fit = [], Tclust.fit

    def counted(self, prepared, settings, attempt):
        efforts.append(attempt.effort)
        return fit(self, prepared, settings, attempt)

    monkeypatch.setattr(Tclust, "fit", counted)
    found = tclust.monitor(x, {"alpha": np.arange(24) / 80}, k=2, scale="none")
    assert np.count_nonzero(efforts) < 18
    for point in found.points:
        assert point.fit.objective >= tclust(x, **point.params).objective - 1e-3 * len(x)


def test_units_hold_each_point_once_and_are_cut_where_k_changes():
    grid = {"alpha": np.arange(20) / 100, "k": [2, 3, 4]}
    planned = plan(Tclust(), {}, grid)
    assert sorted(index for unit in planned.units for index in unit) == list(range(60))
    assert [{planned.settings[at].k for at in unit} for unit in planned.units] == [{2}, {3}, {4}]
    found = tclust.monitor(planted_clusters(100, 2, 2)[0], grid)
    assert [point.params["k"] for point in found.points] == [2, 3, 4] * 20


def test_each_k_of_a_large_grid_finds_the_cluster_that_spans_the_noise():
    x, truth = planted_clusters(6000, 5, 3, seed=2, stretch=2)
    found = tclust.monitor(x, {"k": [3, 4, 5], "alpha": np.arange(8) / 100}, scale="none")
    for point in found.points[8:12]:
        kept = point.fit.labels >= 0
        assert adjusted_rand_score(truth[kept], point.fit.labels[kept]) > 0.97


def test_each_point_is_handed_over_as_it_is_fitted():
    x, handed = planted_clusters(100, 2, 2)[0], []
    planned = plan(Tclust(), {"alpha": 0.1}, {"k": [1, 2, 60]})
    Study(planned, Table(x, ("x", "y"), np.ones(100, bool))).run(lambda made: handed.append(made()))
    assert [point.fit.cluster_count for point in handed[:2]] == [1, 2]
    assert handed[1].fit.statistics["silhouette"] > 0.5
    assert "kept rows" in handed[2].error


@pytest.mark.parametrize(
    ("axis", "words"),
    [
        ([None, 0.1, 0.2], "lists None"),
        (None, "must be a list"),
        ({"start": 0, "stop": 0.2}, "start, stop and step"),
        ({"start": 0, "stop": np.inf, "step": 0.1}, "start, stop and step"),
        ({"start": 0, "stop": 0.2, "step": "a"}, "start, stop and step"),
    ],
)
def test_an_axis_that_is_no_list_of_values_is_refused(axis, words):
    with pytest.raises(InvalidInput, match=words):
        skmeans.monitor(planted_clusters(100, 2, 2)[0], {"alpha": axis}, k=2)
