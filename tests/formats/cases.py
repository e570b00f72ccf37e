"""The generated tables of a fixture, and what is fitted to them."""

import numpy as np

_CENTERS = np.array([(25, 4, 3, 12), (90, 18, 8, 35), (160, 7, 22, 20)])
_COLUMNS = ["amount", "items", "distance_km", "minutes"]


def _plain(random, count):
    """Three groups, a few far rows, and a few rows with one far cell."""
    noise = random.normal(size=(count, 4))
    noise[:, 0] = 0.7 * noise[:, 0] + 0.7 * noise[:, 1]
    values = _CENTERS[random.choice(3, count, p=[0.45, 0.33, 0.22])] + noise * (7, 1, 1, 3)
    values[-3:] = random.uniform((200, 1, 1, 1), (400, 40, 60, 90), (3, 4))
    values[[4, 9], [1, 3]] += 45
    return dict(zip(_COLUMNS, values.round(2).T, strict=True))


def _holed(random, count):
    columns = _plain(random, count)
    for name in "items", "minutes":
        columns[name][random.random(count) < 0.08] = np.nan
    return columns


def _sales(random, count):
    """Skewed amounts, a 0/1 column, missing cells, and segments of very different sizes."""
    kind = random.choice(4, count, p=[0.5, 0.3, 0.18, 0.02])
    quantity = np.ceil(random.lognormal(3, 1.2, count))
    value = (quantity * np.array([2, 30, 400, 9])[kind] * random.lognormal(0, 0.1, count)).round(2)
    value[-3:] *= 40
    quantity[random.random(count) < 0.05] = np.nan
    return {
        "product": np.array(["tea", "café", "saffron", "salt"])[kind],
        "shop": np.array([7, 12, 300, 41.5])[kind],
        "quantity": quantity,
        "value": value,
        "margin": random.normal(kind, 1).round(2),
        "online": random.integers(2, size=count),
    }


def _raw(random, count):
    """The sales with who bought them and when, as text."""
    minutes = np.sort(random.integers(20 * 24 * 60, size=count))
    minutes[-5:] = minutes[-1]
    customers = random.integers(12, size=count)
    customers[-5:] = 3
    times = (np.datetime64("2026-03-01T00:00:00") + 60 * minutes).astype(str)
    return {"customer": np.char.add("c", customers.astype(str)), "time": times} | _sales(
        random, count
    )


def _prices(random, count):
    """Noise that grows with the amount."""
    quantity = random.lognormal(3, 1.2, count).round(1)
    value = (quantity * 9 * random.lognormal(0, 0.05, count)).round(2)
    return {"quantity": quantity, "weight": random.normal(5, 1, count).round(2), "value": value}


def _wide(random, count):
    values = random.normal(size=(count, 1)) + 0.5 * random.normal(size=(count, 44))
    values[-3:, ::9] += 6
    values[random.random(values.shape) < 0.005] = np.nan
    return {f"sensor_{at}": column for at, column in enumerate(values.round(1).T)}


def _one_group(random, count):
    values = random.normal(size=(count, 1)) + 0.6 * random.normal(size=(count, 4))
    values[-3:] += (6, -6, 5, 0)
    return dict(zip(_COLUMNS, (50 + 4 * values).round(2).T, strict=True))


TABLES = {
    "plain": (_plain, 90),
    "holed": (_holed, 90),
    "sales": (_sales, 240),
    "raw": (_raw, 400),
    "prices": (_prices, 200),
    "wide": (_wide, 120),
    "one_group": (_one_group, 60),
    "long": (_plain, 5000),
}


def _records(columns, prefix):
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        {"ref": f"{prefix}-{at}"}
        | {name: cell if cell == cell else None for name, cell in zip(columns, row, strict=True)}
        for at, row in enumerate(rows)
    ]


def training_rows(table):
    make, count = TABLES[table]
    return _records(make(np.random.default_rng(1), count), "old")


def new_rows(table):
    """Rows like the training ones but for one moved column, and every kind of bad row."""
    columns = TABLES[table][0](np.random.default_rng(2), 28)
    names = ("customer", "time", "product", "shop")
    first, *_, moved, last = numeric = [name for name in columns if name not in names]
    columns[moved] = columns[moved] + 1.5 * np.nanstd(columns[moved]) * (np.arange(28) >= 10)
    rows = _records(columns, "new")
    rows[0][last] = None
    rows[1] |= dict.fromkeys(numeric[1:])
    rows[2][first] = "broken"
    rows[3][first] = -5
    rows[5][first] = 1e9
    if "product" in columns:
        rows[6] |= {"product": "pepper", "shop": 99}
        rows[7] |= {"product": None, "shop": None}
    return rows


_AMOUNT = {"response": "amount", "k": 2}
_BLOCKS = {"k_rows": 3, "k_columns": 2}
_SOLD = ["quantity", "value", "margin", "online"]

