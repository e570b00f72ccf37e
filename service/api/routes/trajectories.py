from typing import Annotated

import numpy as np
from fastapi import APIRouter, Path, Query, Response

from trimwatch.algorithms.fitting import trajectories as parts
from trimwatch.algorithms.methods.forward.envelopes import normal_scores
from trimwatch.schemas.trajectories import Frequencies, Trajectories, WholeSearch
from trimwatch.service.api.context import App, Id, Workspace
from trimwatch.service.api.replies import json_reply, problems
from trimwatch.service.api.routes.results import FitIndex
from trimwatch.service.errors import InvalidRequest, JobNotSucceeded, NotFound
from trimwatch.service.storage import results

router = APIRouter(
    prefix="/jobs/{job_id}/trajectories",
    tags=["trajectories"],
    responses=problems(NotFound, JobNotSucceeded),
)

_STEP = Query(description="One of the trajectories' `steps`: the number of rows in the subset.")


@router.get("", response_model=Trajectories)
def get_trajectories(app: App, workspace: Workspace, job_id: Id, fit: FitIndex = None) -> Response:
    """The curves of one fit, with their envelopes."""
    return json_reply(_stored(app, workspace, job_id, fit))


@router.get("/frequencies", response_model=Frequencies)
def get_frequencies(
    app: App, workspace: Workspace, job_id: Id, step: Annotated[int, _STEP], fit: FitIndex = None
) -> Response:
    """The different subsets at one step, with their minimum distances and how many hold each."""
    found = _stored(app, workspace, job_id, fit)
    envelopes = found.envelopes.values[:, _position(found, step)]
    searches, counts, distances = found.frequencies(step)
    scores = normal_scores(distances, step, found.rows, found.columns)
    subsets = [
        {"search": search, "searches": count, "min_distance": distance, "normal_score": score}
        for search, count, distance, score in zip(searches, counts, distances, scores, strict=True)
    ]
    return json_reply(
        {"step": step, "levels": found.envelopes.levels, "envelopes": envelopes, "subsets": subsets}
    )


@router.get("/searches/{search}", response_model=WholeSearch)
def get_search(
    app: App,
    workspace: Workspace,
    job_id: Id,
    search: Annotated[int, Path(ge=0)],
    step: Annotated[int | None, _STEP] = None,
    fit: FitIndex = None,
) -> Response:
    """One search's whole curve and entry plot, and its subset at a step."""
    found = _stored(app, workspace, job_id, fit)
    if search >= len(found.searches):
        raise NotFound(f"This fit's searches are numbered 0 to {len(found.searches) - 1}.")
    if step is not None:
        _position(found, step)
    return json_reply(
        {
            "search": search,
            "steps": found.steps,
            "min_distances": found.min_distances(search),
            "entry_order": found.entry_order(search)[0],
            "stays": [
                {"row": row, "first_step": first, "last_step": end - 1}
                for row, first, end in found.stays(search).tolist()
            ],
            "subset": None if step is None else parts.subset(found.searches, search, step),
        }
    )


def _stored(app: App, workspace: str, job_id: str, index: int | None) -> parts.Trajectories:
    with app.engine.connect() as db:
        fit = results.fit(db, *results.chosen(db, workspace, job_id, index))
    if fit.trajectories is None:
        raise InvalidRequest(f"{fit.method} has no trajectories. A forward search has them.")
    return fit.trajectories


def _position(found: parts.Trajectories, step: int) -> int:
    steps = found.steps
    if not int(steps[0]) <= step <= int(steps[-1]):
        raise InvalidRequest(f"`step` is {step}, but the steps run from {steps[0]} to {steps[-1]}.")
    at = int(np.searchsorted(steps, step))
    if steps[at] != step:
        raise InvalidRequest(f"Step {step} was not kept. Ask for {steps[at - 1]} or {steps[at]}.")
    return at
