"""Clusters by forward searches from random starts, with no k to choose."""

from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from trimwatch.algorithms.core.method import Attempt
from trimwatch.algorithms.core.problems import InvalidInput, Notice
from trimwatch.algorithms.core.results import Fit
from trimwatch.algorithms.core.scaling import Scaled
from trimwatch.algorithms.core.settings import Settings
from trimwatch.algorithms.core.table import Table
from trimwatch.algorithms.core.trajectories import Curve
from trimwatch.algorithms.forward.curves import envelopes_at, trajectories_of
from trimwatch.algorithms.forward.grouping import SAMPLE_ROWS, find_groups, usual_effort
from trimwatch.algorithms.forward.inputs import check_table, few_rows, smoothed_values
from trimwatch.algorithms.forward.populations import PopulationMethod, Populations, as_fit
from trimwatch.algorithms.forward.rounds import Effort
from trimwatch.algorithms.forward.simulation import Simulations, simulated_envelopes


class ForwardClustersSettings(Settings):
    n_starts: int | None = Field(None, ge=1, le=5000)
    """Searches in each round. By default 500; from 1,000 rows on 200, or fewer past 20 columns."""
    initial_size: int | None = Field(None, ge=2)
    """The rows in a random start. By default one more than there are columns."""
    min_cluster_size: int | None = Field(None, ge=8)
    """By default 5 rows for each column and 5 more, and at least 20."""
    n_simulations: Simulations = None


class ForwardClusters(PopulationMethod[ForwardClustersSettings]):
    """Finds how many normal clusters there are, their rows, and the rows that are in none.

    A search that starts within a cluster shows a peak as it runs out of that cluster's rows. The
    result does not depend on the columns' units, and has no objective. Atkinson and Riani (2007).
    """

    name = "forward_clusters"
    settings = ForwardClustersSettings
    example: ClassVar = {"n_starts": 200}
    relative_cost = 60.0

    def check(self, table: Table, settings: ForwardClustersSettings) -> None:
        check_table(table)
        effort, columns = _effort(table, settings), len(table.columns)
        searched = min(table.usable_rows, SAMPLE_ROWS)
        if not columns < effort.start_size < searched:
            raise InvalidInput(
                f"initial_size is {effort.start_size}, but must be more than the {columns} columns "
                f"and less than the {searched} rows that are searched."
            )
        if (settings.min_cluster_size or effort.least_size) < 2 * (columns + 1):
            raise InvalidInput(
                f"min_cluster_size is {settings.min_cluster_size}, but a cluster in p = {columns} "
                f"columns needs at least {2 * (columns + 1)} rows."
            )

    def fit(
        self, prepared: Scaled, settings: ForwardClustersSettings, attempt: Attempt[Populations]
    ) -> Fit[Populations]:
        table, effort = prepared.table, _effort(prepared.table, settings)
        values, notices = smoothed_values(prepared)
        groups = find_groups(values, effort, attempt.random())
        found, confirmation = trajectories_of(groups.searches, prepared), None
        if (confirmed := groups.confirmation) is not None:
            confirmation = Curve(
                steps=confirmed.steps,
                min_distances=confirmed.min_distances,
                envelopes=envelopes_at(confirmed.steps, found.rows, found.columns),
            )
        simulated = simulated_envelopes(
            settings.n_simulations, found.rows, found.columns, effort.start_size, found.steps
        )
        clusters, details = groups.in_callers_rows(table.order)
        peaks = sum(cluster.step is not None for cluster in groups.tentative)
        return as_fit(
            prepared,
            values,
            groups.labels,
            {"peaks": peaks, "shared_rows": len(details["shared_rows"])},
            iterations=len(found.steps),
            warnings=(*notices, *_limits(len(values), effort), *few_rows(table)),
            trajectories=replace(found, simulated_envelopes=simulated, confirmation=confirmation),
            tentative_clusters=clusters,
            details=details,
        )


def _effort(table: Table, settings: ForwardClustersSettings) -> Effort:
    usual = usual_effort(table.usable_rows, len(table.columns))
    least, share = usual.least_size, min(SAMPLE_ROWS / table.usable_rows, 1)
    if settings.min_cluster_size is not None:
        # The caller counts rows of the table, and the searches rows of the sample.
        asked = min(settings.min_cluster_size, table.usable_rows)
        least = max(int(asked * share), min(asked, least))
    return Effort(
        settings.n_starts or usual.starts, settings.initial_size or usual.start_size, least
    )


def _limits(rows: int, effort: Effort) -> list[Notice]:
    if rows > SAMPLE_ROWS:
        message = (
            f"Clusters were sought in a sample of {SAMPLE_ROWS} rows, which the trajectories and "
            f"tentative clusters describe. One of under {effort.least_size * rows // SAMPLE_ROWS} "
            "rows cannot be seen."
        )
        return [Notice("approximate", message)]
    message = (
        f"{rows} rows are too few for two clusters of {effort.least_size}, so none were sought."
    )
    return [Notice("no_room_for_clusters", message)] if rows < 2 * effort.least_size else []
