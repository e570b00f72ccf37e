"""Starts for any snipping method: from k-means, and from what the caller gave."""

import numpy as np

from trimwatch.algorithms.data.robust import median_deviations
from trimwatch.algorithms.fitting.block_search import Sheet
from trimwatch.algorithms.fitting.cells import standardized
from trimwatch.algorithms.fitting.results import cluster_sizes
from trimwatch.algorithms.kernels.arrays import Floats, Labels
from trimwatch.algorithms.kernels.blocks import Rules
from trimwatch.algorithms.kernels.capped import largest_cells
from trimwatch.algorithms.methods.snipping.choice import Snips
from trimwatch.algorithms.methods.snipping.clusters import Solution, without_empty
from trimwatch.algorithms.methods.snipping.preparation import LEAST_SHARE_OF_SPREAD, Prepared
from trimwatch.algorithms.methods.snipping.settings import SnippingSettings, given_array
from trimwatch.algorithms.methods.snipping.spheres import Spheres

_LIGHT_SHARE = 0.1


def lightened(rules: Rules) -> Rules:
    """A full budget can snip away a small cluster that stands apart in just a column or two."""
    return rules._replace(snips=int(_LIGHT_SHARE * rules.snips))


def as_spheres(
    prepared: Prepared, sheet: Sheet, centers: Floats, labels: Labels, snips: int
) -> Solution[Spheres]:
    """Centres and labels, with their snips and the robust variances of their residuals."""
    residuals = sheet.values - centers[labels]
    residuals[labels < 0] = np.nan
    mask, _ = largest_cells(residuals**2, snips)
    floor = LEAST_SHARE_OF_SPREAD**2 * prepared.variances
    variances = np.maximum(median_deviations(residuals[:8192]) ** 2 + prepared.rounding, floor)
    counts = cluster_sizes(labels, len(centers)).astype(float)
    clusters = Spheres(counts, centers, np.tile(variances, (len(centers), 1)))
    return Solution(*without_empty(clusters, Snips(labels, mask)))


def given_centers(prepared: Prepared, settings: SnippingSettings) -> list[Floats]:
    """The centres of the starts that the caller gave, standardised."""
    table, cells, k = prepared.table, prepared.sheet.values, settings.clusters
    starts = []
    centers = given_array(settings.initial_centers, "initial_centers", (k, cells.shape[1]))
    if centers is not None:
        starts.append(standardized(centers, prepared.scaling))
    if settings.initial_labels is not None or (settings.initial_snipped_cells and k == 1):
        labels, mask = (part[table.order] for part in settings.start(table))
        is_kept = [(labels == at)[:, None] & ~mask & (cells == cells) for at in range(k)]
        sums = np.array([cells.sum(axis=0, where=kept) for kept in is_kept])
        starts.append(sums / np.maximum(np.sum(is_kept, axis=1), 1))
    return starts
