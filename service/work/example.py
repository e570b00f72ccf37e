"""A small made-up table of card payments, for examples and for compiling the kernels."""

from typing import Any

import numpy as np

from trimwatch.algorithms.fitting.method import AnyMethod

COLUMNS = ["amount", "items", "distance_km", "minutes"]


def example_rows() -> list[list[float]]:
    """Three kinds of purchase, of 60, 50 and 34 rows, and last six rows that fit none of them."""
    random = np.random.default_rng(7)
    kinds = [(60, (25, 4, 3, 12)), (50, (90, 18, 8, 35)), (34, (160, 7, 22, 20))]
    spreads = np.array([7, 1.0, 1.0, 3])
    usual = []
    for count, center in kinds:
        noise = random.normal(size=(count, 4))
        noise[:, 0] = 0.7 * noise[:, 0] + 0.7 * noise[:, 1]
        usual.append(center + noise * spreads)
    odd = random.uniform((200, 1, 1, 1), (400, 25, 45, 60), (6, 4))
    rows: list[list[float]] = np.abs(np.vstack([*usual, odd])).round(1).tolist()
    return rows


def example_request(method: AnyMethod) -> dict[str, Any]:
    params = dict(method.example)
    return {"method": method.name, "params": params, "columns": COLUMNS, "data": example_rows()}
