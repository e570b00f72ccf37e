"""python -m tests.installed TRIMWATCH: run the example job on an installed `trimwatch` command."""

import json
import os
import sys
import tempfile

from tests.generated import ROOT
from tests.server import Server

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    with Server(f"sqlite:///{folder}/trimwatch.sqlite", executable=sys.argv[1]) as server:
        job = server.run(**json.loads((ROOT / "examples/job.json").read_text()))
        sizes = server.result(job, fit=2)["sizes"]
        assert sizes == [60, 50, 34], sizes
        for path in "/", "/page/main.js", "/page/base.css", job["links"]["report"]:
            server.http.get(path).raise_for_status()
        print("The installed service ran the example job.")
