"""Tables with planted cells, and how well a fit finds them."""

import numpy as np

from tests.public import columns_of, records


def planted_cells(
    rows, columns, k, *, seed=0, share=0.05, correlation=0.85, apart=4.0, gross=False
):
    """Correlated clusters, a share of whose cells are bad. Returns the table, labels and mask.

    A bad cell is moved by 6 to 9 standard deviations given the rest of its row, towards its
    centre, so that it mostly looks ordinary in its column. If `gross`, by 8 to 20 of its own.
    """
    random = np.random.default_rng(seed)
    labels = random.integers(k, size=rows)
    lags = np.abs(np.arange(columns) - np.arange(columns)[:, None])
    mask = np.zeros(rows * columns, bool)
    mask[random.choice(mask.size, round(share * mask.size), replace=False)] = True
    mask, table = mask.reshape(rows, columns), np.empty((rows, columns))
    for cluster in range(k):
        order, own = random.permutation(columns), labels == cluster
        covariance = (correlation**lags)[order][:, order]
        gaps = random.normal(size=(own.sum(), columns)) @ np.linalg.cholesky(covariance).T
        moves = random.uniform(6, 9, gaps.shape) / np.sqrt(np.linalg.inv(covariance).diagonal())
        if gross:
            moves = random.uniform(8, 20, gaps.shape)
        center = random.normal(0, apart / 2, columns)
        table[own] = center + gaps - np.sign(gaps) * moves * mask[own]
    return table, labels, mask


def planted_blocks(seed, rows=120, columns=20):
    """Three equal groups of rows and two of columns. Returns the table and both labels."""
    labels, column_labels = np.arange(rows) % 3, np.arange(columns) % 2
    centers = np.array([[0, 4], [4, 0], [8, 8]])
    noise = np.random.default_rng(seed).normal(size=(rows, columns))
    return centers[labels][:, column_labels] + noise, labels, column_labels


def numeric(name):
    """A public table without its first column, if that holds names."""
    first, *others = records(name)[0]
    return columns_of(name, *([first] if first in ("x1", "label") else []), *others)


def truth(name):
    """The labels, from 0, and the planted cells of a public table."""
    table = numeric(f"{name}_truth")
    return table[:, 0].astype(int) - 1, table[:, 1:] > 0


def removed(fit):
    """The snipped cells, and every cell of a trimmed row."""
    mask = np.zeros((len(fit.labels), len(fit.features)), bool)
    mask[tuple(fit.snipped_cells.T)] = True
    return mask | (fit.labels == -1)[:, None]


def f1(fit, planted):
    found = removed(fit)
    return 2 * (found & planted).sum() / (found.sum() + planted.sum())
