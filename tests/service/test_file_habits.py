"""A table that is written with any habits reads back the same, and damage gives a clear error."""

import csv
import io
import random
from contextlib import suppress
from datetime import datetime, timedelta

import pytest

from tests.service.exports import EXPORTS, SHOPS, english, german
from tests.service.test_files import SAME, read, workbook
from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.service.errors import ServiceError

DATES = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%Y-%m-%dT%H:%M:%S+02:00"]
UNITS = ["{}", "{}", "${}", "{} kr", "R$ {}", "{} EUR", "SEK {}", "{} mg/L", "{}€"]
SIGNS = [("{}", "-{}"), ("+{}", "−{}"), ("{}", "({})"), ("{}", "{}-"), ("{} CR", "{} DR")]
PREAMBLES = [[], [["Statement of account"]], [["Account:", "12345"], ["From:", "01.01.2025"], []]]


def _table(draw):
    rows = draw.randint(25, 90)
    return {
        "date": [datetime(2025, 1, 1) + timedelta(days=at) for at in range(rows)],
        "payee": draw.choices([*SHOPS, "Smith, Jones; and Co", 'The "Inn"'], k=rows),
        "amount": [
            round(draw.choice([-1, 1]) * draw.lognormvariate(6, 1.5), 2) for _ in range(rows)
        ],
        "items": [draw.choice([None, *range(1, 9)]) if at else 3 for at in range(rows)],
    }


def _rows(table, draw, digits):
    date, unit, signs = draw.choice(DATES), draw.choice(UNITS), draw.choice(SIGNS)
    gap = draw.choice(["", "", "NA", "-"])

    def money(value):
        return signs[value < 0].format(unit.format(digits(abs(value))))

    rows = [
        [day.strftime(date), payee, money(amount), str(items or gap)]
        for day, payee, amount, items in zip(*table.values(), strict=True)
    ]
    total = sum(table["amount"])
    closing = draw.choice(
        [
            [],
            [[draw.choice(["", "Total", "Yhteensä", "All payments"]), "", money(total)]],
            [["", word, money(total * k)] for word, k in (("Net", 1), ("Tax", 0.2), ("Due", 1.2))],
        ]
    )
    notes = draw.choice([[], [[], ["Printed by the bank, for your records"]]])
    return [*draw.choice(PREAMBLES), list(table), *rows, *closing, *notes]


def _as_text(rows, draw):
    shape = draw.choice(["as they are", "cut short", "padded"])
    for row in rows:
        while shape == "cut short" and row and not row[-1]:
            row.pop()
        row += [""] * (5 - len(row)) * (shape == "padded")
    habits = {
        "delimiter": draw.choice(",;\t|"),
        "quoting": draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "lineterminator": draw.choice(["\n", "\r\n"]),
    }
    csv.writer(text := io.StringIO(), **habits).writerows(rows)
    fits = "−" not in text.getvalue()
    return text.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * fits))


@pytest.mark.parametrize("seed", range(80))
def test_a_table_reads_back_the_same_whatever_the_habits(seed):
    draw = random.Random(seed)
    table = _table(draw)
    rows = _rows(table, draw, draw.choice([english, german, "{:.2f}".format]))
    content = workbook(rows) if seed % 8 == 0 else _as_text(rows, draw)
    assert read(content).table.select(list(table)).to_pydict() == table


def _damaged(content, draw):
    content = bytearray(content)
    pieces = [*(bytes([b]) for b in b'",;\t\n\r -.:(%<#=e0\xff'), b"9" * 30, b"e999", "٣²".encode()]
    for _ in range(draw.choice([1, 2, 5, 30])):
        at = draw.randrange(len(content) + 1)
        piece = draw.choice([*pieces, draw.randbytes(1), content[at // 2 :][:40], b""])
        content[at : at + draw.choice([0, 1, len(piece), len(piece), 50])] = piece
    return bytes(content[: draw.choice([None, None, None, draw.randrange(200)])])


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_is_read_or_refused_clearly(seed):
    draw, read_anyway = random.Random(seed), 0
    files = [export.content() for export in EXPORTS.values()]
    files += [file.encode() if isinstance(file, str) else file for file in SAME.values()]
    for content in draw.sample(files, 30) + [SAME["arrow"], SAME["parquet"]] * 10:
        with suppress(ServiceError, InvalidInput):
            read(_damaged(content, draw)).table.validate(full=True)
            read_anyway += 1
    assert read_anyway
