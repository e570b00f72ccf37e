"""How the library reads a caller's data, and what it refuses."""

import collections
import datetime
import inspect
import io
import pickle
import pydoc
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import trimwatch
from trimwatch import UNUSED, InvalidInput, screen, snipem, tclust, tclustreg, tkmeans
from trimwatch.algorithms.library import progress

X = np.random.default_rng(0).normal(size=(150, 3)) + 8 * (np.arange(150) % 2)[:, None]
X[7, 2] = 40
COLUMNS = dict(zip("abc", X.T, strict=True))
FRAME = pd.DataFrame(COLUMNS, index=[f"r{at}" for at in range(150)])
KINDS = [pd.DataFrame, pl.DataFrame, pa.table]


@pytest.fixture(scope="module")
def fit():
    return tclust(FRAME, k=2)


def codes(found):
    return [notice.code for notice in found.warnings]


@pytest.mark.parametrize("kind", KINDS)
def test_a_frame_keeps_its_names_and_its_kind_and_ids_and_times_are_no_features(kind, fit):
    when = np.datetime64("2024-01-01", "ns") + np.arange(150) * np.timedelta64(1, "h")
    when[3] = "NaT"
    others = {"txn_id": np.arange(150) * 7, "at": when, "took": when - when[0], "memo": ["x"] * 150}
    frame = kind(COLUMNS | others)
    found = tclust(frame, k=2)
    assert found.features == ("a", "b", "c")
    assert codes(found) == ["id_columns", "text_columns", "timestamp_columns"]
    np.testing.assert_array_equal(found.labels, fit.labels)
    rows = tclust.rows(found, frame).to_frame()
    assert type(rows) is type(frame)
    np.testing.assert_array_equal(rows["id"], others["txn_id"])
    np.testing.assert_array_equal(rows["label"], fit.labels)
    assert type(tclust.monitor(frame, {"k": [1, 2]}).to_frame()) is type(frame)
    assert type(tclust.model(found, frame).score(frame).to_frame()) is type(frame)
    with pytest.raises(InvalidInput, match="dates or times"):
        tclust(frame, k=2, features=["a", "at"])


@pytest.mark.parametrize(
    "data",
    [
        X,
        X.tolist(),
        COLUMNS,
        FRAME.to_dict("records"),
        FRAME.to_records(index=False),
        FRAME.astype(object),
        FRAME.convert_dtypes(),
        FRAME.convert_dtypes(dtype_backend="pyarrow"),
        FRAME.set_index([np.arange(150) // 10, np.arange(150) % 10]),
        FRAME.assign(shop=pd.Categorical(np.arange(150) % 3), tags=[[1]] * 150),
        pd.DataFrame(X),
        pl.LazyFrame(COLUMNS),
        pl.DataFrame(COLUMNS).with_columns(shop=pl.lit("a").cast(pl.Categorical), tags=[1, 2]),
        pa.record_batch(COLUMNS),
        pa.Table.from_pandas(FRAME.set_axis(pd.Index(np.arange(150) * 7, name="when"))),
        FRAME.assign(when=np.arange(150) * 7).set_index("when", drop=False),
        COLUMNS | {"took": [*range(149), np.timedelta64(999, "ns")]},
    ],
)
def test_every_form_of_a_table_gives_the_same_fit(data, fit):
    found = tclust(data, k=2)
    np.testing.assert_array_equal(found.centers, fit.centers)
    np.testing.assert_array_equal(tclust.rows(found, data).to_frame()["label"], fit.labels)


def test_masked_and_null_cells_are_missing():
    gaps = np.zeros(X.shape, bool)
    gaps[5, 1] = True
    nullable = FRAME.convert_dtypes().mask(gaps)
    for data in np.ma.array(X, mask=gaps), nullable, nullable.to_numpy(), pl.from_pandas(nullable):
        assert np.flatnonzero(tclust(data, k=2).labels == UNUSED).tolist() == [5]
    rows = tclust.rows(tclust(nullable, k=2), nullable).to_frame()
    assert rows.loc["r5", "status"] == "missing_cells"
    assert "r7" in rows[rows.trimmed].index


@pytest.mark.parametrize("series", [FRAME.c, pd.Series(X[:, 2]), pl.Series("c", X[:, 2])])
def test_a_series_is_one_column(series):
    assert tclust.rows(tclust(series, k=2), series).score.argmax() == 7


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"y": X[:, 0]}, "None of the columns 'y'"),
        ({"y": X[:50, 0], "x": X[:, 1]}, "one value for each row"),
        ({"y": X[:, 0], "x": X}, "one value for each row"),
        ({"y": FRAME.a, "x": FRAME.b[::-1]}, "different indexes"),
        (FRAME.set_axis(["y", "x", "x"], axis=1), "named 'x'"),
        (FRAME.set_axis(["y", 1, "1"], axis=1), "named '1'"),
        (pa.table(list(X.T), ["y", "x", "x"]), "named 'x'"),
        (FRAME[:0], "no rows"),
        (X.astype("datetime64[s]"), "only numbers"),
        (X * 1j, "only numbers"),
        ([[1, np.datetime64(1, "ns")]] * 9, "only numbers"),
        ("payments.csv", "only numbers"),
    ],
)
def test_data_that_makes_no_table_is_refused(data, words):
    with pytest.raises(InvalidInput, match=words):
        tclustreg(data, response="y", k=1)


