"""cluster on tables whose groups and outliers are known."""

import numpy as np
import pytest
from scipy.stats import multivariate_t
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

import trimwatch
from tests.planted import planted_clusters, two_clusters_and_ten_outliers
from trimwatch import InvalidInput, cluster, thread_limit

pytestmark = pytest.mark.filterwarnings("error")


def index(truth, fit):
    return adjusted_rand_score(truth[truth >= 0], fit.labels[truth >= 0])


def shifted(draw, apart=12):
    """Three clusters of 400 rows in three columns."""
    truth = np.arange(1200) % 3
    return draw((1200, 3)) + apart * np.eye(3)[truth], truth


def answers(random):
    truth = np.arange(900) % 3
    chances = np.where(np.arange(15) % 3 == truth[:, None], 0.9, 0.1)
    return (random.random(chances.shape) < chances).astype(float), truth


def idle_columns(random):
    table, truth = planted_clusters(600, 2, 3, noise=0, apart=8)
    return np.c_[table, random.normal(size=(600, 40))], truth


THIRDS = np.arange(900) % 3
KINDS = {
    "skewed": lambda r: shifted(lambda size: r.exponential(size=size)),
    "heavy-tailed": lambda r: shifted(lambda size: r.standard_t(4, size)),
    "flat": lambda r: shifted(r.random, 1.5),
    "lognormal": lambda r: (np.exp(shifted(r.standard_normal, 6)[0] / 2), np.arange(1200) % 3),
    "counts": lambda r: (r.poisson(1 + 14 * np.eye(3)[THIRDS]).astype(float), THIRDS),
    "0 or 1": answers,
    "idle columns": idle_columns,
    "moons": lambda _: make_moons(1000, noise=0.06, random_state=0),
    "rings": lambda _: make_circles(1500, noise=0.05, factor=0.4, random_state=0),
    "few rows": lambda _: planted_clusters(45, 2, 3, noise=0, apart=9),
    "forty": lambda _: planted_clusters(4000, 5, 40, noise=0.02),
    "wide": lambda _: planted_clusters(300, 150, 3, noise=0.02, apart=12),
    "a fifth noise": lambda _: planted_clusters(1500, 3, 3, noise=0.2),
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_finds_the_groups(kind):
    table, truth = KINDS[kind](np.random.default_rng(0))
    fit = cluster(table)
    assert len(fit.sizes) == truth.max() + 1
    assert index(truth, fit) > 0.93


@pytest.mark.parametrize("draw", ["normal", "uniform", "lognormal", "poisson"])
def test_one_group_stays_whole(draw):
    table = getattr(np.random.default_rng(0), draw)(size=(1000, 3))
    assert cluster(table).sizes.tolist() == [pytest.approx(1000, abs=15)]


def test_small_clean_tables_keep_their_rows():
    tables = np.random.default_rng(0).normal(size=(10, 40, 2))
    assert np.mean([cluster(table).labels < 0 for table in tables]) < 0.015


def test_small_tables_of_one_group_are_seldom_split():
    random = np.random.default_rng(0)
    tables = [*random.normal(size=(40, 30, 2)), *random.exponential(size=(10, 60, 3))]
    assert sum(len(cluster(table).sizes) > 1 for table in tables) <= 2


def test_many_groups_that_overlap_stay_apart():
    truth = np.arange(1200) % 8
    table = np.random.default_rng(0).normal(size=(1200, 8)) + 2.8 * np.eye(8)[truth]
    fit = cluster(table)
    assert len(fit.sizes) == 8
    assert index(truth, fit) > 0.65


def test_thin_rings_of_few_rows_stay_whole():
    table, truth = make_circles(400, noise=0.04, factor=0.45, random_state=0)
    assert index(truth, cluster(table)) > 0.95


def test_the_copies_of_a_row_are_no_cluster():
    table, truth = (part.repeat(50, axis=0) for part in planted_clusters(200, 6, 3))
    assert index(truth, cluster(table.round(1))) > 0.95


def test_one_wild_cell_changes_no_other_row():
    table, truth = planted_clusters(600, 3, 3, noise=0)
    table[0, 1], truth[0] = 1e300, -1
    fit = cluster(table)
    assert fit.labels[0] == -1
    assert index(truth, fit) > 0.97


def test_a_small_cluster_gives_way_first_to_a_given_k():
    table = np.random.default_rng(0).normal(size=(620, 2))
    table[300:600, 0] += 8
    table[600:, 1] += 10
    assert len(cluster(table).sizes) == 3
    assert cluster(table, k=2).sizes.min() > 290


def test_groups_that_overlap_stay_apart():
    table, truth = planted_clusters(600, 4, 2, noise=0, apart=3.3)
    assert index(truth, cluster(table)) > 0.75


def test_it_flags_the_outliers_and_few_other_rows():
    table, truth = planted_clusters(2000, 5, 4, noise=0.05, stretch=1.5)
    flagged = cluster.rows(cluster(table), table).flagged
    assert flagged[truth < 0].mean() > 0.95
    assert flagged[truth >= 0].mean() < 0.01


def test_a_small_cluster_of_a_large_table_is_found_on_any_number_of_threads():
    table, truth = planted_clusters(80_000, 6, 3, noise=0.01, apart=9, shares=[0.6, 0.398, 0.002])
    with thread_limit(1):
        fit = cluster(table)
    assert len(fit.sizes) == 3
    assert (fit.labels[truth == 2] == 2).mean() > 0.95
    with thread_limit(2):
        scores = cluster.rows(cluster(table), table).score
    np.testing.assert_array_equal(scores, cluster.rows(fit, table).score)


@pytest.mark.parametrize("columns", [5, 40])
def test_rows_with_missing_cells_are_used(columns):
    table, truth = planted_clusters(1200, columns, 4, noise=0.03, apart=10)
    table[np.random.default_rng(0).random(table.shape) < 0.1] = np.nan
    fit = cluster(table)
    assert index(truth, fit) > 0.95
    own = table[fit.labels == 0]
    np.testing.assert_allclose(fit.centers[0], np.nanmean(own, axis=0), atol=1e-9)


def test_a_score_is_the_log_odds_of_noise_on_the_cells_that_are_present():
    table = two_clusters_and_ten_outliers()
    fit = cluster(table)
    model, (centers, whitening, constants) = fit.model, (part[0] for part in fit.model.components)
    assert not model.view.bends.any()
    shapes = np.linalg.inv(whitening.swapaxes(1, 2) @ whitening)
    rows = np.array([[1, 2, 0.5], [7, np.nan, 9], [np.nan, 30, np.nan]])
    for row, score in zip(rows, cluster.assign(fit, rows).score, strict=True):
        at, cells = ~np.isnan(row), (row - model.view.scaling.offsets) / fit.scales
        density = sum(
            np.exp(constant - multivariate_t(center, shape, df=10).logpdf(center))
            * multivariate_t(center[at], shape[at][:, at], df=10).pdf(cells[at])
            for center, shape, constant in zip(centers, shapes, constants, strict=True)
        )
        assert score == pytest.approx(model.log_noise - model.log_sides[at].sum() - np.log(density))


@pytest.mark.parametrize("k", [1, 2, 4, 7, 12])
def test_a_given_k_is_obeyed(k):
    assert len(cluster(planted_clusters(800, 3, 4)[0], k=k).sizes) == k


def test_too_few_rows_for_k_are_refused():
    with pytest.raises(InvalidInput, match="k = 9 needs at least 27 usable rows"):
        cluster(planted_clusters(20, 3, 2)[0], k=9)


def test_each_other_reading_comes_at_its_threshold():
    table = make_moons(800, noise=0.06, random_state=0)[0]
    fit = cluster(table)
    readings, subgroups = fit.details["readings"], fit.details["subgroups"]
    found = cluster.monitor(table, {"merge_threshold": [r["merge_threshold"] for r in readings]})
    counts = {p.params["merge_threshold"]: len(p.fit.sizes) for p in found.points}
    assert counts == {r["merge_threshold"]: r["k"] for r in readings}
    assert len(counts) == 3
    own = cluster.rows(fit, table).extras["subgroup"][fit.labels >= 0]
    assert np.bincount(own).tolist() == [part["size"] for part in subgroups]
    assert [subgroups[at]["cluster"] for at in own] == fit.labels[fit.labels >= 0].tolist()


def test_a_grid_of_k_recommends_the_number_that_it_finds():
    found = cluster.monitor(planted_clusters(800, 3, 4)[0], {"k": [2, 3, 4, 5, 6]})
    assert found.points[found.recommended.index].params["k"] == 4


@pytest.mark.parametrize("columns", [4, 30])
def test_a_saved_model_names_the_bad_cell_in_the_callers_units(columns, tmp_path):
    table = np.exp(np.random.default_rng(0).normal(5, 0.4, (600, columns)))
    cluster.model(cluster(table), table).save(tmp_path / "model")
    rows = np.full((2, columns), 150.0)
    rows[1, 2] = 1e6
    usual, odd = trimwatch.load(tmp_path / "model").score(rows).to_dicts()
    assert (usual["flagged"], odd["flagged"]) == (False, True)
    assert odd["reasons"][0]["column"] == "x2"
    assert odd["reasons"][0]["expected"] == pytest.approx(150, rel=0.15)


def test_the_summary_says_what_sets_each_cluster_apart():
    random = np.random.default_rng(0)
    price = np.r_[random.normal(100, 5, 300), random.normal(200, 5, 100)]
    table = {"price": price, "age": random.normal(40, 9, 400)}
    text = repr(cluster.summary(cluster(table), table))
    assert "Cluster 1: higher price (200 against 99.8)." in text
