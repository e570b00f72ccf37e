"""A file as people save it gives the table of a clean one, or an error that says why not."""

import gzip
import io
import json

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet
import pytest

from tests.server import ok, problem
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import ServiceError
from trimwatch.service.tables.files.reader import read_file, unpacked
from trimwatch.service.tables.json_body import JsonRows, split_body

CLEAN = "größe,amount,count\n1.5,1234.5,3\n-2.25,20,\n0.125,1000000,5\n"
TABLE = {"größe": [1.5, -2.25, 0.125], "amount": [1234.5, 20, 1e6], "count": [3, None, 5]}
GERMAN = "größe;amount;count\n1,5;1.234,5;3\n-2,25;20;\n0,125;1.000.000;5\n"


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_file(unpacked(content, Config()), "", ReadOptions(**options), Config())


def written(write, table=TABLE):
    write(pa.table(table), sink := io.BytesIO())
    return sink.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(sink := io.BytesIO())
    return sink.getvalue()


ROWS = [list(TABLE), *zip(*TABLE.values(), strict=True)]
SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "german": GERMAN,
    "german windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "french": GERMAN.replace(".", "\u202f"),
    "excel hint": "sep=;\n" + GERMAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "gzipped": gzip.compress(CLEAN.encode()),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n\n") + ",,\n  \n",
    "title": "Sales, first quarter\nExported by finance\n\n" + CLEAN,
    "padded title": "Sales;;\nYear:;2026;\n;;\n" + GERMAN,
    "units": CLEAN.replace("count\n", "count\nkg,EUR,\n"),
    "no units": CLEAN.replace("count\n", "count\n-,-,\n"),
    "named titles": "Report:,Sales,2026\n" + CLEAN,
    "delimiter after data": CLEAN.replace("\n", ",\n").replace("count,", "count"),
    "blank before quotes": CLEAN.replace("1234.5", ' "1234.5"').replace("20", ' "20"'),
    "footer": CLEAN + "Total,1001254.5,8\n\nSource: the ledger\n",
    "quoted": '"größe","amount","count"\n"1.5","1,234.5","3"\n'
    '"-2.25","20",""\n"0.125","1,000,000","5"',
    "padded": " größe , amount ,count \n 1.5, 1234.5, 3\n-2.25, 20, NA\n0.125, 1e6, 5\n",
    "money": "größe;amount;count\n150%;$1,234.50;3\n(2.25);$20;?\n0.125;1000000 USD;+5\n",
    "spare columns": CLEAN.replace("\n", ",,\n"),
    "aligned": "größe  amount count\n  1.5  1234.5     3\n"
    "-2.25      20    NA\n0.125 1000000     5\n",
    "parquet": written(pyarrow.parquet.write_table),
    "arrow": written(pyarrow.feather.write_feather),
    "xlsx": workbook([["Read me"]], [["Sales"], [], *ROWS]),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_gives_the_same_table_however_it_was_saved(name):
    assert read(SAME[name]).table.to_pydict() == TABLE


def test_a_first_row_of_dashes_is_data_where_dashes_mean_missing():
    assert read("a,b\n-,-\n1,2\n3,-\n5,6\n").table["b"].to_pylist() == [None, 2, None, 6]


@pytest.mark.parametrize(
    ("name", "start", "step", "ids"),
    [("visit", 0, 1, [0, 1, 2]), (None, 10, -2, [10, 8, 6]), (None, 0, 1, None)],
)
def test_a_range_that_pandas_keeps_in_the_metadata_gives_the_row_ids(name, start, step, ids):
    index = {"kind": "range", "name": name, "start": start, "stop": start + 3 * step, "step": step}
    metadata = {"pandas": json.dumps({"index_columns": [index]})}
    file = read(written(pyarrow.parquet.write_table, pa.table(TABLE, metadata=metadata)))
    assert file.table.to_pydict().get("") == ids
    assert file.reading.id_columns == ([name] if name else [])


@pytest.mark.parametrize("cell", ["a" * 200, "],[" * 70, [[{}]] * 30])
def test_a_long_json_table_is_cut_only_between_its_rows(cell):
    rows = [[at, cell if at > 6000 else "a" * 200] for at in range(20_000)]
    fields, _ = split_body(json.dumps({"data": rows}).encode(), 16)
    batches = JsonRows(fields, Config()).batches()
    found = [pair for start, batch in batches for pair in enumerate(batch, start)]
    assert found == list(enumerate(rows))


