"""Reports, opened from a file with the network off."""

import csv
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import trimwatch
from tests.planted import planted_clusters
from trimwatch.algorithms import METHODS
from trimwatch.service.work.example import COLUMNS, example_rows

EXAMPLE = pd.DataFrame(example_rows(), columns=COLUMNS)
NAMED = EXAMPLE.assign(id=[f"p{at}" for at in range(150)], kind=[*"a" * 60, *"b" * 50, *"c" * 40])
INKED = """() => [...document.querySelectorAll(".plot")].map((plot) => {
  const canvas = plot.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const isDark = data.some((value, at) => at % 4 === 3 && value > 0 && data[at - 2] < 200);
  return isDark || [...plot.querySelectorAll("path")].some((path) => path.getTotalLength() > 0);
})"""


@pytest.fixture
def opened(visit, tmp_path):
    def open_report(name, data, grid=None, screen="desktop", **params):
        method, file = getattr(trimwatch, name), tmp_path / "report.html"
        found = method.monitor(data, grid or {}, **params)
        fit = found.points[found.recommended.index if found.recommended else 0].fit
        method.report(fit, data).save(file)
        return settled(visit(file.as_uri(), screen)), fit, found

    return open_report


def settled(page):
    page.wait_for_selector("body[aria-busy=false]")
    return page


def figure(page, title):
    return page.locator("figure", has=page.locator("h3", has_text=title)).first


def listed(page):
    return page.locator("#rows tbody td:first-child").all_inner_texts()


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def drag(page, plot, start, end):
    """Both are shares of the plot's width and height."""
    plot.scroll_into_view_if_needed()
    box = plot.bounding_box()
    for (across, down), then in (start, page.mouse.down), (end, page.mouse.up):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        then()
    settled(page)


@pytest.mark.parametrize("name", METHODS)
def test_every_method_draws_named_plots_and_fits_a_phone(opened, name):
    page, fit, _ = opened(name, EXAMPLE, screen="phone", **METHODS[name].example)
    summary = getattr(trimwatch, name).summary(fit, EXAMPLE)
    expect(page.locator("h1")).to_have_text(summary.finding)
    cells = {cell for table in summary.estimates for row in table.rows for cell in row}
    shown = page.locator("#estimates :is(th, td)").all_text_contents()
    assert cells <= {text.lstrip("●") for text in shown}
    assert len(inked := page.evaluate(INKED)) >= 2
    assert all(inked)
    assert all(titles := page.locator(".plot .title").all_text_contents())
    assert not [title for title in titles if "_" in title.split("(")[0].replace("distance_km", "")]
    assert not re.search(r"NaN|undefined|null|\bnan\b", page.text_content("main"))
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_every_alert_is_listed_to_sort_search_and_save(opened):
    page, fit, _ = opened("screen", NAMED, features=COLUMNS, top_n=30)
    rows = trimwatch.screen.rows(fit, NAMED).to_frame().query("flagged").sort_values("score")
    by_score = rows.id.tolist()[::-1]
    assert listed(page) == by_score
    page.click("#rows th >> text=amount")
    assert listed(page)[0] == NAMED.id[NAMED.amount.idxmax()]
    assert "blamed" in page.locator("#rows td", has_text=re.compile("^390.5$")).get_attribute(
        "class"
    )
    file = saved(page)
    assert {line["id"]: float(line["amount"]) for line in file} == dict(
        NAMED.loc[rows.row, ["id", "amount"]].to_numpy()
    )
    page.fill("#search", "P148")
    assert listed(page) == ["p148"]


def test_rows_are_marked_by_keyboard_and_a_saved_column_keeps_a_name_of_its_own(opened):
    page, *_ = opened("screen", NAMED.rename(columns={"amount": "Score"}), top_n=5)
    page.locator("#rows tbody tr").first.focus()
    for key in "Enter", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#clear")).to_have_text("Clear 2 selected rows")
    assert {"Score", "data_Score"} <= saved(page)[0].keys()


def test_a_click_on_a_curve_or_a_slider_shows_that_fit(opened):
    grid = {"k": [2, 3], "alpha": [0, 0.04, 0.1]}
    page, fit, found = opened("tclust", NAMED, grid)

    def assert_shows(other):
        summary = trimwatch.tclust.summary(other, NAMED)
        expect(page.locator("h1")).to_have_text(summary.finding)
        assert set(listed(page)) == set(NAMED.id[other.labels == -1])
        assert listed(page)[0] == summary.top_rows[0].id
        legend = figure(settled(page), "Clusters").locator(".legend").inner_text()
        assert legend.count("Cluster") == other.params["k"]

    curves = figure(page, "Information criterion")
    curves.scroll_into_view_if_needed()
    place = curves.bounding_box()
    curves.locator("[data-fit='2']").click(force=True)
    assert_shows(found.points[2].fit)
    assert curves.bounding_box()["y"] == pytest.approx(place["y"], abs=2)
    page.get_by_label("Clusters (k)").first.fill("1")
    assert_shows(found.points[5].fit)
    page.click("text=Back to the report's fit")
    assert_shows(fit)


