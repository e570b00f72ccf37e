"""What Prometheus can read. Only the counts of rows have callers' text in their labels."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import REGISTRY, Counter, Gauge, Histogram, Metric
from prometheus_client.registry import Collector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)

JOBS = Gauge("trimwatch_jobs", "Jobs that have not ended.", ["status"])
REQUESTS = Counter("trimwatch_requests", "Requests answered.", ["status"])
WAIT_SECONDS = Histogram("trimwatch_wait_seconds", "How long a job was queued.", buckets=_SECONDS)
FIT_SECONDS = Histogram(
    "trimwatch_fit_seconds", "How long a unit of a job ran.", ["method"], buckets=_SECONDS
)
OUTPUT_SECONDS = Histogram(
    "trimwatch_output_seconds", "How long an output took to make.", ["method"], buckets=_SECONDS
)
SCORE_SECONDS = Histogram("trimwatch_score_seconds", "How long scoring took.", buckets=_SECONDS)
_OWNER = "workspace", "model"
_SCORED_ROWS = Counter("trimwatch_scored_rows", "Rows that a model scored.", _OWNER)
_FLAGGED_ROWS = Counter("trimwatch_flagged_rows", "Rows that a model flagged.", _OWNER)


def count_rows(workspace: str, model_name: str, scored: int, flagged: int) -> None:
    _SCORED_ROWS.labels(workspace, model_name).inc(scored)
    _FLAGGED_ROWS.labels(workspace, model_name).inc(flagged)


@dataclass(frozen=True)
class SeenBy(Collector):
    """The whole service's metrics, and those of this workspace's models alone."""

    workspace: str | None

    def collect(self) -> Iterator[Metric]:
        for metric in REGISTRY.collect():
            metric.samples = [
                sample
                for sample in metric.samples
                if sample.labels.pop("workspace", self.workspace) == self.workspace
            ]
            yield metric
