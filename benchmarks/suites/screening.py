"""screen against scikit-learn's IsolationForest: detection, calibration and speed."""

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.harness import heading, row, timed
from benchmarks.shapes import awkward_tables
from tests.algorithms.methods.screening.tables import (
    LABELLED,
    labelled,
    sales_reports,
    segmented_orders,
    with_ring,
    with_swaps,
)
from tests.planted import planted_clusters
from trimwatch.algorithms import screen
from trimwatch.algorithms.data.table import Segments, table_to_assign

SEEDS = range(5)
RATES = 0.05, 0.01, 0.001
SIZES = [
    *((200, 10), (300, 25), (1000, 50)),
    *((10_000, p) for p in (10, 30, 50, 300)),
    *((100_000, 10), (100_000, 100), (1_000_000, 10)),
]
FIGURES = "screen AUC", "screen AP", "IsolationForest AUC", "IsolationForest AP"


def run():
    quality()
    rings()
    swaps()
    sales()
    calibration()
    speed()


def quality():
    _compare("Labelled tables", lambda table, outlier, seed: (table, outlier))


def rings():
    _compare("A planted ring", lambda table, outlier, seed: with_ring(table[~outlier], seed))


def swaps():
    _compare("Swapped cells", lambda table, outlier, seed: with_swaps(table[~outlier], seed))


def sales():
    heading("Sales reports by product, over the inspected complete rows", *FIGURES)
    data, judged, fraud = sales_reports()
    matrix = np.column_stack([data["quantity"], data["value"]])
    matrix = np.where(np.isnan(matrix), np.nanmedian(matrix, axis=0), matrix)
    figures = [
        _figures(fraud[judged], _scores(data, seed, segment_by="product")[judged])
        + _figures(fraud[judged], _forest_scores(matrix, seed)[judged])
        for seed in SEEDS
    ]
    row(*np.mean(figures, axis=0))


def calibration():
    heading(
        "Percent of new rows with a p-value within each rate, over 20 fits",
        *("table", *(f"at {rate:.1%}" for rate in RATES)),
    )
    random = np.random.default_rng(0)
    for name in LABELLED:
        table = labelled(name)[0]
        _alert_rates(name, (np.array_split(random.permutation(table), 2) for _ in range(20)))
    for rows, p in (1000, 5), (500, 25), (200, 25), (300, 60):
        pairs = (np.split(random.normal(size=(rows + 5000, p)), [rows]) for _ in range(20))
        _alert_rates(f"normal, {rows} x {p}", pairs)


def _alert_rates(name, pairs):
    p_values = np.concatenate([screen.assign(screen(old), new).p_value for old, new in pairs])
    row(name, *(100 * np.mean(p_values <= rate) for rate in RATES))


def speed():
    heading(
        "Fitting, then scoring every row. The AUC is that of the planted noise.",
        *(
            "table",
            "screen, ms",
            "IsolationForest, ms",
            "ratio",
            "screen AUC",
            "IsolationForest AUC",
        ),
    )
    for rows, p in SIZES:
        _against_forest(f"{rows:,} x {p}", *planted_clusters(rows, p, 4))
    for name, (table, labels, _) in awkward_tables().items():
        _against_forest(name, table, labels)
    one_row()


def _against_forest(name, table, labels):
    ours, our_scores = timed(lambda seed: _scores(table, seed), 3)
    peer, its_scores = timed(lambda seed: _forest_scores(table, seed), 3)
    aucs = (roc_auc_score(labels < 0, scores[0]) for scores in (our_scores, its_scores))
    row(name, 1e3 * ours, 1e3 * peer, peer / ours, *aucs)


def one_row():
    heading("Scoring one row", "model", "microseconds")
    table = planted_clusters(20_000, 10, 4)[0]
    forest = IsolationForest(random_state=0).fit(table)
    row(
        "IsolationForest, 10 columns", 1e6 * timed(lambda _: forest.score_samples(table[:1]), 50)[0]
    )
    row("screen, 10 columns", _microseconds(screen(table), table[:1]))
    fit = screen(segmented_orders(5000)[0], segment_by="product")
    segment = Segments(("p7",), np.zeros(1, np.int64))
    row("screen, 5,000 segments", _microseconds(fit, np.array([[3.0, 70.0]]), segment))


def _microseconds(fit, values, segments=None):
    table = table_to_assign(values, fit.features, screen.method.accepts, None, segments)
    return 1e6 * timed(lambda _: screen.method.assign(fit.model, table), 2000)[0]


def _compare(title, plant):
    heading(f"{title}, averaged over seeds 0 to 4", "table", *FIGURES)
    means = []
    for name in LABELLED:
        figures = []
        for seed in SEEDS:
            table, outlier = plant(*labelled(name), seed)
            ours, peer = _scores(table, seed), _forest_scores(table, seed)
            figures.append(_figures(outlier, ours) + _figures(outlier, peer))
        means.append(np.mean(figures, axis=0))
        row(name, *means[-1])
    row("mean", *np.mean(means, axis=0))


def _scores(data, seed, **params):
    return screen.assign(screen(data, seed=seed, **params), data).score


def _forest_scores(table, seed):
    return -IsolationForest(random_state=seed).fit(table).score_samples(table)


def _figures(outlier, scores):
    return roc_auc_score(outlier, scores), average_precision_score(outlier, scores)
