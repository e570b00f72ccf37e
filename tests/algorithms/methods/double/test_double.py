"""Double k-means on planted blocks, and on the E. coli matrix."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.bad_cells import numeric, planted_blocks, removed
from tests.public import needs_public_data
from trimwatch.algorithms import InvalidInput, double_kmeans, snipped_double_kmeans, thread_limit

GROUPS = {"k_rows": 3, "k_columns": 2}


def spoiled(seed, rows=120):
    table, labels, column_labels = planted_blocks(seed, rows)
    random, count = np.random.default_rng(seed), rows // 20
    table[:count], labels[:count] = random.uniform(-30, 30, (count, 20)), -1
    table[:, 7], column_labels[7] = random.uniform(-30, 30, rows), -1
    return table, labels, column_labels


def assert_recovered(fit, labels, column_labels):
    for found, planted in (fit.labels, labels), (fit.column_labels, column_labels):
        assert adjusted_rand_score(found, planted) == 1
        np.testing.assert_array_equal(found < 0, planted < 0)


@pytest.mark.parametrize(("seed", "rows"), [(0, 120), (1, 120), (2, 120), (3, 20_000)])
def test_bad_rows_and_columns_are_trimmed(seed, rows):
    table, *planted = spoiled(seed, rows)
    fit = double_kmeans(table, **GROUPS, trim_rows=rows // 20, trim_columns=1)
    assert_recovered(fit, *planted)
    np.testing.assert_array_equal(double_kmeans.assign(fit, table).label, fit.labels)
    blocks = [table[fit.labels == r][:, fit.column_labels == c] for r in range(3) for c in range(2)]
    np.testing.assert_allclose(fit.centers.ravel(), [block.mean() for block in blocks])
    assert fit.objective == pytest.approx(sum(block.var() * block.size for block in blocks))
    assert fit.statistics["within_ss"] == pytest.approx(fit.objective)


@pytest.mark.parametrize("seed", range(3))
def test_bad_cells_are_snipped(seed):
    (table, *planted), random = planted_blocks(seed), np.random.default_rng(seed)
    bad = random.permutation(2400).reshape(120, 20) < 120
    table[bad] += random.choice([-1, 1], 120) * random.uniform(10, 30, 120)
    table[tuple(np.argwhere(bad)[0])] = 1e300
    fit = snipped_double_kmeans(table, **GROUPS, alpha=0.05)
    assert_recovered(fit, *planted)
    np.testing.assert_array_equal(removed(fit), bad)
    expected = fit.centers[fit.labels][:, fit.column_labels]
    assert fit.objective == pytest.approx(((table - expected)[~bad] ** 2).sum())
    cells = snipped_double_kmeans.cells(fit, table)
    np.testing.assert_allclose(cells.expected, expected[bad])
    assert np.abs(cells.z).min() > 5


@pytest.mark.parametrize(("rows", "columns"), [(1, 0), (0, 1)])
def test_a_wild_cell_costs_one_row_or_one_column(rows, columns):
    table, labels, column_labels = planted_blocks(0)
    table[5, 3] = 1e300
    (labels if rows else column_labels)[5 if rows else 3] = -1
    fit = double_kmeans(table, **GROUPS, trim_rows=rows, trim_columns=columns)
    assert_recovered(fit, labels, column_labels)


def test_gaps_neither_hide_a_bad_row_nor_condemn_a_good_one():
    table, *planted = spoiled(0)
    table[np.random.default_rng(1).random(table.shape) < 0.1] = np.nan
    table[[0, 50], 6:] = np.nan
    assert_recovered(double_kmeans(table, **GROUPS, trim_rows=6, trim_columns=1), *planted)


def test_transposing_rescaling_and_threads_change_nothing(thread_tasks):
    table = spoiled(0)[0]
    with thread_limit(1):
        fit = double_kmeans(table, **GROUPS, trim_rows=6, trim_columns=1)
    with thread_limit(3):
        assert double_kmeans(table, **fit.params).objective == fit.objective
    turned = double_kmeans(3 - 5 * table.T, k_rows=2, k_columns=3, trim_rows=1, trim_columns=6)
    assert turned.objective == pytest.approx(25 * fit.objective)
    assert_recovered(turned, fit.column_labels, fit.labels)
    assert thread_tasks


def test_with_nothing_removed_the_two_methods_agree():
    table = planted_blocks(0)[0]
    snipped = snipped_double_kmeans(table, **GROUPS, alpha=0)
    assert snipped.objective == pytest.approx(double_kmeans(table, **GROUPS).objective)


@pytest.mark.parametrize("method", [double_kmeans, snipped_double_kmeans])
@pytest.mark.parametrize("given", [{}, GROUPS])
def test_what_is_left_out_follows_the_outliers(method, given):
    table, labels, column_labels = spoiled(4)
    table[np.random.default_rng(4).random(table.shape) < 0.05] = np.nan
    fit = method(table, **given)
    assert fit.centers.shape == (3, 2)
    assert adjusted_rand_score(labels[6:], fit.labels[6:]) == 1
    if method is double_kmeans:
        assert_recovered(fit, labels, column_labels)
    clean = method(planted_blocks(4)[0], **given)
    assert clean.labels.min() == clean.column_labels.min() == 0
    assert clean.params.get("alpha", 0) < 0.002


def test_a_lone_far_row_is_no_group():
    table, labels, column_labels = planted_blocks(6)
    table[3], labels[3] = 50, -1
    assert_recovered(double_kmeans(table), labels, column_labels)


@pytest.mark.parametrize("share", [0.01, 0.15])
def test_the_snipping_follows_the_bad_cells(share):
    (table, *planted), random = planted_blocks(5), np.random.default_rng(5)
    bad = random.random(table.shape) < share
    table += bad * random.choice([-1, 1], bad.shape) * random.uniform(10, 30, bad.shape)
    fit = snipped_double_kmeans(table)
    assert_recovered(fit, *planted)
    assert removed(fit)[bad].all()
    assert fit.params["alpha"] < 1.25 * bad.mean()


def test_open_numbers_of_groups_are_chosen():
    assert double_kmeans(planted_blocks(0)[0]).centers.shape == (3, 2)


@pytest.mark.parametrize("method", [double_kmeans, snipped_double_kmeans])
@pytest.mark.parametrize(
    ("centers", "width"),
    [([[0, 8], [8, 0], [8, 8]], 1), (3 * np.eye(4), 4), ([[0], [3], [6]], 6), ([[0, 3, 6]], 3)],
)
def test_row_groups_that_pooled_columns_would_hide_are_counted(method, centers, width):
    blocks = np.kron(centers, np.ones((40, width)))
    fit = method(blocks + np.random.default_rng(0).normal(size=blocks.shape))
    assert fit.centers.shape == np.shape(centers)


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"k_columns": 21}, "k_columns = 21 needs at least 21 columns"),
        ({"trim_rows": 118}, "trim_rows = 118 needs at least 121 rows"),
    ],
)
def test_more_groups_than_lines_are_named(params, words):
    with pytest.raises(InvalidInput, match=words):
        double_kmeans(planted_blocks(0)[0], **GROUPS | params)


@needs_public_data
@pytest.mark.parametrize(("cells", "best"), [(40, 168.797), (200, 124.989), (400, 88.456)])
def test_snipping_e_coli_reaches_the_best_known_sums(cells, best):
    fit = snipped_double_kmeans(numeric("ecoli"), **GROUPS, alpha=cells / 4000)
    assert len(fit.snipped_cells) == cells
    assert fit.objective < best + 5e-4


@pytest.mark.parametrize("transposes", [False, True])
def test_each_of_twenty_groups_is_found(transposes):
    random = np.random.default_rng(0)
    many, few = np.arange(200) % 20, np.arange(40) % 5
    table = random.normal(0, 3, (20, 5))[many][:, few] + random.normal(size=(200, 40))
    if transposes:
        found = double_kmeans(table.T, k_rows=5, k_columns=20).column_labels
    else:
        found = double_kmeans(table, k_rows=20, k_columns=5).labels
    assert len(set(zip(found, many, strict=True))) == len(set(found)) == 20
