"""What one fit is expected to take. `python -m benchmarks memory` sets this beside the truth.

The constants are fitted to those measurements and lean high: an estimate that is too high refuses
a job that would have fitted in memory, but one that is too low lets a job take a worker down.
"""

from dataclasses import dataclass, replace

from trimwatch.algorithms.fitting.settings import Role, Settings

_BATCH_BYTES = 16 << 20
"""Starts climb in batches, which fill about this much however small the table is."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    """On one core. It is only good enough to tell small jobs from large ones."""
    working_bytes: int
    """The peak while fitting, with the table."""
    stored_bytes: int
    """The result, before compression."""

    def slower(self, times: float) -> "Cost":
        return replace(self, seconds=times * self.seconds)

    def by_cell(self, rows: int, columns: int) -> "Cost":
        """For a method that also keeps a residual and a mark for each cell."""
        cells = rows * columns
        return Cost(self.seconds, self.working_bytes + 48 * cells, self.stored_bytes + 2 * cells)


def cost_of_centers(settings: Settings, rows: int, columns: int) -> Cost:
    """Of a search whose clusters each have a few values for each column, as in k-means."""
    k = settings.clusters
    by_row = 8 * rows * (3 * columns + 2 * k + 12)
    by_start = k * (8000 * columns + 300 * min(rows, 5000))
    return Cost(
        _row_visits(settings, rows, columns) * (10 + k * columns / 2) * 1e-9,
        _BATCH_BYTES + by_row + by_start,
        2 * rows + 48 * k * columns,
    )


def cost_of_matrices(settings: Settings, rows: int, columns: int, copies: int = 200) -> Cost:
    """Of a search whose clusters each have a matrix, of which it holds `copies` at once."""
    centers, entries = cost_of_centers(settings, rows, columns), settings.clusters * columns**2
    matrices = 8 * copies * entries
    # Small matrices allow up to eight times the starts in a batch.
    more_starts = min(8 * matrices, 6 * _BATCH_BYTES)
    return Cost(
        centers.seconds + _row_visits(settings, rows, columns) * entries / 20 * 1e-9,
        centers.working_bytes + matrices + more_starts,
        centers.stored_bytes + 24 * entries,
    )


def _row_visits(settings: Settings, rows: int, columns: int) -> int:
    """The starts take their steps on a sample, and only the last few steps see every row."""
    sample = min(rows + 500, max(1000, 10 * settings.clusters * columns))
    starts: int = settings.value_of(Role.STARTS) or 0
    return 20 * rows + (400 + 4 * starts) * sample
