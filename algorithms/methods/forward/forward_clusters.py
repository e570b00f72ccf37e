"""Clusters by forward searches from random starts, with no k to choose."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from trimwatch.algorithms.data.problems import InvalidInput, Notice
from trimwatch.algorithms.data.scaling import Scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit
from trimwatch.algorithms.fitting.settings import Settings, Starts
from trimwatch.algorithms.methods.forward.copies import without_copies
from trimwatch.algorithms.methods.forward.curves import confirmation, trajectories_of
from trimwatch.algorithms.methods.forward.grouping import find_groups, least_sizes
from trimwatch.algorithms.methods.forward.peaks import peaks_of
from trimwatch.algorithms.methods.forward.populations import PopulationMethod, Populations, as_fit
from trimwatch.algorithms.methods.forward.preparation import check_table, improved
from trimwatch.algorithms.methods.forward.projection import projected, searched_columns
from trimwatch.algorithms.methods.forward.rounds import SAMPLE_ROWS
from trimwatch.algorithms.methods.forward.simulation import Simulations, simulated_envelopes
from trimwatch.algorithms.methods.forward.starts import random_starts
from trimwatch.algorithms.methods.forward.walk import walk


class ForwardClustersSettings(Settings):
    n_starts: Starts = Field(None, ge=1, le=5000)
    """Searches from random starts. By default 500; from 1,000 rows on, at most 200."""
    initial_size: int | None = Field(None, ge=2)
    """The rows in a random start. By default one more than the columns that are searched."""
    min_cluster_size: int | None = Field(None, ge=8)
    """By default 5 rows for each column and 5 more, and at least 20; past 32 columns, half
    of that. Among groups that are all small, 4 for each column and 4 more, and at least 10."""
    n_simulations: Simulations = None


class ForwardClusters(PopulationMethod[ForwardClustersSettings]):
    """Finds how many normal clusters there are, their rows, and the rows that are in none.

    A search that starts within a cluster shows a peak as it runs out of that cluster's rows. The
    result does not depend on the columns' units, and has no objective. Atkinson and Riani (2007).
    """

    name = "forward_clusters"
    settings = ForwardClustersSettings
    example: ClassVar = {"n_starts": 200}

    def check(self, table: Table, settings: ForwardClustersSettings) -> None:
        check_table(table)
        columns, size = len(table.columns), settings.initial_size
        if size is not None:
            rows = min(without_copies(table).usable_rows, SAMPLE_ROWS)
            if not columns < size < rows:
                raise InvalidInput(
                    f"initial_size is {size}, but must be more than the {columns} columns and "
                    f"less than the {rows} rows that are searched."
                )
        if settings.min_cluster_size and settings.min_cluster_size < 2 * (columns + 1):
            raise InvalidInput(
                f"min_cluster_size is {settings.min_cluster_size}, but a cluster in p = {columns} "
                f"columns needs at least {2 * (columns + 1)} rows."
            )

    def fit(
        self, prepared: Scaled, settings: ForwardClustersSettings, attempt: Attempt[Populations]
    ) -> Fit[Populations]:
        searched, random = improved(prepared), attempt.random()
        n, p = searched.values.shape
        least = least_sizes(n, p, settings.min_cluster_size)
        sample = projected(searched.values)[:SAMPLE_ROWS]
        rows, columns = sample.shape
        # With many columns a search costs more, and hardly any random start lies within a cluster.
        count = settings.n_starts or (500 if rows < 1000 else min(4000 // columns, 200))
        size = settings.initial_size or columns + 1
        searches = walk(sample, random_starts(rows, count, size, random))
        groups = find_groups(searched.values, least, random, peaks_of(searches, least.in_sample))
        found = trajectories_of(searches, searched.data)
        simulated = simulated_envelopes(settings.n_simulations, rows, columns, size, found.steps)
        clusters, details = groups.in_callers_rows(searched.data.table.order)
        peaks = sum(cluster.step is not None for cluster in groups.tentative)
        if peaks or len(clusters) > 1:
            found = replace(found, confirmation=confirmation(sample, groups.labels[:rows]))
        return as_fit(
            prepared,
            searched,
            groups.labels,
            {"peaks": peaks, "shared_rows": len(details["shared_rows"])},
            iterations=len(found.steps),
            warnings=_limits(n, p, least.among_equals),
            trajectories=replace(found, simulated_envelopes=simulated),
            tentative_clusters=clusters,
            details=details,
        )


def _limits(rows: int, columns: int, least: int) -> Iterator[Notice]:
    if (searched := searched_columns(columns)) < columns:
        yield Notice(
            "projected",
            f"Clusters were sought in the {searched} least normal directions, which the "
            f"trajectories describe. Outliers were sought in all {columns} columns.",
        )
    if rows > SAMPLE_ROWS:
        yield Notice(
            "approximate",
            f"Clusters were sought in a sample of {SAMPLE_ROWS} rows, which the trajectories and "
            "tentative clusters describe, and then in a sample of the outliers.",
        )
    elif rows < 2 * least:
        message = f"{rows} rows are too few for two clusters of {least}, so none were sought."
        yield Notice("no_room_for_clusters", message)
