"""The files that the code generates. `make generated` writes them, and a test checks for drift."""

import json
from pathlib import Path

import yaml

from trimwatch.service.api.app import create_app
from trimwatch.service.example import COLUMNS, example_rows

ROOT = Path(__file__).parent.parent


def contents():
    head = {"method": "tclust", "params": {"k": 3}, "grid": {"alpha": [0, 0.02, 0.04, 0.06, 0.08]}}
    rows = ",\n".join(f"  {row}" for row in example_rows())
    job = f'{json.dumps(head)[:-1]},\n "columns": {json.dumps(COLUMNS)},\n "data": [\n{rows}\n]}}\n'
    lines = [["id", *COLUMNS], *([f"p{at:03}", *row] for at, row in enumerate(example_rows(), 1))]
    document = json.loads(json.dumps(create_app().openapi()))
    return {
        "openapi.yaml": yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=100),
        "examples/job.json": job,
        "examples/payments.csv": "".join(",".join(map(str, line)) + "\n" for line in lines),
    }


if __name__ == "__main__":
    for name, text in contents().items():
        (ROOT / name).write_text(text)
