"""Tables whose true structure is known."""

import numpy as np


def planted_clusters(rows, columns, k, *, seed=0, apart=7.0, noise=0.08, shares=None, stretch=1.0):
    """Gaussian clusters and uniform noise, shuffled. Returns the table and labels, -1 for noise.

    The nearest two centres are `apart`. Each cluster has random axes with standard deviations
    between 1 / stretch and stretch.
    """
    random = np.random.default_rng(seed)
    centers = random.normal(size=(k, columns))
    if k > 1:
        gaps = np.linalg.norm(centers[:, None] - centers, axis=2)
        centers *= apart / gaps[np.triu_indices(k, 1)].min()
    labels = random.choice(k, rows, p=shares)
    table = random.normal(size=(rows, columns))
    for cluster, center in enumerate(centers):
        axes = np.linalg.qr(random.normal(size=(columns, columns)))[0]
        spreads = stretch ** random.uniform(-1, 1, columns)
        table[labels == cluster] = table[labels == cluster] * spreads @ axes + center
    noisy = random.choice(rows, round(noise * rows), replace=False)
    low, high = centers.min(axis=0) - 10, centers.max(axis=0) + 10
    table[noisy], labels[noisy] = random.uniform(low, high, (len(noisy), columns)), -1
    return table, labels


def two_clusters_and_ten_outliers(seed=0):
    """310 rows in 3 columns: 150 near 0, 150 near 8, and last, 10 rows 25 away from the middle."""
    random = np.random.default_rng(seed)
    directions = random.normal(size=(10, 3))
    far = 4 + 25 * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return np.vstack([random.normal(size=(150, 3)), random.normal(size=(150, 3)) + 8, far])


def card_payments(rows, seed=0):
    """A raw table in order of time, with a trend, a flag, a sum and each customer's own amounts."""
    random = np.random.default_rng(seed)
    customers, seconds = (
        random.integers(0, 60, rows),
        np.sort(random.integers(0, 30 * 86_400, rows)),
    )
    net, fee = np.exp(customers / 20 + random.normal(0, 0.1, rows)), random.gamma(5, 0.2, rows)
    return {
        "time": np.datetime64("2026-01-01T00:00:00") + seconds,
        "customer": np.array([f"person-{number:02}" for number in customers]),
        "country": np.where(customers % 3 + random.random(rows) < 0.98, "DE", "FR"),
        "retry": (random.random(rows) < 0.04) * 1,
        "balance": seconds / 1e4 + random.normal(0, 5, rows),
        "net": net.round(2),
        "fee": fee.round(2),
        "amount": net.round(2) + fee.round(2),
    }
