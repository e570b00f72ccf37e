"""What screen finds and says on tables whose truth is known."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from tests.algorithms.methods.screening.tables import segmented_orders, with_ring
from tests.planted import planted_clusters
from trimwatch.algorithms import InvalidInput, screen
from trimwatch.algorithms.data.table import table_to_assign
from trimwatch.algorithms.models.encoding import encode_fit


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def orders():
    data, wrong = segmented_orders(2000)
    return data, wrong, screen(data, segment_by="product")


def screened(table, **params):
    return screen.rows(screen(table, **params), table)


def codes(fit):
    return {notice.code for notice in fit.warnings}


@pytest.mark.parametrize(
    ("params", "count"),
    [({}, 10), ({"alert_rate": 0.05}, 50), ({"top_n": 7}, 7), ({"top_n": 5000}, 1000)],
)
def test_the_budget_sets_the_flags_the_threshold_and_the_p_values(random, params, count):
    table = random.normal(size=(1000, 3))
    fit = screen(table, **params)
    for rows in screen.rows(fit, table), screen.assign(fit, table):
        assert rows.flagged.sum() == fit.statistics["flagged"] == count
        assert rows.score[rows.flagged].min() == fit.statistics["threshold"]
        np.testing.assert_array_equal(rows.flagged, rows.p_value <= count / 1001)


def test_two_budgets_are_refused(random):
    with pytest.raises(InvalidInput, match="not both"):
        screen(random.normal(size=(50, 2)), alert_rate=0.1, top_n=3)


def test_a_repeated_fraud_is_flagged_whole_but_a_common_row_is_not(random):
    table = np.vstack([random.normal(size=(970, 3)), np.full((30, 3), 9)])
    fit = screen(table)
    assert np.flatnonzero(screen.rows(fit, table).flagged).tolist() == list(range(970, 1000))
    assert "tied_scores" in codes(fit)
    assert not screened(random.integers(2, size=(1000, 2))).flagged.any()


@pytest.mark.parametrize("shape", [(3, 1), (4, 6), (12, 1), (40, 3)])
def test_a_tiny_table_flags_its_worst_row_and_says_that_it_is_small(random, shape):
    table = random.normal(size=shape)
    table[1] += 100
    fit = screen(table)
    assert np.flatnonzero(screen.rows(fit, table).flagged).tolist() == [1]
    assert "too_few_rows" in codes(fit)


def test_two_rows_are_refused():
    with pytest.raises(InvalidInput, match="at least 3 rows"):
        screen([[1.0], [2.0]])


def test_a_wide_table_is_searched_in_all_its_columns(random):
    table = random.normal(size=(300, 130))
    table[0, :10] += 8
    table[1, -10:] += 8
    assert np.flatnonzero(screened(table, top_n=2).flagged).tolist() == [0, 1]


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_new_rows_are_flagged_at_the_alert_rate(random, gaps):
    table = np.exp(planted_clusters(30_000, 6, 3)[0] / 5)
    table[random.random(table.shape) < gaps] = np.nan
    assert 0.007 < screen.assign(screen(table[:10_000]), table[10_000:]).flagged.mean() < 0.013


@pytest.mark.parametrize("is_correlated", [False, True])
def test_a_short_wide_table_keeps_the_alert_rate_on_its_own_rows_and_on_new_ones(
    random, is_correlated
):
    mixing = random.normal(size=(60, 60)) if is_correlated else np.eye(60)
    rates = []
    for _ in range(5):
        old, new = np.split(random.normal(size=(2400, 60)) @ mixing, [400])
        fit = screen(old, alert_rate=0.05)
        assert screen.assign(fit, old).flagged.sum() == fit.statistics["flagged"] == 20
        rates.append(screen.assign(fit, new).flagged.mean())
    assert 0.035 < np.mean(rates) < 0.07


def test_a_row_scores_the_same_in_any_batch(random):
    table = np.exp(planted_clusters(3000, 7, 2)[0] / 3)
    table[random.random(table.shape) < 0.05] = np.nan
    fit = screen(table)
    together = screen.assign(fit, table).score
    for start in range(0, 3000, 61):
        for rows in slice(start, start + 1), slice(start, start + 45):
            np.testing.assert_array_equal(screen.assign(fit, table[rows]).score, together[rows])


def test_the_model_hardly_grows_with_the_rows(random):
    small, large = (len(encode_fit(screen(random.normal(size=(n, 5))))) for n in (20_000, 200_000))
    assert large < 1.7 * small


def test_the_cells_of_a_sparse_column_are_not_outliers(random):
    table = random.normal(size=(5000, 4))
    table[500:, 0] = np.nan
    assert screened(table, top_n=100).flagged[:500].sum() < 30


def test_only_amounts_are_logged_and_small_ones_are_not_made_outliers(random):
    data = {
        "age": random.normal(40, 8, 4000),
        "amount": random.lognormal(3, 1.2, 4000),
        "wait": random.gamma(0.4, size=4000),
        "fee": random.lognormal(3, 1.2, 4000) * (random.random(4000) < 0.7),
    }
    data["age"][:100] *= 50
    assert screen(data).details["logged_columns"] == ["amount", "wait", "fee"]
    assert np.median(data["wait"][screened(data["wait"]).flagged]) > 1


def test_a_ring_is_flagged_as_one_group():
    table, ring = with_ring(planted_clusters(2000, 6, 2, noise=0.005)[0], seed=0)
    rows = screened(table, alert_rate=0.06)
    assert roc_auc_score(ring, rows.score) > 0.99
    np.testing.assert_array_equal(rows.extras["group"].filled(-1) == 0, ring)
    assert rows.extras["group"].mask[~rows.flagged].all()


def test_a_broken_relation_is_found_and_explained_in_the_callers_units(random):
    table = random.normal(size=(3000, 5))
    table[:, 1:3] = table[:, :1] + 0.05 * table[:, 1:3]
    truth = table * 100 + 1000
    table = truth.copy()
    table[:10, 1] -= 120 * np.sign(table[:10, 1] - 1000)
    fit = screen(table)
    assert screen.rows(fit, table).flagged[:10].all()
    given = table_to_assign(table, fit.features, screen.method.accepts)
    reasons = screen.method.reasons(fit.model, given, np.arange(10))
    assert (reasons.column[:, 0] == 1).all()
    np.testing.assert_array_equal(reasons.observed[:, 0], table[:10, 1])
    np.testing.assert_allclose(reasons.expected[:, 0], truth[:10, 1], atol=20)


def test_wrong_prices_stand_out_within_their_products(orders):
    data, wrong, fit = orders
    assert average_precision_score(wrong, screen.rows(fit, data).score) > 0.8


def test_new_rows_of_known_and_unseen_segments_keep_the_alert_rate(orders):
    fit, (new, _) = orders[2], segmented_orders(2000, seed=1)
    assert 0.005 < screen.assign(fit, new).flagged.mean() < 0.015
    unseen = screen.assign(fit, new | {"product": np.char.add(new["product"], "?")})
    assert unseen.statuses["unseen_segment"].all()
    assert unseen.flagged.mean() < 0.02


def test_a_segment_of_one_row_borrows_from_the_rest(random):
    shops = np.append(random.integers(20, size=2000), [98, 99])
    amounts = np.append(shops[:2000] + random.normal(size=2000), [12, 200])
    rows = screened({"shop": shops, "amount": amounts}, segment_by="shop")
    assert rows.flagged[-2:].tolist() == [False, True]


def test_a_segment_is_judged_by_its_own_spread(random):
    is_calm = np.arange(2000) < 1000
    amounts = random.normal(size=2000) * np.where(is_calm, 1, 100)
    amounts[0] = 10
    rows = screened({"calm": is_calm, "amount": amounts}, segment_by="calm")
    assert rows.score.argmax() == 0
