from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from trimwatch.algorithms.report.page import render
from trimwatch.algorithms.report.summary import summarize
from trimwatch.schemas.results import Summary
from trimwatch.service.api.context import App, Id, Workspace
from trimwatch.service.api.replies import problems
from trimwatch.service.api.routes.results import FitIndex
from trimwatch.service.errors import JobNotSucceeded, NotFound
from trimwatch.service.work.results import stored_fit, subject_of

router = APIRouter(
    prefix="/jobs/{job_id}", tags=["results"], responses=problems(NotFound, JobNotSucceeded)
)


@router.get("/summary")
def get_summary(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> Summary:
    """What one fit found, in plain words, with its top rows."""
    summary = summarize(subject_of(stored_fit(app.engine, workspace, job_id, fit)))
    return Summary.model_validate(summary, from_attributes=True)


@router.get("/report", response_class=HTMLResponse)
def get_report(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> str:
    """The summary and the plots, as one HTML page that needs no network."""
    return render(subject_of(stored_fit(app.engine, workspace, job_id, fit)))