# Each method's table, the parameters of its job, and the axes that make a grid of that job.
METHODS = {
    "cluster": ("holed", {}, {"k": [2, 3]}),
    "screen": ("plain", {}, {"alert_rate": [0.02, 0.05]}),
    "tclust": ("plain", {"k": 3}, {"k": [2, 3], "alpha": [0.05, 0.1]}),
    "tkmeans": ("plain", {"k": 3}, {"k": [2, 3]}),
    "mcd": ("one_group", {}, {"alpha": [0.1, 0.25]}),
    "rtclust": ("plain", {"k": 3}, {"alpha_l": [0.01, 0.025]}),
    "rlg": ("plain", {"dimensions": [0, 1, 2]}, {"alpha": [0.05, 0.1]}),
    "tclustreg": ("plain", _AMOUNT, {"k": [1, 2]}),
    "fuzzy_regression": ("plain", _AMOUNT, {"m": [1.1, 1.5]}),
    "cmeans": ("plain", {"k": 3}, {"k": [2, 3]}),
    "fuzzy_outliers": ("plain", {"k": 3}, {"k": [2, 3]}),
    "skmeans": ("holed", {"k": 3}, {"alpha": [0.02, 0.05]}),
    "sclust": ("holed", {"k": 3}, {"alpha": [0.02, 0.05]}),
    "snipem": ("one_group", {}, {"alpha": [0.02, 0.05]}),
    "stem": ("one_group", {}, {"trim_rows": [2, 4]}),
    "double_kmeans": ("holed", _BLOCKS | {"trim_rows": 3}, {"k_rows": [2, 3]}),
    "snipped_double_kmeans": ("holed", _BLOCKS, {"alpha": [0.02, 0.05]}),
    "forward_search": ("one_group", {"n_simulations": 20}, {"rules": ["improved", "published"]}),
    "forward_clusters": ("plain", {"n_starts": 40, "n_simulations": 0}, {"initial_size": [5, 6]}),
}

# What else changes what is stored or how it scores: the method, table, parameters and other fields.
VARIANTS = {
    "raw": ("screen", "raw", {"direction": {"value": "high"}}, {}),
    "bursts": ("screen", "raw", {"bursts_by": ["customer"]}, {}),
    "wide_groups": ("cluster", "wide", {}, {}),
    "growing_noise": ("tclustreg", "prices", {"response": "value", "k": 1}, {}),
    "logarithms": ("snipem", "prices", {}, {}),
    "text_segments": ("screen", "sales", {"segment_by": "product"}, {"features": _SOLD}),
    "number_segments": ("screen", "sales", {"segment_by": "shop", "top_n": 5}, {}),
    "logged": ("screen", "sales", {"alert_rate": 0.05}, {"features": _SOLD}),
    "one_column": ("screen", "sales", {}, {"features": ["value"]}),
    "holed": ("screen", "holed", {}, {}),
    "wide": ("screen", "wide", {}, {}),
    "long": ("screen", "long", {}, {}),
    "long_clusters": ("tclust", "long", {"k": 3}, {}),
    "rows_left_out": ("tclust", "holed", {"k": 3}, {}),
    "mixture": ("tclust", "plain", {"k": 3, "likelihood": "mixture"}, {}),
    "determinant": (
        "tclust",
        "plain",
        {"k": 3, "restriction": "determinant", "equal_weights": True, "scale": "none"},
        {},
    ),
    "stability": ("tclust", "plain", {}, {"grid": {"k": [2, 3]}, "stability": {"resamples": 4}}),
    "stable_means": ("tkmeans", "plain", {"k": 3}, {"stability": {"resamples": 4}, "seed": 5}),
    "failed_point": ("tkmeans", "plain", {"scale": "none"}, {"grid": {"k": [3, 95]}}),
    "raw_mcd": ("mcd", "one_group", {"reweight": False}, {}),
    "published_reweighting": ("rtclust", "plain", {"k": 3, "rules": "published"}, {}),
    "unscaled_lines": ("rlg", "plain", {"dimensions": [1, 1], "scale": "none"}, {}),
    "far_covariates": ("tclustreg", "plain", _AMOUNT | {"alpha_x": 0.1}, {}),
    "origin": ("tclustreg", "plain", _AMOUNT | {"intercept": False, "equal_weights": True}, {}),
    "published_fuzzy_lines": (
        "fuzzy_regression",
        "plain",
        _AMOUNT | {"intercept": False, "cluster_weights": False, "scale": "none", "m": 1.5},
        {},
    ),
    "crisp_lines": ("fuzzy_regression", "plain", _AMOUNT | {"m": 1}, {}),
    "crisp_means": ("cmeans", "plain", {"k": 3, "m": 1}, {}),
    "possibilistic": ("cmeans", "plain", {"k": 3, "variant": "possibilistic"}, {}),
    "both": ("cmeans", "plain", {"k": 3, "variant": "possibilistic_fuzzy", "eta": 3}, {}),
    "given_centers": (
        "fuzzy_outliers",
        "plain",
        {"centers": _CENTERS.tolist(), "fence": "squared", "reference": "ambiguous", "power": 3},
        {},
    ),
    "budget_means": ("skmeans", "holed", {"k": 3, "alpha": 0.03, "trim_rows": 3}, {}),
    "budget_clusters": ("sclust", "holed", {"k": 3, "alpha": 0.03, "scale": "none"}, {}),
    "released_budget": ("sclust", "plain", {"k": 3, "alpha": 0.05, "release": True}, {}),
    "tied_cells": ("snipem", "sales", {}, {"features": _SOLD}),
    "budget_rows": ("stem", "holed", {"alpha": 0.03, "trim_rows": 3}, {}),
    "trimmed_column": (
        "double_kmeans",
        "plain",
        _BLOCKS | {"trim_columns": 1, "scale": "auto"},
        {},
    ),
    "scaled_blocks": ("snipped_double_kmeans", "plain", _BLOCKS | {"scale": "auto"}, {}),
    "several_populations": ("forward_search", "plain", {"n_simulations": 0}, {}),
}


def requests():
    """Each job's name, table and request."""
    for method, (table, params, grid) in METHODS.items():
        fixed = {name: value for name, value in params.items() if name not in grid}
        yield method, table, {"method": method, "params": params}
        yield f"{method}.grid", table, {"method": method, "params": fixed, "grid": grid}
    for name, (method, table, params, fields) in VARIANTS.items():
        yield f"{method}.{name}", table, {"method": method, "params": params, **fields}
