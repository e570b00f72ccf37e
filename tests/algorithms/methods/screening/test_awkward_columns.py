"""Ordinary columns that mislead a plain screen. In each table, row 7 is the one that is wrong."""

import numpy as np
import pytest

from trimwatch.algorithms import screen

ROWS = 500


@pytest.fixture
def random():
    return np.random.default_rng(0)


def first(table, **params):
    """The top row, and its reasons."""
    rows = screen.rows(screen(table, **params), table).to_frame()
    return rows.score.argmax(), rows.reasons[rows.score.argmax()]


def test_a_code_for_missing_is_no_value(random):
    table = {"heat": random.normal(20, 2, ROWS), "wind": random.normal(12, 2, ROWS)}
    table["heat"][7], table["wind"][20:30] = 60, -999
    assert first(table)[0] == 7
    assert "-999 in 'wind'" in screen(table).warnings[-1].message


def test_a_total_that_is_not_the_sum_of_its_parts(random):
    net, shipping = random.lognormal((4, 2), 1, (ROWS, 2)).round(2).T
    table = {"net": net, "shipping": shipping, "total": net + shipping}
    table["total"][7] *= 1.2
    row, [reason] = first(table)
    table[reason["column"]][7] = reason["expected"]
    assert row == 7
    assert table["total"][7] == pytest.approx(net[7] + shipping[7], abs=0.01)


def test_negative_amounts_rank_as_positive_ones_do(random):
    count = random.lognormal(3, 1, ROWS).round() + 1
    amount = 5 * count * random.lognormal(0, 0.05, ROWS) * np.where(np.arange(ROWS) == 7, 4, 1)
    tables = [{"count": count, "amount": sign * amount} for sign in (1, -1)]
    np.testing.assert_array_equal(*(screen.rows(screen(table), table).score for table in tables))
    assert first(tables[1])[0] == 7


def test_rounding_noise_is_constant_but_a_real_change_is_flagged(random):
    table = {"amount": random.normal(100, 10, ROWS), "rate": np.full(ROWS, 0.3)}
    table["amount"][7], table["rate"][20:25] = 180, 0.1 + 0.2
    assert first(table)[0] == 7
    new = screen.model(screen(table), table).score({"amount": [100, 100], "rate": [0.1 + 0.2, 0.4]})
    assert new.flagged.tolist() == [False, True]
    assert new.reasons[1][0]["column"] == "rate"


def test_a_value_between_two_groups_is_the_one_blamed(random):
    size = random.choice([10, 50], ROWS) + random.normal(0, 0.5, ROWS)
    size[7] = 30
    row, reasons = first({"size": size, "amount": random.normal(100, 10, ROWS)})
    assert (row, reasons[0]["column"]) == (7, "size")


@pytest.mark.parametrize("start", [1, np.datetime64("2025-01-01")])
def test_a_column_is_judged_against_its_trend_tomorrow_too(random, start):
    days = np.arange(ROWS + 30)
    day, reading = start + days, 100 + days + random.normal(0, 1, len(days))
    reading[7] += 40
    table = {"day": day[:ROWS], "reading": reading[:ROWS]}
    assert first(table)[0] == 7
    reading[-1] -= 40
    new = screen.assign(screen(table), {"day": day[ROWS:], "reading": reading[ROWS:]})
    assert new.flagged[-1]
    assert new.flagged.sum() <= 3


def test_a_harmless_flag_takes_neither_the_alerts_nor_the_blame(random):
    table = {"amount": random.lognormal(3, 1, 20_000), "retry": random.random(20_000) < 0.04}
    fit = screen(table)
    assert screen.rows(fit, table).flagged[table["retry"]].sum() < 25
    new = screen.model(fit, table).score({"amount": [20_000, 20], "retry": [1, 1]})
    assert new.flagged.tolist() == [True, False]
    assert [reason["column"] for reason in new.reasons[0]] == ["amount"]


@pytest.mark.parametrize("is_named", [False, True])
def test_a_regular_segment_does_not_take_the_alerts(random, is_named):
    is_apart = random.random(10_000) < 0.08
    table = dict(zip("abc", random.normal(size=(3, 10_000)) + 6 * is_apart, strict=True))
    table |= {"kind": np.where(is_apart, "trade", "retail")} if is_named else {}
    assert screen.rows(screen(table), table).flagged[is_apart].sum() < 20


@pytest.mark.parametrize("draw", ["standard_normal", "exponential", "laplace"])
@pytest.mark.parametrize("apart", [2.5, 5])
def test_nor_does_one_that_is_near_or_not_gaussian(random, draw, apart):
    table, is_apart = random.normal(size=(4000, 5)), np.arange(4000) >= 3680
    table[is_apart] = getattr(random, draw)(size=(320, 5)) + apart
    table[:10, 0] = -7
    flagged = screen.rows(screen(table), table).flagged
    assert flagged[:10].all()
    assert flagged[is_apart].sum() < 16


def test_a_loose_ring_is_no_regular_segment(random):
    table = random.normal(size=(4000, 5))
    table[:300] = 0.35 * table[:300] + 3
    assert screen.rows(screen(table, top_n=300), table).flagged[:300].mean() > 0.9


def test_two_wild_cells_do_not_vouch_for_each_other(random):
    table = random.normal(size=(2000, 30))
    table[:, 21] = table[:, 20] + 0.3 * table[:, 21]
    table[7, [20, 21]] = 12
    row, reasons = first(table)
    assert row == 7
    assert {reason["column"] for reason in reasons} >= {"x20", "x21"}


def test_a_broken_relation_is_found_wherever_its_columns_are(random):
    table = random.normal(size=(2000, 100))
    table[:, 97] = table[:, 2] + 0.05 * table[:, 97]
    table[7, [2, 97]] = 1, -1
    row, reasons = first(table)
    assert row == 7
    assert reasons[0]["column"] in ("x2", "x97")


@pytest.mark.parametrize(("side", "row"), [("high", 7), ("low", 8)])
def test_direction_says_which_side_matters(random, side, row):
    table = {"level": random.normal(size=ROWS), "other": random.normal(size=ROWS)}
    table["level"][7:9], table["other"][7:9] = (9, -9), 0
    rows = screen.rows(screen(table, direction={"level": side}), table)
    assert rows.score.argmax() == row
    assert not rows.flagged[15 - row]


def test_an_expected_value_is_possible_and_shown_with_enough_digits(random):
    table = {"level": random.normal(101.21, 0.01, ROWS), "count": random.poisson(0.7, ROWS)}
    table["level"][7], table["count"][8] = 101.1, 40
    reasons = screen.reasons(screen(table), table, [7, 8])
    assert reasons.text[0, 0] == "level is 101.1, against about 101.21"
    assert reasons.expected[1, 0] in (0, 1)
