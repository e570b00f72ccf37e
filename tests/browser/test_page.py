"""The page at `/` and the reference at `/docs`, against a real service."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.server import TRIMWATCH, Server, ok, problem
from trimwatch.algorithms import METHODS
from trimwatch.algorithms.data.roles import PERIOD_NAME
from trimwatch.service.work.example import COLUMNS, example_request, example_rows

HOSTILE = "<img src=x onerror=alert(1)>"
LINES = [
    ["name", HOSTILE, *COLUMNS[1:]],
    *([f"p{at}", *row] for at, row in enumerate(example_rows())),
]
GERMAN = "".join(";".join(map(str, line)).replace(".", ",") + "\n" for line in LINES)
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true });
  document.querySelector("#drop").dispatchEvent(event);
}"""


def report_in(page):
    report = page.frame_locator("iframe")
    expect(report.locator("body")).to_have_attribute("aria-busy", "false")
    return report


def job_of(server, page):
    return server.get(f"/v1/jobs/{page.url.split('#job=')[1]}")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


@pytest.mark.parametrize(("screen", "goal"), [("desktop", "odd rows"), ("phone", "groups")])
def test_from_the_example_to_a_report_and_back(server, visit, screen, goal):
    page = visit(server.url, screen)
    page.click("text=Try the example")
    page.click(f"b:text('Find {goal}')")
    assert fits_the_screen(page)
    page.click("#run")
    report, job = report_in(page), job_of(server, page)
    assert job["request"]["method"] == {"odd rows": "screen", "groups": "cluster"}[goal]
    expect(report.locator("h1")).to_have_text(server.get(job["links"]["summary"])["finding"])
    assert fits_the_screen(page)
    with page.expect_download() as download:
        page.click("#save-report")
    assert download.value.path().read_text() == server.http.get(job["links"]["report"]).text
    page.click(".brand")
    expect(page.locator("#recent a").first).to_have_text(f"{goal.capitalize()} in payments.csv")


def test_a_dropped_file_its_roles_and_a_form_from_the_schema(server, visit):
    page = visit(server.url)
    page.wait_for_selector("#drop")
    page.evaluate(DROP, [f"{HOSTILE}.csv", GERMAN])
    expect(page.locator("#reading")).to_contain_text("semicolons between cells, decimal commas")
    page.click("text=Another method")
    page.select_option("#method", "tkmeans")
    named = page.locator("#task .fields [name]").evaluate_all("(all) => all.map((one) => one.name)")
    assert set(named) == set(METHODS["tkmeans"].settings.model_fields)
    page.get_by_label("Role of name").select_option("ids")
    page.get_by_label("Role of minutes").select_option("out")
    page.fill("[name=k]", "2, 3")
    for typed, said in ("0,04", "decimals with a point"), ("0.9", "less than or equal to 0.5"):
        page.fill("[name=alpha]", typed)
        page.click("#run")
        expect(page.locator("#task-problem")).to_contain_text(said)
    page.fill("[name=alpha]", "0.04")
    page.click("#run")
    report, request = report_in(page), job_of(server, page)["request"]
    assert (request["grid"], request["params"]["alpha"]) == ({"k": [2, 3]}, 0.04)
    assert request["features"] == [HOSTILE, "items", "distance_km"]
    with page.expect_download() as download:
        report.locator("#save").click()
    assert f'"{HOSTILE}"' in download.value.path().read_text()
    assert HOSTILE in page.inner_text("#job-name")
    assert page.locator("img").count() == report.locator("img").count() == 0


def test_a_file_that_cannot_be_read_says_why_and_can_be_read_another_way(server, visit):
    page = visit(server.url)
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"x\n1,234\n2,345\n3,456\n"}
    page.wait_for_selector("#drop")
    page.set_input_files("#file", file | {"name": "a.png", "mimeType": "image/png"})
    expect(page.locator("#read-problem")).to_contain_text("Choose a CSV")
    expect(page.locator("#task")).to_be_hidden()
    page.set_input_files("#file", file)
    page.click("text=Read it another way")
    page.select_option("[name=decimal]", label=",")
    page.select_option("[name=delimiter]", "none")
    page.click("text=Read again")
    expect(page.locator("#reading")).to_have_text(
        "3 rows and 1 column, read as text: decimal commas."
    )


