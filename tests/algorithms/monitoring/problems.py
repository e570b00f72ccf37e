"""Random planted problems, for judging recommendations."""

import numpy as np

from tests.planted import planted_clusters

KINDS = ("round", "uneven", "long", "heavy tails", "one cloud")


def planted_problem(seed, kind):
    """2 to 5 separate clusters in 2 to 10 columns of mixed units, with 0 to 15% noise and 500 to
    5,000 rows. Returns the table and its labels, -1 for noise."""
    random = np.random.default_rng([seed, KINDS.index(kind)])
    rows, columns = round(500 * 10 ** random.random()), int(random.integers(2, 11))
    k = 1 if kind == "one cloud" else int(random.integers(2, 6))
    stretch = {"round": 1, "long": 4}.get(kind, 2)
    shares = 0.04 + (1 - 0.04 * k) * random.dirichlet(np.full(k, 1.0 if kind == "uneven" else 10.0))
    table, labels = planted_clusters(
        rows,
        columns,
        k,
        seed=random,
        apart=random.uniform(6, 10) * stretch**0.75,
        noise=max(random.uniform(-0.02, 0.15), 0),
        shares=shares,
        stretch=stretch,
    )
    for cluster in range(k if kind == "heavy tails" else 0):
        own = table[labels == cluster]
        widths = np.sqrt(5 / random.chisquare(5, (len(own), 1)))
        table[labels == cluster] = own.mean(axis=0) + (own - own.mean(axis=0)) * widths
    return (table + random.normal(0, 20, columns)) * 10 ** random.uniform(-3, 3, columns), labels
