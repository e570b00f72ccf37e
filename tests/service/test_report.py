"""Reports, opened in a real browser with the network off."""

import os
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from tests.planted import planted_clusters
from trimwatch.algorithms import METHODS
from trimwatch.service.work.example import example_request

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="No Chromium")

ALPHAS = [0, 0.02, 0.04, 0.06, 0.08, 0.1]
KINDS = {
    "one axis": ("tclust", {"params": {"k": 3}, "grid": {"alpha": ALPHAS}}, ["Each row along"]),
    "two axes": ("tclust", {"params": {}}, ["Along the grid", "The objective"]),
    "three axes": (
        "fuzzy_regression",
        {
            "params": {"response": "amount"},
            "features": ["items"],
            "grid": {"k": [2, 3], "alpha": ALPHAS, "m": [1, 1.2]},
        },
        ["The regression lines", "m = 1.2"],
    ),
    "stability": (
        "tkmeans",
        {"params": {}, "grid": {"k": [2, 3, 4], "alpha": [0.05]}, "stability": {"resamples": 8}},
        ["instability", "Stability of each cluster"],
    ),
    "screen": ("screen", {}, ["Scores", "threshold", "against about"]),
    "mask": ("sclust", {}, ["The snipped cells"]),
    "blocks": ("double_kmeans", {}, ["The reordered table"]),
    "forward": ("forward_search", {}, ["The forward plot", "Entry plot"]),
    "random starts": ("forward_clusters", {}, ["Distinct searches", "Searches by their distance"]),
}


@pytest.fixture(scope="module")
def opened(server):
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        context = browser.new_context(offline=True, viewport={"width": 1180, "height": 900})

        def open_report(job, file):
            file.write_bytes(server.http.get(job["links"]["report"]).raise_for_status().content)
            page, faults = context.new_page(), []
            page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
            page.on("pageerror", faults.append)
            page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))
            page.goto(file.as_uri(), timeout=120_000)
            page.wait_for_selector(".plot .main-svg")
            drawn = page.locator(".plot:has(.point, .js-line, .hm image)")
            assert drawn.count() == page.locator(".plot").count()
            assert faults == []
            return page

        yield open_report
        browser.close()


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_of_each_kind_draws_its_plots(server, opened, tmp_path, kind):
    name, changes, phrases = KINDS[kind]
    job = server.run(**example_request(METHODS[name]) | changes)
    with opened(job, tmp_path / "report.html") as page:
        text = page.inner_text("body")
        assert [phrase for phrase in phrases if phrase not in text] == []
        assert page.inner_text("h1") == server.get(job["links"]["summary"])["finding"]
        if folder := os.environ.get("TRIMWATCH_TEST_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{kind}.png", full_page=True)


def test_a_large_table_gives_a_small_page_and_its_text_stays_text(server, opened, tmp_path):
    x, _ = planted_clusters(60_000, 3, 3)
    x[0, 0], x[1, 1] = 1e300, np.nan
    names = ["</script><script>throw 1</script>", "<a href='x'>b</a>", "{{ 7 * 7 }}"]
    ids = [f"<img src=x onerror='throw {at}'>" for at in range(len(x))]
    data = np.where(np.isnan(x), None, x).tolist()
    with opened(
        server.run("screen", data=data, columns=names, row_ids=ids), tmp_path / "r.html"
    ) as page:
        assert (tmp_path / "r.html").stat().st_size < 10_000_000
        assert page.locator("td").first.inner_text() == ids[0]
        assert set(names) <= set(page.locator(".xtitle, .ytitle").all_text_contents())
        assert page.locator("img, a").count() == 0
