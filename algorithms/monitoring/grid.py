"""A grid of parameter values, in any number of dimensions."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from trimwatch.algorithms.data.problems import InvalidInput

_NUMBER = int | float | Decimal | np.integer | np.floating


@dataclass(frozen=True)
class Grid:
    """Points are numbered from 0, with the last axis moving fastest."""

    axes: dict[str, list[Any]]

    def __len__(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for values in itertools.product(*self.axes.values()):
            yield dict(zip(self.axes, values, strict=True))

    def earlier(self, index: int) -> dict[str, int]:
        """The point one step back along each axis that has one, the last axis first."""
        return self._beside(index, -1)

    def neighbors(self, index: int) -> list[int]:
        return [*self._beside(index, -1).values(), *self._beside(index, 1).values()]

    def is_corner(self, index: int) -> bool:
        return not self._beside(index, -1).keys() & self._beside(index, 1).keys()

    def steps(self, index: int, other: int) -> int:
        """The steps from neighbour to neighbour between two points."""
        return sum(self._gaps(index, other))

    def distance(self, index: int, other: int) -> float:
        """The largest share of an axis that lies between two points."""
        gaps = zip(self._gaps(index, other), self.axes.values(), strict=True)
        return max((gap / (len(values) - 1) for gap, values in gaps if gap), default=0.0)

    def _gaps(self, index: int, other: int) -> list[int]:
        return [abs(a - b) for a, b in zip(self._places[index], self._places[other], strict=True)]

    @cached_property
    def _places(self) -> list[tuple[int, ...]]:
        return list(itertools.product(*(range(len(values)) for values in self.axes.values())))

    def _beside(self, index: int, step: int) -> dict[str, int]:
        found, stride = {}, 1
        for name, values in reversed(self.axes.items()):
            if 0 <= index // stride % len(values) + step < len(values):
                found[name] = index + step * stride
            stride *= len(values)
        return found


def parse_grid(axes: Mapping[str, Any], most_points: int) -> Grid:
    """Each axis is a sequence of values, or a mapping of start, stop (included) and step."""
    grid = Grid({name: _values(name, axis, most_points) for name, axis in axes.items()})
    _require_few(math.prod(map(len, grid.axes.values())), most_points)
    return grid


def _values(name: str, axis: Any, most_points: int) -> list[Any]:
    if isinstance(axis, Mapping):
        parts = [axis.get(part) for part in ("start", "stop", "step")]
        if len(axis) != 3 or not all(isinstance(p, _NUMBER) and math.isfinite(p) for p in parts):
            raise InvalidInput(f"Grid axis {name!r} needs the numbers start, stop and step alone.")
        # In decimal, so that 0.1 + 0.2 is the 0.3 that the caller meant.
        start, stop, step = (Decimal(str(part)) for part in parts)
        if not step or (stop - start) / step < 0:
            raise InvalidInput(f"Grid axis {name!r}: a step of {step} never reaches {stop}.")
        count = int((stop - start) / step + Decimal("1e-9")) + 1
        _require_few(count, most_points)
        return [float(start + step * place) for place in range(count)]
    if np.isscalar(axis) or not np.iterable(axis):
        raise InvalidInput(f"Grid axis {name!r} must be a list of values, such as [{axis!r:.60}].")
    values = axis.tolist() if isinstance(axis, np.ndarray) else list(axis)
    _require_few(len(values), most_points)
    if not values:
        raise InvalidInput(f"Grid axis {name!r} has no values.")
    if any(value is None for value in values):
        raise InvalidInput(
            f"Grid axis {name!r} lists None. List only values that are to be fitted."
        )
    if repeated := [value for at, value in enumerate(values) if value in values[:at]]:
        raise InvalidInput(f"Grid axis {name!r} lists {repeated[0]!r} twice.")
    return values


def _require_few(points: int, most_points: int) -> None:
    if points > most_points:
        raise InvalidInput(
            f"The grid has {Decimal(points):.9g} points and the limit is {most_points}. "
            "Use larger steps or fewer axes."
        )
