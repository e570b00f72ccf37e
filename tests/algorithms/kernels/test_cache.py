"""The cache of compiled kernels, on a copy of the package that the tests may edit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import trimwatch
from trimwatch.algorithms.kernels import compiled

_IMPORT = f"from {compiled.__name__} import inlined, kernel\n"
_CALLER = f"""{_IMPORT}from trimwatch.algorithms.callee import factor
@kernel
def times(x):
    return x * factor()
"""
_RUN = "from trimwatch.algorithms.caller import times as t; print(t(2), len(t.stats.cache_hits))"
# Permissions do not stop root, so this refuses every write as a read-only disk would.
_READ_ONLY = """import os, sys
def refuse(event, arguments):
    if event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise OSError(30, "Read-only file system")
sys.addaudithook(refuse)
"""


@pytest.fixture
def run(tmp_path):
    package = tmp_path / "trimwatch"
    shutil.copytree(Path(trimwatch.__file__).parent / "algorithms", package / "algorithms")
    for folder in package, package / "algorithms":
        (folder / "__init__.py").write_text("")
    (package / "algorithms/caller.py").write_text(_CALLER)

    def run(factor, before=""):
        callee = f"{_IMPORT}@inlined\ndef factor():\n    return {factor}\n"
        (package / "algorithms/callee.py").write_text(callee)
        return subprocess.check_output(
            [sys.executable, "-B", "-c", before + _RUN],
            cwd=tmp_path,
            env=os.environ | {"TRIMWATCH_CACHE_DIR": str(tmp_path / "cache")},
            text=True,
        ).split()

    return run


def test_a_kernel_is_loaded_until_a_function_that_it_calls_changes(run):
    assert [run(3), run(3), run(4)] == [["6", "0"], ["6", "1"], ["8", "0"]]


def test_a_read_only_cache_is_read_and_what_it_lacks_is_compiled(run):
    run(3)
    assert [run(3, _READ_ONLY), run(4, _READ_ONLY)] == [["6", "1"], ["8", "0"]]
