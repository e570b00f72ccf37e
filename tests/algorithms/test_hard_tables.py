"""Every method on awkward tables: it refuses before queueing, or it scores every usable row."""

import numpy as np
import pytest

from trimwatch.algorithms import METHODS, InvalidInput
from trimwatch.algorithms.data.frames import frame_of
from trimwatch.algorithms.data.roles import Roles, choose_features
from trimwatch.algorithms.data.table import table_to_fit
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.monitoring.plan import plan

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.parametrize("name", METHODS)]

RANDOM = np.random.default_rng(0)
BASE = RANDOM.normal(size=(62, 3)) + np.repeat([0, 8, 25], [30, 30, 2])[:, None]


def changed(place, value):
    table = BASE.copy()
    table[place] = value
    return table


TABLES = {
    "copies": changed(slice(40), BASE[0]),
    "constant column": np.c_[BASE, np.ones(62)],
    "rare ones": np.c_[BASE, np.arange(62) % 10 == 0],
    "equal rows": np.ones((50, 3)),
    "one row differs": np.eye(40, 1) * np.ones(3),
    "missing cell": changed((5, 1), np.nan),
    "many missing cells": changed(RANDOM.random(BASE.shape) < 0.6, np.nan),
    "infinite cell": changed((5, 1), np.inf),
    "wild cell": changed((5, 0), -1.7e308),
    "next to no spread": np.c_[
        [0, 0, -2, -1, 0, 0, 1e-300, 0, 0], [0, 0, 1, 1e-300, 1, 0, 1, -1, 0]
    ],
    "offset": BASE + 1e9,
    "huge": BASE * 1e300,
    "tiny": BASE * 1e-300,
    "mixed units": BASE * [1e300, 1, 1e-300],
    "wide": RANDOM.normal(size=(20, 50)),
    "one column": BASE[:, :1],
    "two columns": BASE[:, :2],
    "discrete": RANDOM.integers(0, 2, (60, 3)).astype(float),
    "collinear": np.c_[BASE, BASE[:, 1] + BASE[:, 2]],
    **{f"{rows} rows": RANDOM.normal(size=(rows, 3)) for rows in (1, 3, 5, 8, 12)},
}
# The most of these is merely slow.
EFFORTS = ("n_starts", "n_simulations")


def example(method):
    return {key: "x0" if key == "response" else value for key, value in method.example.items()}


def ends_of_ranges(method):
    for key, field in method.settings.model_json_schema()["properties"].items():
        for option in field.get("anyOf", [field]):
            if option.get("type") in ("integer", "number"):
                yield {key: option.get("minimum", 1e-300)}
                if key not in EFFORTS:
                    yield {key: option.get("maximum", len(BASE) - 3)}


def table_of(data, params, accepts):
    frame, asked = frame_of(data), Roles.of((), params, None)
    features, _ = choose_features(frame.types, asked)
    return table_to_fit(frame.table(Roles.of(features, params, None), accepts)[0], accepts)


def use(method, data, params):
    estimator = Estimator(method)
    try:
        table = table_of(data, params, method.accepts)
        plan(method, params, {}).errors(table)
    except InvalidInput:
        return
    fit = estimator(data, **params)
    assert np.isfinite(estimator.rows(fit, data).score[table.usable]).all()
    estimator.cells(fit, data)
    if method.assigns:
        assert np.isfinite(estimator.assign(fit, data).score[table.usable]).all()
        assert estimator.model(fit, data).reference.at_least[-1] == 0  # None is infinite.


@pytest.mark.parametrize("table", TABLES)
def test_an_awkward_table(name, table):
    use(METHODS[name], TABLES[table], example(METHODS[name]))


def test_each_number_at_the_ends_of_its_range(name):
    method = METHODS[name]
    for end in ends_of_ranges(method):
        use(method, BASE, example(method) | end)


def test_a_few_rows_with_the_number_of_clusters_left_open(name):
    needed = {
        key: value
        for key, value in example(METHODS[name]).items()
        if key in ("response", "dimensions")
    }
    use(METHODS[name], TABLES["8 rows"], needed)
