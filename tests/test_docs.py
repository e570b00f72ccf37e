"""The generated files are current, and the docs' examples run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import trimwatch
from tests.generated import ROOT, contents

PAGES = sorted(
    page.relative_to(ROOT).as_posix() for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
)
# Blocks marked `console` are for commands that never end or that change the machine.
RUNNERS = {
    "sh": ["bash", "-eo", "pipefail", "-c"],
    "python": [sys.executable, "-c"],
    "js": ["node", "--input-type=module", "-e"],
}


def examples(page, language):
    return "\n".join(
        re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    )


def test_the_generated_files_are_current():
    stale = [name for name, text in contents().items() if (ROOT / name).read_text() != text]
    assert not stale, "Run `make generated`."


@pytest.mark.parametrize(
    ("page", "language"),
    [(page, kind) for page in PAGES for kind in RUNNERS if examples(page, kind)],
)
def test_the_examples_of_a_page_run_in_order(server, tmp_path, page, language):
    needed = {"sh": ["curl", "jq"], "js": ["node"]}.get(language, [])
    if not all(map(shutil.which, needed)) and not os.environ.get("CI"):
        pytest.skip(f"The examples need {' and '.join(needed)}")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    code = examples(page, language).replace("http://127.0.0.1:8000", server.url)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [*RUNNERS[language], code],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "urn:trimwatch:" not in done.stdout


def test_the_readme_opens_with_alerts_that_the_example_gives():
    _, *shown = (line.split(maxsplit=1) for line in examples("README.md", "text").splitlines())
    payments = pd.read_csv(ROOT / "examples/payments.csv")
    top = trimwatch.screen.summary(trimwatch.screen(payments), payments).top_rows[:5]
    assert len(shown) == 3
    assert [row for row in shown if row not in [[one.id, one.why] for one in top]] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", (ROOT / page).read_text())
    assert [
        target for target in targets if not (ROOT / page).parent.joinpath(target).exists()
    ] == []
