"""cmeans and fuzzy_outliers over HTTP."""

import numpy as np
import pytest

from tests.public import columns_of, needs_public_data, records, reference
from tests.server import problem

# Rosso's points: two diamonds, one point between them, and one far above that.
LEFT = [[-6, 0], [-4, 2], [-4, 0], [-4, -2], [-2, 0]]
POINTS = [*LEFT, *([-x, y] for x, y in LEFT), [0, 0], [0, 7]]
CENTERS = [[-20 / 7, 1], [20 / 7, 1]]
PRINTED = [0, 1, 2, 3, 4, 10, 11]


def outliers(server, points, **params):
    job = server.run("fuzzy_outliers", data=points, params=params)
    rows = server.rows(job)
    return server.result(job), {name: np.array([row[name] for row in rows]) for name in rows[0]}


def test_the_table_of_eleven_points(server):
    fit, rows = outliers(server, POINTS[:11], centers=[[-3.33, 0], [3.33, 0]], power=1)
    assert rows["center_distances"][PRINTED[:6]].T.round(3).tolist() == [
        [2.670, 2.109, 0.670, 2.109, 1.330, 3.330],
        [9.330, 7.598, 7.330, 7.598, 5.330, 3.330],
    ]
    shares = rows["memberships"]
    assert shares[PRINTED[:6], 0].round(2).tolist() == [0.78, 0.78, 0.92, 0.78, 0.80, 0.50]
    np.testing.assert_allclose(shares[:5], shares[5:10, ::-1])
    assert fit["sizes"] == [6, 5]


@pytest.mark.parametrize(
    ("power", "shares"),
    [(1, [0.73, 0.82, 0.82, 0.70, 0.79, 0.5, 0.5]), (2, [0.88, 0.95, 0.95, 0.84, 0.93, 0.5, 0.5])],
)
def test_the_table_of_twelve_points(server, power, shares):
    params = {"centers": CENTERS, "power": power, "fence": "squared", "reference": "ambiguous"}
    fit, rows = outliers(server, POINTS, **params)
    assert (rows["center_distances"][PRINTED].T ** 2).round(3).tolist() == [
        [10.878, 2.306, 2.306, 10.306, 1.735, 9.163, 44.163],
        [79.449, 48.020, 48.020, 56.020, 24.592, 9.163, 44.163],
    ]
    assert rows["fuzzy_memberships"][PRINTED, 0].round(2).tolist() == shares
    assert np.square(fit["fences"]).round(4).tolist() == [22.6633] * 2
    assert rows["flagged"].nonzero()[0].tolist() == [11]
    assert rows["memberships"][11].round(6).tolist() == [0.103743] * 2


@pytest.mark.parametrize(
    ("is_fitted", "fence", "flagged", "typicality"),
    [
        (False, "squared", [11], 0.5132),
        (False, "distance", [11], 0.7624),
        (True, "distance", [11], 0.2386),
        (True, "squared", [10, 11], 0.1941),
    ],
)
def test_the_fences_of_twelve_points(server, is_fitted, fence, flagged, typicality):
    centers = [[-3.582308, 0.378576], [3.582308, 0.378576]] if is_fitted else CENTERS
    _, rows = outliers(server, POINTS, centers=centers, fence=fence)
    assert rows["flagged"].nonzero()[0].tolist() == flagged
    assert rows["typicality"][11].round(4) == typicality


@pytest.mark.parametrize(
    ("variant", "center", "typicalities"),
    [
        ("possibilistic", [-3.1206, 0.0446], [0.8973, 0.4102, 0.1044]),
        ("possibilistic_fuzzy", [-3.5180, 0.2941], [0.9551, 0.3522, 0.1057]),
    ],
)
def test_the_possibilistic_fits_of_twelve_points(server, variant, center, typicalities):
    job = server.run("cmeans", data=POINTS, params={"k": 2, "variant": variant, "scale": "none"})
    centers, rows = np.round(server.result(job)["centers"], 4), server.rows(job)
    left = centers[:, 0].argmin()
    assert centers[left].tolist() == center
    assert [round(rows[at]["typicalities"][left], 4) for at in (2, 10, 11)] == typicalities


@needs_public_data
@pytest.mark.parametrize("case", range(6))
def test_cmeans_agrees_with_e1071(server, case):
    theirs = reference("fuzzy")["cmeans"][case]
    name, (rows, k) = theirs["data"].split(".")[0], np.shape(theirs["membership"])
    numeric = [column for column, cell in records(name)[0].items() if not cell[0].isalpha()]
    params = {"k": k, "m": theirs["fuzzifier"], "scale": "none"}
    job = server.run("cmeans", data=columns_of(name, *numeric)[:rows].tolist(), params=params)
    fit, shares = server.result(job), np.array([row["memberships"] for row in server.rows(job)])
    order = np.array(fit["centers"])[:, 0].argsort()
    np.testing.assert_allclose(np.array(fit["centers"])[order], theirs["centers"], atol=1e-6)
    np.testing.assert_allclose(shares[:, order], theirs["membership"], atol=1e-6)
    assert fit["objective"] / rows == pytest.approx(theirs["withinerror"], rel=1e-8)


@pytest.mark.parametrize(
    ("method", "params", "named"),
    [
        ("cmeans", {"k": 2, "m": 0.5}, "'m'"),
        ("cmeans", {"k": 13}, "13 distinct rows"),
        ("fuzzy_outliers", {"centers": [[0, 0], [1, 2, 3]]}, "`centers`: centre 1 has 3 values"),
        ("fuzzy_outliers", {"centers": []}, "'centers'"),
        ("fuzzy_outliers", {"centers": CENTERS, "k": 3}, "`centers` has 2"),
    ],
)
def test_bad_input_is_refused_by_name(server, method, params, named):
    body = {"method": method, "params": params, "data": POINTS}
    assert named in problem(server.http.post("/v1/jobs", json=body), 422)