@pytest.mark.parametrize("ask", ["rows", "cells", "summary", "report", "model"])
def test_data_other_than_the_fitted_is_refused(ask, fit):
    edited = FRAME.copy()
    edited.iloc[140, 1] += 1e-9
    for data in FRAME.sample(frac=1, random_state=0), edited, -FRAME, FRAME[:-1]:
        with pytest.raises(InvalidInput, match="not the data that was fitted"):
            getattr(tclust, ask)(fit, data)
    with pytest.raises(InvalidInput, match="a fit of tclust, not of tkmeans"):
        getattr(tkmeans, ask)(fit, FRAME)


def test_columns_are_matched_by_name_and_a_matrix_by_its_width(fit):
    for data in FRAME[["c", "a", "b"]].assign(more=1), X:
        np.testing.assert_array_equal(tclust.rows(fit, data).label, fit.labels)
    unnamed = tclust(X, k=2)
    for judge in lambda rows: tclust.assign(unnamed, rows), tclust.model(unnamed, X).score:
        for data in np.c_[X, X[:, 0]], X[:, :2], X[0]:
            with pytest.raises(InvalidInput, match="columns without names"):
                judge(data)
    with pytest.raises(InvalidInput, match="lacks the column 'b'"):
        tclust.assign(fit, FRAME[["a", "c"]])


def test_a_saved_model_knows_the_width_of_its_matrix(tmp_path):
    wider = np.c_[X, np.ones(150)]
    tclust.model(tclust(wider, k=2), wider).save(tmp_path / "model")
    assert trimwatch.load(tmp_path / "model").score(wider).score.argmax() == 7
    named = FRAME.set_axis(["x1", "x2", "x3"], axis=1)
    with pytest.raises(InvalidInput, match="columns without names"):
        tclust.model(tclust(named, k=2), named).score(wider)


def test_an_index_names_the_rows():
    months = FRAME.set_axis(pd.period_range("2020-01", periods=150, freq="M"))
    for data, name in (months, "2020-08"), (FRAME.c.rename(None), "r7"):
        assert tclust.summary(tclust(data, k=2), data).top_rows[0].id == name


def test_features_and_ids_can_be_named():
    frame = FRAME.assign(ticket=np.arange(150) * 3)
    found = tclust(frame, k=2, features=["c", "a"], id_column="ticket")
    assert found.features == ("c", "a")
    assert tclust.summary(found, frame).top_rows[0].id == 21


@pytest.mark.parametrize(
    "shops", [[7, 8, None], ["7", "8", np.nan], np.array([7, 8, np.nan]), [7.0, "8", None]]
)
def test_a_missing_segment_is_no_segment(shops):
    found = screen(COLUMNS | {"shop": [7, 8] * 75}, segment_by="shop")
    new = screen.assign(found, {name: COLUMNS[name][:3] for name in "abc"} | {"shop": shops})
    assert new.to_frame().status.tolist() == ["ok", "ok", "missing_segment"]


