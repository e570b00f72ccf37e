"""Results that know the caller's data, and so can become a frame of its kind."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from trimwatch.algorithms.data.frames import FrameKind
from trimwatch.algorithms.fitting.results import Cells, M, Monitoring, Rows
from trimwatch.algorithms.models.items import Items, as_table, every, point_items


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RowResults(Rows):
    """What a fit says of each row, as arrays. An unusable row has the label UNUSED."""

    _items: Callable[[], Items]
    """Put off, since it works out the reasons of every flagged row."""
    _kind: FrameKind

    def to_frame(self) -> Any:
        """The fields of the service's `/rows`, in the data's kind of frame and with its index."""
        items = self._items()
        return self._kind.frame(as_table(items, every(items)))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CellResults(Cells):
    """The cells that a fit snipped or flagged. `column` is a position in `fit.features`."""

    _items: Items
    _kind: FrameKind

    def to_frame(self) -> Any:
        """The fields of the service's `/cells`. Each cell has the index of its row."""
        return self._kind.frame(as_table(self._items, every(self._items)), self.row)


@dataclass(frozen=True, eq=False, repr=False)
class MonitoringResults(Monitoring[M]):
    """A method at every point of a grid. The last axis moves fastest."""

    _kind: FrameKind

    def to_frame(self) -> Any:
        """A row for each point, with its axes and statistics, in the data's kind of frame."""
        return self._kind.frame(point_items(plain_grid(self)["points"], list(self.axes)), None)


def plain_grid(monitoring: Monitoring[Any]) -> dict[str, Any]:
    """A grid without its fits, as the service stores it."""
    points = [
        {"index": point.index, "params": point.params, "error": point.error}
        | {"objective": point.fit and point.fit.objective}
        | {"statistics": point.fit.statistics if point.fit else {}}
        for point in monitoring.points
    ]
    recommended = monitoring.recommended and asdict(monitoring.recommended)
    return {"axes": monitoring.axes, "points": points, "recommended": recommended}
