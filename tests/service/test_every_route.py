"""A file gets the same verdicts whether it is scored at once, stored first, or compared."""

import json
import secrets

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import trimwatch
from tests.server import ok, problem
from trimwatch.service.cli.main import app

RANDOM, ROWS = np.random.default_rng(0), 600
USUAL = pd.DataFrame(
    {
        "id": [f"a{at}" for at in range(ROWS)],
        "amount": RANDOM.normal(2000, 200, ROWS).round(2),
        "w": RANDOM.normal(12, 0.5, ROWS).round(3),
    }
)
TIMES = pd.Timestamp("2026-01-01") + pd.to_timedelta(
    24 * RANDOM.integers(90, size=ROWS) + RANDOM.normal(12, 1.5, ROWS).round(2), "h"
)


def as_json(table):
    return json.dumps({"data": table.to_dict("records")})


def upload(server, content, **options):
    return ok(server.http.post("/v1/datasets", content=content, params=options))["id"]


def model_of(server, content, **options):
    job = server.run("screen", dataset_id=upload(server, content, **options))
    body = {"name": f"m{secrets.token_hex(4)}", "job_id": job["id"]}
    return ok(server.http.post("/v1/models", json=body))["name"]


def at_once(server, model, content, **query):
    return ok(server.http.post(f"/v1/models/{model}/score", content=content, params=query))["items"]


def submit(server, model, content, **options):
    request = {"model": model, "dataset_id": upload(server, content, **options)}
    return server.http.post("/v1/jobs", json=request)


def in_bulk(server, model, content, **options):
    return server.rows(server.wait(ok(submit(server, model, content, **options))))


def compared(server, model, baseline, content, **query):
    query = {"baseline": baseline} | query
    return server.http.post(f"/v1/models/{model}/compare", content=content, params=query)


@pytest.fixture(scope="module")
def plain(server):
    return model_of(server, USUAL.to_csv(index=False))


def test_a_models_missing_code_spares_labels_and_ids(server, plain):
    zero = model_of(server, USUAL.to_csv(index=False), missing="0")
    day = USUAL.assign(id=range(ROWS), fraud=(np.arange(ROWS) % 20 == 0).astype(int))
    for content in day.to_csv(index=False), day.to_parquet(), as_json(day):
        found = ok(compared(server, plain, zero, content, label_column="fraud"))
        assert found["reviewed_rows"] == ROWS
        assert at_once(server, zero, content)[0]["id"] == 0


def test_a_comparison_reads_json_as_scoring_does(server, plain):
    content = json.dumps({"data": [[2000, 12], [-999, 12], ["many", 12]]})
    found = ok(compared(server, plain, plain, content, missing="-999"))
    assert (found["candidate"]["scored_rows"], found["candidate"]["alerts"]) == (2, 0)
    mistyped = compared(server, plain, plain, as_json(USUAL), label_column="fraud")
    assert "`label_column` names 'fraud'" in problem(mistyped, 422)
    renamed = as_json(USUAL.rename(columns={"w": "weight"}))
    assert "No row has the key 'w'" in problem(compared(server, plain, plain, renamed), 422)
    labelled = as_json(USUAL.assign(**{"fraud, confirmed": 1}))
    found = ok(compared(server, plain, plain, labelled, label_column="fraud, confirmed"))
    assert found["reviewed_rows"] == ROWS


def test_a_models_missing_word_may_make_text_of_a_typed_column(server):
    model = model_of(server, USUAL.to_csv(index=False), missing="pending")
    content = pd.DataFrame({"amount": ["2000", "pending"], "w": 12.0}).to_parquet()
    assert at_once(server, model, content) == in_bulk(server, model, content)


CARD = [f"{amount:.2f}" if at % 50 else "20.00 CR" for at, amount in enumerate(USUAL["amount"])]
BANK = [f"{amount:.2f} {'CR' if at % 2 else 'DR'}" for at, amount in enumerate(USUAL["amount"])]


@pytest.mark.parametrize(
    ("fitted", "amounts", "is_alike"),
    [
        (CARD, ["2000.00 CR", "2100.00 CR"], False),
        (CARD, ["2000.00 CR", "2100.00"], True),
        (CARD, ["2000.00", "2100.00"], True),
        (BANK, ["2000.00 CR", "2100.00"], False),
        (BANK, ["2000.00 CR", "2100.00 DR"], True),
    ],
    ids=range(5),
)
def test_stored_credits_have_the_models_sign_or_are_refused(server, fitted, amounts, is_alike):
    model = model_of(server, USUAL.assign(amount=fitted).to_csv(index=False))
    content = USUAL[:2].assign(amount=amounts).to_csv(index=False)
    if is_alike:
        assert in_bulk(server, model, content) == at_once(server, model, content)
    else:
        assert "opposite sign" in problem(submit(server, model, content), 422)


def test_a_stored_guess_at_the_decimal_mark_is_refused_if_the_model_knows_better(server):
    model = model_of(server, USUAL.to_csv(index=False, decimal=","))
    content = 'id,amount,w\nx,2000,"12,125"\ny,2100,12\n'
    assert "option `decimal`" in problem(submit(server, model, content), 422)
    assert in_bulk(server, model, content, decimal=",") == at_once(server, model, content)