def test_reasons_name_the_column_that_is_off():
    values = np.random.default_rng(0).normal(size=(300, 3))
    values[7, 2], values[8] = 30, np.nan
    fit = screen(values)
    assert screen.reasons(fit, values, [7]).column[0, 0] == 2
    for rows in [8], [300], [7.5], np.arange(300) == 7:
        with pytest.raises(InvalidInput, match="`rows`"):
            screen.reasons(fit, values, rows)


def test_a_cell_has_the_index_of_its_row():
    cells = snipem.cells(snipem(FRAME, alpha=0.003), FRAME).to_frame()
    assert cells.loc[["r7"], "column"].tolist() == ["c"]


def test_a_drawn_seed_is_kept_and_a_wrong_one_refused():
    first, second = (tclust(X, k=5, n_starts=1, seed=None) for _ in range(2))
    assert first.source.seed != second.source.seed
    assert tclust(X, k=5, n_starts=1, seed=first.source.seed).objective == first.objective
    for seed in -1, 1.5, "1":
        with pytest.raises(InvalidInput, match="`seed`"):
            tclust(X, k=2, seed=seed)


def test_a_bad_row_gets_a_status_and_the_others_a_score(fit):
    model = tclust.model(fit, FRAME)
    cells = [np.float32(0), pd.NA, "err", np.datetime64(1, "ns"), np.timedelta64(1, "ns"), pd.NaT]
    expected = ["ok", "missing_cells", "unreadable", "unreadable", "unreadable", "missing_cells"]
    rows = [{"a": 0, "b": 0, "c": cell} for cell in cells]
    assert model.score(rows).status == expected
    assert model.score(pd.DataFrame(rows[:3])).status == expected[:3]
    assert model.score({"a": 0, "b": 0, "c": 99}).flagged.tolist() == [True]
    with pytest.raises(InvalidInput, match="dates or times"):
        model.score(FRAME.assign(c=pd.Timestamp(0)))
    with pytest.raises(InvalidInput, match="`alert_rate`"):
        model.score(FRAME, alert_rate=5)


def test_a_row_of_a_frame_is_scored_as_it_comes(fit):
    model = tclust.model(fit, FRAME)
    row = FRAME[list(fit.features)].iloc[7]
    for given in row[::-1], list(FRAME.itertuples())[7]:
        assert model.score(given).score.tolist() == [model.score(FRAME).score[7]]


def test_column_numbers_and_streams_are_taken_and_a_lone_grid_value_is_refused():
    assert tclust(X, k=2, features=[0, 2]).features == ("x0", "x2")
    assert tclust(pa.table(FRAME).to_reader(), k=2).features == tclust(FRAME, k=2).features
    with pytest.raises(InvalidInput, match="list of values"):
        tclust.monitor(X, {"k": 2})


def test_results_print_briefly_and_a_fit_can_be_copied(fit):
    model, report = tclust.model(fit, FRAME), tclust.report(fit, FRAME)
    grid = tclust.monitor(FRAME, {"k": [1, 2]})
    for found in fit, tclust.rows(fit, FRAME), grid, model, model.score(FRAME), report:
        assert len(repr(found)) < 120
    assert "<script" not in report._repr_html_()
    assert tclust.summary(pickle.loads(pickle.dumps(fit)), FRAME) == tclust.summary(fit, FRAME)


