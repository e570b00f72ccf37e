"""The durable queues. They carry ids, never data."""

from collections.abc import Callable, Mapping
from typing import Literal

import sqlalchemy as sa
from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions

from trimwatch.service.storage import units
from trimwatch.service.storage.database import new_id

QueueName = Literal["quick", "bulk", "outputs", "compiling"]
"""Each has its own processes, so that a big grid holds up neither a small job nor a reader. The
last takes the units that find a kernel uncompiled. There each has a process to itself, and waits
only for those of its own partition."""

APPLICATION = "trimwatch"
WORKFLOW = "run_unit"
# DBOS runs only work of its own version, so one that changed would strand queued jobs.
VERSION = "1"
_POLL_SECONDS = 0.25


def slot_counts(workers: int) -> dict[QueueName, int]:
    """One more for small jobs, so that the next need not wait while one stores its rows."""
    return {"quick": -(-workers // 2) + 1, "bulk": workers, "outputs": -(-workers // 4)}


class Queue:
    def __init__(self, engine: sa.Engine) -> None:
        self.wake: Callable[[QueueName], None] = lambda name: None
        """Call it after the commit. A worker in this process sets it, to skip its next wait."""
        self.begin: Callable[[str], None] = lambda job_id: None
        """The same for a quick job of one unit, which that worker may begin ahead of the queue."""
        self._client = DBOSClient(
            system_database_engine=engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
        )

    def declare(self, workers: int) -> None:
        """DBOS has one limit for all workers. Under that of the largest, none has idle slots."""
        for name, count in slot_counts(workers).items():
            self._client.register_queue(
                name, worker_concurrency=count, polling_interval_sec=_POLL_SECONDS
            )
        self._client.register_queue(
            "compiling", partition_worker_concurrency=1, polling_interval_sec=2 * _POLL_SECONDS
        )

    def add(
        self, db: sa.Connection, name: QueueName, job_id: str, tasks: Mapping[int, units.Task]
    ) -> None:
        """Queue units inside the caller's transaction: a job and its work exist together or not."""
        units.add(db, job_id, tasks)
        for unit in tasks:
            self._enqueue(db, name, job_id, unit)

    def add_output(
        self, db: sa.Connection, job_id: str, task: units.MakeOutput, turn: str = ""
    ) -> QueueName:
        """Someone waits for it, so it never joins the bulk queue, which may hold hours of work.

        It is queued once for each `turn`, as an output that has failed can be asked for again.
        """
        unit = units.output_unit(task["fit"], task["output"])
        name: QueueName = "quick" if task["is_small"] else "outputs"
        self._enqueue(db, name, job_id, unit, turn=turn)
        return name

    def move_to_compiling(self, db: sa.Connection, partition: str, job_id: str, unit: int) -> None:
        turn = new_id() if units.makes_output(unit) else ""
        self._enqueue(db, "compiling", job_id, unit, partition, turn)

    def _enqueue(
        self,
        db: sa.Connection,
        name: QueueName,
        job_id: str,
        unit: int,
        partition: str | None = None,
        turn: str = "",
    ) -> None:
        options = EnqueueOptions(
            workflow_name=WORKFLOW,
            queue_name=name,
            workflow_id=f"{job_id}:{unit}:{name}:{turn}",
            app_version=VERSION,
        )
        if partition is not None:
            options["queue_partition_key"] = partition
        self._client.enqueue_in_transaction(db, options, name, job_id, unit)
