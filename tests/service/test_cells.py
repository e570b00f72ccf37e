"""Snipping, double clustering and densities, over HTTP."""

import numpy as np
import pytest

from tests.bad_cells import numeric, planted_cells
from tests.public import needs_public_data, records, reference
from tests.server import ok, problem
from trimwatch.algorithms import sclust

TABLE, _, BAD = planted_cells(200, 6, 2, gross=True, apart=8)


def as_json(table):
    return np.where(np.isnan(table), None, table).tolist()


def test_every_point_stores_its_mask(server):
    grid = {"alpha": [0, 0.02, 0.05]}
    job = server.run("sclust", data=TABLE.tolist(), params={"k": 2}, grid=grid)
    for point in sclust.monitor(TABLE, grid, k=2).points:
        pairs = point.fit.snipped_cells.tolist()
        assert server.result(job, fit=point.index)["snipped_cells"] == pairs
        cells = server.items(f"/v1/jobs/{job['id']}/cells", fit=point.index)
        assert [[cell["row"], int(cell["column"][1:])] for cell in cells] == pairs
    assert pairs == np.argwhere(BAD).tolist()
    assert [cell["observed"] for cell in cells] == TABLE[BAD].tolist()
    assert all(cell["z"] / (cell["observed"] - cell["expected"]) > 0.5 for cell in cells)
    assert "flagged" not in server.rows(job, fit=2)[0]


@pytest.mark.parametrize("method", ["sclust", "skmeans"])
def test_a_released_fit_flags_rows_with_reasons_and_marks_an_empty_one(server, method):
    table = np.vstack([TABLE, np.full(6, np.nan)])
    table[3, 2], table[4, 1] = 1e300, np.nan
    *rows, empty = server.rows(server.run(method, data=as_json(table), params={"k": 2}))
    assert (empty["status"], empty["label"], empty["flagged"]) == ("missing_cells", None, None)
    assert all(row["status"] == "ok" and row["log_density"] < 5 for row in rows)
    assert all(rows[at]["flagged"] for at in np.argwhere(BAD & ~np.isnan(table[:-1]))[:, 0])
    assert max(rows, key=lambda row: row["score"])["row"] == 3
    reason = rows[3]["reasons"][0]
    assert (reason["column"], reason["observed"], reason["share"]) == ("x2", 1e300, 1)


@pytest.mark.parametrize(
    ("method", "params", "words"),
    [
        ("skmeans", {"k": 2, "initial_labels": [0]}, "initial_labels"),
        ("snipem", {"initial_snipped_cells": [[200, 0]]}, "initial_snipped_cells"),
        ("double_kmeans", {"k_rows": 2, "k_columns": 7}, "k_columns"),
    ],
)
def test_what_cannot_be_fitted_is_refused_before_queueing(server, method, params, words):
    request = {"method": method, "params": params, "data": TABLE.tolist()}
    assert words in problem(server.http.post("/v1/jobs", json=request), 422)


def test_an_empty_column_is_named(server):
    request = {"method": "snipem", "data": [[*row, None] for row in TABLE.tolist()]}
    [warning] = ok(server.http.post("/v1/jobs", json=request))["warnings"][:1]
    assert warning["message"] == "Left out as empty: 'x6'."
    named = request | {"features": ["x0", "x6"]}
    assert "'x6'" in problem(server.http.post("/v1/jobs", json=named), 422)


def test_densities_use_the_present_cells(server):
    request = {"data": [[1, None], [None, None]], "row_ids": ["a", "b"], "mean": [3, 0]}
    reply = server.http.post("/v1/densities", json=request | {"covariance": [[4, 1], [1, 1]]})
    first, second = ok(reply)["items"]
    assert first["log_density"] == pytest.approx(-0.5 - np.log(8 * np.pi) / 2)
    assert second == {"row": 1, "id": "b", "log_density": 0, "present_cells": 0}
    reply = server.http.post("/v1/densities", json=request | {"covariance": [[1, 2], [2, 1]]})
    assert "positive definite" in problem(reply, 422)


@needs_public_data
def test_a_few_gross_cells_of_the_water_data_form_a_cluster_until_they_are_snipped(server):
    table, grid = numeric("water_treatment"), {"alpha": [0, 0.01, 0.1]}
    job = server.run("sclust", data=as_json(table), params={"k": 3}, grid=grid)
    none, few, many = (point["statistics"] for point in server.monitoring(job)["points"])
    fits = [server.result(job, fit=at) for at in range(3)]
    days = np.array([row["DAY"] for row in records("water_treatment")])
    assert {"D-13/3/90", "D-29/4/90"} <= set(days[np.equal(fits[0]["labels"], 2)])
    assert fits[0]["sizes"][2] < 10 < 50 < fits[1]["sizes"][2]
    assert none["separation"] > 10 * few["separation"]
    assert none["max_d"] - few["max_d"] > 2 * abs(few["max_d"] - many["max_d"])
    assert many["silhouette"] > few["silhouette"]
    assert None not in fits[2]["labels"]
    assert len(fits[2]["snipped_cells"]) == np.count_nonzero(table == table) // 10


@needs_public_data
def test_the_e_coli_grid_is_nowhere_worse_than_the_best_known(server):
    grid = {"trim_rows": list(range(41)), "trim_columns": list(range(5))}
    params = {"k_rows": 3, "k_columns": 2}
    job = server.run("double_kmeans", data=numeric("ecoli").tolist(), params=params, grid=grid)
    found = [point["statistics"] for point in server.monitoring(job)["points"]]
    known = reference("snipping")["ecoli_double"]
    for ours, theirs in zip(found, known, strict=True):
        assert ours["within_ss"] <= theirs["withinSS"] + 1e-6
    for ours, theirs in ("separation", "separation"), ("max_d", "maxD"), ("min_d", "minD"):
        assert found[5][ours] == pytest.approx(known[5][theirs], abs=1e-6)
    assert found[0]["min_d"] is None
    assert server.result(job, fit=0)["sizes"] == [92, 58, 50]
    assert server.result(job, fit=1)["column_labels"].index(-1) == 14
