"""The trimming methods against what R tclust 2.1-2 returns on public data."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.public import banknotes, columns_of, needs_public_data, reference
from trimwatch import algorithms
from trimwatch.algorithms import mcd, tclust

pytestmark = needs_public_data

NAMES = {
    "restr_fact": "restr_factor",
    "cshape": "shape_factor",
    "opt": "likelihood",
    "restr": "restriction",
}
VALUES = {
    "HARD": "classification",
    "MIXT": "mixture",
    "eigen": "eigenvalue",
    "deter": "determinant",
}


@pytest.mark.parametrize("number", range(28))
def test_default_effort_reaches_the_best_known_optimum(number):
    case = reference("trimming")["cases"][number]
    params = {
        NAMES.get(name, name): VALUES.get(value, value) for name, value in case["params"].items()
    }
    estimator = getattr(algorithms, case["method"])
    fit = estimator(columns_of(case["dataset"], *case["columns"]), scale="none", **params)
    best = case["best_known_objective"]
    assert fit.objective == pytest.approx(best, rel=1e-4)
    if fit.objective == pytest.approx(best, rel=1e-11) and params.get("likelihood") != "mixture":
        assert adjusted_rand_score(fit.labels, case["labels"]) > 0.98


def test_parameters_and_monitoring_statistics_on_the_banknotes():
    case = reference("trimming")["cases"][12]
    fit = tclust(banknotes(), k=2, alpha=0.1, restr_factor=50, scale="none")
    assert (fit.labels + 1).tolist() == case["labels"]
    for part in "centers", "covariances", "weights":
        np.testing.assert_allclose(getattr(fit, part), case[part], rtol=1e-8)
    found = [fit.statistics[name] for name in ("min_d", "max_d", "silhouette", "separation")]
    assert found == pytest.approx([4.48, 4.11, 0.577, 0.978], rel=1.5e-3)
    assert np.ceil(fit.statistics["unrestricted_ratio"]) == case["unrestr_fact"]


def test_likelihood_curves_are_no_lower_than_those_of_r():
    curves = reference("trimming")["ctlcurves"]
    grid = {name: curves["params"][name] for name in ("k", "alpha")}
    found = tclust.monitor(banknotes(), grid, restr_factor=50, scale="none")
    ours = np.array([point.fit.objective for point in found.points]).reshape(4, -1)
    shortfalls = (np.array(curves["objective"]) - ours) / 200
    assert shortfalls[:2].max() < 1e-6
    assert shortfalls.mean() < 0


def test_mcd_finds_the_least_determinant_of_the_banknotes():
    fit = mcd(banknotes(), reweight=False)
    assert fit.sizes.tolist() == [150]
    assert fit.statistics["log_determinant"] == pytest.approx(-10.89036, abs=1e-5)
