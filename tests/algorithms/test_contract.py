"""What every method promises, checked on its own example."""

import numpy as np
import pytest

from trimwatch.algorithms import METHODS, UNUSED, InvalidInput
from trimwatch.algorithms.library import Estimator
from trimwatch.service.work.example import COLUMNS, example_rows

# Rounded values tie, and which of two tied rows wins may then rest on the last bit.
TABLE = np.array(example_rows()) + np.random.default_rng(0).normal(0, 0.01, (150, 4))


def frame(table):
    return dict(zip(COLUMNS, table.T, strict=True))


@pytest.fixture(params=METHODS)
def method(request):
    return METHODS[request.param]


def fit_of(method, table):
    return Estimator(method)(frame(table), **method.example)


def test_the_order_of_the_rows_changes_nothing(method):
    order = np.random.default_rng(1).permutation(len(TABLE))
    plain, shuffled = fit_of(method, TABLE), fit_of(method, TABLE[order])
    np.testing.assert_array_equal(plain.labels[order], shuffled.labels)
    assert plain.objective == shuffled.objective


def test_by_default_the_units_of_the_columns_change_nothing(method):
    scale = method.settings.model_fields.get("scale")
    # A method that pools its columns takes them as they are, and allows only a common change.
    is_pooled = scale is not None and scale.default == "none"
    changed = TABLE * 7 + 3 if is_pooled else TABLE * [1e3, 1e-3, 7, 1] + [0, 5, 0, 1e4]
    np.testing.assert_array_equal(fit_of(method, TABLE).labels, fit_of(method, changed).labels)


def test_clusters_are_numbered_by_falling_size(method):
    labels = fit_of(method, TABLE).labels
    sizes = np.bincount(labels[labels >= 0]).tolist()
    assert sizes == sorted(sizes, reverse=True)


def test_a_row_with_no_cells_is_marked_and_harms_no_other(method):
    fit = fit_of(method, np.vstack([np.full(4, np.nan), TABLE]))
    assert fit.labels[0] == UNUSED
    np.testing.assert_array_equal(fit.labels[1:], fit_of(method, TABLE).labels)


def test_an_infinite_cell_is_named(method):
    table = TABLE.copy()
    table[7, 1] = np.inf
    with pytest.raises(InvalidInput, match="Row 7, column 'items'"):
        fit_of(method, table)


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.assigns])
def test_a_row_is_judged_the_same_alone_and_in_a_batch(name):
    estimator, fit = Estimator(METHODS[name]), fit_of(METHODS[name], TABLE)
    together = estimator.assign(fit, frame(TABLE))
    assert np.isfinite(together.score).all()
    for row in 0, 77, 149:
        alone = estimator.assign(fit, frame(TABLE[row : row + 1]))
        assert (alone.label[0], alone.score[0]) == (together.label[row], together.score[row])
