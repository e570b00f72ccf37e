"""Detection on public tables with labels."""

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from tests.algorithms.methods.screening.tables import (
    LABELLED,
    MIXED,
    labelled,
    mixed,
    sales_reports,
    with_ring,
)
from tests.public import needs_public_data
from trimwatch.algorithms import screen

pytestmark = needs_public_data


def figures(data, outlier, judged=slice(None), **params):
    scores = screen.assign(screen(data, **params), data).score[judged]
    return roc_auc_score(outlier[judged], scores), average_precision_score(outlier[judged], scores)


def test_the_labelled_tables():
    auc, precision = np.mean([figures(*labelled(name)) for name in LABELLED], axis=0)
    assert auc > 0.745
    assert precision > 0.51


def test_planted_rings():
    regular = [table[~outlier] for table, outlier in map(labelled, LABELLED)]
    assert np.mean([figures(*with_ring(table, seed=0))[0] for table in regular]) > 0.95


def test_sales_frauds():
    data, judged, fraud = sales_reports()
    assert figures(data, fraud, judged, segment_by="product")[1] > 0.77


def test_the_mixed_tables():
    found = {}
    for name in MIXED:
        table, labels = mixed(name)
        scores, judged = screen.rows(screen(table), table).score, ~np.isnan(labels)
        pair = labels[judged], scores[judged]
        found[name] = roc_auc_score(*pair), average_precision_score(*pair)
    assert (np.mean(list(found.values()), axis=0) > [0.855, 0.46]).all()
    assert found["sick"][0] > 0.703


def test_bursts_find_the_frauds_of_travellers_cards():
    table, labels = mixed("travel_cards")
    fit = screen(table, bursts_by=["customer_id", "merchant_id"], top_n=100)
    assert labels[screen.rows(fit, table).flagged].sum() >= 85
