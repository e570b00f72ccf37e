"""What stands among and below a table's rows without being one: headings, totals and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.service.tables.files.layout import Body, Layout, Row

_MOST_NOTES, _MOST_TOTALS = 200, 12
_SEARCHED = 10  # The labels of subtotals are sought in so many columns, and so are their sums.
_DIGIT = re.compile("[0-9]")
# Wider finds the totals of more coarsely rounded cells, but takes more rows for totals by chance.
_ROUNDING = 0.002
# Only for tables so short or so plain that a row's numbers alone cannot show what it is.
_SUMMARY = r"(?i)\b(sub-?|zwischen)?(totale?|sum(me)?|gesamt\w*|mean|average)s?\b"


def records(text: pa.Table, layout: Layout) -> Indices:
    """The places of the rows but for blank ones, the header again, headings and closing notes."""
    is_other, body = np.ones(len(text), bool), layout.body
    headings = "|^[^0-9]*$|[A-Za-z]{3} [A-Za-z]{3}" * (text.num_columns > 2 and 0 in body.typed)
    for at in reversed(range(text.num_columns)):
        is_other &= is_other.any() and _has(text[at], r"^\s*$" + headings * (at == 0), True)
    if layout.names and body.typed:
        cells = [(text[at], layout.names[at]) for at in body.typed[-2:]]
        if all(column.type == pa.string() for column, _ in cells):
            is_other |= np.all([pc.equal(*pair).fill_null(False) for pair in cells], axis=0)
    places = np.flatnonzero(~is_other)
    while len(places) > max(len(text) - is_other.sum() - _MOST_NOTES, 1):
        if not _is_note(_rows(text.slice(places[-1], 1))[0], body):
            break
        places = places[:-1]
    return places


def _has(column: pa.ChunkedArray, pattern: str, if_empty: bool) -> Flags:
    if column.type != pa.string():
        return np.asarray(pc.and_(column.is_null(), if_empty))
    return np.asarray(pc.match_substring_regex(column, pattern).fill_null(if_empty))


def _rows(text: pa.Table) -> list[Row]:
    columns = (column.cast(pa.string()).fill_null("").to_pylist() for column in text.columns)
    return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]


def _is_note(row: Row, body: Body) -> bool:
    """A remark, as opposed to a row that has only its name left, or a word for its number."""
    at, first = next(((at, cell) for at, cell in enumerate(row) if cell), (0, ""))
    if first.endswith(":") and not any(cell.endswith(":") for cell in body.columns[0][:3]):
        return body.width > 1
    is_sparse = sum(map(bool, row)) <= (body.width + 1) // 2 or not any(row[2:])
    is_data = body.values(row) or body.is_familiar(row) or (body.width == 1 and not body.typed)
    if is_data or not is_sparse:
        return False
    usual = () if at in body.typed or at >= body.width else body.columns[at]
    usual = usual if body.typed else usual[: len(usual) // 2]  # Or the notes are among these.
    if re.search(r": |^[#*©_=`]+[^#].", first) and not re.search(": |[#*]", "".join(usual)):
        return True
    blanks = max((cell.count(" ") for cell in usual), default=0)
    return first.count(" ") > 2 * blanks + 3 * (at > 0 and at not in body.typed)


def totals(text: pa.Table, numbers: dict[int, Floats], body: Body) -> Flags:
    """The rows that sum up others. `numbers` has the numeric columns by their places."""
    is_total = np.zeros(len(text), bool)
    if numbers and len(text) > 2:
        is_total = _subtotals(text, numbers, body)
        if is_total.any():
            text = text.filter(~is_total)
            numbers = {at: values[~is_total] for at, values in numbers.items()}
        closing = _closing_totals(text, list(numbers.values()), body)
        is_total[np.flatnonzero(~is_total)[len(text) - closing :]] = True
    return is_total


@np.errstate(all="ignore")
def _subtotals(text: pa.Table, numbers: dict[int, Floats], body: Body) -> Flags:
    """Rows that share a gap or a label, if most hold the sum of the rows since the one before."""
    firsts, found = list(enumerate(text.columns[:_SEARCHED])), np.zeros(len(text), bool)
    labels = [_marked(column, _SUMMARY) for at, column in firsts if at not in numbers]
    gaps = [_marked(column, "^[^0-9]*$") for at, column in firsts if at in body.dates]
    for at, column in firsts:
        gaps.append(np.flatnonzero(np.isnan(numbers[at]) if at in numbers else column.is_null()))
    marks = [(rows, at < len(labels)) for at, rows in enumerate(labels + gaps)]
    marks = [(rows, is_named) for rows, is_named in marks if 0 < len(rows) < 0.45 * len(text)]
    for values in list(numbers.values())[-_SEARCHED:] if marks else ():
        running = np.nancumsum(values)
        for rows, is_named in marks:
            terms, cells = np.diff(rows, prepend=-1) - 1, np.nan_to_num(values[rows])
            sums = np.diff(running[rows], prepend=0) - cells
            is_sum = (np.abs(sums - cells) < _ROUNDING * np.abs(cells)) & (terms > 0)
            # Counts and round prices add up by chance. A lone sum near the end is a closing one.
            is_sure = is_sum & (terms > 1) & (np.abs(sums - cells) < 0.011)
            is_sure &= (cells % 1 > 0) | (np.abs(cells) > 99) | is_named
            is_sure &= ~np.isin(cells, np.delete(values[:1000], rows[rows < 1000]))
            is_early = is_sure & (terms > 4) & (rows < len(text) - _MOST_TOTALS)
            if 2 * is_sum.sum() >= np.count_nonzero(terms) and is_sure.sum() + is_early.sum() > 1:
                # The like rows straight after a subtotal are those of larger groups.
                found[rows[is_sum[np.maximum.accumulate((terms > 0) * np.arange(len(rows)))]]] = (
                    True
                )
    return found


def _marked(column: pa.ChunkedArray, pattern: str) -> Indices:
    """A long column is searched only if one of its ends shows the mark, as subtotals recur."""
    is_seen = any(_has(end, pattern, False).any() for end in (column[:5000], column[-_MOST_NOTES:]))
    return np.flatnonzero(is_seen and _has(column, pattern, False))


def _closing_totals(text: pa.Table, numbers: Sequence[Floats], body: Body) -> int:
    """How many rows close the table: one that holds its sums, and the like of it next to that."""
    if (count := min(_MOST_TOTALS, len(text) - 2)) < 1:
        return 0
    rows, above = _rows(text[-count:]), _rows(text[: len(text) - count][-100:])
    # What nearly all of a column's cells have: a digit, or else anything.
    signs: list[Any] = [bool, _DIGIT.search] if len(text) > 7 else [bool]
    usual = {
        at: has
        for has in signs
        for at, cells in enumerate(zip(*above, strict=True))
        if sum(map(bool, map(has, cells))) >= 0.92 * len(cells)
    }
    lacks = [{at for at, has in usual.items() if not has(row[at])} for row in rows]
    seen = Counter(cell for row in above + rows for cell in row)
    new = [[cell for cell in row if cell[:1].isalpha() and seen[cell] == 1] for row in rows]
    is_named = np.array([bool(re.search(_SUMMARY, " ".join(cells))) for cells in new])
    has_word = [not all(body.is_missing(r[a]) for a in k) for r, k in zip(rows, lacks, strict=True)]
    is_odd = is_named | list(map(bool, lacks))
    cells, near, exact, parts, rough = np.sum([_matches(values, is_odd) for values in numbers], 0)
    sums_up = (exact > 0) & is_odd | (2 * near >= cells) & (near + exact > 1)
    figures = np.where(is_named | has_word, rough, parts * is_odd)
    sums_up |= (figures > 0) & (2 * figures >= cells)
    # As a closing balance does: it has a label but no date, and lacks half of what others have.
    for at, (lack, words) in enumerate(zip(lacks, new, strict=True)):
        is_bare = 2 * len(lack) >= max(len(usual), 3) and not lack.isdisjoint(body.dates)
        sums_up[at] |= is_bare and len(above) > 4 and any(w.isalpha() or " " in w for w in words)
    for at in map(int, np.flatnonzero(sums_up)):
        # A tax and a fee may follow a subtotal. If it lacks a cell, so do they, unlike data.
        is_data = ~(sums_up | is_named | [bool(lack & lacks[at]) for lack in lacks])[at:]
        if is_data.sum() <= 3 * (not is_data[-1] and not lacks[at]):
            while at and lacks[at] and lacks[at - 1] == lacks[at]:
                at -= 1
            return count - at
    return 0


@np.errstate(all="ignore")
def _matches(values: Floats, is_odd: Flags) -> list[Flags]:
    """For each last cell, whether it is: a number; nearly the sum of enough above it; exactly that;
    surely the sum of all or of one sign; and perhaps one of those, their mean or their count."""
    first, cells = np.split(values, [-len(is_odd)])
    first = first[~np.isnan(first)] if np.isnan(first.sum()) else first
    # Row i of this matrix has the last cells above the i-th.
    last = np.tril(np.nan_to_num(cells), -1)
    data = last * ~is_odd
    total, gains = first.sum() + data.sum(axis=1), first.clip(0).sum() + data.clip(0).sum(axis=1)
    terms = np.count_nonzero(first) + np.count_nonzero(data, axis=1)
    rows = len(first) + np.tril(~np.isnan(cells) & ~is_odd, -1).sum(axis=1)
    # A total may or may not include an odd row, such as a tax or an opening balance.
    sums = [total, first.sum() + last.sum(axis=1), gains, total - gains, gains - total]
    gaps = np.abs(np.array([*sums, total / rows]) - cells)
    is_new = ~np.isin(cells, first[-1000:])  # Round prices add up to one another by chance.
    is_near = (gaps < _ROUNDING * np.abs(cells)) & (terms > 1) & is_new
    # Small counts add up to one another by chance.
    is_sum = is_near[:2].any(axis=0) & (terms > 4) & ((cells % 1 > 0) | (np.abs(cells) > 2 * terms))
    is_exact = is_sum & (gaps[:2].min(axis=0) <= 0.011 + 1e-9 * np.abs(cells))
    is_part = (is_near & (gaps < 0.001))[:5].any(axis=0) & ((cells % 1 > 0) | (np.abs(cells) > 99))
    is_mean = is_near[5] & (gaps[5] < (np.ptp(first[-100:]) if len(first) else 0) / 100)
    is_rough = is_near[:5].any(axis=0) | is_mean | ((cells == rows) & (rows > 9))
    return [np.abs(cells) > 0, is_sum, is_exact, is_sum | is_part, is_rough]
