"""The size of a large job's report, and how soon a browser shows it."""

import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import trimwatch
from benchmarks.harness import heading, row
from tests.planted import planted_clusters

CASES = {
    "`screen`": ("screen", {}, {}),
    "`tclust`, 5% trimmed": ("tclust", {}, {"k": 5, "alpha": 0.05}),
    "`tclust`, four levels": ("tclust", {"alpha": [0, 0.02, 0.05, 0.1]}, {"k": 5}),
}


def run():
    heading(
        "Reports of 1,000,000 x 10, in Chromium. Its times are of the page's own thread.",
        *("job", "to make, s", "MB", "to the list, s", "to the last plot, s", "wall clock, s"),
    )
    table = planted_clusters(1_000_000, 10, 5)[0]
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for title, (name, grid, params) in CASES.items():
            method, file = getattr(trimwatch, name), Path(folder, "report.html")
            found = method.monitor(table, grid, **params)
            fit = found.points[found.recommended.index if found.recommended else 0].fit
            began = time.process_time()
            method.report(fit, table).save(file)
            made = time.process_time() - began
            row(title, made, file.stat().st_size / 1e6, *_open(browser.new_page(), file))


def _open(page, file):
    tools, began = page.context.new_cdp_session(page), time.perf_counter()
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.goto(file.as_uri())
    for sign in "#rows td", "body[aria-busy=false]":
        page.wait_for_selector(sign, timeout=120_000)
        metrics = tools.send("Performance.getMetrics")["metrics"]
        yield next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
    yield time.perf_counter() - began
    page.close()
