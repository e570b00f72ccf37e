"""Categories, entities, times and bursts, on tables whose truth is known."""

import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.raw_tables import card_payments
from trimwatch.algorithms import InvalidInput, screen
from trimwatch.algorithms.data.batch import batch_of_rows
from trimwatch.algorithms.data.roles import Roles
from trimwatch.algorithms.methods.screening.bursts import recent_counts
from trimwatch.algorithms.methods.screening.surprise import Rarity, tally
from trimwatch.algorithms.models.model import decode_model, encode_model


@pytest.fixture(scope="module")
def payments():
    table = card_payments(12_000, 300)
    at_home = table.index[table.groupby("customer_id").country.transform("nunique").eq(1)]
    abroad, large = at_home[table.country[at_home] == "DE"][:2]
    table.loc[abroad, "country"] = "NL"
    table.loc[large, ["amount", "amount_eur"]] *= 60
    return table, screen(table), abroad, large


@pytest.fixture(scope="module")
def model(payments):
    return decode_model(encode_model(screen.model(payments[1], payments[0])))


def test_planted_payments_are_flagged_and_foreign_currencies_are_not(payments):
    table, fit, abroad, large = payments
    rows = screen.rows(fit, table).to_frame()
    assert rows.flagged[[abroad, large]].all()
    assert rows.flagged[table.currency.isin(["JPY", "NGN"])].mean() < 0.03
    assert rows.flagged[table.retry == 1].mean() < 0.03
    others = (table.customer_id == table.customer_id[abroad]).sum() - 1
    [reason] = rows.reasons[abroad]
    assert reason["text"] == f"country is NL; this customer's {others} other rows are all DE"
    assert (reason["observed_text"], reason["expected_text"]) == ("NL", "DE")
    assert {reason["column"] for reason in rows.reasons[large]} == {"amount", "amount_eur"}


def test_the_summary_suggests_bursts(payments):
    assert "`bursts_by`" in screen.summary(payments[1], payments[0]).finding


def test_new_rows_and_unseen_entities_keep_the_alert_rate(model):
    new = card_payments(12_000, 300, seed=1, first_day=60)
    scores = model.score(new)
    assert 0.005 < scores.flagged.mean() < 0.015
    assert not scores.drift.moved_columns
    for unseen in {"customer_id": new.customer_id + 10**6}, {"merchant": new.merchant + "?"}:
        assert model.score(new.assign(**unseen)).flagged.mean() < 0.03


def test_the_cells_named_at_their_expected_values_make_a_row_ordinary(model):
    new = card_payments(3000, 300, seed=2)
    random = np.random.default_rng(0)
    for at, name in enumerate(new):
        new.loc[10 * at : 10 * at + 9, name] = random.choice(new[name], 10)
    rows, scores = new.astype({"time": str}).to_dict("records"), model.score(new)
    mended = [
        row | {reason["column"]: reason["expected"] for reason in reasons}
        for row, reasons in zip(rows, scores.reasons, strict=True)
        if reasons
    ]
    assert len(mended) > 50
    assert not model.score(mended).flagged.any()


def test_a_row_scores_the_same_alone_as_text_and_in_any_order(payments, model):
    table, fit, *_ = payments
    together = model.score(table[:200]).score
    for at, row in enumerate(table[:20].astype(str).to_dict("records")):
        assert model.score(row).score[0] == together[at]
    shuffled = table.sample(frac=1, random_state=0)
    scores = screen.rows(screen(shuffled), shuffled).score
    np.testing.assert_array_equal(scores, screen.rows(fit, table).score[shuffled.index])


def test_a_row_may_lack_its_categories_and_a_bad_time_harms_no_other(model):
    usual = {"amount": 30, "amount_eur": 30, "items": 2, "retry": 0}
    scores = model.score([usual, usual | {"items": 90}, usual | {"time": "soon"}])
    assert scores.status == ["partial", "partial", "unreadable"]
    assert scores.flagged.tolist() == [False, True, False]
    assert model.score(pd.DataFrame([usual])).score[0] == scores.score[0]


def test_drift_names_the_category_that_moved(model):
    new = card_payments(2000, 300, seed=3)
    new.loc[:999, "card"] = "prepaid"
    [moved] = model.score(new).drift.moved_columns
    assert (moved.column, moved.category) == ("card", "prepaid")
    assert (moved.observed_share, moved.expected_share) == pytest.approx((2 / 3, 1 / 3), abs=0.04)


def test_a_forgotten_entity_is_unseen_and_the_others_score_as_before(payments, model):
    table, at = payments[0], model.features.index("customer_id")
    estimates = screen.method.forget(model.model, at, ["100007"])
    less = replace(model, model=estimates, profile=model.profile.without(at, ["100007"]))
    held = [b"100007" in zlib.decompress(encode_model(one)[10:]) for one in (model, less)]
    assert held == [True, False]
    unseen = table.replace({"customer_id": {100_007: 5}})
    np.testing.assert_array_equal(less.score(table).score, model.score(unseen).score)


