"""The medians and robust scales against NumPy and SciPy."""

import numpy as np
import pytest
from scipy.stats import median_abs_deviation

from trimwatch.algorithms.data.robust import column_medians, robust_scales, standard_deviations


@pytest.mark.parametrize("rows", [7, 50])
def test_medians_and_scales_skip_the_gaps(rows):
    random = np.random.default_rng(0)
    cells = random.normal(size=(rows, 9))
    cells[3:][random.random((rows - 3, 9)) < 0.3] = np.nan
    medians = column_medians(cells)
    np.testing.assert_allclose(medians, np.nanmedian(cells, axis=0))
    expected = median_abs_deviation(cells, scale="normal", nan_policy="omit")
    np.testing.assert_allclose(robust_scales(cells - medians), expected, rtol=1e-5)
    np.testing.assert_allclose(standard_deviations(cells), np.nanstd(cells, axis=0))


def test_a_mostly_zero_column_has_a_scale_that_no_wild_cell_owns():
    cells = np.transpose([[0, 0, 0, 0, 1, -1, 1e300], [0] * 7, [np.nan] * 7])
    np.testing.assert_allclose(robust_scales(cells), [1.2533 * 22 / 7, 0, 0])