def test_a_file_with_no_header_loses_no_row():
    file = read(CLEAN.partition("\n")[2])
    assert list(file.table.to_pydict().items()) == [
        (f"x{at}", c) for at, c in enumerate(TABLE.values())
    ]
    assert file.reading.header is False


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,2021", "2010,2000,1990"])
def test_names_that_count_are_a_header(header):
    assert read(f"{header}\n1.5,2,3\n4,5,6\n").table.column_names == header.split(",")


@pytest.mark.parametrize(
    ("content", "ids", "id_columns"),
    [
        (",a,b\n0,1.5,2\n1,3.5,4\n", [0, 1], []),
        ('"","a","b"\n"r1",1.5,2\n"r2",3.5,4\n', ["r1", "r2"], []),
        ('"a" "b"\n"1" 1.5 2\n"2" 3.5 4\n', [1, 2], []),
        ("a,txn_id,b\n1.5,007,2\n3.5,010,4\n", ["007", "010"], ["txn_id"]),
        (
            "shopId,ID,a\n7,9100000000000000001,1\n7,5,2\n",
            [9100000000000000001, 5],
            ["shopId", "ID"],
        ),
        ("day,a,b\n2026-01-01,1.5,2\n2026-01-02,3.5,4\n", ["2026-01-01", "2026-01-02"], []),
        ("n,a\n" + "".join(f"{at},0.5\n" for at in range(1, 13)), list(range(1, 13)), ["n"]),
        ("date,a\n46082,1\n46082,2\n", None, []),
        ("a,customer_id\n1,101.0\n2,\n", None, ["customer_id"]),
        ("paid,valid\n1,2\n3,4\n", None, []),
    ],
)
def test_an_index_or_a_plain_id_gives_the_row_ids(content, ids, id_columns):
    file = read(content)
    assert (file.table.to_pydict().get(""), file.reading.id_columns) == (ids, id_columns)


@pytest.mark.parametrize(
    ("content", "words", "options", "column"),
    [
        (
            'a,b\n"1,234",1\n"5,678",2\n',
            ["Row 0", "'a'", "`decimal`"],
            {"decimal": ","},
            [1.234, 5.678],
        ),
        ("a;b\n7;1\n5.678;2\n", ["Row 1", "'a'", "`decimal`"], {"decimal": ","}, [7, 5678]),
        (
            "a,b\n1,1\n2,1\nlost,2\n",
            ["Row 2", "'a'", "`missing=lost`"],
            {"missing": ["lost"]},
            [1, 2, None],
        ),
        ("a,b\n1,1\n2,1\nlost,2\n", ["`text=a`"], {"text": ["a"]}, ["1", "2", "lost"]),
        ("a\n1,5\n2,5\n", ["`delimiter`"], {"delimiter": "none"}, [1.5, 2.5]),
        ("a,7,9\n1,1,1\n2,2,2\n", ["`header`"], {"header": True}, [1, 2]),
        (workbook([["a"], [1], [2]], [["a"], [3], [4]]), ["`sheet`"], {"sheet": "Sheet1"}, [3, 4]),
    ],
    ids=range(7),
)
def test_a_doubt_is_an_error_that_names_the_option_that_settles_it(content, words, options, column):
    with pytest.raises(ServiceError) as raised:
        read(content)
    assert [word for word in words if word not in str(raised.value)] == []
    assert read(content, **options).table["a"].to_pylist() == column


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("name,a,b\nShell,1,2\nBP,3,4\nTotal,5,1\n", 3),
        ("name,a,b\nShell,1,2\nBP,3,4\nTotal sales,4,6\nMean,2,3\n", 2),
        ("time,a,b\n2026-01-01 10:00,1,2\n2026-01-01 11:00,1,2\n2026-01-01 12:00,,\n", 3),
        ('a,b,tags\n1.5,2,"p;q"\n2.5,3,"p;q"\n3.5,4,"x\ny"\n', 3),
    ],
)
def test_a_last_row_is_dropped_only_if_it_is_no_data(content, rows):
    assert len(read(content).table["a"]) == rows


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(sink := io.BytesIO())
    return sink.getvalue()


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (b"", 422, "no rows"),
        (b"a,b\n", 422, "no rows"),
        (b"a,b\n1,2\n3,4\n5,6,7\n8,9\n", 422, "Row 2 has 3 cells"),
        (b'a,b,memo\n1,2,"x\n9,9,y\n5,6,z\n', 422, "Row 0 opens a quote"),
        (b"day;a\n01.02;1,234\n02.02;2,345\n", 422, "`decimal`"),
        (b"a\nerr\n1\n3\n4\n", 422, "'err' among numbers"),
        (b"id,a,b\nt1,err,\nt2,1,2\nt3,1,2\nt4,1,2\n", 422, "'err' among numbers"),
        (b"a,a\n1,2\n", 422, "named 'a'"),
        (b"a,b\n1,2\n3,inf\n", 422, "Row 1, column 'b' is infinite"),
        (b"a;b\n1.5;1\n2.25;1\n3,5;1\n", 422, "Row 2, column 'a'"),
        (bytes(range(256)), 400, "not JSON"),
        (SAME["gzipped"][:-9], 400, "gzip"),
        (SAME["parquet"][:-9], 400, "Parquet"),
        (SAME["arrow"][:-9], 400, "Arrow"),
        (SAME["xlsx"][:-99], 400, "xlsx"),
        (written(pyarrow.parquet.write_table, {"a": [[1], [2]]}), 422, "Column 'a'"),
        (far_corner(), 413, "1048576 rows by 16384 columns"),
    ],
    ids=range(17),
)
def test_a_bad_file_is_refused_with_its_cause(server, content, status, words):
    reply = server.http.post("/v1/datasets", content=content, headers={"Content-Type": "text/csv"})
    assert words in problem(reply, status)


