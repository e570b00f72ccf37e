"""Harmless habits of real tables must not bury a coffee of 400, which is row 0."""

import numpy as np
import pandas as pd
import pytest

from trimwatch.algorithms import screen
from trimwatch.algorithms.fitting.sentences import clauses

ROWS = 5000
seeds = pytest.mark.parametrize("seed", range(3))


def expenses(random, rows=ROWS, days=(0, 170)):
    kind = random.integers(4, size=rows)
    table = pd.DataFrame(
        {
            "kind": np.array(["coffee", "taxi", "hotel", "flight"])[kind],
            "amount": (np.array([5, 30, 200, 1500])[kind] * random.lognormal(0, 0.4, rows)).round(
                2
            ),
            "date": pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(*days, rows), "D"),
        }
    )
    table.loc[0, ["kind", "amount"]] = "coffee", 400.0
    return table


def verdicts(table):
    return screen.rows(screen(table), table).to_frame()


def blamed(rows):
    return [reasons[0]["column"] for reasons in rows.reasons[rows.flagged]]


def next_day(history, day):
    return screen.model(screen(history), history).score(day)


@seeds
def test_a_rate_that_changes_in_steps(seed):
    table = expenses(np.random.default_rng(seed))
    table["rate"] = np.array([0.3, 0.32, 0.35])[table["date"].dt.day_of_year // 60]
    rows = verdicts(table)
    assert rows.score.argmax() == 0
    assert "rate" not in blamed(rows)


@pytest.mark.parametrize("part", ["year", "quarter", "month", "day_of_year"])
def test_a_part_of_the_date_raises_no_alerts_in_a_new_year(part):
    random = np.random.default_rng(0)
    tables = expenses(random, days=(0, 365)), expenses(random, 500, (365, 366))
    history, day = (t.assign(**{f"fiscal_{part}": getattr(t["date"].dt, part)}) for t in tables)
    assert verdicts(history).score.argmax() == 0
    assert next_day(history, day).flagged.mean() < 0.03


def test_a_year_that_the_date_does_not_decide_is_a_number():
    table = expenses(random := np.random.default_rng(0))
    table["birth_year"] = random.integers(1950, 2005, ROWS)
    assert screen(table).details["roles"]["birth_year"] == "number"


def test_a_wild_date_does_not_make_new_weekdays_rare():
    random = np.random.default_rng(0)
    history = expenses(random, days=(0, 4))
    history.loc[1, "date"] = pd.Timestamp("1970-01-01")
    assert next_day(history, expenses(random, 500, (4, 5))).flagged.mean() < 0.03


@seeds
@pytest.mark.parametrize("share", [0.03, 0.1])
def test_refunds_are_judged_by_their_size(seed, share):
    table = expenses(random := np.random.default_rng(seed))
    table.loc[2:, "amount"] *= np.where(random.random(ROWS - 2) < share, -1, 1)
    table.loc[1, ["kind", "amount"]] = "coffee", -400.0
    rows = verdicts(table)
    assert set(rows.score.nlargest(2).index) == {0, 1}
    assert rows.reasons[1][0]["expected"] == pytest.approx(-5, abs=1)
    assert (table["amount"][rows.flagged] < 0).mean() < 0.3


def test_a_column_that_merely_reaches_past_zero_keeps_its_sign():
    table = expenses(random := np.random.default_rng(0))
    table["margin"] = random.lognormal(3, 0.8, ROWS) - 7
    table.loc[1, "margin"] = -60
    assert verdicts(table).reasons[1][0]["column"] == "margin"


@seeds
def test_a_count_that_is_mostly_zero_hides_nothing(seed):
    table = expenses(random := np.random.default_rng(seed))
    table["paid"] = (table["amount"] * random.uniform(0.5, 1, ROWS)).round(2)
    table["age"], table["prior"] = random.integers(18, 85, ROWS), random.poisson(0.4, ROWS)
    table.loc[1, "age"] = 200
    assert set(verdicts(table).score.nlargest(2).index) == {0, 1}


def test_equally_common_employees_do_not_drift():
    random = np.random.default_rng(0)

    def table(rows):
        return {"employee_id": random.integers(200, size=rows), "amount": random.normal(size=rows)}

    for _ in range(10):
        model = screen.model(screen(history := table(1000)), history)
        assert not any(model.score(table(500)).drift.moved_columns for _ in range(3))


def test_nearly_every_sentence_names_a_quantity_that_its_total_goes_with():
    def orders(random, rows, quantity=None):
        sku = random.integers(80, size=rows)
        price = (np.random.default_rng(99).lognormal(3, 1, 80).round() + 0.99)[sku]
        quantity = random.geometric(0.6, rows) if quantity is None else np.full(rows, quantity)
        discount = random.choice([0, 0.1, 0.2], rows, p=[0.85, 0.1, 0.05])
        total = (quantity * price * (1 - discount)).round(2)
        return {
            "sku_id": sku,
            "qty": quantity,
            "price": price,
            "discount": discount,
            "total": total,
        }

    said = []
    for random in map(np.random.default_rng, range(12)):
        scores = next_day(orders(random, ROWS), orders(random, 200, 500))
        said += [clauses(reasons).keys() for reasons in scores.reasons]
    assert np.mean([bool(columns & {"qty", "total"}) for columns in said]) > 0.975


def test_a_few_wrong_signs_are_outliers():
    table = expenses(np.random.default_rng(0))
    table.loc[1:40, "amount"] *= -1
    assert verdicts(table).flagged[1:41].all()


def test_an_adjustment_keeps_the_sign_that_its_total_depends_on():
    random = np.random.default_rng(0)
    a, b, adjustment = random.lognormal((5, 5, 4), 0.8, (ROWS, 3)).round(2).T
    adjustment *= np.where(random.random(ROWS) < 0.03, -1, 1)
    history = {"a": a, "b": b, "adjustment": adjustment, "net": a + b + adjustment}
    day = {"a": [100, 100], "b": [150, 150], "adjustment": [-150, -150], "net": [100, 400]}
    assert next_day(history, day).flagged.tolist() == [False, True]


@pytest.mark.parametrize("name", ["payment_period", "orders_per_day", "year"])
def test_a_lone_other_value_is_flagged_whatever_its_column_is_named(name):
    table = expenses(np.random.default_rng(0)).assign(**{name: 30})
    table.loc[1, name] = 900
    assert screen(table.sort_values("date")).details["roles"][name] == "number"
    assert verdicts(table).flagged[1]


def test_a_stale_price_among_many_steps_is_flagged():
    table = expenses(np.random.default_rng(0), days=(0, 720))
    table["fee"] = 10 + (table["date"] - table["date"].min()).dt.days // 30 / 2
    table.loc[stale := table.index[table["fee"] > 19][:5], "fee"] = 11.0
    assert verdicts(table).flagged[stale].all()


@pytest.mark.parametrize("shop", [7, 12, 999])
def test_equally_common_shops_drift_when_one_takes_every_row(shop):
    random = np.random.default_rng(0)
    history = {"shop_id": random.integers(50, size=ROWS), "amount": random.normal(size=ROWS)}
    day = {"shop_id": [shop] * 500, "amount": random.normal(size=500)}
    assert [moved.column for moved in next_day(history, day).drift.moved_columns] == ["shop_id"]
