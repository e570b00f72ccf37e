"""Dates in the usual spellings, against Python's own calendar."""

from datetime import UTC, date, datetime, timedelta, timezone

import pyarrow as pa
import pytest

from trimwatch.algorithms.data.times import as_times, dates_as_text, with_iso_times

MOMENTS = [datetime(1999, 12, 25) + timedelta(minutes=7919 * at) for at in range(400)]


@pytest.mark.parametrize(
    ("spelling", "order"),
    [
        ("%Y-%m-%d", None),
        ("%Y-%m-%dT%H:%M:%SZ", None),
        ("%Y-%m-%d %H:%M:%S.%f-05:00", None),
        ("%Y-%m-%d %H:%M:%S +0100", None),
        ("%Y/%m/%d %H:%M", None),
        ("%Y-%m-%d, %H:%M:%S", None),
        ("%d.%m.%y", None),
        ("%d.%m.%Y %H:%M CET", None),
        ("%d-%b-%y", None),
        ("%A, %B %d, %Y", None),
        ("%d/%m/%Y", "dmy"),
        ("%m/%d/%y %I:%M %p", "mdy"),
    ],
)
def test_a_spelling_gives_the_clock_time_as_written(spelling, order):
    cells = [moment.strftime(spelling) for moment in MOMENTS]
    expected = [datetime.strptime(cell, spelling) for cell in cells]
    assert as_times(pa.array([*cells, None]), order).to_pylist() == [*expected, None]


def test_what_is_no_date_or_may_be_two_is_missing():
    cells = ["2026-02-30", "1.2.10", "01/02/2026", "soon", "2026-01-01 25:00", "13/02/2026"]
    assert as_times(pa.array(cells)).to_pylist() == [None] * 5 + [datetime(2026, 2, 13)]
    assert with_iso_times(text := pa.array(["2026-01-01", "soon"], pa.large_string())) is text


def test_typed_times_keep_their_clock_and_read_well_as_text():
    noon = datetime(2026, 1, 2, 12, tzinfo=timezone(timedelta(hours=2)))
    columns = [noon], [noon.astimezone(UTC)], [date(2026, 1, 2)]
    found = [dates_as_text(as_times(pa.array(cells)))[0].as_py() for cells in columns]
    assert found == ["2026-01-02 12:00:00", "2026-01-02 10:00:00", "2026-01-02"]


@pytest.mark.parametrize("zone", [None, "UTC", "Asia/Tokyo"])
def test_a_time_beyond_the_calendar_is_missing(zone):
    column = pa.array([0, 2**63 - 1, 1 - 2**63, 10**18, None], pa.timestamp("us", zone))
    first, *others = as_times(column).to_pylist()
    assert (first.year, others) == (1970, [None] * 4)
