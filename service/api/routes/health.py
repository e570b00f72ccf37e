from contextlib import suppress

import sqlalchemy as sa
from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from trimwatch.schemas.common import Health
from trimwatch.service.api.context import App, Workspace
from trimwatch.service.api.replies import problems
from trimwatch.service.errors import Unavailable
from trimwatch.service.metrics import JOBS, SeenBy
from trimwatch.service.storage import jobs
from trimwatch.service.storage.database import OUTAGES, check_room
from trimwatch.service.storage.schema import workers

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def check_health() -> Health:
    """The process is up."""
    return Health(status="ok")


@router.get("/readyz", responses=problems(Unavailable))
def check_readiness(app: App) -> Health:
    """Jobs can be accepted."""
    check_room(app.engine)
    # A PostgreSQL that has turned read-only refuses the write. SQLite would queue it behind others.
    write = workers.update().where(sa.false()).values(slots=0)
    with app.engine.connect() as db:
        db.execute(workers.select().limit(1) if app.engine.name == "sqlite" else write)
    return Health(status="ready")


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(app: App, workspace: Workspace) -> Response:
    """For Prometheus. Queue depths are the whole service's; the rest are this process's.

    If the service has keys, send one to see the counts of its workspace's models too.
    """
    depths = {}
    with suppress(*OUTAGES), app.engine.connect() as db:
        depths = jobs.queue_depths(db)
    if not depths:
        JOBS.clear()
    for status, count in depths.items():
        JOBS.labels(status).set(count)
    return Response(generate_latest(SeenBy(workspace)), media_type=CONTENT_TYPE_LATEST)
