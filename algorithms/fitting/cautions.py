"""Notices and refusals that several methods share."""

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.kernels.selection import kept_rows

FOR_WIDE_TABLES = "With so many columns, use `tkmeans` for clusters or `screen` for outliers."
_FEW_COLUMNS = 4


def dropped_clusters(left: int, k: int) -> tuple[Notice, ...]:
    message = f"Only {left} of the {k} clusters have rows; the rest are dropped."
    return (Notice("empty_clusters", message),) if left < k else ()


def few_rows(table: Table) -> tuple[Notice, ...]:
    rows, columns = table.usable_rows, len(table.columns)
    message = f"With n = {rows} rows and p = {columns} columns, clusters may be chance."
    return (Notice("few_rows", message),) if rows <= columns else ()


def few_rows_for_gaussians(table: Table, k: int) -> tuple[Notice, ...]:
    rows, p = table.usable_rows, len(table.columns)
    message = f"n = {rows} rows are too few for sound covariances of p = {p} columns. "
    is_wide = p > _FEW_COLUMNS and rows < max(3 * k, 5) * (p + 1)
    return (Notice("few_rows", message + FOR_WIDE_TABLES),) if is_wide else ()


def require_kept_rows(
    table: Table, alpha: float, needed: int, reason: str, *, has_covariances: bool = False
) -> None:
    kept = kept_rows(table.usable_rows, alpha)
    if kept < needed:
        is_wide = has_covariances and len(table.columns) > _FEW_COLUMNS
        raise InvalidInput(
            f"{reason} needs at least {needed} kept rows, but alpha = {alpha:g} keeps {kept} of "
            f"{table.usable_rows} usable rows. Send more rows, or fit a smaller model."
            + (f" {FOR_WIDE_TABLES}" if is_wide else "")
        )


def require_rows_for_centers(table: Table, k: int, alpha: float) -> None:
    require_kept_rows(table, alpha, k, f"k = {k}")
    table.require_distinct_rows(k, f"k = {k}")


def require_rows_for_gaussians(table: Table, k: int, alpha: float) -> None:
    p = len(table.columns)
    require_kept_rows(
        table, alpha, k * (p + 1), f"k = {k} with p = {p} columns", has_covariances=True
    )
    table.require_distinct_rows(k, f"k = {k}")
