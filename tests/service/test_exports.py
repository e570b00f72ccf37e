"""Files in the manner of banks, brokers, laboratories and governments."""

import pytest

from tests.service.exports import AMOUNTS, DAYS, EXPORTS
from tests.service.test_files import read


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_amounts_and_days_with_no_option(name):
    export = EXPORTS[name]
    table = read(export.content()).table
    if name == "continuation lines":
        assert table["Amount"].to_pylist()[1::2] == [None] * len(AMOUNTS)
        table = table.take(list(range(0, len(table), 2)))
    assert table[export.amount].to_pylist() == AMOUNTS.tolist()
    if export.day:
        assert table[export.day].to_pylist() == DAYS
