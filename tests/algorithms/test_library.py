"""How the library reads a caller's columns."""

import numpy as np
import pytest

from trimwatch.algorithms import InvalidInput, screen, tclustreg

VALUES = np.random.default_rng(0).normal(size=(2, 120))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"y": VALUES[0]}, "no columns besides 'y'"),
        ({"y": VALUES[0, :50], "x": VALUES[1]}, "one value for each row"),
        ({"y": VALUES[0], "x": VALUES.T}, "one value for each row"),
    ],
)
def test_columns_that_make_no_table_are_refused(data, words):
    with pytest.raises(InvalidInput, match=words):
        tclustreg(data, response="y", k=1)


@pytest.mark.parametrize(
    "shops", [[7, 8, None], ["7", "8", np.nan], np.array([7, 8, np.nan]), [7.0, "8", None]]
)
def test_a_missing_segment_is_no_segment(shops):
    table = screen._table({"x": [1, 2, 3], "shop": shops}, {"segment_by": "shop"})
    assert table.segments.names == ("7", "8")
    assert table.segments.codes.tolist() == [0, 1, -1]


def test_reasons_name_the_column_that_is_off():
    values = np.random.default_rng(0).normal(size=(300, 3))
    values[7, 2], values[8] = 30, np.nan
    fit = screen(values)
    assert screen.reasons(fit, values, [7]).column[0, 0] == 2
    for row in 8, 300:
        with pytest.raises(InvalidInput, match="`rows`"):
            screen.reasons(fit, values, [row])
