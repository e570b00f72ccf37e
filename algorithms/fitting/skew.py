"""Reading skewed columns by their logarithms, so that a long tail is not taken for outliers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trimwatch.algorithms.data.problems import Notice, listed
from trimwatch.algorithms.data.robust import median_deviations
from trimwatch.algorithms.fitting.cells import CUTOFF
from trimwatch.algorithms.kernels.arrays import Floats
from trimwatch.algorithms.kernels.compiled import kernel

SKEW_ROWS = 1024
_FEWEST_LEVELS = 15
# How much longer one side must be. Lower costs time on symmetric columns, for little gain.
_LEAST_LOPSIDEDNESS = 1.3
_EDGE_LEVELS = (0.0, 0.02, 0.1)
# A value at an edge is a heap from this share of the rows. Rounding alone ties fewer.
_HEAPED_SHARE = 0.05
# Of the other cells' middle. A narrower width would put them all far from a heap.
_LEAST_WIDTH_AT_HEAP = 0.2
_WIDTHS = np.geomspace(1e-3, 3, 12)
# In log-likelihood. Lower takes more logarithms of columns that hardly need one.
_LEAST_GAIN, _LEAST_GAIN_PER_ROW, _COST_OF_COMPONENT = 3.0, 0.02, 4.0
_COST_OF_BAD_CELL = 4.0
_MOST_COMPONENTS, _EM_STEPS, _SETTLED = 4, 25, 0.05
# No value is less likely, or one wild cell would spoil the mixture and so favour a logarithm.
_WILD_DENSITY = 1e-4
_LARGEST = 1e300


class Logarithms(NamedTuple):
    """With u = (x - edge) / width, a column is read as log(1 + u), and as u itself below 0.

    A negative width is for a tail to the left, and 0 leaves the column as it is.
    """

    edges: Floats
    widths: Floats

    def apply(self, values: Floats) -> Floats:
        chosen, logged = self.widths != 0, values.copy()
        logged[:, chosen] = _logged(values[:, chosen], self.edges[chosen], self.widths[chosen])
        return logged

    def restore(self, logged: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            values = self.edges + self.widths * np.where(logged > 0, np.expm1(logged), logged)
        return np.where(self.widths != 0, values.clip(-_LARGEST, _LARGEST), logged)

    def names(self, columns: Sequence[str]) -> list[str]:
        return [columns[at] for at in np.flatnonzero(self.widths).tolist()]

    def notice(self, columns: Sequence[str]) -> Notice:
        names = listed(self.names(columns))
        message = f"Cells of {names} are judged by their logarithms, to allow for skew."
        return Notice("skewed_columns", message)

    def slopes(self, logged: Floats) -> Floats:
        """The caller's units for each logged one, at these logged values."""
        with np.errstate(over="ignore"):
            return np.where(self.widths != 0, self.widths * np.exp(logged.clip(0, 700)), 1.0)


def _logged(values: Floats, edges: Floats | float, widths: Floats | float) -> Floats:
    with np.errstate(over="ignore"):
        units = ((values - edges) / widths).clip(-_LARGEST, _LARGEST)
    return np.where(units > 0, np.log1p(np.abs(units)), units)


def logarithms_for(sample: Floats, clusters: int) -> Logarithms | None:
    """None if no column needs one. The choice depends on no column's unit, origin or sign."""
    components = min(clusters + 1, _MOST_COMPONENTS)
    found = np.array([_logarithm(line[line == line], components) for line in np.sort(sample.T)])
    return Logarithms(*found.T.copy()) if found[:, 1].any() else None


def within_clusters(logarithms: Logarithms, logged: Floats, centers: Floats) -> Logarithms | None:
    """Those that also suit the cells about their clusters' centres, for overlapping clusters can
    add up to a skewed column."""

    def costs(residuals: Floats) -> Floats:
        """Under Student's t with 3 degrees of freedom, which bad cells cannot sway."""
        scales = np.maximum(median_deviations(residuals), 1e-300)
        return np.asarray(np.log(scales) + 4 * np.log(np.hypot(1, residuals / scales / 1.5)))

    with np.errstate(over="ignore", invalid="ignore"):
        plain = costs(logarithms.restore(logged) - logarithms.restore(centers))
        gains = plain - costs(logged - centers) - np.log(np.abs(logarithms.slopes(logged)))
        is_worse = (np.nansum(gains.clip(-3, 3), axis=0) < 0) & (logarithms.widths != 0)
    if not is_worse.any():
        return logarithms
    widths = np.where(is_worse, 0.0, logarithms.widths)
    return logarithms._replace(widths=widths) if widths.any() else None


