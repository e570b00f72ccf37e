"""The files that the code generates. `make generated` writes them, and a test checks for drift."""

import json
import re
import textwrap
from pathlib import Path

import yaml

from trimwatch import algorithms
from trimwatch.service.api.app import create_app
from trimwatch.service.work.example import COLUMNS, example_rows
from trimwatch.service.work.payments import payments_csv

ROOT = Path(__file__).parent.parent


def stub():
    """The package's names and each method's parameters, for editors and type checkers."""
    estimators = {name: getattr(algorithms, name) for name in algorithms.METHODS}
    others = [name for name in algorithms.__all__ if name not in estimators]
    lines = [
        "# Generated from the methods' Settings by `make generated`.",
        '# mypy: disable-error-code="override"',
        "from collections.abc import Mapping, Sequence",
        "from typing import Any, Literal",
        "",
        *(f"from trimwatch.algorithms import {name} as {name}" for name in others),
        "from trimwatch.algorithms.library import Estimator",
        "",
        "__version__: str",
    ]
    for name, estimator in estimators.items():
        parameters = ["self", *map(stub_parameter, estimator.__signature__.parameters.values())]
        parameters[2:2] = ["/", "*"]
        lines += [
            f"\nclass _{name}(Estimator[Any]):",
            f"    def __call__({', '.join(parameters)}) -> Fit[Any]:",
            textwrap.indent(f'r"""{estimator.__doc__}\n"""', " " * 8),
            f"\n{name}: _{name}",
        ]
    return "\n".join(lines) + "\n"


def stub_parameter(parameter):
    text = re.sub(r"typing\.|collections\.abc\.", "", str(parameter)).replace("Ellipsis", "...")
    return re.sub(r"Optional\[(.*)\]", r"\1 | None", text)


class Dumper(yaml.SafeDumper):
    """Writes each row of an example's table on one line."""

    def represent_sequence(self, tag, items, flow_style=None):
        return super().represent_sequence(tag, items, any(type(item) is float for item in items))


def contents():
    head = {"method": "tclust", "params": {"k": 3}, "grid": {"alpha": [0, 0.02, 0.04, 0.06, 0.08]}}
    rows = ",\n".join(f"  {row}" for row in example_rows())
    job = f'{json.dumps(head)[:-1]},\n "columns": {json.dumps(COLUMNS)},\n "data": [\n{rows}\n]}}\n'
    document = json.loads(json.dumps(create_app().openapi()))
    return {
        "openapi.yaml": yaml.dump(
            document, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=100
        ),
        "src/trimwatch/__init__.pyi": stub(),
        "examples/job.json": job,
        "examples/payments.csv": payments_csv(),
    }


if __name__ == "__main__":
    for name, text in contents().items():
        (ROOT / name).write_text(text)
