import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.algorithms.monitoring.problems import planted_problem
from tests.planted import planted_clusters
from tests.public import banknotes, columns_of, needs_public_data, reference
from trimwatch.schemas.monitoring import Monitoring


def test_a_request_with_no_parameters_ends_in_one_fit_and_a_reason(server):
    table, truth = planted_problem(501, "round")
    job = server.run("tclust", data=table.tolist())
    recommended = Monitoring.model_validate(server.monitoring(job)).recommended
    fit, k = server.result(job), truth.max() + 1
    assert (fit["index"], fit["params"]["k"]) == (recommended.index, k)
    assert adjusted_rand_score(truth[truth >= 0], np.array(fit["labels"])[truth >= 0]) > 0.95
    assert recommended.is_decisive
    assert recommended.reason.startswith(f"k = {k} ")
    assert recommended.runners_up
    assert recommended.index not in [other.index for other in recommended.runners_up]


def test_a_job_says_what_it_chose_and_how_far_its_grid_grew(server):
    table, _ = planted_clusters(500, 3, 10, apart=10, noise=0.04)
    job = server.run("tclust", data=table.tolist())
    found = server.monitoring(job)
    assert found["axes"]["k"] == job["request"]["grid"]["k"] == list(range(1, 13))
    assert len(found["points"]) == job["progress"]["done"] == job["progress"]["total"]
    assert server.result(job)["params"]["k"] == 10
    fit = server.result(server.run("tclust", data=table.tolist(), params={"k": 10}))
    assert fit["chosen_params"] == ["alpha", "restr_factor"]
    assert fit["params"]["alpha"] == pytest.approx(0.04, abs=0.01)


@pytest.mark.parametrize("method", ["tclust", "tkmeans"])
def test_one_gaussian_cloud_is_one_cluster(server, method):
    table = np.random.default_rng(0).normal(size=(1000, 4)) * [1, 10, 100, 0.1]
    params = server.result(server.run(method, data=table.tolist()))["params"]
    assert params["k"] == 1
    assert params["alpha"] <= 0.01


def criteria(server, likelihood):
    case = reference("trimming")["tclustIC"]
    job = server.run(
        "tclust",
        data=columns_of("geyser2", *case["columns"]).tolist(),
        params={"alpha": 0.05, "scale": "none", "likelihood": likelihood},
        grid={"k": case["params"]["k"], "restr_factor": case["params"]["restr_fact"]},
    )
    return case, server.monitoring(job)


def along(found, name, columns):
    return np.reshape([point["statistics"][name] for point in found["points"]], (-1, columns))


@needs_public_data
def test_the_criteria_agree_with_r_and_rank_the_solutions(server):
    case, found = criteria(server, "classification")
    np.testing.assert_allclose(along(found, "bic", 4)[:3], case["CLACLA"][:3], rtol=1e-6)
    recommended = found["recommended"]
    params = found["points"][recommended["index"]]["params"]
    assert (params["k"], params["restr_factor"]) == (3, 4)
    assert recommended["solutions"][0]["index"] == recommended["index"]
    assert recommended["solutions"][0]["stable_range"] == [1, 64]


@needs_public_data
def test_the_mixture_criteria_agree_with_r_where_it_sums_the_kept_rows(server):
    case, found = criteria(server, "mixture")
    bic, icl = along(found, "bic", 4), along(found, "icl", 4)
    np.testing.assert_allclose(icl[0], case["MIXCLA"][0], rtol=1e-6)
    np.testing.assert_allclose(icl[2, :2], case["MIXCLA"][2][:2], atol=0.5)
    assert (bic[1:] < icl[1:]).all()


@needs_public_data
def test_the_likelihood_curves_agree_with_r(server):
    case = reference("trimming")["ctlcurves"]
    grid = {name: case["params"][name] for name in ("k", "alpha")}
    params = {"restr_factor": 50, "scale": "none"}
    found = server.monitoring(
        server.run("tclust", data=banknotes().tolist(), params=params, grid=grid)
    )
    curves = np.reshape([point["objective"] for point in found["points"]], (4, -1))
    np.testing.assert_allclose(curves[:2, :5], np.array(case["objective"])[:2, :5])
    # Elsewhere R's values are only the best that its search found.
    assert (curves[:3] >= np.array(case["objective"])[:3] - 0.5).all()
    gains = [point["statistics"]["objective_change_k"] for point in found["points"][7:]]
    np.testing.assert_allclose(gains, np.diff(curves, axis=0).ravel())
    assert min(gains) >= 0
    assert found["points"][found["recommended"]["index"]]["params"]["k"] == 2


@needs_public_data
def test_the_discriminant_factors_agree_with_r(server):
    case, params = reference("trimming")["discr_fact"], {"k": 2, "alpha": 0.1, "restr_factor": 50}
    rows = server.rows(
        server.run("tclust", data=banknotes().tolist(), params=params | {"scale": "none"})
    )
    np.testing.assert_allclose(
        [row["discriminant_factor"] for row in rows], case["factors"], atol=1e-6
    )
    assert [row["second_label"] + 1 for row in rows] == case["second_labels"]
    assert sum(row["doubtful"] for row in rows) == case["n_doubtful"]


def test_with_one_cluster_only_trimmed_rows_have_a_second_choice(server):
    table = np.random.default_rng(0).normal(size=(50, 2))
    for row in server.rows(
        server.run("tclust", data=table.tolist(), params={"k": 1, "alpha": 0.1})
    ):
        assert (row["discriminant_factor"] is not None) == row["trimmed"]
        assert row["second_label"] == (0 if row["trimmed"] else None)
