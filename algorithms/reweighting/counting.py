"""Choosing k when the contamination is unknown."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from trimwatch.algorithms.core.arrays import Labels
from trimwatch.algorithms.core.eigen import decompose
from trimwatch.algorithms.core.gaussians import LOG_2PI
from trimwatch.algorithms.core.method import AnyMethod
from trimwatch.algorithms.core.moments import moments
from trimwatch.algorithms.core.recommendation import Recommendation, RunnerUp
from trimwatch.algorithms.core.restriction import bound_ratio
from trimwatch.algorithms.core.results import Point
from trimwatch.algorithms.core.scaling import Scaled
from trimwatch.algorithms.monitoring.choosing import curve_along
from trimwatch.algorithms.monitoring.rules import (
    Curve,
    Rule,
    cluster_count,
    criterion,
    reading,
    setting,
)

_LEAST_WEIGHT = 0.05
_WIDENING = 2.0


def partition_evidence(data: Scaled, labels: Labels, ratio: float = 12.0) -> dict[str, float]:
    """The BIC of Gaussian clusters on these labels (in canonical order), as tclust would have it.

    It can be compared across k, whichever method made the labels, if they trim the same share.
    """
    found = moments(data.tiles, np.ascontiguousarray(labels[None]), int(labels.max()) + 1)
    filled = found.counts[0] > 0
    counts, free = found.counts[0, filled], decompose(found.scatters[:, filled])[0]
    variances = bound_ratio(free, counts[None], ratio)
    (_, k, p), rows = free.shape, counts.sum()
    costs = (np.log(variances) + free / variances + LOG_2PI)[0].sum(axis=1)
    deviance = (counts * (costs - 2 * np.log(counts / rows) + 2 * data.scaling.log_volume)).sum()
    parameters = k * p + k + k * p * (p - 1) / 2 + (k * p - 1) * (1 - 1 / ratio)
    return {
        "bic": float(deviance + parameters * math.log(rows)),
        "min_weight": float(counts.min() / rows),
        "max_spread": float(np.sqrt(free.mean(axis=2).max())) * data.scaling.unit,
    }


def lowest_bic(method: AnyMethod, points: Sequence[Point[Any]]) -> Rule:
    """The k of lowest BIC under the heaviest trimming, where outliers have no say.

    That much trimming can remove a whole cluster. So a lighter one's choice wins if it has more
    clusters, and none of them is tiny or wide, as a cluster made of outliers would be.
    """
    numbered = {point.index: point for point in points}

    def choose(curve: Curve, axis: str) -> Recommendation | None:
        choices = []
        for alpha in sorted({point.params["alpha"] for point in points}, reverse=True):
            level = [point for point in points if point.params["alpha"] == alpha]
            if choice := criterion("bic", "BIC")(curve_along(method, level, axis), axis):
                choices.append(choice)
        if not choices:
            return None
        best, others = choices[0], list[RunnerUp]()
        for choice in choices[1:]:
            point, holder = numbered[choice.index], numbered[best.index]
            if cluster_count(point) <= cluster_count(holder):
                continue
            if choice.is_decisive and _is_sound(point, holder):
                best, others = choice, []
            else:
                reason = f"{setting(point, axis)} if outliers count as clusters"
                others.append(RunnerUp(point.index, reason))
        reason = best.reason.replace("BIC", f"BIC at {setting(numbered[best.index], 'alpha')}", 1)
        return replace(best, reason=reason, runners_up=(*others[:1], *best.runners_up))

    return choose


def _is_sound(point: Point[Any], holder: Point[Any]) -> bool:
    spread, usual = (reading(each, "max_spread") or 0.0 for each in (point, holder))
    return (reading(point, "min_weight") or 0.0) >= _LEAST_WEIGHT and spread <= _WIDENING * usual
