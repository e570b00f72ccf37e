"""Public data sets and the peers' results on them, which are kept outside the project."""

import csv
import gzip
import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest

SHARED = Path(os.environ.get("TRIMWATCH_TEST_DATA", Path(__file__).parents[2] / "shared"))
DATA = SHARED / "data"

needs_public_data = pytest.mark.skipif(
    not DATA.is_dir() and not os.environ.get("CI"), reason="TRIMWATCH_TEST_DATA is not there"
)


@cache
def records(name):
    """The rows of a data set, as text under their columns' names."""
    plain = DATA / f"{name}.csv"
    with plain.open() if plain.exists() else gzip.open(f"{plain}.gz", "rt") as file:
        return list(csv.DictReader(file))


def columns_of(name, *columns):
    """Numeric columns as a matrix, with NaN for an empty cell."""
    return np.array([[float(row[column] or "nan") for column in columns] for row in records(name)])


@cache
def reference(name):
    return json.loads((SHARED / "reference" / f"{name}.json").read_text())


def banknotes():
    return columns_of(
        "swissbank", "length", "ht_left", "ht_right", "if_lower", "if_upper", "diagonal"
    )


ODD_FORGERIES = {110, 115, 137, 147, 159, 160, 161, 166, 167, 170, 179, 181, 186, 191, 193}
