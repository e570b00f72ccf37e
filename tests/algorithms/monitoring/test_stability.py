from itertools import combinations, permutations

import numpy as np
import pytest

from tests.planted import planted_clusters
from trimwatch.algorithms import METHODS, InvalidInput, tclust, thread_limit, tkmeans
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.methods.trimming.tclust import Tclust
from trimwatch.algorithms.methods.trimming.tkmeans import TrimmedKMeans
from trimwatch.algorithms.monitoring.agreement import (
    are_alike,
    best_jaccards,
    cross_tables,
    distances,
)
from trimwatch.algorithms.monitoring.stability import instability
from trimwatch.service.work.example import COLUMNS, example_rows


def noisy_partitions(count, rows=40):
    random = np.random.default_rng(0)
    base, changes = (
        random.choice(3, rows, p=[0.8, 0.15, 0.05]),
        random.integers(-1, 3, (count, rows)),
    )
    is_changed = random.random((count, rows)) < random.random((count, 1)) / 2
    return np.where(is_changed, changes, base).astype(np.int8)


def plain_hamming(first, second):
    kept = (first >= 0) & (second >= 0)
    first, second = first[kept], second[kept]
    return np.mean((first[:, None] == first) != (second[:, None] == second))


def plain_mismatch(first, second):
    kept = (first >= 0) & (second >= 0)
    return min(
        np.mean(np.array(names)[first[kept]] != second[kept]) for names in permutations(range(3))
    )


def test_the_distance_and_its_chance_level_on_a_worked_example():
    found = distances(cross_tables(np.array([0, 0, 0, 1, 1, 1]), np.int8([[0, 0, 1, 1, 2, 2]])))
    assert (found.hamming[0], found.chance[0]) == pytest.approx((10 / 36, 1 / 2))


def test_distances_agree_with_counting_rows_and_pairs():
    first, *others = partitions = noisy_partitions(60)
    tables = cross_tables(first, partitions[1:])
    found = distances(tables)
    np.testing.assert_allclose(found.hamming, [plain_hamming(first, other) for other in others])
    for epsilon in 0.051, 0.11, 0.21:
        expected = [plain_mismatch(first, other) <= epsilon for other in others]
        assert are_alike(tables, epsilon).tolist() == expected

    def jaccard(ours, theirs):
        return (ours & theirs).sum() / max((ours | theirs).sum(), 1)

    assert (first < 0).any()
    np.testing.assert_allclose(found.trimmed, [1 - jaccard(first < 0, o < 0) for o in others])
    expected = [max(jaccard(first == 1, other == at) for at in range(3)) for other in others]
    np.testing.assert_allclose(best_jaccards(tables)[:, 1], expected)


def test_instability_is_the_mean_over_pairs_with_a_jackknife_error():
    partitions = noisy_partitions(9)

    def mean(some):
        return np.mean([plain_hamming(*pair) for pair in combinations(some, 2)])

    found = instability(partitions, 0.11)
    without = [mean(np.delete(partitions, at, axis=0)) for at in range(9)]
    modal = max(np.mean([plain_mismatch(a, b) <= 0.11 for b in partitions]) for a in partitions)
    assert found["instability"] == pytest.approx(mean(partitions))
    assert found["instability_se"] == pytest.approx(np.sqrt(8 * np.var(without)))
    assert found["instab"] == pytest.approx(1 - modal)


@pytest.mark.parametrize(
    ("copies", "instab", "hamming"), [((300, 300, 300), 1 / 2, 2 / 9), ((400, 300, 300), 0, 0)]
)
def test_three_values_are_unstable_only_when_two_optima_tie(copies, instab, hamming):
    table = np.repeat([-1.0, 0, 1], copies)
    found = tkmeans(table, k=2, alpha=0, stability={"resamples": 300, "epsilon": 0}).statistics
    assert found["instab"] == pytest.approx(instab, abs=0.07)
    assert found["instability"] == pytest.approx(hamming, abs=0.01)


def test_the_risk_gap_is_that_of_the_second_best_merge():
    random = np.random.default_rng(0)
    group = np.repeat([0, 1, 2], 100)
    table = np.array([[0, 0], [20, 0], [9, 19]])[group] + random.normal(size=(300, 2))
    losses = []
    for alone in range(3):
        centers = np.array([table[group == alone].mean(axis=0), table[group != alone].mean(axis=0)])
        losses.append(((table[:, None] - centers) ** 2).sum(axis=2).min(axis=1))
    best, rival, _ = sorted(losses, key=np.mean)
    found = tkmeans(table, k=2, alpha=0, scale="none", stability={"resamples": 2}).statistics
    gap = rival - best
    assert found["risk_gap"] == pytest.approx(gap.mean() / best.mean())
    assert found["risk_gap_z"] == pytest.approx(np.sqrt(300) * gap.mean() / gap.std())