def test_one_number_can_be_forgotten_without_a_list(model):
    alone, in_a_list = (model.forget("customer_id", given) for given in (100_007, ["100007"]))
    assert encode_model(alone) == encode_model(in_a_list) != encode_model(model)


def test_a_unix_time_that_looks_like_a_date_is_the_same_time_alone():
    roles = Roles(["time"], kinds={"time": "time"})
    batch = batch_of_rows([[{"time": "1771012341123"}]], None, roles, screen.method.accepts)
    assert batch.table.values[0, 0] == 1_771_012_341.123


def test_a_burst_is_flagged_only_with_its_entitys_recent_rows(payments):
    table = payments[0]
    model = screen.model(screen(table, bursts_by=["customer_id"]), table)
    burst = table.loc[[int(np.argmin(model.score(table).score))] * 6]
    burst["time"] += pd.to_timedelta(np.arange(6), "s")
    scores = model.score(burst)
    assert scores.flagged[[0, 5]].tolist() == [False, True]
    assert "this customer has 5 other rows in the last 10 minutes" in scores.reasons[5][0]["text"]
    assert not model.score(burst[5:]).flagged[0]


def test_recent_counts_are_those_of_a_plain_count():
    random = np.random.default_rng(0)
    entities, clock = random.integers(5, size=300) * 1.0, random.integers(200, size=300) * 1.0
    entities[3] = clock[4] = np.nan
    ages, windows = clock[:, None] - clock, np.array([0.0, 10, 50])
    is_other = (entities[:, None] == entities) & ~np.eye(300, dtype=bool) & (ages >= 0)
    plain = np.transpose([(is_other & (ages <= window)).sum(axis=1) for window in windows])
    np.testing.assert_array_equal(recent_counts(entities, clock, windows), plain)


def test_surprises_are_those_of_plain_tail_shares():
    random = np.random.default_rng(0)
    codes = np.minimum(random.geometric(0.4, (400, 2)), 6).astype(np.int32)
    tallies = [tally(*pair, 2.0, codes, [7, 7]) for pair in [(0, -1), (1, -1), (0, 1)]]
    found, _ = Rarity(tallies, np.array([[0, 0, 0], [0, 0, 0], [1.0, 0, 0]])).surprises(codes, None)

    def tail(levels, level):
        counts = np.bincount(levels, minlength=7)
        return counts[counts <= counts[level]].sum()

    for (level, given), surprise in zip(codes, found[:, 0], strict=True):
        alone, within = (tail(codes[:, 0], level) + 1) / 401, codes[codes[:, 1] == given, 0]
        assert surprise == pytest.approx(
            -np.log((tail(within, level) + 2 * alone) / (len(within) + 2))
        )


def test_each_column_has_a_role_that_the_caller_can_override():
    random, rows = np.random.default_rng(0), 600
    table = {
        "order_id": np.arange(rows),
        "note": [f"note {at}" for at in range(rows)],
        "when": (np.datetime64("2026-01-01") + np.arange(rows) // 9).astype(str),
        "postal_code": random.integers(10_000, 10_300, rows),
        "Vendor No.": random.integers(40, size=rows),
        "trade": random.choice([5411, 5812, 5541, 4111, 7011, 3058], rows),
        "price": random.choice([1999, 2499, 3999, 4500, 7999], rows),
        "region": random.integers(5, size=rows),
        "fee": np.full(rows, 2),
    }
    roles = ["id", "text", "time", *["category"] * 3, "number", "number", "constant"]
    assert screen(table).details["roles"] == dict(zip(table, roles, strict=True))
    assert screen(table, categorical=["region"]).details["roles"]["region"] == "category"
    assert screen(table, categorical={"trade": False}).details["roles"]["trade"] == "number"
    assert screen(table, features=["price", "when"]).details["roles"]["trade"] == "unused"


def test_a_table_without_numbers():
    city = np.random.default_rng(0).integers(8, size=2000)
    table = {"city": np.array([*"abcdefgh"])[city], "state": np.array([*"XXYYZZWW"])[city]}
    table["state"][7] = "X" if city[7] > 1 else "W"
    assert screen.summary(screen(table), table).top_rows[0].row == 7


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"bursts_by": ["nobody"]}, "'nobody'"),
        ({"bursts_by": ["merchant"], "features": ["merchant", "amount"]}, "needs a timestamp"),
        ({"direction": {"country": "high"}}, "no numeric feature"),
        ({"direction": {"amount": "up"}}, "'high' or 'low'"),
    ],
)
def test_wrong_parameters_are_refused(payments, params, cause):
    with pytest.raises(InvalidInput, match=cause):
        screen(payments[0][:200], **params)
