from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from trimwatch.schemas.common import Health
from trimwatch.service.errors import Unavailable
from trimwatch.service.metrics import JOBS
from trimwatch.service.routes.context import App
from trimwatch.service.routes.replies import problems
from trimwatch.service.storage import jobs
from trimwatch.service.storage.schema import workers

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def check_health() -> Health:
    """The process is up."""
    return Health(status="ok")


@router.get("/readyz", responses=problems(Unavailable))
def check_readiness(app: App) -> Health:
    """Jobs can be accepted."""
    with app.engine.connect() as db:
        db.execute(workers.select().limit(1))
    return Health(status="ready")


@router.get("/metrics", response_class=PlainTextResponse, responses=problems(Unavailable))
def get_metrics(app: App) -> Response:
    """For Prometheus. Queue depths are the whole service's; the rest are this process's."""
    with app.engine.connect() as db:
        for status, count in jobs.queue_depths(db).items():
            JOBS.labels(status).set(count)
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
