"""Estimates of memory against real peaks. `python -m benchmarks memory` runs whole searches."""

import pytest

from tests.peaks import WIDE_SHAPES, measured
from trimwatch.algorithms import METHODS, InvalidInput

NEED_MORE_ROWS_THAN_COLUMNS = {
    *("tclust", "mcd", "rtclust", "tclustreg", "fuzzy_regression"),
    *("sclust", "snipem", "stem", "forward_search", "forward_clusters"),
}


@pytest.mark.parametrize("shape", WIDE_SHAPES)
@pytest.mark.parametrize("name", METHODS)
def test_no_peak_passes_twice_its_estimate(name, shape):
    limits = {"n_starts": 1, "max_iterations": 1, "steps": 1}
    if name in NEED_MORE_ROWS_THAN_COLUMNS and shape[0] < shape[1]:
        with pytest.raises(InvalidInput, match="rows"):
            measured(name, *shape, **limits)
    else:
        cost, peak, _ = measured(name, *shape, **limits | ({"k": 2} if name == "rtclust" else {}))
        assert peak < 2 * cost.working_bytes


@pytest.mark.parametrize("shape", WIDE_SHAPES)
def test_a_whole_search_of_tkmeans_stays_small(shape):
    cost, peak, _ = measured("tkmeans", *shape)
    assert peak < min(2 * cost.working_bytes, 600e6)
