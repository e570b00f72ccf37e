"""Against R's snipEM, on the tables that it was run on."""

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

from tests.bad_cells import f1, numeric, removed, truth
from tests.public import needs_public_data, reference
from trimwatch.algorithms import log_density, sclust, skmeans

pytestmark = needs_public_data


def likelihood_as_in_r(table, fit):
    def density(row, kept, center, covariance):
        gap, matrix = (row - center)[kept], covariance[kept][:, kept]
        return -(np.linalg.slogdet(2 * np.pi * matrix)[1] + gap @ np.linalg.solve(matrix, gap)) / 2

    parts = np.log(fit.weights) + [
        [density(row, kept, *cluster) for cluster in zip(fit.centers, fit.covariances, strict=True)]
        for row, kept in zip(table, ~removed(fit), strict=True)
        if kept.any()
    ]
    return (softmax(parts, axis=1) * parts).sum()


@pytest.mark.parametrize("number", range(14))
def test_the_objective_is_at_least_as_good_as_that_of_r(number):
    run = reference("snipping")["runs"][number]
    table, params = numeric(run["dataset"].removesuffix(".csv")), run["params"]
    per_row = np.bincount([row for row, _ in run["snipped_cells"]])
    trimmed = int((per_row == table.shape[1]).sum()) * (run["method"] == "stEM")
    whole = trimmed * table.shape[1]
    alpha = (per_row.sum() - whole) / (table.size - whole)
    same = {"k": params["k"], "alpha": alpha, "trim_rows": trimmed, "scale": "none"}
    if run["method"].startswith("skmeans"):
        fit = skmeans(table, **same)
        squares = ((table - fit.centers[fit.labels]) ** 2)[~removed(fit)].sum()
        assert squares <= run["objective"] * (1 + 1e-9)
    else:
        fit = sclust(table, restr_factor=params.get("restr_fact", 1e12), **same)
        assert fit.statistics["log_likelihood"] == pytest.approx(likelihood_as_in_r(table, fit))
        assert fit.statistics["log_likelihood"] >= run["objective"]
    assert removed(fit).sum() == per_row.sum()


@pytest.mark.parametrize(("name", "k"), [("corr1", 1), ("corr1_units", 1), ("corr3", 3)])
def test_the_planted_cells_are_found(name, k):
    table, (_, bad) = numeric(f"snip_{name}"), truth(f"snip_{name}")
    assert f1(sclust(table, k=k, alpha=bad.mean()), bad) >= 0.95
    assert f1(sclust(table, k=k), bad) >= 0.9


def test_the_densities_are_those_of_r():
    case = reference("snipping")["ldmvnorm"]
    found = log_density(np.array(case["x"], float), case["mu"], case["Sigma"])
    np.testing.assert_allclose(found, case["exact"], rtol=1e-12)
    np.testing.assert_allclose(found, case["r"], atol=2e-7)
    for case in reference("snipping")["sumlog"]:
        assert logsumexp(case["x"]) == pytest.approx(case["exact"])
