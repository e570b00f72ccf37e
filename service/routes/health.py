from fastapi import APIRouter

from trimwatch.schemas.common import Health
from trimwatch.service.errors import Unavailable
from trimwatch.service.routes.context import App
from trimwatch.service.routes.replies import problems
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
