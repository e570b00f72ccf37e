"""Write the fixture of a stored format: a database, and what its release answered from it.

    python -m tests.formats.write tests/formats/format_2 path/to/the/release/bin/trimwatch

Run it once for each released format, with that release's program. A fixture is never rewritten.
"""

import json
import lzma
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.formats import cases
from tests.server import Server, ok

_FIRST_ROWS = 100
# Slow enough to be cut into units, and to be stopped between two of them.
_LONG_GRID = {
    "params": {"n_starts": 5000},
    "grid": {"k": [2, 3, 4], "alpha": {"start": 0.01, "stop": 0.18, "step": 0.01}},
}


class Recorder:
    def __init__(self, server):
        self.server = server
        self.replies = []

    def get(self, name, path, **query):
        reply = self.server.get(path, **query)
        reply.pop("next_cursor", None)
        self.replies.append({"name": name, "path": path, "query": query, "reply": reply})
        return reply

    def job(self, name, job):
        path = f"/v1/jobs/{job['id']}"
        self.get(name, path)
        self.get(name, f"{path}/rows", limit=_FIRST_ROWS)
        self.get(name, f"{path}/rows", order="score", limit=3, fit=0)
        if self.server.http.get(f"{path}/cells").is_success:
            self.get(name, f"{path}/cells")
        for point in self.get(name, f"{path}/monitoring")["points"]:
            if not point.get("error"):
                self.get(name, f"{path}/result", fit=point["index"])
        if job["request"]["method"].startswith("forward"):
            steps = self.get(name, f"{path}/trajectories")["steps"]
            for part in "frequencies", "searches/0":
                self.get(name, f"{path}/trajectories/{part}", step=steps[len(steps) // 2])

    def model(self, ref, table):
        self.get(ref, f"/v1/models/{ref}")
        path, rows = f"/v1/models/{ref}/score", cases.new_rows(table)
        for query in {}, {"alert_rate": 0.1}:
            reply = ok(self.server.http.post(path, params=query, json={"data": rows}))
            self.replies.append(
                {"name": ref, "path": path, "query": query, "rows": table, "reply": reply}
            )


def _freeze(server, name, job, **fields):
    return ok(server.http.post("/v1/models", json={"name": name, "job_id": job["id"], **fields}))


def _record_finished_work(server, datasets):
    recorder, jobs = Recorder(server), {}
    for name, table, request in cases.requests():
        jobs[name] = server.run(dataset_id=datasets[table], id_column="ref", **request)
        recorder.job(name, jobs[name])
        _freeze(server, name, jobs[name], fit=0)
        recorder.model(name, table)

    inline = {"data": cases.training_rows("plain"), "params": {"k": 3}}
    recorder.job("inline", server.run("tkmeans", **inline))
    _freeze(server, "orphan", deleted := server.run("tclust", **inline))
    server.http.delete(f"/v1/jobs/{deleted['id']}").raise_for_status()
    recorder.model("orphan", "plain")

    for name in "tclust", "screen", "tkmeans":
        _freeze(server, "versions", jobs[name])
    server.http.delete("/v1/models/versions@3").raise_for_status()
    ok(server.http.post("/v1/models/versions@1/promote"))
    for ref in "versions", "versions@2":
        recorder.model(ref, "plain")
    for table, dataset in datasets.items():
        recorder.get(table, f"/v1/datasets/{dataset}")
    return recorder.replies


def _stop_half_way(server, file, job):
    query = "SELECT sum(is_stored), count(*) FROM units WHERE job_id = ?"
    with closing(sqlite3.connect(file)) as db:
        while not db.execute(query, [job["id"]]).fetchone()[0]:
            time.sleep(0.001)
        server.kill()
        stored, units = db.execute(query, [job["id"]]).fetchone()
    assert stored < units - 1, "The grid was too quick to be stopped half-way."


def _rounded(text):
    """Ten digits are more than any comparison uses, and take half the space."""
    return float(f"{float(text):.10g}")


def write(folder, program, scratch):
    url = f"sqlite:///{(file := scratch / 'trimwatch.sqlite')}"
    create = [program, "keys", "create", "--workspace", "fixture", "--database-url", url]
    key = subprocess.run(create, check=True, capture_output=True, text=True).stdout.strip()

    with Server(url, executable=program, workers=1) as server:
        server.http.headers["Authorization"] = f"Bearer {key}"
        datasets = {
            table: ok(server.http.post("/v1/datasets", json={"data": cases.training_rows(table)}))
            for table in cases.TABLES
        }
        datasets = {table: dataset["id"] for table, dataset in datasets.items()}
        replies = _record_finished_work(server, datasets)
        plain = {"method": "tclust", "dataset_id": datasets["plain"]}
        single = plain | {"params": {"k": 3, "alpha": 0.06}}
        labels = server.result(server.run(**single))["labels"]
        _stop_half_way(server, file, half_done := server.submit(**plain, **_LONG_GRID))

    with Server(url, executable=program, workers=0) as server:
        server.http.headers["Authorization"] = f"Bearer {key}"
        retry = {"content": json.dumps(single), "headers": {"Idempotency-Key": "queued"}}
        retry["headers"]["Content-Type"] = "application/json"
        unfinished = {
            "queued": ok(server.http.post("/v1/jobs", **retry)),
            "queued_grid": server.submit(**plain, **_LONG_GRID),
            "half_done": server.get(f"/v1/jobs/{half_done['id']}"),
        }

    with closing(sqlite3.connect(file)) as db:
        db.execute("VACUUM INTO ?", [str(whole := scratch / "whole.sqlite")])
    recorded = {
        "key": key,
        "new_rows": {table: cases.new_rows(table) for table in cases.TABLES},
        "replies": json.loads(json.dumps(replies), parse_float=_rounded),
        "unfinished": unfinished,
        "unfinished_fit": {"params": single["params"], "labels": labels},
        "retry": retry,
    }
    folder.mkdir()
    (folder / "database.xz").write_bytes(lzma.compress(whole.read_bytes()))
    (folder / "recorded.json.xz").write_bytes(lzma.compress(json.dumps(recorded).encode()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        write(Path(sys.argv[1]), sys.argv[2], Path(temporary))
