import zlib
from dataclasses import replace

import numpy as np
import pytest

from trimwatch.algorithms import METHODS, InvalidInput, sclust, screen, tclust
from trimwatch.algorithms.library import Estimator
from trimwatch.algorithms.methods.screening import block_diagonal, ensemble
from trimwatch.algorithms.methods.snipping import ellipsoids
from trimwatch.algorithms.models.encoding import decode_fit, encode_fit
from trimwatch.service.work.example import COLUMNS, example_rows

TABLE = dict(zip(COLUMNS, np.array(example_rows()).T, strict=True))


def reopened(fit):
    return decode_fit(encode_fit(fit), params=fit.params, labels=fit.labels)


@pytest.mark.parametrize("name", METHODS)
def test_a_fit_says_the_same_once_stored(name):
    method = Estimator(METHODS[name])
    fit = method(TABLE, **METHODS[name].example)
    before, after = method.rows(fit, TABLE), method.rows(reopened(fit), TABLE)
    np.testing.assert_array_equal(before.score, after.score)
    np.testing.assert_array_equal(before.flagged, after.flagged)
    assert encode_fit(reopened(fit)) == encode_fit(fit)


@pytest.mark.parametrize(
    ("method", "params", "module", "constant", "value"),
    [
        (screen, {}, ensemble, "REPEATS", 2),
        (screen, {}, block_diagonal, "WIDEST_BLOCK", 7),
        (sclust, {"k": 1}, ellipsoids, "_HIGHEST_CUTOFF", 1.0),
    ],
)
def test_tuning_a_constant_changes_no_stored_score(
    monkeypatch, method, params, module, constant, value
):
    random = np.random.default_rng(0)
    table = random.normal(size=(300, 45))
    table[random.random(table.shape) < 0.02] = np.nan
    fit = method(table, **params)
    before = method.assign(fit, table)
    monkeypatch.setattr(module, constant, value)
    after = method.assign(reopened(fit), table)
    np.testing.assert_array_equal(before.score, after.score)
    np.testing.assert_array_equal(before.flagged, after.flagged)


def test_a_part_of_the_wrong_shape_is_never_written():
    fit = tclust(TABLE, k=3)
    scaling = replace(fit.model.scaling, scales=np.ones(3))
    with pytest.raises(ValueError, match=r"scaling\.scales has the wrong shape"):
        encode_fit(replace(fit, model=replace(fit.model, scaling=scaling)))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"PK" + content, "not a Trimwatch"),
        (lambda content: content[:9] + b"\x63" + content[10:], "format 99"),
        (lambda content: content[:-3], "damaged"),
        (lambda content: content[:200] + b"\0\0" + content[202:], "damaged"),
        (
            lambda content: (
                content[:10]
                + zlib.compress(zlib.decompress(content[10:]).replace(b"cutoff", b"cutofg"))
            ),
            "model.cutoff is missing",
        ),
    ],
)
def test_damaged_or_newer_bytes_get_a_clear_error(damage, message):
    with pytest.raises(InvalidInput, match=message):
        decode_fit(damage(encode_fit(tclust(TABLE, k=3))))
