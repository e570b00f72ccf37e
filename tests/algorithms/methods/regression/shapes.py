"""Tables of regression lines and of subspaces whose true structure is known."""

import numpy as np


def planted_lines(rows, covariates, k, *, seed=0, noise=0.05, shares=None, crossing=False):
    """Columns x0, x1, ... and y; labels with -1 for noise; and each line's coefficients.

    The intercepts are 10 apart, or else the lines are steep and cross at the origin.
    """
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 2, (rows, covariates))
    slopes = random.normal(0, (16 if crossing else 4) / np.sqrt(covariates), (k, covariates))
    coefficients = np.column_stack([(0.0 if crossing else 10.0) * np.arange(k), slopes])
    labels = random.choice(k, rows, p=shares)
    errors = random.normal(size=rows) * random.uniform(0.7, 1.2, k)[labels]
    y = coefficients[labels, 0] + (x * slopes[labels]).sum(axis=1) + errors
    noisy = random.choice(rows, round(noise * rows), replace=False)
    y[noisy], labels[noisy] = random.uniform(y.min() - 30, y.max() + 30, len(noisy)), -1
    return {**{f"x{at}": column for at, column in enumerate(x.T)}, "y": y}, labels, coefficients


def planted_subspaces(rows, columns, dimensions, *, seed=0, noise=0.05):
    """Rows within about 0.1 of random subspaces, and labels with -1 for noise."""
    random = np.random.default_rng(seed)
    labels = random.integers(len(dimensions), size=rows)
    table = random.normal(0, 0.1, (rows, columns))
    for cluster, dimension in enumerate(dimensions):
        basis = np.linalg.qr(random.normal(size=(columns, columns))).Q[:dimension]
        along = random.uniform(-6, 6, (np.count_nonzero(labels == cluster), dimension))
        table[labels == cluster] += random.normal(0, 2, columns) + along @ basis
    noisy = random.choice(rows, round(noise * rows), replace=False)
    table[noisy], labels[noisy] = random.uniform(-8, 8, (len(noisy), columns)), -1
    return table, labels
