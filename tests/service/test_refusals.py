"""Bad input gets an error that names the cause, before anything is queued."""

import json

import numpy as np
import pytest

from tests.server import ok, problem

ROWS = np.random.default_rng(0).normal(size=(40, 2)).tolist()
GOOD = {"method": "tclust", "params": {"k": 2}, "data": ROWS}
ENDLESS = {"start": 0, "stop": 0.5, "step": 1e-300}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"data": [*ROWS, [1]]}, "Row 40 has 1 cells"),
        ({"data": [*ROWS, [1, "n/a"]]}, "Row 40, column 'x1' holds text"),
        ({"data": [*ROWS, [1, float("inf")]]}, "Row 40, column 'x1' is infinite"),
        ({"data": [*ROWS, [1, [2]]]}, "Row 40, column 'x1' holds an array"),
        ({"data": [*ROWS, {"x0": 1}]}, "Row 40 is not an array"),
        ({"data": [1, 2, 3]}, "Row 0 is not an array"),
        ({"data": "rows"}, "`data` must be an array"),
        ({"data": []}, "no rows"),
        ({"data": [[], []]}, "no columns"),
        ({"data": ROWS[:5]}, "at least 6 kept rows"),
        ({"data": [[1, 2]] * 50}, "No column varies"),
        (
            {"data": [[1, 2], [3, 4]] * 25, "params": {"k": 3}},
            "3 distinct rows, but the table has 2",
        ),
        (
            {"data": [[a, None] for a, _ in ROWS], "features": ["x0", "x1"]},
            "Every cell is missing in 'x1'",
        ),
        ({"data": [[1, None], [None, 2]]}, "Every row has a missing cell"),
        ({"data": [["a", "b"]] * 9}, "numeric"),
        ({"data": None}, "either `dataset_id` or a table"),
        ({"dataset_id": "x"}, "not both"),
        ({"columns": ["a"]}, "Row 0 has 2 cells, but the table has 1"),
        ({"columns": ["a", "a"]}, "named 'a'"),
        ({"row_ids": ["a"]}, "1 entries for 40 rows"),
        ({"features": ["x9"]}, "`features` names 'x9'"),
        ({"id_column": "txn"}, "`id_column` names 'txn'"),
        ({"method": "kmeans"}, "Unknown method 'kmeans'"),
        ({"parms": {}}, "Unknown field `parms`"),
        ({"params": {"k": 2, "alfa": 0.1}}, "Unknown parameter 'alfa'"),
        ({"params": {"k": 2, "alpha": 0.6}}, "'alpha': input should be less than or equal to 0.5"),
        ({"params": {"k": 2, "alpha": float("inf")}}, "'alpha'"),
        ({"params": {"k": 2.5}}, "'k'"),
        ({"params": {"k": True}}, "'k'"),
        ({"params": {"k": 10**30}}, "'k'"),
        ({"seed": -1}, "`seed`"),
        ({"grid": {"k": [1, 2]}}, "both params and grid"),
        ({"grid": {"beta": [1]}}, "Unknown parameter 'beta'"),
        ({"grid": {"alpha": []}}, "no values"),
        ({"grid": {"alpha": [0.1, 0.1]}}, "twice"),
        ({"grid": {"alpha": [0.1, 0.9]}}, "'alpha'"),
        ({"grid": {"alpha": 0.1}}, "`grid.alpha` must be an array"),
        ({"grid": {"alpha": {"start": 0, "stop": 0.2, "step": 0}}}, "never reaches"),
        ({"grid": {"alpha": ENDLESS}}, "the limit is 2000"),
        ({"grid": {"scale": ["auto", "none"]}}, "cannot be a grid axis"),
        ({"params": {}, "grid": {"k": [30, 40]}}, "at least 90 kept rows"),
    ],
)
def test_a_bad_job_is_refused_with_its_cause(server, change, words):
    before = server.get("/v1/jobs", limit=1)["items"]
    reply = server.http.post("/v1/jobs", content=json.dumps(GOOD | change))
    assert words in problem(reply, 422)
    assert [job["id"] for job in server.get("/v1/jobs", limit=1)["items"]] == [
        j["id"] for j in before
    ]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"{", 400, "not valid JSON"),
        (b'{"data": [[1, 2]', 400, "not valid JSON"),
        (b'{"data": [["\xff"]]}', 400, "UTF-8"),
        (b"[[1, 2]]", 422, "JSON object"),
        (b'{"data": [[1], [1e999]]}', 422, "Row 1, column 'x0' is infinite"),
        (b'{"data": [[1.5], [1' + b"0" * 400 + b"]]}", 422, "Row 1, column 'x0' is infinite"),
        (b'{"data": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", 422, "nested too deeply"),
        (b'{"data": [[1]], "name": "x"}', 422, "Unknown field `name`"),
    ],
    ids=range(8),
)
def test_a_bad_body_is_refused_with_its_cause(server, body, status, words):
    assert words in problem(server.http.post("/v1/datasets", content=body), status)


def test_types_are_settled_over_the_whole_column(server):
    rows = [[at, at, None, True, 10**25 + at, "NaN"] for at in range(30_000)]
    rows[-1][1:3] = 0.5, "late"
    rows[0][0] = float("nan")
    stored = ok(server.http.post("/v1/datasets", content=json.dumps({"data": rows})))
    assert list(stored["types"].values()) == ["integer", "float", "text", "integer", "text", "text"]


def test_unknown_routes_and_bad_queries_are_problems_too(server):
    problem(server.http.get("/v1/nothing"), 404)
    problem(server.http.get("/v1/jobs/nothing"), 404)
    problem(server.http.put("/v1/jobs"), 405)
    assert "`limit`" in problem(server.http.get("/v1/jobs?limit=0"), 422)
    assert "'flaged'" in problem(server.http.get("/v1/jobs/any/rows?flaged=true"), 422)
    assert "`cursor`" in problem(server.http.get("/v1/jobs?cursor=x"), 422)
