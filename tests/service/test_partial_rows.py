"""A row that is scored on too little of itself does not pass as normal."""

import numpy as np
import pytest

from tests.server import ok
from tests.service.test_models import make_model, score

NAMES = list("abcdefghijk")
USUAL = dict.fromkeys(NAMES, 0.1)
PARAMS = {"screen": {}, "snipem": {}, "snipped_double_kmeans": {"k_rows": 2, "k_columns": 2}}


def model_of(server, method, params):
    """Training lacked some cells of the first seven columns, and none of the last four."""
    data = np.random.default_rng(0).normal(size=(200, 11)).tolist()
    for at in range(7):
        data[at][at] = None
    return make_model(server, method, data=data, columns=NAMES, params=params)


def without(names):
    return USUAL | dict.fromkeys(names)


@pytest.mark.parametrize("method", PARAMS)
def test_a_row_is_partial_without_most_cells_or_one_that_training_always_had(server, method):
    model = model_of(server, method, PARAMS[method])
    expected = {
        "": "ok",
        "abcde": "ok",
        "abcdef": "partial",
        "k": "partial",
        "abcdefghij": "partial",
        "abcdefghijk": "missing_cells",
    }
    rows = list(map(without, expected))
    items = score(server, model, data=rows)["items"]
    assert [item["status"] for item in items] == list(expected.values())
    assert all(None not in (item["score"], item["flagged"]) for item in items[:-1])

    lines = [NAMES, *([str(cell or "NA") for cell in row.values()] for row in rows)]
    file = "\n".join(map(",".join, lines))
    assert ok(server.http.post(f"/v1/models/{model['id']}/score", content=file))["items"] == items


@pytest.mark.parametrize(
    ("method", "absent", "status"),
    [
        ("screen", "a", "ok"),
        ("screen", "k", "partial"),
        ("screen", "abcdefghijk", "missing_cells"),
        ("mcd", "a", "missing_cells"),
    ],
)
def test_an_absent_key_is_a_missing_cell_alone_and_in_a_batch(server, method, absent, status):
    model = model_of(server, method, {})
    row = {name: cell for name, cell in USUAL.items() if name not in absent}
    alone = score(server, model, data=[row])
    batch = score(server, model, data=[row, USUAL])
    with_null = score(server, model, data=[without(absent)])
    assert alone["items"] == batch["items"][:1] == with_null["items"]
    assert alone["items"][0]["status"] == status
    [warning] = alone["warnings"]
    assert (warning["code"], repr(absent[0]) in warning["message"]) == ("absent_columns", True)
    assert batch["warnings"] == with_null["warnings"] == []


def test_a_short_row_is_unreadable_alone_as_in_a_batch(server):
    found = score(server, model_of(server, "screen", {}), data=[[1, 2]], columns=NAMES)
    assert [item["status"] for item in found["items"]] == ["unreadable"]
