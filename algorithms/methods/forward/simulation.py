"""Envelopes from searches of simulated normal samples, which hold early in a search too."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.fitting.trajectories import Envelopes
from trimwatch.algorithms.kernels.arrays import Floats, Indices
from trimwatch.algorithms.methods.forward.one_population import MOST_EXACT_ROWS
from trimwatch.algorithms.methods.forward.starts import robust_start
from trimwatch.algorithms.methods.forward.walk import walk

LEVELS = np.array([0.01, 0.05, 0.5, 0.95, 0.99])
_USUAL_SIMULATIONS = 200
_USUAL_WORK = 2.5e9

Simulations = Annotated[
    int | None,
    Field(
        ge=0,
        le=5000,
        description="Normal samples to search for the simulated envelopes, which are for plots "
        "and decide nothing. By default 200, or none above about 1,000 rows.",
    ),
]


def check_simulations(asked: int | None, rows: int) -> None:
    if asked and rows > MOST_EXACT_ROWS:
        raise InvalidInput(
            f"Envelopes are simulated for up to {MOST_EXACT_ROWS} rows, not {rows}. Leave "
            "n_simulations out: at this size the formula serves."
        )


def simulated_envelopes(
    asked: int | None, rows: int, columns: int, start_size: int | None, steps: Indices
) -> Envelopes | None:
    """For searches from random rows, or from the robust start if `start_size` is None."""
    if asked is None:
        work = rows * (rows * (columns + 4) + 30 * columns**2)
        asked = _USUAL_SIMULATIONS if _USUAL_SIMULATIONS * work <= _USUAL_WORK else 0
    if not asked:
        return None
    values = _quantiles(asked, rows, columns, start_size).take(steps - steps[0], axis=1)
    return Envelopes(levels=LEVELS, values=values, simulations=asked)


@lru_cache(maxsize=32)
def _quantiles(count: int, rows: int, columns: int, start_size: int | None) -> Floats:
    random, curves = np.random.default_rng([rows, columns]), []
    for _ in range(count):
        values = random.standard_normal((rows, columns))
        start = robust_start(values) if start_size is None else np.arange(start_size)
        curves.append(walk(values, start[None]).min_distances[0, :-1])
    # A subset that is singular by chance has the largest distance of all.
    return np.asarray(np.quantile(np.nan_to_num(curves, nan=1e6), LEVELS, axis=0))
