"""Tables that break common outlier tools."""

import numpy as np
import pytest

from tests.planted import two_clusters_and_ten_outliers
from trimwatch.algorithms import UNUSED, InvalidInput, screen, thread_limit
from trimwatch.algorithms.models.encoding import decode_fit, encode_fit

THE_TEN = set(range(300, 310))


@pytest.fixture(params=range(2))
def base(request):
    return two_clusters_and_ten_outliers(request.param)


def screened(table, **params):
    fit = screen(table, **params)
    rows = screen.rows(fit, table)
    assert np.isfinite(rows.score).all()
    return rows, {notice.code: notice.message for notice in fit.warnings}


def top(rows, count=10):
    return set(np.argsort(-rows.score)[:count].tolist())


def test_most_rows_are_copies_of_one(base):
    base[:200] = base[0]
    rows, warnings = screened(base)
    assert top(rows) == THE_TEN
    assert len(set(rows.score[:200])) == 1
    assert "64.2%" in warnings["duplicate_rows"]


def test_a_constant_column_is_named_and_changes_no_score(base):
    rows, warnings = screened(np.column_stack([base, np.full(310, 7)]))
    assert "'x3'" in warnings["constant_columns"]
    np.testing.assert_array_equal(rows.score, screened(base)[0].score)


def test_a_rare_flag_does_not_take_over(base):
    flag = np.random.default_rng(0).permutation(310) < 31
    assert top(screened(np.column_stack([base, flag]))[0]) == THE_TEN


def test_identical_rows_are_refused():
    with pytest.raises(InvalidInput, match="No column varies"):
        screen(np.ones((50, 3)))


def test_a_row_with_a_missing_cell_is_judged_by_the_others(base):
    base[5, 1] = base[200, 0] = np.nan
    base[300, np.abs(base[300] - 4).argmin()] = np.nan
    assert top(screened(base)[0]) == THE_TEN


def test_an_infinite_cell_is_refused_in_a_fit_and_set_aside_in_a_batch(base):
    fit, clean = screen(base), screened(base)[0]
    base[5, 1] = np.inf
    with pytest.raises(InvalidInput, match="Row 5, column 'x1'"):
        screen(base)
    rows = screen.assign(fit, base)
    assert rows.label[5] == UNUSED
    assert np.isnan(rows.p_value[5])
    np.testing.assert_array_equal(np.delete(rows.score, 5), np.delete(clean.score, 5))


@pytest.mark.parametrize("huge", [1e300, -1.7e308])
def test_a_huge_cell_ranks_first_and_hides_nothing(base, huge):
    base[5, 1] = huge
    rows, _ = screened(base)
    assert top(rows, 1) == {5}
    assert top(rows, 11) == THE_TEN | {5}


@pytest.mark.parametrize(("factors", "offset"), [(1, 1e9), (1e-9, 0), ([1e6, 1, 1e-6], 0)])
def test_units_do_not_matter(base, factors, offset):
    assert top(screened(base * factors + offset)[0]) == THE_TEN


def test_more_columns_than_rows():
    rows, warnings = screened(np.random.default_rng(0).normal(size=(20, 50)))
    assert "n = 20" in warnings["wide_table"]
    assert "p = 50" in warnings["wide_table"]
    assert rows.p_value.min() == 1 / 21


def test_repeating_a_row_does_not_hide_it_nor_does_storing_the_model(base):
    fit = screen(base)
    alone = screen.assign(fit, [[12, 12, 12]])
    batch = screen.assign(decode_fit(encode_fit(fit), labels=fit.labels), np.full((500, 3), 12))
    for field in "score", "p_value", "flagged":
        assert set(getattr(batch, field)) == set(getattr(alone, field))


def test_neither_row_order_nor_threads_matter(thread_tasks):
    random = np.random.default_rng(0)
    table, order = random.normal(size=(4000, 40)), random.permutation(4000)
    table[random.random(table.shape) < 0.001] = np.nan
    with thread_limit(1):
        plain, _ = screened(table, seed=4)
    with thread_limit(3):
        shuffled, _ = screened(table[order], seed=4)
    np.testing.assert_array_equal(plain.score[order], shuffled.score)
    np.testing.assert_array_equal(plain.label[order], shuffled.label)
    assert thread_tasks


@pytest.mark.parametrize("shape", [(1000, 5), (100, 25)])
def test_clean_data_gets_its_budget_of_flags_and_not_its_trimmed_rows(shape):
    rows, _ = screened(np.random.default_rng(0).normal(size=shape))
    assert rows.flagged.sum() == shape[0] // 100
    assert np.mean(rows.label == -1) == pytest.approx(0.25, abs=0.01)
