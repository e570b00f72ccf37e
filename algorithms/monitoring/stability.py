"""How much a partition moves when its table does.

Stability shows that an optimum is unique, not that k is right (Simon, "Stability of
Clustering"). So it is reported beside a choice, and never makes one.
"""

from dataclasses import replace

import numpy as np

from trimwatch.algorithms.data.problems import Notice
from trimwatch.algorithms.data.table import Table
from trimwatch.algorithms.fitting.results import Fit, M, Statistics
from trimwatch.algorithms.kernels.arrays import Flags, Floats
from trimwatch.algorithms.monitoring.agreement import (
    are_alike,
    best_jaccards,
    cross_tables,
    distances,
)
from trimwatch.algorithms.monitoring.resampling import JUDGED_ROWS, Partitions, Refits, Stability

_DISSOLVED, _RECOVERED = 0.5, 0.75


def instability(partitions: Partitions, epsilon: float) -> Statistics:
    """The measures that compare resampled fits with each other. None without two of them."""
    names = ("instability", "instability_se", "normalized_instability", "instab")
    found: Statistics = dict.fromkeys((*names, "trimmed_instability"))
    if (count := len(partitions)) < 2:
        return found
    pairs, alike = np.zeros((3, count, count)), np.eye(count, dtype=bool)
    for at in range(1, count):
        tables = cross_tables(partitions[at], partitions[:at])
        pairs[:, at, :at] = pairs[:, :at, at] = distances(tables)
        alike[at, :at] = alike[:at, at] = are_alike(tables, epsilon)
    hamming, chance, trimmed = (pairs.sum(axis=(1, 2)) / (count * (count - 1))).tolist()
    if count > 2:
        # Pairs share fits, so the error comes from leaving out one fit at a time.
        without = (pairs[0].sum() - 2 * pairs[0].sum(axis=1)) / ((count - 1) * (count - 2))
        found["instability_se"] = float(np.sqrt((count - 1) * without.var()))
    return found | {
        "instability": hamming,
        "normalized_instability": hamming / chance if chance > 1e-12 else None,
        "instab": 1 - float(alike.mean(axis=1).max()),
        "trimmed_instability": trimmed,
    }


def with_refits(fit: Fit[M], refits: Refits, references: list[float], options: Stability) -> Fit[M]:
    """Add the instability, and hold the other refits until `settled`: a neighbour in another
    unit may yet improve the fit that they are to be compared with."""
    statistics = instability(refits.bootstrap, options.epsilon)
    statistics["resamples"] = len(refits.bootstrap)
    statistics["reference_jaccard"] = float(np.mean(references)) if references else None
    statistics["max_reference_jaccard"] = max(references, default=None)
    held = {"statistics": statistics, "distinct": refits.distinct, "replaced": refits.replaced}
    return replace(fit, details=fit.details | {"held_refits": held})


def settled(fit: Fit[M], first: Fit[M], table: Table, options: Stability) -> Fit[M]:
    """A point's final fit, with all that the refits held by its first fit say of it."""
    held, labels = first.details["held_refits"], fit.labels[table.order[:JUDGED_ROWS]]
    clusters = max(int(fit.labels.max()) + 1, 0)
    jaccards = np.full((len(held["distinct"]), clusters), np.nan)
    if jaccards.size:
        seen = best_jaccards(cross_tables(labels, held["distinct"]))[:, :clusters]
        jaccards[:, : seen.shape[1]] = seen
    counts = np.isfinite(jaccards).sum(axis=0)

    def mean(values: Floats | Flags) -> Floats:
        return np.where(counts > 0, values.sum(axis=0) / np.maximum(counts, 1), np.nan)

    details = fit.details | {
        "jaccard": mean(np.nan_to_num(jaccards)),
        "jaccard_dissolved": mean(jaccards <= _DISSOLVED),
        "jaccard_recovered": mean(jaccards > _RECOVERED),
    }
    details.pop("held_refits", None)
    known, replaced = details["jaccard"][counts > 0], held["replaced"]
    statistics = held["statistics"] | {
        "min_jaccard": float(known.min()) if len(known) else None,
        "mean_jaccard": float(known.mean()) if len(known) else None,
        "replacement_instability": (
            float(distances(cross_tables(labels, replaced)).hamming.mean())
            if len(replaced)
            else None
        ),
    }
    warnings = fit.warnings
    if (fitted := min(statistics["resamples"], len(jaccards))) < options.resamples:
        message = (
            f"Only {fitted} of {options.resamples} resamples could be fitted: a resample has "
            "about 63% of the distinct rows. Send more rows, or fit a smaller model."
        )
        warnings += (Notice("failed_resamples", message),)
    return replace(fit, statistics=fit.statistics | statistics, details=details, warnings=warnings)
