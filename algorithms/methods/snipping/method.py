"""What the snipping methods share: their results, and their verdicts on rows and cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np
from scipy.special import ndtr

from trimwatch.algorithms.data.problems import Notice, listed
from trimwatch.algorithms.data.scaling import Scaling
from trimwatch.algorithms.data.table import Accepts, Table
from trimwatch.algorithms.fitting.abilities import Assigns, Explains, JudgesCells, Recommends
from trimwatch.algorithms.fitting.cautions import dropped_clusters, few_rows, few_rows_for_gaussians
from trimwatch.algorithms.fitting.cells import CellVerdicts, cell_mask, cell_pairs, standardized
from trimwatch.algorithms.fitting.clusters import fit_of_clusters, numbered
from trimwatch.algorithms.fitting.details import Details
from trimwatch.algorithms.fitting.method import Method
from trimwatch.algorithms.fitting.recommendation import Recommendation
from trimwatch.algorithms.fitting.results import Cells, Fit, Point, Reasons, Rows, cluster_sizes
from trimwatch.algorithms.fitting.settings import USUAL_COUNTS, Role
from trimwatch.algorithms.fitting.skew import Logarithms
from trimwatch.algorithms.kernels.arrays import Flags, Floats, Indices, Labels
from trimwatch.algorithms.methods.snipping.choice import Snips
from trimwatch.algorithms.methods.snipping.clusters import (
    C,
    Flagging,
    Limits,
    Solution,
    mostly_snipped,
)
from trimwatch.algorithms.methods.snipping.preparation import Prepared, S
from trimwatch.algorithms.methods.snipping.settings import GaussianSettings, SnippingSettings
from trimwatch.algorithms.methods.snipping.steps import release
from trimwatch.algorithms.monitoring.choosing import decide
from trimwatch.algorithms.monitoring.rules import (
    Curve,
    setting,
    statistic_of,
    statistics_along,
    used_clusters,
)

P = TypeVar("P", bound=Prepared)
# In standard deviations. The halves of one Gaussian are 2.7 apart, and those of a uniform 3.5.
_PLAIN_GAP = 4.0


@dataclass(frozen=True)
class SnippedModel(Generic[C]):
    scaling: Scaling
    clusters: C
    limits: Limits
    is_released: bool
    """Only then are the variances true enough to flag by."""
    flagging: Flagging
    logarithms: Logarithms | None = None

    def cells(self, values: Floats) -> Floats:
        """As the clusters see them."""
        return standardized(self._logged(values), self.scaling)

    def _logged(self, values: Floats) -> Floats:
        return self.logarithms.apply(values) if self.logarithms else values

    def verdicts(self, values: Floats, cells: Floats, snips: Snips) -> CellVerdicts:
        found = self.clusters.conditionals(cells, snips)
        with np.errstate(over="ignore"):
            expected = self.scaling.restore_centers(found.expected)
            deviations = np.sqrt(found.variances) * self.scaling.divisors
        if self.logarithms:
            # Stretched as the gap is, so that z is still that of the logarithms.
            gaps, expected = self._logged(values) - expected, self.logarithms.restore(expected)
            with np.errstate(all="ignore"):
                stretched = deviations * np.abs((values - expected) / gaps)
            deviations = np.where(stretched > 0, stretched, deviations)
        return CellVerdicts(values, expected, deviations, snips.mask)

    def log_densities(self, cells: Floats, mask: Flags) -> tuple[Floats, Floats]:
        """The mixture's log density at the kept cells in the caller's units, and its shares."""
        parts = self.clusters.log_densities(cells, mask)
        highest = parts.max(axis=1)
        shares = np.exp(parts - highest[:, None])
        sums = shares.sum(axis=1)
        log_units = np.log(self.scaling.divisors)
        if self.logarithms:
            slopes = self.logarithms.slopes(self.scaling.restore_centers(np.nan_to_num(cells)))
            log_units = log_units + np.log(np.abs(slopes).clip(max=1e308))
        log_volumes = ((~mask & (cells == cells)) * log_units).sum(axis=1)
        return highest + np.log(sums) - log_volumes, shares / sums[:, None]

    def rows(self, values: Floats, cells: Floats, snips: Snips, labels: Labels) -> Rows:
        """A row's score is the largest |z| of its cells."""
        z = np.abs(self.verdicts(values, cells, snips).z)
        score, is_present = z.max(axis=1), cells == cells
        densities, shares = self.log_densities(cells, snips.mask)
        rows = Rows(
            label=labels,
            score=score,
            loss=(np.minimum(z, self.flagging.normal_cutoff) ** 2).sum(axis=1),
            nearest_cluster=snips.labels,
            log_density=densities,
            memberships=shares if shares.shape[1] > 1 else None,
            extras={"snipped_count": np.count_nonzero(snips.mask & (labels >= 0)[:, None], axis=1)},
        )
        if not self.is_released:
            return rows
        cutoffs, normal_cutoff, _ = self.flagging
        tails = 2 * ndtr(-score * (normal_cutoff / cutoffs[snips.labels]))
        p_value = np.minimum(np.count_nonzero(is_present, axis=1) * tails, 1.0)
        return replace(rows, flagged=np.asarray(snips.mask.any(axis=1)), p_value=p_value)

    def release(self, cells: Floats, snips: Snips) -> tuple[C, Snips]:
        """Of a fit with a budget, from these rows of its own."""
        clusters = self.clusters.loosened(float(snips.mask[snips.labels >= 0].mean()), self.limits)
        return release(cells, clusters, snips, self.limits)

    def judged(self, values: Floats) -> tuple[Floats, Floats, Snips]:
        """Any rows, with their standardised cells and the snips that each chooses for itself."""
        cells = self.cells(values)
        return values, cells, self.clusters.flag(cells, rule=self.flagging)


