import numpy as np
import pytest

from trimwatch.algorithms.data.order import canonical_order


def ordered(x):
    return canonical_order(list(x.T), np.arange(len(x)))


@pytest.mark.parametrize("levels", [2, 5, 10**9])
@pytest.mark.parametrize("rows", [1, 2, 97, 1000])
def test_the_order_depends_on_neither_the_arrival_nor_the_units(rows, levels):
    random = np.random.default_rng(rows)
    x = random.integers(levels, size=(rows, 4)).astype(float)
    x[random.random(x.shape) < 0.1] = np.nan
    shuffled = random.permutation(x)
    order, repeats = ordered(x)
    assert sorted(order) == list(range(rows))
    np.testing.assert_array_equal(x[order], shuffled[ordered(shuffled)[0]])
    np.testing.assert_array_equal(order, ordered(x * [3, 1e-9, 1, 7] + 11)[0])
    assert repeats == rows - len(np.unique(np.nan_to_num(x, nan=-1), axis=0))


@pytest.mark.parametrize("rows", [10_000, 10_946, 65_536, 100_003])
def test_the_first_rows_hold_their_share_of_a_small_group(rows):
    x = np.linspace(0, 1, rows)[:, None]
    first = x[ordered(x)[0][:1000]]
    assert set(np.histogram(first, 50, (0, 1))[0]) <= set(range(16, 25))
