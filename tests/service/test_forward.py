"""The forward search over HTTP: FSDA's values, the published examples, and refusals."""

import numpy as np
import pytest

from tests.planted import two_clusters_and_ten_outliers
from tests.public import ODD_FORGERIES, banknotes, columns_of, needs_public_data, records, reference
from tests.server import problem
from trimwatch.schemas.trajectories import Frequencies, Trajectories, WholeSearch

BASE = two_clusters_and_ten_outliers()


def public(name):
    return columns_of(name, *(column for column in records(name)[0] if column != "species"))


def run(server, method, table, **params):
    job = server.run(method, data=table.tolist(), params={"n_simulations": 0} | params)
    return job, server.result(job)


def flagged(server, job):
    return [row["row"] for row in server.rows(job, flagged=True)]


def curves(job):
    return f"/v1/jobs/{job['id']}/trajectories"


@needs_public_data
@pytest.mark.parametrize("case", range(5))
def test_envelopes_equal_fsdas(server, case):
    peer = reference("forward_search")["envelopes"][case]
    table = np.random.default_rng(0).normal(size=(peer["n"], peer["v"]))
    found = run(server, "forward_search", table)[1]["trajectories"]
    assert found["envelopes"]["levels"] == peer["levels"]
    ours = dict(zip(found["steps"], np.transpose(found["envelopes"]["values"]), strict=True))
    for step, values in zip(peer["m"], peer["with_truncation_correction"], strict=True):
        np.testing.assert_allclose(ours[step], values, rtol=1e-7)


@needs_public_data
@pytest.mark.parametrize("case", range(2))
def test_trajectories_and_subsets_equal_fsdas(server, case):
    peer = reference("forward_search")["trajectories"][case]
    job, _ = run(server, "forward_search", banknotes(), start_rows=peer["start_rows"])
    search = server.get(f"{curves(job)}/searches/0", step=85)
    np.testing.assert_allclose(search["min_distances"], peer["d_min"], rtol=1e-8)
    assert search["subset"] == peer["subset_at_85"]
    for step, rows in enumerate(peer["entering_rows"], 21):
        entering = {stay["row"] for stay in search["stays"] if stay["first_step"] == step}
        assert entering == set(rows) or (len(rows) == 10 and entering > set(rows))


@needs_public_data
def test_monitoring_equals_fsdas(server):
    peer, table = reference("forward_search")["monitoring"], banknotes()
    found = run(server, "forward_search", table, start_rows=peer["start_rows"])[1]["trajectories"]
    whole = np.cov(table.T)
    for ours, name in [
        (
            np.exp(found["log_determinants"]) / np.linalg.det(whole),
            "covariance_determinant_over_its_value_at_m_200",
        ),
        (found["traces"] / np.trace(whole), "covariance_trace_over_its_value_at_m_200"),
        (found["scaled_min_distances"], "scaled_d_min"),
    ]:
        np.testing.assert_allclose(ours, peer[name][:180], rtol=1e-8)
    at = found["snapshots"]["steps"].index(100)
    for row, value in peer["scaled_distances_at_m_100"].items():
        assert found["snapshots"]["scaled_distances"][int(row)][at] == pytest.approx(value, 1e-8)


@needs_public_data
@pytest.mark.parametrize("case", range(6))
def test_the_published_rule_equals_fsdas(server, case):
    peer, notes = reference("forward_search")["outlier_rule"][case], banknotes()
    tables = [notes[100:], notes[:100], notes, *map(public, ["swiss_heads", "faithful", "fishery"])]
    job, fit = run(server, "forward_search", tables[case], rules="published")
    assert flagged(server, job) == peer["outliers"]
    assert fit["start_rows"] == sorted(peer["start_rows"])
    assert fit["statistics"]["signal_step"] == peer["signal_step"]
    assert fit["statistics"]["stop_size"] == peer["resuperimposition_stops_at_N"]


@needs_public_data
def test_the_banknotes_are_two_groups_and_the_odd_forgeries(server):
    job, fit = run(server, "forward_clusters", banknotes(), initial_size=10)
    assert fit["sizes"] == [98, 85]
    assert set(flagged(server, job)) == ODD_FORGERIES | {0, 39}
    top = server.get(f"{curves(job)}/frequencies", step=85)["subsets"][0]
    peer = reference("forward_search")["random_starts"]
    assert top["min_distance"] == pytest.approx(peer["largest_d_min_at_85"], 1e-8)
    assert 50 < top["searches"] < 110
    held = server.get(f"{curves(job)}/searches/{top['search']}", step=85)["subset"]
    assert set(held) == set(range(100, 200)) - ODD_FORGERIES


