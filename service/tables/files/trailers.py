"""What stands among and below a table's rows without being one: headings, totals and notes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices
from trimwatch.service.tables.files.layout import Body, Layout, Row
from trimwatch.service.tables.files.numbers import TextColumn

_MOST_NOTES, _MOST_TOTALS = 200, 12
# Wider finds the totals of more coarsely rounded cells, but takes more rows for totals by chance.
_ROUNDING = 0.002
_DIGIT = re.compile("[0-9]")
# Only for tables so short or so plain that a row's numbers alone cannot show what it is.
_SUMMARY = re.compile(r"(?i)\b(sub)?(totale?|sum(me)?|gesamt\w*|mean|average)s?\b")


def records(text: pa.Table, layout: Layout) -> Indices:
    """The places of the rows but for blank ones, the header again, headings and closing notes."""
    is_blank = _all_of([pc.utf8_is_space(c).fill_null(True) for c in text.columns[1:2]], text)
    is_other = np.zeros(len(text), bool)
    if is_blank.any():
        is_blank = _all_of([pc.utf8_is_space(c).fill_null(True) for c in text.columns[1:]], text)
        is_heading = text.num_columns > 2 and 0 in layout.body.typed
        lone = r"^\s*$" + r"|^[^0-9]*$|[A-Za-z]{3} [A-Za-z]{3}" * is_heading
        is_other = is_blank & np.asarray(pc.match_substring_regex(text[0], lone).fill_null(True))
    if layout.names and layout.body.typed:
        names = [pc.equal(text[at], layout.names[at]) for at in layout.body.typed[-2:]]
        is_other |= _all_of(names, text)
    places = np.flatnonzero(~is_other)
    closing = places[1:][-_MOST_NOTES:]
    start = int(closing[0]) if len(closing) else 0  # Arrow copies all that it takes from.
    last = _rows(text[start:].take(closing - start))
    while last and _is_note(last.pop(), layout.body):
        places = places[:-1]
    return places


def _all_of(conditions: Sequence[pa.ChunkedArray], text: pa.Table) -> Flags:
    flags = [np.ones(len(text), bool), *(np.asarray(c.fill_null(False)) for c in conditions)]
    return np.asarray(np.all(flags, axis=0))


def _rows(text: pa.Table) -> list[Row]:
    return [[(cell or "").strip() for cell in row.values()] for row in text.to_pylist()]


def _is_note(row: Row, body: Body) -> bool:
    """A remark, as opposed to a row that has only its name left, or a word for its number."""
    at, first = next((at, cell) for at, cell in enumerate(row) if cell)
    if first.endswith(":") and not any(cell.endswith(":") for cell in body.columns[0][:3]):
        return body.width > 1
    is_sparse = sum(map(bool, row)) <= (body.width + 1) // 2 or not any(row[2:])
    if body.values(row) or not is_sparse or (body.width == 1 and not body.typed):
        return False
    usual = () if at in body.typed or at >= body.width else body.columns[at][:-1]
    blanks = max((cell.count(" ") for cell in usual[: len(usual) // 2 + 1]), default=0)
    is_marked = re.search(r": |^[#*©_=]{1,}[^#]", first) and not re.search(
        ": |[#*]", "".join(usual)
    )
    return first.count(" ") > 2 * blanks or bool(is_marked and len(first) > 2)


def count_totals(text: pa.Table, columns: Sequence[TextColumn], body: Body) -> int:
    """How many rows close the table: one that holds its sums, and the like of it next to that."""
    if (count := min(_MOST_TOTALS, len(text) - 2)) < 1 or not columns:
        return 0
    rows, above = _rows(text[-count:]), _rows(text[: max(len(text) - count, 2)][-100:])
    usual = [at for at in range(text.num_columns) if _nearly_all([r[at] for r in above])]
    counted = [
        at for at in usual if len(text) > 7 and _nearly_all([_DIGIT.search(r[at]) for r in above])
    ]
    lacks = [
        {at for at in usual if not row[at] or (at in counted and not _DIGIT.search(row[at]))}
        for row in rows
    ]
    seen = {cell for row in above for cell in row}
    cells_of_last = [cell for row in rows for cell in row]
    new = [[c for c in row if c not in seen and cells_of_last.count(c) == 1] for row in rows]
    is_named = np.array([any(map(_SUMMARY.search, cells)) for cells in new])
    has_word = [not all(body.is_missing(r[a]) for a in k) for r, k in zip(rows, lacks, strict=True)]
    is_odd = is_named | list(map(bool, lacks))
    cells, near, exact, parts, rough = np.sum([_matches(_floats(c), is_odd) for c in columns], 0).T
    sums_up = (exact > 0) & is_odd | (2 * near >= cells) & (near + exact > 1)
    figures = np.where(is_named | has_word, rough, parts * is_odd)
    sums_up |= (figures > 0) & (2 * figures >= cells)
    # As a closing balance does: it has a label but no date, and lacks half of what others have.
    for at, (lack, words) in enumerate(zip(lacks, new, strict=True)):
        is_bare = 2 * len(lack) >= max(len(usual), 3) and not lack.isdisjoint(body.dates)
        sums_up[at] |= is_bare and any(" " in word or word.isalpha() for word in words)
    for at in map(int, np.flatnonzero(sums_up)):
        # A tax and a fee may follow a subtotal. If it lacks a cell, so do they, unlike data.
        is_data = ~(sums_up | is_named | [bool(lack & lacks[at]) for lack in lacks])[at:]
        if is_data.sum() <= 3 * (not is_data[-1] and not lacks[at]):
            while at and lacks[at] and lacks[at - 1] == lacks[at]:
                at -= 1
            return count - at
    return 0


def _nearly_all(found: Sequence[object]) -> bool:
    return sum(map(bool, found)) >= 0.92 * len(found)


def _floats(column: TextColumn) -> Floats:
    has_comma = column.plain is None and column.proven_decimals() == {","}
    values = column.as_numbers("," if has_comma else ".").values
    return np.asarray(values.cast(pa.float64(), safe=False))


@np.errstate(all="ignore")
def _matches(values: Floats, is_odd: Flags) -> Flags:
    """For each last cell, whether it is: a number; nearly the sum of enough above it; exactly that;
    surely the sum of all or of one sign; and perhaps one of those, their mean or their count."""
    above, found, aside = values[: -len(is_odd)], [], 0.0
    above = above[~np.isnan(above)] if np.isnan(above.sum()) else above
    total, gains, terms, rows = above.sum(), above.clip(0).sum(), (above != 0).sum(), len(above)
    spread = np.ptp(above[-100:]) if rows else 0
    for cell, odd in zip(values[-len(is_odd) :], is_odd, strict=True):
        whole = min(total, total + aside, key=lambda figure: abs(figure - cell))
        gaps = np.abs(np.array([whole, gains, total - gains, gains - total, total / rows]) - cell)
        is_near = (gaps < _ROUNDING * abs(cell)) & (terms > 1)
        # Small counts add up to one another by chance.
        is_sum = is_near[0] and terms > 4 and (cell % 1 or abs(cell) > 2 * terms)
        is_exact = is_sum and gaps[0] <= 0.011 + 1e-9 * abs(cell)
        is_mean = (is_near[4] and gaps[4] < spread / 100) or cell == rows > 9
        is_part = is_near[:4].any() and gaps[:4].min() < 0.001 and (cell % 1 or abs(cell) > 99)
        is_rough = is_near[:4].any() or is_mean
        found.append([abs(cell) > 0, is_sum, is_exact, is_sum or is_part, is_rough])
        if odd:  # Such as a tax or an opening balance, which a total may or may not include.
            aside += np.nan_to_num(cell) * (not is_exact)
        elif not (np.isnan(cell) or is_exact):
            total, gains = total + cell, gains + max(cell, 0)
            terms, rows = terms + (cell != 0), rows + 1
    return np.array(found, bool)