def test_a_failed_jobs_report_is_in_words_for_a_browser(server, visit):
    job = server.wait(server.submit(**example_request(METHODS["tclust"]), timeout_seconds=1e-6))
    page = visit(server.url + job["links"]["report"])
    expect(page.locator("#status")).to_have_text("The job failed")
    expect(page.locator("#job-problem")).to_have_text(job["error"]["detail"].replace("`", ""))
    assert job["error"]["detail"] in problem(server.http.get(job["links"]["report"]), 409)


def test_a_scoring_job_has_a_report_with_its_alerts(server, visit):
    fitted = server.run(**example_request(METHODS["tclust"]))
    model = ok(server.http.post("/v1/models", json={"name": "shown", "job_id": fitted["id"]}))
    table = ok(server.http.post("/v1/datasets", json={"columns": COLUMNS, "data": example_rows()}))
    request = {"model": model["id"], "dataset_id": table["id"]}
    job = server.wait(ok(server.http.post("/v1/jobs", json=request)))
    report = report_in(visit(f"{server.url}/#job={job['id']}"))
    flagged = [str(row["row"]) for row in server.rows(job, flagged=True, order="score")]
    assert report.locator("#rows td:first-child").all_inner_texts() == flagged != []


def test_a_waiting_job_shows_that_and_can_be_cancelled(sqlite_url, visit):
    with Server(sqlite_url, workers=0) as idle:
        job = idle.submit(**example_request(METHODS["tclust"]))
        page = visit(f"{idle.url}/#job={job['id']}")
        expect(page.locator("#status")).to_have_text("Waiting for a worker…")
        page.click("#cancel")
        expect(page.locator("#status")).to_have_text("The job was cancelled")


def test_a_service_with_keys_asks_for_one_and_keeps_it_out_of_addresses(sqlite_url, visit):
    with Server(sqlite_url, workers=1) as keyed:
        job = keyed.run(**example_request(METHODS["tclust"]))
        command = [TRIMWATCH, "keys", "create", "--workspace", "default"]
        made = subprocess.check_output(
            command, env={"TRIMWATCH_DATABASE_URL": sqlite_url}, text=True
        )
        key, addresses = made.split()[-1], []
        for screen, path in ("phone", job["links"]["report"]), ("desktop", "/"):
            page = visit(keyed.url + path, screen)
            page.on("request", lambda sent: addresses.append(sent.url))
            page.fill("#key-text", "wrong ✓")
            page.click("text=Continue")
            expect(page.locator("#problem")).to_contain_text("unknown")
            page.fill("#key-text", f" {key} ")
            page.press("#key-text", "Enter")
            if path == "/":
                page.click("#recent a")
            expect(report_in(page).locator("h1")).to_contain_text("3 clusters")
        assert addresses
        assert key not in "".join([*addresses, page.url])
        # The report's frame has no origin, and so cannot reach the key.
        assert page.frames[1].evaluate("origin") == "null"
        page.click("#forget")
        expect(page.locator("#key")).to_be_visible()


@pytest.mark.parametrize("path", ["/", "/page/main.js", "/page/frame.html"])
def test_the_page_has_a_policy_and_is_only_for_this_machine_while_open(server, path):
    policy = server.http.get(path).raise_for_status().headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy or policy.startswith("sandbox allow-scripts allow-downloads;")
    for headers in {"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}:
        problem(server.http.get(path, headers=headers), 403)


def test_the_reference_runs_its_example_and_offers_a_file_picker(server, visit):
    page = visit(f"{server.url}/docs")
    expect(page.locator(".opblock-tag a").first).to_have_text("datasets")
    for route, status in ("datasets-upload_dataset", "201"), ("jobs-create_job", "202"):
        block = page.locator(f"#operations-{route}")
        block.locator(".opblock-summary-control").click()
        if status == "201":
            file = {"name": "a.csv", "mimeType": "text/csv", "buffer": GERMAN.encode()}
            block.locator("input[type=file]").set_input_files(file)
        block.locator(".execute").click()
        expect(block.locator(".live-responses-table tbody .response-col_status")).to_have_text(
            status
        )
    expect(block.locator(".live-responses-table")).to_contain_text("succeeded")


def test_a_column_that_counts_time_is_shown_as_used_by_screen(server, visit):
    page = visit(server.url)
    rows = "".join(f"{step},{step * 7 % 11}.5,{step * 5 % 13}.5\n" for step in range(1, 60))
    page.wait_for_selector("#drop")
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": f"step,a,b\n{rows}".encode()}
    page.set_input_files("#file", file)
    expect(page.get_by_label("Role of step")).to_have_value("use")
    assert (
        f"/{PERIOD_NAME.pattern.removeprefix('(?i)')}/i" in server.http.get("/page/table.js").text
    )
