"""Files in the manner of banks, brokers, laboratories and governments."""

from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from tests.service.exports import AMOUNTS, DAYS, EXPORTS
from tests.service.test_files import read
from trimwatch.service.errors import InvalidRequest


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


def column(*cells, name="a", **options):
    lines = (f"{cell},{at % 2}.5\n" for at, cell in enumerate(cells))
    return read(f"{name},b\n{''.join(lines)}", **options).table[name].to_pylist()


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (['"1,020"', "489"], [1020, 489]),
        (["<0.5", "0.74", "< 0.5"], [0.5, 0.74, 0.5]),
        (["51.01", "20.00 CR"], [51.01, -20]),
        (["51.01", "20.00 DR"], [51.01, -20]),
        (["JPY 900", "JPY 12000"], [900, 12000]),
        (["1.1", "1.10", "1.05"], [1.1, 1.1, 1.05]),
        (["5", "[c]", "...", "7"], [5, None, None, 7]),
    ],
)
def test_cells_are_numbers_however_they_are_dressed(cells, numbers):
    assert column(*cells) == numbers


@pytest.mark.parametrize(
    "cells",
    [
        ["1.1", "1.10", "2.5"],
        ["Shop 1", "W2"],
        ["INV 1001", "INV 1002"],
        ["12A", "7B"],
        ["2025 JAN", "2025 FEB"],
        ["536365", "C536379", "536366", "536367", "C536380"],
        ["2 years", "3 years", "more than 7"] * 5,
    ],
)
def test_codes_and_labels_keep_their_spelling(cells):
    assert column(*cells) == cells


@pytest.mark.parametrize(
    ("cells", "stray"),
    [
        (["1.50 EUR", "2.50 EUR", "3.50 SEK"], "3.50 SEK"),
        (["$1.50", "£2.50", "$3.50"], "£2.50"),
        (["950", "1.2k", "730"], "1.2k"),
        (["ND"] * 20 + ["0.1", "0.2", "0.3", "0.4", "0.5"], "ND"),
    ],
)
def test_a_column_that_is_nearly_numeric_names_the_cell(cells, stray):
    with pytest.raises(InvalidRequest, match=f"column 'a' holds '{stray}'"):
        column(*cells)


def test_a_number_that_means_missing_is_matched_by_its_value():
    assert column("1.5", "-999.0", "-999", missing=["-999"]) == [1.5, None, None]


def test_a_counter_with_a_point_gives_the_row_ids():
    file = read("sample,ph\n" + "".join(f"{at}.0,7.{at}\n" for at in range(1001, 1021)))
    assert file.table[""].to_pylist() == list(range(1001, 1021))
    assert file.reading.id_columns == ["sample"]


@pytest.mark.parametrize("cell", ["46024.5", "1767355200", "1767355200000"])
def test_a_number_in_a_column_named_as_a_date_is_a_timestamp(cell):
    assert column(cell, name="Booking date") == [datetime(2026, 1, 2, 12)]


@pytest.mark.parametrize("seed", range(20))
def test_the_last_rows_of_data_are_not_taken_for_totals(seed):
    draw = np.random.default_rng(seed)
    cells = np.c_[draw.poisson(0.3, 30), np.full(30, 2026), draw.normal(7, 0.01, 30).round(3)]
    names = [*draw.choice(["a", "b"], 27), "Total", "", ""]
    lines = (",".join(map(str, [name, *row])) for name, row in zip(names, cells, strict=True))
    assert len(read("name,count,year,ph\n" + "\n".join(lines)).table) == 30


def test_the_manuals_example_reads_as_it_says():
    manual = (Path(__file__).parents[2] / "docs/tables.md").read_text()
    file = read(manual.split("```text\n")[1].split("```")[0])
    assert file.table["Amount"].to_pylist() == [-1051.01, -8000, 21000]
    assert (file.table["Date"][0].as_py(), file.reading.skipped_rows) == (datetime(2026, 1, 13), 2)


def test_a_word_makes_text_of_a_column_that_is_named_as_a_code():
    assert column("1001", "ATM", "1002", name="Check Number") == ["1001", "ATM", "1002"]


@pytest.mark.parametrize(
    "content",
    [
        "n,shop,a\n1,Total Oil,5\n2,Bar,1\n3,Total Oil,6\n4,Bar,3\n5,Total Oil,15\n",
        "n,kind,a\n5,b,2264\n0,b,959\n4,b,1588\n3,,1\n9,,461\n",
        "day,a,n\n" + "".join(f"2026-01-{at:02},{at}.25,3\n" for at in range(1, 20)) + ",9.31,\n",
    ],
)
def test_a_gap_or_a_name_alone_does_not_make_a_total(content):
    assert len(read(content).table) == content.count("\n") - 1


@pytest.mark.parametrize(
    ("subtotal", "total"),
    [
        ("Subtotal,,{:.2f}", "Total,,{:.2f}"),
        ("North total,all,{:.2f}", "Grand total,all,{:.2f}"),
        (",,{:.2f}", ""),
        ("Välisumma,x,{:.2f}", ",Yhteensä,{:.2f}"),
    ],
)
@pytest.mark.parametrize("ends", [[7, 8, 20, 33, 40], [15]])
def test_subtotals_are_skipped_wherever_they_stand(subtotal, total, ends):
    lines, start = ["Date,Payee,Amount"], 0
    for at, (day, amount) in enumerate(zip(DAYS, AMOUNTS, strict=True), 1):
        lines.append(f"{day:%Y-%m-%d},Shop,{amount:.2f}")
        if at in ends:
            lines.append(subtotal.format(AMOUNTS[start : (start := at)].sum()))
    file = read("\n".join([*lines, total.format(AMOUNTS.sum())]))
    assert file.table["Amount"].to_pylist() == AMOUNTS.tolist()
    assert file.table["Date"].to_pylist() == DAYS
    assert f"{len(ends) + bool(total)} row" in file.reading.warnings[0].message


@pytest.mark.parametrize("last", ["3.25", "NA", "1e3", '" 7.50"'])
def test_floats_read_the_same_whether_or_not_arrow_can_parse_them_at_once(last):
    cells = [f"{at / 7:.5f}" for at in range(2000)]
    expected = [*map(float, cells), None if last == "NA" else float(last.strip('"'))]
    assert column(*cells, last) == expected


@pytest.mark.parametrize(
    "content",
    [
        "t783;\nt977;\nt812;3.01\nt810;\nt582;7.94\nt384;2.34\n",
        "Corner Shop,1\nACME Ltd,2\nBar,8\nRent,7\nACME Ltd,\nCorner Shop,\n",
        "4.82;t321;green\n;;blue\n",
    ],
)
def test_a_first_or_last_row_that_lacks_its_numbers_is_still_a_row(content):
    assert len(read(content).table) == content.count("\n")


def test_a_lone_column_of_phrases_has_no_titles():
    assert len(read("answer\n" + "Not at all\nYes\nTo a degree\n" * 9).table["answer"]) == 27


def test_subtotals_are_skipped_where_their_label_stands_among_row_numbers():
    lines = ["No,Amount"]
    for start in range(0, 40, 10):
        lines += [f"{at},{AMOUNTS[at]:.2f}" for at in range(start, start + 10)]
        lines.append(f"Summa,{AMOUNTS[start : start + 10].sum():.2f}")
    assert read("\n".join(lines)).table["Amount"].to_pylist() == AMOUNTS.tolist()