class SnippingMethod(
    Method[S, P, SnippedModel[C]],
    Assigns[SnippedModel[C]],
    Explains[SnippedModel[C]],
    JudgesCells[SnippedModel[C]],
    Recommends[SnippedModel[C]],
    Generic[S, P, C],
):
    accepts = Accepts(missing_cells=True)

    def default_axes(self, given: Mapping[str, Any]) -> dict[str, list[Any]]:
        return {name: [*USUAL_COUNTS] for name in self.settings.names(Role.CLUSTERS)}

    def check(self, table: Table, settings: S) -> None:
        settings.check(table)

    def assign(self, model: SnippedModel[C], table: Table) -> Rows:
        values, cells, snips = model.judged(table.values)
        return model.rows(values, cells, snips, snips.labels)

    def assign_cells(self, model: SnippedModel[C], table: Table) -> Cells:
        verdicts = model.verdicts(*model.judged(table.values))
        return replace(verdicts, marked=verdicts.marked & table.usable[:, None]).cells()

    def reasons(self, model: SnippedModel[C], table: Table, rows: Indices) -> Reasons:
        return model.verdicts(*model.judged(table.values[rows])).reasons()

    def rows(self, fit: Fit[SnippedModel[C]], table: Table) -> Rows:
        model, mask = fit.model, cell_mask(table, fit.snipped_cells)
        cells, labels = model.cells(table.values), fit.labels.copy()
        left_out = labels < 0
        labels[left_out], mask[left_out] = model.clusters.flag(cells[left_out], rule=model.flagging)
        return model.rows(table.values, cells, Snips(labels, mask), fit.labels)

    def cells(self, fit: Fit[SnippedModel[C]], table: Table) -> Cells:
        snips = Snips(np.maximum(fit.labels, 0), cell_mask(table, fit.snipped_cells))
        cells = fit.model.cells(table.values)
        return fit.model.verdicts(table.values, cells, snips).cells()

    def scoring_model(self, fit: Fit[SnippedModel[C]], table: Table) -> SnippedModel[C]:
        model = fit.model
        if model.is_released:
            return model
        cells = model.cells(table.values[table.order])
        clusters, _ = model.release(cells, snips_of(fit, table))
        return replace(
            model, clusters=clusters, is_released=True, flagging=Flagging(clusters.cutoffs)
        )

    def recommend(self, points: Sequence[Point[SnippedModel[C]]]) -> Recommendation | None:
        # Naming k settles it first, while alpha is still at its highest.
        return decide(self, points, {"k": _most_apart, "alpha": _covers_contamination})


