"""The durable queues. They carry ids, never data."""

from collections.abc import Callable

import sqlalchemy as sa
from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions

from trimwatch.service.storage import units
from trimwatch.service.work.processes import QueueName

APPLICATION = "trimwatch"
WORKFLOW = "run_unit"
# DBOS runs only work of its own version, so one that changed would strand queued jobs.
VERSION = "1"


class Queue:
    def __init__(self, engine: sa.Engine) -> None:
        self.wake: Callable[[QueueName], None] = lambda name: None
        """Call it after the commit. A worker in this process sets it, to skip its next wait."""
        self._client = DBOSClient(
            system_database_engine=engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
        )

    def add(self, db: sa.Connection, name: QueueName, job_id: str, numbers: list[int]) -> None:
        """Queue units inside the caller's transaction: a job and its work exist together or not."""
        units.add(db, job_id, numbers)
        for unit in numbers:
            options = EnqueueOptions(
                workflow_name=WORKFLOW,
                queue_name=name,
                workflow_id=f"{job_id}:{unit}",
                app_version=VERSION,
            )
            self._client.enqueue_in_transaction(db, options, name, job_id, unit)
