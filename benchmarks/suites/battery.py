"""How well a method with no parameters finds the known groups of 33 labelled tables.

`python -m benchmarks battery` measures `cluster`, and `METHOD=tclust python -m ...` another method.
"""

import os
import time

import numpy as np
from sklearn.metrics import adjusted_rand_score

import trimwatch
from benchmarks.harness import heading, row
from tests.public import DATA

_PLANTED_OUTLIER = -1


def run():
    name = os.environ.get("METHOD", "cluster")
    heading(
        f"{name}: adjusted Rand index, with each table's outliers and without them.",
        *("table", "groups", "found", "index", "found", "index", "seconds"),
    )
    indices, outliers, others = {}, [], []
    for table, values, truth in tables():
        cells, start = [], time.process_time()
        for rows in slice(None), truth != _PLANTED_OUTLIER:
            labels, known = getattr(trimwatch, name)(values[rows]).labels, truth[rows]
            cells += [labels.max() + 1, agreement(known, labels)]
            indices.setdefault(table.partition("_")[0], []).append(cells[-1])
            outliers.append(labels[known == _PLANTED_OUTLIER] < 0)
            others.append(labels[known >= 0] < 0)
        row(table, truth.max() + 1, *cells, (time.process_time() - start) / 2)
    heading("Means", *indices, "all", "outliers flagged", "other rows flagged")
    parts = *indices.values(), *map(np.concatenate, (list(indices.values()), outliers, others))
    row(*map(np.mean, parts))


def missing():
    heading("cluster on the planted tables.", "cells missing", "index")
    for share in 0.0, 0.1:
        random, indices = np.random.default_rng(0), []
        for table, values, truth in tables():
            if table.startswith("planted"):
                values[random.random(values.shape) < share] = np.nan
                for rows in slice(None), truth != _PLANTED_OUTLIER:
                    indices.append(agreement(truth[rows], trimwatch.cluster(values[rows]).labels))
        row(share, np.mean(indices))


def tables():
    """Each table's name, values and labels. Rows labelled -2 have no known group."""
    for path in sorted((DATA / "clustering").glob("*.csv.gz")):
        cells = np.loadtxt(path, delimiter=",", skiprows=1)
        yield path.name.removesuffix(".csv.gz"), cells[:, :-1], cells[:, -1].astype(int)


def agreement(truth, labels):
    """On the rows of known group, with flagged rows as a class. For one group, the share in one."""
    truth, labels = truth[truth >= 0], labels[truth >= 0]
    if truth.max() == 0:
        return np.bincount(labels[labels >= 0], minlength=1).max() / len(labels)
    return adjusted_rand_score(truth, labels)
