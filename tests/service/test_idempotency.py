"""A retry makes nothing new."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.planted import two_clusters_and_ten_outliers
from tests.server import ok, problem

DATA = two_clusters_and_ten_outliers().tolist()


@pytest.fixture
def once():
    return {"Idempotency-Key": secrets.token_hex(8)}


def posted_at_once(server, path, body, headers):
    def post(_):
        return server.http.post(path, json=body, headers=headers)

    with ThreadPoolExecutor(4) as pool:
        replies = [*pool.map(post, range(4)), post(4)]
    assert len({(reply.status_code, reply.headers["location"]) for reply in replies}) == 1
    assert all(ok(reply) == ok(replies[0]) for reply in replies)
    return ok(replies[0])


def test_a_key_makes_one_data_set_for_as_long_as_that_lasts(each_server, once):
    server, body = each_server, {"data": DATA}
    before = server.items("/v1/datasets")
    first = posted_at_once(server, "/v1/datasets", body, once)
    assert server.items("/v1/datasets") == [first, *before]
    other = server.http.post("/v1/datasets", json={"data": DATA[1:]}, headers=once)
    assert first["id"] in problem(other, 409)
    server.http.delete(f"/v1/datasets/{first['id']}")
    assert ok(server.http.post("/v1/datasets", json=body, headers=once))["id"] != first["id"]


def test_a_file_that_is_to_be_read_another_way_is_no_retry(server, once):
    def post(decimal):
        headers, text = once | {"Content-Type": "text/csv"}, "a;b\n1,500;2\n2,500;3\n"
        return server.http.post(f"/v1/datasets?decimal={decimal}", content=text, headers=headers)

    assert ok(post(",")) == ok(post("%2C"))
    assert "new key" in problem(post("."), 409)


def test_a_key_makes_one_version_and_a_late_retry_does_not_make_it_current(each_server, once):
    server, name = each_server, f"once-{secrets.token_hex(4)}"
    body = {"name": name, "job_id": server.run("tkmeans", data=DATA, params={"k": 2})["id"]}
    first = posted_at_once(server, "/v1/models", body, once)
    assert [first["version"], ok(server.http.post("/v1/models", json=body))["version"]] == [1, 2]
    assert ok(server.http.post("/v1/models", json=body, headers=once))["id"] == first["id"]
    assert server.get(f"/v1/models/{name}")["version"] == 2


def test_every_route_that_creates_takes_a_key(server):
    posts = [
        path["post"] for path in server.get("/openapi.json")["paths"].values() if "post" in path
    ]
    creating = [post for post in posts if post["responses"].keys() & {"201", "202"}]
    assert len(creating) >= 3
    for post in creating:
        assert "idempotency-key" in [parameter["name"] for parameter in post["parameters"]]
