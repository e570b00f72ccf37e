import numpy as np
import pytest

from tests.public import columns_of, needs_public_data, reference
from tests.server import problem
from trimwatch.algorithms import tkmeans

TRIANGLE = [(0, 0), (10, 0), (5, 8.66)]
LINE = [(0, 0), (10, 0), (30, 0)]
K_MEANS = {"alpha": 0, "scale": "none", "n_starts": 20}


def groups(centers, last_spread=1):
    random = np.random.default_rng(0)
    noise = random.normal(size=(len(centers), 600 // len(centers), 2))
    noise[-1] *= last_spread
    return (noise + np.array(centers)[:, None]).reshape(-1, 2)


@pytest.mark.parametrize(
    ("table", "k", "normalized", "instab", "z"),
    [
        pytest.param(groups(TRIANGLE), 3, (0, 0), (0, 0), (20, 40), id="right k"),
        pytest.param(groups(TRIANGLE), 2, (0.35, 0.7), (0.2, 0.7), (0, 2), id="tied merges"),
        pytest.param(groups(TRIANGLE), 4, (0.1, 0.25), (0.2, 0.8), (0, 2), id="tied splits"),
        pytest.param(groups([(0, 0), (20, 0)]), 3, (0.1, 0.4), (0.3, 0.9), (0, 2), id="two round"),
        pytest.param(groups(LINE), 2, (0, 0), (0, 0), None, id="a wrong merge is stable"),
        pytest.param(groups(LINE), 3, (0, 0), (0, 0), (20, 40), id="and so is the right k"),
        pytest.param(
            groups([(0, 0), (30, 0)], (1, 5)),
            3,
            (0.01, 0.12),
            (0, 0.4),
            (5, 15),
            id="a wrong split",
        ),
        pytest.param(groups([(0, 0)]), 2, (0.35, 0.7), (0.4, 0.8), (0, 2), id="one round group"),
        pytest.param(
            groups([(0, 0)], (5, 1)), 2, (0.05, 0.2), (0, 0.25), None, id="one long group"
        ),
    ],
)
def test_stability_shows_whether_the_optimum_is_unique(server, table, k, normalized, instab, z):
    job = server.run(
        "tkmeans", data=table.tolist(), params=K_MEANS | {"k": k}, stability={"resamples": 40}
    )
    found = server.result(job)["statistics"]
    assert normalized[0] <= found["normalized_instability"] <= normalized[1]
    assert instab[0] <= found["instab"] <= instab[1]
    assert found["risk_gap"] is None if z is None else z[0] <= found["risk_gap_z"] <= z[1]


def test_a_stable_wrong_k_is_not_recommended(server):
    request = {"params": K_MEANS, "grid": {"k": [2, 3, 4]}, "stability": {"resamples": 10}}
    job = server.run("tkmeans", data=groups(LINE).tolist(), **request)
    found = server.monitoring(job)
    assert [point["statistics"]["instability"] for point in found["points"][:2]] == [0, 0]
    assert found["recommended"]["index"] == 1
    assert job["request"]["stability"]["epsilon"] == 0.05


def test_trimming_more_is_not_counted_as_instability(server):
    table = np.vstack([groups(TRIANGLE), np.random.default_rng(1).uniform(-20, 30, (30, 2))])
    request = {"params": {"k": 3}, "grid": {"alpha": [0.05, 0.2]}, "stability": {"resamples": 20}}
    for point in server.monitoring(server.run("tkmeans", data=table.tolist(), **request))["points"]:
        assert point["statistics"]["instability"] == 0 < point["statistics"]["trimmed_instability"]


def test_a_grid_spread_over_the_workers_gives_the_answer_of_the_library(server):
    table, grid, options = groups(TRIANGLE), {"k": [2, 3, 4], "alpha": [0, 0.1]}, {"resamples": 30}
    job = server.run("tkmeans", data=table.tolist(), grid=grid, stability=options)
    expected = tkmeans.monitor(table, grid, stability=options).points
    for found, point in zip(server.monitoring(job)["points"], expected, strict=True):
        assert found["statistics"] == point.fit.statistics
    result = server.result(job, fit=4)
    assert result["jaccard"] == expected[4].fit.details["jaccard"].tolist()
    assert "held_refits" not in result


@needs_public_data
def test_the_jaccard_indices_of_iris_agree_with_fpc(server):
    table = columns_of("iris", "sepal_length", "sepal_width", "petal_length", "petal_width")
    cases = [case for case in reference("fuzzy")["clusterboot"] if "iris" in case["data"]]
    request = {"grid": {"k": [case["k"] for case in cases]}, "stability": {"resamples": 300}}
    job = server.run("tkmeans", data=table.tolist(), params=K_MEANS | {"n_starts": 30}, **request)
    for index, case in enumerate(cases):
        expected = np.array(case["mean_jaccard"])[np.argsort(case["sizes"])[::-1]]
        np.testing.assert_allclose(server.result(job, fit=index)["jaccard"], expected, atol=0.03)


@pytest.mark.parametrize(
    ("request_", "named"),
    [
        ({"stability": {"resamples": 1}}, "resamples"),
        ({"stability": {"resamples": 1001}}, "1000"),
        ({"stability": {"samples": 10}}, "samples"),
        ({"stability": True}, "stability"),
        ({"stability": {"resamples": 1000}, "params": {}}, "50000"),
    ],
)
def test_bad_options_are_refused_before_queueing(server, request_, named):
    body = {"method": "tclust", "data": groups(LINE).tolist(), "params": {"k": 2}} | request_
    assert named in problem(server.http.post("/v1/jobs", json=body), 422)