def _most_apart(curve: Curve, axis: str) -> Recommendation | None:
    """With many columns, the price of another covariance hides even plain clusters from the BIC."""
    apart = [p for p, gap in statistics_along(curve, "min_gap") if gap >= _PLAIN_GAP]
    best = max(apart, key=used_clusters, default=None)
    by_bic = min(curve, key=lambda p: statistic_of(p, "bic") or 0)
    if best is None or used_clusters(best) <= used_clusters(by_bic):
        return None
    return Recommendation(
        best.index, f"{setting(best, axis)} is the most clusters that lie plainly apart"
    )


def _covers_contamination(curve: Curve, axis: str) -> Recommendation | None:
    """The least level that snips about as many cells as are outlying at the highest."""
    if (share := statistic_of(curve[-1], "contamination")) is None:
        return None
    # Clean cells are flagged once in a thousand.
    enough = [point for point in curve if point.params[axis] >= 0.9 * share - 0.002]
    best = enough[0] if enough else curve[-1]
    verdict = "the least level that covers them" if enough else "the nearest level, but too low"
    reason = f"{share:.1%} of the cells are outlying, and {setting(best, axis)} is {verdict}"
    return Recommendation(best.index, reason, bool(enough))


def snips_of(fit: Fit[Any], table: Table) -> Snips:
    """A fit's labels and mask, in canonical order."""
    return Snips(fit.labels[table.order], cell_mask(table, fit.snipped_cells)[table.order])


def as_fit(
    prepared: Prepared,
    settings: SnippingSettings,
    solution: Solution[C],
    limits: Limits,
    objective: float,
) -> Fit[SnippedModel[C]]:
    """A solution in the caller's order and units, with its clusters numbered."""
    table, scaling = prepared.table, prepared.scaling
    clusters, snips = solution.clusters, solution.snips
    assert snips is not None
    order, labels = numbered(snips.labels, clusters.centers)
    clusters, sizes = clusters.take(order), cluster_sizes(labels, len(order))
    mask = snips.mask & (labels >= 0)[:, None]
    fit = fit_of_clusters(
        prepared,
        labels,
        clusters.centers,
        objective=objective,
        converged=solution.converged,
        iterations=solution.iterations,
        warnings=_notices(table, settings, Snips(labels, mask), sizes),
        scales=scaling.scales,
        snipped_cells=cell_pairs(table, mask),
        details=Details(snipped_per_column=np.count_nonzero(mask, axis=0))
        | ({"cutoffs": clusters.cutoffs} if settings.release else {}),
        model=SnippedModel(
            scaling,
            clusters,
            limits,
            bool(settings.release),
            Flagging(clusters.cutoffs),
            prepared.logarithms,
        ),
    )
    if prepared.logarithms is None:
        return fit
    return replace(
        fit,
        centers=prepared.logarithms.restore(scaling.restore_centers(clusters.centers)),
        warnings=(*fit.warnings, prepared.logarithms.notice(table.columns)),
        details=fit.details | {"logged_columns": prepared.logarithms.names(table.columns)},
    )


def _notices(
    table: Table, settings: SnippingSettings, snips: Snips, sizes: Indices
) -> tuple[Notice, ...]:
    notices = [*dropped_clusters(len(sizes), settings.clusters)]
    for cluster, mostly in enumerate(mostly_snipped(snips)):
        if mostly.any():
            names = listed([table.columns[column] for column in np.flatnonzero(mostly)])
            message = f"Over half of cluster {cluster}'s cells are snipped in {names}."
            notices.append(Notice("mostly_snipped", message))
    if isinstance(settings, GaussianSettings):
        return (*notices, *few_rows_for_gaussians(table, settings.clusters))
    return (*notices, *few_rows(table))
