"""The search for crisp lines."""

from typing import Any

from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.fitting.climbing import Found
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.search import search
from trimwatch.algorithms.fitting.settings import SearchSettings
from trimwatch.algorithms.fitting.solving import Solution, best_solution, climb
from trimwatch.algorithms.fitting.steps import join
from trimwatch.algorithms.kernels.moments import Moments
from trimwatch.algorithms.kernels.tiles import Tiles
from trimwatch.algorithms.methods.regression.starts import mixture_starts
from trimwatch.algorithms.methods.regression.steps import LineSteps

_FEW_COEFFICIENTS = 12
_COLUMNS_AT_FULL_EFFORT = 8


def has_many_coefficients(k: int, tiles: Tiles) -> bool:
    return k > 1 and k * tiles.columns > _FEW_COEFFICIENTS


def solve_lines(
    steps: LineSteps, data: Scaled, settings: SearchSettings, attempt: Attempt[Any]
) -> Solution:
    return best_solution(steps, data, climb_lines(steps, data.tiles, settings, attempt))


def climb_lines(
    steps: LineSteps, tiles: Tiles, settings: SearchSettings, attempt: Attempt[Any]
) -> Found[Moments]:
    """For many coefficients, a full or a cold search also starts from a mixture."""
    is_brief = settings.n_starts == 1 or (attempt.warm_starts and attempt.effort < 1)
    if is_brief or not has_many_coefficients(steps.k, tiles):
        return climb(steps, tiles, settings, attempt)
    random, earlier = attempt.random(), [fit.model.moments for fit in attempt.warm_starts]
    warm = mixture_starts(steps, tiles, random)
    if earlier:
        warm = join([warm, steps.warm(earlier)])
    # The more covariates, the less there is to hope for from random starts.
    share = min(_COLUMNS_AT_FULL_EFFORT / tiles.columns, 1.0) if settings.n_starts is None else 1.0
    return search(steps, tiles, settings, random, warm, share * attempt.effort)
