"""Each method's estimate of its memory and time, beside what a whole search takes."""

from contextlib import suppress

from benchmarks.harness import heading, row
from tests.peaks import WIDE_SHAPES, measured
from trimwatch.algorithms import METHODS, InvalidInput


def run():
    for shape in (*WIDE_SHAPES, (200_000, 8)):
        title = "{:,} × {:,}, for each method that takes it.".format(*shape)
        heading(title, "method", "peak MB", "estimate", "CPU s", "estimate")
        for name in METHODS:
            with suppress(InvalidInput):
                cost, peak, seconds = measured(name, *shape)
                row(name, peak / 1e6, cost.working_bytes / 1e6, seconds, cost.seconds)