@needs_public_data
def test_the_swiss_heads_have_no_groups_and_setosa_stands_apart(server):
    _, heads = run(server, "forward_clusters", public("swiss_heads"))
    assert (heads["sizes"], heads["statistics"]["peaks"]) == ([200], 0)
    labels = run(server, "forward_clusters", public("iris"))[1]["labels"]
    assert set(labels[:50]) == {labels[0]} - {-1, *labels[50:]}


@needs_public_data
@pytest.mark.parametrize("method", ["forward_search", "forward_clusters"])
def test_old_faithful_is_two_clusters_that_share_two_rows(server, method):
    job, fit = run(server, method, public("faithful"))
    assert [len(rows) for rows in fit["tentative_clusters"]] == [177, 97]
    assert [row["row"] for row in server.rows(job) if row["shared"]] == [83, 243]
    assert (fit["sizes"], flagged(server, job)) == ([175, 97], [])


def test_two_overlapping_clusters_are_found_and_their_curves_are_served(server):
    table = np.random.default_rng(0).normal(size=(1000, 5))
    table[500:] += 5 / np.sqrt(5)
    job, fit = run(server, "forward_clusters", table, n_simulations=20)
    labels = np.array(fit["labels"])
    assert len(fit["sizes"]) == 2
    assert (
        np.mean(labels == np.repeat([np.median(labels[:500]), 1 - np.median(labels[:500])], 500))
        > 0.98
    )
    assert server.get(curves(job)) == fit["trajectories"]
    found = Trajectories.model_validate(fit["trajectories"])
    assert (found.distinct[0], found.distinct[-1]) == (200, 1)
    assert len(found.simulated_envelopes.values[0]) == len(found.steps)
    spread = Frequencies.model_validate(server.get(f"{curves(job)}/frequencies", step=450))
    assert len(spread.subsets) == found.distinct[found.steps.index(450)]
    assert sum(subset.searches for subset in spread.subsets) == 200
    last = WholeSearch.model_validate(server.get(f"{curves(job)}/searches/199"))
    assert sorted(last.entry_order) == list(range(1000))


def test_rows_are_the_callers_even_when_some_cannot_be_used(server):
    data, start = [[None, 0, 0], *BASE.tolist()], [9, 2, 30, 17]
    job = server.run("forward_search", data=data, params={"start_rows": start})
    assert server.get(f"{curves(job)}/searches/0", step=4)["subset"] == sorted(start)
    rows = server.rows(job)
    assert rows[0]["entry_step"] is None
    assert sorted(row["entry_step"] for row in rows[301:]) == list(range(301, 311))
    assert flagged(server, job) == list(range(301, 311))


@pytest.mark.parametrize(
    ("method", "table", "params", "cause"),
    [
        ("forward_search", BASE[:7], {}, "at least 8 rows"),
        (
            "forward_search",
            np.c_[BASE, BASE[:, 0] - BASE[:, 2]],
            {},
            "'x3' is collinear with 'x0', 'x2'",
        ),
        ("forward_clusters", np.c_[BASE, 2 * BASE[:, 1] + 1], {}, "'x3' is collinear with 'x1'"),
        ("forward_search", BASE, {"start_rows": [0, 1, 2, 310]}, "row 310, out of the range"),
        ("forward_search", BASE, {"start_rows": [0, 1, 2, -1]}, "row -1, out of the range"),
        ("forward_search", BASE, {"start_rows": [0, 1, 2, 2]}, "Row 2 is repeated"),
        ("forward_search", BASE, {"start_rows": [0, 1, 2]}, "too few"),
        ("forward_search", BASE, {"start_rows": list(range(310))}, "too many"),
        ("forward_clusters", BASE, {"initial_size": 3}, "more than the 3 columns"),
        ("forward_clusters", np.c_[BASE, BASE**2], {"min_cluster_size": 9}, "at least 14 rows"),
    ],
)
def test_bad_input_is_refused_with_its_cause(server, method, table, params, cause):
    request = {"method": method, "data": table.tolist(), "params": params}
    assert cause in problem(server.http.post("/v1/jobs", json=request), 422)


def test_asking_for_curves_that_are_not_there_is_explained(server):
    job, _ = run(server, "forward_search", BASE)
    assert "from 4 to 309" in problem(server.http.get(f"{curves(job)}/frequencies?step=310"), 422)
    assert "0 to 0" in problem(server.http.get(f"{curves(job)}/searches/1"), 404)
    other = server.run("mcd", data=BASE.tolist())
    assert "no trajectories" in problem(server.http.get(curves(other)), 422)