@pytest.mark.parametrize("names", [["True", "False"], ["+49", "+33"], ["5%", "19%"]])
def test_a_category_that_was_stored_as_other_numbers_is_refused(server, names):
    table = USUAL.assign(kind=names * (ROWS // 2))
    model, content = model_of(server, table.to_parquet()), table[:2].to_csv(index=False)
    assert "`text=kind`" in problem(submit(server, model, content), 422)
    assert in_bulk(server, model, content, text="kind") == at_once(server, model, content)


def test_a_category_that_was_stored_as_the_same_numbers_is_scored(server):
    table = USUAL.assign(kind=["7", "8", "007", "12B", "<7", ">8"] * (ROWS // 6))
    model, content = model_of(server, table.to_parquet()), table[:2].to_csv(index=False)
    assert in_bulk(server, model, content) == at_once(server, model, content)


def test_the_order_of_dates_holds_for_json_and_frames(server, tmp_path):
    table = USUAL.assign(when=TIMES.strftime("%m/%d/%Y %H:%M"))
    model, day = (
        model_of(server, table.to_csv(index=False)),
        USUAL[:1].assign(when="01/02/2026 03:00"),
    )
    [expected] = at_once(server, model, day.to_csv(index=False))
    assert expected["status"] == "ok"
    assert at_once(server, model, as_json(day)) == [expected]
    (tmp_path / "model").write_bytes(server.http.get(f"/v1/models/{model}/file").content)
    assert trimwatch.load(tmp_path / "model").score(day).to_dicts() == [expected]
    stored = server.get(f"/v1/datasets/{upload(server, as_json(table), dates='mdy')}")
    assert stored["types"]["when"] == "timestamp"


def test_two_columns_may_prove_two_orders_of_dates(server):
    table = USUAL.assign(
        paid=TIMES.strftime("%m/%d/%Y %H:%M"), due=TIMES.strftime("%d/%m/%Y %H:%M")
    )
    content = table.to_csv(index=False)
    assert {row["status"] for row in at_once(server, model_of(server, content), content)} == {"ok"}


def test_ids_that_are_times_keep_their_spelling_in_bulk(server):
    times = pd.date_range("2026-03-01", periods=ROWS, freq="37min", tz="Europe/Athens")
    table = USUAL.assign(id=[time.isoformat() for time in times]).rename(columns={"id": "at"})
    model = model_of(server, content := table.to_csv(index=False))
    assert [row["id"] for row in in_bulk(server, model, content)] == table["at"].tolist()


def test_included_numbers_are_numbers_and_no_name_takes_the_place_of_a_reason(server, plain):
    content = "id,amount,w,balance,shop_no,reasons_0_column\nx,2000,12,-12.50,1.10,a\n"
    [row] = at_once(server, plain, content, include="balance,shop_no,reasons_0_column")
    assert (row["balance"], row["shop_no"], row["data_reasons_0_column"]) == (-12.5, "1.10", "a")
    content = "id,amount,w,status_2,share,level\nx,2000,12,a,5.5%,<0.5\n"
    [row] = at_once(server, plain, content, include="status_2,share,level")
    assert (row["status_2"], row["share"], row["level"]) == ("a", "5.5%", "<0.5")


def test_the_command_line_repeats_the_warnings_of_scoring(server, plain, tmp_path):
    (tmp_path / "model").write_bytes(server.http.get(f"/v1/models/{plain}/file").content)
    (day := tmp_path / "day.csv").write_text(f"Übersicht\n{USUAL[:9].to_csv(index=False)}", "utf-8")
    for where in [str(tmp_path / "model")], [plain, "--url", server.url]:
        done = CliRunner().invoke(app, ["score", where[0], str(day), *where[1:]])
        assert "Note: Skipped in the file: 1 row above the table." in done.stderr


def test_a_missing_value_cannot_be_forgotten(server):
    model = model_of(server, USUAL.assign(mcc=[5411, 5812] * (ROWS // 2)).to_csv(index=False))
    reply = server.http.post(f"/v1/models/{model}/forget", json={"column": "mcc", "values": ["NA"]})
    assert "holds nothing of 'NA'" in problem(reply, 422)


def test_a_header_in_another_case_and_codes_with_thousands_marks_change_nothing(server):
    table = USUAL.assign(mcc=[5411, 5812] * (ROWS // 2))
    model, day = model_of(server, table.to_csv(index=False)), table[:4]
    expected = at_once(server, model, day.to_csv(index=False))
    typed = day.assign(mcc=day["mcc"].map("{:,}".format)).rename(columns=str.upper)
    assert at_once(server, model, typed.to_csv(index=False)) == expected
    [row, *_] = at_once(server, model, typed.to_csv(index=False), include="ID,AMOUNT")
    assert row["amount"] == day["amount"][0]
    keyed = as_json(day.rename(columns={"mcc": "MCC"}))
    assert "'MCC' as 'mcc'" in problem(
        server.http.post(f"/v1/models/{model}/score", content=keyed), 422
    )
    shouted = day.rename(columns={"mcc": "MCC"}).to_csv(index=False)
    assert "'MCC' as 'mcc'" in problem(submit(server, model, shouted), 422)