def test_the_reply_says_how_the_file_was_read(server):
    stored = ok(server.http.post("/v1/datasets", content=("Umsätze\n" + GERMAN).encode("cp1252")))
    said = {
        name: stored["reading"][name]
        for name in ("encoding", "delimiter", "decimal", "skipped_rows")
    }
    assert said == {"encoding": "cp1252", "delimiter": ";", "decimal": ",", "skipped_rows": 1}
    reply = server.http.post(
        "/v1/datasets?missing=lost&missing=gone", content="a\n1\nlost\ngone\n2\n"
    )
    assert ok(reply)["types"] == {"a": "integer"}


def test_downloads_hold_every_row_and_formulas_stay_text(server):
    values = np.random.default_rng(0).normal(size=(70_000, 2))
    ids = ["=1+1", "@cmd", *(f"0{at}" for at in range(69_998))]
    values[0, 0] = 99
    file = written(pyarrow.parquet.write_table, {"id": ids, "=a": values[:, 0], "b": values[:, 1]})
    job = server.run("screen", dataset_id=ok(server.http.post("/v1/datasets", content=file))["id"])

    def fetch(what, form):
        return io.BytesIO(server.http.get(job["links"][what], params={"format": form}).content)

    typed = pyarrow.parquet.read_table(fetch("rows", "parquet"))
    assert typed["id"].to_pylist() == ids
    items = server.get(job["links"]["rows"])["items"]
    assert typed.drop_columns("reason")[:1000].to_pylist() == items
    assert typed["reason"][0].as_py() == items[0]["reasons"][0]["text"]
    flat = pyarrow.csv.read_csv(fetch("rows", "csv"))
    assert flat["id"].to_pylist() == ["'=1+1", "'@cmd", *ids[2:]]
    assert flat["reasons_0_column"][0].as_py() == "'=a"
    assert flat["score"].equals(typed["score"])
    [point] = pyarrow.csv.read_csv(fetch("monitoring", "csv")).to_pylist()
    assert point["threshold"] == server.result(job)["statistics"]["threshold"]


@pytest.mark.parametrize("text", ["µg;€\n1;2\n", "größe;länge\n1;2\n3;45\n", "é;è\n1;2\n3;4\n"])
def test_a_short_file_in_windows_1252_is_not_taken_for_utf_16(text):
    assert read(text.encode("cp1252")).table == read(text.encode()).table
