"""Refusing a job that would not fit in memory or in the database."""

from trimwatch.algorithms.fitting.abilities import JudgesCells
from trimwatch.algorithms.monitoring.plan import Plan
from trimwatch.service.config import Config
from trimwatch.service.errors import TooLarge


def check_footprint(plan: Plan, rows: int, columns: int, config: Config) -> None:
    """Both estimates are before compression, and lean high."""
    clusters = [getattr(settings, "k", None) or 1 for settings in plan.settings]
    # Each point keeps a label for every row, and each cluster's matrix in three forms.
    stored = sum(2 * rows + 24 * k * columns**2 for k in clusters)
    if isinstance(plan.method, JudgesCells):
        stored += len(clusters) * 2 * rows * columns
    working = 8 * rows * (3 * columns + 2 * max(clusters) + 12) + 600 * max(clusters) * columns**2
    for kind, size, limit in (
        ("memory", working + 2 * stored, config.max_job_memory_bytes),
        ("storage", stored, config.max_job_stored_bytes),
    ):
        if size > limit:
            raise TooLarge(
                f"The job would need about {size:,} bytes of {kind}; the limit is {limit:,}. "
                "Use fewer grid points, rows, columns or clusters."
            )
