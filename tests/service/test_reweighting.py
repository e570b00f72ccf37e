"""rtclust over HTTP."""

import pytest

from tests.planted import two_clusters_and_ten_outliers
from tests.public import ODD_FORGERIES, banknotes, needs_public_data
from tests.server import problem


@needs_public_data
@pytest.mark.parametrize(
    ("rules", "discarded"),
    [("published", [53, 36, 32, 22, 21, 19, 17, 0]), ("improved", [42, 33, 30, 22, 21, 19, 17, 0])],
)
def test_the_banknotes_along_alpha_l(server, rules, discarded):
    params = {"k": 2, "alpha": 0.33, "restr_factor": 12, "scale": "none", "rules": rules}
    grid = {"alpha_l": [0.05, 0.025, 0.02, 0.01, 0.005, 0.001, 1e-4, 1e-5]}
    job = server.run("rtclust", data=banknotes().tolist(), params=params, grid=grid)
    shares = [point["statistics"]["contamination"] for point in server.monitoring(job)["points"]]
    assert shares == [count / 200 for count in discarded]
    rows = sorted(server.rows(job, fit=5), key=lambda row: -row["distance"])
    assert {row["row"] for row in rows[:15]} == ODD_FORGERIES
    assert {row["row"] for row in server.rows(job, trimmed=True)} >= ODD_FORGERIES


@pytest.mark.parametrize("alpha_l", [0.1, 0.3, 0])
def test_alpha_l_must_lie_between_zero_and_alpha(server, alpha_l):
    params = {"k": 2, "alpha": 0.1, "alpha_l": alpha_l}
    body = {"method": "rtclust", "params": params, "data": two_clusters_and_ten_outliers().tolist()}
    assert "alpha_l" in problem(server.http.post("/v1/jobs", json=body), 422)
