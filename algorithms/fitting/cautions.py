"""Notices and refusals that several methods share."""

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.selection import kept_rows


def dropped_clusters(left: int, k: int) -> tuple[Notice, ...]:
    message = f"Only {left} of the {k} clusters have rows; the rest are dropped."
    return (Notice("empty_clusters", message),) if left < k else ()


def few_rows(table: Table) -> tuple[Notice, ...]:
    rows, columns = table.usable_rows, len(table.columns)
    message = f"With n = {rows} rows and p = {columns} columns, clusters may be chance."
    return (Notice("few_rows", message),) if rows <= columns else ()


def require_kept_rows(table: Table, alpha: float, needed: int, reason: str) -> None:
    kept = kept_rows(table.usable_rows, alpha)
    if kept < needed:
        raise InvalidInput(
            f"{reason} needs at least {needed} kept rows, but alpha = {alpha:g} keeps {kept} of "
            f"{table.usable_rows} usable rows. Send more rows, or fit a smaller model."
        )


def require_rows_for_gaussians(table: Table, k: int, alpha: float) -> None:
    p = len(table.columns)
    require_kept_rows(table, alpha, k * (p + 1), f"k = {k} with p = {p} columns")
    table.require_distinct_rows(k, f"k = {k}")
