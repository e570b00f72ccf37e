"""A fit's real peak of memory, beside its method's estimate."""

import time
import tracemalloc

import numpy as np

from trimwatch import algorithms
from trimwatch.algorithms.monitoring.plan import plan

WIDE_SHAPES = (200, 2000), (2000, 500)


def measured(name, rows, columns, **limits):
    """The estimated cost, the peak bytes with the table's own, and the CPU seconds."""
    method, random = algorithms.METHODS[name], np.random.default_rng(0)
    table = random.normal(0, 3, (3, columns))[random.integers(3, size=rows)]
    table += random.normal(size=table.shape)
    wanted = {**method.example, "response": "x0", **limits}
    params = {key: value for key, value in wanted.items() if key in method.settings.model_fields}
    fit = getattr(algorithms, name)
    fit(table[:200, :4], **params)  # Loading the kernels is no part of a fit.
    tracemalloc.start()
    try:
        start = time.process_time()
        fit(table, **params)
        seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return plan(method, params, {}).cost(rows, columns), peak + table.nbytes, seconds
