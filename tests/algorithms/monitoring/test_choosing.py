import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.algorithms.monitoring.problems import planted_problem
from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from trimwatch.algorithms import mcd, tclust, tkmeans
from trimwatch.algorithms.fitting.results import Fit, Point
from trimwatch.algorithms.monitoring.choosing import decide
from trimwatch.algorithms.monitoring.rules import criterion, elbow
from trimwatch.algorithms.monitoring.solutions import stable_solutions


def point(index, clusters, statistics, objective=None, **params):
    labels = (np.arange(60) % clusters).astype(np.int16)
    fit = Fit(objective=objective, statistics=statistics, labels=labels, model=None)
    return Point(index=index, params=params, fit=fit)


def curve(values):
    return [point(at, at + 1, {"v": value}, value, k=at + 1) for at, value in enumerate(values)]


def test_a_criterion_is_decisive_only_with_a_clear_lead():
    clear, close = (criterion("v", "BIC")(curve([90, 50, third]), "k") for third in (70, 52))
    assert (clear.index, clear.is_decisive, [r.index for r in clear.runners_up]) == (
        1,
        True,
        [2, 0],
    )
    assert (close.index, close.is_decisive) == (1, False)
    assert "k = 3 is about as good" in close.reason


def test_an_elbow_is_the_last_sharp_bend_and_a_smooth_curve_has_none():
    rule = elbow("v", "loss")
    assert rule(curve([9000, 100, 40, 37, 35]), "k").index == 2
    assert rule(curve([100, 50, 33, 25, 20]), "k") is None


def test_a_grid_with_nothing_to_read_gets_the_simplest_point_and_says_so():
    found = decide(tkmeans.method, curve([100, 50, 33, 25, 20]))
    assert (found.index, found.is_decisive) == (0, False)


def test_stable_solutions_are_ranked_with_their_ranges():
    # k = 4 holds the partition of k = 3, and k = 3 regroups at the tightest bound.
    cells = {
        2: [(2, 80), (2, 70), (2, 75)],
        3: [(5, 60), (3, 10), (3, 30)],
        4: [(3, 25), (3, 20), (3, 22)],
    }
    points = [
        point(3 * (k - 2) + at, clusters, {"bic": bic}, k=k, restr_factor=4**at)
        for k, line in cells.items()
        for at, (clusters, bic) in enumerate(line)
    ]
    assert [
        tuple(vars(solution).values()) for solution in stable_solutions(points, "k", "restr_factor")
    ] == [
        (4, (4, 4), (4, 16), False),
        (7, (1, 16), (1, 16), True),
        (3, (1, 1), (1, 1), False),
        (1, (1, 16), (1, 16), False),
    ]


@pytest.mark.parametrize("estimator", [tclust, tkmeans])
@pytest.mark.parametrize("kind", ["round", "uneven", "long", "one cloud"])
def test_no_parameters_find_the_planted_clusters(estimator, kind):
    table, truth = planted_problem(500, kind)
    fit = estimator(table)
    assert fit.params["k"] == truth.max() + 1
    assert fit.params["alpha"] == pytest.approx(np.mean(truth < 0), abs=0.05)
    clean = (truth >= 0) & (fit.labels >= 0)
    assert adjusted_rand_score(truth[clean], fit.labels[clean]) > 0.98


def test_a_cluster_that_heavy_trimming_removes_is_found_all_the_same():
    table, _ = planted_clusters(1000, 6, 3, seed=1, shares=[0.55, 0.4, 0.05], noise=0.02)
    found = tclust.monitor(table, {})
    rival = found.points[found.recommended.runners_up[0].index]
    assert (found.points[found.recommended.index].params["k"], rival.params["k"]) == (3, 2)


@pytest.mark.parametrize("change", ["none", "binary column", "wild cell", "copies", "rounded"])
def test_ten_outliers_are_trimmed_and_make_no_cluster(change):
    table = two_clusters_and_ten_outliers()
    if change == "binary column":
        table = np.column_stack([table, np.arange(310) % 10 == 3])
    if change == "wild cell":
        table[0, 0] = 1e300
    if change == "copies":
        table[:200] = table[0]
    if change == "rounded":
        table = np.round(table / 2)
    fit = tclust(table)
    assert (fit.params["k"], fit.params["alpha"]) == (2, 0.05)
    assert (fit.labels[300:] == -1).all()


def test_mcd_trims_past_a_clump_that_would_mask_itself():
    table = np.random.default_rng(0).normal(size=(500, 5))
    table[:90, 0] += 10
    found = mcd.monitor(table, {"alpha": [0, 0.1, 0.2, 0.3, 0.4, 0.5]})
    assert found.points[found.recommended.index].params["alpha"] == 0.2


def test_a_grid_that_stops_short_is_not_decisive():
    noisy, _ = planted_clusters(600, 4, 2, noise=0.08)
    many, _ = planted_clusters(900, 3, 7, noise=0)
    for found in (
        tclust.monitor(noisy, {"alpha": [0, 0.05]}, k=2),
        tkmeans.monitor(many, {"k": [2, 3, 4]}),
    ):
        assert not found.recommended.is_decisive
        assert found.recommended.index == len(found.points) - 1
