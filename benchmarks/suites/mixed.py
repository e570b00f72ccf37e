"""screen on raw tables: detection, bursts, calibration, and speed against isotree if installed."""

import time
from importlib.util import find_spec

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.harness import heading, row
from tests.algorithms.methods.screening.tables import MIXED, mixed
from tests.raw_tables import card_payments
from trimwatch.algorithms import screen, thread_limit

ENTITIES = ["customer_id", "merchant_id"]


def run():
    quality()
    bursts()
    calibration()
    speed()


def quality():
    heading("Raw tables, averaged over seeds 0 to 2", "table", "AUC", "average precision")
    means = []
    for name in MIXED:
        table, labels = mixed(name)
        judged = ~np.isnan(labels)
        pairs = [(labels[judged], _scores(table, seed=seed)[judged]) for seed in range(3)]
        means.append(np.mean([(roc_auc_score(*p), average_precision_score(*p)) for p in pairs], 0))
        row(name, *means[-1])
    row("mean", *np.mean(means, axis=0))


def bursts():
    heading("Frauds in the top 100 of travel_cards", "left out", "frauds")
    table, labels = mixed("travel_cards")
    for name in ["nothing", *table.columns.drop(["txn_id", "ts", *ENTITIES])]:
        scores = _scores(table.drop(columns=name, errors="ignore"), bursts_by=ENTITIES)
        row(name, labels[np.argsort(-scores)[:100]].sum())


def calibration():
    heading("Percent of a held-out half flagged at 1%", "table", "as it is", "an entity unseen")
    for name in *MIXED, "travel_cards":
        table = mixed(name)[0].sample(frac=1, random_state=0)
        fit, new = screen(table[::2]), table[1::2]
        unseen = [new.assign(**{entity: "unseen"}) for entity in fit.details["entities"]]
        rates = [100 * screen.assign(fit, rows).flagged.mean() for rows in (new, *unseen)]
        row(name, rates[0], max(rates[1:], default=np.nan))


def speed():
    heading("A million raw rows of 12 columns, fitted and scored", "method", "CPU seconds")
    table = card_payments(1_000_000, 100_000)
    with thread_limit(1):
        for name, params in ("screen", {}), ("with bursts", {"bursts_by": ["customer_id"]}):
            screen(table[:20_000], **params)
            row(name, _seconds(screen, table, **params))
    if find_spec("isotree"):
        row("isotree", _seconds(_isotree, table))


def _isotree(table):
    from isotree import IsolationForest

    table = table.astype({"time": "int64", "customer_id": "category", "mcc": "category"})
    table = table.astype(dict.fromkeys(table.select_dtypes("str"), "category"))
    return IsolationForest(sample_size=256, ntrees=100, nthreads=1).fit(table).predict(table)


def _seconds(call, *arguments, **params):
    start = time.process_time()
    call(*arguments, **params)
    return time.process_time() - start


def _scores(table, **params):
    return screen.rows(screen(table, **params), table).score