@pytest.mark.parametrize("k", [3, 4])
def test_the_kernel_of_trimmed_k_means_agrees_with_whole_fits(monkeypatch, k):
    table, _ = planted_clusters(400, 2, 3, seed=3, noise=0.05)
    request = {"k": k, "alpha": 0.1, "scale": "none", "stability": {"resamples": 40}}
    quick = tkmeans(table, **request)
    monkeypatch.setattr(TrimmedKMeans, "sample_fitter", lambda *_: None)
    whole = tkmeans(table, **request)
    assert quick.statistics["instability"] == pytest.approx(
        whole.statistics["instability"], abs=0.015
    )
    assert quick.statistics["trimmed_instability"] == pytest.approx(
        whole.statistics["trimmed_instability"], abs=0.05
    )
    np.testing.assert_allclose(quick.details["jaccard"], whole.details["jaccard"], atol=0.08)


@pytest.mark.parametrize("estimator", [tkmeans, tclust])
def test_neither_the_order_of_the_rows_nor_the_threads_change_it(estimator, thread_tasks):
    table = np.random.default_rng(0).uniform(size=(20_000, 8))
    with thread_limit(1):
        plain = estimator(table, k=3, stability={"resamples": 5})
    with thread_limit(2):
        shuffled = estimator(table[::-1], k=3, stability={"resamples": 5})
    assert plain.statistics == shuffled.statistics
    assert plain.statistics["instability"] > 0
    assert thread_tasks


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.assigns])
def test_every_method_that_assigns_rows_has_it(name):
    data = dict(zip(COLUMNS, np.array(example_rows()).T, strict=True))
    fit = Estimator(METHODS[name])(data, stability={"resamples": 2}, **METHODS[name].example)
    assert fit.statistics["resamples"] == 2
    assert 0 <= fit.statistics["instability"] < 0.5
    assert len(fit.details["jaccard"]) == fit.labels.max() + 1
    assert fit.details["jaccard"].max() > 0.5


def test_resamples_too_small_to_fit_are_counted_and_fail_nothing():
    table = np.random.default_rng(0).normal(size=(9, 3))
    fit = tclust(table, k=2, alpha=0, stability={"resamples": 5})
    assert "failed_resamples" in [warning.code for warning in fit.warnings]
    assert fit.statistics["min_jaccard"] is None


def test_a_wild_cell_and_a_missing_one_leave_it_finite():
    table, _ = planted_clusters(200, 2, 2, noise=0)
    table[0, 0], table[1, 1] = 1e300, np.nan
    for estimator in tkmeans, tclust:
        found = estimator(table, k=2, alpha=0.05, stability={"resamples": 5}).statistics
        assert found["instability"] == 0
        assert all(value is None or np.isfinite(value) for value in found.values())


def test_a_wrong_option_is_named():
    with pytest.raises(InvalidInput, match="`stability` takes: resamples"):
        tkmeans([1, 2, 3], k=1, stability={"samples": 5})


def test_short_searches_that_fail_do_not_pass_for_instability(monkeypatch):
    x, _ = planted_clusters(300, 2, 3)
    efforts, fit = [], Tclust.fit

    def failing_when_short(self, prepared, settings, attempt):
        efforts.append(attempt.effort)
        if 0 < attempt.effort < 1:
            settings = settings.model_copy(update={"k": 1})
        return fit(self, prepared, settings, attempt)

    monkeypatch.setattr(Tclust, "fit", failing_when_short)
    found = tclust(x, k=3, alpha=0.1, stability={"resamples": 15})
    assert any(0 < effort < 1 for effort in efforts)
    assert found.statistics["instability"] < 0.005


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.assigns])
def test_stability_only_adds_to_the_statistics(name):
    method, table = (
        Estimator(METHODS[name]),
        dict(zip(COLUMNS, np.array(example_rows()).T, strict=True)),
    )
    plain = method(table, **METHODS[name].example)
    resampled = method(table, **METHODS[name].example, stability={"resamples": 2})
    assert plain.statistics.keys() < resampled.statistics.keys()


def test_resamples_keep_the_width_that_given_centres_are_checked_against():
    centers = np.array([[0, 0, 1], [9, 0, 1], [0, 9, 1]])
    x = centers.repeat(40, axis=0) + np.random.default_rng(0).normal(size=(120, 3)) * [1, 1, 0]
    method = Estimator(METHODS["fuzzy_outliers"])
    statistics = method(x, centers=centers.tolist(), stability={"resamples": 3}).statistics
    assert statistics["resamples"] == 3
    assert statistics["reference_jaccard"] is not None
