"""What a report holds, against the fit and plain NumPy. tests/browser has how it behaves."""

import json
import re

import numpy as np
import pytest

import trimwatch
from tests.planted import planted_clusters
from trimwatch.algorithms.report import page


def content(method, fit, data):
    text = re.search('id="data">(.*?)</script>', method.report(fit, data).html)[1]
    return json.loads(text)


def plots(found):
    drawn = [plot for section in found["sections"] for plot in section["plots"]]
    return {plot.get("title") or plot["view"]: plot for plot in drawn}


@pytest.fixture(autouse=True)
def never_compressed(monkeypatch):
    monkeypatch.setattr(page, "_MOST_PLAIN_BYTES", 10**9)


def test_the_estimates_are_those_of_the_clusters():
    x = np.random.default_rng(0).normal(size=(300, 3))
    x[:100, 1] += 20
    summary = trimwatch.tclust.summary(trimwatch.tclust(x, k=2, alpha=0), x)
    centres, apart, parameters = summary.estimates
    assert centres.rows[0] == ["Rows", "200 (67%)", "100 (33%)"]
    shown = [float(part) for part in centres.rows[2][2].split("±")]
    assert shown == pytest.approx([x[:100, 1].mean(), x[:100, 1].std()], abs=0.051)
    assert [re.sub(r" \(.*?\)", "", row[1]) for row in apart.rows] == ["lower x1", "higher x1"]
    assert ["Clusters (k)", "2"] in parameters.rows


def test_discriminant_coordinates_part_clusters_that_no_column_does():
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 5)) + 10 * random.normal(size=(400, 1))
    x[:200] += [4, -4, 4, -4, 0]
    fit = trimwatch.tclust(x, k=2, alpha=0, restr_factor=1e4)
    found = content(trimwatch.tclust, fit, x)
    first = np.array(found["projected"][0])
    assert abs(first[:200].mean() - first[200:].mean()) > 6 * first[:200].std()
    ellipses = found["fits"][0]["ellipses"]
    at, own = ellipses["axes"].index(5), first[fit.labels == 0]
    assert ellipses["centers"][0][at] == pytest.approx(own.mean(), abs=0.01)
    assert ellipses["covariances"][0][at][at] == pytest.approx(own.var(), rel=0.02)


def test_bad_cells_do_not_set_the_range():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 5)) + 15 * (np.arange(200) % 2)[:, None]
    x = np.where(random.random(x.shape) < 0.05, random.uniform(200, 900, x.shape), x)
    axes = content(trimwatch.sclust, trimwatch.sclust(x, k=2), x)["axes"]
    assert all(-5 < axis["range"][0] < 0 and 15 < axis["range"][1] < 20 for axis in axes[:5])


def test_a_forward_search_follows_every_flagged_row_and_draws_the_sources_figures():
    random = np.random.default_rng(0)
    x = np.vstack([random.normal(size=(1800, 2)), random.uniform(8, 40, (400, 2))])
    fit = trimwatch.forward_search(x, n_simulations=20)
    drawn = plots(found := content(trimwatch.forward_search, fit, x))
    [paths] = drawn["Each row's distance from the subset"]["layers"]
    rows, flagged = np.array(found["rows"])[paths["rows"]], np.flatnonzero(fit.labels < 0)
    assert set(flagged) - set(fit.trajectories.snapshots.rows), "Some must be new to the report."
    assert set(rows) >= set(flagged)
    gaps = x[rows] - x.mean(axis=0)
    last = np.sqrt((gaps @ np.linalg.inv(np.cov(x.T)) * gaps).sum(axis=1))
    np.testing.assert_allclose([path[-1] for path in paths["ys"]], last, rtol=0.01)
    assert any("20 simulations" in layer["name"] for layer in drawn["The forward plot"]["layers"])
    [covariance] = drawn["Covariances of the subset"]["layers"]
    assert covariance["y"][-1] == pytest.approx(np.corrcoef(x.T)[0, 1], abs=1e-3)
    assert f"Envelopes for n = {int(fit.statistics['stop_size']):,}" in drawn


def test_a_fuzzy_regression_grid_has_a_panel_for_each_k_and_the_curves():
    x = np.random.default_rng(0).normal(size=(120, 2)) + [[0, 0], [0, 9]] * 60
    grid = {"m": [1, 1.2, 1.4], "k": [2, 3, 4], "alpha": [0, 0.1]}
    fitted = trimwatch.fuzzy_regression.monitor(x, grid, response="x1")
    fit = fitted.points[fitted.recommended.index].fit
    sections = content(trimwatch.fuzzy_regression, fit, x)["sections"]
    [(*panels, curves)] = [s["plots"] for s in sections if "over the whole grid" in s["title"]]
    awcd = np.reshape([point.fit.statistics["awcd"] for point in fitted.points], (3, 3, 2))
    drawn = [panel["layers"][0]["values"] for panel in panels]
    np.testing.assert_allclose(drawn, awcd.transpose(1, 0, 2), rtol=1e-3)
    at = grid["m"].index(fit.params["m"])
    np.testing.assert_allclose([layer["y"] for layer in curves["layers"]], awcd[at], rtol=1e-3)


def test_a_page_too_large_gives_up_other_fits_and_then_the_mildest_alerts(monkeypatch):
    x = planted_clusters(20_000, 2, 2)[0]
    fit = trimwatch.tkmeans.monitor(x, {"alpha": [0.1, 0.2, 0.3]}, k=2).points[2].fit
    scores = trimwatch.tkmeans.rows(fit, x).score
    assert len(content(trimwatch.tkmeans, fit, x)["fits"]) == 3
    monkeypatch.setattr(page, "_MOST_BYTES", 900_000)
    found = content(trimwatch.tkmeans, fit, x)
    [own] = found["fits"]
    held = np.array(found["rows"])[np.array(own["marks"]) > 0]
    assert len(json.dumps(found, separators=",:")) <= 900_000
    assert 100 < len(held) < sum(own["counts"][1:]) == 6000
    assert set(held) == set(np.argsort(-scores)[: len(held)])
