"""What a job is to fit: the grid with every point's settings, checked before any work."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.cost import Cost
from trimwatch.algorithms.fitting.method import AnyMethod
from trimwatch.algorithms.fitting.settings import Role, Settings
from trimwatch.algorithms.monitoring.grid import Grid, parse_grid
from trimwatch.algorithms.monitoring.resampling import JUDGED_ROWS, Stability

MOST_POINTS = 2000
MOST_RESAMPLES_IN_ALL = 50_000
_UNITS_WITH_STABILITY = 16
_FITS_FOR_RIVALS = 5
_FITS_TO_CHOOSE = 3


@dataclass(frozen=True)
class Room:
    """How far a grid may grow when the choice falls on its edge."""

    axes: Sequence[str] = ()
    """Those that the caller did not send, but left to the method."""
    points: int = MOST_POINTS
    working_bytes: float = math.inf
    stored_bytes: float = math.inf

    def holds(self, cost: Cost) -> bool:
        return cost.working_bytes <= self.working_bytes and cost.stored_bytes <= self.stored_bytes


@dataclass(frozen=True)
class Plan:
    method: AnyMethod
    grid: Grid
    settings: list[Settings]
    """One for each point."""
    seed: int
    stability: Stability | None = None
    given_units: list[list[int]] | None = None
    """Of work that is already cut up, perhaps by another version."""
    room: Room = field(default_factory=Room)

    @property
    def fixed_params(self) -> dict[str, Any]:
        """The parameters that are on no axis and not left open, with their defaults filled in."""
        return self.settings[0].model_dump(exclude={*self.grid.axes, *self.settings[0].left_open})

    @cached_property
    def units(self) -> list[list[int]]:
        """Points to fit together, cut where k changes. They never depend on the workers."""
        if self.given_units:
            return self.given_units
        most = self.method.points_per_unit
        if self.stability:
            most = min(most, -(-len(self.grid) // _UNITS_WITH_STABILITY))
        pieces = [
            piece.tolist()
            for points in self.by_k(range(len(self.grid)))
            for piece in np.array_split(points, -(-len(points) // most))
        ]
        together = round(most / len(pieces[0]))
        return [
            [index for piece in pieces[at : at + together] for index in piece]
            for at in range(0, len(pieces), together)
        ]

    def k(self, index: int) -> int:
        """A point's number of clusters. Along that axis a fit says least of its neighbours'."""
        return self._ks[index]

    def by_k(self, points: Iterable[int]) -> list[list[int]]:
        """The points, in groups that share a k."""
        groups = defaultdict[int, list[int]](list)
        for index in points:
            groups[self.k(index)].append(index)
        return list(groups.values())

    @cached_property
    def _ks(self) -> list[int]:
        return [settings.value_of(Role.CLUSTERS) or 0 for settings in self.settings]

    def cost(self, rows: int, columns: int) -> Cost:
        """Of all the points. Each one's result is held in memory, and again while it is encoded."""
        costs = [self.method.cost(settings, rows, columns) for settings in self.settings]
        choosing = _FITS_TO_CHOOSE * costs[-1].seconds if self.settings[0].left_open else 0
        fits = 1 + self.stability.fits + _FITS_FOR_RIVALS if self.stability else 1
        stored = sum(cost.stored_bytes for cost in costs)
        refits = (fits - 1) * len(costs) * min(rows, JUDGED_ROWS)
        return Cost(
            choosing + fits * sum(cost.seconds for cost in costs),
            max(cost.working_bytes for cost in costs) + 2 * stored + refits,
            stored,
        )

    def errors(self, table: Table) -> dict[int, str]:
        """Why each point that cannot be fitted to this table cannot. Raises if none can."""
        errors = {}
        for index, settings in enumerate(self.settings):
            try:
                self.method.check(table, settings)
            except InvalidInput as error:
                errors[index] = str(error)
        if len(errors) == len(self.settings):
            raise InvalidInput(errors[0])
        return errors


def plan(
    method: AnyMethod,
    params: Mapping[str, Any],
    axes: Mapping[str, Any],
    seed: int = 0,
    most_points: int = MOST_POINTS,
    stability: Stability | None = None,
) -> Plan:
    if not isinstance(axes, Mapping):
        raise InvalidInput('A grid maps parameters to their values, such as {"k": [2, 3]}.')
    for name in axes:
        if name in params:
            raise InvalidInput(f"{name!r} is in both params and grid. Give it in one of them.")
        if name in method.settings.names(Role.PER_JOB):
            raise InvalidInput(f"{name!r} cannot be a grid axis. Give it in params.")
    given = {**params, **axes}
    defaults = {
        name: axis for name, axis in method.default_axes(given).items() if name not in given
    }
    grid = parse_grid({**defaults, **axes}, most_points)
    settings = [method.settings.parse({**params, **point}) for point in grid]
    # The axes as validated, so that k runs over 1, 2, 3 and not 1.0, 2.0, 3.0.
    typed = {name: list(dict.fromkeys(getattr(s, name) for s in settings)) for name in grid.axes}
    if stability:
        _check_stability(method, len(grid), stability)
    room = Room(tuple(defaults), most_points)
    return Plan(method, Grid(typed), settings, seed, stability, room=room)


def _check_stability(method: AnyMethod, points: int, stability: Stability) -> None:
    if not method.assigns:
        raise InvalidInput(
            f"{method.name} cannot assign new rows to clusters, so its stability cannot be "
            "measured. Leave `stability` out."
        )
    if points * stability.resamples > MOST_RESAMPLES_IN_ALL:
        raise InvalidInput(
            f"{points} grid points with {stability.resamples} resamples each are past the limit "
            f"of {MOST_RESAMPLES_IN_ALL} in all. Use fewer points, or lower `stability.resamples`."
        )
