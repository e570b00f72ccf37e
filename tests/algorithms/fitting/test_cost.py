"""Estimates of memory against real peaks. `python -m benchmarks memory` runs whole searches."""

import pytest

from tests.peaks import WIDE_SHAPES, measured
from trimwatch.algorithms import METHODS, InvalidInput

# Whatever the starts and steps, each takes many seconds on 500 columns: the benchmark has those.
SLOW = ["sclust", "snipem", "stem", "forward_search", "forward_clusters"]
NEED_MORE_ROWS_THAN_COLUMNS = [*SLOW, "tclust", "rtclust", "mcd", "tclustreg", "fuzzy_regression"]


@pytest.mark.parametrize("shape", WIDE_SHAPES)
@pytest.mark.parametrize("name", METHODS)
def test_no_peak_passes_twice_its_estimate(name, shape):
    if name in NEED_MORE_ROWS_THAN_COLUMNS and shape[0] < shape[1]:
        with pytest.raises(InvalidInput, match="rows"):
            measured(name, *shape)
    else:
        shape = (800, 120) if name in SLOW else shape
        cost, peak, _ = measured(name, *shape, n_starts=1, max_iterations=1)
        assert peak < 2 * cost.working_bytes


@pytest.mark.parametrize("name", ["tclust", "mcd", "rlg", "tclustreg"])
def test_nor_does_it_with_the_matrices_of_every_start(name):
    cost, peak, _ = measured(name, 400, 60)
    assert peak < 2 * cost.working_bytes


@pytest.mark.parametrize("shape", WIDE_SHAPES)
def test_a_whole_search_of_tkmeans_stays_small(shape):
    cost, peak, _ = measured("tkmeans", *shape)
    assert peak < min(2 * cost.working_bytes, 600e6)
