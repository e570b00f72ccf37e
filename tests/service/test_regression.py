"""tclustreg, fuzzy_regression and rlg over HTTP."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.public import columns_of, needs_public_data, reference
from tests.server import problem

PINE_TRIMMED = [116, 138, 309, *range(350, 362)]
CRISP = -733.1662, [3.934, 7.387, 10.357], [0.0138, 0.0151, 0.0160], [0.218, 0.581, 0.653]
FUZZY = -725.0935, [3.912, 7.216, 10.157], [0.0139, 0.0161, 0.0171], [0.216, 0.612, 0.682]


def pine(server, method, grid=None, **params):
    columns, params = ["diameter", "height"], {"response": "height", **params}
    data = columns_of("pine", *columns).tolist()
    return server.run(method, data=data, columns=columns, params=params, grid=grid or {})


@needs_public_data
@pytest.mark.parametrize(
    ("method", "params", "expected"),
    [
        ("tclustreg", {}, CRISP),
        ("fuzzy_regression", {"m": 1, "scale": "none"}, CRISP),
        ("fuzzy_regression", {"m": 1.3, "scale": "none"}, FUZZY),
    ],
)
def test_the_three_stands_of_pine(server, method, params, expected):
    job = pine(server, method, k=3, alpha=0.04, **params)
    fit, (objective, intercepts, slopes, variances) = server.result(job), expected
    assert fit["objective"] == pytest.approx(objective, abs=1e-4)
    assert fit["sizes"] == [161, 123, 63]
    assert [row["row"] for row in server.rows(job, trimmed=True)] == PINE_TRIMMED
    lines = np.array(fit["coefficients"])[[2, 0, 1]]
    np.testing.assert_allclose(lines[:, 0], intercepts, atol=6e-4)
    np.testing.assert_allclose(lines[:, 1], slopes, atol=6e-5)
    np.testing.assert_allclose(np.sort(fit["residual_variances"]), variances, atol=6e-4)


@needs_public_data
def test_the_second_cut_barely_moves_the_pine_lines(server):
    fit = server.result(pine(server, "tclustreg", k=3, alpha=0.04, alpha_x=0.05))
    assert fit["labels"].count(-1) == 15 + 20
    np.testing.assert_allclose(sorted(line[0] for line in fit["coefficients"]), CRISP[1], atol=0.07)


@needs_public_data
@pytest.mark.parametrize("scale", ["none", "auto"])
def test_monitoring_the_pines_recommends_three_stands(server, scale):
    grid = {"k": [2, 3, 4], "alpha": [0, 0.02, 0.04, 0.06, 0.1], "m": [1, 1.3, 1.5, 2]}
    job = pine(server, "fuzzy_regression", grid, scale=scale)
    params = server.result(job)["params"]
    assert (params["k"], params["alpha"], params["m"]) == (3, 0.04, 1.3)
    if scale == "none":
        points = server.monitoring(job)["points"]
        pooled = np.reshape([point["statistics"]["pooled_awcd"] for point in points], (3, 5, 4))
        np.testing.assert_allclose(pooled[1, 2, :3], [0.54, 0.56, 4.28], atol=0.01)
        np.testing.assert_allclose(pooled[0, 2:, 1], [2.35, 2.16, 1.81], atol=0.01)


@needs_public_data
def test_rlg_agrees_with_r(server):
    theirs = reference("trimming")["rlg"]
    data = columns_of("lg5", *theirs["columns"]).tolist()
    params = {"dimensions": [2, 2, 2], "alpha": 0.1, "scale": "none"}
    fit = server.result(server.run("rlg", data=data, params=params))
    assert fit["objective"] == pytest.approx(theirs["objective"], rel=1e-10)
    assert adjusted_rand_score(fit["labels"], theirs["labels"]) == 1
    for cluster, basis in enumerate(map(np.array, fit["bases"])):
        match = theirs["labels"][fit["labels"].index(cluster)] - 1
        their_basis = np.array(theirs["bases"][match])
        np.testing.assert_allclose(fit["centers"][cluster], theirs["centers"][match], atol=1e-9)
        np.testing.assert_allclose(basis @ basis.T, their_basis @ their_basis.T, atol=1e-9)


@pytest.mark.parametrize(
    ("method", "params", "features", "named"),
    [
        ("tclustreg", {"k": 2}, ["a"], "'response' is required"),
        ("tclustreg", {"k": 2, "response": "z"}, ["a"], "`response` names 'z'"),
        ("tclustreg", {"k": 2, "response": "flat"}, ["a"], "'flat' is constant"),
        ("fuzzy_regression", {"response": "y"}, ["a", "b", "sum"], "full rank: 'sum'"),
        ("fuzzy_regression", {"k": 2, "response": "y", "m": 0.9}, ["a"], "'m'"),
        ("tclustreg", {"k": 20, "response": "y"}, ["a"], "60 kept rows"),
        ("rlg", {"dimensions": [1, 2]}, ["a", "b"], "`dimensions` holds 2"),
        ("rlg", {"dimensions": []}, ["a", "b"], "'dimensions'"),
    ],
)
def test_bad_input_is_refused_by_name(server, method, params, features, named):
    data = [
        {"a": a, "b": b, "sum": a + 2 * b + 1, "flat": 3, "y": y}
        for a, b, y in np.random.default_rng(0).normal(size=(50, 3)).tolist()
    ]
    body = {"method": method, "params": params, "features": features, "data": data}
    assert named in problem(server.http.post("/v1/jobs", json=body), 422)