def _logarithm(ordered: Floats, components: int) -> tuple[float, float]:
    """The edge and width for a sorted column, if a logarithm explains it better than a further
    normal component does: bad cells on one side, or another group, also make a column lopsided."""
    rows = len(ordered)
    if np.count_nonzero(ordered[1:] > ordered[:-1]) < _FEWEST_LEVELS:
        return 0.0, 0.0
    ordered = ordered.clip(-_LARGEST, _LARGEST)
    low, high = ordered[rows // 20], ordered[-1 - rows // 20]
    middle = (ordered[rows // 2] + ordered[(rows - 1) // 2]) / 2
    short, long = sorted([middle - low, high - middle])
    if long <= _LEAST_LOPSIDEDNESS * short:
        return 0.0, 0.0
    sign = 1 if high - middle == long else -1
    ordered = ordered[::sign]
    edges = ordered[(np.array(_EDGE_LEVELS) * rows).astype(int)]
    # A heap at the edge, such as of zeros, would reward any width that is small enough.
    shares = (ordered[:, None] == edges).mean(axis=0)
    ordered = ordered[~np.isin(ordered, edges[shares >= _HEAPED_SHARE])]
    spans = _WIDTHS[_WIDTHS >= _LEAST_WIDTH_AT_HEAP] if shares.max() > 0.5 else _WIDTHS
    if len(ordered) < _FEWEST_LEVELS:
        return 0.0, 0.0
    middle = ordered[len(ordered) // 2]
    edges = edges[sign * (middle - edges) > 1e-9 * long]
    if not len(edges):
        return 0.0, 0.0
    edges, widths = edges.repeat(len(spans)), np.outer(middle - edges, spans).ravel()
    logged = _logged(ordered[:, None], edges, widths)
    log_slopes = np.maximum(logged, 0) + np.log(np.abs(widths / long))
    residuals = logged - logged[len(logged) // 2]
    scales = np.maximum(median_deviations(residuals), 1e-9)
    sizes = np.abs(residuals / scales).clip(max=1e9)
    # A bad cell costs the same under every candidate: as one of a thin, wide Cauchy scatter.
    with np.errstate(over="ignore"):
        if_bad = _COST_OF_BAD_CELL + 2 * np.log(np.hypot(1, (ordered - middle) / long))
    costs = sizes**2 / 2 + np.log(scales) + log_slopes
    best = np.minimum(costs, if_bad[:, None]).sum(axis=0).argmin()
    is_sound = sizes[:, best] < CUTOFF
    plain, slopes = sign * (ordered[is_sound] - middle) / long, log_slopes[is_sound, best].sum()

    def likeliest(values: Floats, most: int) -> float:
        counts = range(1, most + 1)
        return max(_mixture_likelihood(values, k) - _COST_OF_COMPONENT * k for k in counts)

    own, margin = logged[is_sound, best], _LEAST_GAIN + _LEAST_GAIN_PER_ROW * rows
    # Among several clusters, either scale can fit the column, so the logarithm must plainly win.
    with_logarithm = max(likeliest(own, 1), likeliest(own, components - 1) - margin) - slopes
    is_better = with_logarithm > max(likeliest(plain, 1) + margin, likeliest(plain, components))
    return (edges[best], widths[best]) if is_better else (0.0, 0.0)


@kernel
def _mixture_likelihood(ordered: Floats, k: int) -> float:
    """Of k normals, by EM from equal runs of the sorted values, less a constant for each value."""
    rows = len(ordered)
    shares, likelihood = np.zeros((rows, k)), -np.inf
    for row in range(rows):
        shares[row, row * k // rows] = 1.0
    floor = (0.1 * (ordered[rows // 2] - ordered[0])) ** 2 + 1e-24
    for _ in range(_EM_STEPS if k > 1 else 1):
        for part in range(k):
            count, first, second = 1e-9, 0.0, 0.0
            for row in range(rows):
                count += shares[row, part]
                first += shares[row, part] * ordered[row]
            center = first / count
            for row in range(rows):
                second += shares[row, part] * (ordered[row] - center) ** 2
            variance = max(second / count, floor)
            height = count / rows / math.sqrt(variance)
            for row in range(rows):
                shares[row, part] = height * math.exp(
                    -0.5 * (ordered[row] - center) ** 2 / variance
                )
        before, likelihood = likelihood, 0.0
        for row in range(rows):
            density = 0.0
            for part in range(k):
                density += shares[row, part]
            density = max(density, _WILD_DENSITY)
            for part in range(k):
                shares[row, part] /= density
            likelihood += math.log(density)
        if abs(likelihood - before) < _SETTLED:
            break
    return likelihood
