"""Numbers, parameters and statistics as a reader would say them."""

from collections.abc import Iterable
from math import floor, log10
from typing import Any

from trimwatch.algorithms.fitting.sentences import number

PARAMETERS = {
    "k": "Clusters",
    "k_rows": "Groups of rows",
    "k_columns": "Groups of columns",
    "alpha": "Trimming level",
    "alpha_l": "Share of clean rows discarded",
    "alpha_x": "Share trimmed for leverage",
    "alert_rate": "Share flagged",
    "trim_rows": "Rows trimmed",
    "trim_columns": "Columns trimmed",
    "restr_factor": "Largest ratio of spreads",
    "merge_threshold": "Least separation of clusters",
    "dimensions": "Dimension of each cluster",
    "m": "Fuzziness",
    "top_n": "Rows flagged",
    "response": "Column predicted",
    "segment_by": "Judged within each",
}
STATISTICS = {
    "contamination": ("Estimated share of outliers", "It levels off where only outliers go."),
    "awcd": ("Mean squared residual (AWCD)", "Averaged over clusters. Lower is tighter."),
    "pooled_awcd": ("Pooled squared residual", "A tiny cluster cannot sway this one."),
    "max_d": ("Largest distance kept", "Trimming lowers it sharply until the outliers are gone."),
    "min_d": ("Smallest distance left out", "It drops once trimming reaches good data."),
    "silhouette": ("Silhouette width", "Higher means better separated clusters."),
    "separation": ("Spread of the centres", "It jumps when outliers form a cluster."),
    "within_ss": ("Sum of squares within clusters", "Look for the bend."),
    "partition_bic": ("Partition BIC", "Lower is better, at the same trimming. It chooses k."),
    "bic": ("Information criterion (BIC)", "Lower is better, at the same trimming."),
    "objective": ("Objective", "What the fit optimises. Look for the bend."),
    "instability": ("Instability", "How often resamples disagree on a pair of rows."),
    "normalized_instability": ("Instability against chance", "0 is agreement and 1 is chance."),
    "instab": ("Resamples that differ", "The share that miss the commonest partition."),
    "risk_gap": ("Gap to the next optimum", "Near 0, another partition is as good."),
}
"""The title of each statistic that is plotted, and how to read it."""


def parameter(name: str) -> str:
    return f"{PARAMETERS[name]} ({name})" if name in PARAMETERS else name


def alike(values: Iterable[float]) -> list[str]:
    """All to the place of the largest one's fourth digit."""
    values = list(values)
    if not 1e-4 < (largest := max(map(abs, values), default=0)) < 1e15:
        return [number(value, 4) for value in values]
    return [f"{value:z,.{max(3 - floor(log10(largest)), 0)}f}" for value in values]


def give_or_take(value: float, error: float) -> str:
    """Both to the place of the error's second digit."""
    if not 1e-6 < error < 1e12 or not abs(value) < 1e15:
        return f"{number(value, 4)} ± {number(error, 2)}"
    places = max(1 - floor(log10(error)), 0)
    return f"{value:z,.{places}f} ± {error:,.{places}f}"


def setting(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
