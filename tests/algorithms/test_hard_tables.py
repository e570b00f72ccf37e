"""Every method on awkward tables: it scores every usable row, but for the refusals listed here."""

from contextlib import nullcontext

import numpy as np
import pytest

from trimwatch.algorithms import METHODS, InvalidInput
from trimwatch.algorithms.data.frames import frame_of
from trimwatch.algorithms.data.roles import choose_features
from trimwatch.algorithms.data.table import table_to_fit
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.models.model import encode_model, imported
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

LINES = {"tclustreg", "fuzzy_regression"}
FORWARD = {"forward_search", "forward_clusters"}
BLOCKS = {"double_kmeans", "snipped_double_kmeans"}
TCLUST = {"tclust", "rtclust"}
# These drop a row with a gap, and then need more rows than there are clusters.
COMPLETE_ROWS = TCLUST | LINES | FORWARD | {"mcd", "rlg"}
SNIPPED_GAUSSIANS = {"sclust", "snipem", "stem"}
# The methods that must refuse a table before queueing. All others must fit it.
REFUSED_BY = {
    "equal rows": {*METHODS},
    "one row differs": {*METHODS} - {"cluster", "screen", "mcd", "snipem", "stem"},
    "many missing cells": COMPLETE_ROWS,
    "infinite cell": {*METHODS},
    "next to no spread": TCLUST | {"stem"},
    "wide": COMPLETE_ROWS - {"rlg"} | SNIPPED_GAUSSIANS,
    "one column": LINES | BLOCKS | {"rlg"},
    "collinear": LINES | FORWARD,
    "1 rows": {*METHODS},
    "3 rows": {*METHODS} - {"screen", "cmeans", "skmeans", "snipped_double_kmeans"},
    "5 rows": COMPLETE_ROWS | {"sclust", "stem", "double_kmeans"},
    "8 rows": TCLUST | LINES | {"sclust", "stem"},
    "12 rows": TCLUST,
}
# The ends that BASE is too small for, or that contradict the example's other parameters.
REFUSED_ENDS = [
    ({"k": 100}, {*METHODS}),
    ({"k_rows": 100}, BLOCKS),
    ({"k_columns": 100}, BLOCKS),
    ({"trim_columns": 59}, BLOCKS),
    ({"trim_rows": 59}, SNIPPED_GAUSSIANS | {"skmeans"}),
    ({"alpha": 0}, {"rtclust"}),
    ({"alpha_l": 59}, {"rtclust"}),
    ({"initial_size": 2}, {"forward_clusters"}),
]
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


def table_of(data, params, method):
    accepts, roles_of = method.accepts, method.settings.roles
    frame, asked = frame_of(data), roles_of((), params, None)
    features, _ = choose_features(frame.types, asked)
    return table_to_fit(frame.table(roles_of(features, params, None), accepts)[0], accepts)


def use(method, data, params, is_refused=False):
    with pytest.raises(InvalidInput) if is_refused else nullcontext():
        table = table_of(data, params, method)
        plan(method, params, {}).errors(table)
    if is_refused:
        return
    estimator = Estimator(method)
    fit = estimator(data, **params)
    assert np.isfinite(estimator.rows(fit, data).score[table.usable]).all()
    estimator.cells(fit, data)
    if method.assigns:
        assert np.isfinite(estimator.assign(fit, data).score[table.usable]).all()
        model = imported(encode_model(estimator.model(fit, data)))
        assert model.reference.at_least[-1] == 0  # None is infinite.


@pytest.mark.parametrize("table", TABLES)
def test_an_awkward_table(name, table):
    use(METHODS[name], TABLES[table], example(METHODS[name]), name in REFUSED_BY.get(table, ()))


def test_each_number_at_the_ends_of_its_range(name):
    method = METHODS[name]
    for end in ends_of_ranges(method):
        is_refused = any(end == other and name in names for other, names in REFUSED_ENDS)
        use(method, BASE, end if "top_n" in end else example(method) | end, is_refused)


def test_a_few_rows_with_the_number_of_clusters_left_open(name):
    needed = {
        key: value
        for key, value in example(METHODS[name]).items()
        if key in ("response", "dimensions")
    }
    use(METHODS[name], TABLES["8 rows"], needed)