def test_a_selection_shows_everywhere_and_pointing_names_a_row(opened):
    page, fit, _ = opened(
        "forward_search", NAMED[:60].assign(amount=[300, 200, *NAMED.amount[2:60]])
    )
    index, paths = figure(page, "How far each row"), figure(page, "Each row's distance")
    drag(page, index.locator(".plot"), (0.02, 0.01), (0.99, 0.3))
    assert listed(page) == ["p0", "p1"]
    assert {"p0"} <= set(paths.locator(".name").all_text_contents()) <= {"p0", "p1"}
    index.get_by_text("Zoom in").click()
    index.get_by_text("Zoom out").click()
    page.click("#clear")
    page.click("#rows td >> text=p1")
    settled(page)
    assert index.locator(".name").all_text_contents() == ["p1"]
    page.click("#clear")

    drag(page, paths.locator(".plot"), (0.4, 0.01), (0.5, 0.3))
    assert listed(page) == ["p0", "p1"]
    name = index.locator(".name", has_text="p0")
    name.scroll_into_view_if_needed()
    box = name.bounding_box()
    page.mouse.move(box["x"] - 7, box["y"] + box["height"] / 2)
    expect(page.locator("#tip")).to_contain_text("amount is 300")
    assert fit.labels[0] == -1


def test_known_groups_colour_the_rows_and_twelve_clusters_differ(opened):
    page, *_ = opened("tkmeans", NAMED, k=12, alpha=0)
    legend = figure(page, "Clusters").locator(".legend")
    colors = legend.locator(".swatch").evaluate_all("(all) => all.map((one) => one.style.color)")
    assert len(set(colors)) == 12
    page.get_by_label("Colour by").select_option(label="Colour by kind")
    expect(legend).to_have_text("●a●b●c")


def test_a_swipe_on_a_phone_scrolls_and_changes_no_plot(opened):
    page, *_ = opened("tclust", EXAMPLE, screen="phone", k=3, alpha=0.04)
    plot = page.locator(".plot").first
    plot.scroll_into_view_if_needed()
    box, ticks, top = plot.bounding_box(), plot.text_content(), page.evaluate("scrollY")
    touch = page.context.new_cdp_session(page)
    for kind, moved in ("Start", 0), ("Move", 40), ("Move", 90), ("Move", 140), ("End", None):
        points = [] if moved is None else [{"x": 200, "y": box["y"] + 200 - moved}]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.wait_for_function(f"() => scrollY > {top}")
    assert plot.text_content() == ticks
    expect(page.locator("#clear")).to_be_hidden()


def test_a_wide_table_keeps_its_trimmed_column_and_like_names_apart(opened):
    random = np.random.default_rng(0)
    x = random.normal(size=(500, 150)) + 5 * np.outer(np.arange(500) % 2, np.arange(150) % 2)
    x[:, 131] = random.normal(0, 90, 500)
    table = pd.DataFrame(x, columns=[f"{'long ' * 14}{at}" for at in range(150)])
    page, *_ = opened("double_kmeans", table, k_rows=2, k_columns=2, trim_rows=0, trim_columns=1)
    plot = page.locator(".plot").last
    plot.hover(position={"x": plot.bounding_box()["width"] - 15, "y": 100})
    expect(page.locator("#tip")).to_contain_text("long 131:")
    assert "trimmed" in plot.locator("text").all_text_contents()
    assert "Drawn from" not in page.inner_text("main")


def test_a_large_table_keeps_every_alert_and_its_text_stays_text(opened, tmp_path):
    x, _ = planted_clusters(60_000, 3, 3)
    x[0, 0], x[1, 1] = 1e300, np.nan
    names = ["</script><script>throw 1</script>", "=<a href='x'>b</a>", "{{ 7 * 7 }}"]
    ids = [f"=1+\"<img src=x onerror='throw {at}'>\",\n" for at in range(len(x))]
    table = pd.DataFrame(x, columns=names).assign(id=ids)
    page, fit, _ = opened("screen", table, id_column="id", alert_rate=0.2)
    flagged = int(fit.statistics["flagged"])
    assert (tmp_path / "report.html").stat().st_size < 3_000_000
    assert f"all {flagged:,} flagged rows" in page.inner_text("figcaption")
    assert page.locator("#rows td").first.text_content() == ids[0]
    assert set(names) <= set(page.locator(".plot .title").all_text_contents())
    assert page.locator("img, a").count() == 0
    page.click("#next")
    assert page.inner_text("#count") == f"101 to 200 of {flagged:,} rows"
    file = saved(page)
    assert len(file) == flagged
    assert (file[0]["id"], file[0][names[0]]) == (f"'{ids[0]}", "1e+300")
    assert f"'{names[1]}" in file[0]
