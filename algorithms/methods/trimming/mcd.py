"""The minimum covariance determinant."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy.special import chdtri

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.scaling import Scaled, column_spreads, scaled
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.abilities import Choice, Chooses
from trimwatch.algorithms.fitting.cautions import few_rows_for_gaussians, require_kept_rows
from trimwatch.algorithms.fitting.cluster_steps import McdSteps
from trimwatch.algorithms.fitting.clusters import ClusterMethod, Clusters, gaussian_rows
from trimwatch.algorithms.fitting.cost import Cost, cost_of_matrices
from trimwatch.algorithms.fitting.exchanges import with_exchanges
from trimwatch.algorithms.fitting.method import Attempt
from trimwatch.algorithms.fitting.results import Fit, Rows
from trimwatch.algorithms.fitting.settings import ChosenShare, SearchSettings
from trimwatch.algorithms.fitting.solving import solve
from trimwatch.algorithms.kernels.arrays import TRIMMED, Floats
from trimwatch.algorithms.kernels.consistency import consistency_factor
from trimwatch.algorithms.kernels.gaussians import LOG_2PI, Gaussians
from trimwatch.algorithms.kernels.moments import Moments, moments
from trimwatch.algorithms.kernels.quadratics import discriminate
from trimwatch.algorithms.kernels.restriction import LEAST_VARIANCE, least_resolved
from trimwatch.algorithms.kernels.selection import kept_rows
from trimwatch.algorithms.monitoring.trials import Trials

_REWEIGHTED_SHARE = 0.975
# Of the usual alpha. With more far rows, the few that seem less far could mask the others.
_NEAR_BREAKDOWN = 0.6


class McdSettings(SearchSettings):
    alpha: ChosenShare = 0.25
    reweight: bool = True
    """Refit to all rows within the 97.5% ellipsoid of the first fit, and trim only the others."""


def _is_flat(fitted: Gaussians) -> bool:
    return bool(fitted.variances.min() <= 2 * least_resolved(fitted.variances).max())


def _level_variances(data: Scaled, state: Moments) -> Floats:
    """(p, p): the whole variance, 1, for each discrete column whose kept rows share one level.

    A mostly 0 column always allows that exact fit, which would put each 1 beyond every outlier.
    """
    is_level = state.scatters[0, 0].diagonal() <= LEAST_VARIANCE
    return np.diag(is_level & column_spreads(data.table)[1]).astype(float)


class Mcd(ClusterMethod[McdSettings], Chooses[McdSettings, Scaled, Clusters]):
    """The centre and covariance of one population, from the rows whose scatter is smallest.

    The objective is the log-likelihood of those rows, before reweighting; higher is better. The
    result does not depend on the columns' units. Rousseeuw and Van Driessen (1999).
    """

    name = "mcd"
    settings = McdSettings
    example: ClassVar = {"alpha": 0.25}

    def cost(self, settings: McdSettings, rows: int, columns: int) -> Cost:
        return cost_of_matrices(settings, rows, columns, copies=150)

    def check(self, table: Table, settings: McdSettings) -> None:
        p = len(table.columns)
        require_kept_rows(
            table, settings.alpha, p + 1, f"A covariance of p = {p} columns", has_covariances=True
        )

    def prepare(self, table: Table, grid: Sequence[McdSettings], seed: int) -> Scaled:
        return scaled(table)

    def choose(self, prepared: Scaled, grid: Sequence[McdSettings], seed: int) -> Choice[Clusters]:
        """From the highest breakdown, take back the rows up to the usual alpha that are not far.

        A search at the usual alpha could prefer a tight clump of outliers to good rows.
        """
        rows, columns, usual = prepared.tiles.rows, prepared.tiles.columns, grid[0].alpha
        if not any(settings.reweight for settings in grid):  # Nothing would take good rows back.
            return Choice({"alpha": usual})
        trials = Trials([McdSteps(1, usual)], prepared, grid[0], seed)
        safest = trials.unmasked(max(1 - (rows + columns + 1) // 2 / rows, usual))
        choice, far = trials.choice(safest), trials.outlying_share(safest)
        return choice if far > _NEAR_BREAKDOWN * usual else Choice({"alpha": usual}, choice.start)

    def fit(
        self, prepared: Scaled, settings: McdSettings, attempt: Attempt[Clusters]
    ) -> Fit[Clusters]:
        steps, tiles = McdSteps(1, settings.alpha), prepared.tiles
        raw = with_exchanges(steps, prepared, solve(steps, prepared, settings, attempt))
        kept, p = kept_rows(tiles.rows, settings.alpha), tiles.columns
        log_volume = prepared.scaling.log_volume
        raw_constant = raw.clusters.quadratics.constants[0, 0]

        # A discriminant is a constant less half the squared distance, which the factor divides.
        factor = float(consistency_factor(kept / tiles.rows, p))
        reach = 2 * (raw_constant - raw.clusters.cutoff) / factor
        state, labels = raw.clusters.moments, raw.labels
        levels = _level_variances(prepared, state) if _is_flat(Gaussians.of(*state)) else 0.0
        if settings.reweight:
            reach = float(chdtri(p, 1 - _REWEIGHTED_SHARE))
            first = steps.quadratics(state._replace(scatters=state.scatters + levels))
            values, within, _ = discriminate(tiles, first)
            within[values < first.constants[0, 0] - reach * factor / 2] = TRIMMED
            state, labels = moments(tiles, within, 1), within[0, : tiles.rows]
            factor = float(consistency_factor(_REWEIGHTED_SHARE, p))
        fitted = Gaussians.of(
            state.counts, state.centers, state.scatters * factor + levels
        ).floored()
        final = fitted.quadratics
        clusters = replace(raw.clusters, quadratics=final, cutoff=final.constants[0, 0] - reach / 2)

        notices = [*few_rows_for_gaussians(prepared.table, 1)]
        if _is_flat(fitted):
            message = "The kept rows lie exactly on a plane. Any row off it gets a huge distance."
            notices.append(Notice("exact_fit", message))
        return replace(raw, clusters=clusters, labels=labels).as_fit(
            prepared,
            raw.discriminant_sum - kept * log_volume,
            *notices,
            covariances=fitted.covariances[0],
            statistics={"log_determinant": float(2 * (log_volume - raw_constant) - p * LOG_2PI)},
        )

    def assign(self, model: Clusters, table: Table) -> Rows:
        rows = gaussian_rows(model, table)
        return rows if rows.distance is None else replace(rows, score=rows.distance)