@pytest.mark.parametrize("name", trimwatch.METHODS)
def test_help_shows_each_parameter(name):
    estimator = getattr(trimwatch, name)
    shown = pydoc.render_doc(estimator)
    for parameter, field in trimwatch.METHODS[name].settings.model_fields.items():
        assert parameter in inspect.signature(estimator).parameters
        assert f"{parameter}: " in shown
        assert field.description.split()[-1] in shown


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, trimwatch; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_on_a_terminal_only(monkeypatch, is_terminal):
    class Screen(io.StringIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", Screen())
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with progress.progress_bar("tclust", 4):
        for _ in range(3000 if is_terminal else 20):
            time.sleep(0 if "tclust" in sys.stderr.getvalue() else 0.01)
    assert ("tclust" in sys.stderr.getvalue()) == is_terminal


def screened(data, **params):
    return screen.model(screen(data, **params), data)


def test_rows_that_name_their_cells_are_matched_by_name():
    model, shuffled = screened(FRAME), FRAME[["c", "a", "b"]]
    expected = model.score(FRAME).to_frame()["score"].tolist()
    for rows in list(shuffled.itertuples()), [row for _, row in shuffled.iterrows()]:
        assert model.score(rows).to_frame()["score"].tolist() == expected


def test_a_series_is_a_row_or_a_column_by_its_names():
    numbered = pd.DataFrame(X)
    assert screened(numbered).score(numbered.iloc[1]).drift.scored_rows == 1
    one_column = screened(numbered, features=[0])
    assert one_column.score(numbered[0]).drift.scored_rows == len(X)
    for model, series in (one_column, pd.Series([0.0, 500])), (screened(numbered), numbered[1]):
        with pytest.raises(InvalidInput, match="lacks the column"):
            model.score(series)


def test_rows_go_by_position_where_names_are_stand_ins():
    fit, pair = tkmeans(X, k=2), collections.namedtuple("Row", "a b c")
    for rows in [pair(*row) for row in X], [pd.Series(row) for row in X]:
        np.testing.assert_array_equal(tkmeans.assign(fit, rows).label, fit.labels)
    model = screened(spaced := FRAME.rename(columns={"a": "unit price"}))
    assert model.score(list(spaced.itertuples(index=False))).flagged[7]
    noted = FRAME.assign(**{"a note": "x"})
    assert screened(FRAME).score(list(noted.itertuples())[7]).flagged.all()


@pytest.mark.parametrize(
    "index", [np.arange(150) / 2, pd.MultiIndex.from_product([["a", "b", "c"], range(50)])]
)
def test_an_index_with_no_name_is_no_feature(index):
    assert screen(FRAME.set_axis(index)).features == ("a", "b", "c")


@pytest.mark.parametrize(
    "column",
    [
        pd.Categorical(1e10 + np.arange(150) % 3),
        [datetime.time(6 * (at % 3)) for at in range(150)],
        [datetime.timedelta(minutes=at % 3) for at in range(150)],
        [b"%d" % (at % 3) for at in range(150)],
    ],
)
def test_a_category_is_the_same_in_a_frame_and_in_rows(column):
    model = screened(frame := FRAME.assign(kind=column))
    assert "kind" in model.features
    scores = (model.score(rows).to_frame()["score"] for rows in (frame, frame.to_dict("records")))
    np.testing.assert_array_equal(*scores)


@pytest.mark.parametrize("params", [{}, {"segment_by": "kind"}])
def test_data_with_renamed_categories_is_not_the_fitted_data(params):
    fit = screen(frame := FRAME.assign(kind=["p", "q", "r"] * 50), **params)
    with pytest.raises(InvalidInput, match="not the data that was fitted"):
        screen.rows(fit, frame.assign(kind=frame["kind"].str.upper()))


def test_reasons_are_those_of_the_matrix_as_it_was():
    fit = screen(matrix := X.copy())
    rows = screen.rows(fit, matrix)
    matrix *= 100
    assert rows.to_frame()["reasons"][7][0]["observed"] == 40


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: tkmeans.monitor(X, None), "A grid maps"),
        (lambda: tkmeans(X, features=slice(2)), "`features` names"),
        (lambda: screen(COLUMNS | {"note": ["\ud800"] * 150}), "not valid Unicode"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, words):
    with pytest.raises(InvalidInput, match=words):
        call()


def test_a_fits_own_labels_can_start_another_in_a_series():
    gapped = np.vstack([X, np.full(3, np.nan)])
    first = trimwatch.skmeans(gapped, k=2)
    again = trimwatch.skmeans(gapped, k=2, initial_labels=pd.Series(first.labels))
    assert first.labels[-1] == UNUSED
    np.testing.assert_array_equal(again.labels, first.labels)
