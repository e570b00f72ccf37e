"""What a model says of new rows."""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from trimwatch.algorithms.data.frames import FrameKind
from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.kernels.arrays import UNUSED, Flags, Floats, Labels
from trimwatch.algorithms.models.drift import Drift, Tally
from trimwatch.algorithms.models.items import Items, as_objects, as_table, every, numbers


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """A verdict on each row, and whether the rows as a whole have drifted."""

    items: Items
    drift: Drift
    warnings: list[Notice]
    tally: Tally
    kind: FrameKind | None = None

    def __len__(self) -> int:
        return self.drift.rows

    def __repr__(self) -> str:
        facts = [f"{self.drift.scored_rows:,} scored", f"{self.flagged.sum():,} flagged"]
        facts += [f"{moved.column!r} has moved" for moved in self.drift.moved_columns[:3]]
        facts += [f"warning: {notice.code}" for notice in self.warnings]
        return f"<Scores of {len(self):,} rows: {', '.join(facts)}>"

    @property
    def status(self) -> list[str]:
        """`ok`, why the row was not scored, or a doubt about its score, such as `partial`."""
        return self._plain("status")

    @property
    def flagged(self) -> Flags:
        """False also for a row that could not be scored: see `status`."""
        return np.asarray(numbers(self.items, "flagged") == 1)

    @property
    def score(self) -> Floats:
        """Higher is more outlying."""
        return numbers(self.items, "score")

    @property
    def p_value(self) -> Floats:
        return numbers(self.items, "p_value")

    @property
    def label(self) -> Labels:
        return np.nan_to_num(numbers(self.items, "label"), nan=UNUSED).astype(np.int16)

    @property
    def reasons(self) -> list[list[dict[str, Any]] | None]:
        """Of each flagged row, if the method gives any: column, observed, expected and share."""
        return self._plain("reasons")

    @property
    def cells(self) -> list[list[dict[str, Any]] | None]:
        """Of each row, if the method judges cells: those that it flags."""
        return self._plain("cells")

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows exactly as the service's reply has them."""
        return _as_json(as_objects(self.items, every(self.items)))

    def to_frame(self) -> Any:
        """The rows in the kind of frame that they came in, and with its index."""
        return (self.kind or FrameKind()).frame(as_table(self.items, every(self.items)))

    def _plain(self, name: str) -> list[Any]:
        if name not in self.items:
            return [None] * len(self)
        return _as_json(self.items[name].plain(every(self.items)))


def _as_json(values: list[Any]) -> list[Any]:
    """Dictionaries in place of structs, and None in place of NaN."""
    return list(msgspec.json.decode(msgspec.json.encode(values)))
