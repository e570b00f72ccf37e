"""A row's id names the record that it came from."""

import csv
import io
from decimal import Decimal

import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

from tests.server import ok
from tests.service.test_files import read, workbook, written

AMOUNTS = [at * 37 % 60 + 0.5 for at in range(60)]


def screened(server, content):
    dataset = ok(server.http.post("/v1/datasets", content=content))
    job = server.run("screen", dataset_id=dataset["id"])
    return dataset, job, [row["id"] for row in server.rows(job)]


@pytest.mark.parametrize("write", [pyarrow.parquet.write_table, pyarrow.feather.write_feather])
@pytest.mark.parametrize(
    ("kind", "first", "as_given"),
    [
        (pa.decimal128(38, 0), 9 * 10**18, int),
        (pa.decimal128(38, 0), 10**19, int),
        (pa.decimal128(38, 0), 10**37, str),
        (pa.decimal128(38, 9), 10**17, int),
        (pa.decimal128(38, 9), 10**25, str),
        (pa.decimal256(60, 0), 10**55, str),
        (pa.decimal64(18, 0), 10**17, int),
    ],
)
def test_decimal_ids_stay_exact(write, kind, first, as_given):
    ids = [first + at for at in range(60)]
    columns = {
        "txn_id": pa.array(map(Decimal, ids), kind),
        "amount": pa.array(map(Decimal, AMOUNTS), pa.decimal128(10, 2)),
    }
    table = read(written(write, columns)).table.to_pydict()
    assert (table[""], table["amount"]) == (list(map(as_given, ids)), AMOUNTS)


def test_decimal_ids_take_one_type_from_all_of_a_long_file():
    ids = [*range(70_000), 10**30]
    columns = {"id": pa.array(ids, pa.decimal128(38, 0)), "a": [0.5] * len(ids)}
    file = read(written(pyarrow.parquet.write_table, columns))
    assert file.table[""].to_pylist() == list(map(str, ids))


@pytest.mark.parametrize("odd", ["repeated", "missing"])
@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("txn_id", [f"t{at}" for at in range(60)]),
        ("txn_id", [at * 7 % 61 for at in range(60)]),
        ("invoice_no", [at * 7 % 61 for at in range(60)]),
        ("card", [4 * 10**15 + at * 7 % 61 for at in range(60)]),
        ("n", list(range(60))),
        ("name", [f"t{at}" for at in range(60)]),
    ],
)
def test_one_odd_id_leaves_the_others_as_they_are(server, name, ids, odd):
    ids = [*ids[:30], ids[29] if odd == "repeated" else None, *ids[30:59]]
    csv.writer(text := io.StringIO()).writerows([(name, "amount"), *zip(ids, AMOUNTS, strict=True)])
    dataset, job, found = screened(server, text.getvalue())
    assert (found, dataset["reading"]["row_ids_from"]) == (ids, name)
    assert job["request"]["features"] == ["amount"]
    assert server.http.get(job["links"]["report"]).is_success


def test_an_id_that_many_rows_share_names_none_of_them():
    file = read("shop_id,a\n" + "".join(f"{at % 20},0.5\n" for at in range(60)))
    assert (file.reading.row_ids_from, file.reading.id_columns) == (None, ["shop_id"])


def _with_gaps(empty):
    rows = [[amount, 3 * amount % 7, at % 4] for at, amount in enumerate(AMOUNTS)]
    return [["a", "b", "c"], empty, *rows[:10], empty, empty, *rows[10:]]


def _as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        _as_csv(_with_gaps(["", "", ""])),
        _as_csv(_with_gaps([" ", '""', " "])),
        _as_csv(_with_gaps(["", ""])),
        _as_csv(_with_gaps(["", "", ""])).replace("\n", "\n\n"),
        workbook(_with_gaps([])),
    ],
    ids=["empty", "blank", "short", "double-spaced", "xlsx"],
)
def test_empty_records_are_counted_and_keep_their_places(server, content):
    places = [*range(1, 11), *range(13, 63)]
    dataset, job, found = screened(server, content)
    assert (dataset["rows"], dataset["reading"]["skipped_rows"], found) == (60, 3, places)
    model = ok(server.http.post("/v1/models", json={"name": "gaps", "job_id": job["id"]}))
    scored = ok(server.http.post(f"/v1/models/{model['id']}/score", content=content))["items"]
    assert [(item["row"], item["id"]) for item in scored] == list(enumerate(places))


def test_empty_records_leave_a_files_own_ids_alone():
    file = read("id,a\nx,1\n,\ny,2\n,\nTotal,3\n")
    assert (file.table[""].to_pylist(), file.reading.skipped_rows) == (["x", "y"], 3)
